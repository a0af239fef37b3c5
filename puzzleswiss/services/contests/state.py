"""A read-only picture of one contest, built once per revision and shared by all requests."""

import json
import time
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import blake2b
from operator import attrgetter
from typing import Any, Literal, NamedTuple

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from puzzleswiss.genres import ALL_GENRES, Genre
from puzzleswiss.models.attempt import Attempt
from puzzleswiss.models.base import db, snapshots
from puzzleswiss.models.columns import packed, unpacked
from puzzleswiss.models.contest import Contest, Puzzle
from puzzleswiss.models.play import SEAT_AND_ATTEMPT, Round, Seat
from puzzleswiss.models.player import Player, Status
from puzzleswiss.rules.short_names import NO_NAME, short_names
from puzzleswiss.rules.table import RoundResult, Standing, standings
from puzzleswiss.rules.timeline import RoundTimes, Timeline
from puzzleswiss.services.contests.nicknames import uses_nicknames
from puzzleswiss.services.errors import NotFound
from puzzleswiss.services.runtime import runtime

#: ``waiting`` is the lead-in or a break; ``closing`` lasts from the deadline until the close.
Phase = Literal["lobby", "waiting", "playing", "closing", "finished"]

#: Stands in for the estimate of a teacher's question, which has none.
QUESTION_MS = 60_000
#: A lobby of more players is not counted on their pages, and may lag.
CROWDED_LOBBY = 100
_UNSEEN = {"revision", "due_at", "alive_at", "needs_puzzles", "wall_round_id", "wall_step"}

_SEATS = packed(
    select(
        Seat.pair_number,
        Seat.seed,
        Seat.player_id,
        Attempt.copy_number,
        Seat.time_percent,
        Attempt.puzzle_id,
        Attempt.solve_ms,
        Attempt.hints,
    )
    .join_from(Seat, Attempt, SEAT_AND_ATTEMPT)
    .where(Seat.round_id == bindparam("round"))
    .order_by(Seat.pair_number, Seat.seed)
)


class PlayerInfo(NamedTuple):
    id: int
    name: str
    shown_name: str
    code: str
    session_key: str
    status: Status
    draw: int
    time_percent: int
    school_name: str | None
    school_id: int | None
    pupil_id: int | None
    is_computer: bool
    is_erased: bool
    given_name: str
    chosen_name: str
    browser: str | None
    void_marks: str

    def accepts(self, cookie_key: str) -> bool:
        key, dot, mark = cookie_key.partition(".")
        return key == self.session_key and (dot + mark or ".") not in self.void_marks.split()


_PLAYER = select(*(getattr(Player, name) for name in PlayerInfo._fields)).where(
    Player.contest_id == bindparam("contest")
)
_PLAYERS = packed(_PLAYER.order_by(Player.id))
_CHOSEN = select(Puzzle.round_number, Puzzle.genre).where(
    Puzzle.contest_id == bindparam("contest"), Puzzle.is_chosen
)
_ONE_PLAYER = _PLAYER.where(Player.id == bindparam("player"))


class SeatInfo(NamedTuple):
    opponent: int | None
    pair_number: int
    seed: int
    copy_number: int
    time_percent: int
    puzzle_id: int


