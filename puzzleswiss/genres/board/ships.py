"""Pictures of ships, their parts and water."""

from dataclasses import replace

from puzzleswiss.genres.board import art, places
from puzzleswiss.genres.board.model import Board, Choice, Clue, Piece
from puzzleswiss.genres.geometry import Spot
from puzzleswiss.messages import N_, Message

#: What a given may show, by puzz.link's numbers.
ANY_PART, WATER, TOP, BOTTOM, LEFT, RIGHT, MIDDLE, SINGLE = range(-1, 7)

_NAMES = {
    WATER: N_("water"),
    TOP: N_("top end of a ship"),
    BOTTOM: N_("bottom end of a ship"),
    LEFT: N_("left end of a ship"),
    RIGHT: N_("right end of a ship"),
    MIDDLE: N_("middle of a ship"),
    SINGLE: N_("ship of one cell"),
    ANY_PART: N_("ship"),
}
_WAVE = "M-5 0q1.25-2 2.5 0t2.5 0 2.5 0 2.5 0"
_BOW = "M-7.5 10V0a7.5 7.5 0 0 1 15 0v10z"
_BLOCK = "M-8-4q0-4 4-4h8q4 0 4 4v8q0 4-4 4h-8q-4 0-4-4z"
_DEGREES = {TOP: 0, RIGHT: 90, BOTTOM: 180, LEFT: 270}

CHOICES = (
    Choice("1", N_("ship"), f'<path d="{_BLOCK}" fill="{art.PEN}"/>'),
    Choice("0", N_("water"), art.stroke(_WAVE, "#2b7fc1", 1.1), is_aid=True),
)


def given(spot: Spot, part: int) -> Clue:
    if part == WATER:
        picture = art.stroke(
            "".join(_WAVE.replace(" 0", f" {y}", 1) for y in (-4, 0, 4)), width=1.1
        )
    elif part == SINGLE:
        picture = art.disc(7, art.INK)
    elif part == ANY_PART:
        picture = f'<path d="{_BLOCK}" fill="{art.INK}"/>' + art.number("?", "#fff", 10)
    else:
        outline = "M-7.5-7.5h15v15h-15z" if part == MIDDLE else _BOW
        picture = art.turned(f'<path d="{outline}" fill="{art.INK}"/>', _DEGREES.get(part, 0))
    return Clue(spot, "", picture, _NAMES[part], "plain")


def piece(length: int) -> Piece:
    """Gaps between its cells let a child count them."""
    hull = (
        f'<rect x="-8" y="-7.5" width="{20 * length - 4}" height="15" rx="7.5" fill="{art.INK}"/>'
    )
    gaps = art.stroke("".join(f"M{20 * at + 10}-8v16" for at in range(length - 1)), "#fff", 1.4)
    return Piece(Message(N_("ship of length %(length)d"), length=length), hull + gaps, length)


def joined(board: Board) -> Board:
    """Where the board cannot change, the cells of each ship run together into its true shape."""
    hulls = {clue.spot for clue in board.clues if clue.words not in ("", _NAMES[WATER])}
    hulls |= {at.spot for at, entry in zip(board.slots, board.entries, strict=True) if entry == "1"}

    def shaped(spot: Spot) -> tuple[Choice, Choice]:
        beyond = (Spot(2 * y - spot.row, 2 * x - spot.column) for y, x in places.around(spot))
        half = f'<path d="M-7.5-10.2h15V0h-15z" fill="{art.PEN}"/>'
        halves = (art.turned(half, 90 * side) for side, at in enumerate(beyond) if at in hulls)
        return CHOICES[0]._replace(still=art.disc(7, art.PEN, art.PEN) + "".join(halves)), CHOICES[
            1
        ]

    slots = [at._replace(choices=shaped(at.spot)) if at.choices else at for at in board.slots]
    return replace(board, slots=slots)
