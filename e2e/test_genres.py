"""Every genre is solved through the page, with script and without."""

import time

import pytest
from itsdangerous import URLSafeSerializer
from playwright.sync_api import expect

from e2e.people import PATIENCE_MS, PHONE, open_lobby
from e2e.routed import RoutedPage, round_of
from e2e.solving import solve
from puzzleswiss.genres import GENRES
from puzzleswiss.services.contests import progress
from puzzleswiss.services.contests.changes import Act


def practice_puzzle(page, genre):
    """The puzzle that the practice form carries."""
    _, ticket = URLSafeSerializer("").loads_unsafe(page.locator("[name=ticket]").input_value())
    return genre.parse(ticket[4])


@pytest.mark.parametrize("script", [True, False])
def test_every_genre_in_a_contest_round(browser, school, script):
    page, errors = browser.new_page(viewport=PHONE, java_script_enabled=script), []
    page.set_default_timeout(PATIENCE_MS)
    page.on("pageerror", lambda error: errors.append(str(error)))
    routed = RoutedPage(page, None)
    for key, genre in GENRES.items():
        contest = round_of(school, key)
        pupil, player = contest.pupil("P1"), contest.player("P1")
        if script:
            routed.open(pupil).locator("#start").click()
        else:  # Start's page refreshes itself, which can swallow a click.
            routed.open(pupil.press("Start"))
        solve(page, genre, contest.state.latest.puzzle_of(player.id))
        expect(page.get_by_text("Your answer counted").first, key).to_be_visible()
    page.unroute_all(behavior="ignoreErrors")
    page.close()
    assert errors == []


@pytest.mark.parametrize("script", [True, False])
def test_practice_by_digits_by_shading_and_by_moves(people, script):
    page = people.device(script=script)
    for key in ("futoshiki", "tents", "go"):
        genre = GENRES[key]
        page.goto(f"/practice/{key}?size=4&level=easy")
        page.locator("#check").click()
        expect(page.get_by_text("Attempt 1")).to_be_visible()

        solve(page, genre, practice_puzzle(page, genre), "#practice")

        expect(page.get_by_text("You solved it!")).to_be_visible()
        page.get_by_role("link", name="Another one").click()
        expect(page.locator("#check")).to_be_visible()


def test_an_early_finisher_plays_an_extra_puzzle_in_the_page(people, server):
    teacher, sudoku = people.teacher(), GENRES["sudoku"]
    code = open_lobby(teacher, age="7-9", round_minutes=30, break_seconds=1)
    ada = people.pupil(code, "Ada")
    people.pupil(code, "Ben", script=False)
    server.call(progress.start, 1, Act(round(time.time() * 1000)))
    ada.locator("#start").click()
    state = server.state()
    solve(ada, sudoku, state.latest.puzzle_of(min(state.players)))

    solve(ada, sudoku, practice_puzzle(ada, sudoku), "#practice")

    expect(ada.locator("#extra")).to_contain_text("You solved it!")
    expect(ada.get_by_text("Correct! Your answer counted.")).to_be_visible()
    expect(ada.locator("#another")).to_be_in_viewport(ratio=1)

    for role in ("link", "button"):  # after solving one, and to skip one
        last = ada.locator("#extra [data-attempt]").all_inner_texts()
        ada.evaluate("scrollTo(0, document.body.scrollHeight)")
        ada.get_by_role(role, name="Another one").click()
        expect(ada.locator("#practice > [autofocus]")).to_be_focused()
        expect(ada.locator("#extra [data-attempt]")).not_to_have_text(last, use_inner_text=True)
        expect(ada.locator("#practice .board table")).to_be_in_viewport(ratio=1)

    ada.get_by_role("button", name="See the solution").click()
    ada.get_by_role("link", name="Keep trying").click()
    expect(ada.locator("#practice > [autofocus]:empty")).to_be_focused()
    expect(ada.locator("#practice .board table")).to_be_in_viewport(ratio=1)
    expect(ada.get_by_text("no star for this one")).to_be_in_viewport(ratio=1)

    ada.goto(ada.url.replace("/play", "/practice/futoshiki?extra=1"))
    cell = ada.locator("#practice .board td input").first
    cell.press("2")
    ada.get_by_role("button", name="Keep trying (Sudoku)").click()
    expect(ada.get_by_text("no star for this one")).to_be_visible()
    ada.get_by_role("button", name="Keep trying (Futoshiki)").click()
    expect(ada.get_by_role("heading", name="Futoshiki", exact=True)).to_be_visible()
    expect(cell).to_have_value("2")
