import json

import pytest
from click.testing import CliRunner

from puzzleswiss.cli import main
from puzzleswiss.genres.formats import grid_genres


def run(*args, stdin=None):
    return CliRunner().invoke(main, ["puzzle", *args], input=stdin)


@pytest.mark.parametrize("key", grid_genres())
def test_what_is_generated_can_be_solved(key):
    game_ids = run("generate", key, "--count", "2", "--seed", "7").stdout
    assert game_ids == run("generate", key, "--count", "2", "--seed", "7").stdout
    solved = run("solve", "--genre", key, "-", stdin=game_ids)
    assert solved.exit_code == 0
    assert [line.isdigit() for line in solved.stdout.splitlines()] == [True, True]


def test_a_size_that_is_not_on_offer_lists_those_that_are():
    result = run("generate", "sudoku", "--size", "4", "--level", "hard")
    assert result.exit_code == 2
    assert "4 (easy); 6 (easy, medium, hard)" in result.stderr


def test_solve_gives_a_verdict_for_each_puzzle(tmp_path):
    file = tmp_path / "puzzles.txt"
    file.write_text(f"12.4..1..1..4..1\n11{'.' * 14}\n{'.' * 16}\n")
    result = run("solve", str(file))
    assert (result.exit_code, result.stdout) == (0, "1234341221434321\nnone\nseveral\n")


def test_a_bad_line_is_reported_and_the_rest_solved():
    result = run("solve", "-", stdin="2x2:p\n12.4..1..1..4..1\n")
    assert (result.exit_code, result.stdout) == (1, "1234341221434321\n")
    assert result.stderr.startswith("Line 1: ")


def test_solving_has_a_time_limit():
    result = run("solve", "--time-limit", "0", "-", stdin="." * 81)
    assert result.exit_code == 1
    assert "too long" in result.stderr


#: Sound, but beyond our techniques.
FIENDISH = "..1..59..9..4.7.2.2....97...74.....8.........5.....36...95....1.2.1.4..5..82..6.."


@pytest.mark.parametrize("key", grid_genres())
def test_the_steps_spell_out_what_solve_prints(key):
    game_id = run("generate", key, "--level", "medium", "--seed", "7").stdout
    solution = run("solve", "--genre", key, "-", stdin=game_id).stdout.strip()
    told = json.loads(run("explain", "--genre", key, "--json", "-", stdin=game_id).stdout)
    decided = [tuple(pair) for step in told["steps"] for pair in step["decides"]]
    genre = grid_genres()[key]
    fixed = genre.fixed(genre.parse(game_id.strip()))
    assert told["solved"] is True
    assert sorted(decided) == [pair for pair in enumerate(solution) if pair[0] not in fixed]


def test_explain_names_the_technique_the_reason_and_the_cell():
    lines = run("explain", "-", stdin="12.4..1..1..4..1").stdout.splitlines()
    assert (
        lines[0] == "1. Last gap: This row has one empty cell, and only the 3 is missing. (r1c3=3)"
    )
    assert lines[-1] == "Solved."


def test_explain_says_why_it_stops():
    puzzles = f"{FIENDISH}\n11{'.' * 14}\n{'.' * 16}\n"
    lines = run("explain", "--json", "-", stdin=puzzles).stdout.splitlines()
    assert [json.loads(line)["solved"] for line in lines] == [False] * 3
    assert run("explain", "-", stdin=puzzles).stdout.splitlines()[-3:] == [
        "Not solved: our techniques find no more.",
        "Not solved: it has no solution.",
        "Not solved: it has several solutions.",
    ]


def test_rate_takes_any_sound_puzzle_and_reports_the_others():
    result = run("rate", "-", stdin=f"12.4..1..1..4..1\n{'.' * 16}\n{FIENDISH}\n")
    tiny, fiendish = map(float, result.stdout.splitlines())
    assert 10 < tiny < 60 and 500 < fiendish < 2000
    assert (result.exit_code, result.stderr) == (1, "Line 2: This puzzle has several solutions.\n")
