"""The frame around every change to a contest: lock, act, log, work out what is due next."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from sqlalchemy import func, select

from puzzleswiss.models.attempt import Attempt
from puzzleswiss.models.base import db, writing
from puzzleswiss.models.contest import Contest, LogEntry, Pause
from puzzleswiss.models.play import Round
from puzzleswiss.services.contests.schedule import due_at
from puzzleswiss.services.errors import NotFound
from puzzleswiss.services.runtime import runtime

#: A longer silence means that the laptop slept or the server was down.
OUTAGE_MS = 3000
#: After a longer outage the contest stays paused, since the class may have gone.
LONG_OUTAGE_MS = 30_000


@dataclass(frozen=True)
class Act:
    """Who changes a contest, when and why. ``who`` is None for the server and for pupils."""

    now: int
    who: str | None = None
    reason: str = ""


@contextmanager
def changing(contest_id: int, now: int) -> Iterator[Contest]:
    """Hold a contest alone for one transaction."""
    with writing():
        db.session.flush()
        contest = db.session.get(Contest, contest_id, with_for_update=True, populate_existing=True)
        if contest is None:
            raise NotFound
        # A process that is only a worker cannot know whether pupils reach the server.
        is_alive = runtime().serves_pages
        if is_alive and had_outage(contest.alive_at, now):
            _store_outage(contest, now)
        yield contest
        contest.revision += 1
        contest.due_at = due_at(contest)
        if not contest.is_running or contest.is_paused:
            contest.alive_at = None
        elif is_alive or contest.alive_at is None:
            contest.alive_at = max(now, contest.alive_at or 0)


def _store_outage(contest: Contest, now: int) -> None:
    # Anything later was stamped on waking, by a request that the outage had cut in two.
    since = last_sign_of_life(contest, until=(contest.alive_at or 0) + OUTAGE_MS)
    if now - since > LONG_OUTAGE_MS:
        contest.pauses.append(Pause(started_at=since, is_outage=True))
        log(contest, Act(now), "outage")
    elif had_outage(since, now):
        contest.pauses.append(Pause(started_at=since, ended_at=now, is_outage=True))
        log(contest, Act(now), "short_outage", added_ms=now - since)


def log(
    contest: Contest,
    act: Act,
    action: str,
    round_number: int | None = None,
    player_id: int | None = None,
    **details: Any,
) -> None:
    db.session.add(
        LogEntry(
            contest_id=contest.id,
            done_at=act.now,
            who=act.who,
            action=action,
            reason=act.reason,
            round_number=round_number,
            player_id=player_id,
            details=details,
        )
    )


def had_outage(alive_at: int | None, now: int) -> bool:
    return alive_at is not None and now - alive_at > OUTAGE_MS


def last_sign_of_life(contest: Contest, until: int = 2**62) -> int:
    """The latest instant at which anything is known to have happened. No pause may begin sooner."""
    last_play = db.session.execute(
        select(
            *(func.max(at).filter(at <= until) for at in (Attempt.started_at, Attempt.solved_at))
        )
        .join(Round)
        .where(Round.contest_id == contest.id)
    ).one()
    return max(at or 0 for at in (contest.alive_at, *last_play))


def end_pause(contest: Contest, now: int) -> None:
    if contest.is_paused:
        contest.pauses[-1].ended_at = max(now, contest.pauses[-1].started_at)
