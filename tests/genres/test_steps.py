"""Steps and hints in every genre. A new genre is covered as soon as it is registered."""

from dataclasses import replace
from functools import cache
from random import Random

import pytest

from puzzleswiss.genres import GENRES, LEVELS
from puzzleswiss.genres.deduction import members
from puzzleswiss.genres.formats import grid_genres
from puzzleswiss.genres.geometry import Spot
from puzzleswiss.genres.hints import hint, rule_breakers, walkthrough
from tests.genres.samples import sample
from tests.genres.test_puzzle_command import FIENDISH

every_grid_genre = pytest.mark.parametrize("key", grid_genres())
every_level = pytest.mark.parametrize("level", LEVELS)
SUDOKU = GENRES["sudoku"]


@cache
def small(key, level, seed=0):
    genre = GENRES[key]
    size = min(size for size, levels in genre.offers.items() if level in levels)
    return genre.copy_for(sample(key, size, level, seed), seed)


def sudoku(text):
    return SUDOKU.from_digits([int(digit) for digit in text.replace(".", "0")])


def put(entries, slot, symbol):
    return entries[:slot] + symbol + entries[slot + 1 :]


class Referee:
    """Follows steps with the rules alone: it knows no technique and no solution."""

    def __init__(self, genre, puzzle, entries=""):
        self.genre, self.puzzle = genre, puzzle
        self.options = [set(members(mask)) for mask in genre.logic(puzzle).start]
        self.values = [genre.fixed(puzzle).get(slot) for slot in range(len(self.options))]
        for slot, symbol in enumerate(entries):
            if symbol != ".":
                self.values[slot] = int(symbol)

    def with_value(self, values, slot, value):
        """None if that breaks a rule."""
        values = [*values[:slot], value, *values[slot + 1 :]]
        return None if any(True for _ in self.genre.breaches(self.puzzle, values)) else values

    def choices(self, values, slot):
        return [
            new for value in self.options[slot] if (new := self.with_value(values, slot, value))
        ]

    def can_fill(self, values, slots):
        """Whether these slots can be filled without breaking a rule, then or just after."""
        if todo := [slot for slot in slots if values[slot] is None]:
            fewest = min((self.choices(values, slot) for slot in todo), key=len)
            return any(self.can_fill(new, todo) for new in fewest)
        before = values
        for slot in (slot for slot, value in enumerate(before) if value is None):
            if len(choices := self.choices(before, slot)) < 2:
                values = choices and self.with_value(values, slot, choices[0][slot])
                if not values:
                    return False
        return True

    def follows(self, step):
        out = {slot: set(map(int, symbols)) for slot, symbols in step.rules_out.items()}
        out |= {slot: self.options[slot] - {int(symbol)} for slot, symbol in step.decides.items()}
        for slot, values in out.items():
            assert self.values[slot] is None
            for value in values:
                trial = self.with_value(self.values, slot, value)
                if trial and self.can_fill(trial, {*step.slots, *out}):
                    return False
        for slot, values in out.items():
            self.options[slot] -= values
        for slot, symbol in step.decides.items():
            self.values[slot] = int(symbol)
        return True


@every_grid_genre
@every_level
@pytest.mark.parametrize("seed", range(2))
def test_each_step_is_true_and_follows_from_the_position_before(key, level, seed):
    genre, puzzle = GENRES[key], small(key, level, seed)
    solution, walk, referee = (
        genre.solution(puzzle),
        walkthrough(genre, puzzle),
        Referee(genre, puzzle),
    )
    for step in walk.steps:
        assert step.technique and str(step.text).endswith(".") and (step.slots or step.clues)
        assert step.decides or step.rules_out
        assert all(solution[slot] == symbol for slot, symbol in step.decides.items())
        assert all(solution[slot] not in symbols for slot, symbols in step.rules_out.items())
        assert referee.follows(step), step
    assert genre.check(puzzle, walk.boards[-1])
    assert max((step.level for step in walk.steps), key=LEVELS.index) == level


@every_grid_genre
def test_the_referee_refuses_a_true_step_that_comes_too_soon(key):
    genre, puzzle = GENRES[key], small(key, "hard")
    if key == "shikaku":  # In a small one, the referee sees all the way to the end.
        puzzle = genre.generate(8, "medium", Random(0))
    steps = walkthrough(genre, puzzle).steps
    assert not all(Referee(genre, puzzle).follows(replace(step, slots=())) for step in steps[::-1])


