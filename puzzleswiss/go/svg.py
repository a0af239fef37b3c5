"""A position as SVG. It has no style, script or id, so it can go inline under a strict CSP."""

import re
from collections.abc import Iterable
from html import escape

from puzzleswiss.go.board import Board
from puzzleswiss.go.points import COLUMN_NAMES, Area, Point
from puzzleswiss.go.values import Mark

_CELL = 40
_RIM = 8
_WOOD, _LINE, _DARK, _LIGHT = "#f2cb7c", "#5b4217", "#1b1d29", "#fff"
_SHAPES = {
    "TR": "m0-11 10 17h-20z",
    "SQ": "m-8-8h16v16h-16z",
    "MA": "m-8-8 16 16m0-16-16 16",
    "CR": "m-9 0a9 9 0 1 0 18 0a9 9 0 1 0-18 0",
}
_NOT_XML = re.compile("[\0-\x1f\ud800-\udfff\ufffe\uffff]")


def board_svg(
    board: Board,
    *,
    marks: Iterable[Mark] = (),
    last_move: Point | None = None,
    view: Area | None = None,
    title: str | None = None,
) -> str:
    """Draw ``view``, or the whole board, as equal squares with a row and a column of labels.

    Without a ``title`` it is a decoration for an HTML page: hidden from screen readers, and with
    no rim, so that a table can be laid exactly over it.
    """
    view = view or board.area
    width, height = (len(view.columns) + 1) * _CELL, (len(view.rows) + 1) * _CELL
    if title is None:
        opening = 'aria-hidden="true">'
    else:
        width, height = width + _RIM, height + _RIM
        opening = f'xmlns="http://www.w3.org/2000/svg" role="img"><title>{_text(title)}</title>'
    parts = [
        f'<svg viewBox="0 0 {width} {height}" width="{width}" height="{height}" direction="ltr" '
        f'font-family="Arial,sans-serif" text-anchor="middle" {opening}',
        f'<rect width="{width}" height="{height}" rx="12" fill="{_WOOD}"/>',
        _grid(board, view),
        _coordinates(board, view),
    ]
    for point, colour in board.stones().items():
        if view.holds(point):
            parts.append(_stone(*_centre(point, view), colour))
    marked = set()
    for mark in marks:
        point = Point(mark.column, mark.row)
        if view.holds(point):
            marked.add(point)
            parts.append(_mark(mark, *_centre(point, view), board.at(point)))
    if last_move and view.holds(last_move) and last_move not in marked:
        x, y = _centre(last_move, view)
        ink = _LIGHT if board.at(last_move) == "B" else _DARK
        parts.append(f'<circle cx="{x}" cy="{y}" r="6" fill="{ink}"/>')
    return "".join(parts) + "</svg>"


def _text(text: str) -> str:
    return escape(_NOT_XML.sub(" ", text))


def _centre(point: Point, view: Area) -> tuple[int, int]:
    first = _CELL * 3 // 2
    return first + (point.column - view.left) * _CELL, first + (point.row - view.top) * _CELL


def _grid(board: Board, view: Area) -> str:
    (left, top), (right, bottom) = (_centre(corner, view) for corner in view.corners)
    # Lines run on past a cropped side, and stop at a real edge.
    overhang = _CELL // 2
    left -= overhang * (view.left > 0)
    top -= overhang * (view.top > 0)
    right += overhang * (view.right < board.width - 1)
    bottom += overhang * (view.bottom < board.height - 1)
    inner: list[str] = []
    edges: list[str] = []
    for column in view.columns:
        x, _ = _centre(Point(column, view.top), view)
        (edges if column in (0, board.width - 1) else inner).append(f"M{x} {top}V{bottom}")
    for row in view.rows:
        _, y = _centre(Point(view.left, row), view)
        (edges if row in (0, board.height - 1) else inner).append(f"M{left} {y}H{right}")
    stars = (_centre(point, view) for point in _star_points(board) if view.holds(point))
    return (
        f'<g stroke="{_LINE}" stroke-linecap="round"><path d="{"".join(inner)}"/>'
        f'<path stroke-width="3" d="{"".join(edges)}"/>'
        f'<path stroke-width="8" d="{"".join(f"M{x} {y}h0" for x, y in stars)}"/></g>'
    )


def _star_points(board: Board) -> list[Point]:
    if min(board.width, board.height) < 9:
        return []

    def lines(side: int) -> list[int]:
        inset = 3 if side >= 13 else 2
        return [inset, side - 1 - inset, *([side // 2] if side % 2 and side >= 15 else [])]

    stars = [Point(column, row) for column in lines(board.width) for row in lines(board.height)]
    if board.width % 2 and board.height % 2:
        stars.append(Point(board.width // 2, board.height // 2))
    return stars


def _coordinates(board: Board, view: Area) -> str:
    labels = [
        (_centre(Point(column, view.top), view)[0], 27, COLUMN_NAMES[column])
        for column in view.columns
    ]
    labels += [
        (21, _centre(Point(view.left, row), view)[1] + 6, str(board.height - row))
        for row in view.rows
    ]
    # A text browser knows no SVG. It would print the labels in a row, but it skips CDATA.
    texts = "".join(f'<text x="{x}" y="{y}"><![CDATA[{label}]]></text>' for x, y, label in labels)
    return f'<g font-size="18" fill="{_LINE}">{texts}</g>'


def _stone(x: int, y: int, colour: str) -> str:
    fill, shine = (_DARK, "#666b85") if colour == "B" else (_LIGHT, "#dcdbe6")
    arc = f"M{x - 13} {y - 5}a14 14 0 0 1 8-8" if colour == "B" else f"M{x + 14} {y + 4}q-2 8-10 10"
    return (
        f'<circle cx="{x + 1}" cy="{y + 2}" r="18.5" opacity=".25"/>'
        f'<circle cx="{x}" cy="{y}" r="18.5" fill="{fill}" stroke="{_DARK}"/>'
        f'<path d="{arc}" fill="none" stroke="{shine}" stroke-width="3" stroke-linecap="round"/>'
    )


def _mark(mark: Mark, x: int, y: int, stone: str | None) -> str:
    ink = _LIGHT if stone == "B" else _DARK
    clearing = "" if stone else f'<circle cx="{x}" cy="{y}" r="14" fill="{_WOOD}"/>'
    if mark.kind in _SHAPES:
        shape = f"M{x} {y}{_SHAPES[mark.kind]}"
        return f'{clearing}<path d="{shape}" fill="none" stroke="{ink}" stroke-width="2.5"/>'
    label = mark.text[:8]
    size = 22 if len(label) <= 2 else max(52 // len(label), 9)
    return (
        f'{clearing}<text x="{x}" y="{y + size * 7 // 20}" font-size="{size}" '
        f'font-weight="bold" fill="{ink}">{_text(label)}</text>'
    )
