from random import Random

import pytest
from bs4 import BeautifulSoup

from puzzleswiss import go
from puzzleswiss.genres import PuzzleError
from puzzleswiss.genres.board import render
from puzzleswiss.genres.go import Go, puzzle_from_problem, review_sgf, right_lines, suggested_lines
from tests.genres.go.test_generator import liberties
from tests.reference_data import DATA, needs_reference_data

GENRE = Go()
SETUP = "SZ[9:7]AB[ba][ab][bc]AW[ca][bb][db][cc]"
TREE = (
    "C[Secret hint]LB[ea:A](;B[ea];W[da]C[Wrong.])"
    "(;B[cb](;W[ed])(;W[ad];B[bb]C[RIGHT]))(;B[ac];W[bd]C[RIGHT])"
)


def problem(tree=TREE):
    return go.find_problems(go.parse(f"(;{SETUP}{tree})"))[0]


PUZZLE = puzzle_from_problem(problem())


def play(moves, puzzle=PUZZLE):
    entered = GENRE.enter(puzzle, "", {})
    for move in moves.split():
        entered = GENRE.enter(puzzle, entered.entries, {"move": move})
    return entered


def draw(puzzle, entries, playable=True):
    return render(GENRE.board(puzzle, entries), playable=playable)


def test_the_reply_leaves_a_win_and_any_right_line_wins():
    assert play("C6").entries == "C6 A4"
    assert not GENRE.check(PUZZLE, "C6 A4")
    for moves in ("C6 B6", "A5", "A5 E4"):
        assert GENRE.check(PUZZLE, play(moves).entries)


def test_the_solution_is_the_right_line_and_no_more():
    assert GENRE.solution(PUZZLE) == "C6 A4 B6"
    assert GENRE.board(PUZZLE, "C6 A4 B6").moves == "C6 A4 B6"
    assert GENRE.check(PUZZLE, "C6 A4 B6")


def test_wrong_moves_get_the_files_reply_and_unknown_ones_are_answered_too():
    assert play("E7").entries == "E7 D7"
    for move in ("F3", "pass"):
        entered = play(move)
        assert entered.notice is None and entered.entries.split()[1] != "pass"
        assert not GENRE.check(PUZZLE, entered.entries)


def test_undo_takes_back_a_move_with_its_reply():
    assert play("C6 E4 undo").entries == "C6 A4"
    assert play("C6 undo undo").entries == ""


def test_the_form_cannot_supply_history_or_replies():
    assert GENRE.enter(PUZZLE, "", {"entries": "A5 B4"}).entries == ""
    tricky = puzzle_from_problem(problem(), lines="C6 A4 B6\nC6 E4 E3")
    assert not GENRE.check(tricky, GENRE.enter(tricky, "", {"move": "=C6 E4 E3 F3"}).entries)


def test_the_script_can_tell_another_problem_from_another_move():
    def identity(puzzle, entries):
        return BeautifulSoup(draw(puzzle, entries), "html.parser").div["data-puzzle"]

    assert (
        identity(PUZZLE, "") == identity(PUZZLE, "C6 A4") != identity(GENRE.copy_for(PUZZLE, 1), "")
    )


def test_redo_returns_to_the_legal_whole_exchanges_of_a_line():
    for line in ("C6 A4", "C6 A4 B6", "C6 A4 C6 A1"):
        assert GENRE.enter(PUZZLE, "", {"move": f"={line}"}).entries == "C6 A4"


@pytest.mark.parametrize(("move", "words"), [("B7", "already a stone"), ("J1", "not on the board")])
def test_unusable_points_are_explained(move, words):
    entered = play(move)
    assert words in str(entered.notice) and entered.entries == ""


def test_self_capture_and_ko_are_refused():
    ko = puzzle_from_problem(problem(), to_move="W", lines="E4 C6 E3")
    assert "ko" in str(play("E4 B6", ko).notice)
    assert "no liberties" in str(play("E4 A7", ko).notice)
    assert play("E4 B6", ko).entries == "E4 C6"


def test_a_line_in_a_file_stops_at_a_ko_and_an_impossible_one_is_refused():
    assert right_lines(puzzle_from_problem(problem(";B[cb];W[bb];B[ee]"))) == ["C6"]
    with pytest.raises(PuzzleError, match="already a stone"):
        puzzle_from_problem(problem(";B[ee];W[ee]"))


def test_every_copy_looks_different_and_plays_alike():
    copies = [GENRE.copy_for(PUZZLE, number) for number in range(16)]
    assert len({draw(copy, "") for copy in copies}) == 16
    unknown = PUZZLE.replay(play("F3").entries).line
    for copy in copies:
        assert GENRE.parse(GENRE.dump(copy)) == copy
        assert GENRE.check(copy, GENRE.solution(copy))
        assert copy.replay(play(copy.label(unknown[0]), copy).entries).line == unknown


def test_the_drawing_is_the_same_whatever_the_answer():
    other = puzzle_from_problem(problem(""), to_move="B", lines="E4")
    for entries in ("", "C6 A4", "A5 B4"):
        assert draw(PUZZLE, entries) == draw(other, entries)