@dataclass(frozen=True)
class RoundInfo:
    id: int
    number: int
    times: RoundTimes
    is_closed: bool
    is_void: bool
    is_replay: bool
    repeats: int
    genre: Genre[Any]
    #: Of the puzzle that most players have.
    level: str | None
    puzzle_text: str
    #: By id, the puzzles of the round's attempts.
    texts: Mapping[int, str]
    seats: Mapping[int, SeatInfo]
    pairs: Sequence[tuple[int, int]]
    bye: int | None
    #: Empty until the round is closed: answers in an open round do not raise the revision.
    solve_ms: Mapping[int, int | None]
    hints: Mapping[int, int]
    #: By player, in the friendly style.
    estimate_ms: Mapping[int, int]
    #: By puzzle id.
    levels: Mapping[int, str | None]
    #: Of all that it was made from. A round that has not changed is not made again.
    fingerprint: str

    @property
    def tables(self) -> list[Sequence[int]]:
        return tables_of(self.pairs, self.bye)

    @cached_property
    def result(self) -> RoundResult[int]:
        length_ms = self.times.length_ms
        return RoundResult(
            self.pairs, self.bye, self.solve_ms, length_ms, self.hints, self.estimate_ms
        )

    @cached_property
    def puzzle(self) -> Any:
        return self.genre.parse(self.puzzle_text)

    def puzzle_of(self, player_id: int) -> Any:
        """Their own copy. Someone who sat the round out sees the puzzle that most had."""
        if (seat := self.seats.get(player_id)) is None:
            return self.puzzle
        text, number = key = self.texts[seat.puzzle_id], seat.copy_number
        if key not in self._copies:
            puzzle = self.puzzle if text == self.puzzle_text else self.genre.parse(text)
            self._copies[key] = self.genre.copy_for(puzzle, number)
        return self._copies[key]

    def level_of(self, player_id: int) -> str | None:
        seat = self.seats.get(player_id)
        return self.levels[seat.puzzle_id] if seat else self.level

    @cached_property
    def _copies(self) -> dict[tuple[str, int], Any]:
        return {}


