"""Walking the class through a closed round's puzzle on the wall."""

from sqlalchemy import update

from puzzleswiss.genres import frames
from puzzleswiss.genres.kinds import fingerprint
from puzzleswiss.messages import N_, UserError
from puzzleswiss.models.base import db, writing
from puzzleswiss.models.contest import Contest
from puzzleswiss.services.contests.changes import Act
from puzzleswiss.services.contests.state import ContestState, RoundInfo, state_of
from puzzleswiss.services.desk import controls


def can_walk(state: ContestState, round_: RoundInfo, now: int) -> bool:
    """Only while nobody is solving, and not if the same puzzle is about to be played."""
    return (
        round_.is_closed
        and state.phase(now) in ("waiting", "finished")
        and all(each.is_closed or _print(each) != _print(round_) for each in state.rounds)
    )


def on_wall(state: ContestState, contest: Contest, now: int) -> tuple[RoundInfo, int] | None:
    """The round and the step. ``contest`` is the fresh row, since a step raises no revision."""
    round_ = next((each for each in state.rounds if each.id == contest.wall_round_id), None)
    is_still = contest.is_held or contest.finished_at is not None
    if round_ and is_still and can_walk(state, round_, now):
        return round_, contest.wall_step or 0
    return None


def show(contest_id: int, round_id: int, step: int, act: Act) -> None:
    """The next round is held meanwhile, so that it cannot open in the middle of a sentence."""
    state = state_of(contest_id)
    round_ = state.round_by_id(round_id)
    if not can_walk(state, round_, act.now):
        raise UserError(N_("A solution can go on the projector only between rounds."))
    if not state.contest.is_held and state.contest.finished_at is None:
        controls.hold(contest_id, act)
    last = len(frames.of_solution(round_.genre, round_.puzzle)) - 1
    _put(contest_id, round_id, max(0, min(step, last)))


def stop(contest_id: int, act: Act) -> None:
    _put(contest_id, None, None)


def _put(contest_id: int, round_id: int | None, step: int | None) -> None:
    # Pupils see nothing of it, so their pages need not all be drawn again.
    with writing():
        contest = update(Contest).filter_by(id=contest_id)
        db.session.execute(contest.values(wall_round_id=round_id, wall_step=step))


def _print(round_: RoundInfo) -> str:
    return fingerprint(round_.genre.key, round_.puzzle_text)
