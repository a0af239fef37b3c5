import pytest
from sqlalchemy import select

from puzzleswiss.genres import GENRES
from puzzleswiss.genres.kinds import KINDS, PuzzleKind
from puzzleswiss.models.attempt import Attempt, is_of_pupil
from puzzleswiss.models.base import db
from puzzleswiss.models.contest import Puzzle
from puzzleswiss.models.place import Place
from puzzleswiss.services.attempts import practice
from puzzleswiss.services.contests import contests, supply
from puzzleswiss.worker.jobs import forget, stock
from tests.browser import form_fields
from tests.results import add_class
from tests.solving import pooled, solve, work_off


@pytest.mark.parametrize("key", GENRES)
def test_a_visitor_solves_a_puzzle_from_the_gallery(school, key):
    genre = GENRES[key]
    visitor = school.browser().open("/practice")
    visitor.open(visitor.page.select_one(f"a[href$='/{key}']")["href"])
    assert genre.rules[1] in visitor.text
    must_be_full = genre.family == "numbers" or key == "binary"
    assert ("still empty" if must_be_full else "Not right yet") in visitor.press("Check").text

    solve(visitor, genre, pooled(school, PuzzleKind(key, *genre.presets["10-12"]))[0])

    assert "You solved it!" in visitor.text


@pytest.mark.parametrize("key", ["sudoku", "kakuro", "binary"])
def test_check_says_the_same_of_any_grid_with_a_gap(school, key):
    genre, visitor = GENRES[key], school.browser().open(f"/practice/{key}")
    puzzle = pooled(school, PuzzleKind(key, *genre.presets["10-12"]))[0]
    right = {f"c{cell}": value for cell, value in enumerate(genre.solution(puzzle))}
    wrong = dict.fromkeys(right, "1")
    gap = {visitor.page.select_one("#practice .board td input")["name"]: ""}

    for entries in (right | gap, wrong | gap):
        assert "Some cells are still empty" in visitor.press("Check", **entries).text
    assert "Not right yet" in visitor.press("Check", **wrong).text


def test_entries_outlast_a_look_at_the_solution_but_not_clear(school):
    visitor = school.browser().open("/practice/sudoku").follow("4×4")
    cell = visitor.page.select_one("#practice .board td input")["name"]

    assert "Solution" in visitor.press("See the solution", **{cell: "3"}).text
    assert visitor.follow("Keep trying").page.select_one(f"[name={cell}]")["value"] == "3"
    assert "Attempt 1" not in visitor.text
    assert visitor.press("Clear").page.select_one(f"[name={cell}]")["value"] == ""


def test_endless_asking_makes_only_a_pool_of_puzzles(school, monkeypatch):
    monkeypatch.setattr(supply, "SHELF", 3)
    visitor = school.browser().open("/practice/sudoku?size=6&level=easy")
    seen = {str(visitor.press("Another one").page.select_one(".board")) for _ in range(8)}

    assert len(seen) == 8
    assert len(pooled(school, KINDS["sudoku-6-easy"])) == 3


def test_a_hard_puzzle_is_left_to_the_worker(school):
    visitor = school.browser().open("/practice/tents?size=5&level=hard")
    assert "Making your puzzle" in visitor.reload().text
    assert visitor.page.select_one("noscript meta[http-equiv=refresh]")
    assert pooled(school, KINDS["tents-5-hard"]) == []

    work_off(school, stock)

    assert visitor.reload().page.select_one("#check")
    assert visitor.page.select_one("meta[http-equiv=refresh]") is None
    assert len(pooled(school, KINDS["tents-5-hard"])) == 2


@pytest.mark.both_databases
def test_the_shelf_outlasts_redis_but_not_the_day(school):
    kind, visitor = (
        KINDS["sudoku-6-easy"],
        school.browser().open("/practice/sudoku?size=6&level=easy"),
    )
    first = pooled(school, kind)
    school.runtime.redis.flushall()
    school.call(supply.order, kind.key, [0])
    school.call(supply.fill, Place(kind=kind.key, number=0))  # a second visitor, a moment later
    assert pooled(school, kind) == first

    school.call(forget.run, school.now)

    assert school.call(db.session.scalar, select(Puzzle.id)) is None
    assert visitor.press("Save").page.select_one("#check")


