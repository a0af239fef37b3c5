"""What has gone unused for an organiser's retention period, and its slow way out.

The clock only says what has expired. That is deleted by its owner, or once the server has run on
``GRACE_DAYS`` different days since, so a wrong date or an old backup loses nothing.
"""

from collections import defaultdict
from collections.abc import Container
from typing import NamedTuple

from sqlalchemy import ColumnElement, delete, func, select

from puzzleswiss.config import DAY_MS
from puzzleswiss.models.attempt import Attempt
from puzzleswiss.models.base import GRACE_DAYS, db, writing
from puzzleswiss.models.board import BoardTournament, Entrant
from puzzleswiss.models.contest import Contest, LogEntry
from puzzleswiss.models.final import Final
from puzzleswiss.models.homework import Homework
from puzzleswiss.models.organiser import Organiser
from puzzleswiss.models.player import Player
from puzzleswiss.models.school_class import Membership, SchoolClass
from puzzleswiss.services import access
from puzzleswiss.services.finals import finals
from puzzleswiss.services.people import classes
from puzzleswiss.services.privacy.erasure import drop_remains

FEWEST_DAYS = 7
MOST_DAYS = 3650


class Kept(NamedTuple):
    row: Contest | SchoolClass | BoardTournament | Final
    expires_at: int

    @property
    def kind(self) -> str:
        return self.row.__tablename__

    @property
    def key(self) -> str:
        return f"{self.kind}-{self.row.id}"

    @property
    def days_left(self) -> int:
        """Days that were counted before its latest use are void."""
        is_counting = self.row.counted_at is not None and self.row.counted_at >= self.expires_at
        return GRACE_DAYS - (self.row.days_expired if is_counting else 0)


def days_of(organiser_id: int) -> int:
    return db.session.get_one(Organiser, organiser_id).retention_days


def days_of_pupil(pupil_id: int) -> int | None:
    """A pupil is kept for as long as any of their classes."""
    longest = select(func.max(Organiser.retention_days)).select_from(Membership)
    theirs = longest.filter_by(pupil_id=pupil_id).join(SchoolClass)
    return db.session.scalar(theirs.join(Organiser, Organiser.id == SchoolClass.organiser_id))


def set_days(organiser_id: int, days: int) -> None:
    with writing():
        db.session.get_one(Organiser, organiser_id).retention_days = days


def contest_expires_at(contest: Contest) -> int:
    if contest.final_id:
        last_use = _final_use(db.session.get_one(Final, contest.final_id))
    else:
        last_use = _contest_uses(Contest.id == contest.id)[contest.id]
    return last_use + days_of(contest.organiser_id) * DAY_MS


def schedule(organiser_id: int) -> list[Kept]:
    """All that an organiser has, in the order in which it expires. A final is one thing."""
    period, found = days_of(organiser_id) * DAY_MS, db.session.scalars
    is_own = access.may(organiser_id, "keep", Contest) & Contest.final_id.is_(None)
    contests, pupils = _contest_uses(is_own), _class_uses(organiser_id)
    kept = [Kept(each, contests[each.id] + period) for each in found(select(Contest).where(is_own))]
    for final in finals.hosted_by(organiser_id):
        kept.append(Kept(final, _final_use(final) + period))
    for board in found(
        select(BoardTournament).where(access.may(organiser_id, "keep", BoardTournament))
    ):
        kept.append(Kept(board, _latest(board.changed_at, board.kept_at) + period))
    for group in found(select(SchoolClass).where(access.may(organiser_id, "keep", SchoolClass))):
        kept.append(Kept(group, _latest(group.used_at, group.kept_at, *pupils[group.id]) + period))
    return sorted(kept, key=lambda each: (each.expires_at, each.kind, each.row.id))


def expired(organiser_id: int, now: int) -> list[Kept]:
    return [kept for kept in schedule(organiser_id) if kept.expires_at <= now]


def keep(organiser_id: int, keys: Container[str], now: int) -> int:
    """For another whole period. Returns how many of them are still there to keep."""
    with writing():
        chosen = [kept for kept in schedule(organiser_id) if kept.key in keys]
        for kept in chosen:
            kept.row.kept_at = _latest(now, kept.row.kept_at)
    return len(chosen)


