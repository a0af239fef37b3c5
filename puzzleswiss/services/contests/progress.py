"""Moving a contest on: start, close a round, pair the next, finish."""

from sqlalchemy import or_, select

from puzzleswiss.messages import N_, UserError
from puzzleswiss.models.base import db, writing
from puzzleswiss.models.contest import Contest
from puzzleswiss.models.play import Round
from puzzleswiss.rules.rounds import lead_in_ms
from puzzleswiss.services.contests import outages, puzzles, seeding
from puzzleswiss.services.contests.changes import Act, changing, end_pause, log
from puzzleswiss.services.contests.contests import playing_count, rounds_for
from puzzleswiss.services.contests.schedule import (
    CLOSING_GRACE_MS,
    due_at,
    end_reading,
    latest_round,
)
from puzzleswiss.services.runtime import runtime

#: A set start that the server was away for is missed after this long: the class may have gone.
LATEST_START_MS = 300_000


def start(contest_id: int, act: Act) -> None:
    puzzles.stock(contest_id, up_to=1)
    with changing(contest_id, act.now) as contest:
        if contest.started_at is not None:
            return
        if playing_count(contest_id) < 2:
            raise UserError(N_("A contest needs at least two players. Wait for more to join."))
        _begin(contest, act)


def advance(contest_id: int, now: int) -> None:
    """Do what is due. Calling it early, late, twice or from two workers at once is harmless."""
    with writing():
        contest = db.session.get(Contest, contest_id, with_for_update=True)
        if contest is None:
            return
        # Only looking must not raise the revision: it may happen after every right answer.
        contest.due_at = due_at(contest)
        if contest_id in due_contests(now, contest_id):
            with changing(contest_id, now):
                if _has_come(due_at(contest), now):  # an outage may have moved the deadline
                    _move_on(contest, now)


def due_contests(now: int, only_id: int | None = None) -> dict[int, int | None]:
    """The contests for which ``advance`` has work, each with the time it fell due."""
    due = select(Contest.id, Contest.due_at).where(Contest.due_at <= now)
    if not runtime().serves_pages:  # the pages may be down, and then the deadline will move
        was_up = Contest.alive_at >= Contest.due_at - CLOSING_GRACE_MS
        due = due.where(or_(Contest.alive_at.is_(None), was_up))
    return dict(db.session.execute(due.filter_by(id=only_id) if only_id else due).all())


def close_round(contest: Contest, now: int) -> None:
    """Close the latest round, then pair the next or finish. The caller holds the contest."""
    round_ = latest_round(contest.id)
    assert round_ is not None and round_.closed_at is None
    end = stop_round(contest, round_, now)
    # A late worker eats into the break, but leaves time to read who one's opponent is.
    notice_ms = lead_in_ms(contest.break_ms // 2)
    opens_ms = max(end + contest.break_ms, contest.timeline.reading(now) + notice_ms)
    go_on_after(contest, round_, opens_ms, now)


def stop_round(contest: Contest, round_: Round, now: int) -> int:
    """Close an open round, early if it still has time left. Returns the reading at its end."""
    end = end_reading(contest, round_)
    assert end is not None
    round_.cut_ms = min(end, contest.timeline.reading(now))
    round_.closed_at, contest.wall_round_id = now, None
    outages.level_doubtful_duels(contest, round_, now)
    return round_.cut_ms


def go_on_after(contest: Contest, closed: Round, opens_ms: int, now: int) -> None:
    # A division that is short of players waits for its host: a school may yet come back.
    can_go_on = contest.final_id is not None or playing_count(contest.id) >= 2
    if closed.number < (contest.rounds or 0) and can_go_on:
        contest.finished_at = None
        coming = seeding.add_round(contest, closed.number + 1, opens_ms, now)
        seeding.seat_players(contest, coming, now)
    else:
        finish(contest, now)


def after_lead_in(contest: Contest, now: int) -> int:
    """The reading at which a round opens if it is called now."""
    return contest.timeline.reading(now) + lead_in_ms(contest.break_ms)


def finish(contest: Contest, now: int) -> None:
    contest.finished_at = now
    contest.is_held, contest.wall_round_id = False, None
    end_pause(contest, now)


def _has_come(due: int | None, now: int) -> bool:
    return due is not None and due <= now


def _move_on(contest: Contest, now: int) -> None:
    if contest.started_at is not None:
        close_round(contest, now)
    elif playing_count(contest.id) >= 2 and now - (contest.starts_at or now) <= LATEST_START_MS:
        _begin(contest, Act(now))
    else:
        # Starting as soon as a second player came would shut out the rest of the class.
        contest.starts_at = None
        contest.missed_start = True


def _begin(contest: Contest, act: Act) -> None:
    contest.rounds = rounds_for(contest, playing_count(contest.id), act.now)
    contest.started_at = act.now
    contest.missed_start = False
    puzzles.follow_plan(contest)
    first = seeding.add_round(contest, 1, lead_in_ms(contest.break_ms), act.now)
    seeding.seat_players(contest, first, act.now)
    log(contest, act, "start")
