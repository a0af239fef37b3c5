"""Below every genre's easiest preset there is an easier kind, and no size hangs a generator."""

from dataclasses import replace
from random import Random

import pytest

from puzzleswiss.genres import GENRES, LEVELS, PuzzleError, estimate, grid
from puzzleswiss.genres.board import render
from puzzleswiss.genres.copies import rival_copy
from puzzleswiss.genres.formats import grid_genres
from puzzleswiss.genres.hints import hint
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


@pytest.mark.parametrize("key", ["tents-4", "hitori-4", "masyu-4", "slitherlink-3"])
def test_a_head_start_stays_right_in_every_copy_and_cannot_be_changed(key):
    kind, rng = RUNGS[f"{key}-easy-started"], Random(1)
    genre = GENRES[kind.genre]
    for number in range(16):
        copy = genre.copy_for(genre.parse(kind.generate(rng)), number)
        (solution,) = genre.solutions(genre.read_id(genre.write_id(copy)))
        given = {slot: value for slot, value in enumerate(copy.started) if value != "."}
        assert "1" in given.values() and given.items() < dict(enumerate(solution)).items()
        board = genre.board(copy)
        assert given == {at: slot.given.symbol for at, slot in enumerate(board.slots) if slot.given}
        assert "Part of it is done for you." in render(board, playable=True)
        assert not any(f'name="c{slot}"' in render(board, playable=True) for slot in given)
        entries = ""
        while step := hint(genre, copy, entries):
            assert not step.is_mistake
            entries = step.entries
        assert entries and genre.check(copy, entries)
    assert "done for you" not in render(genre.board(replace(copy, started="")), playable=True)
    with pytest.raises(PuzzleError):
        genre.parse(genre.dump(copy)[:-1])
