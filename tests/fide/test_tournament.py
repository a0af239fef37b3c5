from random import Random

import pytest

from puzzleswiss.fide import (
    Card,
    Colour,
    Float,
    MissingResultError,
    Outcome,
    PairedTwiceError,
    Player,
    Points,
    Result,
    Tiebreak,
    Tournament,
    TournamentError,
    explain,
    standings,
    too_many_rounds,
)
from tests.fide.random_events import field, finished


def test_numbers_go_by_rating_title_and_name():
    players = [Player(1, "Zoe"), Player(2, "Émile"), Player(3, "al"), Player(4, "Yan", title="fm")]
    tournament = Tournament([*players, Player(5, "Zed", 900)], 3)
    assert [player.id for player in tournament.players] == [5, 4, 3, 2, 1]


def test_the_lot_sets_the_first_colours():
    drawn = set()
    for seed in range(8):
        tournament = Tournament(field(6), 3)
        wishes = tournament.draw_first_preferences(Random(seed))
        whites = {card.white for card in tournament.pair()}
        assert {p: wish.colour is Colour.WHITE for p, wish in wishes.items()} == {
            p: p in whites for p in (1, 2, 3)
        }
        drawn.add(tournament.initial_colour)
    assert drawn == set(Colour)
    assert Tournament(field(1), 1).draw_first_preferences(Random(0)) == {}


def test_cards_may_come_in_any_order():
    whole = finished(11, 4, Random(1))
    shuffled = Tournament(field(11), 4)
    for card in Random(2).sample(whole.cards, len(whole.cards)):
        shuffled.collect([card])
    assert shuffled.floats() == whole.floats()
    assert shuffled.tables(4) == whole.tables(4)
    assert [row.player for row in standings(shuffled)] == [row.player for row in standings(whole)]


def test_a_missing_result_is_named():
    tournament = Tournament(field(4), 3)
    cards = tournament.publish(tournament.pair())
    with pytest.raises(MissingResultError, match="Player 1 against Player 3 in round 1"):
        tournament.collect(cards)
    tournament.collect([cards[0].with_result("1-0")])
    with pytest.raises(MissingResultError, match="Player 4 against Player 2"):
        tournament.pair()


def test_a_missing_card_is_not_taken_for_an_absence():
    with pytest.raises(MissingResultError, match="Player 3 has no game"):
        Tournament(field(3), 3, [Card(1, 1, 2, Result.DRAW)]).pair()


@pytest.mark.parametrize("second", [(1, 3), (2, 1), (3, 3)])
def test_a_player_paired_twice_is_refused_and_nothing_is_stored(second):
    tournament = Tournament(field(4), 3)
    with pytest.raises(PairedTwiceError):
        tournament.publish([Card(1, 1, 2), Card(1, *second)])
    assert tournament.cards == []


@pytest.mark.parametrize(
    "card",
    [
        Card(4, 1, 2),
        Card(1, 1, 9),
        Card(1, 1, 2, "bye"),
        Card(1, 1, None, "1-0"),
        Card(1, 1, 2, "?"),
    ],
)
def test_impossible_cards_are_refused(card):
    with pytest.raises(TournamentError):
        Tournament(field(4), 3, [card])


@pytest.mark.parametrize("points", [Points(draw=0.25), Points(win=0), Points(loss=-1)])
def test_impossible_points_are_refused(points):
    with pytest.raises(TournamentError):
        Tournament(field(4), 3, points=points)


def test_results_can_be_corrected_and_survive_publishing_again():
    tournament = Tournament(field(2), 1)
    cards = tournament.publish(tournament.pair())
    tournament.collect([cards[0].with_result("1-0")])
    tournament.collect([cards[0].with_result("0-1")])
    tournament.publish(cards)
    assert tournament.scores() == {1: 0, 2: 1}


def test_taking_back_a_round_keeps_requested_byes():
    asked = Card(1, 2, result=Result.HALF_BYE)
    tournament = Tournament(field(4), 3, [asked])
    tournament.publish(tournament.pair())
    tournament.take_back(1)
    assert (tournament.cards, tournament.next_round) == ([asked], 1)


