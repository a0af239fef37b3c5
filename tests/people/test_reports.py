import pytest

from puzzleswiss.genres.kinds import PuzzleKind
from puzzleswiss.services.attempts import play
from puzzleswiss.services.desk import corrections, lineup
from tests.browser import words
from tests.results import NAMES, add_class, csv_rows, played

KIND = "Sudoku 4×4 · Easy"
WEEK_MS = 7 * 86_400_000


def chart(browser, title):
    return words(browser.page.select_one(f"table[aria-labelledby={title}]"))


def test_a_class_league_adds_up_the_contests_of_a_term(school):
    class_id, _ = add_class(school)
    played(school, class_id=class_id, name="First")
    played(school, class_id=class_id, is_rehearsal=True)
    school.sleep(WEEK_MS)
    played(school, [NAMES[1], NAMES[0], NAMES[3], NAMES[2]], class_id=class_id, name="Second")

    teacher = school.teacher().open(f"/teacher/classes/{class_id}/report")
    assert chart(teacher, "rates") == f"{KIND} 100% 18 of 18"
    assert chart(teacher, "times") == f"{KIND} 0:20.0 Best: 0:10.0"
    assert teacher.page.select_one(".chart .rate")["width"] == "100.0%"
    assert words(teacher.row("Zoë")) == "1 Zoë Quist 11 2 6 of 6 0:15.0"
    assert words(teacher.row("Ben")).startswith("1 Ben Okafor 11")
    assert words(teacher.row("Dev")) == "3 Dev Rao 4 2 3 of 3 0:30.0"

    rows = csv_rows(teacher.press("Show", first="2027-01-18", last="2027-01-18").follow("CSV"))
    assert rows[0][-2:] == ["Solved", "Second (2027-01-18)"]
    assert rows[1] == ["1", "Ben Okafor", "6", "1", "3", "3", "6"]


def test_a_pupil_is_compared_with_the_class_without_void_rounds(school):
    class_id, pupils = add_class(school)
    contest = played(school, class_id=class_id)
    school.call(corrections.void, contest.id, contest.state.rounds[0].id, school.act())
    teacher = school.teacher().open(f"/teacher/pupils/{pupils['Cara Lind']}/report")
    assert chart(teacher, "rates") == f"{KIND} 100% 2 of 2 Everyone: 100%"
    assert chart(teacher, "times") == f"{KIND} 0:30.0 Best: 0:30.0 Everyone: 0:20.0"
    assert "Jan 11, 2027" in words(teacher.row("Class cup"))


def test_players_in_no_class_have_reports_too(school):
    contest = played(school)
    teacher = school.teacher().open(f"{contest.url}/results").follow("Report")
    assert chart(teacher, "rates") == f"{KIND} 100% 9 of 9"
    assert words(teacher.row("Dev Rao")) == "Dev Rao 0 – –"


def test_sizes_are_reported_apart_and_only_a_puzzle_that_was_seen_is_unsolved(school):
    contest = school.contest(players=3, rounds=2)
    six = PuzzleKind("sudoku", 6, "easy")
    school.call(lambda: lineup.choose_kind(contest.state.contest, 2, six, school.act()))
    contest.start()
    school.call(play.start, contest.turn("P2"))
    contest.play_round({"P1": 10})
    contest.play_round({"P1": 40})
    teacher = school.teacher().open(f"{contest.url}/report")
    assert chart(teacher, "rates") == f"{KIND} 50% 1 of 2 Sudoku 6×6 · Easy 100% 1 of 1"
    assert chart(teacher.follow("P2"), "times") == f"{KIND} – Best: – Everyone: 0:10.0"


@pytest.mark.parametrize(
    "query", ["first=soon", "first=1/2/27", "last=2027-02-30", "first=2027-02-02&last=2027-02-01"]
)
def test_a_wrong_date_is_explained(school, query):
    class_id, _ = add_class(school, [])
    teacher = school.teacher().open(f"/teacher/classes/{class_id}/report?{query}")
    assert teacher.status == 422
    assert teacher.page.select_one(".problem")


def test_reports_are_for_the_pupils_own_teacher(school):
    class_id, pupils = add_class(school)
    contest = school.contest(players=1)
    teacher, other = school.teacher(), school.teacher("Other")
    for path in (
        f"/teacher/classes/{class_id}/report",
        f"/teacher/classes/{class_id}/league.xlsx",
        f"/teacher/pupils/{pupils['Dev Rao']}/report",
        f"{contest.url}/report",
        f"{contest.url}/players/{contest.player('P1').id}/report",
    ):
        assert (teacher.open(path).status, other.open(path).status) == (200, 404)
