import pytest

from puzzleswiss.genres import GENRES
from puzzleswiss.genres.board import places
from puzzleswiss.genres.plan import PuzzlePlan
from puzzleswiss.services.attempts import play
from tests.solving import solve


def contest_of(school, key):
    plan = PuzzlePlan((key,), "7-9").as_data()
    return school.contest(players=2, rounds=2, puzzle_plan=plan).start()


def test_no_solution_before_the_round_has_closed(school):
    contest = contest_of(school, "sudoku")
    address = f"/play/rounds/{contest.state.latest.id}"
    pupil = contest.pupil("P1").press("Start").press("Check", **contest.answer("P1"))
    assert pupil.open(address).status == 409
    assert not pupil.page.select(".board")

    contest.wait_for_close()

    assert "You solved it!" in pupil.open(address).text
    assert not pupil.page.select(".is-wrong")
    assert pupil.open(f"/play/rounds/{contest.state.latest.id}").status == 409
    assert school.contest(players=1).pupil("P1").open(address).status == 404
    assert school.browser().open(address).path == "/"


@pytest.mark.parametrize("key", [key for key in GENRES if key != "go"])
def test_the_one_missing_cell_is_ringed_and_named(school, key):
    contest = contest_of(school, key)
    pupil = contest.pupil("P1").press("Start")
    answer = contest.answer("P1")
    open_cells = [control["name"] for control in pupil.page.select(".board td input")]
    missing = next(name for name in open_cells if answer[name] != "0")
    pupil.press("Check", **answer | {missing: "."})
    contest.wait_for_close()

    pupil.open("/play").follow("See the solution")

    spot = GENRES[key].spots(contest.state.latest.puzzle_of(contest.player("P1").id))[
        int(missing[1:])
    ]
    assert len(pupil.page.select(".is-wrong")) == 2
    assert f"It has a dashed ring. {places.named(spot)}" in pupil.text


def test_a_cell_left_blank_is_as_good_as_one_marked_empty(school):
    contest = contest_of(school, "nonogram")
    school.call(play.start, contest.turn("P1"))
    shaded = {name: value for name, value in contest.answer("P1").items() if value == "1"}
    school.call(play.save, contest.turn("P1"), shaded)
    contest.wait_for_close()

    pupil = contest.pupil("P1").follow("See the solution")

    assert len(pupil.page.select(".columns .board")) == 2
    assert not pupil.page.select(".is-wrong")


def test_earlier_rounds_can_be_reached(school):
    contest = contest_of(school, "sudoku")
    contest.play_round({"P1": 12})
    contest.play_round({})
    pupil = contest.pupil("P1").follow("See the solution")
    assert "Yours" not in pupil.text
    assert "You solved it! 0:12.0" in pupil.follow("Round 1").text
    assert len(pupil.page.select(".columns .board")) == 1  # not the same grid twice


def test_a_go_round_is_reviewed_in_the_viewer(school):
    contest = contest_of(school, "go")
    puzzle = contest.state.latest.puzzle_of(contest.player("P1").id)
    solve(contest.pupil("P1").press("Start"), GENRES["go"], puzzle)
    contest.wait_for_close()

    pupil = contest.pupil("P1").follow("See the solution").follow("Next")

    assert f"played {GENRES['go'].solution(puzzle).split()[0]}." in pupil.text
    assert "The starting position" in pupil.follow("Previous").text
    assert pupil.open(pupil.path + "nonsense").status == 200