def test_late_entry_absence_and_withdrawal_are_told_apart():
    tournament = Tournament(field(4), 3, [Card(2, 2, result=Result.ABSENT)])
    tournament.collect(card.with_result("1-0") for card in tournament.pair())
    tournament.enter(Player(9, "Late", 2700))
    tournament.withdraw(4)
    tournament.collect(card.with_result(card.result or "1-0") for card in tournament.pair())
    rounds = {row.player.id: [e.outcome for e in row.rounds] for row in standings(tournament)}
    assert rounds[9][0] is Outcome.NOT_ENTERED
    assert (rounds[2][1], rounds[4][1]) == (Outcome.ABSENT, Outcome.WITHDRAWN)
    assert tournament.pairing_numbers[9] == 1


def test_colour_clashes_are_lifted_for_topscorers():
    games = [(1, 1, 3), (1, 2, 4), (2, 1, 4), (2, 2, 3)]
    tournament = Tournament(field(4), 4, [Card(*game, Result.WHITE_WINS) for game in games])
    assert tournament.colour_clashes()[1] == {2: Colour.BLACK}
    assert tournament.compatible()[1] == set()
    tournament.rounds = 3
    assert tournament.compatible()[1] == {2}


def test_stated_floats_outlive_collection():
    tournament = Tournament(field(2), 2)
    cards = tournament.recreate_cards(1, {1: 2, 2: 1}, {1: "b", 2: "White"}, {1: "U", 2: "Down"})
    tournament.collect(card.with_result("1-0") for card in cards)
    assert tournament.floats() == {1: [Float.UP], 2: [Float.DOWN]}


@pytest.mark.parametrize(
    ("opponents", "roles"),
    [({1: 2, 2: 3, 3: 2}, {1: "W", 2: "B"}), ({1: 2, 2: 1}, {1: "W", 2: "W"}), ({1: 7}, {})],
)
def test_a_table_that_contradicts_itself_is_refused(opponents, roles):
    with pytest.raises(TournamentError):
        Tournament(field(3), 2).recreate_cards(1, opponents, roles)


@pytest.mark.parametrize(
    ("players", "rounds", "words"),
    [(6, 3, "None"), (6, 4, "may have to"), (6, 6, "must be"), (5, 5, "may have to")],
)
def test_too_many_rounds(players, rounds, words):
    assert words in str(too_many_rounds(players, rounds))


def test_direct_encounter_is_named_as_deciding():
    games = [(1, 2, 1), (1, 3, 4), (2, 1, 4), (2, 3, 2)]
    tournament = Tournament(field(4), 2, [Card(*game, Result.WHITE_WINS) for game in games])
    rows = standings(tournament, [Tiebreak.WINS, Tiebreak.DIRECT_ENCOUNTER, Tiebreak.BUCHHOLZ])
    assert [(row.player.id, row.decided_by) for row in rows] == [
        (3, None),
        (2, Tiebreak.DIRECT_ENCOUNTER),
        (1, Tiebreak.DIRECT_ENCOUNTER),
        (4, None),
    ]


@pytest.mark.parametrize("seed", range(6))
def test_every_table_is_explained(seed):
    tournament = finished(9, 5, Random(seed), roles=("Noughts", "Crosses"))
    cards = [card for card in tournament.cards if card.is_paired]
    for card, reasons in zip(cards, explain(tournament, cards), strict=True):
        text, scores = " ".join(map(str, reasons)), tournament.scores(card.round)
        assert len(reasons) >= 2
        assert ("moves down" in text) == (len({scores[p] for p in card.players}) == 2)
        assert not any(words in text for words in ("by hand", "repeat", "White", "Black"))


def test_a_hand_made_pair_is_not_put_down_to_the_rules():
    tournament = Tournament(field(4), 3)
    (reasons,) = explain(tournament, [Card(1, 2, 1)])
    assert "by hand" in str(reasons[-1])
    assert "bottom half" not in str(reasons[0])
