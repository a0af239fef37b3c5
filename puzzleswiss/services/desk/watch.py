"""What the organiser keeps an eye on: who is working, who has gone, and who was oddly quick."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from statistics import median
from typing import Literal, NamedTuple

from sqlalchemy import func, select

from puzzleswiss.genres.board import BLANK
from puzzleswiss.genres.grid import GridGenre
from puzzleswiss.genres.question import QUESTION
from puzzleswiss.models.attempt import Attempt, Verdict
from puzzleswiss.models.base import db
from puzzleswiss.models.contest import LogEntry, Puzzle
from puzzleswiss.models.play import SEAT_AND_ATTEMPT, Seat
from puzzleswiss.models.player import Player
from puzzleswiss.rules.timeline import NORMAL_TIME_PERCENT
from puzzleswiss.services.contests import presence
from puzzleswiss.services.contests.state import ContestState, PlayerInfo, RoundInfo

GONE_MS = 90_000
#: Longer, since a waiting pupil's screen may sleep, and a warm-up without script sends nothing.
GONE_FROM_LOBBY_MS = 300_000
#: A page without script loads once after Start, and once more when a pause ends.
LOAD_AFTER_START_MS = 3000
LOAD_AFTER_PAUSE_MS = 15_000

#: Nobody reads and fills in a puzzle sooner than this, or this many times faster than the median.
FASTEST_PLAUSIBLE_MS = 3000
FASTEST_PLAUSIBLE_RATIO = 4
TIMES_FOR_A_MEDIAN = 5

#: A player is stuck whose grid has not changed for this long, or after this many wrong Checks.
STUCK_MS = 60_000
STUCK_CHECKS = 3

Activity = Literal["waiting", "solving", "stuck", "done", "unsolved", "offline", "withdrawn"]


class Work(NamedTuple):
    """What one player did in one round."""

    started_at: int | None = None
    solved_at: int | None = None
    solve_ms: int | None = None
    checks: int = 0
    verdict: Verdict | None = None
    is_corrected: bool = False
    entries: str = ""
    worked_at: int | None = None
    hints: int = 0


def work_in(round_id: int) -> dict[int, Work]:
    columns = (getattr(Attempt, name) for name in Work._fields)
    seated = select(Seat.player_id, *columns).join_from(Seat, Attempt, SEAT_AND_ATTEMPT)
    rows = db.session.execute(seated.where(Seat.round_id == round_id))
    return {player_id: Work(*work) for player_id, *work in rows}


def solved_count(round_id: int) -> int:
    return db.session.scalar(select(func.count(Attempt.solve_ms)).filter_by(round_id=round_id)) or 0


def gone_from_lobby(state: ContestState, now: int) -> list[PlayerInfo]:
    """Those who count as here, but whose devices are silent. A school checks its own pupils in."""
    since, seen = now - GONE_FROM_LOBBY_MS, presence.last_seen(state.contest.id)
    early = select(Player.id).filter_by(contest_id=state.contest.id, school_id=None)
    ids = set(db.session.scalars(early.where(~Player.is_computer, Player.joined_at < since)))
    return [each for each in state.playing if each.id in ids and seen.get(each.id, 0) < since]


def waiting_to_be_let_in(state: ContestState, now: int) -> list[PlayerInfo]:
    """Latecomers, and anyone withdrawn from the lobby whose page has woken and asks for a hand."""
    logged = select(LogEntry.player_id).filter_by(contest_id=state.contest.id, action="withdraw")
    expected = {p.id for p in state.players.values() if p.status == "expected" and not p.school_id}
    away = expected.intersection(db.session.scalars(logged))
    seen = presence.last_seen(state.contest.id) if away else {}
    back = {id_ for id_ in away if now - seen.get(id_, 0) < presence.QUIET_AFTER_MS}
    return [each for each in state.players.values() if each.status == "late" or each.id in back]


def on_extra_time(state: ContestState, now: int) -> list[PlayerInfo]:
    """Those for whom the round is still open, after its usual deadline."""
    if state.latest is None or state.phase(now) != "closing":
        return []
    work = work_in(state.latest.id)
    return [
        state.players[id_]
        for id_, seat in state.latest.seats.items()
        if state.ms_left(now, seat.time_percent)
        and work[id_].solve_ms is None
        and state.players[id_].status == "playing"
    ]


def room_ms_left(state: ContestState, now: int) -> int | None:
    """What the desk and the projector count down: in extra time, the last player's."""
    percents = [state.rounds[-1].seats[each.id].time_percent for each in on_extra_time(state, now)]
    return state.ms_left(now, max(percents, default=NORMAL_TIME_PERCENT))


def implausibly_fast(work: Mapping[int, Work], round_: RoundInfo | None = None) -> list[int]:
    """The players whose times deserve a second look, fastest first."""
    if round_ and round_.genre is QUESTION:  # a pupil may simply know the answer
        return []
    times = {id_: each.solve_ms for id_, each in work.items() if each.solve_ms is not None}
    estimates = round_.estimate_ms if round_ else {}  # friendly pairs have different puzzles
    paces = {id_: ms / estimates.get(id_, 1) for id_, ms in times.items()}
    usual = median(paces.values()) if len(times) >= TIMES_FOR_A_MEDIAN else 0
    fast = [
        id_
        for id_, ms in times.items()
        if (ms < FASTEST_PLAUSIBLE_MS or paces[id_] < usual / FASTEST_PLAUSIBLE_RATIO)
        and not (work[id_].is_corrected or work[id_].hints)
    ]
    return sorted(fast, key=times.__getitem__)