@every_grid_genre
@every_level
def test_hints_lead_from_any_right_work_to_the_solution(key, level):
    genre, puzzle, rng = GENRES[key], small(key, level), Random(level)
    solved = walkthrough(genre, puzzle).boards[-1]
    entries = "".join(symbol if rng.random() < 0.15 else "." for symbol in solved)
    while given := hint(genre, puzzle, entries):
        assert not given.is_mistake and not rule_breakers(genre, puzzle, entries)
        assert given.slots or given.clues
        referee = Referee(genre, puzzle, entries)
        assert all(referee.follows(step) for step in given.steps), given
        assert given.entries != entries
        assert all(old in (".", new) for old, new in zip(entries, given.entries, strict=True))
        entries = given.entries
    assert genre.check(puzzle, entries)


@every_grid_genre
def test_a_mistake_comes_first_and_the_review_goes_on_from_what_is_right(key):
    genre, puzzle = GENRES[key], small(key, "medium")
    boards = walkthrough(genre, puzzle).boards
    right, slot = boards[3], next(at for at, symbol in enumerate(boards[3]) if symbol != ".")
    wrong = put(right, slot, next(s for s in genre.symbols(puzzle) if s != right[slot]))
    given, walk = hint(genre, puzzle, wrong), walkthrough(genre, puzzle, wrong)
    assert given.is_mistake and slot in given.slots
    assert given.entries == walk.boards[0] == put(right, slot, ".")
    assert walk.mistake.rules_out == {slot: wrong[slot]}
    assert genre.check(puzzle, walk.boards[-1]) and len(walk.boards) == len(walk.steps) + 1
    assert walkthrough(genre, puzzle, boards[-1]).steps == ()


@pytest.mark.parametrize(
    ("key", "entries", "marked"),
    [
        ("sudoku", "..1.............", {2}),
        ("sudoku", "....4...........", {4}),
        ("sudoku", "........2.......", set()),
        ("futoshiki", ".3.......", {1}),
        ("skyscrapers", "4...............", {0}),
        ("calcudoku", "2........", {0}),
        ("nonogram", "." * 5 + "0" + "." * 19, {5}),
        ("akari", ".0..............", {1}),
        ("hitori", "11..............", {0, 1}),
        ("hitori", ".1..1...........", {1, 4}),
        ("hitori", ".1..............", set()),
        ("tents", "..1.............", {2}),
    ],
)
def test_entries_are_marked_by_the_rules_and_not_by_the_solution(key, entries, marked):
    genre = GENRES[key]
    assert rule_breakers(genre, genre.parse(genre.example), entries) == marked


def test_a_hint_rules_out_only_what_its_move_needs():
    futoshiki = GENRES["futoshiki"]
    given = hint(futoshiki, futoshiki.parse("3:0R,0R,0,0,0,0D,0,0,0,"), "")
    assert [(step.rules_out, step.decides) for step in given.steps] in (
        [({1: "1"}, {}), ({}, {1: "2"})],
        [({1: "3"}, {}), ({}, {1: "2"})],
    )
    assert str(given.steps[-1].text).endswith("That leaves only 2.")
    assert given.clues <= {Spot(1, 2), Spot(1, 4)}


def test_a_hint_places_a_tent_and_does_not_stop_at_a_mark():
    tents = GENRES["tents"]
    assert hint(tents, small("tents", "easy"), "").entries.count("1") >= 1


def test_where_the_techniques_fail_the_review_says_so_and_goes_on():
    walk = walkthrough(SUDOKU, sudoku(FIENDISH))
    assert "Trial" in {step.technique for step in walk.steps}
    assert SUDOKU.check(sudoku(FIENDISH), walk.boards[-1])


@every_level
@pytest.mark.parametrize("seed", range(2))
def test_go_is_told_move_by_move_and_a_failed_move_is_taken_back(level, seed):
    go, puzzle = GENRES["go"], small("go", level, seed)
    walk = walkthrough(go, puzzle)
    assert go.check(puzzle, walk.boards[-1]) and hint(go, puzzle, walk.boards[-1]) is None
    assert walk.steps[-1].technique == "Capture" and walk.steps[-1].clues
    for step, board in zip(walk.steps, walk.boards[1:], strict=True):
        assert board.split()[-2] in str(step.text)
    assert hint(go, puzzle, "").entries == walk.boards[1]

    passed = go.enter(puzzle, "", {"move": "pass"}).entries
    given = hint(go, puzzle, passed)
    assert (given.is_mistake, given.entries) == (True, "")
    assert walkthrough(go, puzzle, passed).boards == walk.boards


def test_go_steps_point_at_the_stones_as_a_cropped_board_draws_them():
    go = GENRES["go"]
    cropped = go.parse(go.example.replace('"aaee"', '"bbee"'))
    for puzzle in (go.copy_for(cropped, number) for number in range(8)):
        (step,) = walkthrough(go, puzzle).steps
        drawn = {clue.spot: clue.text for clue in go.board(puzzle).clues}
        assert len(step.clues) == 2 and all("*" in drawn[spot] for spot in step.clues)
