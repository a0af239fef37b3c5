"""Every genre keeps its proportions wherever it is drawn, and fits a screen with its buttons."""

import pytest
from playwright.sync_api import expect

from e2e.routed import round_of
from puzzleswiss.genres import GENRES

PHONE, LAPTOP = {"width": 360, "height": 640}, {"width": 1366, "height": 650}
#: For each board: how far any cell lies from its place in the picture, and whether it overflows.
MEASURE = """() => [...document.querySelectorAll(".board:has(table)")].map(board => {
    board.closest("details")?.setAttribute("open", "");
    const picture = board.querySelector(".b-ruling");
    const box = picture.getBoundingClientRect(), view = picture.viewBox.baseVal;
    const scale = box.width / view.width, room = board.parentNode.getBoundingClientRect();
    const errors = [box.height - scale * view.height, Math.max(0, box.right - room.right)];
    for (const svg of board.querySelectorAll("td svg[viewBox]:not(span svg)")) {
        const cell = svg.closest("td").getBoundingClientRect(), own = svg.viewBox.baseVal;
        errors.push(cell.width - scale * own.width, cell.height - scale * own.height);
    }
    return box.width > 100 ? Math.max(...errors.map(Math.abs)) : 999;
})"""


def expect_true_proportions(page):
    errors = page.evaluate(MEASURE)
    assert errors and max(errors) < 1, (page.url, errors)


@pytest.mark.parametrize("key", GENRES)
def test_a_board_fits_in_play_and_keeps_its_shape_on_every_page(routed, school, key):
    contest, page = round_of(school, key, age="13+"), routed.page
    pupil = contest.pupil("P1")
    page.set_viewport_size({"width": 1024, "height": 768})
    expect_true_proportions(routed.open(pupil))

    routed.open(pupil.press("Start").press("Check"))
    for screen in (PHONE, LAPTOP):
        page.set_viewport_size(screen)
        expect_true_proportions(page)
        own = page.locator("#grid")  # the example beside it may lie lower down
        for part in own.locator(".b-sheet, .b-pad, .b-tools, .b-actions, #check").all():
            if part.is_visible():
                expect(part).to_be_in_viewport(ratio=1, timeout=500)

    contest.wait_for_close()
    expect_true_proportions(routed.open(pupil, pupil.reload().follow("See the solution").path))
    expect_true_proportions(routed.open(school.teacher(), f"{contest.url}/puzzles"))
    page.emulate_media(media="print")
    expect_true_proportions(page)
