import pytest

from puzzleswiss import go


def problems(*bodies):
    return go.find_problems(go.parse("".join(f"(;SZ[9]AB[ii]AW[hh]{body})" for body in bodies)))


def spelt(lines):
    return [" ".join(point.sgf if point else "pass" for point in line) for line in lines]


@pytest.mark.parametrize(
    ("body", "right"),
    [
        ("(;B[aa]C[COPYRIGHT])(;B[bb](;W[cc])(;W[dd];B[ee]C[Yes.RIGHT]))", ["bb dd ee"]),
        ("(;B[aa]C[Almost correct])(;B[bb]C[Correct])(;B[cc]C[Also correct.])", ["bb", "cc"]),
        ("C[Correct the shape](;B[aa])(;B[bb];C[Correct])", ["bb"]),
        ("(;B[aa]C[Correct];W[bb];B[cc])(;B[bb])", ["aa"]),
        ("(;B[aa])(;B[bb];W[]C[+ good])", ["bb pass"]),
        (";B[aa];B[bb]C[+]", ["aa pass bb"]),
        ("(;B[]C[Correct])(;W[aa]C[Correct])", ["pass"]),
        (
            "(;N[失败];B[aa])(;N[正解];B[bb](;W[cc](;B[ff]N[变化])(;B[dd]))(;W[dd]N[变化];B[cc]))",
            ["bb cc dd", "bb dd cc"],
        ),
        ("(;B[aa]WV[];W[bb])(;B[bb];W[aa](;B[cc]WV[])(;B[dd]))", ["bb aa dd"]),
        ("(;B[aa]TR[aa])(;B[bb]TR[hh])", ["bb"]),
        (";B[aa]TR[aa]", ["aa"]),
        ("(;B[aa]TE[1](;W[bb]BM[1];B[cc])(;W[cc]))(;B[bb])", ["aa cc", "aa bb cc"]),
        ("(;B[aa]BM[1])(;B[bb])", ["bb"]),
        ("(;W[aa]GB[1])(;W[bb]GW[1])", ["bb"]),
        ("(;B[aa]C[Falsch])(;B[bb]C[Richtig!])", ["bb"]),
        ("(;B[aa])(;B[bb])", []),
        (";B[aa]C[Wrong]", []),
        (";B[aa];W[zz];B[bb]", []),
        ("", []),
    ],
)
def test_conventions(body, right):
    (problem,) = problems(body)
    assert spelt(problem.right_lines) == right
    assert bool(problem.warnings) == (not right)


def test_an_unsettled_problem_offers_its_first_line_that_is_no_failure():
    (problem,) = problems("(;B[aa];W[bb]C[Wrong.])(;B[cc];W[dd])(;B[ee])")
    assert (problem.correct_first_moves, spelt(problem.suggested_lines)) == (None, ["cc dd"])


def test_a_collection_that_marks_wrong_moves_makes_unmarked_ones_right():
    _, unmarked = problems("(;B[aa]WV[])(;B[bb])", "(;B[aa])(;B[bb])")
    assert unmarked.correct_first_moves == ["aa", "bb"]


@pytest.mark.parametrize(
    ("body", "side"),
    [("PL[B];W[aa]", "W"), ("PL[2]", "W"), (";PL[1]", "B"), ("PL[]", None), ("C[白先]", "W")],
)
def test_side_to_move(body, side):
    assert problems(body)[0].to_move == side


def test_each_branch_of_a_book_is_a_problem():
    book = go.parse("(;SZ[2]C[Book](;AB[aa];W[bb])(;C[Part two](;AW[ba]B[ab])(;;AB[bb])))")
    assert [(problem.board.rows(), problem.to_move) for problem in go.find_problems(book)] == [
        (["X.", ".."], "W"),
        ([".O", ".."], "B"),
        (["..", ".X"], None),
    ]


def test_a_problem_can_start_after_a_demonstration():
    (whole,) = problems(";B[aa];W[bb];B[cc](;W[dd]C[Correct])(;W[ee])")
    problem = go.problem_after(whole.game.node("1-3"))
    assert (whole.to_move, whole.right_lines) == (None, ())
    assert (problem.to_move, problem.correct_first_moves) == ("W", ["dd"])
