"""Moves, edits and marks, as read from a node's properties."""

from collections.abc import Iterator
from string import ascii_lowercase
from typing import NamedTuple, get_args

from puzzleswiss.go.board import Colour
from puzzleswiss.go.points import POINTS, Area, Point, areas
from puzzleswiss.go.syntax import split_value, unescape

Properties = dict[str, list[str]]

EDIT_KINDS = {"AB": "B", "AW": "W", "AE": "E"}
# M is the mark of FF[1] to FF[3].
SHAPE_KINDS = {"CR": "CR", "TR": "TR", "SQ": "SQ", "MA": "MA", "M": "MA"}
POINT_LISTS = frozenset({*EDIT_KINDS, *SHAPE_KINDS, "VW"})
HANDLED = frozenset({"B", "W", "C", "LB", "L", *EDIT_KINDS, *SHAPE_KINDS})
GAME_PROPERTIES = frozenset(
    {"GM", "FF", "CA", "SZ", "AP", "RU", "KM", "HA", "TM", "OT", "RE", "DT", "EV", "RO", "PC"}
    | {"PB", "PW", "BR", "WR", "BT", "WT", "GN", "GC", "ON", "SO", "CP", "US", "AN"}
)


class Move(NamedTuple):
    """``column`` and ``row`` are None for a pass, and for a move off the board."""

    colour: Colour
    column: int | None
    row: int | None
    sgf: str

    @property
    def point(self) -> Point | None:
        return None if self.column is None or self.row is None else Point(self.column, self.row)

    @property
    def is_off_board(self) -> bool:
        return self.column is None and self.sgf not in ("", "tt")


class Edit(NamedTuple):
    """``kind`` is ``B``, ``W`` or ``E`` for emptied."""

    kind: str
    column: int
    row: int
    sgf: str


class Mark(NamedTuple):
    """``kind`` is ``CR``, ``TR``, ``SQ``, ``MA``, or ``LB`` with its ``text``."""

    kind: str
    column: int
    row: int
    sgf: str
    text: str = ""


#: Every move of a 19 by 19 board, as the moves of a node, so that all games can share them.
USUAL_MOVES: dict[str, tuple[Move, ...]] = {
    f"{colour}[{point.sgf}]": (Move(colour, *point, point.sgf),)
    for colour in get_args(Colour)
    for point in Area(0, 0, 18, 18).points()
}


def read_move(colour: Colour, value: str, width: int, height: int) -> Move | None:
    """None if the value is neither a point nor a pass."""
    value = "".join(value.split())
    if not value or value.lower() == "pass":
        return Move(colour, None, None, "")
    point = POINTS.get(value)
    if point is None:
        return None
    if point.column < width and point.row < height:
        return Move(colour, point.column, point.row, value)
    return Move(colour, None, None, value)


def points_in(values: list[str], board: Area) -> Iterator[Point]:
    """Each listed point that is on the board, once."""
    listed: list[Point] = []
    for value in values:
        if value not in POINTS:
            for left, top, right, bottom in dict.fromkeys(areas(value) or ()):
                on_board = Area(left, top, min(right, board.right), min(bottom, board.bottom))
                listed += on_board.points()
        elif board.holds(POINTS[value]):
            listed.append(POINTS[value])
    return iter(dict.fromkeys(listed))


def edited_points(found: Properties, board: Area) -> list[tuple[str, Point]]:
    return [
        (kind, point)
        for name, kind in EDIT_KINDS.items()
        for point in points_in(found.get(name, []), board)
    ]


def read_marks(found: Properties, board: Area) -> list[Mark]:
    marks = [
        Mark(kind, *point, point.sgf)
        for name, kind in SHAPE_KINDS.items()
        for point in points_in(found.get(name, []), board)
    ]
    labels = [split_value(value) for value in found.get("LB", [])]
    labels += zip(found.get("L", []), ascii_lowercase, strict=False)  # The letters of FF[1].
    for where, text in labels:
        point = POINTS.get(where.strip())
        if point and board.holds(point):
            marks.append(Mark("LB", *point, point.sgf, unescape(text)))
    return marks
