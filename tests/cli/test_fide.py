import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from puzzleswiss.cli import main
from puzzleswiss.fide import Card, Result, Tournament, write_trf
from tests.fide.random_events import field


@pytest.fixture
def run(tmp_path):
    def run(command, content, *options):
        path = tmp_path / "event.trf"
        path.write_bytes((content if isinstance(content, str) else write_trf(content)).encode())
        return CliRunner().invoke(main, ["fide", command, str(path), *options])

    return run


def duel(white=1, black=2):
    return Tournament(field(2), 2, [Card(1, white, black, Result.BLACK_WINS)])


def test_pair_prints_tables_and_the_bye(run):
    result = run("pair", Tournament(field(5), 3))
    assert (result.exit_code, result.stdout) == (0, "3\n1 3\n4 2\n5 0\n")


def test_no_legal_pairing_exits_with_1(run):
    result = run("pair", duel())
    assert (result.exit_code, result.stdout) == (1, "")
    assert run("pair", duel(), "--allow-repeats").stdout == "1\n2 1\n"


@pytest.mark.parametrize("command", ["pair", "check", "standings"])
def test_a_faulty_or_missing_file_exits_with_3(run, command, tmp_path):
    result = run(command, "012 Club\nXXR many")
    assert result.exit_code == 3
    assert "Line 2" in result.stderr
    assert CliRunner().invoke(main, ["fide", command, str(tmp_path / "none")]).exit_code == 3


def test_rounds_may_be_given_as_an_option(run):
    assert "--rounds" in run("pair", Tournament(field(2), None)).stderr
    assert run("pair", Tournament(field(2), None), "--rounds", "1").stdout == "1\n1 2\n"


def test_check_reports_differences(run):
    assert run("check", duel()).exit_code == 0
    result = run("check", duel(2, 1))
    assert result.exit_code == 1
    assert "round 1\n    file:  2 1\n    rules: 1 2" in result.stdout


def test_standings(run):
    assert run("standings", duel()).stdout.splitlines()[1].split()[:5] == [*"12", "Player", *"21"]
    rows = json.loads(run("standings", duel(), "--json", "--tiebreak", "bh").stdout)
    assert [(row["player"], row["tiebreaks"]) for row in rows] == [(2, {"BH": 0}), (1, {"BH": 1})]


def test_standings_use_the_tiebreaks_of_the_file(run):
    result = run("standings", write_trf(duel()) + "212 PTS,SB,KS", "--json")
    assert list(json.loads(result.stdout)[0]["tiebreaks"]) == ["SB"]
    assert "left out: KS" in result.stderr


@pytest.mark.parametrize("command", ["pair", "check", "standings"])
@pytest.mark.parametrize(
    ("record", "said"),
    [
        ("192 FIDE_DUBOV", "FIDE_DUBOV"),
        ("092 Individual: Round-Robin", "Round-Robin"),
        ("013 Hill School    1    2", "teams are left out"),
        ("092 Individual: Swiss-System\n192 FIDE_DUTCH_2025_BAKU", ""),
    ],
)
def test_another_system_is_named(run, command, record, said):
    result = run(command, write_trf(Tournament(field(4), 3)) + record)
    assert result.exit_code == 0
    assert said in result.stderr if said else not result.stderr


def test_the_command_loads_nothing_heavy():
    code = "import sys, puzzleswiss.cli.fide; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"flask", "sqlalchemy", "numpy", "networkx"}.intersection(loaded)
