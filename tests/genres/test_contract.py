"""What every genre promises. A new genre is covered as soon as it is registered."""

import re
from contextlib import suppress
from itertools import product
from random import Random

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from puzzleswiss.genres import AGE_GROUPS, GENRES, LEVELS, PuzzleError
from puzzleswiss.genres.board import render
from puzzleswiss.genres.formats import grid_genres
from tests.genres.samples import sample

every_genre = pytest.mark.parametrize("key", GENRES)
every_grid_genre = pytest.mark.parametrize("key", grid_genres())
OFFERS = [
    (key, size, level)
    for key, genre in GENRES.items()
    for size, levels in genre.offers.items()
    for level in levels
]


def assert_sound(key, puzzle, level):
    genre = GENRES[key]
    (solution,) = genre.solutions(puzzle) if key in grid_genres() else [genre.solution(puzzle)]
    assert genre.check(puzzle, solution)
    assert key not in grid_genres() or genre.grade(puzzle) == level


def draw(key, puzzle, entries, playable):
    html = render(GENRES[key].board(puzzle, entries), playable=playable)
    return BeautifulSoup(html, "html.parser")


def submit(board):
    """The form that a browser would post."""
    form = {}
    for control in board.select("input[name]"):
        if control.get("type") not in ("checkbox", "radio"):
            form[control["name"]] = control.get("value", "")
        elif control.has_attr("checked"):
            form[control["name"]] = control.get("value", "on")
    for control in board.select("select[name]"):
        form[control["name"]] = (control.select_one("[selected]") or control.option)["value"]
    return form


@every_genre
def test_it_describes_itself(key):
    genre = GENRES[key]
    assert genre.name and genre.example_hint
    assert len(genre.rules) == 3
    assert all(rule.endswith(".") and len(rule) < 140 for rule in genre.rules)
    assert tuple(genre.offers[genre.default_size]) == LEVELS
    for age in AGE_GROUPS:
        size, level = genre.presets[age]
        assert level in genre.offers[size]


@every_genre
def test_its_example_can_be_shown_solved(key):
    genre = GENRES[key]
    example = genre.parse(genre.example)
    assert genre.check(example, genre.solution(example))
    if key in grid_genres():
        assert len(genre.solutions(example)) == 1


@pytest.mark.parametrize(("key", "size", "level"), OFFERS)
def test_everything_on_offer_can_be_made_stored_and_solved(key, size, level):
    genre, puzzle = GENRES[key], sample(key, size, level)
    assert genre.size(puzzle) == size
    assert genre.parse(genre.dump(puzzle)) == puzzle
    assert_sound(key, puzzle, level)
    assert not genre.check(puzzle, "")
    if key in grid_genres():
        assert genre.read_id(genre.write_id(puzzle)) == puzzle


@every_genre
def test_the_seed_decides_the_puzzle(key):
    genre = GENRES[key]
    assert genre.generate(genre.default_size, "easy", Random(1)) == sample(key)
    assert any(sample(key, seed=seed) != sample(key) for seed in (2, 3))


@every_genre
def test_a_size_that_is_not_on_offer_is_refused(key):
    for size in {*range(12), 1000} - set(GENRES[key].offers):
        with pytest.raises(PuzzleError):
            GENRES[key].generate(size, "easy", Random(1))


@every_genre
@settings(max_examples=12)
@given(level=st.sampled_from(LEVELS), number=st.integers(0, 2**63))
def test_a_copy_is_as_good_as_the_original_and_differs_from_the_next(key, level, number):
    genre = GENRES[key]
    puzzle = sample(key, genre.default_size, level)
    copy = genre.copy_for(puzzle, number)
    assert genre.copy_for(puzzle, 0) == puzzle
    assert copy == genre.copy_for(genre.parse(genre.dump(puzzle)), number)
    assert copy != genre.copy_for(puzzle, number + 1)
    assert genre.parse(genre.dump(copy)) == copy
    assert_sound(key, copy, level)


