"""What the templates need to show hints, marks and the steps of a solution."""

from typing import Any

from flask import Blueprint, get_template_attribute, request
from markupsafe import Markup

from puzzleswiss.genres import Genre, frames
from puzzleswiss.genres.board import Marks, places
from puzzleswiss.genres.board.sheet import Sheet
from puzzleswiss.messages import Message
from puzzleswiss.services.attempts.coaching import Coaching

bp = Blueprint("coaching", __name__)
bp.add_app_template_global(frames.has_steps)
bp.add_app_template_global(frames.of_solution, "solution_frames")


@bp.app_template_global()
def asked_number(name: str) -> int:
    return request.args.get(name, 0, type=int)


@bp.app_template_global()
def marks_layer(genre: Genre[Any], puzzle: Any, marks: Marks) -> Markup:
    """For ``marks.js`` to lay over a board that is in use."""
    board = genre.board(puzzle)
    spots = {board.slots[at].spot if isinstance(at, int) else at: marks[at] for at in marks}
    framed = next((f"c{at}" for at in marks if isinstance(at, int) and marks[at] == "decided"), "")
    return Markup(f'<div hidden data-marks="{framed}">{Sheet(board).marks(spots)}</div>')


@bp.app_template_global()
def marked_places(genre: Genre[Any], puzzle: Any, marks: Marks) -> list[Message]:
    """For those who cannot see the marks: the slots to change, or else those to look at."""
    slots = [at for at in marks if isinstance(at, int)]
    slots = [at for at in slots if marks[at] != "look"] or slots
    drawn = genre.board(puzzle).slots if slots else ()
    return [places.named(drawn[at].spot) for at in slots]


def news(genre: Genre[Any], puzzle: Any, coaching: Coaching) -> str:
    """For the reply to a save."""
    return str(get_template_attribute("attempts/_coaching.html", "news")(genre, puzzle, coaching))
