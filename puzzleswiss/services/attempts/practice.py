"""Attempts outside a round. One is stored at its first post, so that looking writes nothing."""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from copy import copy
from hashlib import blake2b
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, bindparam, case, delete, func, select
from sqlalchemy.exc import IntegrityError

from puzzleswiss.genres import GENRES, Genre
from puzzleswiss.genres.kinds import KINDS, PuzzleKind, fingerprint
from puzzleswiss.messages import Message
from puzzleswiss.models.attempt import Attempt, Purpose
from puzzleswiss.models.base import db, writing
from puzzleswiss.models.contest import Puzzle
from puzzleswiss.services.attempts import coaching, store, work
from puzzleswiss.services.attempts.store import AttemptRow
from puzzleswiss.services.contests import supply
from puzzleswiss.services.errors import required
from puzzleswiss.services.runtime import runtime

#: The newest are kept: of each pupil or player, and of all visitors together.
MAX_KEPT = 2000
VISITORS_KEPT_MS = 7 * 86_400_000
#: A puzzle that lay open for weeks would overflow the column.
LONGEST_SOLVE_MS = 86_400_000
#: So that one pupil's look at a solution seldom earns a neighbour a star.
EXTRA_COPIES = 8


class Owner(NamedTuple):
    """Exactly one is set."""

    player_id: int | None = None
    pupil_id: int | None = None
    visitor: str | None = None


IS_UNDER_WAY = Attempt.solved_at.is_(None) & Attempt.left_at.is_(None)
_LAST_NUMBER = func.max(Attempt.number).over()
#: By the owner's column. Building a query takes longer than running it.
_LATEST = {
    column: select(_LAST_NUMBER, Attempt.number, Puzzle.text, Attempt.handle, *store.COLUMNS)
    .join_from(Attempt, Puzzle)
    .where(getattr(Attempt, column) == bindparam("owner"))
    .where(Attempt.purpose == bindparam("purpose"), Attempt.kind == bindparam("kind"))
    .order_by(case((IS_UNDER_WAY, 0), else_=1), Attempt.worked_at.desc(), Attempt.number.desc())
    .limit(1)
    for column in Owner._fields
}


class Series(NamedTuple):
    """The puzzles that one person gets, one after another."""

    owner: Owner
    purpose: Purpose
    kind: PuzzleKind


class Task(NamedTuple):
    """All that is needed to store an attempt. Its page carries it, signed."""

    series: Series
    number: int
    text: str
    shown_at: int
    #: An attempt keeps its handle when a merge gives it another owner and number.
    kept_handle: str | None = None

    @property
    def handle(self) -> str:
        if self.kept_handle:
            return self.kept_handle
        plain = (*self.series.owner, self.series.purpose, self.number, self.text)
        return blake2b(repr((self.series.kind.key, *plain)).encode(), digest_size=12).hexdigest()

    @property
    def puzzle(self) -> Any:
        return GENRES[self.series.kind.genre].parse(self.text)


def current(
    series: Series, avoid: Collection[str], now: int, number: int | None = None
) -> tuple[Task, AttemptRow] | None:
    """The attempt with this number, the one under way, or the next. None while that is made."""
    owner, purpose, kind = series
    column = next(name for name, value in owner._asdict().items() if value is not None)
    own = _LATEST[column]
    values = {"owner": getattr(owner, column), "purpose": purpose, "kind": kind.key}
    asked = None
    if number is not None:
        asked = db.session.execute(own.where(Attempt.number == number), values).first()
    number = 0
    if row := asked or runtime().direct.first(own, values):
        last_number, number, stored, handle, *columns = row
        attempt = AttemptRow(*columns)
        is_wanted = asked or (attempt.solved_at is None and attempt.left_at is None)
        if is_wanted and fingerprint(kind.genre, stored) not in avoid:
            return Task(series, number, stored, now, handle), attempt
        number = last_number + 1
    place = number
    if purpose == "extra":
        # From the middle of the shelf, since the warm-up took the first few. Each lap is a copy.
        place += supply.SHELF // 2 + supply.SHELF * ((owner.player_id or 0) % EXTRA_COPIES)
    text = supply.shared(kind, place, avoid)
    return None if text is None else (Task(series, number, text, now), AttemptRow())


def after_merge(task: Task, handle: str, is_same_sign_in: bool) -> Task | None:
    """For a page that was drawn for another record. None unless that is now this pupil's."""
    owner, purpose, kind = task.series
    if owner.pupil_id is None:
        return None
    if begun := db.session.scalar(select(Attempt).filter_by(handle=handle)):
        is_own, number = begun.pupil_id == owner.pupil_id, begun.number or 0
    else:
        values = {"owner": owner.pupil_id, "purpose": purpose, "kind": kind.key}
        last = db.session.scalar(_LATEST["pupil_id"], values)
        is_own, number = is_same_sign_in, 0 if last is None else last + 1
    return task._replace(number=number, kept_handle=handle) if is_own else None


