"""The one guarded write: an attempt is stored only over the version that was read."""

from dataclasses import dataclass, fields
from typing import Any, NamedTuple

from sqlalchemy import and_, bindparam, select, update

from puzzleswiss.models.attempt import Attempt, Verdict
from puzzleswiss.models.base import db
from puzzleswiss.models.contest import Contest
from puzzleswiss.services.errors import NotFound
from puzzleswiss.services.runtime import runtime


@dataclass
class AttemptRow:
    """An attempt's columns. Loading and flushing the model would cost more than all the rest."""

    id: int = 0
    is_corrected: bool = False
    version: int = 0
    entries: str = ""
    notes: str = ""
    edits: str = ""
    previous_entries: str | None = None
    hints: int = 0
    hinted_entries: str | None = None
    hint_stage: int | None = None
    saw_solution: bool = False
    checks: int = 0
    verdict: Verdict | None = None
    started_at: int | None = None
    worked_at: int | None = None
    left_at: int | None = None
    solved_at: int | None = None
    solve_ms: int | None = None
    spent_ms: int | None = None
    pressed_at: int | None = None


class Found(NamedTuple):
    """An attempt in a round, and how its contest stood when it was read."""

    revision: int
    alive_at: int | None
    attempt: AttemptRow


_contests: Any = Contest.__table__
_attempts: Any = Attempt.__table__
COLUMNS = [_attempts.c[field.name] for field in fields(AttemptRow)]
_PLAYED = [column.name for column in COLUMNS[2:]]

_is_in_round = and_(
    _attempts.c.player_id == bindparam("player"), _attempts.c.round_id == bindparam("round")
)
_CONTEST = select(_contests.c.revision, _contests.c.alive_at).where(
    _contests.c.id == bindparam("contest")
)
_BOTH = _CONTEST.add_columns(*COLUMNS).join_from(_contests, _attempts, _is_in_round)
_BY_HANDLE = select(*COLUMNS).where(_attempts.c.handle == bindparam("name"))
# Players share this lock with each other, but not with a close or an organiser's change.
_SHARE_CONTEST = _CONTEST.with_for_update(read=True, key_share=True)
_HOLD_IN_ROUND = select(*COLUMNS).where(_is_in_round).with_for_update()
_STORE = (
    update(_attempts)
    .where(_attempts.c.id == bindparam("new_id"), _attempts.c.version == bindparam("old_version"))
    .values({name: bindparam(f"new_{name}") for name in _PLAYED})
)
_STORE_IN_CONTEST = _STORE.where(
    _SHARE_CONTEST.where(_contests.c.revision == bindparam("revision")).exists()
)


def read(contest_id: int, player_id: int, round_id: int) -> Found:
    ids = {"contest": contest_id, "player": player_id, "round": round_id}
    row = runtime().direct.first(_BOTH, ids)
    if row is None:
        raise NotFound
    return Found(row[0], row[1], AttemptRow(*row[2:]))


def hold(contest_id: int, player_id: int, round_id: int) -> Found:
    """Like ``read``, inside a transaction, during which neither can change."""
    ids = {"contest": contest_id, "player": player_id, "round": round_id}
    connection = db.session.connection()
    contest = connection.execute(_SHARE_CONTEST, ids).first()
    attempt = connection.execute(_HOLD_IN_ROUND, ids).first()
    if contest is None or attempt is None:
        raise NotFound
    return Found(contest.revision, contest.alive_at, AttemptRow(*attempt))


def read_named(handle: str) -> AttemptRow | None:
    row = runtime().direct.first(_BY_HANDLE, {"name": handle})
    return AttemptRow(*row) if row else None


def hold_named(handle: str) -> AttemptRow | None:
    row = db.session.execute(_BY_HANDLE.with_for_update(), {"name": handle}).first()
    return AttemptRow(*row) if row else None


def write_if_unchanged(attempt: AttemptRow, **contest_and_revision: int) -> bool:
    """Commit at once. False if the attempt or its contest has changed since it was read."""
    statement = _STORE_IN_CONTEST if contest_and_revision else _STORE
    return runtime().direct.changed(statement, _next_version(attempt) | contest_and_revision)


def write_held(attempt: AttemptRow) -> None:
    db.session.connection().execute(_STORE, _next_version(attempt))


def _next_version(attempt: AttemptRow) -> dict[str, object]:
    attempt.version += 1
    values = {f"new_{name}": getattr(attempt, name) for name in ("id", *_PLAYED)}
    return values | {"old_version": attempt.version - 1}
