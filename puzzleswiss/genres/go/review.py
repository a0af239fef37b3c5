"""A player's copy with its answers, as SGF for the viewer. Only for after the round."""

from collections import defaultdict
from collections.abc import Callable

from puzzleswiss.genres.go.puzzle import GoPuzzle
from puzzleswiss.genres.go.refutation import refutation
from puzzleswiss.go.board import opponent
from puzzleswiss.go.conventions import Line
from puzzleswiss.go.points import Point
from puzzleswiss.go.syntax import escape
from puzzleswiss.go.values import Mark
from puzzleswiss.go.writer import tree_sgf
from puzzleswiss.messages import N_

_CORRECT = N_("Correct.")
_OWN_MOVES = N_("Your moves ended here.")
_COLOURS_SWAPPED = N_(
    "In your copy the colours are swapped. In the comments, swap Black and White."
)


def review_sgf(puzzle: GoPuzzle, entries: str = "", translate: Callable[[str], str] = str) -> str:
    """The right lines first, then the file's other lines, then the player's own moves.

    The node that shows why those failed is marked as a hotspot, where the viewer opens.
    """
    task = puzzle.task
    played = puzzle.replay(entries).line
    fault = refutation(puzzle, entries)
    kids: dict[Line, dict[Line, None]] = defaultdict(dict)
    for line in (*task.right_lines, *task.other_lines, played, fault.line if fault else ()):
        for length in range(len(line)):
            kids[line[:length]][line[: length + 1]] = None

    comments: dict[Line, list[str]] = defaultdict(list)
    marks: dict[Line, list[Mark]] = defaultdict(list)
    marks[()] = [Mark("TR", *target, target.sgf) for target in task.targets]
    if puzzle.colours_swapped and any(note.comment for note in task.notes):
        comments[()].append(translate(_COLOURS_SWAPPED))
    for line in task.right_lines:
        comments[line].append(translate(_CORRECT))
    for note in task.notes:
        marks[note.line] += note.marks
        is_repeat = note.line in task.right_lines and note.comment.rstrip(".!") == "Correct"
        if note.comment and not is_repeat:
            comments[note.line].append(note.comment)
    if fault:
        said = (translate(each.template) % each.values for each in fault.sentences)
        comments[fault.line].insert(0, " ".join(said))
        numbers = {point: n for n, point in enumerate(fault.line, 1) if point}
        board = puzzle.replay(puzzle.labels(fault.line)).positions[-1].board
        marks[fault.line] += [
            *(Mark("LB", *p, p.sgf, str(n)) for p, n in numbers.items() if board.at(p)),
            *(Mark("TR", *target, target.sgf) for target in task.targets),
            *(Mark("SQ", *point, point.sgf) for point in fault.liberties),
        ]
    if played and not (fault and fault.line == played):
        comments[played].append(translate(_OWN_MOVES))

    def text(line: Line) -> str:
        found = _move(puzzle, line) if line else _setup(puzzle)
        for mark in dict.fromkeys(marks[line]):
            where = puzzle.shown_point(Point(mark.column, mark.row)).sgf
            value = f"{where}:{mark.text}" if mark.kind == "LB" else where
            found.setdefault(mark.kind, []).append(value)
        if fault and line == fault.line:
            found["HO"] = ["1"]
        if comments[line]:
            found["C"] = ["\n".join(comments[line])]
        return "".join(
            name + "".join(f"[{escape(value)}]" for value in values)
            for name, values in found.items()
            if values
        )

    root: Line = ()
    return tree_sgf(root, lambda line: list(kids[line]), text)


def _move(puzzle: GoPuzzle, line: Line) -> dict[str, list[str]]:
    colour = puzzle.player if len(line) % 2 else opponent(puzzle.player)
    return {colour: [puzzle.shown_point(line[-1]).sgf if line[-1] else ""]}


def _setup(puzzle: GoPuzzle) -> dict[str, list[str]]:
    width, height = puzzle.size
    board = puzzle.shown_board(puzzle.task.board)
    stones = board.stones().items()
    is_cropped = puzzle.view != board.area
    return {
        "GM": ["1"],
        "FF": ["4"],
        "CA": ["UTF-8"],
        "SZ": [str(width) if width == height else f"{width}:{height}"],
        "PL": [puzzle.player],
        "VW": [":".join(corner.sgf for corner in puzzle.view.corners)] if is_cropped else [],
        "AB": [point.sgf for point, colour in stones if colour == "B"],
        "AW": [point.sgf for point, colour in stones if colour == "W"],
    }
