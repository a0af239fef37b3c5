import pytest

pytestmark = pytest.mark.both_databases


def test_a_whole_contest_is_paired_by_the_dutch_rules(school):
    contest = school.contest(players=9, rounds=4, pairing_rule="dutch").start()
    drawn = sorted(contest.state.players.values(), key=lambda player: player.draw)
    number = {player.id: place for place, player in enumerate(drawn, 1)}
    rounds = []
    for _ in range(4):
        latest = contest.state.latest
        pairs = sorted(tuple(sorted(number[player] for player in pair)) for pair in latest.pairs)
        rounds.append((pairs, number[latest.bye]))
        contest.play_round({player.name: 5 + number[player.id] for player in drawn})

    # Each score group's top half meets its bottom half, where the default rule pairs neighbours.
    assert rounds[0] == ([(1, 5), (2, 6), (3, 7), (4, 8)], 9)
    assert rounds[1] == ([(1, 3), (2, 9), (4, 5), (6, 7)], 8)
    assert len({pair for pairs, _ in rounds for pair in pairs}) == 16
    assert len({bye for _, bye in rounds}) == 4
    assert contest.state.contest.finished_at is not None
    assert contest.table()[0][:3] == (1, drawn[0].name, 8)
