"""Turning a teacher's SGF problem into a puzzle, with the file's answer or with their own."""

import re
import unicodedata
from itertools import islice

from puzzleswiss.genres.go import storage
from puzzleswiss.genres.go.position import KO, OCCUPIED, SELF_CAPTURE, Position
from puzzleswiss.genres.go.puzzle import PASS, GoPuzzle
from puzzleswiss.genres.go.task import Note, Task, first_fault
from puzzleswiss.genres.protocol import PuzzleError
from puzzleswiss.go.board import Board
from puzzleswiss.go.conventions import Line, Step
from puzzleswiss.go.points import Area, Point, from_label
from puzzleswiss.go.problems import MAX_LINE_MOVES, MAX_LINES, Problem
from puzzleswiss.messages import N_, Nn_

_MAX_STEPS = 5_000
#: The most columns whose points are big enough to tap on a small phone.
_PHONE_COLUMNS = 12
_SEPARATORS = re.compile(r"[\s,;、.:()>→–—-]+")
_COLOUR_WORDS = {"b": "B", "black": "B", "w": "W", "white": "W"}
_FAULTS_IN_A_LINE = {
    OCCUPIED: N_("Line %(line)d, move %(move)d: there is already a stone on %(point)s."),
    SELF_CAPTURE: N_("Line %(line)d, move %(move)d: a stone on %(point)s would have no liberties."),
    KO: N_("Line %(line)d, move %(move)d: %(point)s takes a ko back straight away."),
}


def puzzle_from_problem(
    problem: Problem, *, to_move: str | None = None, lines: str | None = None, aim: str = ""
) -> GoPuzzle:
    """A puzzle with the detected answer, or with the side (``B`` or ``W``) and lines given.

    ``lines`` has one right line to a row, such as ``"D4 E5 C3"``. Raises PuzzleError.
    """
    side = to_move or problem.to_move
    if side not in ("B", "W"):
        raise PuzzleError(N_("Choose whether Black or White plays first."))
    start = Position(problem.board, "B" if side == "B" else "W")
    file_applies = side == _first_player(problem.start)
    if lines is not None:
        right_lines = _typed_lines(lines, start)
    elif problem.right_lines and file_applies:
        right_lines = _playable(problem.right_lines, start)
        if not right_lines:
            _refuse_if_illegal(problem.right_lines[0], 1, start)
    else:
        raise PuzzleError(N_("The file does not settle the answer. Enter at least one right line."))

    steps = list(islice(problem.start.walk(_short_kids), _MAX_STEPS)) if file_applies else []
    ends = (step.line() for step in steps if step.parent and not _short_kids(step))
    known = set(right_lines)
    task = Task(
        problem.board,
        start.to_move,
        _view(problem, right_lines),
        right_lines,
        other_lines=tuple(line for line in dict.fromkeys(ends) if line not in known),
        notes=tuple(filter(None, map(_note, steps or [problem.start]))),
        aim=aim,
    )
    puzzle = GoPuzzle(task)
    if len(storage.dump(puzzle)) > storage.MAX_CHARACTERS:
        raise PuzzleError(N_("This problem has too many moves and comments to be stored."))
    return puzzle


def suggested_lines(problem: Problem) -> list[str]:
    """The detected right lines, or else the likeliest line, for the teacher to confirm."""
    lines = problem.suggested_lines
    if problem.to_move:
        lines = _playable(lines, Position(problem.board, problem.to_move)) or lines
    height = problem.board.height
    return [" ".join(point.label(height) if point else PASS for point in line) for line in lines]


def right_lines(puzzle: GoPuzzle) -> list[str]:
    """Each right line as this copy's player sees it, such as ``"D4 E5 C3"``."""
    return [puzzle.labels(line) for line in puzzle.task.right_lines]


def _first_player(start: Step) -> str | None:
    nodes = start.kids[0].nodes if start.kids else []
    return next((move.colour for node in nodes for move in node.moves), None)


def _short_kids(step: Step) -> list[Step]:
    return [kid for kid in step.kids if kid.depth <= MAX_LINE_MOVES and not kid.is_off_board]