@dataclass(frozen=True)
class ContestState:
    #: The contest's columns. It is a plain row, tied to no database session.
    contest: Any
    timeline: Timeline
    players: Mapping[int, PlayerInfo]
    rounds: Sequence[RoundInfo]
    #: Only in the lobby: by round, the genres of the puzzles that were chosen by hand.
    chosen_genres: Mapping[int | None, str]
    #: On the monotonic clock.
    read_at: float = field(default_factory=time.monotonic, compare=False)

    @property
    def latest(self) -> RoundInfo | None:
        return self.rounds[-1] if self.rounds else None

    @property
    def lacks_players(self) -> bool:
        """A division's coming round has no pair, and so waits."""
        coming = self.latest if self.contest.final_id and not self.contest.finished_at else None
        return coming is not None and coming.times.opens_ms is None and not coming.pairs

    @cached_property
    def outline(self) -> str:
        """Changes with anything on all pupils' pages. Unlike the revision, seldom with a join."""
        columns = [value for name, value in self.contest._asdict().items() if name not in _UNSEEN]
        names: object = min(len(self.playing), CROWDED_LOBBY + 1), self.chosen_genres.get(1)
        if self.rounds:
            names = [(p.id, p.shown_name, p.school_name) for p in self._entrants]
        rounds = [round_.fingerprint for round_ in self.rounds]
        return _fingerprint(columns, self.timeline, names, rounds)[:8]

    @cached_property
    def last_closed(self) -> RoundInfo | None:
        return next((round_ for round_ in reversed(self.rounds) if round_.is_closed), None)

    @cached_property
    def counted_rounds(self) -> list[RoundInfo]:
        return [round_ for round_ in self.rounds if round_.is_closed and not round_.is_void]

    @cached_property
    def playing(self) -> list[PlayerInfo]:
        return [player for player in self.players.values() if player.status == "playing"]

    @cached_property
    def public(self) -> "ContestState":
        """For strangers: whatever the setting, both of a player's names are short or made up."""
        named = [player for player in self.players.values() if player.shown_name != NO_NAME]
        is_made_up = uses_nicknames(self.contest.naming)
        people = [
            (p.name, p.given_name, p.shown_name if is_made_up else p.chosen_name) for p in named
        ]
        short = dict(zip((player.id for player in named), short_names(people), strict=True))
        players = {
            id_: player._replace(name=short.get(id_, NO_NAME), shown_name=short.get(id_, NO_NAME))
            for id_, player in self.players.items()
        }
        return replace(self, players=players)

    @property
    def is_last_round_paired(self) -> bool:
        return bool(self.latest and self.latest.seats and self.latest.number >= self.contest.rounds)

    def is_too_late_to_play(self, now: int) -> bool:
        """For someone who is let in now."""
        return self.is_last_round_paired and self.phase(now) != "waiting"

    @cached_property
    def _entrants(self) -> list[PlayerInfo]:
        """In the order of the draw."""
        seated = set().union(*(round_.seats for round_ in self.rounds))
        is_open = self.contest.finished_at is None and not self.is_last_round_paired
        entrants = [
            player
            for player in self.players.values()
            if player.id in seated or (is_open and player.status in ("playing", "withdrawn"))
        ]
        return sorted(entrants, key=attrgetter("draw"))

    @cached_property
    def table(self) -> list[Standing[int]]:
        results = [round_.result for round_ in self.counted_rounds]
        return standings([player.id for player in self._entrants], results)

    @cached_property
    def positions(self) -> dict[int, int]:
        """Each player's index in ``table``."""
        return {row.player: index for index, row in enumerate(self.table)}

    @cached_property
    def named_rows(self) -> dict[int, Standing[int]]:
        """By player, the rows that every pupil may see: those with points in the upper half.

        Players who share a place are named together, if most of them are in that half.
        """
        if self.contest.shows_whole_table:
            return {row.player: row for row in self.table}
        last = {row.place: position for position, row in enumerate(self.table, start=1)}
        return {
            row.player: row
            for row in self.table
            if row.points and row.place + last[row.place] <= len(self.table) + 1
        }

    @cached_property
    def memo(self) -> dict[Hashable, Any]:
        """For what others work out from this revision, and want to keep for as long as it lasts."""
        return {}

    def standing_of(self, player_id: int) -> Standing[int] | None:
        index = self.positions.get(player_id)
        return None if index is None else self.table[index]

    def round_by_id(self, round_id: int) -> RoundInfo:
        for round_ in self.rounds:
            if round_.id == round_id:
                return round_
        raise NotFound

    def phase(self, now: int) -> Phase:
        if self.contest.finished_at is not None:
            return "finished"
        if self.latest is None:
            return "lobby"
        reading = self.timeline.reading(now)
        if not self.latest.times.has_opened(reading):
            return "waiting"
        return "closing" if self.latest.times.is_over(reading) else "playing"

    def latest_opened(self, now: int) -> RoundInfo | None:
        """The round in play or, in a break, the one just played."""
        return self.last_closed if self.phase(now) == "waiting" else self.latest

    def ms_left(self, now: int, time_percent: int = 100) -> int | None:
        """Until the start, the round's opening or its deadline, whichever comes next."""
        if self.contest.finished_at is not None:
            return None
        if self.latest is None:
            starts_at: int | None = self.contest.starts_at
            return None if starts_at is None else max(0, starts_at - now)
        times, reading = self.latest.times, self.timeline.reading(now)
        target = times.deadline(time_percent) if times.has_opened(reading) else times.opens_ms
        return None if target is None else max(0, target - reading)


def tables_of(pairs: Sequence[Sequence[int]], bye: int | None) -> list[Sequence[int]]:
    """Who sits together: each pair, and then the player with the bye."""
    return [*pairs, *([] if bye is None else [(bye,)])]


def state_of(contest_id: int, revision: int | None = None) -> ContestState:
    """The committed state. Pass the revision if it has just been read."""
    if revision is None:
        revision = _revision(contest_id)
    process = runtime()
    state: ContestState | None = process.states.get(contest_id)
    if state is not None and state.contest.revision >= revision:
        return state
    with process.state_lock:  # one request builds it while the others wait
        state = process.states.get(contest_id)
        if state is None or state.contest.revision < revision:
            # One snapshot, so that no change is seen in part, however quickly they come.
            with Session(snapshots()) as session:
                state = process.states[contest_id] = _load(session, contest_id)
        return state


def load_state(contest_id: int) -> ContestState:
    """The state as this transaction sees it. Never cached, since that may be rolled back."""
    db.session.flush()
    return _load(db.session(), contest_id)


