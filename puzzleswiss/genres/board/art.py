"""Pictures and choices that several genres share."""

from html import escape

from puzzleswiss.genres.board.model import Choice
from puzzleswiss.genres.geometry import Spot
from puzzleswiss.messages import N_

INK, MUTED, RULE, PEN, TINT, SUN = "#1f2544", "#565d7e", "#8388a8", "#4f3cc9", "#e9e5ff", "#ffc933"
_CELL = "M-10-10h20v20h-20z"


def fill(colour: str) -> str:
    return f'<path d="{_CELL}" fill="{colour}"/>'


def stroke(path: str, colour: str = INK, width: float = 1, more: str = "") -> str:
    return f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width:g}"{more}/>'


def disc(radius: float, colour: str, rim: str = INK) -> str:
    return f'<circle r="{radius:g}" fill="{colour}" stroke="{rim}"/>'


def number(text: object, colour: str = INK, size: float = 12, x: float = 0, y: float = 0) -> str:
    place = f'x="{x:g}" y="{y + size * 0.35:.1f}" font-size="{size:g}"'
    return f'<text {place} fill="{colour}">{escape(str(text))}</text>'


def turned(picture: str, degrees: int) -> str:
    return f'<g transform="rotate({degrees})">{picture}</g>' if degrees else picture


def pearl(is_black: bool) -> str:
    """A white one is clear, so that the loop shows through it."""
    return f'<circle r="6.5" fill="{INK if is_black else "none"}" stroke="{INK}"/>'


def island(text: object) -> str:
    return disc(8, "#fff3cc") + number(text, size=10.5)


def sums(down: object, across: object) -> str:
    """A black cell, split between the sum of the run below and that of the run to its right."""
    black = fill(INK) + stroke(_CELL, INK, 1.1)  # The edge closes the seams between neighbours.
    if not down and not across:
        return black
    # The spaces and the backslash are for text browsers.
    parts = number(down or "", "#fff", 7, -4, 4.6), number(across or "", "#fff", 7, 4, -4.4)
    return black + stroke("M-10-10l20 20", RULE, 0.5) + "\\".join(parts)


SHADED = Choice("1", N_("shaded"), fill("#372a94"))
CROSS = Choice("0", N_("empty"), stroke("M-3-3l6 6m0-6l-6 6", MUTED, 1.4), is_aid=True)
DOT = Choice("0", N_("empty"), disc(1.2, MUTED, MUTED), is_aid=True)
_STAR = (
    '<path d="M0-7.2l2.3 4.8 5.2.7-3.8 3.7.9 5.2L0 4.7l-4.6 2.5.9-5.2-3.8-3.7 5.2-.7z"'
    f' fill="{SUN}" stroke="{INK}" stroke-width=".9"/>'
)
STAR = Choice("1", N_("star"), _STAR)
_NO_LINE = Choice(
    "0", N_("no line"), stroke("M-1.6-1.6l3.2 3.2m0-3.2l-3.2 3.2", RULE, 0.8), is_aid=True
)


def side_choices(spot: Spot) -> tuple[Choice, Choice]:
    """A line along a cell's side, or a cross."""
    return _line(is_upright=spot.row % 2 == 1), _NO_LINE


def link_choices(spot: Spot) -> tuple[Choice, Choice]:
    """A line from the middle of one cell to the middle of the next, or a cross."""
    return _line(is_upright=spot.row % 2 == 0), _NO_LINE


def bridge_choices(spot: Spot, start: Spot, end: Spot) -> tuple[Choice, Choice]:
    """One bridge or two between the islands at ``start`` and ``end``, drawn from a link of it."""
    first, last = (10 * (at.row - spot.row + at.column - spot.column) for at in (start, end))

    def spans(*offsets: float) -> str:
        line = "M{0} {1}H{2}" if start.row == end.row else "M{1} {0}V{2}"
        return stroke(
            "".join(line.format(first + 8, offset, last - 8) for offset in offsets), PEN, 1.8
        )

    return Choice("1", N_("one bridge"), spans(0)), Choice("2", N_("two bridges"), spans(-2.2, 2.2))


def _line(is_upright: bool) -> Choice:
    return Choice("1", N_("line"), stroke("M0-10v20" if is_upright else "M-10 0h20", PEN, 2.8))
