import json

import pytest

from puzzleswiss.rules import automatic_rounds, pair_closest, standings_from_record
from puzzleswiss.rules.rounds import duration_ms, may_force_rematch, rounds_that_fit
from puzzleswiss.rules.table import RoundResult, points_for, standings
from tests.reference_data import DATA, needs_reference_data


@pytest.mark.parametrize(
    ("own", "other", "points"),
    [(5, 9, 2), (9, 5, 1), (5, 5, 2), (5, None, 2), (0, None, 2), (None, 5, 0), (None, None, 0)],
)
def test_points(own, other, points):
    assert points_for(own, other) == points


def test_time_orders_the_seeding_but_does_not_decide_places():
    result = RoundResult([("a", "b"), ("c", "d")], "e", {"a": 90, "c": 40, "e": 70}, 300)
    table = standings("abcdef", [result])
    assert [(row.player, row.place, row.points, row.buchholz, row.total_ms) for row in table] == [
        ("c", 1, 2, 0, 40),
        ("e", 1, 2, 0, 70),
        ("a", 1, 2, 0, 90),
        ("b", 4, 0, 2, 300),
        ("d", 4, 0, 2, 300),
        ("f", 6, 0, 0, 300),
    ]


def test_an_opponent_met_twice_counts_twice():
    result = RoundResult([("a", "b")], None, {"a": 1, "b": 2}, 300)
    assert [row.buchholz for row in standings("ab", [result, result])] == [4, 8]


@pytest.mark.parametrize(
    ("players", "rounds"),
    [(1, 0), (2, 1), (3, 3), (4, 3), (8, 3), (9, 4), (16, 4), (17, 5), (32, 5), (600, 10)],
)
def test_automatic_rounds(players, rounds):
    assert automatic_rounds(players) == rounds


@pytest.mark.parametrize(
    ("players", "safe_rounds"), [(2, 1), (3, 3), (4, 3), (5, 3), (6, 3), (31, 16)]
)
def test_the_rematch_warning_begins_after_the_safe_number_of_rounds(players, safe_rounds):
    assert not may_force_rematch(players, safe_rounds)
    assert may_force_rematch(players, safe_rounds + 1)


def test_five_rounds_fit_in_exactly_their_duration():
    assert duration_ms(5, 300_000, 60_000) == 1_755_000
    assert rounds_that_fit(1_755_000, 300_000, 60_000) == 5
    assert rounds_that_fit(1_754_999, 300_000, 60_000) == 4


@needs_reference_data
def test_the_reference_contests():
    lines = (DATA / "contest" / "contests.jsonl").read_text().splitlines()
    assert lines
    for record in map(json.loads, lines):
        ours = standings_from_record(record)
        assert {row["id"]: row for row in ours} == {row["id"]: row for row in record["standings"]}
        assert [row["total_ms"] for row in ours] == [row["total_ms"] for row in record["standings"]]
        met, had_bye = [], []
        for round_ in record["rounds"]:
            pairing = pair_closest(round_["seeding"], met, had_bye)
            assert [list(pair) for pair in pairing.pairs] == round_["pairs"]
            assert pairing.bye == round_["bye"]
            met += round_["pairs"]
            had_bye.append(round_["bye"])
