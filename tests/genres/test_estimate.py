from random import Random

import pytest

from benchmarks.estimate import TIMES, spearman
from puzzleswiss.genres import AGE_GROUPS, GENRES, estimate
from puzzleswiss.genres.kinds import PuzzleKind
from tests.genres.samples import sample
from tests.genres.test_steps import SUDOKU, sudoku
from tests.reference_data import needs_reference_data

every_genre = pytest.mark.parametrize("key", GENRES)


@needs_reference_data
def test_it_ranks_and_scales_with_real_times():
    rows = [line.split("\t") for line in TIMES.read_text("utf-8").splitlines()[1::4]]
    ours = [estimate.seconds(SUDOKU, sudoku(row[0])) for row in rows]
    real = [float(row[2]) for row in rows]
    assert spearman(ours, real) > 0.65
    assert sorted(ours)[len(rows) // 2] == pytest.approx(sorted(real)[len(rows) // 2], rel=0.1)


@every_genre
def test_copies_take_about_as_long_as_each_other(key):
    genre = GENRES[key]
    puzzle = sample(genre.key, level="medium")
    times = [estimate.seconds(genre, genre.copy_for(puzzle, number)) for number in range(3)]
    assert max(times) < 1.1 * min(times)


@every_genre
def test_the_typical_time_is_current_and_presets_suit_five_minutes(key):
    for age in AGE_GROUPS:
        kind = PuzzleKind(key, *GENRES[key].presets[age])
        assert 30 < estimate.typical_seconds(kind) * estimate.PACE[age] < 600
    assert estimate.typical_seconds(kind) == pytest.approx(estimate.measure(kind, 5), rel=0.4)


def test_a_longer_round_gets_a_longer_puzzle_but_no_harder_technique():
    assert estimate.suited("sudoku", "7-9", 120) == ("sudoku", 4, "easy")
    assert estimate.suited("sudoku", "7-9", 1800) == ("sudoku", 9, "easy")
    assert estimate.suited("sudoku", "13+", 1800) == ("sudoku", 9, "medium")


def test_an_estimate_is_said_in_round_minutes():
    said = [str(estimate.about(seconds, "10-12")) for seconds in (5, 90, 400)]
    assert said == ["about 1 minute", "about 3 minutes", "about 15 minutes"]


def test_the_puzzle_that_fits_the_round_is_chosen():
    quick, slow = (PuzzleKind("sudoku", 9, level).generate(Random(1)) for level in ("easy", "hard"))
    assert estimate.best_fit("sudoku", [slow, quick], "13+", 240) == quick
    assert estimate.best_fit("sudoku", [quick, slow], "13+", 1200) == slow
