"""The bases of the genres whose puzzle is just a clue, or none, in each cell."""

import re
from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from puzzleswiss.genres import codecs, shading
from puzzleswiss.genres.board import places
from puzzleswiss.genres.geometry import Spot, Turn
from puzzleswiss.genres.head_start import Startable
from puzzleswiss.messages import N_, Message

EMPTY = "."

#: A character for each cell, with EMPTY for no clue; or a number for each, with None.
C = TypeVar("C", str, tuple[int | None, ...])


@dataclass(frozen=True)
class Clued(Startable, Generic[C]):
    width: int
    height: int
    cells: C

    @property
    def clues(self) -> dict[Spot, str]:
        """Each as it is printed."""
        cells = zip(places.cells(self.width, self.height), self.cells, strict=True)
        return {spot: codecs.shown(clue) for spot, clue in cells if clue not in (EMPTY, None)}

    def showing(self, kept: Iterable[int]) -> "Clued[C]":
        """With the clues of only these cells."""
        cells: list[Any] = [EMPTY if isinstance(self.cells, str) else None] * len(self.cells)
        for cell in kept:
            cells[cell] = self.cells[cell]
        return Clued(self.width, self.height, self.like_cells(cells))

    def like_cells(self, cells: Iterable[Any]) -> C:
        if isinstance(self.cells, str):
            return "".join(cells)
        return tuple(cells)


Signs = Clued[str]
Numbers = Clued[tuple[int | None, ...]]


class CluedGenre(shading.ShadingGenre[Clued[C]]):
    def beside(self, puzzle: Clued[C]) -> Callable[[int], list[Message]]:
        """For the labels of sides or links: the numbers in the two cells."""
        numbers, spots = puzzle.clues, self.spots(puzzle)
        return lambda slot: numbers_beside(map(numbers.get, places.around(spots[slot])))

    def turned(self, puzzle: Clued[C], turn: Turn) -> Clued[C]:
        shape = self.shape(puzzle)
        return Clued(*turn.shape(*shape), puzzle.like_cells(turn.grid(list(puzzle.cells), *shape)))


class SignGenre(CluedGenre[str]):
    """Its game ID is the size, some options, and the cells with a letter for each gap."""

    #: Patterns: the characters of clues, the options, and those that ask for other rules.
    id_signs: str
    id_options: str
    id_variants = "(?!)"
    #: The options that we write.
    id_rules = ""

    def read_id(self, game_id: str) -> Signs:
        if game_id.startswith("https:"):  # A grid that is too small for Tatham's program.
            return super().read_id(game_id)
        width, height, options, description = shading.split_id(game_id, self.id_options)
        if re.search(self.id_variants, options):
            raise codecs.unsupported_variant()
        return Clued(width, height, codecs.read_gaps(description, self.id_signs, width * height))

    def write_id(self, puzzle: Signs) -> str:
        return f"{puzzle.width}x{puzzle.height}{self.id_rules}:{codecs.write_gaps(puzzle.cells)}"


class NumberGenre(CluedGenre[tuple[int | None, ...]]):
    """Its puzz.link URL is one number list."""

    #: What a clue may be, besides a question mark.
    numbers: Container[int]

    def read_puzzlink(self, width: int, height: int, body: str) -> Numbers:
        shading.require_size(width, height)
        return Clued(width, height, codecs.read_numbers(body, width * height, self.numbers))

    def write_id(self, puzzle: Numbers) -> str:
        body = codecs.write_number_list(puzzle.cells)
        return codecs.write_link(self.puzzlink_types[0], puzzle.width, puzzle.height, body)


def numbers_beside(texts: Iterable[str | None]) -> list[Message]:
    """For a slot's label."""
    clues = ", ".join(filter(None, texts))
    return [Message(N_("Numbers beside it: %(clues)s."), clues=clues)] if clues else []
