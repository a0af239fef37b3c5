"""When a contest next needs the worker."""

from sqlalchemy import func, select

from puzzleswiss.models.attempt import Attempt
from puzzleswiss.models.base import db
from puzzleswiss.models.contest import Contest
from puzzleswiss.models.play import SEAT_AND_ATTEMPT, Round, Seat
from puzzleswiss.models.player import Player
from puzzleswiss.rules.timeline import NORMAL_TIME_PERCENT
from puzzleswiss.services.errors import NotFound

#: Lets answers that arrived in time be stored before the next round is paired. One that is
#: stored later still counts in the table.
CLOSING_GRACE_MS = 300


def latest_round(contest_id: int) -> Round | None:
    """The round in play or about to open; in a finished contest, the last."""
    newest_first = select(Round).filter_by(contest_id=contest_id).order_by(Round.sequence.desc())
    return db.session.scalar(newest_first.limit(1))


def round_of(contest: Contest, round_id: int) -> Round:
    round_ = db.session.get(Round, round_id)
    if round_ is None or round_.contest_id != contest.id:
        raise NotFound
    return round_


def coming_round(contest: Contest, now: int) -> Round | None:
    """The round that is paired but has not opened: there is one in the lead-in and in a break."""
    round_ = latest_round(contest.id)
    return None if round_ is None or has_opened(contest, round_, now) else round_


def has_opened(contest: Contest, round_: Round, now: int) -> bool:
    if round_.closed_at is not None or round_.times.has_opened(contest.timeline.reading(now)):
        return True
    # A request that waited for the lock may have been overtaken by the opening and a Start.
    started = (
        select(Attempt.id).filter_by(round_id=round_.id).where(Attempt.started_at.is_not(None))
    )
    return db.session.scalar(started.limit(1)) is not None


def round_in_play(contest: Contest, now: int) -> Round | None:
    """The round that has opened and is not yet closed."""
    round_ = latest_round(contest.id)
    is_open = round_ is not None and round_.closed_at is None and not coming_round(contest, now)
    return round_ if is_open else None


def due_at(contest: Contest) -> int | None:
    if contest.started_at is None:
        return contest.starts_at
    round_ = latest_round(contest.id)
    if contest.finished_at is not None or round_ is None:
        return None
    end = end_reading(contest, round_)
    end_at = None if end is None else contest.timeline.instant(end)
    return None if end_at is None else end_at + CLOSING_GRACE_MS


def end_reading(contest: Contest, round_: Round) -> int | None:
    """When the round ends on the contest clock, as things stand. None while it is held."""
    usual_end = round_.times.deadline()
    if usual_end is None:
        return None
    most_time = db.session.scalar(
        select(func.max(Seat.time_percent))
        .join(Player)
        .join(Attempt, SEAT_AND_ATTEMPT)
        .where(Seat.round_id == round_.id, Attempt.solve_ms.is_(None), Player.status == "playing")
    )
    if most_time is not None and most_time > NORMAL_TIME_PERCENT:
        return round_.times.deadline(most_time)
    last_solved_at = db.session.scalar(
        select(func.max(Attempt.solved_at)).filter_by(round_id=round_.id)
    )
    if last_solved_at is None:
        return usual_end
    just_after_last_answer = contest.timeline.reading(last_solved_at) + 1
    if most_time is None and contest.ends_when_solved:
        return just_after_last_answer
    return max(usual_end, just_after_last_answer)