@every_grid_genre
def test_copies_of_each_preset_keep_one_solution_and_the_level(key):
    genre = GENRES[key]
    for (size, level), seed in product(genre.presets.values(), (1, 2)):
        for number in range(3 * seed - 2, 3 * seed + 1):
            assert_sound(key, genre.copy_for(sample(key, size, level, seed), number), level)


@every_genre
@settings(max_examples=25)
@given(
    form=st.dictionaries(
        st.sampled_from(["move", "c0", "c1", "c2", "c3", "c5", "c-1", "c999", ""]),
        st.text(max_size=4) | st.sampled_from(["0", "1", "2", "²", "9" * 5000]),
    )
)
def test_any_form_is_accepted(key, form):
    genre, puzzle = GENRES[key], sample(key, min(GENRES[key].offers))
    entered = genre.enter(puzzle, "", form)
    assert len(entered.entries) < 1000
    assert entered.notice is None or str(entered.notice)
    assert 'class="board' in render(genre.board(puzzle, entered.entries), playable=True)


@every_genre
@settings(max_examples=40)
@given(data=st.data())
def test_damaged_text_is_read_or_refused_but_never_crashes(key, data):
    genre = GENRES[key]
    text = genre.example
    at = data.draw(st.integers(0, len(text)))
    slip = data.draw(st.text("019azAU_,./:-é²", max_size=2))
    with suppress(PuzzleError):
        puzzle = genre.parse(text[:at] + slip + text[at + data.draw(st.integers(0, 2)) :])
        assert genre.parse(genre.dump(puzzle)) == puzzle


@every_grid_genre
def test_one_wrong_cell_fails_the_check(key):
    genre, puzzle = GENRES[key], sample(key)
    solution = genre.solution(puzzle)
    for cell in set(range(len(solution))) - set(genre.fixed(puzzle)):
        wrong = next(symbol for symbol in "1023" if symbol != solution[cell])
        assert not genre.check(puzzle, solution[:cell] + wrong + solution[cell + 1 :])


@every_grid_genre
def test_entries_survive_drawing_and_posting(key):
    genre, puzzle = GENRES[key], sample(key)
    solved = genre.enter(puzzle, "", submit(draw(key, puzzle, genre.solution(puzzle), True)))
    assert solved.notice is None
    assert genre.check(puzzle, solved.entries)
    assert genre.enter(puzzle, solved.entries, submit(draw(key, puzzle, "", True))).entries == ""


@every_genre
def test_a_playable_board_is_labelled_and_keeps_its_secrets(key):
    genre, puzzle = GENRES[key], sample(key)
    board = draw(key, puzzle, "", True)
    outermost = board.find(True)
    assert "board" in outermost["class"] and outermost["dir"] == "ltr"
    controls = board.select("input:not([type=hidden]), select, button")
    assert controls
    labelled = {label.get("for") for label in board.select("label[for]")}
    for control in controls:
        assert (
            control.get("aria-label")
            or control.get("id") in labelled
            or control.find_parent("label")
            or (control.name == "button" and control.get_text(strip=True))
        )
    assert not board.select("[style], style, script")
    assert genre.dump(puzzle) not in str(board)
    if key in grid_genres():
        assert genre.solution(puzzle) not in re.sub(r"\s", "", str(board))


@every_genre
def test_each_kind_of_mark_has_its_own_shape_and_words(key):
    board = GENRES[key].board(sample(key))
    slots = [at for at, slot in enumerate(board.slots) if slot.choices]
    marks = dict(zip(slots, ["look", "decided", "clash", "wrong"], strict=False))
    page = BeautifulSoup(render(board, playable=True, marks=marks), "html.parser")
    assert len({page.select_one(f".is-{mark} path")["d"] for mark in marks.values()}) == 4
    assert len(page.select('[aria-label$="(look here)"]')) == 1


@every_genre
def test_a_picture_shows_the_entries_without_controls_or_ids(key):
    genre, puzzle = GENRES[key], sample(key)
    picture = draw(key, puzzle, genre.solution(puzzle), False)
    assert not picture.select("input, select, button, textarea, [id]")
    assert picture != draw(key, puzzle, "", False)