def delete_now(organiser_id: int, keys: Container[str], now: int) -> int:
    """Only those that are still expired, since the page may be stale. Returns how many."""
    with writing():
        chosen = [kept for kept in expired(organiser_id, now) if kept.key in keys]
        contest_ids = _delete(chosen, now)
    drop_remains(contest_ids)
    return len(chosen)


def count_day(now: int) -> None:
    """The server has run today: count that, once, against all that has expired."""
    for organiser_id in db.session.scalars(select(Organiser.id)).all():
        with writing():
            found = expired(organiser_id, now)
            for kept in found:
                row, days = kept.row, GRACE_DAYS - kept.days_left
                if not days or now < (row.counted_at or 0):  # a clock set back counts afresh
                    row.days_expired, row.counted_at = 1, now
                elif now // DAY_MS > (row.counted_at or 0) // DAY_MS:
                    row.days_expired, row.counted_at = days + 1, now
            gone = [kept for kept in found if kept.days_left <= 0]
            contest_ids = _delete(gone, now)
        if gone:
            drop_remains(contest_ids)


def _delete(gone: list[Kept], now: int) -> list[int]:
    """Returns the ids of the contests among them."""
    db.session.flush()
    contest_ids = [row.id for row, _ in gone if isinstance(row, Contest)]
    for row, _ in gone:
        if isinstance(row, Final):
            contest_ids += finals.division_ids(row.id)
            finals.remove(row.id)
        elif isinstance(row, SchoolClass):
            classes.remove(row.id, now, has_expired=True)
        else:
            db.session.execute(delete(type(row)).filter_by(id=row.id))
    return contest_ids


def _contest_uses(which: ColumnElement[bool]) -> dict[int, int]:
    """One that is still to come is last used on its day, and one left half-way when it was left."""
    joined = select(func.max(Player.joined_at)).where(Player.contest_id == Contest.id)
    steered = select(func.max(LogEntry.done_at)).where(
        LogEntry.contest_id == Contest.id, LogEntry.who.is_not(None)
    )
    rows = db.session.execute(
        select(Contest.id, joined.scalar_subquery(), steered.scalar_subquery())
        .add_columns(Contest.created_at, Contest.starts_at, Contest.finish_by_at)
        .add_columns(Contest.started_at, Contest.finished_at, Contest.kept_at)
        .where(which)
    )
    return {contest_id: _latest(*times) for contest_id, *times in rows}


def _final_use(final: Final) -> int:
    divisions = _contest_uses(Contest.final_id == final.id)
    return _latest(final.created_at, final.kept_at, *divisions.values())


def _class_uses(organiser_id: int) -> dict[int, list[int]]:
    """A class is in use whenever one of its pupils is, even in another organiser's final.

    An archived one is not, or those who went on would keep the leavers' data for years.
    """
    own = select(SchoolClass.id).where(access.may(organiser_id, "keep", SchoolClass))
    member = Membership.pupil_id
    members = select(Membership.class_id).where(
        Membership.class_id.in_(own.filter_by(archived_at=None))
    )
    played = members.add_columns(Player.contest_id).join(Player, Player.pupil_id == member)
    set_for = select(Contest.class_id, Contest.id).where(Contest.class_id.in_(own))
    in_contests = db.session.execute(played.union(set_for)).all()
    contests = _contest_uses(Contest.id.in_({contest_id for _, contest_id in in_contests}))
    at_boards = members.add_columns(BoardTournament.changed_at, BoardTournament.kept_at)
    at_boards = at_boards.join(Entrant, Entrant.pupil_id == member).join(BoardTournament)
    alone = members.add_columns(func.max(Attempt.worked_at))
    alone = alone.join(Attempt, Attempt.pupil_id == member).group_by(Membership.class_id)

    uses: dict[int, list[int]] = defaultdict(list)
    homework = select(Homework.class_id, Homework.due_at).where(Homework.class_id.in_(own))
    for class_id, due_at in db.session.execute(homework):
        uses[class_id].append(due_at)
    for class_id, contest_id in in_contests:
        uses[class_id].append(contests.get(contest_id, 0))
    for class_id, *times in (*db.session.execute(at_boards.distinct()), *db.session.execute(alone)):
        uses[class_id].append(_latest(*times))
    return uses


def _latest(*times: int | None) -> int:
    return max(at or 0 for at in times)
