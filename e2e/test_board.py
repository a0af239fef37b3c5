"""The board's script: pad, pencil, drags, crossing off and undo, for every kind of slot."""

import pytest
from playwright.sync_api import expect

from e2e.boards import Bench
from e2e.people import PHONE
from e2e.routed import round_of
from e2e.solving import play
from puzzleswiss.genres import GENRES
from puzzleswiss.genres.board import Board, Choice, Clue, Piece, Slot, art, places
from puzzleswiss.genres.geometry import Spot


@pytest.fixture
def bench(browser):
    page, errors = browser.new_page(viewport=PHONE, has_touch=True), []
    page.on("pageerror", lambda error: errors.append(str(error)))
    yield Bench(page)
    page.close()
    assert errors == []


def example(key, text=None):
    return GENRES[key].board(GENRES[key].parse(text or GENRES[key].example))


def on_links(choices, gesture, **more):
    slots = [Slot(spot, choices(spot), [places.named(spot)]) for spot in places.links(4, 4)]
    return Board(4, 4, "Links", slots, gesture=gesture, ruling="faint", **more)


def test_a_digit_replaces_the_last_from_pad_keys_or_paste(bench):
    bench.show(example("sudoku")).tap((1, 5))
    assert bench.page.locator(".b-pad button").all_inner_texts() == list("1234")
    expect(bench.page.locator(":focus")).to_have_attribute("inputmode", "none")
    bench.button("1")
    bench.press("3", "7", "a")
    assert bench.work == {(1, 5): "3"}
    bench.page.keyboard.insert_text("٢")
    assert bench.work == {(1, 5): "2"}
    assert [bench.page.locator(f".b-{tint}").count() for tint in ("in-line", "alike")] == [5, 1]
    bench.tap((1, 1))  # a given
    bench.button("4")
    assert bench.work == {(1, 5): "2"}


def test_a_fingers_tap_counts_once_and_the_keys_carry_on_from_it(bench):
    bench.show(example("sudoku")).touch((1, 5))
    for name in ("Pencil", "3", "Pencil", "2", "1", "Undo"):
        bench.page.get_by_role("button", name=name, exact=True).tap()
    assert (bench.work, bench.notes) == ({(1, 5): "2"}, {"p2d3"})
    bench.press("4")
    assert bench.work == {(1, 5): "4"}

    bench.show(example("skyscrapers")).touch((-1, 1))
    assert len(bench.notes) == 1

    bench.show(example("nonogram")).touch((1, 1), (3, 3))
    bench.press("ArrowRight", "Space")
    bench.touch((5, 5))
    bench.press("x")
    assert bench.work == {(1, 1): "1", (3, 3): "1", (3, 5): "1", (5, 5): "0"}


def test_pencil_marks_are_notes_that_wait_under_a_digit(bench):
    bench.show(example("sudoku"), notes="p2d1").tap((1, 5))
    bench.button("Pencil")
    bench.button("3")
    bench.press("Space", "Shift+Digit4", "Shift+Digit1")
    assert (bench.work, bench.notes) == ({}, {"p2d3", "p2d4"})
    bench.press("2")
    expect(bench.page.locator("td small")).to_have_count(0)
    bench.button("Eraser")
    expect(bench.page.locator("td small")).to_have_text("34")
    bench.press("Delete")
    assert (bench.work, bench.notes) == ({}, set())


def test_undo_and_redo_include_clear_and_spare_another_devices_work(bench):
    bench.show(example("sudoku")).tap((1, 5))
    bench.press("3", "ArrowDown", "ArrowDown", "Shift+Digit2")
    work, notes = bench.work, bench.notes
    bench.button("Clear")
    assert (bench.work, bench.notes) == ({}, set())
    bench.press("Control+z")
    assert (bench.work, bench.notes) == (work, notes) and work and notes
    bench.page.evaluate("""() => { document.forms[0].c14.value = "4";
        document.forms[0].dispatchEvent(new Event("board:load")); }""")
    bench.press("Control+z", "Control+z", "Control+z")
    assert (bench.work, bench.notes) == ({(7, 5): "4"}, set())
    bench.press("Control+y", "Control+Shift+z")
    assert (bench.work, bench.notes) == (work | {(7, 5): "4"}, notes)


def test_a_finger_paints_in_one_step_without_scrolling(bench):
    bench.show(example("nonogram"))
    bench.tap((5, 1), button="right")
    bench.swipe((9, 1), (8, 1), (1, 1))
    assert bench.work == {(row, 1): "0" if row == 5 else "1" for row in (1, 3, 5, 7, 9)}
    assert bench.page.evaluate("scrollY") == 0
    bench.button("Undo")
    assert bench.work == {(5, 1): "0"}


def test_a_tap_places_a_tent_and_a_drag_marks_empty_cells(bench):
    bench.show(example("tents")).tap((1, 1))
    bench.drag((7, 1), (1, 1))
    assert bench.work == {(1, 1): "1", (3, 1): "0", (7, 1): "0"}  # a tree stands between


def test_each_number_of_a_clue_is_crossed_off_by_itself(bench):
    bench.show(example("nonogram")).tap((1, -0.7))
    assert bench.notes == {"x6"}
    bench.tap((1, 1))
    bench.press("ArrowLeft", "Space")
    assert bench.notes == {"x5", "x6"}
    bench.press("Space")
    assert bench.notes == set()
    bench.show(example("skyscrapers")).tap((-1, 1))
    assert bench.notes == {"x0"}


