"""What a preview needs of one list. Its other cells, which may be millions, stay in the child."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from hashlib import blake2b
from itertools import islice
from typing import NamedTuple

from puzzleswiss import rosters
from puzzleswiss.aside import SMALL_BYTES
from puzzleswiss.messages import Message, UserError
from puzzleswiss.rosters import Layout, Roster, Table
from puzzleswiss.rosters.ratings import with_ratings
from puzzleswiss.rosters.workbook import SIGNATURES
from puzzleswiss.services.boards.entry_list import rating_doubts

ROWS_SHOWN = 5
HEADER_CHOICES = 20


class Chosen(NamedTuple):
    """The layout that a page posted, and the digest of the cells for which it is meant."""

    cells: str
    header_row: int | None
    family_first: bool
    #: The use of each column, by its number as text, and the use that the page had shown.
    uses: Mapping[str, str]
    was: Mapping[str, str]

    def layout_of(self, table: Table) -> Layout:
        """If two columns are given one use, the column that was just changed wins."""
        columns: dict[str, int] = {}
        for at in range(table.width):
            use = self.uses.get(str(at), "")
            if use and (use not in columns or self.was.get(str(at)) != use):
                columns[use] = at
        row = self.header_row if self.header_row in range(len(table.rows)) else None
        return Layout(row, family_first=self.family_first, **columns)


@dataclass
class ReadList:
    #: The rows that may be the heading, and the first few after it.
    top: Table
    sample: list[tuple[str, ...]]
    cells: str
    layout: Layout
    #: Or why this layout gives none.
    roster: Roster | Message
    rating_doubts: list[Message]


def is_heavy(source: bytes | str) -> bool:
    """A workbook may unpack to far more than it seems."""
    is_workbook = isinstance(source, bytes) and source.startswith(SIGNATURES)
    return is_workbook or len(source) > SMALL_BYTES


def read_list(
    source: bytes | str, encoding: str, language: str, rated: bool, chosen: Chosen | None
) -> ReadList:
    """Raises UserError if there is no table."""
    table = rosters.read_table(source, encoding=encoding, language=language)
    table, layout = with_ratings(table) if rated else (table, rosters.guess_layout(table))
    cells = blake2b(repr(table.rows).encode(), digest_size=4).hexdigest()
    if chosen and chosen.cells == cells:
        layout = chosen.layout_of(table)
    roster: Roster | Message
    try:
        roster = rosters.apply_layout(table, layout)
    except UserError as error:
        roster = error.message
    start = 0 if layout.header_row is None else layout.header_row + 1
    top = replace(table, rows=table.rows[: max(HEADER_CHOICES, start)], text="")
    sample = list(islice(filter(any, table.rows[start:]), ROWS_SHOWN))
    doubts = rating_doubts(table, layout) if rated else []
    return ReadList(top, sample, cells, layout, roster, doubts)
