"""Below every genre's easiest preset there is an easier kind, and no size hangs a generator."""

from random import Random

import pytest

from puzzleswiss.genres import GENRES, LEVELS, PuzzleError, estimate, grid
from puzzleswiss.genres.copies import rival_copy
from puzzleswiss.genres.formats import grid_genres
from puzzleswiss.genres.kinds import RUNGS, PuzzleKind


@pytest.mark.parametrize("key", GENRES)
def test_there_is_a_kind_well_below_the_easiest_preset(key):
    genre, rng = GENRES[key], Random(1)
    preset = PuzzleKind(key, *genre.presets["7-9"])
    easiest = min((k for k in RUNGS.values() if k.genre == key), key=estimate.typical_seconds)
    assert estimate.measure(easiest, 5) < 0.8 * estimate.typical_seconds(preset)
    for _ in range(3):
        puzzle = genre.parse(easiest.generate(rng))
        assert genre.check(puzzle, genre.solution(puzzle)) and not genre.check(puzzle, "")
        assert rival_copy(genre, puzzle)


@pytest.mark.parametrize("key", ["slitherlink", "skyscrapers", "futoshiki", "calcudoku"])
def test_a_kind_that_cannot_exist_is_refused_even_if_it_is_offered(key, monkeypatch):
    genre = grid_genres()[key]
    monkeypatch.setattr(grid, "MOST_ATTEMPTS", 20)
    monkeypatch.setattr(genre, "offers", {2: LEVELS})
    with pytest.raises(PuzzleError):
        genre.generate(2, "easy" if key == "slitherlink" else "hard", Random(1))
