"""Game IDs and puzz.link bodies of the two-valued genres."""

import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from puzzleswiss.genres import GENRES, PuzzleError
from puzzleswiss.genres.binary import BinaryPuzzle
from puzzleswiss.genres.clued import Clued
from puzzleswiss.genres.tents import TentsPuzzle
from tests.reference_data import DATA, needs_reference_data

KEYS = ["binary", "nonogram", "akari", "tents", "hitori"]
BY_TATHAM_NAME = {GENRES[key].tatham_name: GENRES[key] for key in KEYS}


@pytest.mark.parametrize(
    ("key", "puzzle", "game_id"),
    [
        ("binary", BinaryPuzzle(6, 6, (None,) * 25 + (1,) + (None,) * 10), "6x6:zAk"),
        ("binary", BinaryPuzzle(4, 2, (0, None, 1) + (None,) * 5, True), "4x2u:aBf"),
        ("akari", Clued(6, 5, "." * 27 + "B0."), "6x5:zaB0a"),
        (
            "tents",
            TentsPuzzle((False,) * 25 + (True, True) + (False,) * 27, (None,) * 9, (0,) * 6),
            "9x6:y_zb" + ",?" * 9 + ",0" * 6,
        ),
    ],
)
def test_long_gaps_and_options_are_written_and_read(key, puzzle, game_id):
    assert GENRES[key].dump(puzzle) == game_id
    assert GENRES[key].parse(game_id) == puzzle


@pytest.mark.parametrize(
    ("key", "with_options", "plain"),
    [
        ("binary", "2x2udn:ad", "2x2u:ad"),
        ("akari", "2x2b20s4d1:2c", "2x2:2c"),
        ("tents", "2dt:_c,1,0,0,1", "2x2:_c,1,0,0,1"),
        ("hitori", "2x2dk:1123", "2x2:1123"),
    ],
)
def test_generation_options_are_ignored(key, with_options, plain):
    assert GENRES[key].dump(GENRES[key].parse(with_options)) == plain


@pytest.mark.parametrize(
    ("key", "width", "height", "body", "stored"),
    [
        ("nonogram", 4, 2, "11g1121g", "4x2:1/1//1/2.1/1"),
        ("akari", 3, 2, ".h6b", "3x2:Bb1a1"),
        ("tents", 3, 2, "1g.h11", None),
        ("tents", 3, 2, "1g.0gi12", "3x2:aab,1,?,?,0,?"),
        ("hitori", 3, 2, "1.a%@-10", "3x2:1.a..A"),
    ],
)
def test_puzzlink_body(key, width, height, body, stored):
    genre = GENRES[key]
    if stored is None:
        with pytest.raises(PuzzleError, match="missing or mistyped"):
            genre.read_puzzlink(width, height, body)
    else:
        assert genre.read_puzzlink(width, height, body) == genre.parse(stored)


@pytest.mark.parametrize(
    ("key", "game_id", "reason"),
    [
        ("binary", "3x3:j", "even number"),
        ("binary", "2x2:d", "missing or mistyped"),
        ("binary", "6x6#123", "random seed"),
        ("nonogram", "2x2:1/1/1", "missing or mistyped"),
        ("nonogram", "2x2:1/0/1/", "missing or mistyped"),
        ("nonogram", "2x2:1/1/1/1,aA", "already filled"),
        ("akari", "2x2:5c", "missing or mistyped"),
        ("akari", "999x999:z", "from 2 to 50"),
        ("tents", "2x2:_c,1,0,0,", "missing or mistyped"),
        ("hitori", "2x2:112", "missing or mistyped"),
    ],
)
def test_bad_id_is_refused_with_its_reason(key, game_id, reason):
    with pytest.raises(PuzzleError, match=reason):
        GENRES[key].parse(game_id)


def test_nonogram_with_hidden_lengths_is_a_variant():
    with pytest.raises(PuzzleError, match="variant"):
        GENRES["nonogram"].read_puzzlink(2, 2, ".111")


@pytest.mark.parametrize("key", KEYS)
@given(data=st.data())
def test_mistyped_id_is_refused_or_solved_without_a_crash(key, data):
    genre = GENRES[key]
    at = data.draw(st.integers(0, len(genre.example) - 1))
    typed = data.draw(st.text("0129abzAB_.,/?²", max_size=2))
    try:
        puzzle = genre.parse(genre.example[:at] + typed + genre.example[at + 1 :])
    except PuzzleError:
        return
    assert genre.parse(genre.dump(puzzle)) == puzzle
    solutions = genre.solutions(puzzle)
    assert all(genre.check(puzzle, solution) for solution in solutions)
    assert genre.grade(puzzle) is None or len(solutions) <= 1


def reference_rows(name):
    with (DATA / "puzzles" / name).open(encoding="utf-8") as file:
        return [r for r in csv.DictReader(file, delimiter="\t") if r["genre"] in BY_TATHAM_NAME]


@needs_reference_data
def test_reference_ids_are_written_back_unchanged():
    rows = reference_rows("tatham-ids.tsv")
    assert len(rows) == 100
    for row in rows:
        genre = BY_TATHAM_NAME[row["genre"]]
        assert genre.write_id(genre.read_id(row["game_id"])) == row["game_id"]
