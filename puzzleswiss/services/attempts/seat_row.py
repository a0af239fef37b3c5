"""Reading and writing the one row that Start and Check change."""

from dataclasses import dataclass, fields
from typing import Any, NamedTuple

from sqlalchemy import and_, bindparam, select, update

from puzzleswiss.models.attempt import Attempt, Verdict
from puzzleswiss.models.base import db
from puzzleswiss.models.contest import Contest
from puzzleswiss.services.errors import NotFound
from puzzleswiss.services.runtime import runtime


@dataclass
class SeatRow:
    """A seat's columns. Loading and flushing the model would cost more than all the rest."""

    id: int
    is_corrected: bool
    started_at: int | None
    entries: str
    checks: int
    verdict: Verdict | None
    solved_at: int | None
    solve_ms: int | None


class Found(NamedTuple):
    """A seat, and how its contest stood when it was read."""

    contest_id: int
    revision: int
    alive_at: int | None
    seat: SeatRow


_contests: Any = Contest.__table__
_seats: Any = Attempt.__table__
_PLAYED = ("started_at", "entries", "checks", "verdict", "solved_at", "solve_ms")

_is_own_contest = _contests.c.id == bindparam("contest")
_is_own_seat = and_(
    _seats.c.player_id == bindparam("player"), _seats.c.round_id == bindparam("round")
)
_CONTEST = select(_contests.c.revision, _contests.c.alive_at).where(_is_own_contest)
_SEAT = select(*(_seats.c[field.name] for field in fields(SeatRow))).where(_is_own_seat)
_BOTH = _CONTEST.add_columns(*_SEAT.selected_columns).join_from(_contests, _seats, _is_own_seat)
# Players share this lock with each other, but not with a close or an organiser's change.
_SHARE_CONTEST = _CONTEST.with_for_update(read=True, key_share=True)
_HOLD_SEAT = _SEAT.with_for_update()
_STORE = (
    update(_seats)
    .where(_seats.c.id == bindparam("seat"))
    .values({name: bindparam(f"new_{name}") for name in _PLAYED})
)
# Every press changes one of these three columns, and all else raises the revision.
_STORE_IF_UNCHANGED = _STORE.where(
    _SHARE_CONTEST.where(_contests.c.revision == bindparam("old_revision")).exists(),
    _seats.c.started_at.is_not_distinct_from(bindparam("old_started_at")),
    _seats.c.entries == bindparam("old_entries"),
    _seats.c.checks == bindparam("old_checks"),
)


def read(contest_id: int, player_id: int, round_id: int) -> Found:
    ids = {"contest": contest_id, "player": player_id, "round": round_id}
    row = runtime().direct.first(_BOTH, ids)
    if row is None:
        raise NotFound
    return Found(contest_id, row[0], row[1], SeatRow(*row[2:]))


def store_if_unchanged(found: Found, seat: SeatRow) -> bool:
    """Commit the seat, unless it or its contest has changed since ``read`` found it."""
    before = {f"old_{name}": getattr(found.seat, name) for name in _PLAYED}
    contest = {"contest": found.contest_id, "old_revision": found.revision}
    return runtime().direct.changed(_STORE_IF_UNCHANGED, contest | before | _values(seat))


def hold(contest_id: int, player_id: int, round_id: int) -> Found:
    """Like ``read``, inside a transaction, during which neither can change."""
    ids = {"contest": contest_id, "player": player_id, "round": round_id}
    connection = db.session.connection()
    contest = connection.execute(_SHARE_CONTEST, ids).first()
    seat = connection.execute(_HOLD_SEAT, ids).first()
    if contest is None or seat is None:
        raise NotFound
    return Found(contest_id, contest.revision, contest.alive_at, SeatRow(*seat))


def store(seat: SeatRow) -> None:
    """The caller holds it."""
    db.session.connection().execute(_STORE, _values(seat))


def _values(seat: SeatRow) -> dict[str, object]:
    return {"seat": seat.id, **{f"new_{name}": getattr(seat, name) for name in _PLAYED}}
