"""Simon Tatham's own programs, an independent solver, accept and solve what we generate."""

import os
import shutil
import subprocess
from random import Random

import pytest

from puzzleswiss.genres import GENRES
from puzzleswiss.genres.formats import grid_genres
from tests.genres.samples import sample
from tests.servers import require

SEARCH_PATH = os.pathsep.join([os.environ.get("PATH", ""), "/usr/games"])


def sgt_solve(genre, game_id):
    program = require(shutil.which(f"sgt-{genre.tatham_name}", path=SEARCH_PATH), "sgt-puzzles")
    command = [program, "--generate", "1", "--test-solve", game_id]
    return subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)


@pytest.mark.parametrize(
    ("key", "size", "level"),
    [
        (key, size, level)
        for key, genre in grid_genres().items()
        for size, levels in genre.offers.items()
        if genre.tatham_name and (key, size) not in (("masyu", 4), ("binary", 4))
        for level in levels
    ],
)
def test_sgt_solves_a_generated_puzzle_and_a_copy(key, size, level):
    genre, rng = GENRES[key], Random(f"{key} {size} {level}")
    puzzle = sample(key, size, level)
    for number in (0, rng.randrange(1, 8)):
        game_id = genre.write_id(genre.copy_for(puzzle, number))
        result = sgt_solve(genre, game_id)
        assert result.returncode == 0, f"{game_id}: {result.stderr}"


def test_sgt_refuses_a_puzzle_with_two_solutions():
    assert sgt_solve(GENRES["nonogram"], "2x2:1/1/1/1").returncode != 0
