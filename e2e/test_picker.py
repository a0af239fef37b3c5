from playwright.sync_api import expect


def test_a_puzzle_is_picked_by_keyboard_and_its_sizes_and_time_follow(routed, school):
    page = routed.open(school.teacher(), "/teacher/contests/new")
    outcome = page.locator("#picker-outcome")
    page.locator("#genre-sudoku").focus()
    for name in ("Skyscrapers", "Futoshiki"):
        page.keyboard.press("ArrowRight")
        expect(outcome).to_contain_text(name)
    for key in ("Tab", "Enter", "Tab", "ArrowLeft"):
        page.keyboard.press(key)
    expect(outcome).to_have_text("Futoshiki · 7×7 · Easy · about 4 minutes")

    page.get_by_label("Mix several kinds").check()
    expect(outcome.locator("p")).to_have_count(3)
    page.get_by_label("Pupils’ age").select_option("7-9")
    expect(page.locator("[name=genre]:checked")).to_have_count(2)
    page.get_by_label("Tents").check()
    expect(outcome).to_contain_text("Tents")
    page.get_by_role("button", name="Open the lobby").click()
    page.get_by_role("link", name="Puzzles", exact=True).click()
    expect(page.locator(".mix summary")).to_contain_text("Sudoku, Nonogram, Tents")
