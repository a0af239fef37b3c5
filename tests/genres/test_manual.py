"""The examples and tables in the manual's pages on puzzles that are not Python sessions."""

import re
import sys
from pathlib import Path
from random import Random
from types import ModuleType

from click.testing import CliRunner

from puzzleswiss.cli import main
from puzzleswiss.genres import AGE_GROUPS, LEVELS
from puzzleswiss.genres.board import render
from puzzleswiss.genres.formats import grid_genres, read_puzzles

DOCS = Path(__file__).parents[2] / "docs"
PUZZLES = (DOCS / "puzzles.md").read_text("utf-8")
ADDING_A_GENRE = (DOCS / "adding-a-genre.md").read_text("utf-8")


def block(page, language):
    (found,) = re.findall(f"```{language}\n(.*?)```", page, re.DOTALL)
    return found


def table(heading):
    section = PUZZLES.split(f"## {heading}\n")[1].split("\n## ")[0]
    rows = [line.split("|")[1:-1] for line in section.splitlines() if line.startswith("| ")]
    return [[cell.strip() for cell in row] for row in rows[1:]]


def test_the_example_genre_works(monkeypatch):
    module = ModuleType("latin_square")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    exec(block(ADDING_A_GENRE, "python"), vars(module))
    genre = module.LatinSquare()
    assert len(genre.solutions(genre.parse(genre.example))) == 1
    for level in LEVELS:
        puzzle = genre.copy_for(genre.generate(genre.default_size, level, Random(1)), 5)
        assert genre.parse(genre.dump(puzzle)) == puzzle
        assert genre.grade(puzzle) == level
        assert genre.check(puzzle, genre.solution(puzzle))
        assert render(genre.board(puzzle), playable=True).count(
            'type="text"'
        ) == puzzle.givens.count(0)


def test_the_example_command_prints_what_is_shown():
    command, output = block(PUZZLES, "console").split("\n", 1)
    stdin, arguments = re.fullmatch(r"\$ echo (\S+) \| puzzleswiss (.*)", command).groups()
    assert CliRunner().invoke(main, arguments, input=stdin).stdout == output


def test_the_examples_of_formats_are_all_one_puzzle():
    whole = [row[1].strip("`") for row in table("Formats") if not row[1].endswith("…`")]
    examples = [example.replace("…", "https://example.org") for example in whole]
    puzzles = [found.puzzle for found in read_puzzles("\n".join(examples), "sudoku")]
    assert puzzles == [puzzles[0]] * 4


def test_the_table_of_sizes_and_presets_is_true():
    def row(genre):
        sizes = (f"**{n}**" if n == genre.default_size else str(n) for n in genre.offers)
        presets = ("{} {}".format(*genre.presets[age]) for age in AGE_GROUPS)
        return [genre.name, ", ".join(sizes), *presets]

    assert table("Sizes and presets") == [row(genre) for genre in grid_genres().values()]
