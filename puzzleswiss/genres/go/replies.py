"""The opponent. It answers every move, so that an answer never shows that a move was right."""

from functools import lru_cache

from puzzleswiss.genres.go.bitboard import Grid
from puzzleswiss.genres.go.position import Position
from puzzleswiss.genres.go.reading import Fight, Reader
from puzzleswiss.genres.go.task import Task
from puzzleswiss.genres.solver import bits
from puzzleswiss.go.board import opponent
from puzzleswiss.go.conventions import Line
from puzzleswiss.go.points import Area, Point

READING_BUDGET = 6_000


def reply(task: Task, played: Line, position: Position) -> Point | None:
    """The fixed answer to ``played``. Right lines come first, so a right move can still win."""
    for line in (*task.right_lines, *task.other_lines):
        if len(line) > len(played) and line[: len(played)] == played:
            point = line[len(played)]
            if not point or (task.view.holds(point) and position.allows(point)):
                return point
    if not task.targets:
        return _plausible_move(position, task.view, played[-1])
    return None if task.has_lost_a_target(position.board) else best_defence(position, task.targets)


# A class makes the same few tries.
@lru_cache(maxsize=2048)
def best_defence(position: Position, targets: tuple[Point, ...]) -> Point | None:
    """A move that escapes if there is one, or else the one that holds out longest."""
    board = position.board
    grid = Grid(board.width, board.height)
    reader = Reader(grid, grid.bits(targets), READING_BUDGET)
    fight = Fight(
        grid.stones(board, opponent(position.to_move)), grid.stones(board, position.to_move)
    )
    local = reader.local_defences(fight)
    options = {
        move: after
        for move in reader.defences(fight)
        if move
        and position.allows(grid.point(move))
        and (after := reader.after_defence(fight, move))
    }

    def room(move: int) -> tuple[bool, int, int]:
        counts = [liberties.bit_count() for _, liberties in reader.target_groups(options[move])]
        return move in local, min(counts), sum(counts)

    ranked = sorted(options, key=room, reverse=True)
    for move in ranked:
        if not reader.captures(options[move]):
            return grid.point(move)
    nearby = [move for move in ranked if move in local]
    if not nearby:
        return None
    return grid.point(max(nearby, key=lambda move: reader.moves_needed(options[move]) or 0))


def _plausible_move(position: Position, view: Area, last: Point | None) -> Point | None:
    """A sensible-looking move, chosen with no knowledge of the answer."""
    board = position.board
    grid = Grid(board.width, board.height)
    mine = grid.stones(board, position.to_move)
    theirs = grid.stones(board, opponent(position.to_move))
    empty = grid.full & ~(mine | theirs)

    def worth(move: int) -> float:
        point = grid.point(move)
        played = grid.play(mine, theirs, move)
        if not played or not position.allows(point):
            return float("-inf")
        own, other, _ = played
        free = grid.full & ~(own | other)
        around = grid.near(move)
        liberties = (grid.near(grid.group(move, own)) & free).bit_count()
        takes = other != theirs
        saves = any(libs == move for _, libs in grid.groups(around, mine, empty))
        threatens = any(libs.bit_count() == 1 for _, libs in grid.groups(around, other, free))
        harms_itself = not takes and (liberties == 1 or not around & ~mine)
        distance = abs(point.column - last.column) + abs(point.row - last.row) if last else 0
        urgency = 8 * takes + 6 * saves + 3 * threatens - 20 * harms_itself
        return urgency + min(liberties, 3) / 2 - distance

    candidates = grid.near(mine | theirs) & empty & grid.bits(view.points())
    best = max(bits(candidates), key=worth, default=0)
    return grid.point(best) if best and worth(best) > float("-inf") else None
