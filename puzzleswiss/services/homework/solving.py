"""A pupil's work on one puzzle of their homework. It is stored at its first post."""

from collections.abc import Mapping
from contextlib import suppress
from hashlib import blake2b
from typing import Any, NamedTuple

from sqlalchemy import exists, select

from puzzleswiss.genres import ALL_GENRES, Genre
from puzzleswiss.genres.kinds import fingerprint
from puzzleswiss.genres.question import QUESTION
from puzzleswiss.messages import Message
from puzzleswiss.models.attempt import Attempt
from puzzleswiss.models.base import db
from puzzleswiss.models.contest import Puzzle
from puzzleswiss.models.homework import Assignment, Homework
from puzzleswiss.models.place import Place
from puzzleswiss.services.attempts import coaching, practice, store
from puzzleswiss.services.attempts.store import AttemptRow
from puzzleswiss.services.errors import NotFound
from puzzleswiss.services.homework import roll
from puzzleswiss.services.homework.sheets import Sheet

#: The most that a silence counts for. A board with script reports every edit; a page without, or
#: a question that is worked out on paper, says nothing until a button is pressed.
LONGEST_THOUGHT_MS, LONGEST_UNSEEN_MS = 5 * 60_000, 20 * 60_000


class Deal(NamedTuple):
    """Decides the puzzles that a pupil has not begun. A merge changes it under an open page."""

    pupil_id: int
    assignment_id: int
    kind: str | None

    @classmethod
    def of(cls, sheet: Sheet) -> "Deal":
        return cls(sheet.pupil.id, sheet.assignment.id, sheet.assignment.kind)


class Task(NamedTuple):
    number: int
    handle: str
    genre: Genre[Any]
    puzzle: Any
    has_hints: bool
    #: What its attempt is stored with.
    columns: dict[str, Any]


def task_of(sheet: Sheet, number: int) -> Task | None:
    """None while it is being made."""
    return _task(sheet, number, sheet.attempts.get(number), Deal.of(sheet))


def task_named(sheet: Sheet, number: int, handle: str, deal: Deal | None) -> Task | None:
    """The one that a page shows, if it is this pupil's. ``deal`` is what it was drawn with."""
    begun = sheet.attempts.get(number)
    if begun is None or begun.handle != handle:
        own = select(Attempt).filter_by(pupil_id=sheet.pupil.id, homework_id=sheet.homework.id)
        begun = db.session.scalar(own.filter_by(number=number, handle=handle))
    task = _task(sheet, number, begun, deal or Deal.of(sheet))
    return task if task and task.handle == handle else None


def _task(sheet: Sheet, number: int, begun: Attempt | None, deal: Deal) -> Task | None:
    if number not in sheet.numbers:
        raise NotFound
    homework, kind = sheet.homework, deal.kind
    if begun:
        row, copy_number, handle = begun.puzzle, begun.copy_number, begun.handle or ""
    else:
        place = select(Puzzle).join(Place).filter_by(homework_id=homework.id)
        if (made := db.session.scalar(place.filter_by(kind=kind, number=number))) is None:
            return None
        # Neighbours get different copies. A teacher's own puzzle stays as they know it.
        row, copy_number = made, deal.assignment_id if kind else 0
        name = f"homework {homework.id} {number} {deal.pupil_id} {row.id} {copy_number}"
        handle = blake2b(name.encode(), digest_size=12).hexdigest()
    genre = ALL_GENRES[row.genre]
    puzzle = genre.copy_for(genre.parse(row.text), copy_number)
    has_hints = homework.has_hints and coaching.may_have_hints("homework", genre)
    columns = {"homework_id": homework.id, "pupil_id": sheet.pupil.id, "kind": kind}
    columns |= {"puzzle_id": row.id, "copy_number": copy_number}
    columns |= {"purpose": "homework", "handle": handle, "number": number}
    return Task(number, handle, genre, puzzle, has_hints, columns)


def attempt_at(task: Task) -> AttemptRow:
    return store.read_named(task.handle) or AttemptRow()


def press(task: Task, form: Mapping[str, str], now: int) -> tuple[AttemptRow, Message | None]:
    """Take any button of the board's form, however late."""
    at = _drawn_at(form, now)
    first = {**task.columns, "started_at": at, "worked_at": at - 1, "spent_ms": 0}
    return practice.change(
        task.handle,
        lambda: db.session.add(Attempt(**first)),
        lambda attempt: _press(task, attempt, form, now),
    )


def without_hints(pupil_id: int) -> set[str]:
    """The fingerprints of what a pupil has yet to solve alone, which practice must not offer."""
    is_solved = exists().where(
        Attempt.puzzle_id == Puzzle.id, Attempt.pupil_id == pupil_id, Attempt.solved_at.is_not(None)
    )
    own = roll.given().where(Assignment.pupil_id == pupil_id, ~Homework.has_hints, ~is_solved)
    own = own.join(Place, Place.homework_id == Homework.id).join(Puzzle)
    own = own.where(roll.IS_CURRENT, Place.kind.is_not_distinct_from(Assignment.kind))
    texts = own.with_only_columns(Puzzle.genre, Puzzle.text).where(Puzzle.genre != QUESTION.key)
    return {fingerprint(genre, text) for genre, text in db.session.execute(texts)}


def _press(task: Task, attempt: AttemptRow, form: Mapping[str, str], now: int) -> Message | None:
    if attempt.solved_at is not None:
        return None
    _count_time(task, attempt, form, now)
    notice = practice.play(attempt, task.genre, task.puzzle, form, task.has_hints, now)
    if attempt.solved_at is not None:
        attempt.solve_ms = attempt.spent_ms
    return notice


def _count_time(task: Task, attempt: AttemptRow, form: Mapping[str, str], now: int) -> None:
    """From the last press, or from when the page was drawn if that is later."""
    since = max(attempt.pressed_at or 0, _drawn_at(form, now))
    attempt.pressed_at = max(since, now)
    if "save" in form and form.get("edits") == "":  # the script, as the pupil returns to the tab
        return
    is_watched = "edits" in form and task.genre is not QUESTION
    silence = min(max(0, now - since), LONGEST_THOUGHT_MS if is_watched else LONGEST_UNSEEN_MS)
    attempt.spent_ms = min((attempt.spent_ms or 0) + silence, practice.LONGEST_SOLVE_MS)


def _drawn_at(form: Mapping[str, str], now: int) -> int:
    with suppress(ValueError):
        return max(1, min(int(form.get("at", "")), now))
    return now
