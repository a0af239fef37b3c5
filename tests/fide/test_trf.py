import unicodedata
from contextlib import suppress
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from puzzleswiss.fide import (
    Card,
    Colour,
    Forbidden,
    Player,
    Points,
    Result,
    Tiebreak,
    Tournament,
    TournamentError,
    TrfError,
    differences,
    read_trf,
    standings,
    write_trf,
)
from tests.fide.random_events import finished


def line(number, name, points, cells):
    return f"001 {number:4}      {name:33} 1500{points:>32}       {cells}"


CLUB = "\n".join(
    [
        "012 Club night",
        "XXR 4",
        line(1, "Müller, Zoë", "1.0", "   3 b 1"),
        line(2, "Okafor, Ben", "0.5", "   4 w ="),
        line(3, "Rossi, Cara", "0.0", "   1 w 0"),
        line(4, "Singh, Dev", "0.5", "   2 b ="),
        line(5, "Tan, Eli", "1.0", "0000 - U"),
        "",
    ]
)


def test_a_plain_file():
    tournament = read_trf(CLUB)
    assert tournament.players[0] == Player(1, "Müller, Zoë", 1500)
    assert tournament.card(1, 1) == Card(1, 3, 1, Result.BLACK_WINS)
    assert tournament.initial_colour is Colour.BLACK


@pytest.mark.parametrize(
    "saved",
    [
        CLUB.encode("utf-8-sig"),
        CLUB.encode("utf-16"),
        CLUB.encode("utf-16-le"),
        CLUB.encode("cp1252"),
        CLUB.replace("\n", "\r"),
        CLUB.replace("\n", "  \r\n\r\n"),
        CLUB.replace("0.5", "0,5"),
        CLUB.replace("Zoë  ", "Zoë"),
        unicodedata.normalize("NFD", CLUB),
        CLUB.replace("0000 - U", "       u"),
        CLUB.replace("0000 - U", "0000 - +"),
        CLUB + "### a note\n999 something new\n",
    ],
    ids=range(12),
)
def test_files_as_programs_save_them(saved):
    assert write_trf(read_trf(saved)) == write_trf(read_trf(CLUB))


@pytest.mark.parametrize("record", ["XXZ 2", "240 Z   2    2", "240 H 002 0002"])
def test_requested_absence(record):
    assert read_trf(CLUB + record).present(2) == [1, 3, 4, 5]


@pytest.mark.parametrize("record", ["BBU  0.5", "XXS PAB=0.5", "162  W 1.0    P 0.5"])
def test_point_values(record):
    text = CLUB.replace("1.0       0000", "0.5       0000") + record
    assert read_trf(text).scores()[5] == 0.5


@pytest.mark.parametrize(
    "records",
    [
        "XXA    1  1.0  0.5\nXXA    2  1.0  0.5",
        "250       1.0   1   1    1    2\n250       0.5   2   2    1    2",
    ],
)
def test_acceleration(records):
    assert read_trf(CLUB + records).acceleration == {1: [1, 0.5], 2: [1, 0.5]}


@pytest.mark.parametrize(
    ("records", "points"),
    [
        ("299 +   2.0   0.5", Points(forfeit_win=0.5)),
        ("299 f         0,5  000 0000", Points(full_bye=0.5)),
        ("299 H         0.3\n299 Z         0.1", Points(half_bye=0.3, absent=0.1)),
        ("299 -         0.5\n162  W 1.0    A 0.0", Points(forfeit_loss=0.5)),
    ],
)
def test_abnormal_points_for_everyone(records, points):
    tournament = read_trf(CLUB + records)
    assert tournament.points == points
    assert read_trf(write_trf(tournament)).points.in_tenths() == points.in_tenths()


@pytest.mark.parametrize("points", ["0.0", "0.5"])
def test_a_bye_given_in_advance_leaves_its_round_to_be_paired(points):
    cells = {3: (points, "0000 - U")}
    lines = [line(n, f"P{n}", *cells.get(n, ("0.0", ""))) for n in range(1, 6)]
    tournament = read_trf("\n".join(["XXR 3", "BBU  0.5", *lines]))
    cards = read_trf(write_trf(tournament)).pair()
    assert cards == tournament.pair() == [Card(1, 1, 4), Card(1, 5, 2)]
    tournament.collect(card.with_result("1-0") for card in cards)
    assert (tournament.scores()[3], tournament.byes_gone()[3]) == (0.5, 1)


def test_a_bye_may_be_left_out_of_the_points_only_while_its_round_is_in_play():
    uncounted = CLUB.replace("1.0       0000", "0.0       0000")
    with pytest.raises(TrfError, match=r"add up to 1\.0"):
        read_trf(uncounted)
    tournament = read_trf(uncounted.replace(" =", "").replace("0.5", "0.0"))
    assert (tournament.rounds_finished, tournament.rounds_paired) == (0, 1)
    assert tournament.card(1, 5).result is Result.BYE


@pytest.mark.parametrize("record", ["192 FIDE_TEAM_MP", "092 Team: Swiss", "310   1 Hill School"])
def test_a_team_tournament_is_refused_as_such(record):
    with pytest.raises(TournamentError, match=r"^This is a team tournament"):
        read_trf(CLUB + "299 W  1.0\n" + record)


