"""The base of every genre that is played by filling in slots: cells, their sides, or links."""

import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import islice
from math import inf
from random import Random
from typing import Any, Generic, TypeVar, cast

from puzzleswiss.genres import codecs, deduction, solver
from puzzleswiss.genres.board import BLANK, Board, Choice, Slot, places
from puzzleswiss.genres.deduction import Logic
from puzzleswiss.genres.geometry import TURNS, Spot, Turn
from puzzleswiss.genres.protocol import AgeGroup, Entered, Level, Picture, PuzzleError, Review
from puzzleswiss.genres.solver import Breaches, Budget, Sweep, Values
from puzzleswiss.messages import N_, Message

#: Far more than the rarest kind needs. It only ends the search for one that does not exist.
MOST_ATTEMPTS = 20_000

_UNUSABLE = N_("What you put in row %(row)d, column %(column)d cannot be used in this puzzle.")
_NEEDS_A_DIGIT = N_("Row %(row)d, column %(column)d needs one number from 1 to %(size)d.")

P = TypeVar("P")
T = TypeVar("T")


class GridGenre(ABC, Generic[P]):
    """Gives the Genre protocol in return for a few hooks. ``P`` must be hashable.

    Entries are one character per slot: a value's digit, or BLANK. Slot ``i`` is the form field
    ``c<i>``. A blank slot counts as 0, so in a two-valued genre "1" is a shaded cell, a lamp or
    a line, and "0" a slot that the player has marked as empty.
    """

    key: str
    name: str
    family = "other"
    rules: tuple[str, str, str]
    paper_rules: tuple[str, ...] = ()
    example: str
    example_hint: str
    #: Where one technique holds several ideas: each sentence's heading in the lesson, in order.
    ideas: Mapping[str, str] = {}
    #: Smaller grids have too few ideas for a lesson.
    smallest_lesson = 0
    default_size: int
    offers: Mapping[int, tuple[Level, ...]]
    presets: Mapping[AgeGroup, tuple[int, Level]]
    #: The genre's name in Tatham's collection, and its types in puzz.link URLs.
    tatham_name = ""
    puzzlink_types: tuple[str, ...] = ()
    #: The flags in such a URL that ask for other rules.
    puzzlink_variants: tuple[str, ...] = ()
    #: Where the slots are: ``places.cells``, ``places.sides`` or ``places.links``.
    layout = staticmethod(places.cells)
    #: Whether players note the slots that stay empty. If not, a lesson never asks them to.
    marks_empty = True
    #: Pairs of values where the first is no mistake, but on the way to the second.
    growths: tuple[tuple[int, int], ...] = ()

    # What a genre supplies.

    @abstractmethod
    def symbols(self, puzzle: P) -> str:
        """The characters that a player may put in a slot."""

    @abstractmethod
    def breaches(self, puzzle: P, values: Values) -> Breaches:
        """The checker, written from the rules: the slots of each rule that is already broken.

        It gets one value per slot, with None for one that is still open.
        """

    @abstractmethod
    def logic(self, puzzle: P) -> Logic:
        """The starting candidates and the human techniques."""

    @abstractmethod
    def attempt(self, size: int, level: Level, rng: Random) -> P | None:
        """One try at a puzzle with a solution. It is kept only if it has the wanted grade."""

    @abstractmethod
    def draw(self, puzzle: P) -> Board:
        """The untouched board. ``slots`` makes its slots."""

    @abstractmethod
    def turned(self, puzzle: P, turn: Turn) -> P:
        """The puzzle turned or mirrored."""

    @abstractmethod
    def write_id(self, puzzle: P) -> str:
        """The Tatham game ID or, if he has no such genre, the puzz.link URL."""

    # What a genre may replace.

    def read_id(self, game_id: str) -> P:
        """The reverse of ``write_id``, to be replaced for a Tatham game ID. Raises PuzzleError."""
        return self.read_puzzlink(*codecs.split_link(game_id, self.puzzlink_types[0]))

    def read_puzzlink(self, width: int, height: int, body: str) -> P:
        """Read the body of a URL of one of ``puzzlink_types``. Raises PuzzleError."""
        raise PuzzleError(N_("This kind of puzzle has no puzz.link form."))

    def shape(self, puzzle: P) -> tuple[int, int]:
        return cast(Any, puzzle).width, cast(Any, puzzle).height

    def followers(self, puzzle: P) -> Mapping[int, int]:
        """The slots that have no control, each with the slot whose value it takes."""
        return {}

    def must_be_full(self, puzzle: P) -> bool:
        """Whether a blank slot is unfinished work, rather than a 0."""
        return "0" not in self.symbols(puzzle)

    def rules_for(self, puzzle: P) -> tuple[Message | str, ...]:
        return self.rules

    def pictures(self, size: int, level: Level) -> Sequence[P]:
        """Puzzles drawn by hand, which are used before any is generated."""
        return ()

    def picture(self, puzzle: P) -> Picture | None:
        return None

    def fixed(self, puzzle: P) -> Mapping[int, int]:
        """The values of the slots that a player cannot change, such as givens and walls."""
        return {}

    def copies(self, puzzle: P) -> Iterable[P]:
        """Every copy with the same logic, the puzzle itself first. Repeats do no harm."""
        return (self.turned(puzzle, turn) for turn in TURNS)

    def pruning(self, logic: Logic, budget: Budget | None) -> Sequence[Sweep]:
        """What the search for solutions applies between guesses."""
        return logic.up_to("hard") if logic.pruning is None else logic.pruning

    def dump(self, puzzle: P) -> str:
        """Replace this and ``parse`` if a game ID cannot hold every imported puzzle."""
        return self.write_id(puzzle)

    def parse(self, text: str) -> P:
        return self.read_id(text)

    # What follows from the hooks.

    def spots(self, puzzle: P) -> Sequence[Spot]:
        return self.layout(*self.shape(puzzle))

    def size(self, puzzle: P) -> int:
        return max(self.shape(puzzle))

    def slots(
        self,
        puzzle: P,
        choices: Sequence[Choice] | Callable[[Spot], Sequence[Choice]],
        clues: Callable[[int], Iterable[Message | str]] = lambda slot: (),
    ) -> list[Slot]:
        """For ``draw``. ``clues`` gives the sentences that follow a slot's place in its label."""
        fixed, followers = self.fixed(puzzle), self.followers(puzzle)
        return [
            Slot(spot, follows=followers.get(slot))
            if slot in fixed or slot in followers
            else Slot(
                spot,
                choices(spot) if callable(choices) else choices,
                (places.named(spot), *clues(slot)),
            )
            for slot, spot in enumerate(self.spots(puzzle))
        ]

    def digit_slots(
        self, puzzle: P, clues: Callable[[int], Iterable[Message | str]] = lambda cell: ()
    ) -> list[Slot]:
        return self.slots(puzzle, [Choice(digit, digit) for digit in self.symbols(puzzle)], clues)

    def board(self, puzzle: P, entries: str = "") -> Board:
        return replace(self.draw(puzzle), entries=entries)

    def generate(self, size: int, level: Level, rng: Random) -> P:
        for _ in range(MOST_ATTEMPTS if level in self.offers.get(size, ()) else 0):
            puzzle = self.attempt(size, level, rng)
            if puzzle is not None and self.grade(puzzle) == level:
                return puzzle
        raise PuzzleError(N_("This kind of puzzle does not come in that size and level."))

    def copy_for(self, puzzle: P, number: int) -> P:
        distinct = list(dict.fromkeys(self.copies(puzzle)))
        return distinct[number % len(distinct)]

    def enter(self, puzzle: P, entries: str, form: Mapping[str, str]) -> Entered:
        spots = self.spots(puzzle)
        slots = list(entries[: len(spots)].ljust(len(spots), BLANK))
        usable = {BLANK, *self.symbols(puzzle)}
        fixed, followers = self.fixed(puzzle), self.followers(puzzle)
        notice = None
        for slot, (row, column) in enumerate(spots):
            if slot in fixed or slot in followers:
                slots[slot] = BLANK
            elif (text := form.get(f"c{slot}")) is not None:
                symbol = _plain_symbols(text) or BLANK
                slots[slot] = symbol if symbol in usable else BLANK
                if symbol not in usable and notice is None:
                    words = _UNUSABLE if "0" in usable else _NEEDS_A_DIGIT
                    place = {"row": row // 2 + 1, "column": column // 2 + 1}
                    notice = Message(words, size=len(usable) - 1, **place)
        for slot, leader in followers.items():
            slots[slot] = slots[leader]
        return Entered("".join(slots) if set(slots) != {BLANK} else "", notice)

    def obeys_rules(self, puzzle: P, values: Sequence[int]) -> bool:
        return all(False for _ in self.breaches(puzzle, values))

    def has_gaps(self, puzzle: P, entries: str) -> bool:
        """Whether a slot that needs a value is blank. It tells nothing of the answer."""
        if not self.must_be_full(puzzle):
            return False
        fixed, slots = self.fixed(puzzle), entries.ljust(len(self.spots(puzzle)), BLANK)
        return any(entry == BLANK and slot not in fixed for slot, entry in enumerate(slots))

    def check(self, puzzle: P, entries: str) -> bool:
        count = len(self.spots(puzzle))
        if (entries and len(entries) != count) or self.has_gaps(puzzle, entries):
            return False
        values = [int(symbol) if "0" <= symbol <= "9" else 0 for symbol in entries]
        values = values or [0] * count
        for cell, value in self.fixed(puzzle).items():
            values[cell] = value
        return self.obeys_rules(puzzle, values)

    def solution(self, puzzle: P) -> str:
        return _solution(self, puzzle)

    def review(self, puzzle: P, entries: str, translate: Callable[[str], str]) -> Review:
        solution = self.solution(puzzle)
        if not entries:
            return Review(entries, solution)
        zero_may_be_blank = self.check(puzzle, solution.replace("0", BLANK))
        compared = entries.replace(BLANK, "0") if zero_may_be_blank else entries
        spots, uncontrolled = self.spots(puzzle), {*self.fixed(puzzle), *self.followers(puzzle)}
        wrong = [
            spots[slot]
            for slot, (own, right) in enumerate(zip(compared, solution, strict=True))
            if own != right and slot not in uncontrolled
        ]
        named = tuple(map(places.named, wrong))
        return Review(entries, solution, named, dict.fromkeys(wrong, "wrong"))

    def solutions(self, puzzle: P, limit: int = 2, budget: Budget | None = None) -> list[str]:
        """Up to ``limit`` solutions, each a digit for every cell. May raise OutOfBudget."""
        logic = self.logic(puzzle)
        found = solver.search(
            logic.start, self.pruning(logic, budget), partial(self.obeys_rules, puzzle), budget
        )
        return ["".join(map(str, values)) for values in islice(found, limit)]

    def grade(self, puzzle: P, budget: Budget | None = None) -> Level | None:
        """The level of a puzzle that has a solution; None if our techniques cannot finish it."""
        return deduction.grade(self.logic(puzzle), budget)

    # For generators.

    def thinned(
        self, showing: Callable[[list[T]], P], clues: list[T], level: Level, keep: float = 0
    ) -> P | None:
        """Drop in turn each clue that the level can spare. None if even all are too few."""

        def is_enough(kept: list[T], _dropped: object = None) -> bool:
            return deduction.solves(self.logic(showing(kept)), level)

        return showing(solver.thin(clues, is_enough, round(keep))) if is_enough(clues) else None

    def repaired(
        self,
        draft: T | None,
        showing: Callable[[T], P],
        change: Callable[[T, list[int]], T | None],
        level: Level,
        tries: int,
        slack: Callable[[], float] = lambda: 0,
    ) -> P | None:
        """Few drafts can be solved, so ``change`` this one at the slots where solving sticks.

        A change is kept unless it leaves more than ``slack`` further slots open.
        """
        fewest = inf
        while draft is not None and (tries := tries - 1) >= 0:
            if not (left := deduction.open_slots(self.logic(puzzle := showing(draft)), level)):
                return puzzle
            if len(left) <= fewest + slack():
                best, stuck, fewest = draft, left, len(left)
            draft = change(best, stuck)
        return None


def changed(puzzle: P, **fields: object) -> P:
    """``replace``, for the bases, which know only that a puzzle is some dataclass."""
    return cast(P, replace(cast(Any, puzzle), **fields))


# A whole class asks for the same few at once, and an imported puzzle can be slow to solve.
@lru_cache(maxsize=128)
def _solution(genre: GridGenre[Any], puzzle: Any) -> str:
    found = genre.solutions(puzzle, limit=1)
    if not found:
        raise PuzzleError(N_("This puzzle has no solution."))
    return found[0]


def _plain_symbols(text: str) -> str:
    """The text with digits of any script as ASCII, and without spaces or invisible marks."""
    if text.isascii():
        return "".join(text.split())
    return "".join(
        str(unicodedata.digit(char, char))
        for char in text
        if not char.isspace() and unicodedata.category(char) != "Cf"
    )