def _load(session: Session, contest_id: int) -> ContestState:
    columns = session.execute(select(Contest.__table__).filter_by(id=contest_id)).first()
    contest = session.get(Contest, contest_id, populate_existing=True)
    if columns is None or contest is None:
        raise NotFound
    players = session.connection().execute(_PLAYERS, {"contest": contest_id}).one()
    by_id = {row[0]: PlayerInfo._make(row) for row in unpacked(players)}
    rounds = session.execute(
        select(Round, Puzzle)
        .join(Round.puzzle)
        .where(Round.contest_id == contest_id)
        .order_by(Round.sequence),
        execution_options={"populate_existing": True},
    ).all()
    earlier: ContestState | None = runtime().states.get(contest_id)
    known = {round_.fingerprint: round_ for round_ in earlier.rounds} if earlier else {}
    infos = [_round_info(session, contest, known, *row) for row in rounds]
    chosen = [] if infos else session.connection().execute(_CHOSEN, {"contest": contest_id}).all()
    return ContestState(columns, contest.timeline, by_id, infos, dict(chosen))


def player_info(contest_id: int, player_id: int) -> PlayerInfo | None:
    row = runtime().direct.first(_ONE_PLAYER, {"contest": contest_id, "player": player_id})
    return PlayerInfo._make(row) if row else None


def _fingerprint(*parts: object) -> str:
    return blake2b(repr(parts).encode(errors="replace"), digest_size=16).hexdigest()


def _revision(contest_id: int) -> int:
    revision = db.session.scalar(select(Contest.revision).filter_by(id=contest_id))
    if revision is None:
        raise NotFound
    return revision


def _round_info(
    session: Session, contest: Contest, known: Mapping[str, RoundInfo], round_: Round, own: Puzzle
) -> RoundInfo:
    seats = tuple(session.connection().execute(_SEATS, {"round": round_.id}).one())
    is_closed, puzzles = round_.closed_at is not None, {own.id: own}
    if others := set(json.loads(seats[5])) - {own.id}:
        found = session.scalars(select(Puzzle).where(Puzzle.id.in_(others)).order_by(Puzzle.id))
        puzzles |= {each.id: each for each in found}
    fingerprint = _fingerprint(
        [getattr(round_, column.name) for column in Round.__table__.columns],
        [(p.id, p.genre, p.text, p.level, p.estimate_ms) for p in puzzles.values()],
        contest.style,
        seats if is_closed else seats[:6],
    )
    if fingerprint in known:
        return known[fingerprint]
    rows = list(unpacked(seats))
    tables: dict[int, list[int]] = defaultdict(list)
    for row in rows:
        tables[row[0]].append(row[2])
    pairs = [(table[0], table[1]) for table in tables.values() if len(table) == 2]
    opponents = dict(pairs) | {second: first for first, second in pairs}
    puzzle = puzzles[Counter(row[5] for row in rows).most_common(1)[0][0]] if others else own
    friendly = rows if contest.style == "friendly" else ()
    return RoundInfo(
        id=round_.id,
        number=round_.number,
        times=round_.times,
        is_closed=is_closed,
        is_void=round_.is_void,
        is_replay=round_.is_replay,
        repeats=round_.repeats,
        genre=ALL_GENRES[puzzle.genre],
        level=puzzle.shown_level,
        puzzle_text=puzzle.text,
        texts={id_: each.text for id_, each in puzzles.items()},
        seats={row[2]: SeatInfo(opponents.get(row[2]), *row[:2], *row[3:6]) for row in rows},
        pairs=pairs,
        bye=next((table[0] for table in tables.values() if len(table) == 1), None),
        solve_ms={row[2]: row[6] for row in rows} if is_closed else {},
        hints={row[2]: row[7] for row in friendly} if is_closed else {},
        estimate_ms={row[2]: puzzles[row[5]].estimate_ms or QUESTION_MS for row in friendly},
        levels={id_: each.shown_level for id_, each in puzzles.items()},
        fingerprint=fingerprint,
    )
