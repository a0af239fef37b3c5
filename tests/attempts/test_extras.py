"""The puzzles that a pupil gets for finishing early, and their stars."""

import pytest

from puzzleswiss.genres import GENRES, LEVELS
from puzzleswiss.genres.estimate import typical_seconds
from puzzleswiss.genres.kinds import KINDS, PuzzleKind
from puzzleswiss.services.attempts.extras import _ladder, next_kind
from puzzleswiss.services.desk import controls
from puzzleswiss.web.attempts.practice import _signer
from puzzleswiss.worker.jobs import stock
from tests.browser import form_fields
from tests.solving import work_off


def extra_of(school, pupil):
    _, _, kind, _, text, *_ = school.call(
        lambda: _signer().loads(pupil.page.select_one("[name=ticket]")["value"])
    )
    return PuzzleKind(*kind), text


def answer_to(text):
    sudoku = GENRES["sudoku"]
    return {f"c{n}": digit for n, digit in enumerate(sudoku.solution(sudoku.parse(text)))}


def finisher(contest, name):
    return contest.pupil(name).press("Start").press("Check", **contest.answer(name))


@pytest.mark.both_databases
def test_extra_puzzles_climb_and_earn_stars_for_the_class_but_no_points(school):
    contest = school.contest(players=2, rounds=1).start()
    pupil = finisher(contest, "P1")

    def shown():
        kind, text = extra_of(school, pupil)
        return typical_seconds(kind), answer_to(text)

    pupil.follow("Play it")
    easy, answer = shown()
    assert "1 star" in pupil.press("Check", **answer).text
    wall = school.browser().open(f"/projector/{contest.state.contest.projector_key}")
    assert "Puzzles solved together: 2" in wall.text
    assert "Class goal reached!" in wall.text
    pupil.follow("Another one")
    assert shown()[0] > easy
    pupil.press("Another one")
    assert shown()[0] == easy
    answer = shown()[1]
    pupil.press("See the solution").follow("Keep trying").press("Check", **answer)
    assert "no star for this one" in pupil.text and "1 star" not in pupil.text
    contest.wait_for_close()
    assert "Your extra puzzles ★ 1 star" in pupil.open("/play").text
    assert contest.table()[0][1:3] == ("P1", 2)


def test_neighbours_get_different_copies_of_an_extra_puzzle(school):
    contest = school.contest(players=4, rounds=1).start()
    pupils = [finisher(contest, name).follow("Play it") for name in ("P1", "P2")]
    (kind, text), (other_kind, other_text) = (extra_of(school, pupil) for pupil in pupils)
    assert kind == other_kind and text != other_text


@pytest.mark.both_databases
def test_a_star_from_a_stale_page_does_not_hide_the_extra_puzzle_under_way(school):
    contest = school.contest(players=2, rounds=1).start()
    pupil = finisher(contest, "P1").follow("Play it")
    stale = contest.pupil("P1").follow("Play it")
    under_way = extra_of(school, pupil.press("Another one"))
    pupil.press("Save", **answer_to(under_way[1]))
    assert "1 star" in stale.press("Check", **answer_to(extra_of(school, stale)[1])).text
    assert extra_of(school, pupil.open("/play").follow("Play it")) == under_way


@pytest.mark.both_databases
@pytest.mark.parametrize("stars", [0, 1])  # with one, the next puzzle is of another kind
def test_new_work_on_a_puzzle_that_was_left_brings_it_back(school, stars):
    contest = school.contest(players=2, rounds=1).start()
    pupil = finisher(contest, "P1").follow("Play it")
    for _ in range(stars):
        pupil.press("Check", **answer_to(extra_of(school, pupil)[1])).follow("Another one")
    left = extra_of(school, pupil)
    idle, busy = (contest.pupil("P1").follow("Play it") for _ in range(2))
    second = extra_of(school, pupil.press("Another one").press("Save"))
    school.wait(1000)

    idle.press("Save")
    assert extra_of(school, pupil.open("/play").follow("Play it")) == second != left

    cell = busy.page.select_one("#practice .board td input")["name"]
    busy.press("Save", **{cell: "3"})
    assert extra_of(school, pupil.open("/play").follow("Play it")) == left
    assert pupil.page.select_one(f"[name={cell}]")["value"] == "3"
    assert extra_of(school, pupil.press("Another one")) == second
    assert extra_of(school, pupil.press("Another one")) not in (left, second)


@pytest.mark.parametrize("ms_after_leaving", [-300, 300])
def test_a_late_save_brings_it_back_only_with_an_edit_made_since(school, ms_after_leaving):
    contest = school.contest(players=2, rounds=1).start()
    pupil = finisher(contest, "P1").follow("Play it")
    left, form = extra_of(school, pupil), pupil.page.select_one("#practice form")
    school.wait(1000)
    cell = form.select_one(".board td input")["name"]
    edit = {cell: "3", "edits": f"{cell}:{school.now + ms_after_leaving}"}
    second = extra_of(school, pupil.press("Another one"))
    school.wait(5000)

    assert pupil.client.post("/practice/save", data=form_fields(form) | edit).status_code == 200

    shown = extra_of(school, pupil.open("/play").follow("Play it"))
    assert shown == (left if ms_after_leaving > 0 else second)


