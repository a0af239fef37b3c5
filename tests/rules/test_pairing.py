import json
import random
from functools import cache
from itertools import combinations

import pytest
import rustworkx
from hypothesis import given
from hypothesis import strategies as st

from puzzleswiss.rules.pairing import Pairing, pair_closest
from tests.reference_data import DATA, needs_reference_data


def by_exhaustive_search(count, met, had_bye):
    """Players are 0 to count - 1 in seeding order, and ``count`` is the bye."""
    known = {tuple(sorted(pair)) for pair in met} | {(player, count) for player in had_bye}

    @cache
    def best(rest):
        if not rest:
            return 0, []
        options = []
        for index in range(1, len(rest)):
            pair = rest[0], rest[index]
            repeats, pairs = best(rest[1:index] + rest[index + 1 :])
            options.append((repeats + (pair in known), [pair, *pairs]))
        return min(options)

    repeats, pairs = best(tuple(range(count + count % 2)))
    bye = next((a for a, b in pairs if b == count), None)
    return Pairing([pair for pair in pairs if count not in pair], bye, repeats)


def random_history(rng, count):
    density = rng.choice([0.2, 0.5, 0.7, 0.8, 0.9, 1 - 2 / (count + 2)])
    met = [pair for pair in combinations(range(count), 2) if rng.random() < density]
    return met, [player for player in range(count) if rng.random() < density]


def everyone_in(pairing):
    byes = [] if pairing.bye is None else [pairing.bye]
    return sorted([player for pair in pairing.pairs for player in pair] + byes)


def test_neighbours_play_and_the_last_has_the_bye():
    assert pair_closest("abcde", [], []) == Pairing([("a", "b"), ("c", "d")], "e", 0)


def test_the_last_pair_changes_when_someone_is_left_with_nobody():
    pairing = pair_closest("abcdef", [("f", "e")], [])
    assert pairing == Pairing([("a", "b"), ("c", "e"), ("d", "f")], None, 0)


def test_fields_too_small_for_a_pair():
    assert pair_closest([], [], []) == Pairing([], None, 0)
    assert pair_closest([0], [], [0]) == Pairing([], 0, 1)


def test_history_may_be_any_iterable_and_name_withdrawn_players():
    met = iter([frozenset("ab"), ["gone", "c"], ("a", "b")])
    assert pair_closest(iter("abc"), met, iter(["gone"])) == Pairing([("a", "c")], "b", 0)


def test_a_player_ranked_twice_is_refused():
    with pytest.raises(ValueError, match="twice"):
        pair_closest("aba", [], [])


@needs_reference_data
def test_reference_cases():
    lines = (DATA / "contest" / "pairings.jsonl").read_text(encoding="utf-8").splitlines()
    assert lines
    for case in map(json.loads, lines):
        expected = Pairing([tuple(pair) for pair in case["pairs"]], case["bye"], case["repeats"])
        assert pair_closest(case["ranked"], case["met"], case["had_bye"]) == expected


@given(st.integers(0, 14), st.integers(0, 2**32))
def test_it_agrees_with_exhaustive_search(count, seed):
    rng = random.Random(seed)
    for _ in range(5):
        met, had_bye = random_history(rng, count)
        assert pair_closest(range(count), met, had_bye) == by_exhaustive_search(count, met, had_bye)


@pytest.mark.parametrize("count", [30, 60, 100])
def test_dense_histories_have_as_few_repeats_as_another_matcher_finds(count):
    rng = random.Random(count)
    for _ in range(15):
        pairs = list(combinations(range(count), 2))
        unmet = rng.sample(pairs, rng.randint(count // 2, 3 * count))
        graph = rustworkx.PyGraph()
        graph.extend_from_edge_list(unmet)
        most = len(rustworkx.max_weight_matching(graph, max_cardinality=True))
        pairing = pair_closest(range(count), set(pairs) - set(unmet), [])
        assert pairing.repeats == count // 2 - most
        assert everyone_in(pairing) == list(range(count))


def test_a_trap_at_the_foot_of_a_large_field_changes_only_the_foot():
    pairing = pair_closest(range(2000), combinations(range(1986, 2000), 2), [])
    assert pairing.pairs[:986] == [(a, a + 1) for a in range(0, 1972, 2)]
    assert pairing.pairs[986:] == [(a, a + 14) for a in range(1972, 1986)]


def test_schoolmates_are_kept_apart_down_to_the_last_pair():
    schools = {"a": 1, "b": 1, "c": 2, "d": 3, "e": 4, "f": 4}
    pairing = pair_closest("abcdef", [], [], groups=schools)
    assert pairing.pairs == [("a", "c"), ("b", "e"), ("d", "f")]


def test_players_without_a_school_are_not_schoolmates():
    pairing = pair_closest("abcd", [], [], groups={"a": None, "b": None, "c": 1})
    assert pairing.pairs == [("a", "b"), ("c", "d")]


def test_two_pairs_of_schoolmates_are_better_than_one_rematch():
    pairing = pair_closest("abcd", ["ac", "ad"], [], groups={"a": 1, "b": 1, "c": 2, "d": 2})
    assert pairing == Pairing([("a", "b"), ("c", "d")], None, 0)


def test_a_dominant_school_plays_every_visitor():
    schools = {player: player if player % 10 < 2 else "host" for player in range(500)}
    pairing = pair_closest(range(500), [], [], groups=schools)
    assert sum(schools[a] == schools[b] for a, b in pairing.pairs) == 150
    assert max(b - a for a, b in pairing.pairs) == 2


@given(st.integers(1, 12), st.integers(1, 4), st.integers(0, 2**32))
def test_schools_never_add_a_repeat_and_are_all_kept_apart_when_possible(count, school_count, seed):
    rng = random.Random(seed)
    met, had_bye = random_history(rng, count)
    schools = {player: rng.randrange(school_count) for player in range(count)}
    pairing = pair_closest(range(count), met, had_bye, groups=schools)
    assert everyone_in(pairing) == list(range(count))
    assert pairing.repeats == len(set(pairing.pairs) & set(met)) + (pairing.bye in had_bye)
    assert pairing.repeats == by_exhaustive_search(count, met, had_bye).repeats

    schoolmates = [(a, b) for a, b in combinations(schools, 2) if schools[a] == schools[b]]
    apart = by_exhaustive_search(count, met + schoolmates, had_bye)
    if apart.repeats == 0:
        assert pairing == apart
