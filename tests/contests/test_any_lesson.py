"""Whatever pupils, the teacher and the clock do, in whatever order, a contest stays sound."""

from collections import Counter
from contextlib import suppress

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)
from sqlalchemy import select

from puzzleswiss.messages import UserError
from puzzleswiss.models.base import db
from puzzleswiss.models.play import Round, Seat
from puzzleswiss.rules import standings_from_record
from puzzleswiss.services.attempts import play
from puzzleswiss.services.contests import enrolment, progress
from puzzleswiss.services.contests.record import record_of
from puzzleswiss.services.contests.state import load_state
from puzzleswiss.services.desk import controls, corrections, players
from puzzleswiss.services.errors import NotFound
from tests.school import School

pytestmark = pytest.mark.both_databases

ROUND_MS, BREAK_MS = 60_000, 20_000
PICK = st.integers(0, 20)
SPANS = st.sampled_from([1, 300, 5000, 15_000, 20_000, 45_000, 60_000, 80_000])
PLAIN_CONTROLS = [
    controls.pause,
    controls.resume,
    controls.resume,
    controls.hold,
    controls.release,
    controls.finish_now,
]


class Lesson(RuleBasedStateMachine):
    def __init__(self, app, style):
        super().__init__()
        self.style = style
        self.school = School(app)
        self.contest = None
        #: By round and player: the contest clock at Start, and the time that should count.
        self.starts = {}
        self.times = {}
        self.hinted = set()

    @property
    def state(self):
        return self.contest.state

    @property
    def reading(self):
        return self.state.timeline.reading(self.school.now)

    def pick(self, options, number):
        options = list(options)
        return options[-1 - number % len(options)]

    def teacher(self, service, *values):
        """Press twice. Whether it is done or refused, the second press must change nothing."""
        outcomes = []
        for _ in range(2):
            with suppress(UserError):
                self.school.call(service, self.contest.id, *values, self.school.act())
            state = self.state
            columns = state.contest._asdict() | {"revision": None}
            outcomes.append((columns, state.timeline, state.players, state.rounds))
        assert outcomes[0] == outcomes[1]

    @initialize(size=st.integers(2, 7), rule=st.sampled_from(["closest", "dutch"]))
    def begin(self, size, rule):
        self.contest = self.school.contest(
            players=size,
            round_ms=ROUND_MS,
            break_ms=BREAK_MS,
            rounds=4,
            pairing_rule=rule,
            style=self.style,
        ).start()

    @rule(ms=SPANS, worker=st.sampled_from([True, True, False]))
    def time_passes(self, ms, worker):
        self.school.wait(ms, worker)

    @rule()
    def laptop_sleeps(self):
        before, was_running = self.reading, self.state.contest.finished_at is None
        self.school.sleep(600_000)
        self.school.call(progress.advance, self.contest.id, self.school.now)
        assert not was_running or self.reading == before

    @rule(
        who=st.lists(PICK, min_size=1, max_size=4),
        thinking=SPANS,
        solves=st.booleans(),
        hints=st.integers(0, 2),
    )
    def pupils_play(self, who, thinking, solves, hints):
        if self.state.phase(self.school.now) == "waiting":
            self.school.wait(BREAK_MS)
        seated = [self.state.players[id_] for id_ in sorted(self.state.latest.seats)]
        chosen = [self.pick(seated, number) for number in who if seated]
        for player in chosen:
            self.press_start(player)
        for player in chosen[:hints]:
            self.press_hint(player)
        self.school.wait(thinking // 4)
        for player in chosen if solves else ():
            if player.id in self.state.latest.seats:
                self.press_check(player)

    def may_play(self, player):
        state, now = self.state, self.school.now
        is_open = state.phase(now) == "playing" and not state.timeline.is_paused(now)
        return is_open and player.status == "playing"

    def press_start(self, player):
        if self.may_play(player):
            self.starts.setdefault((self.state.latest.id, player.id), self.reading)
        with suppress(NotFound):
            self.school.call(play.start, self.contest.turn(player.name))

    def press_hint(self, player):
        seat = (self.state.latest.id, player.id)
        if self.style == "friendly" and self.may_play(player) and seat not in self.times:
            self.hinted.add(seat)
        with suppress(NotFound):
            self.school.call(play.save, self.contest.turn(player.name), {"hint": "0.0"})

    def press_check(self, player):
        round_ = self.state.latest
        seat = (round_.id, player.id)
        if self.may_play(player) and seat in self.starts:
            from_opening = self.state.contest.timed_from_opening
            began = round_.times.opens_ms if from_opening else self.starts[seat]
            self.times.setdefault(seat, self.reading - began)
        with suppress(NotFound):
            turn = self.contest.turn(player.name)
            self.school.call(play.check, turn, self.contest.answer(player.name))

    @rule()
    def latecomer_knocks(self):
        with suppress(UserError):
            name = f"P{len(self.state.players) + 1}"
            self.school.call(enrolment.join, self.contest.id, name, self.school.now)

    @rule(move=st.sampled_from([players.admit, players.withdraw, players.bring_back]), who=PICK)
    def field_changes(self, move, who):
        before = {row.player: row.points for row in self.state.table}
        self.teacher(move, self.pick(self.state.players, who))
        assert all(row.points == before.get(row.player, 0) for row in self.state.table)

    @rule(control=st.sampled_from(PLAIN_CONTROLS))
    def clock_is_steered(self, control):
        self.teacher(control)

    @rule(control=st.sampled_from([controls.end_round, controls.skip_break]))
    def hurry(self, control):
        self.teacher(control, self.state.latest.id)

    @rule()
    def add_time(self):
        round_ = self.state.latest
        self.teacher(controls.add_time, round_.id, round_.times.length_ms + 30_000)

    @rule(
        switch=st.sampled_from([controls.set_ends_when_solved, controls.set_timed_from_opening]),
        is_on=st.booleans(),
    )
    def flip(self, switch, is_on):
        self.teacher(switch, is_on)

    @rule(longer=st.sampled_from([True, True, False]))
    def change_length(self, longer):
        state = self.state
        if longer:
            last = state.latest.number if state.contest.finished_at else state.contest.rounds
            self.teacher(controls.add_round, last + 1)
        else:
            self.teacher(controls.make_last_round, state.latest.number)

    @rule(
        fix=st.sampled_from([corrections.void, corrections.undo_void, corrections.replay]),
        which=st.integers(0, 2),
    )
    def put_right(self, fix, which):
        self.teacher(fix, self.pick(self.state.rounds, which).id)

    @rule(which=PICK, who=PICK, solve_ms=st.sampled_from([None, 1000, 59_000]))
    def correct(self, which, who, solve_ms):
        round_ = self.pick(self.state.rounds, which)
        if round_.seats:
            player_id = self.pick(sorted(round_.seats), who)
            self.teacher(corrections.correct, round_.id, player_id, solve_ms)
            if round_.is_closed:
                self.times[round_.id, player_id] = solve_ms

    @invariant()
    def nobody_is_paired_twice_in_a_round(self):
        seats = select(Seat.round_id, Seat.pair_number).join(Round)
        at_table = Counter(self.school.call(lambda: list(map(tuple, db.session.execute(seats)))))
        assert set(at_table.values()) <= {1, 2}
        for round_ in self.state.rounds:
            named = [id_ for pair in round_.pairs for id_ in pair]
            named += [] if round_.bye is None else [round_.bye]
            assert sorted(named) == sorted(round_.seats)

    @invariant()
    def each_round_counts_once_and_only_the_latest_is_open(self):
        state = self.state
        numbers = [round_.number for round_ in state.rounds if not round_.is_void]
        assert numbers == sorted(set(numbers))
        assert state.latest.number <= state.contest.rounds
        assert all(round_.is_closed for round_ in state.rounds[:-1])
        assert state.latest.is_closed == (state.contest.finished_at is not None)

    @invariant()
    def the_table_is_that_of_the_record(self):
        fresh = self.school.call(load_state, self.contest.id)
        shared, record = (self.school.call(record_of, state) for state in (self.state, fresh))
        assert shared["standings"] == standings_from_record(record)
        for round_ in fresh.counted_rounds:
            assert round_.solve_ms == {
                id_: self.times.get((round_.id, id_)) for id_ in round_.seats
            }

    @invariant()
    def opponents_share_a_puzzle_and_a_hint_costs_the_win(self):
        for round_ in self.state.rounds:
            seats = round_.seats
            assert all(seats[one].puzzle_id == seats[two].puzzle_id for one, two in round_.pairs)
        for round_ in self.state.counted_rounds:
            for id_, game in round_.result.games.items():
                assert bool(game.hints) == ((round_.id, id_) in self.hinted)
                assert not (game.hints and game.points == 2)

    def teardown(self):
        if self.contest is None:
            return
        self.teacher(controls.resume)
        self.teacher(controls.release)
        self.school.wait(24 * 3_600_000)
        assert self.state.phase(self.school.now) == "finished"
        self.the_table_is_that_of_the_record()


@pytest.mark.parametrize("style", ["classic", "friendly"])
def test_any_lesson_can_finish_with_a_true_table(app, style):
    run_state_machine_as_test(
        lambda: Lesson(app, style), settings=settings(max_examples=4, stateful_step_count=30)
    )
