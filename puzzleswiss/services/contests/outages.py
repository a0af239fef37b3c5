"""Signs of life, and what follows when they fail. ``changes`` stores the outage itself."""

from sqlalchemy import or_, select, update

from puzzleswiss.models.attempt import Attempt
from puzzleswiss.models.base import db, writing
from puzzleswiss.models.contest import Contest, Pause
from puzzleswiss.models.play import SEAT_AND_ATTEMPT, Round, Seat
from puzzleswiss.rules.outages import Solve, is_in_doubt
from puzzleswiss.services.contests.changes import (
    LONG_OUTAGE_MS,
    OUTAGE_MS,
    Act,
    changing,
    had_outage,
    log,
)
from puzzleswiss.services.runtime import runtime


def keep_alive(now: int) -> None:
    """Note that the server is up, and deal with each contest for which it has not been."""
    paused_later = select(Pause.contest_id).where(
        Pause.ended_at.is_(None), Pause.started_at > now + OUTAGE_MS
    )
    timed = or_(Contest.alive_at.is_not(None), Contest.id.in_(paused_later))
    contests = db.session.execute(select(Contest.id, Contest.alive_at).where(timed)).all()
    for contest_id, alive_at in contests:
        if alive_at is None or alive_at > now + OUTAGE_MS:
            _move_back(contest_id)
        else:
            come_back(contest_id, alive_at, now)
    if contests:
        with writing():
            free = select(Contest.id).where(Contest.alive_at.between(now - OUTAGE_MS, now))
            free = free.with_for_update(key_share=True, skip_locked=True)
            db.session.execute(
                update(Contest).where(Contest.id.in_(free)).values(alive_at=now),
                execution_options={"synchronize_session": False},
            )


def come_back(contest_id: int, alive_at: int | None, now: int) -> bool:
    """Store the outage that has just ended, if there was one."""
    if not had_outage(alive_at, now):
        return False
    with changing(contest_id, now):
        return True


def level_doubtful_duels(contest: Contest, round_: Round, now: int) -> None:
    """Give both the better time, where an outage could have changed which was faster."""
    outages = [(each.started_at, each.ended_at or now) for each in contest.pauses if each.is_outage]
    if not outages:
        return
    solved = db.session.execute(
        select(Seat, Attempt)
        .join(Attempt, SEAT_AND_ATTEMPT)
        .where(Seat.round_id == round_.id, Attempt.solved_at.is_not(None), ~Attempt.is_corrected)
        .where(Attempt.hints == 0),  # a hint decides its duel, whatever the times
        execution_options={"populate_existing": True},
    )
    waiting: dict[int, tuple[Attempt, Solve]] = {}
    for seat, attempt in solved.all():
        times = (attempt.started_at, attempt.solved_at, attempt.solve_ms)
        solve = Solve._make((*times, seat.time_percent))
        rival, rivals_solve = waiting.setdefault(seat.pair_number, (attempt, solve))
        if is_in_doubt(solve, rivals_solve, outages):
            attempt.solve_ms = rival.solve_ms = min(solve.solve_ms, rivals_solve.solve_ms)
            log(contest, Act(now), "equal_times", round_.number, seat.player_id)


def _move_back(contest_id: int) -> None:
    """The time has been set back while the contest was paused, or the server down.

    Its instants move to before now. For how long the server was down, nobody can tell.
    """
    with writing():
        contest = db.session.get(Contest, contest_id, with_for_update=True, populate_existing=True)
        if contest is None or not contest.is_running:
            return
        now = runtime().config.clock()  # afresh: this process may itself have been frozen
        ahead = (contest.alive_at or contest.pauses[-1].started_at) - now
        if ahead <= OUTAGE_MS:
            return
        ahead += LONG_OUTAGE_MS + 2 * OUTAGE_MS
        of_its_rounds = Attempt.round_id.in_(select(Round.id).filter_by(contest_id=contest_id))
        for rows, instants in (
            (Contest.id == contest_id, (Contest.started_at, Contest.alive_at)),
            (Pause.contest_id == contest_id, (Pause.started_at, Pause.ended_at)),
            (of_its_rounds, (Attempt.started_at, Attempt.solved_at)),
        ):
            earlier = {instant: instant - ahead for instant in instants}
            db.session.execute(update(instants[0].class_).where(rows).values(earlier))
        with changing(contest_id, now):
            pass
