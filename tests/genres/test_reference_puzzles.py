"""Other people's puzzles are read and solved to their listed answers."""

import csv

import pytest

from puzzleswiss.genres.formats import Refused, grid_genres, read_puzzles
from tests.reference_data import DATA, needs_reference_data

pytestmark = needs_reference_data
FIRST_NINE = "sudoku skyscrapers futoshiki calcudoku binary nonogram akari tents hitori"
first_nine = pytest.mark.parametrize(
    "genre", [grid_genres()[key] for key in FIRST_NINE.split()], ids=FIRST_NINE.split()
)


def table(name, genre=None):
    with (DATA / "puzzles" / name).open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    return [row for row in rows if genre is None or row["genre"] == genre.tatham_name]


def read_one(text, key=None):
    (result,) = read_puzzles(text, key)
    return result


@first_nine
def test_tatham_ids_and_their_urls(genre):
    answers = {row["game_id"]: row for row in table("tatham-solutions.tsv", genre)}
    rows = table("tatham-ids.tsv", genre)
    assert len(rows) == 20
    for row in rows:
        answer = answers[row["game_id"]]
        puzzle = read_one(row["game_id"], genre.key).puzzle
        assert genre.solutions(puzzle) == [answer["solution"]]
        assert genre.write_id(puzzle) == row["game_id"]
        if answer["puzzlink_url"]:
            assert read_one(answer["puzzlink_url"]).puzzle == puzzle


@first_nine
def test_published_puzzlink_urls(genre):
    for row in table("puzzlink-urls.tsv", genre):
        result = read_one(row["url"])
        if row["solution"]:
            stored = genre.parse(genre.dump(result.puzzle))
            assert genre.solutions(stored) == [row["solution"]]
        else:
            assert isinstance(result, Refused)
            assert "variant" in str(result.error)


@pytest.mark.parametrize("key", [key for key in grid_genres() if key not in FIRST_NINE.split()])
def test_the_later_genres(key):
    rows = [row for row in table("../puzzles-more/cases.tsv") if row["genre"] == key]
    assert rows
    for row in rows:
        found = read_one(row["text"])
        assert found.genre.key == key
        assert found.genre.solutions(found.genre.parse(found.genre.dump(found.puzzle))) == [
            row["solution"]
        ]


def test_qqwing_sudoku():
    rows = table("sudoku.tsv")
    results = read_puzzles((DATA / "puzzles" / "sudoku.tsv").read_bytes())
    assert len(results) == 100
    for row, found in zip(rows, results, strict=True):
        assert found.genre.solutions(found.puzzle) == [row["solution"]]
        # QQWing's two lower levels are the puzzles that singles can finish.
        by_singles = found.genre.grade(found.puzzle) in ("easy", "medium")
        assert by_singles == (row["difficulty"] in ("simple", "easy"))
