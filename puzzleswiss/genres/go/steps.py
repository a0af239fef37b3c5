"""A Go problem told a move at a time. Its steps name points as clues, and decide no slots."""

from collections.abc import Iterator
from dataclasses import dataclass

from puzzleswiss.genres.effort import Look
from puzzleswiss.genres.geometry import Spot
from puzzleswiss.genres.go.bitboard import Grid
from puzzleswiss.genres.go.genre import Go
from puzzleswiss.genres.go.position import Position
from puzzleswiss.genres.go.puzzle import GoPuzzle
from puzzleswiss.genres.go.reading import Fight, Reader
from puzzleswiss.genres.go.refutation import refutation
from puzzleswiss.genres.go.replies import READING_BUDGET
from puzzleswiss.genres.solver import bits
from puzzleswiss.genres.steps import Hint, Step, Walkthrough
from puzzleswiss.go.board import opponent
from puzzleswiss.go.points import Point
from puzzleswiss.messages import N_, Message

_CAPTURE = N_("Capture"), N_("%(point)s takes the last liberty, and captures.")
_DOUBLE = (
    N_("Double atari"),
    N_("%(point)s leaves two groups one liberty each, and only one can run."),
)
_THROW_IN = (
    N_("Throw-in"),
    N_("Give up a stone at %(point)s: taking it costs the other side a liberty."),
)
_ATARI = (
    N_("Atari"),
    N_("%(point)s leaves these stones one liberty, and running will not save them."),
)
_THREAT = (
    N_("Atari"),
    N_("%(point)s leaves these stones one liberty, and threatens to capture them."),
)
_NET = N_("Net"), N_("%(point)s blocks the way out, so these stones cannot get away.")
_KEY = N_("Key point"), N_("The problem’s answer goes on at %(point)s.")


@dataclass
class _Scene:
    """A position as bit sets, from the side of the pupil."""

    puzzle: GoPuzzle
    position: Position

    def __post_init__(self) -> None:
        task, board = self.puzzle.task, self.position.board
        self.grid = grid = Grid(board.width, board.height)
        self.own = grid.stones(board, task.to_move)
        self.other = grid.stones(board, opponent(task.to_move))
        self.empty = grid.full & ~(self.own | self.other)
        self.targets = grid.bits(task.targets) & self.other

    def spots(self, points: int) -> tuple[Spot, ...]:
        shown = (self.puzzle.shown_point(self.grid.point(bit)) for bit in bits(points))
        top, left = self.puzzle.view.rows[0], self.puzzle.view.columns[0]
        return tuple(Spot.of_cell(point.row - top, point.column - left) for point in shown)


def walkthrough(puzzle: GoPuzzle, entries: str) -> Walkthrough:
    """From before the pupil's first mistake, with why it fails."""
    line, mistake = puzzle.replay(entries).line, None
    fault = refutation(puzzle, entries)
    if fault and fault.sound < len(line):
        scene, line = _Scene(puzzle, puzzle.task.start), line[: fault.sound]
        exchange = scene.grid.bits(filter(None, fault.line[fault.sound : fault.sound + 2]))
        mistake = Step(N_("Mistake"), fault.sentences[0], clues=scene.spots(exchange))
    steps, boards = [], [puzzle.labels(line)]
    while not Go().check(puzzle, boards[-1]):
        line, positions = puzzle.replay(boards[-1])
        known = [
            right[len(line) :] for right in puzzle.task.right_lines if right[: len(line)] == line
        ]
        moves = next(filter(None, known), None) or _read_out(_Scene(puzzle, positions[-1]))
        if not moves:
            break
        entered = Go().enter(puzzle, boards[-1], {"move": puzzle.label(moves[0])})
        if entered.notice:
            break
        steps.append(_told(puzzle, positions[-1], moves[0]))
        boards.append(entered.entries)
    return Walkthrough(mistake, tuple(steps), tuple(boards))


def hint(puzzle: GoPuzzle, entries: str) -> Hint | None:
    walk = walkthrough(puzzle, entries)
    if walk.mistake:
        return Hint((walk.mistake,), walk.boards[0], is_mistake=True)
    return Hint(walk.steps[:1], walk.boards[1]) if walk.steps else None


def looks(puzzle: GoPuzzle) -> Iterator[Look]:
    """Each move is found among the points near the stones. A quiet one is found only by trial."""
    scene = _Scene(puzzle, puzzle.task.start)
    near = scene.grid.near(scene.targets or scene.other)
    look = Look(((near | scene.grid.near(near)) & scene.empty).bit_count(), 2)
    for step in walkthrough(puzzle, "").steps:
        if step.technique == _CAPTURE[0]:
            yield look._replace(easy=1)
        else:
            yield look._replace(hard=1) if step.technique == _ATARI[0] else look._replace(trial=1)


def _read_out(scene: _Scene) -> list[Point]:
    """The moves that capture soonest, for a pupil who has left the stored lines."""
    reader, fight = Reader(scene.grid, scene.targets, READING_BUDGET), Fight(scene.own, scene.other)
    needed = reader.moves_needed(fight)
    points = map(scene.grid.point, reader.winning_moves(fight, needed) if needed else ())
    return [point for point in points if scene.position.allows(point)]


def _told(puzzle: GoPuzzle, position: Position, point: Point | None) -> Step:
    before, after = _Scene(puzzle, position), _Scene(puzzle, position.play(point))
    grid = after.grid
    move = grid.bits([point] if point else [])
    touched = grid.groups(grid.near(move), after.other, after.empty)
    in_atari = [group for group, liberties in touched if liberties.bit_count() == 1]
    can_be_taken = (grid.near(grid.group(move, after.own)) & after.empty).bit_count() == 1
    (name, why), stones = _KEY, 0
    if taken := before.other & ~after.other:
        (name, why), stones = _CAPTURE, taken
    elif in_atari:
        stones = sum(in_atari)
        name, why = _THREAT
        if stones & after.targets:
            doubled = sum(bool(group & after.targets) for group in in_atari) > 1
            name, why = _THROW_IN if can_be_taken else _DOUBLE if doubled else _ATARI
    elif after.targets and move:
        stones = grid.group(after.targets, after.other)
        # Only a move that touches nothing of theirs, yet dooms them, is called a net.
        reader = Reader(grid, after.targets, READING_BUDGET)
        if not grid.near(move) & stones and reader.is_doomed(Fight(after.own, after.other)):
            name, why = _NET
    return Step(name, Message(why, point=puzzle.label(point)), clues=before.spots(stones))
