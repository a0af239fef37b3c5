"""The friendly style: a puzzle for each pair, hints, and a record that still gives the table."""

import json
from math import hypot, log
from statistics import NormalDist

import pytest

from puzzleswiss.genres import GENRES, LEVELS
from puzzleswiss.genres.estimate import typical_seconds
from puzzleswiss.genres.kinds import KINDS
from puzzleswiss.genres.plan import PuzzlePlan
from puzzleswiss.models.base import db
from puzzleswiss.rules import standings_from_record
from puzzleswiss.rules.friendly import fitting
from puzzleswiss.rules.levels import LUCK, Belief, Observation, Speed
from puzzleswiss.rules.table import RoundResult, standings
from puzzleswiss.services.attempts import play
from puzzleswiss.services.contests import contests, ladder, progress, supply
from puzzleswiss.services.contests.record import record_of
from puzzleswiss.services.desk import controls, corrections, lineup
from puzzleswiss.worker.jobs import stock
from tests.questions import add, choose
from tests.solving import work_off

PLAN = PuzzlePlan(genres=("jigsaw",), size=5, level="easy").as_data()


def friendly(school, players=4, **settings):
    settings = {"style": "friendly", "puzzle_plan": PLAN, "round_ms": 180_000} | settings
    return school.contest(players=players, **settings)


def mixed_class(school):
    """In round 2, two quick players meet, and so do two who solved nothing."""
    contest = friendly(school).start()
    state = contest.state
    quick, slow = (
        [state.players[pair[side]].name for pair in state.latest.pairs] for side in (0, 1)
    )
    for name in slow:
        school.call(play.start, contest.turn(name))
    contest.play_round(dict.fromkeys(quick, 8))
    return contest, quick, slow


def sizes(contest, names):
    round_ = contest.state.latest
    return [round_.genre.size(round_.puzzle_of(contest.player(name).id)) for name in names]


def dealt(round_):
    return {round_.texts[seat.puzzle_id] for seat in round_.seats.values()}


def estimates(contest, names):
    return [contest.state.latest.estimate_ms[contest.player(name).id] for name in names]


def ask_for_hint(contest, name):
    contest.school.call(play.start, contest.turn(name))
    return contest.school.call(play.save, contest.turn(name), {"hint": "0.0"}).attempt.hints


@pytest.mark.parametrize(
    ("times", "hints", "points"),
    [
        ((10, 90), (1, 0), (1, 2)),
        ((10, 90), (1, 3), (1, 1)),
        ((10, None), (1, 0), (1, 0)),
        ((None, 90), (2, 0), (0, 2)),
        ((10, 10), (0, 1), (2, 1)),
    ],
)
def test_a_solve_with_a_hint_scores_one_and_is_the_slower(times, hints, points):
    result = RoundResult(
        [(0, 1)], 2, dict(enumerate([*times, 5])), 100, dict(enumerate([*hints, 1]))
    )
    assert [game.points for game in result.games.values()] == [*points, 1]


def test_seeding_goes_by_time_over_estimate():
    estimates = {"a": 10, "b": 10, "c": 50, "d": 50}
    result = RoundResult([("a", "b"), ("c", "d")], None, {"a": 30, "c": 60}, 100, {}, estimates)
    table = standings("abcd", [result])
    assert [(row.player, row.total_ms) for row in table[:2]] == [("c", 60), ("a", 30)]


@pytest.mark.both_databases
def test_guests_get_puzzles_that_follow_their_results_also_in_a_replay(school):
    contest, quick, slow = mixed_class(school)
    assert min(estimates(contest, quick)) > max(estimates(contest, slow))
    seen = set().union(*map(dealt, contest.state.rounds))

    school.call(corrections.replay, contest.id, contest.state.latest.id, school.act())
    assert min(estimates(contest, quick)) > max(estimates(contest, slow))
    assert not seen & dealt(contest.state.latest)

    contest.wait_for_round().play_round({quick[0]: 50, slow[0]: 40})
    record = json.loads(json.dumps(school.call(record_of, contest.state)))
    assert standings_from_record(record) == record["standings"]
    played = record["rounds"][1]
    assert [each["players"] for each in played["puzzles"]] == played["pairs"]
    assert len({each["puzzle"] for each in played["puzzles"]}) == 2
    assert "3×3" in school.teacher().open(f"{contest.url}/rounds").text


