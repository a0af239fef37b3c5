from random import Random

import pytest
from gacrux.pairingchecker import pairingchecker
from gacrux.tiebreakchecker import tiebreakchecker

from puzzleswiss.fide import (
    Card,
    Colour,
    Forbidden,
    NoLegalPairingError,
    Points,
    Result,
    Tiebreak,
    Tournament,
    differences,
    matching,
    order,
    standings,
)
from tests.fide.random_events import ask_gacrux, field, finished, play

RULES = {
    "usual": {},
    "three for a win": {"points": Points(win=3, draw=1)},
    "half for the bye": {"points": Points(bye=0.5)},
    "forbidden": {"forbidden": [Forbidden((1, 2, 5)), Forbidden((3, 4), 2, 3)]},
    "accelerated": {"acceleration": {player: [1, 1, 0.5] for player in range(1, 5)}},
}


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("rules", RULES)
def test_random_tournaments_agree_with_gacrux(rules, seed, tmp_path):
    random = Random(f"{rules} {seed}")
    size, rounds, colour = random.randint(8, 26), random.randint(4, 8), random.choice(list(Colour))
    tournament = Tournament(field(size), rounds, initial_colour=colour, **RULES[rules])
    for cards in play(tournament, random):
        theirs = ask_gacrux(pairingchecker, tournament, tmp_path, "-p", "-m", "dutch")
        assert sorted([str(card.white), str(card.black or 0)] for card in cards) == sorted(theirs)
    assert tournament.rounds_finished >= 3


@pytest.mark.parametrize("seed", range(10))
def test_tiebreaks_agree_with_gacrux(seed, tmp_path):
    tournament = finished(15, 5, Random(seed))
    sums = [tiebreak for tiebreak in Tiebreak if tiebreak is not Tiebreak.DIRECT_ENCOUNTER]
    theirs = ask_gacrux(tiebreakchecker, tournament, tmp_path, "-s", "-t", "PTS", *map(str, sums))
    assert [list(map(float, line)) for line in theirs] == sorted(
        [row.number, row.place, row.points, *(row.tiebreaks[each].value for each in sums)]
        for row in standings(tournament, sums)
    )


def test_gacrux_understands_a_withdrawal(tmp_path):
    tournament = Tournament(field(10), 5)
    tournament.collect(card.with_result("1-0") for card in tournament.pair())
    tournament.withdraw(3)
    theirs = ask_gacrux(pairingchecker, tournament, tmp_path, "-p", "-m", "dutch")
    assert sorted([str(c.white), str(c.black or 0)] for c in tournament.pair()) == sorted(theirs)


@pytest.mark.parametrize("seed", range(6))
def test_weights_too_wide_for_rustworkx_give_the_same_pairing(seed, monkeypatch):
    tournament = finished(19, 7, Random(seed))
    monkeypatch.setattr(matching, "WEIGHT_BITS", 12)
    monkeypatch.setattr(order, "WEIGHT_BITS", 12)
    assert list(differences(tournament)) == []


def test_very_wide_weights_are_exact():
    edges = [(0, 1, 2**200), (1, 2, 2**200 + 2), (2, 3, 1)]
    assert matching.best_matching(edges, most_pairs=False) == {1: 2}


def two_camps():
    """Each of 1, 2 and 3 has met each of 4, 5 and 6, which leaves two odd camps."""
    cards = [
        Card(r + 1, *(a + 1, 4 + (a + r) % 3)[:: -1 if r % 2 else 1], Result.DRAW)
        for r in range(3)
        for a in range(3)
    ]
    return Tournament(field(6), 5, cards)


def test_a_dead_end_is_a_named_error():
    with pytest.raises(NoLegalPairingError):
        two_camps().pair()


def test_the_fallback_repeats_one_game_only():
    cards = two_camps().pair(allow_repeats=True)
    assert sorted(p for card in cards for p in card.players) == [1, 2, 3, 4, 5, 6]
    assert sum((card.white < 4) != (card.black < 4) for card in cards) == 1


def test_the_fallback_spreads_byes_and_repeats():
    tournament = Tournament(field(3), 9)
    for _ in range(9):
        cards = tournament.pair(allow_repeats=True)
        tournament.collect(card.with_result(card.result or "1-0") for card in cards)
    byes = [card.white for card in tournament.cards if card.result is Result.BYE]
    assert sorted(byes) == [1, 1, 1, 2, 2, 2, 3, 3, 3]


def test_the_fallback_keeps_forbidden_players_apart():
    tournament = Tournament(field(4), 4, forbidden=[Forbidden((1, 2))])
    for _ in range(4):
        tournament.collect(c.with_result("1-0") for c in tournament.pair(allow_repeats=True))
    assert 2 not in tournament.who_played_whom()[1]
