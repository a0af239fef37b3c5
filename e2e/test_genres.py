"""Every genre is solved through the page, with script and without."""

import time
from contextlib import suppress

import pytest
from itsdangerous import URLSafeSerializer
from playwright.sync_api import Error, expect

from e2e.people import open_lobby
from e2e.server import wait_until
from e2e.solving import solve
from puzzleswiss.genres import GENRES
from puzzleswiss.services.contests import progress
from puzzleswiss.services.contests.changes import Act


def practice_puzzle(page, genre):
    """The puzzle that the practice form carries."""
    _, (*_, text, _) = URLSafeSerializer("").loads_unsafe(
        page.locator("[name=ticket]").input_value()
    )
    return genre.parse(text)


def test_every_genre_in_a_contest_round(people, server):
    teacher = people.teacher()
    code = open_lobby(
        teacher,
        genre=list(GENRES),
        age="7-9",
        rounds=len(GENRES),
        round_minutes=30,
        break_seconds=1,
        ends_when_solved=True,
    )
    pupils = {"Ada": people.pupil(code, "Ada"), "Ben": people.pupil(code, "Ben", script=False)}
    server.call(progress.start, 1, Act(round(time.time() * 1000)))

    for number, genre in enumerate(GENRES.values(), 1):
        state = wait_until(lambda number=number: open_round(server, number))
        assert state.latest.genre is genre
        for player in state.players.values():
            page = pupils[player.name]
            with suppress(Error):  # the page's own refresh may overtake this one
                page.goto("/play")
            page.locator("#start").click()
            solve(page, genre, state.latest.puzzle_of(player.id))
            expect(page.locator("#grid")).to_have_count(0)

    wait_until(lambda: server.state().contest.finished_at)
    times = [ms for round_ in server.state().rounds for ms in round_.solve_ms.values()]
    assert len(times) == 2 * len(GENRES)
    assert None not in times


def open_round(server, number):
    state = server.state()
    is_open = state.latest.number == number and state.phase(round(time.time() * 1000)) == "playing"
    return state if is_open else None


@pytest.mark.parametrize("script", [True, False])
def test_practice_by_digits_by_shading_and_by_moves(people, script):
    page = people.device(script=script)
    for key in ("futoshiki", "tents", "go"):
        genre = GENRES[key]
        page.goto(f"/practice/{key}?size=4&level=easy")
        page.locator("#check").click()
        expect(page.get_by_text("Not right yet")).to_be_visible()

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
