"""Deleting what has not been used for an organiser's retention period."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import ColumnElement, delete, func, select

from puzzleswiss.config import DAY_MS
from puzzleswiss.models.base import db, writing
from puzzleswiss.models.board import BoardCard, BoardTournament, Entrant
from puzzleswiss.models.contest import Contest
from puzzleswiss.models.final import Final
from puzzleswiss.models.organiser import Organiser
from puzzleswiss.models.player import Player
from puzzleswiss.models.school_class import Pupil, SchoolClass
from puzzleswiss.services.privacy.erasure import drop_remains

FEWEST_DAYS = 7
MOST_DAYS = 3650

Table = type[Contest] | type[SchoolClass] | type[BoardTournament] | type[Final]


class Kept(NamedTuple):
    table: Table
    id: int
    name: str
    #: None while it is being played, or something that needs it is.
    deleted_at: int | None

    @property
    def kind(self) -> str:
        return self.table.__tablename__


def days_of(organiser_id: int) -> int:
    return db.session.get_one(Organiser, organiser_id).retention_days


def set_days(organiser_id: int, days: int) -> None:
    with writing():
        db.session.get_one(Organiser, organiser_id).retention_days = days


def contest_deleted_at(contest: Contest, days: int) -> int | None:
    return _later_by(days, _contest_uses(Contest.id == contest.id)[contest.id])


def schedule(organiser_id: int, days: int) -> list[Kept]:
    """All that an organiser has, in the order in which it would go."""
    contests = _contest_uses(Contest.organiser_id == organiser_id)
    tournaments = _tournament_uses(organiser_id)
    last_uses: dict[Table, dict[int, int | None]] = {
        Contest: contests,
        BoardTournament: tournaments,
        SchoolClass: _class_uses(organiser_id, tournaments),
        Final: _final_uses(organiser_id, contests),
    }
    kept = [
        Kept(table, id_, name, _later_by(days, last_use.get(id_)))
        for table, last_use in last_uses.items()
        for id_, name in db.session.execute(
            select(table.id, table.name).filter_by(organiser_id=organiser_id).order_by(table.id)
        )
    ]
    return sorted(kept, key=lambda each: (each.deleted_at is None, each.deleted_at))


def expired(organiser_id: int, days: int, now: int) -> list[Kept]:
    return [
        kept
        for kept in schedule(organiser_id, days)
        if kept.deleted_at is not None and kept.deleted_at <= now
    ]


def organisers_to_check(now: int) -> list[int]:
    """Those whose accounts are old enough to hold anything expired. One cheap query."""
    age_in_days = (now - Organiser.created_at) // DAY_MS
    return list(
        db.session.scalars(select(Organiser.id).where(age_in_days >= Organiser.retention_days))
    )


def delete_expired(organiser_id: int, now: int) -> None:
    organiser = db.session.get(Organiser, organiser_id)
    if organiser is None or not expired(organiser_id, organiser.retention_days, now):
        return
    with writing():
        gone = expired(organiser_id, days_of(organiser_id), now)
        for kept in gone:
            db.session.execute(delete(kept.table).filter_by(id=kept.id))
    drop_remains(kept.id for kept in gone if kept.table is Contest)


def _contest_uses(which: ColumnElement[bool]) -> dict[int, int | None]:
    """A contest that is still to come is last used on its day."""
    last_joined = select(func.max(Player.joined_at)).where(Player.contest_id == Contest.id)
    uses: dict[int, int | None] = {}
    rows = db.session.execute(select(Contest, last_joined.scalar_subquery()).where(which))
    for contest, joined_at in rows:
        if contest.started_at is None:
            plans = (contest.created_at, contest.starts_at, contest.finish_by_at, joined_at)
            uses[contest.id] = max(at or 0 for at in plans)
        else:
            uses[contest.id] = contest.finished_at
    return uses


def _tournament_uses(organiser_id: int) -> dict[int, int | None]:
    cards = select(BoardCard.id).where(BoardCard.tournament_id == BoardTournament.id)
    rows = db.session.execute(
        select(
            BoardTournament,
            cards.with_only_columns(func.max(BoardCard.round_number)).scalar_subquery(),
            cards.where(BoardCard.result.is_(None)).exists(),
        ).where(BoardTournament.organiser_id == organiser_id)
    )
    uses: dict[int, int | None] = {}
    for tournament, last_round, lacks_results in rows:
        is_unfinished = last_round is not None and (last_round < tournament.rounds or lacks_results)
        is_running = is_unfinished and not tournament.is_cut_short
        uses[tournament.id] = None if is_running else tournament.changed_at
    return uses


def _class_uses(organiser_id: int, tournaments: dict[int, int | None]) -> dict[int, int | None]:
    """A class is in use whenever one of its pupils is, even in another organiser's final."""
    own = select(SchoolClass.id).filter_by(organiser_id=organiser_id)
    is_own = Pupil.class_id.in_(own)
    played = select(Pupil.class_id, Player.contest_id).join(Player).where(is_own)
    set_for = select(Contest.class_id, Contest.id).where(Contest.class_id.in_(own))
    entered = select(Pupil.class_id, Entrant.tournament_id).join(Entrant).where(is_own)
    in_contests = db.session.execute(played.union(set_for)).all()
    contests = _contest_uses(Contest.id.in_({contest_id for _, contest_id in in_contests}))

    uses: dict[int, list[int | None]] = defaultdict(list)
    for class_id, used_at in db.session.execute(own.add_columns(SchoolClass.used_at)):
        uses[class_id].append(used_at)
    for class_id, contest_id in in_contests:
        uses[class_id].append(contests.get(contest_id))
    for class_id, tournament_id in db.session.execute(entered.distinct()):
        uses[class_id].append(tournaments.get(tournament_id))
    return {class_id: _latest(times) for class_id, times in uses.items()}


def _final_uses(organiser_id: int, contests: dict[int, int | None]) -> dict[int, int | None]:
    """A final goes with the last of its divisions."""
    uses: dict[int, list[int | None]] = defaultdict(list)
    for final_id, created_at, contest_id in db.session.execute(
        select(Final.id, Final.created_at, Contest.id)
        .outerjoin(Contest, Contest.final_id == Final.id)
        .where(Final.organiser_id == organiser_id)
    ):
        uses[final_id].append(created_at if contest_id is None else contests.get(contest_id))
    return {final_id: _latest(times) for final_id, times in uses.items()}


def _latest(times: Iterable[int | None]) -> int | None:
    return max(times, key=lambda at: (at is None, at))


def _later_by(days: int, at: int | None) -> int | None:
    return None if at is None else at + days * DAY_MS
