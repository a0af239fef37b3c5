"""``puzzleswiss puzzle``: generate and solve puzzles without a server."""

import time
from random import Random
from typing import Any, BinaryIO

import click

from puzzleswiss.cli.encoding import encoding_option
from puzzleswiss.genres import LEVELS, Level, PuzzleError
from puzzleswiss.genres.formats import MAX_BYTES, Found, Refused, grid_genres, read_puzzles
from puzzleswiss.genres.formats.links import genre_named
from puzzleswiss.genres.grid import GridGenre
from puzzleswiss.genres.solver import Budget, OutOfBudget

# Small sizes run out of different puzzles, so a repeat is printed in the end.
TRIES_FOR_A_NEW_PUZZLE = 20


class GenreName(click.Choice[str]):
    """A genre's key. Its name in Tatham's collection or on puzz.link is accepted too."""

    def __init__(self) -> None:
        super().__init__(list(grid_genres()), case_sensitive=False)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        genre = genre_named(value)
        return super().convert(genre.key if genre else value, param, ctx)


@click.group()
def puzzle() -> None:
    """Generate and solve puzzles."""


@puzzle.command(epilog=f"GENRE is one of: {', '.join(grid_genres())}.")
@click.argument("key", metavar="GENRE", type=GenreName())
@click.option("--size", type=int, help="Cells along a side. Each genre has its own default.")
@click.option("--level", type=click.Choice(LEVELS, case_sensitive=False), help="[default: easy]")
@click.option("--count", type=click.IntRange(min=0), default=1, show_default=True)
@click.option("--seed", type=int, help="The same seed gives the same puzzles.")
def generate(key: str, size: int | None, level: Level | None, count: int, seed: int | None) -> None:
    """Print one Tatham game ID a line."""
    genre = grid_genres()[key]
    size = genre.default_size if size is None else size
    level = level or genre.offers.get(size, LEVELS)[0]
    if level not in genre.offers.get(size, ()):
        raise click.UsageError(f"There is no {level} {key} of size {size}. {_on_offer(genre)}")
    rng = Random(seed)
    printed: set[str] = set()
    for _ in range(count):
        for _ in range(TRIES_FOR_A_NEW_PUZZLE):
            game_id = genre.write_id(genre.generate(size, level, rng))
            if game_id not in printed:
                break
        printed.add(game_id)
        click.echo(game_id)


@puzzle.command()
@click.option("--genre", "key", type=GenreName(), help="The genre of bare game IDs.")
@click.option(
    "--time-limit",
    type=click.FloatRange(min=0),
    default=60,
    show_default=True,
    help="Seconds allowed for each puzzle.",
)
@click.argument("file", type=click.File("rb"))
@encoding_option
def solve(key: str | None, time_limit: float, file: BinaryIO, encoding: str | None) -> None:
    """Print each puzzle's solution, or "none", or "several".

    FILE (- is standard input) holds Tatham game IDs or links, puzz.link URLs or sudoku grids.
    A puzzle that cannot be read is reported on standard error, and the exit status is then 1.
    """
    try:
        results = read_puzzles(file.read(MAX_BYTES + 1), key, encoding=encoding)
    except PuzzleError as error:
        raise click.ClickException(str(error)) from None
    if not results:
        raise click.ClickException("There are no puzzles in this file.")
    failed = False
    for result in results:
        try:
            if isinstance(result, Refused):
                raise result.error
            click.echo(_verdict(result, time_limit))
        except PuzzleError as error:
            click.echo(f"Line {result.line}: {error}", err=True)
            failed = True
    if failed:
        raise SystemExit(1)


def _verdict(found: Found, seconds: float) -> str:
    give_up_at = time.monotonic() + seconds
    budget = Budget(expired=lambda: time.monotonic() >= give_up_at)
    try:
        solutions = found.genre.solutions(found.puzzle, 2, budget)
    except OutOfBudget:
        raise PuzzleError("Solving this puzzle took too long. Raise --time-limit.") from None
    return "several" if len(solutions) > 1 else solutions[0] if solutions else "none"


def _on_offer(genre: GridGenre[Any]) -> str:
    sizes = (f"{size} ({', '.join(levels)})" for size, levels in genre.offers.items())
    return f"The sizes are {'; '.join(sizes)}."