@pytest.mark.parametrize(
    ("address", "status"),
    [
        ("chess", 404),
        ("sudoku?size=4&level=hard", 200),
        ("sudoku?size=-99999999999999999999&level=&n=-7", 200),
        ("go?size=x&n=99999999999999999999999", 200),
    ],
)
def test_odd_addresses(school, address, status):
    assert school.browser().open(f"/practice/{address}").status == status


def test_an_early_finisher_gets_a_puzzle_that_is_not_the_contests(school, monkeypatch):
    contest = school.contest(players=2).start()
    pupil = contest.pupil("P1").press("Start").press("Check", **contest.answer("P1"))
    assert pupil.page.select(".board.live") == []  # this page reloads itself
    kind, text = KINDS["sudoku-4-easy"], contest.state.latest.puzzle_text
    with monkeypatch.context() as patch:
        patch.setattr(supply, "make", lambda *_: text)
        school.call(supply._shelved, kind, range(15))

    pupil.follow("Play it")

    extra = pooled(school, kind)[-1]
    assert extra != GENRES["sudoku"].parse(text)
    own = GENRES["sudoku"].copy_for(extra, contest.player("P1").id % practice.EXTRA_COPIES)
    assert "You solved it!" in solve(pupil, GENRES["sudoku"], own).text
    assert "Back to the contest" in pupil.text


def test_a_finished_contest_offers_its_result_and_then_lets_go(school):
    contest = school.contest(players=2, rounds=1).start()
    pupil = contest.pupil("P1")
    contest.play_round({"P1": 5})
    assert "Back to the contest" not in pupil.open("/practice/sudoku").text
    assert "Your place" in pupil.follow("See your result").text
    school.wait(3_600_000)
    assert pupil.open("/practice/sudoku").page.select(".call") == []
    assert "See your result" in pupil.open("/play/table").text


def first_cell(browser):
    return browser.page.select_one("#practice .board td input")


def practise(browser, digit):
    browser.open("/practice/sudoku?size=4")
    return browser.press("Save", **{first_cell(browser)["name"]: digit})


def stored(school, *conditions):
    found = select(Attempt.entries).where(Attempt.round_id.is_(None), *conditions)
    rows = school.call(lambda: db.session.scalars(found.order_by(Attempt.id)).all())
    return [entries.strip(".") for entries in rows]


@pytest.mark.both_databases
def test_looking_stores_nothing_and_visitors_see_only_their_own(school):
    other = school.browser().open("/practice/sudoku?size=4")
    assert stored(school) == []
    visitor = practise(school.browser(), "3")
    assert (first_cell(visitor)["value"], first_cell(other.reload())["value"]) == ("3", "")


def test_a_class_pupils_practice_follows_them_and_outlasts_the_contest(school):
    class_id, pupils = add_class(school, ["P1"])
    contest, pupil_id = school.contest(class_id=class_id), pupils["P1"]
    practise(contest.pupil("P1"), "3")
    assert first_cell(contest.pupil("P1").open("/practice/sudoku?size=4"))["value"] == "3"
    exported = school.teacher().open(f"/teacher/pupils/{pupil_id}/data.json").response.json
    assert [each["entries"].strip(".") for each in exported["practice"]] == ["3"]

    school.call(contests.remove, contest.id)

    assert stored(school, is_of_pupil(pupil_id)) == ["3"]


def test_a_page_left_open_does_not_write_into_the_next_pupils_practice(school):
    contest = school.contest(players=2)
    device = contest.pupil("P1").open("/practice/sudoku?size=4")
    left_open = form_fields(device.page.select_one("[data-attempt]"))
    device.open("/").press("Continue", code=contest.player("P2").code)
    assert device.client.post("/practice/save", data=left_open).status_code == 409
    assert stored(school) == []


@pytest.mark.both_databases
def test_visitors_practice_is_bounded_in_number_and_in_age(school, monkeypatch):
    monkeypatch.setattr(practice, "MAX_KEPT", 2)
    practise(school.contest(players=1).pupil("P1"), "4")
    for digit in "123":
        practise(school.browser(), digit)
    assert stored(school) == ["4", "2", "3"]

    school.call(practice.tidy, school.now + practice.VISITORS_KEPT_MS + 1000)

    assert stored(school) == ["4"]
    assert len(school.call(lambda: db.session.scalars(select(Puzzle.id)).all())) == 1
