"""How pupils did, by kind of puzzle and over a term. Only rounds in the table count."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from statistics import median
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from sqlalchemy import func, select

from puzzleswiss.genres import ALL_GENRES
from puzzleswiss.genres.protocol import LEVELS
from puzzleswiss.models.attempt import Attempt as AttemptRow
from puzzleswiss.models.base import db
from puzzleswiss.models.contest import Contest
from puzzleswiss.models.player import Player
from puzzleswiss.models.school_class import Membership, Pupil, SchoolClass
from puzzleswiss.services import access
from puzzleswiss.services.contests.state import ContestState, PlayerInfo, load_state
from puzzleswiss.services.people import classes


class Kind(NamedTuple):
    genre: str
    size: int
    level: str | None


class Attempt(NamedTuple):
    kind: Kind
    solve_ms: int | None


class Tally(NamedTuple):
    puzzles: int
    solved: int
    median_ms: int | None
    best_ms: int | None

    @property
    def rate(self) -> float:
        return self.solved / self.puzzles if self.puzzles else 0


@dataclass(frozen=True)
class Outing:
    """One player in one contest."""

    #: The contest's columns.
    contest: Any
    player: PlayerInfo
    place: int
    field_size: int
    points: int
    attempts: Sequence[Attempt]

    @property
    def tally(self) -> Tally:
        return _tally(self.attempts)


class LeagueRow(NamedTuple):
    place: int
    pupil: Pupil
    points: int
    #: By contest id, for the contests played.
    points_in: dict[int, int]
    tally: Tally


def outings_in(state: ContestState) -> list[Outing]:
    """Everyone who played a round, in the table's order. A puzzle never seen is no attempt."""
    rounds = state.counted_rounds
    kinds = {
        id_: Kind(each.genre.key, each.genre.size(each.genre.parse(text)), each.levels[id_])
        for each in rounds
        for id_, text in each.texts.items()
    }
    unseen = select(AttemptRow.round_id, AttemptRow.player_id).filter_by(started_at=None)
    unseen = unseen.filter_by(solve_ms=None).where(AttemptRow.round_id.in_(r.id for r in rounds))
    missed = set(map(tuple, db.session.execute(unseen)))
    outings = []
    for row in state.table:
        attempts = [
            Attempt(kinds[round_.seats[row.player].puzzle_id], game.solve_ms)
            for round_, game in zip(rounds, row.games, strict=True)
            if game and (round_.id, row.player) not in missed
        ]
        if any(row.games):
            player, size = state.players[row.player], len(state.table)
            outings.append(Outing(state.contest, player, row.place, size, row.points, attempts))
    return outings


def outings_of_class(
    school_class: SchoolClass,
    first: date | None = None,
    last: date | None = None,
    *,
    whole_record: bool = False,
) -> list[Outing]:
    """Oldest first, from the contests that started on these days or between them.

    What its pupils played for another class, or before or after their time in this one, counts
    only in their ``whole_record``.
    """
    theirs = select(Player.contest_id, Player.id).join(Contest)
    theirs = theirs.join(Membership, Membership.pupil_id == Player.pupil_id)
    theirs = theirs.where(Membership.class_id == school_class.id)
    if not whole_record:
        meanwhile = Contest.started_at >= func.coalesce(Membership.counts_from, 0)
        if school_class.archived_at:
            meanwhile &= Contest.started_at <= school_class.archived_at
        is_own = Contest.class_id == school_class.id
        theirs = theirs.where(is_own | (Contest.class_id.is_(None) & meanwhile))
    entries = db.session.execute(theirs).all()
    contests = db.session.execute(
        select(Contest.id, Contest.started_at, Contest.time_zone)
        .where(
            Contest.id.in_({contest_id for contest_id, _ in entries}),
            Contest.started_at.is_not(None),
            ~Contest.is_rehearsal,
            # The host of a final keeps its table from the other teachers too.
            ~Contest.hides_table | access.may(school_class.organiser_id, "run", Contest),
        )
        .order_by(Contest.started_at, Contest.id)
    ).all()
    player_ids = {player_id for _, player_id in entries}
    return [
        outing
        for contest_id, started_at, time_zone in contests
        if started_at is not None
        and (first or date.min) <= local_day(started_at, time_zone) <= (last or date.max)
        # Not state_of: old contests would push those in play out of its cache.
        for outing in outings_in(load_state(contest_id))
        if outing.player.id in player_ids
    ]


def local_day(at: int, time_zone: str) -> date:
    return datetime.fromtimestamp(at / 1000, ZoneInfo(time_zone)).date()


def by_kind(outings: Iterable[Outing]) -> dict[Kind, Tally]:
    attempts: dict[Kind, list[Attempt]] = defaultdict(list)
    for outing in outings:
        for attempt in outing.attempts:
            attempts[attempt.kind].append(attempt)
    genres = list(ALL_GENRES)
    levels: list[str | None] = ["started", *LEVELS, None]
    kinds = sorted(attempts, key=lambda k: (genres.index(k.genre), k.size, levels.index(k.level)))
    return {kind: _tally(attempts[kind]) for kind in kinds}


def league(class_id: int, outings: Iterable[Outing], best: int | None = None) -> list[LeagueRow]:
    """Every pupil by points, in all contests or their ``best`` few. Equal points share a place."""
    own: dict[int | None, list[Outing]] = defaultdict(list)
    for outing in outings:
        own[outing.player.pupil_id].append(outing)
    pupils = classes.pupils_of(class_id)
    points = {
        pupil.id: sum(sorted((outing.points for outing in own[pupil.id]), reverse=True)[:best])
        for pupil in pupils
    }
    ranked = sorted(pupils, key=lambda pupil: (-points[pupil.id], pupil.name.casefold()))
    rows: list[LeagueRow] = []
    for position, pupil in enumerate(ranked, start=1):
        place = rows[-1].place if rows and rows[-1].points == points[pupil.id] else position
        points_in = {outing.contest.id: outing.points for outing in own[pupil.id]}
        tally = _tally([attempt for outing in own[pupil.id] for attempt in outing.attempts])
        rows.append(LeagueRow(place, pupil, points[pupil.id], points_in, tally))
    return rows


def _tally(attempts: Sequence[Attempt]) -> Tally:
    times = [attempt.solve_ms for attempt in attempts if attempt.solve_ms is not None]
    middle = round(median(times)) if times else None
    return Tally(len(attempts), len(times), middle, min(times, default=None))
