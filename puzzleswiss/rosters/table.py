"""A class list as rows of text, before anything is known about its columns."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice

from puzzleswiss.messages import Message, Nn_, UserError

MAX_BYTES = 5_000_000
MAX_ROWS = 20_000
MAX_COLUMNS = 100
MAX_CELL_LENGTH = 300
MAX_PROSE_LENGTH = 10_000

# Joiners (U+200C, U+200D) are kept, because they are part of Persian and Indic spelling.
_INVISIBLE = re.compile(
    r"[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff"
    r"\ud800-\udfff]"
)
_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}

Row = tuple[str, ...]


class RosterError(UserError):
    """A class list cannot be read."""


@dataclass(frozen=True)
class Table:
    """Rows of equal length. Empty rows are kept, so that row numbers match the file.

    ``sheets`` names a workbook's visible sheets. A text file has its ``text`` and ``encoding``.
    """

    rows: tuple[Row, ...]
    notices: tuple[Message, ...] = ()
    sheets: tuple[str, ...] = ()
    text: str = field(default="", repr=False)
    encoding: str = ""

    @classmethod
    def from_rows(cls, rows: Iterable[Iterable[object]], prose: bool = False) -> "Table":
        """Tidy the cells and apply the limits. ``prose`` may be long, and keeps its lines."""
        kept: list[Row] = []
        for index, row in enumerate(rows):
            cells = [(_prose if prose else _tidy)(cell) for cell in islice(row, MAX_COLUMNS)]
            while cells and not cells[-1]:
                cells.pop()
            if index < MAX_ROWS:
                kept.append(tuple(cells))
            elif cells:
                raise too_many_rows()
        while kept and not kept[-1]:
            kept.pop()
        width = max(map(len, kept), default=0)
        return cls(tuple(row + ("",) * (width - len(row)) for row in kept))

    @property
    def width(self) -> int:
        return len(self.rows[0]) if self.rows else 0


def too_many_rows() -> RosterError:
    return RosterError(
        Nn_(
            "This list has more than %(num)d row. Split it into smaller lists.",
            "This list has more than %(num)d rows. Split it into smaller lists.",
        ),
        num=MAX_ROWS,
    )


def filled(row: Iterable[str]) -> list[str]:
    return [cell for cell in row if cell]


def _prose(cell: object) -> str:
    return cell.strip()[:MAX_PROSE_LENGTH] if isinstance(cell, str) else _tidy(cell)


def _tidy(cell: object) -> str:
    if cell is None or cell == "":
        return ""
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    text = " ".join(_INVISIBLE.sub("", str(cell).strip()[:MAX_CELL_LENGTH]).split())
    # Some exports write ="007" to stop a spreadsheet from reading text as a number.
    if text.startswith('="') and text.endswith('"'):
        text = text[2:-1]
    return unicodedata.normalize("NFC", text.translate(_FULL_WIDTH))