def kind_under_way(pupil_id: int, genre: str) -> PuzzleKind | None:
    """That of their latest practice, if it is unfinished. A change of level must not hide it."""
    own = select(Attempt).join(Puzzle).where(Attempt.pupil_id == pupil_id, Puzzle.genre == genre)
    own = own.where(Attempt.purpose == "practice").order_by(Attempt.worked_at.desc())
    last = db.session.scalar(own.limit(1))
    return KINDS.get(last.kind or "") if last and not (last.solved_at or last.left_at) else None


def press(task: Task, form: Mapping[str, str], now: int) -> tuple[AttemptRow, Message | None]:
    """Take any button of the board's form."""
    return change(task.handle, lambda: _add(task), lambda row: _press(task, row, form, now))


def change(
    handle: str, add: Callable[[], None], edit: Callable[[AttemptRow], Message | None]
) -> tuple[AttemptRow, Message | None]:
    """Edit the attempt of this name, which ``add`` stores if this is its first post."""
    if (found := store.read_named(handle)) is not None:
        attempt = copy(found)
        notice = edit(attempt)
        if attempt == found or store.write_if_unchanged(attempt):
            db.session.rollback()  # it has read the attempt as it was
            return attempt, notice
    with writing():
        if (held := store.hold_named(handle)) is None:
            # Another request may have stored it first, or its owner may just have been deleted.
            with suppress(IntegrityError), db.session.begin_nested():
                add()
            held = required(store.hold_named(handle))
        notice = edit(held)
        store.write_held(held)
    return held, notice


def tidy(now: int) -> None:
    """Once a day: drop what visitors have left behind, and begin a new shelf."""
    is_old = Attempt.visitor.is_not(None) & (Attempt.worked_at < now - VISITORS_KEPT_MS)
    with writing():
        db.session.execute(delete(Attempt).where(is_old))
        supply.clear()


def play(
    attempt: AttemptRow,
    genre: Genre[Any],
    puzzle: Any,
    form: Mapping[str, str],
    has_hints: bool,
    now: int,
) -> Message | None:
    """Keep the work, and take Hint and Check. The caller times a puzzle that this solves."""
    seen = work.take(attempt, genre, puzzle, form, now)
    if "hint" in form and has_hints:
        return coaching.give_hint(attempt, genre, puzzle, form, now) or seen.notice
    if work.is_check(form):
        attempt.checks += 1
        attempt.verdict = "wrong"
        if work.solves(attempt, genre, puzzle, seen.entries):
            attempt.verdict, attempt.solved_at = "counted", now
    return seen.notice


def _press(task: Task, attempt: AttemptRow, form: Mapping[str, str], now: int) -> Message | None:
    if attempt.solved_at is not None:
        return None
    genre = GENRES[task.series.kind.genre]
    has_hints = coaching.may_have_hints(task.series.purpose, genre)
    before = _work_in(attempt)
    notice = play(attempt, genre, task.puzzle, form, has_hints, now)
    if _work_in(attempt) != before and work.made_at(form, now) >= (attempt.left_at or 0):
        attempt.left_at = None  # its page was still open, and new work must not be hidden
    if "another" in form:
        attempt.left_at = now
    elif "solution" in form:
        attempt.saw_solution = True
    elif attempt.solved_at is not None:
        attempt.solve_ms = min(max(0, now - (attempt.started_at or now)), LONGEST_SOLVE_MS)
    return notice


def _work_in(attempt: AttemptRow) -> tuple[object, ...]:
    return attempt.entries, attempt.notes, attempt.hints, attempt.hint_stage


def _add(task: Task) -> None:
    owner, purpose, kind = task.series
    db.session.add(
        Attempt(
            **owner._asdict(),
            purpose=purpose,
            handle=task.handle,
            kind=kind.key,
            number=task.number,
            puzzle=Puzzle(genre=kind.genre, level=kind.level, text=task.text),
            started_at=task.shown_at,
            worked_at=task.shown_at - 1,
        )
    )
    alike = Attempt.visitor.is_not(None) if owner.visitor else _is_owned_by(owner)
    oldest = select(Attempt.puzzle_id).where(alike, Attempt.handle.is_not(None))
    oldest = oldest.filter_by(homework_id=None).order_by(Attempt.id.desc()).offset(MAX_KEPT)
    db.session.execute(delete(Puzzle).where(Puzzle.id.in_(oldest)))


def _is_owned_by(owner: Owner) -> ColumnElement[bool]:
    if owner.visitor is not None:
        return Attempt.visitor == owner.visitor
    if owner.pupil_id is not None:
        return Attempt.pupil_id == owner.pupil_id
    return Attempt.player_id == owner.player_id