def next_puzzle(state: ContestState, now: int) -> Puzzle | None:
    """The puzzle of the next round to open, once it has been made."""
    if state.latest is None or state.contest.finished_at is not None:
        return None
    number = state.latest.number + (state.phase(now) != "waiting")
    if number > state.contest.rounds:
        return None
    ready = select(Puzzle).filter_by(contest_id=state.contest.id, round_number=number)
    return db.session.scalar(ready)


def log_of(contest_id: int) -> list[LogEntry]:
    newest_first = select(LogEntry).filter_by(contest_id=contest_id).order_by(LogEntry.id.desc())
    return list(db.session.scalars(newest_first))


@dataclass(frozen=True)
class Watch:
    """The players of a contest that has started, as they are at one moment."""

    state: ContestState
    now: int

    @cached_property
    def work(self) -> dict[int, Work]:
        """In the latest round."""
        return work_in(self.state.rounds[-1].id)

    def activity(self, player_id: int) -> Activity:
        player, work = self.state.players[player_id], self.work.get(player_id, Work())
        if work.solve_ms is not None:
            return "done"
        if player.status != "playing":
            return "withdrawn"
        if self._silence_ms(player) > presence.QUIET_AFTER_MS and not self._may_lack_script(
            player_id, work
        ):
            return "offline"
        seat = self.state.rounds[-1].seats.get(player_id)
        is_closing = self.state.phase(self.now) == "closing"
        if seat and is_closing and not self.state.ms_left(self.now, seat.time_percent):
            return "unsolved"
        if work.started_at is None:
            return "waiting"
        return "stuck" if self._is_stuck(player, work) else "solving"

    def percent_right(self, player_id: int) -> int | None:
        """How much of the solution is on the player's grid. None where there is no grid."""
        round_, entries = self.state.rounds[-1], self.work[player_id].entries
        genre, puzzle = round_.genre, round_.puzzle_of(player_id)
        if not isinstance(genre, GridGenre):
            return None
        if not entries:
            return 0
        if (key := ("to fill", genre.key, puzzle)) not in self.state.memo:
            solution, given = (
                genre.solution(puzzle),
                {*genre.fixed(puzzle), *genre.followers(puzzle)},
            )
            may_skip = "0" if genre.check(puzzle, solution.replace("0", BLANK)) else BLANK
            free = [(slot, value) for slot, value in enumerate(solution) if slot not in given]
            self.state.memo[key] = free, may_skip
        free, may_skip = self.state.memo[key]
        # A slot that may stay blank counts only when it is filled wrongly.
        marks = [
            entries[slot] == value
            for slot, value in free
            if value != may_skip or entries[slot] not in (BLANK, may_skip)
        ]
        return 100 * sum(marks) // max(1, len(marks))

    @property
    def stuck(self) -> list[int]:
        return [id_ for id_ in self.state.rounds[-1].seats if self.activity(id_) == "stuck"]

    def _is_stuck(self, player: PlayerInfo, work: Work) -> bool:
        if player.is_computer or self.state.timeline.is_paused(self.now):
            return False
        if work.verdict == "wrong" and work.checks >= STUCK_CHECKS:
            return True
        changed_at = max(work.started_at or 0, work.worked_at or 0, self._running_since)
        # Until the page has been heard from, its work may be going on unsent.
        return self._last_seen.get(player.id, 0) - changed_at >= STUCK_MS

    @property
    def offline_count(self) -> int:
        return sum(self.activity(id_) == "offline" for id_ in self.state.rounds[-1].seats)

    @cached_property
    def gone(self) -> list[PlayerInfo]:
        """Those long silent, and those who let two rounds in a row go by without a Start."""
        if self.state.timeline.is_paused(self.now):  # lids are shut during a fire alarm
            return []
        recent = [round_.id for round_ in self.state.counted_rounds[-2:]]
        idle = set(
            db.session.scalars(
                select(Seat.player_id)
                .join(Attempt, SEAT_AND_ATTEMPT)
                .where(Seat.round_id.in_(recent), Attempt.started_at.is_(None))
                .group_by(Seat.player_id)
                .having(func.count() == 2)
            )
        )
        return [
            player
            for player in self.state.playing
            if self.work.get(player.id, Work()).started_at is None
            and player.id not in self._still_on_last_grid
            and (player.id in idle or self._silence_ms(player) > GONE_MS)
        ]

    @cached_property
    def _still_on_last_grid(self) -> set[int]:
        """Those who may be solving without script, and so not know that the round has ended."""
        closed = self.state.last_closed
        if closed is None:
            return set()
        if self.state.timeline.reading(self.now) - (closed.times.cut_ms or 0) > GONE_MS:
            return set()
        return {
            player_id
            for player_id, work in work_in(closed.id).items()
            if work.solve_ms is None and self._may_lack_script(player_id, work)
        }

    @cached_property
    def _last_seen(self) -> dict[int, int]:
        return presence.last_seen(self.state.contest.id)

    @cached_property
    def _running_since(self) -> int:
        timeline = self.state.timeline
        return max([timeline.started_at, *(end for _, end in timeline.pauses if end)])

    def _silence_ms(self, player: PlayerInfo) -> int:
        """Counted from the last pause at most, since a restart forgets who was seen."""
        if player.is_computer:
            return 0
        return self.now - max(self._last_seen.get(player.id, 0), self._running_since)

    def _may_lack_script(self, player_id: int, work: Work) -> bool:
        """Without script a solver sends nothing, so silence after a page load means nothing."""
        if work.started_at is None:
            return False
        seen_at = self._last_seen.get(player_id, 0)
        has_paused = self._running_since > work.started_at
        return (
            work.checks > 0
            or seen_at <= work.started_at + LOAD_AFTER_START_MS
            or (has_paused and seen_at <= self._running_since + LOAD_AFTER_PAUSE_MS)
        )
