"""Two-valued puzzles that can come partly solved, though their own clues cannot say so."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any, TypeVar

from puzzleswiss.genres import codecs
from puzzleswiss.genres.board import BLANK, Choice, Slot, art
from puzzleswiss.genres.geometry import TURNS, Spot, Turn
from puzzleswiss.genres.shading import ShadingGenre
from puzzleswiss.messages import Message

#: Parts a stored puzzle's game ID from the entries that come with it.
SEPARATOR = "~"


@dataclass(frozen=True)
class Startable:
    #: The entries that are given, or none. The puzzle has the same one solution without them.
    started: str = field(default="", kw_only=True)


P = TypeVar("P", bound=Any)


class HeadStartGenre(ShadingGenre[P]):
    """Its puzzle is ``Startable``, and its ``logic`` begins from ``start``."""

    def head_start(self, puzzle: P, rng: Random) -> P:
        """Solved from the top, as a worked example, until half of what goes in is there."""
        answer, spots, fixed = self.solution(puzzle), self.spots(puzzle), self.fixed(puzzle)
        filled = sorted(spot for spot, value in zip(spots, answer, strict=True) if value == "1")
        first_open = filled[len(filled) // 2]
        given = (
            value if spots[slot] < first_open and slot not in fixed else BLANK
            for slot, value in enumerate(answer)
        )
        return replace(puzzle, started="".join(given))

    def fixed(self, puzzle: P) -> Mapping[int, int]:
        return {slot: int(value) for slot, value in enumerate(puzzle.started) if value != BLANK}

    def slots(
        self,
        puzzle: P,
        choices: Sequence[Choice] | Callable[[Spot], Sequence[Choice]],
        clues: Callable[[int], Iterable[Message | str]] = lambda slot: (),
    ) -> list[Slot]:
        slots = super().slots(replace(puzzle, started=""), choices, clues)
        for at, value in enumerate(puzzle.started):
            for choice in (each for each in slots[at].choices if each.symbol == value):
                inked = choice._replace(picture=choice.picture.replace(art.PEN, art.INK))
                slots[at] = Slot(slots[at].spot, given=inked)
        return slots

    def copies(self, puzzle: P) -> Iterator[P]:
        for turn in TURNS:
            copy = self.turned(puzzle, turn)
            if puzzle.started:
                spots = (_turned(spot, turn, *self.shape(puzzle)) for spot in self.spots(puzzle))
                moved = dict(zip(spots, puzzle.started, strict=True))
                copy = replace(copy, started="".join(moved[spot] for spot in self.spots(copy)))
            yield copy

    def dump(self, puzzle: P) -> str:
        return f"{self.write_id(puzzle)}{SEPARATOR}{puzzle.started}".removesuffix(SEPARATOR)

    def parse(self, text: str) -> P:
        game_id, is_started, started = text.partition(SEPARATOR)
        puzzle = self.read_id(game_id)
        if is_started and not re.fullmatch(f"[01.]{{{len(self.spots(puzzle))}}}", started):
            raise codecs.damaged()
        return replace(puzzle, started=started)


def _turned(spot: Spot, turn: Turn, width: int, height: int) -> Spot:
    halves = 2 * width + 1, 2 * height + 1
    moved = turn.cell(spot.row * halves[0] + spot.column, *halves)
    return Spot(*divmod(moved, turn.shape(*halves)[0]))
