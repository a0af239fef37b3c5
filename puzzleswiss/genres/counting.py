"""Clues that say how many of some slots are on, and marks that keep others away."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from puzzleswiss.genres.bitgrid import BitGrid, bit_grid
from puzzleswiss.genres.deduction import Finding, members
from puzzleswiss.genres.geometry import Spot
from puzzleswiss.genres.shading import CluedLines, SetRule, margin_spot, on_and_off, setting
from puzzleswiss.genres.solver import EITHER, OFF, ON, Breaches, Contradiction, Values, bits


class Tally(NamedTuple):
    #: A bit set, of which ``wanted`` are on.
    slots: int
    wanted: int
    clues: Sequence[Spot] = ()
    #: The sentences for when it has all that it wants, and for when it needs every slot left.
    full: str = ""
    tight: str = ""


class CountedLines(CluedLines):
    """A puzzle with a count, or None, for each column and each row."""

    columns: tuple[int | None, ...]
    rows: tuple[int | None, ...]

    @property
    def texts(self) -> list[str]:
        return ["" if count is None else str(count) for count in self.columns + self.rows]

    def tallies(self, zero: str, full: str, tight: str) -> list[Tally]:
        grid = bit_grid(self.width, self.height)
        lines = zip(grid.columns + grid.rows, self.columns + self.rows, strict=True)
        return [
            Tally(line, count, [margin_spot(self.width, at)], full if count else zero, tight)
            for at, (line, count) in enumerate(lines)
            if count is not None
        ]

    def can_total(self, total: int) -> bool:
        """If not, a search would be slow to find that there is no solution."""
        spares = ((total - sum(filter(None, each)), each) for each in (self.columns, self.rows))
        return all(spare >= 0 if None in counts else spare == 0 for spare, counts in spares)


def line_counts(grid: BitGrid, on: int) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """For each column, and for each row."""
    columns = tuple((line & on).bit_count() for line in grid.columns)
    return columns, tuple((line & on).bit_count() for line in grid.rows)


def miscounts(tallies: Iterable[Tally], values: Values) -> Breaches:
    """Where too many slots are on, or too many are off to reach the count."""
    on, off = on_and_off(values)
    for slots, wanted, *_ in tallies:
        for alike, most in ((slots & on, wanted), (slots & off, slots.bit_count() - wanted)):
            if alike.bit_count() > most:
                yield list(members(alike))


def needs(tallies: Iterable[Tally], on: int, off: int) -> Iterator[tuple[Tally, int, int]]:
    """Each unfinished tally, its open slots, and how many of those must be on."""
    unknown = ~(on | off)
    for tally in tallies:
        slots, needed = tally[0] & unknown, tally[1] - (tally[0] & on).bit_count()
        if not 0 <= needed <= slots.bit_count():
            raise Contradiction
        if slots:
            yield tally, slots, needed


def count(tallies: Sequence[Tally], states: int = EITHER) -> SetRule:
    """Finish each tally whose open slots must all be alike, if that is one of these states."""

    def rule(on: int, off: int) -> Iterator[Finding]:
        for tally, slots, needed in needs(tallies, on, off):
            if states & ON and needed == slots.bit_count() if needed else states & OFF:
                why, keep = (
                    tally.tight if needed else tally.full,
                    setting(slots, ON if needed else OFF),
                )
                yield Finding(why, keep, members(tally.slots), tally.clues, count=tally.wanted)

    return rule


def keep_apart(why: str, near: Callable[[int], int], everywhere: int) -> SetRule:
    """All is off that is ``near`` a slot that is on. Nearness must hold both ways."""

    def rule(on: int, off: int) -> Iterator[Finding]:
        for bit in bits(on & near(everywhere & ~off)):
            yield Finding(why, setting(near(bit) & ~off, OFF), members(bit))

    return rule


def too_near(near: Callable[[int], int], values: Values) -> Breaches:
    on, _ = on_and_off(values)
    if crowded := near(on) & on:
        yield list(members(crowded))
