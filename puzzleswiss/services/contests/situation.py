"""Where one player stands right now. Reading it writes nothing."""

import time
from dataclasses import dataclass
from typing import Literal, NamedTuple

from sqlalchemy import and_, bindparam, func, select
from sqlalchemy.orm import aliased
from werkzeug.utils import cached_property  # Python 3.11's own has one lock for all instances

from puzzleswiss.models.attempt import Attempt, Verdict
from puzzleswiss.models.base import db
from puzzleswiss.models.contest import Contest
from puzzleswiss.models.play import Round
from puzzleswiss.rules.race import Race, Runner, ms_until_beaten, race
from puzzleswiss.rules.table import Game
from puzzleswiss.rules.timeline import comparable_ms
from puzzleswiss.services.contests import presence
from puzzleswiss.services.contests.state import (
    CROWDED_LOBBY,
    ContestState,
    PlayerInfo,
    RoundInfo,
    SeatInfo,
    player_info,
    state_of,
)
from puzzleswiss.services.runtime import runtime

LOBBY_LAG_SECONDS = 1

Stage = Literal[
    "lobby", "outside", "paused", "waiting", "ready", "solving", "done", "time_up", "finished"
]


class Progress(NamedTuple):
    """The changing part of an attempt."""

    started_at: int | None = None
    solve_ms: int | None = None
    checks: int | None = None
    verdict: Verdict | None = None
    entries: str | None = None
    notes: str | None = None
    previous_entries: str | None = None
    worked_at: int | None = None
    version: int | None = None
    id: int | None = None
    hints: int | None = None
    hinted_entries: str | None = None
    hint_stage: int | None = None


class Rival(NamedTuple):
    """All that is read of the opponent's attempt, so that no page can give away a cell."""

    started_at: int | None = None
    solve_ms: int | None = None
    hints: int | None = None


_rival = aliased(Attempt)
_RIVAL = [getattr(_rival, name) for name in Rival._fields]
_IS_RIVAL = and_(_rival.player_id == bindparam("rival"), _rival.round_id == bindparam("round"))
_RIVAL_ALONE = select(*_RIVAL).where(_IS_RIVAL)
PROGRESS = [getattr(Attempt, name) for name in Progress._fields]
_LATEST_ROUND = select(func.max(Round.id)).where(Round.contest_id == bindparam("contest"))
_REVISION_AND_PROGRESS = (
    select(Contest.revision, Attempt.round_id, *PROGRESS, *_RIVAL)
    .select_from(Contest)
    .outerjoin(
        Attempt,
        and_(
            Attempt.player_id == bindparam("player"),
            Attempt.round_id == _LATEST_ROUND.scalar_subquery(),
        ),
    )
    .outerjoin(_rival, _IS_RIVAL)
    .where(Contest.id == bindparam("contest"))
)


