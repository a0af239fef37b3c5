"""Refusing a file that would take too long to replay.

Positions are worked out only when they are asked for, which is too late to refuse. A small file
can still be slow, by playing again and again beside a huge group whose liberty is far away.
"""

from collections.abc import Iterator, Sequence
from math import prod

from puzzleswiss.go.board import CELL_OF, place
from puzzleswiss.go.errors import SgfError
from puzzleswiss.go.tree import Game, apply_edits
from puzzleswiss.messages import N_

MAX_SEARCHED_STONES = 6_000_000
MAX_SETUPS = 40_000


def refuse_if_slow(games: Sequence[Game], moves: int, setups: int) -> None:
    """``setups`` counts the games and variations that set up stones. Each may be a problem."""
    if setups > MAX_SETUPS:
        raise _too_slow()
    # At worst a move searches the whole board from each of its four sides.
    if 4 * moves * max(prod(game.size) for game in games) <= MAX_SEARCHED_STONES:
        return
    total = 0
    for game in games:
        for stones in _searches(game):
            total += stones
            if total > MAX_SEARCHED_STONES:
                raise _too_slow()


def _too_slow() -> SgfError:
    return SgfError(N_("This file would take too long to replay."))


def _searches(game: Game) -> Iterator[int]:
    """The stones that each move searches for a liberty. No position is kept."""
    stride = game.empty_board.width + 1
    stack = [(game.root, game.empty_board.cells)]
    while stack:
        node, before = stack.pop()
        cells = bytearray(before)
        if node.has_edits:
            apply_edits(node, cells)
        for colour, column, row, _ in node.moves:
            if column is not None and row is not None:
                yield place(cells, stride, (row + 1) * stride + column, CELL_OF[colour])[2]
        after = bytes(cells)
        for kid in node.kids:
            stack.append((kid, after))
