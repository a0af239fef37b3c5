import re

import pytest

from puzzleswiss.genres import GENRES
from puzzleswiss.genres.kinds import KINDS, fingerprint
from puzzleswiss.genres.plan import PuzzlePlan
from puzzleswiss.services.contests import puzzles
from puzzleswiss.worker.jobs import stock
from tests.browser import words
from tests.solving import work_off

SUDOKU = "12.4..1..1..4..1"


def tab(school, **settings):
    contest = school.contest(players=2, **{"rounds": 3} | settings)
    work_off(school, stock)
    return contest, school.teacher().open(contest.url + "/puzzles")


def row_of(school, contest, number):
    def read():
        row = puzzles.puzzle_of_round(contest.id, number)
        return row.id, row.text

    return school.call(read)


def choose(teacher, contest, number, kind):
    return teacher.open(f"{contest.url}/puzzles/{number}").press(
        "Use this", **KINDS[kind]._asdict()
    )


def test_previews_are_folded_until_another_one_is_asked_for(school):
    contest, teacher = tab(school)
    assert len(teacher.page.select("details .board")) == 3
    assert not teacher.page.select("details[open]")
    _, before = row_of(school, contest, 2)

    teacher.press("Another one", within=teacher.row("Round 2"))

    assert row_of(school, contest, 2)[1] != before
    assert teacher.row("Round 2").select_one("details[open]")


def test_easier_changes_a_paired_round_once_however_often_it_is_pressed(school):
    contest, teacher = tab(
        school, puzzle_plan=PuzzlePlan(("tents",), size=6, level="hard").as_data()
    )
    contest.start().wait_for_close()
    shown, _ = row_of(school, contest, 2)

    teacher.open(contest.url).press("Make the next puzzle easier")
    assert contest.state.latest.level == "medium"
    teacher.post(contest.url + "/puzzles/easier", number=2, puzzle=shown, back="live")

    assert teacher.path == contest.url
    assert (contest.state.latest.number, contest.state.latest.level) == (2, "medium")
    assert (
        contest.wait_for_round()
        .pupil("P1")
        .press("Start")
        .page.select_one(".board [aria-label=Tents]")
    )


def test_the_easiest_puzzle_says_so(school):
    contest, teacher = tab(school)
    teacher.post(contest.url + "/puzzles/easier", number=1, puzzle=row_of(school, contest, 1)[0])
    assert "already the easiest" in teacher.text
    assert KINDS["sudoku-9-easy"].easier() == KINDS["sudoku-6-easy"]


def test_an_opened_round_keeps_its_puzzle(school):
    contest, teacher = tab(school)
    contest.start()
    before = contest.state.latest.puzzle_text

    assert "Round 1 has opened" in teacher.press("Another one").text
    teacher.post(contest.url + "/puzzles/1", genre="go", size="")
    assert "Round 1 has opened" in teacher.text
    assert contest.state.latest.puzzle_text == before
    assert not teacher.row("Round 1").select("button")


def test_a_hard_choice_has_a_stand_in_until_the_worker_has_made_it(school):
    contest, teacher = tab(school)
    choose(teacher, contest, 2, "tents-5-hard")
    assert "Tents · 5×5 · Medium" in teacher.row("Being made: Tents · 5×5 · Hard").text

    work_off(school, stock)

    assert "Being made" not in teacher.reload().text
    assert re.search(r"Tents · 5×5 · Hard about \d+ minutes? Your choice", teacher.text)
    teacher.open(contest.url + "/puzzles/2").press("Go back to the usual puzzle")
    assert "Sudoku · 4×4" in teacher.row("Round 2").text


def test_a_late_worker_leaves_an_opened_round_alone(school):
    contest, teacher = tab(school)
    choose(teacher, contest, 1, "tents-5-hard")
    before = contest.start().state.latest.puzzle_text

    work_off(school, stock)

    assert contest.state.latest.puzzle_text == before


def test_closing_a_round_never_waits_for_a_hard_puzzle(school):
    plan = PuzzlePlan(("tents",), size=5, level="hard").as_data()
    contest = school.contest(players=2, rounds=2, puzzle_plan=plan).start()
    contest.wait_for_close()
    assert contest.state.latest.level == "medium"
    work_off(school, stock)
    assert contest.state.latest.level == "hard"