def _note(step: Step) -> Note | None:
    comment = "\n".join(step.properties.get("N", []) + step.properties.get("C", [])).strip()
    marks = tuple(dict.fromkeys(mark for node in step.nodes for mark in node.marks))
    return Note(step.line(), comment, marks) if comment or marks else None


def _playable(lines: tuple[Line, ...], start: Position) -> tuple[Line, ...]:
    """Files leave out ko threats, so a line stops at a ko. Other illegal lines are dropped."""
    kept = []
    for line in lines:
        length, fault = first_fault(start, line)
        if fault in (None, KO):
            kept.append(line[:length])
    return tuple(dict.fromkeys(kept))


def _typed_lines(text: str, start: Position) -> tuple[Line, ...]:
    rows = unicodedata.normalize("NFKC", text[: storage.MAX_CHARACTERS]).splitlines()
    if len(rows) > 2 * MAX_LINES or sum(bool(row.strip()) for row in rows) > MAX_LINES:
        raise PuzzleError(
            Nn_("Enter at most %(num)d right line.", "Enter at most %(num)d right lines."),
            num=MAX_LINES,
        )
    lines = []
    for number, row in enumerate(rows, 1):
        if line := _typed_line(row, number, start):
            _refuse_if_illegal(line, number, start)
            lines.append(line)
    if not lines:
        raise PuzzleError(N_("Enter at least one right line, such as D4 E5 C3."))
    return tuple(dict.fromkeys(lines))


def _typed_line(row: str, number: int, start: Position) -> Line:
    board = start.board
    line: list[Point | None] = []
    for word in filter(None, _SEPARATORS.split(row.lower().strip("\ufeff"))):
        solvers_turn = len(line) % 2 == 0
        if word == PASS:
            line.append(None)
        elif point := from_label(word, board.width, board.height):
            line.append(point)
        elif word in _COLOUR_WORDS:
            if (_COLOUR_WORDS[word] == start.to_move) != solvers_turn:
                fault = N_("Line %(line)d: it is not the turn of “%(word)s”. The sides take turns.")
                raise PuzzleError(fault, line=number, word=word.capitalize())
        elif not word.isdecimal():  # Move numbers are skipped.
            fault = N_(
                "Line %(line)d: “%(word)s” is not a point on this board. "
                "Points run from A1 to %(last)s, and there is no column I."
            )
            last = Point(board.width - 1, 0).label(board.height)
            raise PuzzleError(fault, line=number, word=word[:12].upper(), last=last)
        if len(line) > MAX_LINE_MOVES:
            fault = Nn_(
                "Line %(line)d has more than %(num)d move.",
                "Line %(line)d has more than %(num)d moves.",
            )
            raise PuzzleError(fault, line=number, num=MAX_LINE_MOVES)
    return tuple(line)


def _refuse_if_illegal(line: Line, number: int, start: Position) -> None:
    length, fault = first_fault(start, line)
    if fault and (point := line[length]):
        label = point.label(start.board.height)
        raise PuzzleError(_FAULTS_IN_A_LINE[fault], line=number, move=length + 1, point=label)


def _view(problem: Problem, lines: tuple[Line, ...]) -> Area:
    """The stones and a margin. It grows evenly to hold the answer, so as not to point at it."""
    board = problem.board
    needed = {point for line in lines for point in line if point}
    stated = problem.node.view
    if stated and all(map(stated.holds, needed)):
        return stated
    stones = board.stones()
    core = Area.around(stones) if stones else board.area
    roomy = _widened(core, 2, board)
    margin = 2 if max(len(roomy.columns), len(roomy.rows)) <= _PHONE_COLUMNS else 1
    while not all(map((view := _widened(core, margin, board)).holds, needed)):
        margin += 1
    return view


def _widened(area: Area, margin: int, board: Board) -> Area:
    """An edge that is only one more line away is shown too, since it matters to the fight."""

    def low(value: int) -> int:
        return value - margin if value - margin > 1 else 0

    def high(value: int, side: int) -> int:
        return value + margin if value + margin < side - 2 else side - 1

    right, bottom = high(area.right, board.width), high(area.bottom, board.height)
    return Area(low(area.left), low(area.top), right, bottom)