@dataclass(frozen=True)
class Situation:
    state: ContestState
    player: PlayerInfo
    #: In the latest round.
    progress: Progress
    now: int
    #: None if it was not read along with ``progress``.
    rival: Rival | None = None

    @property
    def round(self) -> RoundInfo | None:
        return self.state.latest

    @property
    def seat(self) -> SeatInfo | None:
        return self.round.seats.get(self.player.id) if self.round else None

    @property
    def opponent(self) -> PlayerInfo | None:
        seat = self.seat
        return self.state.players[seat.opponent] if seat and seat.opponent is not None else None

    @cached_property
    def crowd(self) -> int:
        return presence.crowd(runtime().config.clock())  # ``now`` may be when the break will end

    @cached_property
    def ms_left(self) -> int | None:
        return self.state.ms_left(self.now, self.seat.time_percent if self.seat else 100)

    @cached_property
    def stage(self) -> Stage:
        phase = self.state.phase(self.now)
        if phase == "finished" and self.player.status != "removed":
            return "finished"
        if self.player.status != "playing":
            return "outside"
        if phase == "lobby":
            return "lobby"
        if self.state.timeline.is_paused(self.now):
            return "paused"
        if phase == "waiting" or self.seat is None:
            return "waiting"
        if self.progress.solve_ms is not None:
            return "done"
        if not self.ms_left:
            return "time_up"
        return "ready" if self.progress.started_at is None else "solving"

    @cached_property
    def race(self) -> Race | None:
        """None without an opponent, or outside the round."""
        if not (self._runners and self.round):
            return None
        # After an outage the close may yet count two times as equal.
        timeline, opens_ms = self.state.timeline, self.round.times.opens_ms or 0
        ends = (timeline.reading(end or self.now) for _, end in timeline.outages)
        return race(*self._runners, trust_times=all(end < opens_ms for end in ends))

    @property
    def ms_until_decided(self) -> int | None:
        """At the soonest, if one has solved and the other's running time will decide the duel."""
        if self._runners is None:
            return None
        own, other = self._runners
        return ms_until_beaten(*((other, own) if self.stage == "done" else (own, other)))

    @cached_property
    def _runners(self) -> tuple[Runner, Runner] | None:
        round_, seat = self.round, self.seat
        is_on = self.stage in ("ready", "solving", "done")
        if not is_on or round_ is None or seat is None or seat.opponent is None:
            return None
        if (rival := self.rival) is None:
            ids = {"rival": seat.opponent, "round": round_.id}
            rival = Rival(*(runtime().direct.first(_RIVAL_ALONE, ids) or ()))
        reading, opens_ms = self.state.timeline.reading, round_.times.opens_ms or 0

        def runner(attempt: Progress | Rival, percent: int) -> Runner:
            running_ms = None
            if attempt.started_at is not None:
                from_opening = self.state.contest.timed_from_opening
                since = opens_ms if from_opening else reading(attempt.started_at)
                running_ms = comparable_ms(reading(self.now) - since, percent)
            return Runner(running_ms, attempt.solve_ms, bool(attempt.hints))

        other = runner(rival, round_.seats[seat.opponent].time_percent)
        return runner(self.progress, seat.time_percent), other

    @cached_property
    def last_games(self) -> tuple[Game[int], Game[int] | None] | None:
        """The player's and the opponent's side of the round just closed, if it counts."""
        row, closed = self.state.standing_of(self.player.id), self.state.last_closed
        if row is None or closed is None or closed.is_void or row.games[-1] is None:
            return None
        own = row.games[-1]
        other = None if own.opponent is None else self.state.standing_of(own.opponent)
        return own, other.games[-1] if other else None

    def progress_in(self, round_id: int) -> Progress:
        return progress_of(self.player.id, round_id)


def progress_of(player_id: int, round_id: int) -> Progress:
    own_seat = select(*PROGRESS).filter_by(player_id=player_id, round_id=round_id)
    return Progress(*(db.session.execute(own_seat).first() or ()))


def situation_of(contest_id: int, player_id: int, session_key: str, now: int) -> Situation | None:
    """None if the player or the contest is gone, or the player was signed out."""
    process = runtime()
    known: ContestState | None = process.states.get(contest_id)
    latest = known.latest if known else None
    seat = latest.seats.get(player_id) if latest else None
    # The opponent as last known, so that one query reads both.
    ids = {"contest": contest_id, "player": player_id, "round": latest and latest.id}
    row = process.direct.first(_REVISION_AND_PROGRESS, ids | {"rival": seat and seat.opponent})
    if row is None:
        return None
    revision, round_id, *progress = row[: -len(_RIVAL)]
    if known and round_id is None and known.contest.revision < revision and _is_filling(known):
        state, player = known, player_info(contest_id, player_id)
    else:
        state = state_of(contest_id, revision)
        player = state.players.get(player_id)
    if player is None or not player.accepts(session_key):
        return None
    # The shared state may be a moment newer than the row, and have a newer round.
    is_current = state.latest is not None and state.latest.id == round_id
    rival = Rival._make(row[-len(_RIVAL) :]) if state is known else None
    return Situation(state, player, Progress(*progress) if is_current else Progress(), now, rival)


def _is_filling(state: ContestState) -> bool:
    """A crowded lobby may be a moment out of date, or each join would read every player again."""
    is_recent = time.monotonic() - state.read_at < LOBBY_LAG_SECONDS
    return is_recent and not state.rounds and len(state.playing) > CROWDED_LOBBY