def test_a_stale_page_keeps_its_puzzle_through_the_solution_and_a_hint(school):
    contest = school.contest(players=2, rounds=1).start()
    pupil = finisher(contest, "P1").follow("Play it")
    stale, left = contest.pupil("P1").follow("Play it"), extra_of(school, pupil)
    pupil.press("Another one")
    assert extra_of(school, stale.press("See the solution").follow("Keep trying")) == left
    stale.press("Hint")
    assert extra_of(school, pupil.open("/play").follow("Play it")) == left


def test_each_step_up_is_a_bigger_grid_or_a_harder_level():
    for first in KINDS.values():
        steps = [(kind.size, LEVELS.index(kind.level)) for kind in _ladder(first)]
        assert steps == sorted(set(steps)), first
    assert [kind.level for kind in _ladder(KINDS["go-9-easy"])] == list(LEVELS)


def test_giving_up_never_brings_a_bigger_grid(school):
    pupil = finisher(school.contest(players=2, rounds=1).start(), "P1").follow("Play it")

    def made():
        work_off(school, stock)
        return extra_of(school, pupil.open("/practice/sudoku?extra=1"))

    for _ in range(5):
        pupil.press("Check", **answer_to(made()[1])).follow("Another one")
    sizes = []
    for _ in range(6):
        sizes.append(made()[0].size)
        pupil.press("Another one")
    assert sizes == sorted(sizes, reverse=True) and sizes[0] > sizes[-1]


@pytest.mark.both_databases
@pytest.mark.parametrize("of_next_round", ["sudoku-4-easy", "sudoku-9-easy", "sudoku-9-hard"])
def test_the_next_extra_follows_the_last_one_whatever_the_round_brings(school, of_next_round):
    contest = school.contest(players=2, rounds=1).start()
    pupil = finisher(contest, "P1").follow("Play it")
    player_id = next(p.id for p in contest.state.players.values() if p.name == "P1")

    def offered():
        return school.call(next_kind, player_id, KINDS[of_next_round])

    first, text = extra_of(school, pupil)
    pupil.press("Check", **answer_to(text))
    assert offered() == _ladder(first)[1]
    pupil.follow("Another one").press("Another one")
    assert offered() == first


@pytest.mark.both_databases
def test_an_unfinished_extra_is_a_press_away_from_one_of_another_genre(school):
    pupil = finisher(school.contest(players=2, rounds=1).start(), "P1").follow("Play it")
    left, cell = extra_of(school, pupil), pupil.page.select_one("#practice .board td input")["name"]
    assert "Keep trying" not in pupil.press("Save", **{cell: "3"}).text

    other = pupil.open("/practice/futoshiki?extra=1").page.select_one(".board td input")["name"]
    pupil.press("Keep trying (Sudoku)", **{other: "2"})
    assert extra_of(school, pupil) == left
    assert pupil.page.select_one(f"[name={cell}]")["value"] == "3"

    pupil.press("Check", **answer_to(left[1])).follow("Keep trying (Futoshiki)")
    assert pupil.page.select_one(f"[name={other}]")["value"] == "2"
    assert "Keep trying" not in pupil.text and "Attempt" not in pupil.text


def test_going_back_twice_and_from_two_devices_keeps_all_the_work(school):
    contest = school.contest(players=2, rounds=1).start()
    pupil = finisher(contest, "P1").follow("Play it").press("Save")
    left = extra_of(school, pupil)
    pages = [contest.pupil("P1").open("/practice/futoshiki?extra=1") for _ in range(3)]
    one, two = (cell["name"] for cell in pages[0].page.select("#practice .board td input")[:2])

    for page, typed in zip(pages, ({one: "2"}, {one: "2"}, {two: "1"}), strict=True):
        assert extra_of(school, page.press("Keep trying (Sudoku)", **typed)) == left

    kept = pupil.open("/practice/futoshiki?extra=1").page
    assert [kept.select_one(f"[name={cell}]")["value"] for cell in (one, two)] == ["2", "1"]


def test_an_extra_says_that_its_star_is_gone_before_it_is_solved(school):
    pupil = finisher(school.contest(players=2, rounds=1).start(), "P1").follow("Play it")
    assert "no star" not in pupil.text
    assert "no star" in pupil.press("See the solution").follow("Keep trying").text


def test_its_own_page_offers_no_size_that_earns_no_star_and_tells_of_a_pause(school):
    contest = school.contest(players=2, rounds=1).start()
    pupil = finisher(contest, "P1").follow("Play it")
    assert "Extra puzzles earn stars" in pupil.text
    assert "6×6" not in pupil.text and "Paused" not in pupil.text
    school.call(controls.pause, contest.id, school.act())
    assert "Paused" in pupil.press("Save").text
