"""A board is slots, the values that they may take, and what is drawn around them.

A picture is SVG, centred on its spot, in units of which a cell has 20. It may overflow the cell.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from puzzleswiss.genres.geometry import Spot
from puzzleswiss.messages import Message

BLANK = "."

#: A marked string, or one with values. The renderer translates it.
Words = Message | str
Gesture = Literal["type", "paint", "place", "trace", "span", "frame", "move"]
Ruling = Literal["grid", "faint", "dots", "tiles", "none"]
Mark = Literal["look", "decided", "clash", "wrong"]
#: By a slot's index, or by the spot of a slot or a clue.
Marks = Mapping[int | Spot, Mark]


class Choice(NamedTuple):
    symbol: str
    name: Words
    picture: str = ""
    #: A cross or dot that only helps the player think. A finished picture leaves it out.
    is_aid: bool = False
    #: In place of the picture where the board cannot change, so it may depend on other entries.
    still: str = ""


class Slot(NamedTuple):
    """One character of the entries. With no choices it has no control."""

    spot: Spot
    #: At most two, in the order that taps reach them, unless they are typed.
    choices: Sequence[Choice] = ()
    #: Sentences for a screen reader: where it is, then the clues that bear on it.
    label: Sequence[Words] = ()
    #: The slot whose control sets this one too, as for the links under one long bridge.
    follows: int | None = None
    #: What a puzzle that comes partly solved shows here.
    given: Choice | None = None


class Clue(NamedTuple):
    """Anything printed at a spot: a number, a given, a wall, a pearl."""

    spot: Spot
    #: Drawn as a number. In a margin it may be several, with spaces between.
    text: str = ""
    #: Drawn in place of ``text``, which then only text browsers and screen readers get.
    picture: str | None = None
    #: Stands in for the picture too, translated.
    words: Words = ""
    #: A "tally" can be crossed off. A "given" is tinted with equal digits. A "corner" is small.
    kind: Literal["tally", "given", "corner", "plain"] = "tally"


class Piece(NamedTuple):
    """Shown under the board to be ticked off, such as one ship of a fleet."""

    name: Words
    picture: str
    #: In cells. The picture starts in the first.
    length: int = 1


@dataclass(frozen=True)
class Board:
    width: int
    height: int
    name: Words
    slots: Sequence[Slot]
    clues: Sequence[Clue] = ()
    #: How a player fills the slots. Except for digits and moves, a tap goes to the next choice.
    #:   type    digits, from the keyboard or the pad
    #:   paint   a drag repeats what it did to its first cell
    #:   place   a drag paints the second choice, since the first is placed singly
    #:   trace   a drag draws or erases the first choice, along cell sides or along links
    #:   span    a drag is a tap on the first link that it crosses
    #:   frame   a drag from corner to corner puts the first choice round a rectangle
    #:   move    each slot is a button that posts its choice's symbol as ``move``
    gesture: Gesture = "type"
    #: A sentence on what taps do, and one that is shown only where the script adds drags.
    help: Words = ""
    drag_help: Words = ""
    ruling: Ruling = "grid"
    #: Thick lines after so many columns and rows.
    boxes: tuple[int, int] | None = None
    #: A number for each cell. Regions get thick borders, and cages dashed ones.
    regions: Sequence[int] = ()
    cages: Sequence[int] = ()
    colour: str = "#fff"
    #: Cells with the ground of a given.
    tinted: Sequence[Spot] = ()
    pieces: Sequence[Piece] = ()
    #: One character per slot, or none.
    entries: str = ""
    #: What only this puzzle asks, shown above it, after a small picture if there is one.
    task: Sequence[Words] = ()
    badge: str = ""

    # For a board of moves, which its genre draws anew after each.

    #: A whole ``<svg>``, margins included, in place of the ruling.
    backdrop: str = ""
    #: What the signs in a text browser mean.
    legend: Sequence[Words] = ()
    news: Sequence[Words] = ()
    #: The moves that are not on the board, such as a pass.
    actions: Sequence[Choice] = ()
    moves: str = ""
    #: The position before them, in any form. It tells one puzzle from another.
    start: str = ""
