import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from puzzleswiss.cli import main


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "corner.sgf"
    path.write_text("(;SZ[2]AW[aa]AB[ba](;B[ab]C[RIGHT])(;B[bb]))")
    return str(path)


def run(*arguments):
    return CliRunner().invoke(main, ["sgf", *arguments])


def test_show_prints_the_board_and_captures(file):
    assert run("show", file).stdout == " . X\n X .\nCaptures: Black-1 / White-0\n"
    assert run("show", file, "--node", "2-1").stdout.startswith(" O X\n . X\n")
    assert run("show", file, "--svg").stdout.startswith("<svg")


def test_show_prints_json(file):
    printed = json.loads(run("show", file, "--json", "--node", "1-root").stdout)
    assert printed["games"][0]["problem"]["correct_first_moves"] == ["ab"]
    assert printed["node"]["kids"] == ["1-1", "2-1"]


def test_nodes_prints_the_ids(file):
    assert run("nodes", file).stdout == "game #1\n  1-root 1-1\n  2-1\n"


@pytest.mark.parametrize(
    ("options", "words"),
    [(["--node", "7-7"], "7-7"), (["--json", "--svg"], "not both"), (["--encoding", "x"], "known")],
)
def test_mistakes_are_explained(file, options, words):
    result = run("show", file, *options)
    assert result.exit_code and words in result.stderr


@pytest.mark.parametrize(("debug", "lines"), [("0", 0), ("1", 1), ("2", 3), ("31", 6)])
def test_debug_traces_to_standard_error(file, debug, lines):
    command = [sys.executable, "-m", "puzzleswiss", "sgf", "nodes", file]
    done = subprocess.run(
        command, env=os.environ | {"DEBUG": debug}, capture_output=True, check=True
    )
    assert len(done.stderr.splitlines()) == lines
