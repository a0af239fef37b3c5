"""Every genre is solved with keys alone, and digits may come from any keyboard."""

import pytest
from playwright.sync_api import expect

from e2e.routed import round_of
from puzzleswiss.genres import GENRES

ARABIC, PERSIAN, FULL_WIDTH = "٠١٢٣٤٥٦٧٨٩", "۰۱۲۳۴۵۶۷۸۹", "０１２３４５６７８９"
GO_COLUMNS = "ABCDEFGHJKLMNOPQRST"


def focused(page, attribute):
    return page.evaluate("name => document.activeElement.getAttribute(name) || ''", attribute)


def tab_to(page, attribute, start, within):
    for _ in range(within):
        page.keyboard.press("Tab")
        if focused(page, attribute).startswith(start):
            return
    pytest.fail(f"{start} is more than {within} Tabs away")


def start_round(routed, school, key):
    contest = round_of(school, key)
    page = routed.open(contest.pupil("P1"))
    tab_to(page, "id", "start", within=3)
    page.keyboard.press("Enter")
    expect(page.locator("#grid h1")).to_be_focused()
    return page, contest.state.latest.puzzle_of(contest.player("P1").id)


def fill_cells(page, solution, enter):
    tab_to(page, "name", "c", within=2)
    while name := focused(page, "name"):
        enter(solution[int(name[1:])])
        page.keyboard.press("Tab")


def play_stones(page, solution):
    tab_to(page, "id", "go-", within=2)
    for point in solution.split()[::2]:
        here = focused(page, "value")
        across = GO_COLUMNS.index(point[0]) - GO_COLUMNS.index(here[0])
        up = int(point[1:]) - int(here[1:])
        for key, times in (("Right", across), ("Left", -across), ("Up", up), ("Down", -up)):
            for _ in range(times):
                page.keyboard.press(f"Arrow{key}")
        page.keyboard.press("Space")
        expect(page.locator("#say")).to_contain_text(f" played {point}.")
    tab_to(page, "id", "check", within=3)


def press_check(page):
    expect(page.locator("#check")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Your answer counted")).to_be_focused()


@pytest.mark.parametrize("key", GENRES)
def test_a_round_is_solved_by_keyboard(routed, school, key):
    page, puzzle = start_round(routed, school, key)
    solution = GENRES[key].solution(puzzle)

    def cycle_to(value):
        for _ in range(3):  # round to blank again, if the value is none of the choices
            if focused(page, "value") != value:
                page.keyboard.press("Space")

    if key == "go":
        play_stones(page, solution)
    else:
        has_radios = page.locator("#grid [type=radio]").count()
        fill_cells(page, solution, cycle_to if has_radios else page.keyboard.type)
    while page.locator(".board :focus").count():  # a fleet's ships can be ticked off by key too
        page.keyboard.press("Tab")
    press_check(page)


@pytest.mark.parametrize("digits", [ARABIC, PERSIAN, FULL_WIDTH])
@pytest.mark.parametrize("key", ["sudoku", "binary"])
def test_digits_of_other_keyboards_fill_a_grid(routed, school, key, digits):
    page, puzzle = start_round(routed, school, key)
    # Playwright's own keyboard has only the keys of an American one.
    session = page.context.new_cdp_session(page)

    def press(value):
        digit = digits[int(value)]
        session.send("Input.dispatchKeyEvent", {"type": "keyDown", "key": digit, "text": digit})

    fill_cells(page, GENRES[key].solution(puzzle), press)
    press_check(page)
