from random import Random

import pytest

from puzzleswiss.genres import GENRES
from puzzleswiss.genres.copies import rival_copy
from puzzleswiss.genres.kinds import KINDS, fingerprint
from puzzleswiss.genres.nonogram import MOST_BLOCKS
from puzzleswiss.genres.nonogram_drawings import DRAWINGS
from puzzleswiss.genres.plan import PuzzlePlan
from puzzleswiss.services.contests import supply

NONOGRAM = GENRES["nonogram"]
PICTURES = [
    puzzle
    for size, levels in NONOGRAM.offers.items()
    for level in levels
    for puzzle in NONOGRAM.pictures(size, level)
]


def digits(rows):
    return "".join(rows).translate(str.maketrans("#.", "10"))


def test_every_drawing_is_a_graded_puzzle_with_itself_as_the_only_solution():
    assert len(PICTURES) == sum(map(len, DRAWINGS.values()))
    for puzzle in PICTURES:
        picture = NONOGRAM.picture(puzzle)
        assert NONOGRAM.solutions(puzzle) == [digits(picture.rows)], picture
        assert max(map(len, puzzle.rows + puzzle.columns)) <= MOST_BLOCKS
        assert rival_copy(NONOGRAM, puzzle) == 1, picture
    assert NONOGRAM.picture(NONOGRAM.parse(NONOGRAM.example)) is None


def test_a_lopsided_picture_stays_upright_and_every_copy_keeps_its_name():
    for puzzle in PICTURES:
        picture, copies = NONOGRAM.picture(puzzle), list(NONOGRAM.copies(puzzle))
        assert {NONOGRAM.picture(copy) for copy in copies} == {picture}
        if picture.name == "a giraffe":
            upright = [digits(picture.rows), digits(row[::-1] for row in picture.rows)]
            assert [NONOGRAM.solution(copy) for copy in copies] == upright


@pytest.mark.parametrize("size", [5, 6, 8])
def test_pictures_come_first_and_nothing_repeats_after_them(size):
    kind, used, is_picture = KINDS[f"nonogram-{size}-easy"], set(), []
    for seed in range(40):
        text = kind.generate(Random(seed), used)
        used.add(fingerprint("nonogram", text))
        is_picture.append(bool(NONOGRAM.picture(NONOGRAM.parse(text))))
    assert len(used) == 40 and all(is_picture[:24])


@pytest.mark.both_databases
def test_a_round_has_no_picture_from_practice_a_worksheet_or_an_earlier_contest(school):
    kind, played = KINDS["nonogram-10-easy"], []
    plan = PuzzlePlan(("nonogram",), size=10, level="easy").as_data()
    for _ in range(7):
        contest = school.contest(players=2, rounds=1, puzzle_plan=plan).start()
        played.append(NONOGRAM.picture(contest.state.latest.puzzle))
        contest.wait_for_close()
    texts = [school.call(supply.shared, kind, number) for number in range(7)]
    texts += school.call(supply.several, kind, 7)
    shown = {NONOGRAM.picture(NONOGRAM.parse(text)) for text in texts}
    assert len(set(played)) == len(shown) == 7  # half of the pictures each, and then a pattern
    assert set(played) & shown == {None}


def test_the_picture_is_named_only_when_the_round_has_closed(school):
    plan = PuzzlePlan(("nonogram",), "7-9").as_data()
    contest = school.contest(players=2, rounds=2, puzzle_plan=plan).start()
    name = NONOGRAM.picture(contest.state.latest.puzzle).name
    pupil = contest.pupil("P1").press("Start").press("Check", **contest.answer("P1"))
    assert "Correct!" in pupil.text and "Look," not in pupil.text
    contest.wait_for_close()
    assert f"Look, {name}!" in pupil.open("/play").text
