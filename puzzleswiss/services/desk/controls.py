"""The organiser's hand on a running contest: its clock, its rounds and its announcement.

Each action names the state it wants, so doing it twice changes and logs nothing more. All of them
work while the contest is paused.
"""

from sqlalchemy import update

from puzzleswiss.messages import N_, Nn_, UserError
from puzzleswiss.models.attempt import Attempt
from puzzleswiss.models.base import db
from puzzleswiss.models.contest import Contest, Pause
from puzzleswiss.models.play import Round
from puzzleswiss.rules.rounds import MAX_ROUNDS, lead_in_ms
from puzzleswiss.services.contests import progress, seeding
from puzzleswiss.services.contests.changes import Act, changing, end_pause, last_sign_of_life, log
from puzzleswiss.services.contests.contests import playing_count
from puzzleswiss.services.contests.schedule import (
    coming_round,
    latest_round,
    round_in_play,
    round_of,
)
from puzzleswiss.services.typed_text import tidy_line

MAX_ADDED_MINUTES = 60
MAX_ANNOUNCEMENT_LENGTH = 200
#: Long enough for a class's pages to hear that the break is over.
SHORT_NOTICE_MS = 5000
#: The pages of a larger field ask less often, so it gets a whole lead-in.
SHORT_NOTICE_PLAYERS = 500


def pause(contest_id: int, act: Act) -> None:
    with changing(contest_id, act.now) as contest:
        if contest.is_running and not contest.is_paused:
            contest.pauses.append(Pause(started_at=max(act.now, last_sign_of_life(contest))))
            log(contest, act, "pause")


def resume(contest_id: int, act: Act) -> None:
    with changing(contest_id, act.now) as contest:
        if contest.is_paused:
            end_pause(contest, act.now)
            log(contest, act, "resume")


def add_time(contest_id: int, round_id: int, length_ms: int, act: Act) -> None:
    """Lengthen a round to ``length_ms``. Once it is closed its solution is public: too late."""
    with changing(contest_id, act.now) as contest:
        round_ = round_of(contest, round_id)
        added_ms = length_ms - round_.length_ms
        if added_ms <= 0:
            return
        if length_ms > contest.round_ms + MAX_ADDED_MINUTES * 60_000:
            raise UserError(
                Nn_(
                    "A round can get at most %(num)d more minute.",
                    "A round can get at most %(num)d more minutes.",
                ),
                num=MAX_ADDED_MINUTES,
            )
        round_.length_ms = length_ms
        if round_.closed_at is not None or round_.times.is_over(contest.timeline.reading(act.now)):
            raise UserError(
                N_("Round %(number)d had already ended. You can replay it with a new puzzle."),
                number=round_.number,
            )
        # These players have their grids back, and can press Check again.
        too_late = update(Attempt).filter_by(round_id=round_id, verdict="too_late")
        db.session.execute(too_late.values(verdict=None, version=Attempt.version + 1))
        log(contest, act, "add_time", round_.number, added_ms=added_ms)


def end_round(contest_id: int, round_id: int, act: Act) -> None:
    """Close the round in play. The answers so far count."""
    with changing(contest_id, act.now) as contest:
        round_ = round_in_play(contest, act.now)
        if round_ is not None and round_.id == round_id:
            progress.close_round(contest, act.now)
            log(contest, act, "end_round", round_.number)


def set_ends_when_solved(contest_id: int, is_on: bool, act: Act) -> None:
    with changing(contest_id, act.now) as contest:
        if contest.ends_when_solved != is_on:
            contest.ends_when_solved = is_on
            log(contest, act, "end_when_solved" if is_on else "end_on_time")


def set_timed_from_opening(contest_id: int, is_on: bool, act: Act) -> None:
    with changing(contest_id, act.now) as contest:
        if contest.timed_from_opening == is_on:
            return
        if round_in_play(contest, act.now):  # one round's times must all be measured alike
            raise UserError(N_("The timing can only be changed between rounds."))
        contest.timed_from_opening = is_on
        log(contest, act, "time_from_opening" if is_on else "time_from_start")


