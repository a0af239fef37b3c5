"""A puzzle as one line of JSON. Points are SGF letters, and ``--`` is a pass."""

import json
import re
from functools import lru_cache
from typing import Any

from puzzleswiss.genres.go.puzzle import TRANSFORMS, GoPuzzle
from puzzleswiss.genres.go.task import Note, Task, first_fault
from puzzleswiss.genres.protocol import PuzzleError
from puzzleswiss.go.board import Board, opponent
from puzzleswiss.go.conventions import Line
from puzzleswiss.go.points import MAX_SIDE, POINTS, Area
from puzzleswiss.go.problems import MAX_LINE_MOVES, MAX_LINES
from puzzleswiss.go.values import SHAPE_KINDS, Mark
from puzzleswiss.messages import N_

MAX_CHARACTERS = 2_000_000
_PASS = "--"


def dump(puzzle: GoPuzzle) -> str:
    task = puzzle.task
    fields = {
        "board": "/".join(task.board.rows()),
        "to_move": task.to_move,
        "view": _line_text(task.view.corners),
        "right": [_line_text(line) for line in task.right_lines],
        "targets": _line_text(task.targets),
        "other": [_line_text(line) for line in task.other_lines],
        "notes": [
            [_line_text(note.line), note.comment, [[m.kind, m.sgf, m.text] for m in note.marks]]
            for note in task.notes
        ],
        "aim": task.aim,
        "transform": puzzle.transform,
    }
    return json.dumps(
        {name: value for name, value in fields.items() if value}, separators=(",", ":")
    )


# Each move and each page parses the round's puzzle again.
@lru_cache(maxsize=32)
def parse(text: str) -> GoPuzzle:
    try:
        _require(len(text) <= MAX_CHARACTERS)
        return _puzzle(json.loads(text))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        fault = N_("This is not a stored Go problem. Upload Go problems as SGF files.")
        raise PuzzleError(fault) from error


def _puzzle(fields: Any) -> GoPuzzle:
    rows = fields["board"].split("/")
    _require(max(len(rows), len(rows[0])) <= MAX_SIDE)
    _require(all(re.fullmatch("[XO.]+", row) and len(row) == len(rows[0]) for row in rows))
    board = Board.from_rows(rows)
    view = Area.around(filter(None, _line(fields["view"], board.area)))
    _require(fields["to_move"] in ("B", "W") and 1 <= len(fields["right"]) <= MAX_LINES)
    task = Task(
        board,
        fields["to_move"],
        view,
        tuple(_line(text, view) for text in fields["right"]),
        tuple(filter(None, _line(fields.get("targets", ""), view))),
        tuple(_line(text, board.area) for text in fields.get("other", [])),
        tuple(_note(board.area, *note) for note in fields.get("notes", [])),
        str(fields.get("aim", "")),
    )
    _require(all(line and not first_fault(task.start, line)[1] for line in task.right_lines))
    _require(all(board.at(target) == opponent(task.to_move) for target in task.targets))
    transform = fields.get("transform", 0)
    _require(isinstance(transform, int) and 0 <= transform < TRANSFORMS)
    return GoPuzzle(task, transform)


def _note(board: Area, line: str, comment: str, marks: list[list[str]]) -> Note:
    read = tuple(Mark(kind, *POINTS[where], where, str(text)) for kind, where, text in marks)
    _require(all(m.kind in ("LB", *SHAPE_KINDS) and board.holds(POINTS[m.sgf]) for m in read))
    return Note(_line(line, board), str(comment), read)


def _line_text(line: Line) -> str:
    return "".join(point.sgf if point else _PASS for point in line)


def _line(text: str, within: Area) -> Line:
    _require(len(text) <= 2 * MAX_LINE_MOVES)
    pairs = (text[at : at + 2] for at in range(0, len(text), 2))
    line = tuple(None if pair == _PASS else POINTS[pair] for pair in pairs)
    _require(all(within.holds(point) for point in line if point))
    return line


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError
