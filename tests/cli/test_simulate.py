import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from puzzleswiss.cli import main
from puzzleswiss.rules.record import standings_from_record


def test_an_odd_field_plays_to_a_table_that_the_record_confirms(tmp_path):
    scratch, record_path = tmp_path / "scratch", tmp_path / "record.json"
    scratch.mkdir()
    settings = {"DATABASE_URL": "not a database", "REDIS_URL": "not a redis"}
    folders = dict.fromkeys(("TMPDIR", "TEMP"), str(scratch))
    arguments = "simulate --players 7 --rounds 2 --round-seconds 4 --break-seconds 1 --record"

    run = subprocess.run(
        [sys.executable, "-m", "puzzleswiss", *arguments.split(), str(record_path)],
        env=os.environ | settings | folders,
        capture_output=True,
        text=True,
        timeout=180,
    )

    assert run.returncode == 0, run.stderr
    record = json.loads(record_path.read_text())
    assert record["standings"] == standings_from_record(record)
    assert len({round_["bye"] for round_ in record["rounds"]} - {None}) == 2
    assert any(row["points"] for row in record["standings"])
    names = {player["id"]: player["name"] for player in record["players"]}
    printed = [line.split()[:5] for line in run.stdout.splitlines() if "  Player " in line]
    assert printed == [
        f"{row['place']} {names[row['id']]} {row['points']} {row['buchholz']}".split()
        for row in record["standings"]
    ]
    assert "Round 2 of 2" in run.stdout
    assert list(scratch.iterdir()) == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "--players"),
        ("--players 1", "--players"),
        ("--players many", "--players"),
        ("--players 4 --rounds 0", "--rounds"),
        ("--players 4 --round-seconds 0.5", "from 1 to 3600"),
        ("--players 4 --break-seconds nan", "from 1 to 3600"),
        ("--players 4 --record no/such/folder.json", "not a folder"),
    ],
)
def test_bad_arguments_are_refused_before_anything_starts(arguments, cause):
    result = CliRunner().invoke(main, ["simulate", *arguments.split()])
    assert result.exit_code == 2
    assert cause in result.output
