import json
import re

import pytest
from click.testing import CliRunner

from puzzleswiss import go
from puzzleswiss.cli import main
from tests.reference_data import DATA, needs_reference_data

pytestmark = needs_reference_data

SGF = DATA / "sgf"
EXPECTED = json.loads((SGF / "expected.json").read_text("utf-8")) if SGF.is_dir() else {}
READABLE = [name for name, entry in EXPECTED.items() if entry["games"]]
FACTS = ("size", "main_line_moves", "main_line_passes", "leaves", "nodes", "captures")


def show_json(name):
    return CliRunner().invoke(main, ["sgf", "show", str(SGF / name), "--json"])


@pytest.mark.parametrize("name", READABLE)
def test_file_gives_its_expected_facts(name):
    games = json.loads(show_json(name).stdout)["games"]
    for found, expected in zip(games, EXPECTED[name]["games"], strict=True):
        for fact in (*FACTS, "final_board"):
            assert found[fact] == expected[fact], fact
        for player in {"PB", "PW"} & set(expected):
            assert found[player].strip() == expected[player].strip()
        for fact in ("to_move", "correct_first_moves", "first_moves", "problems_in_book"):
            if fact in expected.get("problem", {}):
                assert found["problem"][fact] == expected["problem"][fact], fact
        if "problem" not in expected and expected["main_line_moves"] > 5:
            assert "problem" not in found


@pytest.mark.parametrize("name", READABLE)
def test_file_is_decoded_rightly_and_survives_writing(name):
    def contents(games):
        return [
            (node.id, {key: value for key, value in node.properties.items() if key != "CA"})
            for game in games
            for node in game.root.walk()
        ]

    games = go.read(SGF / name)
    text = (SGF / name).read_bytes().decode(EXPECTED[name]["encoding"], "replace")
    assert contents(games) == contents(go.parse(text))
    assert contents(go.parse(games.as_sgf().encode())) == contents(games)


def test_the_malformed_file_gets_a_message():
    (name,) = set(EXPECTED) - set(READABLE)
    result = show_json(name)
    assert result.exit_code == 1
    assert re.search(r"Line \d+, column \d+: A node follows a closed variation", result.stderr)


def test_the_manuals_board_is_ours_transposed_but_for_one_corner():
    manual = (DATA.parent / "sources" / "sgf-reader-manual.txt").read_text("utf-8")
    printed = [row.split() for row in re.findall(r"^# ((?:[XO.] ){18}[XO.])", manual, re.M)]
    games = go.read(SGF / "games" / "jettero-sixrusses-2004-03-18.sgf")
    last = games.node_list()["game #1"][0][-1]
    ours = [row.split() for row in games.as_text(last).splitlines()]

    assert last == "1-235"
    assert games.node(last).captures == {"B": 11, "W": 16}
    assert [(r, c) for r in range(19) for c in range(19) if ours[c][r] != printed[r][c]] == [(0, 0)]


def test_the_manuals_small_game_is_numbered_as_there():
    rows = go.read(SGF / "games" / "sgf2misc-crazy.sgf").node_list()["game #1"]
    assert [f"{next(filter(None, row))} {row[-1]}" for row in rows] == [
        "1-root 1-14",
        "2-13 2-14",
        "3-14 3-15",
        "4-13 4-26",
        "5-17 5-20",
        "6-15 6-24",
    ]
