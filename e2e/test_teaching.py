"""Marks arrive over a board that stays in use."""

from playwright.sync_api import expect

from puzzleswiss.genres import GENRES
from puzzleswiss.genres.kinds import KINDS
from puzzleswiss.genres.lessons import lesson
from tests.solving import pooled

SUDOKU = GENRES["sudoku"]


def enter(page, slot, digit):
    page.click(f"[name=c{slot}]")
    page.keyboard.press(str(digit))


def test_a_clash_is_marked_as_the_pupil_works_and_goes_when_mended(routed, school):
    page = routed.open(school.browser(), "/practice/sudoku?size=4&level=easy")
    puzzle = pooled(school, KINDS["sudoku-4-easy"])[0]
    slot = puzzle.givens.index(0)
    right = int(SUDOKU.solution(puzzle)[slot])
    row_and_column = {*puzzle.givens[slot // 4 * 4 :][:4], *puzzle.givens[slot % 4 :: 4]}

    enter(page, slot, max(row_and_column))
    page.keyboard.press("Enter")  # Check, before the save is due
    expect(page.locator(".live .is-clash")).to_have_count(1)
    expect(page.locator(f"[name=c{slot}]")).to_be_focused()
    page.click("text=Hint")
    expect(page.locator("#advice")).to_be_focused()

    enter(page, slot, right)
    expect(page.locator(".live .b-marks, #advice")).to_have_count(0)
    assert "(" not in page.get_attribute(f"[name=c{slot}]", "aria-label")


def test_a_phone_shows_a_hint_together_with_its_board(routed, school):
    page = routed.open(school.browser(), "/practice/sudoku?size=4&level=easy")
    page.click("text=Hint")
    page.locator("#advice").evaluate("advice => advice.scrollIntoView()")
    page.click("text=Tell me more")
    expect(page.locator("text=Do it for me")).to_be_in_viewport(ratio=1)
    expect(page.locator(".live .b-sheet")).to_be_in_viewport(ratio=1, timeout=2000)


def test_undo_takes_back_a_move_that_a_hint_made(routed, school):
    page = routed.open(school.browser(), "/practice/sudoku?size=4&level=easy")
    filled = page.locator(".live td[data-digit]:not([data-digit='']):has(input)")
    for label in ("Hint", "Tell me more", "Do it for me"):
        page.click(f"button:text-is('{label}')")
    expect(filled).to_have_count(1)
    page.get_by_role("button", name="Undo").click()
    expect(filled).to_have_count(0)


def test_a_lesson_answers_each_move_by_itself(routed, school):
    page, part = routed.open(school.browser(), "/learn/sudoku/1"), lesson(SUDOKU)[0]
    ((slot, digit),) = part.step.decides.items()
    page.click(f".b-pad >> text={int(digit) % 4 + 1}")  # goes into the framed cell
    expect(page.locator(f"[name=c{slot}]")).to_have_value(str(int(digit) % 4 + 1))
    expect(page.locator(".live .is-wrong")).to_have_count(1)

    page.click(f".b-pad >> text={digit}")
    (last,) = (
        at
        for at, given in enumerate(part.puzzle.givens)
        if at != slot and part.entries[at] == "." and not given
    )
    expect(page.locator(f"[name=c{last}]")).to_be_focused()  # the pad follows the frame
    page.click(f".b-pad >> text={SUDOKU.solution(part.puzzle)[last]}")
    expect(page.locator("text=You solved it!")).to_be_focused()