def test_a_puzzle_chosen_by_hand_is_for_everybody_until_it_is_given_back(school):
    contest, names = friendly(school, round_ms=60_000), ["P1", "P2", "P3", "P4"]
    school.call(progress.start, contest.id, school.act())

    def choose(kind):
        lineup.choose_kind(contests.by_code(contest.state.contest.code), 1, kind, school.act())

    school.call(choose, KINDS["jigsaw-6-easy"])
    assert sizes(contest, names) == [6] * 4
    school.call(choose, None)
    assert sizes(contest, names) == [3] * 4


def test_the_job_makes_each_puzzle_ahead_and_no_more_for_a_larger_field(school, monkeypatch):
    made, make = [], supply.make
    plan = PuzzlePlan(("jigsaw", "akari", "sudoku"), by_estimate=True).as_data()

    def count(kind, avoid):
        made.append(kind)
        return make(kind, avoid)

    monkeypatch.setattr(supply, "make", count)
    in_lobby = []
    for players in (4, 24):
        contest = friendly(school, players, puzzle_plan=plan, rounds=3, round_ms=30_000)
        seen, before = set(), len(made)
        work_off(school, stock)
        in_lobby.append(made[before:])
        for step in (contest.start, *[lambda c=contest: c.play_round({"P1": 5, "P2": 6})] * 2):
            before = len(made)
            step()
            assert len(made) == before and not seen & dealt(contest.state.latest)
            seen |= dealt(contest.state.latest)
            work_off(school, stock)
        assert contest.state.latest.number == 3
    assert in_lobby[0] == in_lobby[1] != []


def test_without_the_worker_a_start_makes_quick_puzzles_and_holds_no_lock(school, monkeypatch):
    made, make = [], supply.make

    def note(kind, avoid):
        made.append((kind.is_slow, bool(db.session.info.get("writing"))))
        return make(kind, avoid)

    monkeypatch.setattr(supply, "make", note)
    friendly(school, puzzle_plan=PuzzlePlan(by_estimate=True).as_data()).start()
    assert set(made) == {(False, False)}


def test_a_level_that_was_set_is_the_hardest_given():
    def levels(**asked):
        plan = PuzzlePlan(("akari",), by_estimate=True, **asked)
        return {kind.level for kind in ladder.rungs(plan, plan.kind(1, 1), 300_000)}

    assert (levels(size=10, level="easy"), levels()) == ({"easy"}, set(LEVELS))


def test_a_pair_with_an_unknown_pupil_gets_no_harder_kind_than_was_planned(school):
    plan = PuzzlePlan(age="7-9", by_estimate=True)
    contest = friendly(school, puzzle_plan=plan.as_data(), round_ms=300_000).start()
    planned = plan.kind(1, 1)
    assert sizes(contest, ["P1", "P2", "P3", "P4"]) == [planned.size] * 4 == [4] * 4

    known, unknown = Speed(Belief(0, 0.05), has_solved=True), Speed.of((), 3)
    cut_short = Speed.of([Observation("sudoku", 60_000, 10_000, is_solved=False)], 3)
    for harder in (planned._replace(size=6), planned._replace(level="hard")):
        offered = {planned: (planned, 1000), harder: (harder, 2000)}
        for other, given in ((known, harder), (unknown, planned), (cut_short, planned)):
            assert ladder.for_pair([known, other], offered, planned, 300_000, 3) == given


def test_a_pupil_who_is_slow_or_unknown_is_spared_and_a_quick_one_stretched():
    def chance_of(belief):
        ms = fitting([belief], {ms: ms for ms in range(1000, 900_000, 500)}, 300_000, 2)
        return NormalDist(belief.mean, hypot(belief.variance**0.5, LUCK)).cdf(log(300_000 / ms))

    slow, unknown, quick = Belief(log(5), 0.05), Speed.of((), 2).at("akari"), Belief(0, 0.05)
    assert min(chance_of(slow), chance_of(unknown)) >= 0.7 and 0.5 < chance_of(quick) < 0.6


def test_hints_are_given_only_while_a_friendly_round_runs(school):
    assert ask_for_hint(school.contest(players=2).start(), "P1") == 0
    contest = friendly(school, players=2).start()
    assert ask_for_hint(contest, "P1") == ask_for_hint(contest, "P1") == 1
    school.call(play.start, contest.turn("P2"))
    school.call(controls.pause, contest.id, school.act())
    assert ask_for_hint(contest, "P2") == 0
    school.call(controls.resume, contest.id, school.act())
    contest.play_round({"P1": 10, "P2": 90})
    assert ask_for_hint(contest, "P2") == 0
    assert contest.table() == [(1, "P2", 2, 1), (2, "P1", 1, 2)]