def test_a_loop_is_drawn_by_drag_tap_and_keys(bench):
    bench.show(example("slitherlink")).swipe((0, 0), (0.2, 4), (2, 4.3))
    assert bench.work == dict.fromkeys([(0, 1), (0, 3), (1, 4)], "1")
    bench.drag((0, 0), (0, 2))
    bench.tap((1.2, 4.3), (1, 1))
    assert (bench.work, bench.notes) == ({(0, 3): "1", (1, 4): "0"}, {"x0"})
    bench.tap((6, 1))
    bench.press("ArrowRight", "Shift+ArrowRight", "Shift+ArrowUp")
    assert {(6, 1), (6, 3), (5, 4)} < set(bench.work)


@pytest.mark.parametrize(
    ("key", "near", "spot"), [("slitherlink", (2.3, 3.5), (2, 3)), ("nonogram", (0.2, 1.8), (1, 1))]
)
def test_without_script_a_tap_goes_on_to_the_next_choice(bench, key, near, spot):
    bench.show(example(key), script=False)
    for value in "10":
        bench.tap(near)
        assert bench.work == {spot: value}
        pictures = bench.page.locator(".b-choices > g")
        shown = pictures.evaluate_all("all => all.map(g => getComputedStyle(g).display)")
        assert shown.count("inline") == 1 and shown.index("inline") % 2 == (value == "0")


def test_links_are_drawn_from_cell_to_cell(bench):
    bench.show(on_links(art.link_choices, "trace")).drag((1, 1), (1, 5), (3, 5))
    assert bench.work == dict.fromkeys([(1, 2), (1, 4), (2, 5)], "1")


def test_a_rectangle_replaces_the_borders_inside_it(bench):
    bench.show(on_links(lambda spot: art.side_choices(spot)[:1], "frame")).tap((1, 2))
    assert bench.work == {(1, 2): "1"}
    bench.drag((1, 1), (7, 7), (3, 3))
    assert bench.work == dict.fromkeys([(1, 4), (3, 4), (4, 1), (4, 3)], "1")
    bench.tap((7, 7), (7, 7), (1, 1))
    assert len(bench.work) == 4
    bench.tap((5, 1))
    assert set(bench.work) == {(1, 2), (3, 2), (5, 2), (6, 1), (1, 4), (3, 4), (4, 3)}


def test_a_long_bridge_is_one_control_and_islands_and_ships_are_ticked_off(bench):
    start, end, (first, second, third, *others) = Spot(1, 1), Spot(1, 7), places.links(4, 4)
    slots = [Slot(first, follows=1), Slot(second, art.bridge_choices(second, start, end))]
    slots += [Slot(third, follows=1), *map(Slot, others)]
    islands = [Clue(spot, "2", art.island(2)) for spot in (start, end)]
    ship = Piece("ship", art.fill(art.INK))
    bench.show(Board(4, 4, "Bridges", slots, islands, "span", ruling="faint", pieces=[ship]))
    bench.drag(start, end)
    assert bench.work == {second: "1"}
    bench.tap(third, end)
    bench.page.locator(".b-pieces label").click()
    assert (bench.work, bench.notes) == ({second: "2"}, {"x1", "f0"})


def test_a_tinted_run_ends_at_a_black_cell(bench):
    digits = [Choice(digit, digit) for digit in "123456789"]
    slots = [Slot(spot, () if spot == (1, 5) else digits) for spot in places.cells(4, 1)]
    bench.show(Board(4, 1, "Sums", slots, [Clue(Spot(1, 5), "", art.sums(0, 4))])).tap((1, 1))
    assert bench.page.locator(".b-in-line").count() == 1


def test_a_board_too_large_for_a_phone_scrolls_by_itself(bench):
    bench.show(example("nonogram", "30x30:" + "/".join(["1"] * 60))).tap((3, 5))
    assert bench.work == {(3, 5): "1"}
    assert bench.page.locator("td:has(input)").last.bounding_box()["width"] >= 23.9
    assert bench.page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_go_moves_and_clear_can_be_undone_and_redone(routed, school):
    contest = round_of(school, "go")
    page = routed.open(contest.pupil("P1").press("Start"))
    page.on("dialog", lambda dialog: dialog.accept())
    puzzle = contest.state.latest.puzzle_of(contest.player("P1").id)
    move, news = GENRES["go"].solution(puzzle).split()[0], page.locator(".b-news")
    play(page, move)
    for action, words in [
        ("Control+z", "Choose"),
        ("Control+y", move),
        ("#clear", "Choose"),
        ("#go-undo", move),
    ]:
        page.click(action) if action[0] == "#" else page.keyboard.press(action)
        expect(news).to_contain_text(words)


def test_a_go_stone_shows_before_the_server_answers_and_goes_if_it_cannot(routed, school):
    page, posts = routed.open(round_of(school, "go").pupil("P1").press("Start")), []
    page.route("**/play/check", lambda route: posts.append(route))
    cell = page.locator("td:has(button:text-is('.'))").first
    with page.expect_request("**/play/check"):
        cell.dispatch_event("pointerup", {"pointerType": "touch"})
    expect(cell.locator("circle")).to_be_visible()
    (post,) = posts
    assert f"move={cell.locator('button').get_attribute('value')}" in post.request.post_data
    post.abort()
    expect(page.locator("#grid td circle")).to_have_count(0)