def test_the_drawing_is_cropped_and_shows_captures():
    page = BeautifulSoup(draw(PUZZLE, "C6 A4"), "html.parser")
    names = {button["value"]: button["aria-label"] for button in page.select("table button")}
    assert (names["C6"], names["B6"], names["A4"]) == ("C6, black stone", "B6", "A4, white stone")
    assert "J1" not in names
    assert "You have captured 1 stone." in page.text
    assert "<button" not in draw(PUZZLE, "C6 A4", playable=False)


def test_capturing_the_marked_stone_asks_for_check():
    puzzle = GENRE.generate(9, "easy", Random(1))
    moves = GENRE.solution(puzzle).split()[::2]
    assert "Now press Check!" not in draw(puzzle, play(" ".join(moves[:-1]), puzzle).entries)
    won = draw(puzzle, play(" ".join(moves), puzzle).entries)
    assert "Now press Check!" in won and "passed" not in won


def test_teachers_lines_may_be_typed_loosely():
    typed = "\ufeff1. B c6, 2. W a4 → b6\r\n\r\nＡ５ - Pass\n"
    assert right_lines(puzzle_from_problem(problem(), lines=typed)) == ["C6 A4 B6", "A5 pass"]
    assert suggested_lines(problem()) == right_lines(PUZZLE) == ["C6 A4 B6", "A5 B4"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"lines": " \n"}, "at least one"),
        ({"lines": "E4\nI3"}, "Line 2: “I3” is not a point"),
        ({"lines": "E4 E4"}, "move 2: there is already a stone on E4"),
        ({"lines": "C6 B6"}, "B6 takes a ko back"),
        ({"lines": "C6 A7"}, "A7 would have no liberties"),
        ({"lines": "W E4"}, "not the turn"),
        ({"lines": "pass " * 201}, "more than 200"),
        ({"to_move": "W"}, "does not settle"),
        ({"to_move": "green"}, "Black or White"),
    ],
)
def test_teachers_mistakes_are_explained(options, words):
    with pytest.raises(PuzzleError, match=words):
        puzzle_from_problem(problem(), **options)


def test_the_review_shows_the_players_copy_with_comments_and_their_moves():
    copy = GENRE.copy_for(PUZZLE, 13)
    entries = play(copy.label(go.Point(5, 4)), copy).entries
    games = go.parse(review_sgf(copy, entries))
    root = games[0].root
    assert root.board == copy.shown_board(PUZZLE.task.board)
    assert "swapped" in root.comments[0] and "Secret hint" in root.comments[0]
    assert root.marks[0].sgf == copy.shown_point(go.Point(4, 0)).sgf
    assert suggested_lines(go.find_problems(games)[0]) == right_lines(copy)
    assert list(root.walk())[-1].comments == ["Your moves ended here."]


def reason(puzzle, moves):
    root = go.parse(review_sgf(puzzle, play(moves, puzzle).entries))[0].root
    return next((node for node in root.walk() if "HO" in node.properties), None)


@pytest.mark.parametrize(
    ("moves", "words"),
    [
        (
            "E7 F3",
            "E7, does not work: the other side answers at D7. The right move was C6.\nWrong.",
        ),
        ("F3", "Move 1 is not one of this problem’s right moves. The right move was C6."),
        ("C6 F3", "Move 3 is not one of this problem’s right moves. The right move was B6."),
        ("C6", "right so far"),
    ],
)
def test_the_review_says_why_an_uploaded_problem_was_not_solved(moves, words):
    assert words in reason(PUZZLE, moves).comments[0]
    assert reason(PUZZLE, "") is reason(PUZZLE, "C6 B6 F3") is None


@pytest.mark.parametrize("level", ["easy", "medium", "hard"])
def test_the_review_shows_the_marked_stones_escaping(level):
    for seed in range(4):
        puzzle = GENRE.copy_for(GENRE.generate(9, level, Random(seed)), seed * 5)
        task = puzzle.task
        tempting = liberties(task.board, task.targets[0]) - {line[0] for line in task.right_lines}
        for point in filter(task.start.allows, tempting):
            node = reason(puzzle, puzzle.label(point))
            assert f"Move 1, at {puzzle.label(point)}, does not work" in node.comments[0]
            assert f"The right move was {GENRE.solution(puzzle)[:2]}" in node.comments[0]
            free = [liberties(node.board, puzzle.shown_point(target)) for target in task.targets]
            squares = {(mark.column, mark.row) for mark in node.marks if mark.kind == "SQ"}
            assert squares == set().union(*free)


@needs_reference_data
def test_every_settled_reference_problem_can_be_won_by_each_right_first_move():
    won = 0
    for path in sorted((DATA / "sgf" / "problems").iterdir()):
        for found in go.find_problems(go.read(path)):
            if not found.right_lines:
                continue
            puzzle = GENRE.parse(GENRE.dump(GENRE.copy_for(puzzle_from_problem(found), won)))
            lines = puzzle.task.right_lines
            assert {line[0] for line in lines} == {line[0] for line in found.right_lines}, path
            for line in {line[0]: line for line in reversed(lines)}.values():
                assert GENRE.check(puzzle, play(puzzle.labels(line[::2]), puzzle).entries), path
            won += 1
    assert won > 170
