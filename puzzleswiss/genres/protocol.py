"""What the app knows of a genre. Routes and services use nothing else."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from random import Random
from typing import Literal, NamedTuple, Protocol, TypeVar

from puzzleswiss.genres.board import Board, Marks
from puzzleswiss.messages import Message, UserError

Level = Literal["easy", "medium", "hard"]
LEVELS: tuple[Level, ...] = ("easy", "medium", "hard")

AgeGroup = Literal["7-9", "10-12", "13+"]
AGE_GROUPS: tuple[AgeGroup, ...] = ("7-9", "10-12", "13+")

P = TypeVar("P")


def by_age(*presets: tuple[int, Level]) -> Mapping[AgeGroup, tuple[int, Level]]:
    """A size and a level for each age group, the youngest first."""
    return dict(zip(AGE_GROUPS, presets, strict=True))


def offered(table: Mapping[int, Iterable[Level]]) -> Mapping[int, tuple[Level, ...]]:
    """The sizes and levels for which a generator's table has figures."""
    return {size: tuple(levels) for size, levels in table.items()}


class PuzzleError(UserError):
    """A text is not a usable puzzle, or no puzzle of the asked size and level exists."""


@dataclass(frozen=True)
class Entered:
    """A player's work after one form post."""

    entries: str
    #: Tells the player about input that could not be used, such as an illegal move.
    notice: Message | None = None


@dataclass(frozen=True)
class Review:
    """A player's work beside the answer. It is only for after the round."""

    entries: str
    solution: str
    #: The place of each slot in which the two differ, and the same as marks for both boards.
    differences: tuple[Message, ...] = ()
    marks: Marks = field(default_factory=dict)
    #: For a puzzle of moves: every line, to step through in the viewer.
    sgf: str | None = None


class Picture(NamedTuple):
    """What a solution shows, upright. In its rows, # is a shaded cell."""

    name: str
    rows: tuple[str, ...]


class Genre(Protocol[P]):
    """One kind of puzzle. ``P`` is its immutable puzzle type.

    A player's work is a short string, the *entries*, whose form is the genre's own; the empty
    string is an untouched puzzle.
    """

    key: str
    name: str
    #: A key of ``families.FAMILIES``.
    family: str
    #: Three short sentences.
    rules: tuple[str, str, str]
    #: For worksheets, where the rules speak of the screen.
    paper_rules: tuple[str, ...]
    #: A small stored puzzle, shown solved, and a sentence on how to find its first step.
    example: str
    example_hint: str
    default_size: int
    #: The levels that exist at each size.
    offers: Mapping[int, tuple[Level, ...]]
    presets: Mapping[AgeGroup, tuple[int, Level]]

    def __hash__(self) -> int:
        """Every object's own will do. Hints and solutions are cached by it."""

    def generate(self, size: int, level: Level, rng: Random) -> P:
        """Make a puzzle that needs no guessing. Raises PuzzleError unless it is on offer."""

    def dump(self, puzzle: P) -> str:
        """The text to store. It must stay readable by ``parse`` in every later release."""

    def parse(self, text: str) -> P:
        """The reverse of ``dump``. Raises PuzzleError."""

    def size(self, puzzle: P) -> int:
        """The longer side."""

    def copy_for(self, puzzle: P, number: int) -> P:
        """A turned, mirrored or relabelled copy with the same logic and level.

        Number 0 is the puzzle itself. The same number gives the same copy in every process, and
        consecutive numbers give different copies wherever the puzzle has more than one.
        """

    def rules_for(self, puzzle: P) -> tuple[Message | str, ...]:
        """The rules, naming this puzzle's own digits."""

    def board(self, puzzle: P, entries: str = "") -> Board:
        """What to draw. It holds nothing of the answer."""

    def enter(self, puzzle: P, entries: str, form: Mapping[str, str]) -> Entered:
        """Apply a posted form to the entries so far. It accepts any form and never raises.

        A submit button on the board itself, such as a Go move, is named ``move``.
        """

    def check(self, puzzle: P, entries: str) -> bool:
        """Whether the entries solve the puzzle, judged by the rules."""

    def solution(self, puzzle: P) -> str:
        """Entries that solve the puzzle."""

    def review(self, puzzle: P, entries: str, translate: Callable[[str], str]) -> Review:
        """Compare the entries with the solution."""
