"""Capture problems for beginners: scatter a likely shape, and keep it if search proves it."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from puzzleswiss.genres.go.bitboard import Grid
from puzzleswiss.genres.go.position import Position
from puzzleswiss.genres.go.reading import Fight, Reader
from puzzleswiss.genres.go.replies import best_defence
from puzzleswiss.genres.go.task import Task
from puzzleswiss.genres.protocol import Level
from puzzleswiss.genres.solver import bits
from puzzleswiss.go.board import Board
from puzzleswiss.go.conventions import Line
from puzzleswiss.go.points import Point

SIZE = 9
#: Each needs two moves or more, since one move can be found by trying every point.
THEMES: dict[Level, tuple[str, ...]] = {
    "easy": ("chase",),
    "medium": ("double atari", "ladder"),
    "hard": ("net", "snapback"),
}
_GRID = Grid(SIZE, SIZE)
_BUDGET = 4_000
_MOST_ANSWERS = 2


@dataclass
class _Sketch:
    """A position being drawn. Black attacks, and ``kept_empty`` gets no stones."""

    rng: Random
    black: int = 0
    white: int = 0
    targets: int = 0
    kept_empty: int = 0

    @property
    def free(self) -> int:
        return _GRID.full & ~(self.black | self.white | self.kept_empty)

    def pick(self, points: int) -> int:
        return self.rng.choice(list(bits(points))) if points else 0

    def add_target(self, seed: int) -> None:
        """Grow a white group, and surround it but for two points."""
        self.white |= seed
        group = seed
        for _ in range(self.rng.randint(0, 2)):
            group |= self.pick(_GRID.near(group) & self.free)
            self.white |= group
        self.targets |= group
        for _ in range(2 - (_GRID.near(group) & self.kept_empty).bit_count()):
            self.kept_empty |= self.pick(_GRID.near(group) & self.free)
        self.black |= _GRID.near(group) & self.free

    def add_surroundings(self) -> None:
        """Neighbours that make or break the tactic, and a few stones further off."""
        for _ in range(self.rng.randint(1, 4)):
            self.black |= self.pick(_GRID.near(self.black | self.kept_empty) & self.free)
        for _ in range(self.rng.randint(1, 4)):
            self.white |= self.pick(_GRID.near(self.black | self.white) & self.free)
        off_the_edge = _GRID.bits(Point(c, r) for c in range(1, 8) for r in range(1, 8))
        for _ in range(self.rng.randint(1, 3)):
            self.white |= self.pick(self.free & off_the_edge)

    def is_calm(self) -> bool:
        """Whether no stone but a target is in atari, which would muddle the question."""
        empty = _GRID.full & ~(self.black | self.white)
        others = _GRID.groups(self.black, self.black, empty)
        others += _GRID.groups(self.white & ~self.targets, self.white, empty)
        return all(liberties.bit_count() > 1 for _, liberties in others)


def _two_liberties(sketch: _Sketch) -> None:
    sketch.add_target(sketch.pick(sketch.free))


def _two_groups(sketch: _Sketch) -> None:
    shared = sketch.kept_empty = sketch.pick(sketch.free)
    for _ in range(2):
        seed = sketch.pick(_GRID.near(shared) & sketch.free)
        sketch.add_target(seed)


def _throw_in(sketch: _Sketch) -> None:
    mouth = sketch.pick(sketch.free)
    sketch.kept_empty = mouth | sketch.pick(_GRID.near(mouth))
    sketch.white = _GRID.near(mouth) & sketch.free
    behind = sketch.pick(_GRID.near(sketch.kept_empty ^ mouth) & _GRID.near(sketch.white) & ~mouth)
    seed = _GRID.group(behind, sketch.white | behind)
    sketch.add_target(seed)
    sketch.black |= _GRID.near(sketch.kept_empty) & sketch.free


_SHAPES: dict[str, Callable[[_Sketch], None]] = {
    "chase": _two_liberties,
    "double atari": _two_groups,
    "ladder": _two_liberties,
    "net": _two_liberties,
    "snapback": _throw_in,
}


def generate(theme: str, rng: Random) -> Task:
    while True:
        sketch = _Sketch(rng)
        _SHAPES[theme](sketch)
        sketch.add_surroundings()
        if not sketch.targets or _GRID.group(sketch.targets, sketch.white) != sketch.targets:
            continue
        if sketch.is_calm() and (task := _proved(theme, sketch)):
            return task


def _proved(theme: str, sketch: _Sketch) -> Task | None:
    reader = Reader(_GRID, sketch.targets, _BUDGET)
    fight = Fight(sketch.black, sketch.white)
    # If the stones could not escape even with a free move, any first move would do.
    if _theme_of(reader, fight) != theme or reader.is_doomed(fight):
        return None
    answers = list(reader.winning_moves(fight))
    if len(answers) > _MOST_ANSWERS or reader.budget < 0:
        return None
    if _GRID.bits([Point(SIZE // 2, SIZE // 2)]) in answers:
        return None  # Every copy would start there.
    liberties = _GRID.near(sketch.targets) & reader.empty(fight)
    if not liberties & ~sum(answers):
        return None  # There must be a tempting atari that fails.

    stones = [("B", _GRID.point(bit)) for bit in bits(sketch.black)]
    stones += [("W", _GRID.point(bit)) for bit in bits(sketch.white)]
    board = Board.empty(SIZE, SIZE).edited(stones)
    targets = tuple(map(_GRID.point, bits(sketch.targets)))
    lines = [_played_out(Position(board, "B"), targets, fight, move) for move in answers]
    if not all(lines):
        return None
    return Task(board, "B", board.area, tuple(sorted(lines, key=len)), targets)


def _theme_of(reader: Reader, fight: Fight) -> str | None:
    """The simplest tactic that captures."""
    groups = reader.target_groups(fight)
    if len(groups) > 1:
        each_alone = (Reader(_GRID, group, _BUDGET).captures(fight, quiet=0) for group, _ in groups)
        return "double atari" if reader.captures(fight, 2) and not any(each_alone) else None
    moves = reader.moves_needed(fight, quiet=0)
    if moves is None:
        # The net must be the first move, and not an afterthought to a chase.
        liberties = groups[0][1]
        answers = sum(reader.winning_moves(fight, moves=5))
        return "net" if answers and not answers & liberties else None
    if moves == 1:
        return None
    for move in reader.winning_moves(fight, moves, quiet=0):
        after = reader.after_attack(fight, move)
        own = _GRID.groups(move, after.attackers, reader.empty(after)) if after else []
        if any(liberties.bit_count() == 1 for _, liberties in own):
            return "snapback" if moves == 2 else None
    return "chase" if moves <= 3 else "ladder" if moves >= 5 else None


def _played_out(position: Position, targets: tuple[Point, ...], fight: Fight, move: int) -> Line:
    """The quickest win after ``move`` against the opponent that pupils meet; empty if unproved."""
    reader = Reader(_GRID, _GRID.bits(targets), _BUDGET)
    line: list[Point | None] = []
    while after := reader.after_attack(fight, move):
        line.append(_GRID.point(move))
        if reader.targets & ~after.defenders:
            return tuple(line)
        position = position.play(line[-1])
        answer = best_defence(position, targets)
        line.append(answer)
        position = position.play(answer)
        answered = reader.after_defence(after, _GRID.bits([answer] if answer else []))
        needed = reader.moves_needed(answered) if answered else None
        if not answered or not needed:
            break
        fight = answered
        move = next(reader.winning_moves(fight, needed), 0)
        if not move:
            break
    return ()
