"""The proofs are checked on the library's board, which shares no code with the search."""

from random import Random

import pytest

from puzzleswiss.genres.go import Go, GoPuzzle, generator

GENRE = Go()
THEMES = sorted({theme for themes in generator.THEMES.values() for theme in themes})


def legal_moves(position):
    return [point for point in position.board.area.points() if position.allows(point)]


def liberties(board, start):
    group, free = [start], set()
    for column, row in group:
        for step_x, step_y in ((0, 1), (1, 0), (0, -1), (-1, 0)):
            near = start._replace(column=column + step_x, row=row + step_y)
            if not board.area.holds(near) or near in group:
                continue
            if board.at(near) == board.at(start):
                group.append(near)
            elif not board.at(near):
                free.add(near)
    return free


def chases_down(task, position, moves):
    """Whether Black captures within so many ataris, against every reply."""
    short = [free for t in task.targets if len(free := liberties(position.board, t)) <= 2]
    if any(len(free) == 1 and position.allows(*free) for free in short):
        return True
    tries = {point for free in short for point in free if position.allows(point)}
    return moves > 1 and any(is_lost(task, position.play(point), moves - 1) for point in tries)


def is_lost(task, position, moves):
    if task.has_lost_a_target(position.board):
        return True
    running = {point for target in task.targets for point in liberties(position.board, target)}
    replies = sorted(legal_moves(position), key=lambda point: point not in running)
    return all(chases_down(task, position.play(reply), moves) for reply in [*replies, None])


@pytest.mark.parametrize("theme", THEMES)
@pytest.mark.parametrize("seed", range(3))
def test_each_answer_wins_against_every_defence(theme, seed):
    task = generator.generate(theme, Random(seed))
    for line in task.right_lines:
        assert is_lost(task, task.start.play(line[0]), 9)


@pytest.mark.parametrize("theme", THEMES)
def test_the_opponent_escapes_from_a_wrong_atari_or_a_pass(theme):
    for seed in range(5):
        task = generator.generate(theme, Random(seed))
        puzzle = GoPuzzle(task)
        wrong = liberties(task.board, task.targets[0]) - {line[0] for line in task.right_lines}
        for point in filter(task.start.allows, [*wrong, None]):
            entries = GENRE.enter(puzzle, "", {"move": puzzle.label(point)}).entries
            assert not chases_down(task, puzzle.replay(entries).positions[-1], 9)
            assert not GENRE.check(puzzle, entries)


def test_a_capture_off_the_stored_line_is_accepted():
    puzzle = GENRE.parse(
        '{"board":"OX.../.X.../XX.../...../.....","to_move":"B","view":"aaee",'
        '"right":["ab"],"targets":"aa"}'
    )
    entries = GENRE.enter(puzzle, "", {"move": "E1"}).entries
    assert not GENRE.check(puzzle, entries)
    assert GENRE.check(puzzle, GENRE.enter(puzzle, entries, {"move": "A4"}).entries)


@pytest.mark.parametrize("level", ["easy", "medium", "hard"])
def test_trying_every_point_wins_nothing(level):
    for seed in range(3):
        puzzle = GENRE.generate(9, level, Random(seed))
        start = puzzle.task.start
        assert not any(
            puzzle.task.has_lost_a_target(start.play(point).board) for point in legal_moves(start)
        )
        assert min(map(len, puzzle.task.right_lines)) >= 3


def test_themes_are_what_they_say():
    for seed in range(5):
        snapback = generator.generate("snapback", Random(seed)).right_lines[0]
        assert len(snapback) == 3 and snapback[0] == snapback[2]
        net = generator.generate("net", Random(seed))
        assert net.right_lines[0][0] not in liberties(net.board, net.targets[0])
        assert not chases_down(net, net.start, 9)


@pytest.mark.parametrize("level", ["easy", "medium", "hard"])
def test_problems_do_not_repeat(level):
    rng = Random(1)
    assert len({GENRE.generate(9, level, rng).task.board for _ in range(20)}) == 20