def hold(contest_id: int, act: Act) -> None:
    """Keep the next round from opening until it is released."""
    with changing(contest_id, act.now) as contest:
        if contest.is_held or contest.finished_at is not None:
            return
        contest.is_held = True
        if coming := coming_round(contest, act.now):
            coming.opens_ms = None
        log(contest, act, "hold")


def release(contest_id: int, act: Act) -> None:
    with changing(contest_id, act.now) as contest:
        if not contest.is_held:
            return
        contest.is_held, contest.wall_round_id = False, None
        if coming := coming_round(contest, act.now):
            coming.opens_ms = progress.after_lead_in(contest, act.now)
            seeding.wait_for_players(contest, coming, act.now)
        log(contest, act, "release")


def skip_break(contest_id: int, round_id: int, act: Act) -> None:
    """Open the coming round in a few seconds."""
    with changing(contest_id, act.now) as contest:
        coming = coming_round(contest, act.now)
        if coming is None or coming.id != round_id or coming.opens_ms is None:
            return
        is_small = playing_count(contest_id) <= SHORT_NOTICE_PLAYERS
        notice_ms = SHORT_NOTICE_MS if is_small else lead_in_ms(contest.break_ms)
        opens_ms = contest.timeline.reading(act.now) + notice_ms
        if opens_ms < coming.opens_ms:
            coming.opens_ms = opens_ms
            log(contest, act, "skip_break", coming.number)


def add_round(contest_id: int, number: int, act: Act) -> None:
    """Add the round of this number after the last. A finished contest starts up again."""
    with changing(contest_id, act.now) as contest:
        latest = latest_round(contest_id)
        if latest is None:
            return
        is_finished = contest.finished_at is not None
        if number != (latest.number if is_finished else contest.rounds or 0) + 1:
            return
        if number > MAX_ROUNDS:
            raise UserError(
                Nn_(
                    "A contest can have at most %(num)d round.",
                    "A contest can have at most %(num)d rounds.",
                ),
                num=MAX_ROUNDS,
            )
        contest.rounds = number
        contest.needs_puzzles = True
        if is_finished:
            if playing_count(contest_id) < 2:
                raise UserError(N_("A contest needs at least two players."))
            progress.go_on_after(contest, latest, progress.after_lead_in(contest, act.now), act.now)
        log(contest, act, "add_round", number)


def make_last_round(contest_id: int, number: int, act: Act) -> None:
    """Finish after the round of this number. A later round that has opened still counts."""
    with changing(contest_id, act.now) as contest:
        latest = latest_round(contest_id)
        if latest is None or not contest.is_running:
            return
        if latest.number > number:  # it closed while the organiser was deciding
            _finish_soonest(contest, latest, act)
        else:
            _end_with(contest, number, act)


def finish_now(contest_id: int, act: Act) -> None:
    """Finish in a break. If the next round has opened meanwhile, it becomes the last."""
    with changing(contest_id, act.now) as contest:
        latest = latest_round(contest_id)
        if latest is not None and contest.is_running:
            _finish_soonest(contest, latest, act)


def announce(contest_id: int, typed: str, act: Act) -> None:
    """Show a line on every screen. An empty one takes it down."""
    text = tidy_line(typed, "text", MAX_ANNOUNCEMENT_LENGTH)
    with changing(contest_id, act.now) as contest:
        if contest.announcement != text:
            contest.announcement = text
            # The words stay out of the log, since they may name a pupil.
            log(contest, act, "announce" if text else "clear_announcement")


def _end_with(contest: Contest, number: int, act: Act) -> None:
    if number < (contest.rounds or 0):
        contest.rounds = number
        log(contest, act, "last_round", number)


def _finish_soonest(contest: Contest, latest: Round, act: Act) -> None:
    if coming_round(contest, act.now) is None:
        _end_with(contest, latest.number, act)
        return
    db.session.delete(latest)
    played = latest_round(contest.id)
    if played is None:
        raise UserError(N_("No round has been played yet."))
    contest.rounds = played.number
    progress.finish(contest, act.now)
    log(contest, act, "finish")