def test_a_mix_changes_coming_rounds_but_not_played_or_chosen_ones(school):
    contest, teacher = tab(school, rounds=5)
    choose(teacher, contest, 4, "hitori-4-easy")
    contest.start().wait_for_close()
    assert "Tick at least one" in teacher.press("Save changes", genres=None).text

    teacher.press("Save changes", genres=["binary", "tents"])
    work_off(school, stock)

    kinds = [line.text.split()[0] for line in teacher.reload().page.select(".lineup .heading p")]
    assert kinds == ["Sudoku", "Tents", "Binary", "Hitori", "Binary"]
    assert contest.state.latest.genre.key == "tents"


def test_a_choice_for_a_late_round_is_kept_but_adds_no_rounds(school):
    contest = school.contest(players=4, rounds=None)
    teacher = choose(school.teacher(), contest, 4, "hitori-4-easy").open(contest.url)
    assert "for round 4, but the contest will end with round 3" in teacher.text
    assert contest.start().state.contest.rounds == 3
    assert "has started" in teacher.press("Play up to round 4").text

    teacher.open(contest.url + "/puzzles").press("Add a round")
    for _ in range(3):
        contest.wait_for_close()
        contest.wait_for_round()
    assert (contest.state.latest.number, contest.state.latest.genre.key) == (4, "hitori")


def test_the_desk_offers_to_play_as_far_as_the_last_choice(school):
    contest = school.contest(players=4, rounds=None)
    teacher = choose(school.teacher(), contest, 5, "hitori-4-easy").open(contest.url)
    assert "will end with" not in teacher.press("Play up to round 5").text
    assert contest.start().state.contest.rounds == 5


def test_a_choice_past_the_last_round_stays_in_sight_and_can_move_up(school):
    contest, teacher = tab(school)
    teacher.open("/teacher/bank/add").press("Preview", text=SUDOKU).press("Save")
    choose(teacher, contest, 4, "hitori-4-easy").open(contest.url + "/puzzles/5").press("Choose")
    contest.start()
    assert "ends with round 3" in teacher.reload().row("Round 5").text

    teacher.press("Add a round").open(contest.url + "/puzzles/2").press("Choose")

    assert re.search("Hitori · 4×4 · Easy about .* Your choice", words(teacher.row("Round 4")))
    assert "Your choice" in teacher.row("Round 2").text
    assert "Round 5" not in teacher.text and "ends with" not in teacher.text


def test_a_bank_puzzle_is_played_but_never_twice(school):
    contest, teacher = tab(school)
    teacher.open("/teacher/bank/add").press("Preview", text=SUDOKU).press("Save")
    for _ in range(2):
        assert "has a new puzzle" in teacher.open(contest.url + "/puzzles/1").press("Choose").text
    assert (
        "already in this contest" in teacher.open(contest.url + "/puzzles/2").press("Choose").text
    )

    teacher.open("/teacher/bank").follow("Tick all").press("Delete").press("Delete")

    assert contest.start().state.latest.puzzle_text == "2x2:1_2a4b1b1b4b1"


def test_a_turned_copy_counts_as_a_repeat():
    genre = GENRES["skyscrapers"]
    turned = genre.dump(genre.copy_for(genre.parse(genre.example), 3))
    assert turned != genre.example
    assert fingerprint(genre.key, turned) == fingerprint(genre.key, genre.example)


@pytest.mark.parametrize(
    ("path", "fields", "status"),
    [
        ("/1", {"genre": "sudoku", "size": "4", "level": "hard"}, 422),
        ("/1", {"item": "77"}, 404),
        ("/0", {"genre": "sudoku"}, 404),
        ("/easier", {"number": "x"}, 400),
        ("/another", {"number": "999", "puzzle": "1"}, 404),
    ],
)
def test_broken_forms(school, path, fields, status):
    contest, teacher = tab(school)
    assert teacher.post(f"{contest.url}/puzzles{path}", **fields).status == status


def test_another_teacher_gets_nothing(school):
    contest, _ = tab(school)
    other = school.teacher("Other")
    for path in ("", "/1"):
        assert other.open(f"{contest.url}/puzzles{path}").status == 404
    for path in ("/1", "/easier", "/another", "/mix"):
        assert other.post(f"{contest.url}/puzzles{path}", number=1, puzzle=1).status == 404
