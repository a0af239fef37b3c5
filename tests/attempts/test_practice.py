import pytest
from redis import ConnectionError as RedisIsDown

from puzzleswiss.genres import GENRES
from puzzleswiss.genres.kinds import KINDS, PuzzleKind
from puzzleswiss.services.attempts import supply
from puzzleswiss.worker.jobs import pool as pool_job
from tests.solving import pooled, solve, work_off


@pytest.mark.parametrize("key", GENRES)
def test_a_visitor_solves_a_puzzle_from_the_gallery(school, key):
    genre = GENRES[key]
    visitor = school.browser().open("/practice")
    visitor.open(visitor.page.select_one(f"a[href$='/{key}']")["href"])
    assert genre.rules[1] in visitor.text
    assert "Not right yet" in visitor.press("Check").text

    solve(visitor, genre, pooled(school, PuzzleKind(key, *genre.presets["10-12"]))[0])

    assert "You solved it!" in visitor.text


def test_entries_outlast_a_look_at_the_solution_but_not_clear(school):
    visitor = school.browser().open("/practice/sudoku").follow("4×4")
    cell = visitor.page.select_one("#practice .board td input")["name"]

    assert "Solution" in visitor.press("See the solution", **{cell: "3"}).text
    assert visitor.follow("Keep trying").page.select_one(f"[name={cell}]")["value"] == "3"
    assert "Not right yet" not in visitor.text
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

    work_off(school, pool_job)

    assert visitor.reload().page.select_one("#check")
    assert visitor.page.select_one("meta[http-equiv=refresh]") is None
    assert len(pooled(school, KINDS["tents-5-hard"])) == 2


def test_without_redis_the_page_waits(school, monkeypatch):
    def down(*args):
        raise RedisIsDown

    monkeypatch.setattr(school.runtime.redis, "hget", down)
    assert "Making your puzzle" in school.browser().open("/practice/sudoku").text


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


def test_an_early_finisher_gets_a_puzzle_that_is_not_the_contests(school):
    contest = school.contest(players=2).start()
    pupil = contest.pupil("P1").press("Start").press("Check", **contest.answer("P1"))
    assert pupil.page.select(".board") == []  # this page reloads itself
    kind, text = KINDS["sudoku-4-easy"], contest.state.latest.puzzle_text
    school.runtime.redis.hset(supply._key(kind), mapping=dict.fromkeys(range(15), text))

    pupil.follow("Play it")

    extra = pooled(school, kind)[-1]
    assert extra != GENRES["sudoku"].parse(text)
    assert "You solved it!" in solve(pupil, GENRES["sudoku"], extra).text
    assert "Back to the contest" in pupil.text