@pytest.mark.both_databases
def test_the_record_holds_each_hint_once(school):
    contest = friendly(school, players=2, rounds=1).start()
    school.call(play.start, contest.turn("P1"))
    for seen in ("0.0", "0.0", "1.0", "1.1", "1.2"):  # a second press, and the hint's later stages
        school.wait(2000)
        school.call(play.save, contest.turn("P1"), {"hint": seen})
    contest.play_round({"P1": 20, "P2": 90})
    record = school.call(record_of, contest.state)
    helped, unaided = (f"p{contest.player(name).id}" for name in ("P1", "P2"))
    assert record["rounds"][0]["hints"] == {helped: 2, unaided: 0}
    assert record["rounds"][0]["hint_ms"] == {helped: [2000, 10_000], unaided: []}
    assert standings_from_record(record) == record["standings"]


def test_a_hint_is_given_as_the_reason_and_is_no_cause_for_suspicion(school):
    contest = friendly(school, players=2).start()
    ask_for_hint(contest, "P1")
    school.wait(1000)
    school.call(play.check, contest.turn("P1"), contest.answer("P1"))
    assert "With a hint, a solved puzzle scores 1 point." in contest.pupil("P1").text
    teacher = school.teacher().open(contest.url)
    assert "P1 done 0:01.0 · with a hint" in teacher.text
    assert "Surprisingly fast" not in teacher.text
    assert "Hints: 1" in teacher.follow("P1").text
    contest.wait_for_close()
    assert "with a hint" in contest.pupil("P1").text
    assert "with a hint" not in contest.pupil("P2").text


def test_an_outage_does_not_level_a_duel_that_a_hint_has_decided(school):
    def times(with_hint):
        contest = friendly(school, players=2, rounds=1).start()
        for name in ("P1", "P2"):
            school.call(play.start, contest.turn(name))
        if with_hint:
            ask_for_hint(contest, "P1")
        school.wait(20_000)
        school.sleep(10_000)
        for name in ("P1", "P2"):
            school.call(play.check, contest.turn(name), contest.answer(name))
            school.wait(1000)
        contest.wait_for_close()
        return set(contest.state.latest.solve_ms.values())

    assert (len(times(with_hint=False)), len(times(with_hint=True))) == (1, 2)


def test_a_question_is_for_everybody_and_has_no_hints(school):
    contest = friendly(school)
    choose(add(school.teacher()), contest)
    contest.start()
    assert contest.state.latest.genre.key == "question"
    assert len(dealt(contest.state.latest)) == 1
    assert ask_for_hint(contest, "P1") == 0
    contest.wait_for_close()
    record = school.call(record_of, contest.state)
    assert standings_from_record(record) == record["standings"]


def test_the_form_sets_the_style_and_a_copy_keeps_it(school):
    contest, teacher = school.contest(), school.teacher()
    assert contest.state.contest.style == "classic"
    teacher.open(f"{contest.url}/settings").press("Save changes", style="friendly")
    code = contest.state.contest.code
    copied = school.call(lambda: contests.settings_for_copy(contests.by_code(code)))
    assert copied["style"] == "friendly"


@pytest.mark.parametrize("key", GENRES)
def test_every_genre_has_a_rung_below_its_easiest_preset(key):
    plan = PuzzlePlan((key,), "7-9")
    preset = plan.kind(1, 1)
    assert typical_seconds(ladder.rungs(plan, preset, 300_000)[0]) < typical_seconds(preset)


def test_a_pair_that_has_no_chance_at_the_smallest_size_gets_a_head_start(school):
    contest = friendly(school, puzzle_plan=PuzzlePlan().as_data(), round_ms=60_000).start()
    assert max(estimates(contest, ["P1", "P2"])) < 750 * typical_seconds(KINDS["sudoku-4-easy"])
    assert (
        "Correct!" in contest.pupil("P1").press("Start").press("Check", **contest.answer("P1")).text
    )
    contest.wait_for_close()
    teacher = school.teacher()
    for page in (f"rounds?round_id={contest.state.rounds[0].id}", "report"):
        assert "4×4 · Easy, with a head start" in teacher.open(f"{contest.url}/{page}").text
