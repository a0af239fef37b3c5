"""Why a player's moves did not solve a problem. Only for after the round."""

from typing import NamedTuple

from puzzleswiss.genres.go.bitboard import Grid
from puzzleswiss.genres.go.position import Position
from puzzleswiss.genres.go.puzzle import GoPuzzle, Play
from puzzleswiss.genres.go.reading import HORIZON, Fight, Reader
from puzzleswiss.genres.go.replies import READING_BUDGET, best_defence
from puzzleswiss.genres.go.task import Task, first_fault
from puzzleswiss.genres.solver import bits
from puzzleswiss.go.conventions import Line
from puzzleswiss.go.points import Point
from puzzleswiss.messages import N_, Message

_FAILS = N_("Move %(number)d, at %(point)s, does not work: the other side answers at %(reply)s.")
_NOT_RIGHT = N_("Move %(number)d is not one of this problem’s right moves.")
_ESCAPED = N_("The marked stones get away. The squares show their liberties.")
_CHASED = N_("Chasing them, as shown here, does not help.")
_INSTEAD = N_("The right move was %(point)s.")
_UNFINISHED = N_("Your moves were right so far, but you stopped too soon.")


class Refutation(NamedTuple):
    #: The player's moves up to the mistake, then those that punish it.
    line: Line
    sentences: list[Message]
    #: How many moves of ``line`` come before the mistake.
    sound: int
    liberties: tuple[Point, ...] = ()


def refutation(puzzle: GoPuzzle, entries: str) -> Refutation | None:
    """None if the player won, or made no move."""
    task, play = puzzle.task, puzzle.replay(entries)
    if not play.line or any(
        task.has_lost_a_target(position.board) or play.line[:length] in task.right_lines
        for length, position in enumerate(play.positions)
    ):
        return None
    at = next((n for n in range(0, len(play.line), 2) if not _can_win(task, play, n)), None)
    if at is None:
        return Refutation(play.line, [Message(_UNFINISHED)], len(play.line))

    liberties: tuple[Point, ...] = ()
    if task.targets:
        line, liberties = _chase(task, play.line[: at + 2], play.positions[: at + 3][-1])
    else:  # A reply that is not in the file was made up, and proves nothing.
        tried = play.line[: at + 1]
        line = next((each for each in task.other_lines if each[: at + 1] == tried), tried)
        line = line[: first_fault(task.start, line)[0]]
    if len(line) > at + 1 and line[at] and line[at + 1]:
        point, reply = map(puzzle.label, line[at : at + 2])
        sentences = [Message(_FAILS, number=at + 1, point=point, reply=reply)]
    else:
        sentences = [Message(_NOT_RIGHT, number=at + 1)]
    if liberties:
        sentences += [Message(_ESCAPED)] + [Message(_CHASED)] * (len(line) > at + 2)
    if better := _right_move(task, play, at):
        sentences.append(Message(_INSTEAD, point=puzzle.label(better)))
    return Refutation(line, sentences, at, liberties)


def _can_win(task: Task, play: Play, at: int) -> bool:
    """Whether a win was still in sight after the move at this index."""
    if any(line[: at + 1] == play.line[: at + 1] for line in task.right_lines):
        return True
    if not task.targets:
        return False
    reader, fight = _fight(task, play.positions[: at + 3][-1])
    return reader.captures(fight)


def _right_move(task: Task, play: Play, at: int) -> Point | None:
    for line in task.right_lines:
        if len(line) > at and line[:at] == play.line[:at]:
            return line[at]
    reader, fight = _fight(task, play.positions[at])
    return next(map(reader.grid.point, reader.winning_moves(fight)), None)


def _chase(task: Task, line: Line, position: Position) -> tuple[Line, tuple[Point, ...]]:
    """Go on giving atari, as a child would. Returns the line, and the liberties if they escape."""
    for _ in range(HORIZON):
        reader, fight = _fight(task, position)
        groups = [free for _, free in reader.target_groups(fight)]
        points = sorted({reader.grid.point(bit) for free in groups for bit in bits(free)})
        short = [
            reader.grid.point(b) for free in groups if free.bit_count() < 3 for b in bits(free)
        ]
        atari = next(filter(position.allows, short), None)
        if atari is None:
            return line, tuple(points)
        position = position.play(atari)
        if task.has_lost_a_target(position.board):
            break
        answer = best_defence(position, task.targets)
        line, position = (*line, atari, answer), position.play(answer)
    return line, ()


def _fight(task: Task, position: Position) -> tuple[Reader, Fight]:
    grid = Grid(task.board.width, task.board.height)
    reader = Reader(grid, grid.bits(task.targets), READING_BUDGET)
    own = grid.stones(position.board, task.to_move)
    return reader, Fight(own, grid.bits(position.board.stones()) & ~own)
