"""Conformance with tournaments paired by bbpPairings and ranked by Gacrux."""

import csv
from functools import cache

import pytest

from puzzleswiss.fide import (
    NoLegalPairingError,
    Tiebreak,
    TrfError,
    differences,
    read_trf,
    standings,
    write_trf,
)
from tests.reference_data import DATA, needs_reference_data

pytestmark = needs_reference_data

FILES = sorted((DATA / "trf").glob("*.trf"))
REAL = DATA / "trf-real"


def stem(path):
    return path.stem


@cache
def load(path):
    return read_trf(path.read_bytes())


def test_all_the_files_are_there():
    assert len(FILES) >= 220


@pytest.mark.parametrize("path", [path for path in FILES if "large" not in path.name], ids=stem)
def test_every_round_is_reproduced(path):
    assert load(path).rounds_paired > 0
    assert list(differences(load(path))) == []


def test_tiebreaks_match():
    with (DATA / "trf" / "tiebreaks.csv").open(newline="") as file:
        _, *lines = csv.reader(file)
    expected = {(name, int(player)): list(map(float, rest)) for name, player, *rest in lines}
    order = [Tiebreak.BUCHHOLZ, Tiebreak.BUCHHOLZ_CUT_1, Tiebreak.SONNEBORN_BERGER]
    found = {}
    for path in FILES:
        places = {r.player.id: r.place for r in standings(load(path), [Tiebreak.DIRECT_ENCOUNTER])}
        for row in standings(load(path), order):
            values = [row.tiebreaks[tiebreak].value for tiebreak in order]
            found[path.name[:4], row.player.id] = [row.points, *values, places[row.player.id]]
    assert [(key, found[key]) for key in expected if found[key] != expected[key]] == []


@pytest.mark.parametrize("path", sorted(REAL.glob("*.expected.txt")), ids=stem)
def test_next_round_is_as_expected_in_table_order(path):
    cards = load(path.with_name(path.name.replace(".expected.txt", ".trf"))).pair()
    lines = [str(len(cards)), *(f"{card.white} {card.black or 0}" for card in cards)]
    assert lines == path.read_text().splitlines()


@pytest.mark.parametrize("name", ["no_legal_pairings", "no_legal_pairings_odd"])
def test_dead_ends_are_named(name):
    with pytest.raises(NoLegalPairingError):
        load(REAL / f"py4swiss_{name}.trf").pair()


@pytest.mark.parametrize(
    ("name", "line", "cause"),
    [
        ("incompatible_color", 2, "one colour each"),
        ("incompatible_result", 2, "do not fit together"),
        ("incorrect_points", 2, "add up to 3.0"),
        ("missing_result", 2, "line 3 does not show"),
        ("missing_starting_number", 7, "7 is missing"),
        ("too_many_results", 2, "round 6"),
        ("invalid_code", 7, "instead of 001"),
    ],
)
def test_faulty_files_get_line_and_cause(name, line, cause):
    with pytest.raises(TrfError, match=cause) as caught:
        load(REAL / f"py4swiss_{name}.trf")
    assert caught.value.line == line


@pytest.mark.parametrize(
    ("name", "size", "rounds", "differing"),
    [("lichess_13p", 13, 10, 5), ("open_2005_284p", 284, 7, 6)],
)
def test_events_under_older_rules_differ_as_they_do_for_bbp(name, size, rounds, differing):
    tournament = load(REAL / f"{name}.trf")
    assert (tournament.size, tournament.rounds_finished) == (size, rounds)
    assert len(list(differences(tournament))) == differing


def test_unfinished_event_is_paired_without_its_absentees():
    cards = load(REAL / "open_2010_52p_partial.trf").pair()
    assert {p for card in cards for p in card.players} == set(range(1, 53)) - {22, 28, 43}


@pytest.mark.parametrize("path", [*FILES[:200:7], *sorted(REAL.glob("[lo]*.trf"))], ids=stem)
def test_writing_and_reading_again_loses_nothing(path):
    tournament = load(path)
    again = read_trf(write_trf(tournament))
    assert again.players == tournament.players
    assert set(again.cards) == set(tournament.cards)
    assert again.points.in_tenths() == tournament.points.in_tenths()
