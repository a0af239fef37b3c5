"""``puzzleswiss puzzle``: generate, solve, explain and rate puzzles without a server."""

import json
import time
from collections.abc import Callable
from random import Random
from typing import Any, BinaryIO

import click

from puzzleswiss.genres import LEVELS, Level, PuzzleError, estimate
from puzzleswiss.genres.formats import MAX_BYTES, Found, Refused, grid_genres, read_puzzles
from puzzleswiss.genres.formats.links import genre_named
from puzzleswiss.genres.grid import GridGenre
from puzzleswiss.genres.kinds import PuzzleKind
from puzzleswiss.genres.solver import Budget, OutOfBudget
from puzzleswiss.genres.steps import Reasoner, Step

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
    """Generate, solve, explain and rate puzzles."""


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
    pictures = PuzzleKind(key, size, level).pictures(rng)
    for _ in range(count):
        for _ in range(TRIES_FOR_A_NEW_PUZZLE):
            game_id = (
                pictures.pop() if pictures else genre.write_id(genre.generate(size, level, rng))
            )
            if game_id not in printed:
                break
        printed.add(game_id)
        click.echo(game_id)


def _reads_puzzles(function: Callable[..., None]) -> click.Command:
    for parameter in (
        click.argument("file", type=click.File("rb")),
        click.option(
            "--time-limit",
            type=click.FloatRange(min=0),
            default=60,
            show_default=True,
            help="Seconds allowed for each puzzle.",
        ),
        click.option("--genre", "key", type=GenreName(), help="The genre of bare game IDs."),
    ):
        function = parameter(function)
    return puzzle.command(
        epilog="FILE (- is standard input) holds Tatham game IDs or links, puzz.link URLs or sudoku"
        " grids. A puzzle that cannot be used is reported on standard error, and the exit status"
        " is then 1."
    )(function)


@_reads_puzzles
def solve(key: str | None, time_limit: float, file: BinaryIO) -> None:
    """Print each puzzle's solution, or "none", or "several"."""

    def verdict(found: Found, budget: Budget) -> str:
        solutions = found.genre.solutions(found.puzzle, 2, budget)
        return "several" if len(solutions) > 1 else solutions[0] if solutions else "none"

    _print_each(file, key, time_limit, verdict)


@_reads_puzzles
@click.option("--json", "as_json", is_flag=True, help="One line of JSON for each puzzle.")
def explain(key: str | None, time_limit: float, file: BinaryIO, as_json: bool) -> None:
    """Print the steps that solve each puzzle, easiest first."""
    _print_each(file, key, time_limit, _steps_as_json if as_json else _steps_as_text)


@_reads_puzzles
def rate(key: str | None, time_limit: float, file: BinaryIO) -> None:
    """Print the seconds that a practised solver needs for each puzzle, as an estimate."""

    def seconds(found: Found, budget: Budget) -> str:
        if (count := len(found.genre.solutions(found.puzzle, 2, budget))) != 1:
            raise PuzzleError(f"This puzzle has {'several solutions' if count else 'no solution'}.")
        return f"{estimate.seconds(found.genre, found.puzzle, budget):.1f}"

    _print_each(file, key, time_limit, seconds)


def _print_each(
    file: BinaryIO, key: str | None, seconds: float, describe: Callable[[Found, Budget], str]
) -> None:
    try:
        results = read_puzzles(file.read(MAX_BYTES + 1), key)
    except PuzzleError as error:
        raise click.ClickException(str(error)) from None
    if not results:
        raise click.ClickException("There are no puzzles in this file.")
    failed = False
    for result in results:
        try:
            if isinstance(result, Refused):
                raise result.error
            click.echo(describe(result, _lasting(seconds)))
        except (PuzzleError, OutOfBudget) as error:
            fault = str(error) or "Solving this puzzle took too long. Raise --time-limit."
            click.echo(f"Line {result.line}: {fault}", err=True)
            failed = True
    if failed:
        raise SystemExit(1)


def _lasting(seconds: float) -> Budget:
    give_up_at = time.monotonic() + seconds
    return Budget(expired=lambda: time.monotonic() >= give_up_at)


def _steps(found: Found, budget: Budget) -> tuple[list[Step], bool]:
    """The steps, and whether they solve the puzzle. One that has no solution gets none."""
    genre = found.genre
    if not genre.solutions(found.puzzle, 1, budget):
        return [], False
    logic = genre.logic(found.puzzle)
    steps = list(Reasoner(logic, budget).steps(logic.start))
    decided = sum(len(step.decides) for step in steps)
    return steps, decided == sum(mask.bit_count() > 1 for mask in logic.start)


def _steps_as_json(found: Found, budget: Budget) -> str:
    steps, solved = _steps(found, budget)
    listed = [
        {"technique": step.technique, "text": str(step.text), "decides": [*step.decides.items()]}
        for step in steps
    ]
    return json.dumps({"solved": solved, "steps": listed})


def _steps_as_text(found: Found, budget: Budget) -> str:
    steps, solved = _steps(found, budget)
    spots = found.genre.spots(found.puzzle)

    def place(slot: int) -> str:
        return "r{:g}c{:g}".format(*((half + 1) / 2 for half in spots[slot]))

    lines = []
    for number, step in enumerate(steps, 1):
        effects = [f"{place(slot)}={symbol}" for slot, symbol in step.decides.items()]
        effects += [f"{place(slot)} not {'/'.join(out)}" for slot, out in step.rules_out.items()]
        lines.append(f"{number}. {step.technique}: {step.text} ({', '.join(effects)})")
    if solved:
        return "\n".join([*lines, "Solved."])
    count = len(found.genre.solutions(found.puzzle, 2, budget))
    reason = ("it has no solution", "our techniques find no more", "it has several solutions")[
        count
    ]
    return "\n".join([*lines, f"Not solved: {reason}."])


def _on_offer(genre: GridGenre[Any]) -> str:
    sizes = (f"{size} ({', '.join(levels)})" for size, levels in genre.offers.items())
    return f"The sizes are {'; '.join(sizes)}."
