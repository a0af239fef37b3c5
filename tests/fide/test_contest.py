from itertools import permutations
from random import Random

import pytest

from puzzleswiss.fide import ContestRound, pair_without_colours


def test_top_half_meets_bottom_half_first():
    assert pair_without_colours("abcde", [], "edcba") == ([("a", "c"), ("b", "d")], "e")


def test_nobody_or_one_to_pair():
    assert pair_without_colours([0, 1], [], []) == ([], None)
    assert pair_without_colours([0, 1], [], [0]) == ([], 0)


def test_two_winners_of_one_pair_do_not_meet_again():
    first = ContestRound([("a", "c"), ("b", "d")], {"a": 2, "c": 2})
    assert pair_without_colours("abcd", [first], "abcd") == ([("a", "b"), ("c", "d")], None)


def test_a_bye_worth_nothing_is_still_the_only_one():
    first = ContestRound([("a", "b")], {"a": 2}, bye="c")
    assert pair_without_colours("abc", [first], "abc") == ([("a", "c")], "b")


def test_a_pair_with_an_absentee_may_meet_again():
    first = ContestRound([("a", "b"), ("c", "d")], {"c": 2}, absent=["a"])
    second = ContestRound([("a", "c"), ("b", "d")], {})
    third = ContestRound([("a", "d"), ("b", "c")], {"d": 2, "a": 2})
    pairs, _ = pair_without_colours("abcd", [first, second, third], "abcd")
    assert ("a", "b") in pairs


@pytest.mark.parametrize("seed", range(10))
def test_repeats_are_as_few_as_can_be(seed):
    random, players, past, met = Random(seed), range(6), [], set()

    def repeats(pairs):
        return sum(frozenset(pair) in met for pair in pairs)

    for _ in range(7):
        pairs, _ = pair_without_colours(players, past, players)
        assert sorted(p for pair in pairs for p in pair) == list(players)
        every = (zip(p[::2], p[1::2], strict=True) for p in permutations(players))
        assert repeats(pairs) == min(map(repeats, every))
        met.update(map(frozenset, pairs))
        past.append(ContestRound(pairs, {player: random.randrange(3) for player in players}))


def test_schoolmates_are_kept_apart_but_never_at_the_cost_of_a_rematch():
    schools = {"a": 1, "c": 1, "b": 2, "d": 2}
    past = []
    for expected in (["ad", "bc"], ["ab", "cd"], ["ac", "bd"]):
        pairs, _ = pair_without_colours("abcd", past, "abcd", schools)
        assert sorted("".join(sorted(pair)) for pair in pairs) == expected
        past.append(ContestRound(pairs, {}))
