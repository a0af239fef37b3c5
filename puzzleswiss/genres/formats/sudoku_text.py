"""Sudoku written out cell by cell: on one line, or as a grid that is typed, framed or pasted."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import mode

from puzzleswiss.genres.formats.results import Found, Refused
from puzzleswiss.genres.protocol import PuzzleError
from puzzleswiss.genres.sudoku import BOX_WIDTHS, Sudoku, SudokuPuzzle
from puzzleswiss.messages import N_, Nn_

SUDOKU = Sudoku()

_CELLS = re.compile(r"[0-9.xX*_?·•-]+")
_DECORATION = re.compile(r"[\s|!+:\"'\[\](){}\u2500-\u257f]")
_FRAME = re.compile(r"[-=*+|.:'\s\u2500-\u257f]*")
_RULE = re.compile(r"--|==|[─━═]|- ?\+")
_WHOLE_GRIDS = (16, 36, 81)
_MOST_ROWS_WITH_DIVIDERS = 19


@dataclass(frozen=True)
class Row:
    line: int
    #: One character per cell.
    cells: str
    #: Nine dashes or eight commas may be an empty row, or may just divide the grid.
    maybe_divider: bool = False


def read_one_line(line: int, text: str) -> Found | Refused | None:
    """A whole sudoku on one line, perhaps beside other fields such as its solution."""
    fields = [field for field in re.split(r"[\s,;|\"']+", text) if _CELLS.fullmatch(field)]
    is_labelled = re.search(r"[^\W\d_xX]{2}", text)
    small = [f for f in fields if is_labelled and len(f) in _WHOLE_GRIDS and re.search("[.0]", f)]
    whole = [field for field in fields if len(field) > 60] or small or [_cells_of(text)]
    cells = whole[0]
    if is_frame(text) or not _looks_like_cells(cells) or len(cells) < min(_WHOLE_GRIDS):
        return None
    if "|" in text and len(cells) != 81:
        return None
    if len(cells) in _WHOLE_GRIDS:
        return _puzzle(line, cells)
    error = PuzzleError(
        N_("A sudoku on one line needs 81 cells, but this line has %(count)d."), count=len(cells)
    )
    return Refused(line, error)


def is_frame(text: str) -> bool:
    return bool(_FRAME.fullmatch(text) and _RULE.search(text))


def is_pencil_marks(rows: Sequence[Row]) -> bool:
    """Whether this is a grid of candidates, with several digits to a cell."""
    return all(row.cells.isdigit() for row in rows) and any(len(row.cells) > 9 for row in rows)


def read_row(line: int, text: str) -> Row | None:
    """The line as a row of a grid, even a mistyped one. None for words and sure frames."""
    cells = _cells_of(text)
    if is_frame(text):
        is_bare = len(cells) in BOX_WIDTHS and set(cells) == {"-"} and "+" not in text
        return Row(line, cells, maybe_divider=True) if is_bare else None
    if len(cells) < 3 or not _looks_like_cells(cells):
        return None
    return Row(line, cells, maybe_divider=not text.strip(',;\t" '))


def read_grids(blocks: Sequence[Sequence[Row]]) -> Iterator[Found | Refused]:
    """Read runs of rows that have only blank lines between them."""
    rows: list[Row] = []
    for block in blocks:
        # A blank line may divide the bands of one grid, so join blocks while they fit in one.
        joined = _sure([*rows, *block])
        fits = joined and len(joined) <= _width(joined) and len(rows) < _MOST_ROWS_WITH_DIVIDERS
        if rows and (_grids(rows) or not fits):
            yield from _read_block(rows)
            rows = []
        rows += block
    yield from _read_block(rows)


def _read_block(rows: Sequence[Row]) -> Iterator[Found | Refused]:
    sure = _sure(rows)
    if grids := _grids(rows):
        for grid in grids:
            yield _puzzle(grid[0].line, "".join(row.cells for row in grid))
    elif sure:
        width = _width(sure)
        if width in BOX_WIDTHS and len(sure) > width and len(sure) % width == 0:
            for start in range(0, len(sure), width):
                yield from _read_block(sure[start : start + width])
        else:
            yield _misshapen(sure, width)


def _misshapen(rows: Sequence[Row], width: int) -> Refused:
    for row in rows:
        if len(row.cells) != width:
            error = PuzzleError(
                Nn_(
                    "This row does not have %(num)d cell like the rest of its grid.",
                    "This row does not have %(num)d cells like the rest of its grid.",
                ),
                num=width,
            )
            return Refused(row.line, error)
    error = PuzzleError(
        N_("This grid is %(width)d by %(height)d. A sudoku is 4 by 4, 6 by 6 or 9 by 9."),
        width=width,
        height=len(rows),
    )
    return Refused(rows[0].line, error)


def _grids(rows: Sequence[Row]) -> list[list[Row]]:
    """The rows cut into whole grids, if they can be."""
    if not _sure(rows):
        return []
    for tried in (_sure(rows), rows):
        runs = [(width, list(run)) for width, run in groupby(tried, lambda row: len(row.cells))]
        if all(width in BOX_WIDTHS and len(run) % width == 0 for width, run in runs):
            return [run[at : at + width] for width, run in runs for at in range(0, len(run), width)]
    return []


def _sure(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if not row.maybe_divider]


def _width(rows: Sequence[Row]) -> int:
    return mode(len(row.cells) for row in rows)


def from_cells(cells: str) -> SudokuPuzzle:
    if stray := _CELLS.sub("", cells):
        raise PuzzleError(
            N_("A sudoku cannot hold “%(character)s”. Use a full stop for an empty cell."),
            character=stray[0],
        )
    return SUDOKU.from_digits([int(cell) if cell.isdigit() else 0 for cell in cells])


def _puzzle(line: int, cells: str) -> Found | Refused:
    try:
        return Found(line, SUDOKU, from_cells(cells))
    except PuzzleError as error:
        return Refused(line, error)


def _looks_like_cells(cells: str) -> bool:
    """True even with a slip or two, which deserve their own message."""
    return len(_CELLS.sub("", cells)) * 4 <= len(cells)


def _cells_of(text: str) -> str:
    # In a spreadsheet's row or a ruled table, an empty field is an empty cell.
    for separator in "\t;,|":
        inner = text.strip().removeprefix("|").removesuffix("|") if separator == "|" else text
        fields = [_DECORATION.sub("", field) for field in inner.split(separator)]
        if separator != "|":  # Some programs save a 5 as 5.0.
            fields = [re.sub(r"^(\d)[.,]0$", r"\1", field) for field in fields]
        if separator == "|" and "||" in inner:
            break
        if len(fields) >= min(BOX_WIDTHS) and all(len(field) <= 1 for field in fields):
            while len(fields) not in (*BOX_WIDTHS, *_WHOLE_GRIDS) and not fields[-1]:
                fields.pop()
            return "".join(field or "." for field in fields)
    return re.sub("[,;]", "", _DECORATION.sub("", text))
