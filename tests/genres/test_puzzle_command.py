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