def test_a_written_file_states_its_tiebreaks():
    assert "202 BH/C1,BH,SB,DE,WIN\r" in write_trf(read_trf(CLUB))
    assert "202 ARO,BH/C1\r" in write_trf(read_trf(CLUB + "212 PTS, aro; KS, BH-C1"))
    assert "202 PS\r" in write_trf(read_trf(CLUB + "202 SB"), [Tiebreak.PROGRESSIVE_SCORE])


def test_averages_count_only_games_played_and_the_progressive_score_every_round():
    players = [Player(n, rating=rating) for n, rating in enumerate((1800, 1701, 1600, 1500), 1)]
    games = [(1, 1, 3, "1-0"), (1, 4, 2, "0-1"), (2, 2, 1, "1/2-1/2"), (2, 3, 4, "+-")]
    tournament = Tournament(players, 3, [Card(*game) for game in games])

    def values(code):
        return {r.player.id: r.tiebreaks[code].value for r in standings(tournament, [code])}

    assert values("ARO") == {1: 1651, 2: 1650, 3: 1800, 4: 1701}
    assert values("AOB") == {1: 1.5, 2: 2, 3: 2.5, 4: 1.5}
    assert values("PS") == {1: 2.5, 2: 2.5, 3: 1, 4: 0}
    tournament.enter(Player(5))
    assert set(values("ARO").values()) == {0}


def test_baku_acceleration():
    tournament = read_trf(CLUB + "142 9\n192 FIDE_DUTCH_2026_BAKU")
    assert tournament.acceleration == {p: [1, 1, 1, 0.5, 0.5] for p in (1, 2, 3, 4)}


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ("XXR seven", "whole number"),
        ("XXP 1 9", "no player 9"),
        ("XXC green1", "not a colour"),
        ("XXS WW=1 BW=2", "either colour"),
        ("162  W 0.0", "worth more"),
        ("240 H   1    2", "was paired"),
        ("240 H   5    2", "last round"),
        ("299 W  1.0", "adjusted"),
        ("299          -0.5    1    2", "adjusted"),
        ("299 +         0.5    1", "adjusted"),
        ("299 +         0.5  000 0002", "adjusted"),
        ("299 +         one", "number of points"),
        (line(5, "Twin", "0.0", ""), "used twice"),
        (line(6, "Typo", "0.0", "0000 - Q"), "not a result"),
        (line(6, "Alone", "1.0", "   6 w 1"), "other side"),
        ("001\t6\tTabs", "not tabs"),
    ],
)
def test_faults_name_line_and_cause(record, cause):
    with pytest.raises(TrfError, match=f"Line 8: .*{cause}"):
        read_trf(CLUB + record)


@pytest.mark.parametrize("content", [b"", b"\x89PNG\x00\xff", b" " * 5_000_001], ids=range(3))
def test_other_files_are_refused(content):
    with pytest.raises(TournamentError):
        read_trf(content)


def test_everything_survives_writing_and_reading():
    rules = {
        "points": Points(3, 1, bye=2, forfeit_win=2, half_bye=1.5),
        "forbidden": [Forbidden((1, 2, 3), 2, 4)],
        "acceleration": {1: [3, 1], 2: [3, 1]},
        "initial_colour": Colour.BLACK,
    }
    tournament = finished(12, 3, Random(0), **rules)
    tournament.rounds = 6
    tournament.withdraw(4)
    tournament.enter(Player(13, "Late", first_round=5))
    tournament.collect([Card(6, 7, result=Result.HALF_BYE)])
    tournament.publish(tournament.pair())
    again = read_trf(write_trf(tournament))
    assert write_trf(again) == write_trf(tournament)
    assert set(again.cards) == set(tournament.cards)
    assert (again.player(4).last_round, again.player(13).first_round) == (3, 5)
    assert again.points.in_tenths() == tournament.points.in_tenths()
    assert (again.forbidden, again.acceleration) == (tournament.forbidden, tournament.acceleration)


def test_names_padded_by_the_bytes_of_any_encoding():
    text = CLUB.replace("Müller, Zoë", "王小明".ljust(8))
    assert read_trf(text.encode("gbk"), encoding="gbk").players[0] == Player(1, "王小明", 1500)


def test_names_stay_in_their_columns():
    tournament = Tournament([Player("a", "A\nXXR 9"), Player("b", "李" * 50)], 1)
    again = read_trf(write_trf(tournament))
    assert ([p.name for p in again.players], again.rounds) == (["A XXR 9", "李" * 33], 1)


@settings(max_examples=300)
@given(st.data())
def test_a_damaged_file_never_crashes(data):
    text = CLUB + "XXA    1  1.0\n260   1   4    1    2\n240 H   2    2\n162  W 1.0\nXXZ 3\n"
    text += "299 +         0.5\n"
    start = data.draw(st.integers(0, len(text)))
    patch = data.draw(st.text(" \n019wb=+-UZ.²é", max_size=4))
    with suppress(TournamentError):
        tournament = read_trf(text[:start] + patch + text[start + data.draw(st.integers(0, 4)) :])
        assert len(standings(read_trf(write_trf(tournament)))) == tournament.size
        list(differences(tournament))
        tournament.pair()
