import pytest

from puzzleswiss.genres import GENRES, frames, hints
from puzzleswiss.genres.lessons import guide, lesson

TAUGHT = [key for key, genre in GENRES.items() if frames.has_steps(genre)]


@pytest.mark.parametrize("key", TAUGHT)
def test_a_lesson_is_three_short_puzzles_that_each_open_with_their_idea(key):
    genre = GENRES[key]
    parts = lesson(genre)

    assert len({(part.puzzle, part.entries) for part in parts}) == 3
    assert len({part.step.text.template for part in parts}) >= 2
    assert len({part.heading for part in parts}) == 3
    for part in parts:
        assert str(guide(genre, part.puzzle, part.entries).text).endswith(str(part.step.text))
        entries, moves = part.entries, 0
        while guide(genre, part.puzzle, entries):
            start, *later = hints.walkthrough(genre, part.puzzle, entries).boards
            entries, moves = next(board for board in later if board != start), moves + 1
            assert moves <= 8


@pytest.mark.parametrize("key", TAUGHT)
def test_hints_alone_solve_a_puzzle_and_only_their_last_frame_moves(key):
    genre, entries = GENRES[key], ""
    puzzle = lesson(genre)[0].puzzle
    while stages := frames.of_hint(genre, puzzle, entries):
        assert {stage.entries for stage in stages[:-1]} == {entries} != {stages[-1].entries}
        entries = stages[-1].entries
    assert genre.check(puzzle, entries)


def test_no_go_lesson_says_that_the_pupil_played_its_opening():
    go = GENRES["go"]
    news = [str(go.board(part.puzzle, part.entries).news[0]) for part in lesson(go) if part.entries]
    assert news and all(each.startswith(("Black played", "White played")) for each in news)


@pytest.mark.parametrize("key", TAUGHT)
def test_the_help_without_script_asks_for_nothing_that_needs_script(key):
    genre = GENRES[key]
    told = str(genre.board(genre.parse(genre.example)).help).lower()
    assert not any(word in told for word in ("drag", "corners", "cross it off"))
