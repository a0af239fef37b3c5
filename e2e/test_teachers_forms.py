from playwright.sync_api import expect


def test_back_skips_a_sent_form_and_a_first_contest_is_in_the_browsers_zone(people, server):
    page = people.teacher(timezone_id="Pacific/Auckland")
    page.goto("/teacher/classes/import")
    page.get_by_label("Paste the names").fill("Ada\nBen")
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Save the list").first.click()
    page.get_by_text("2 pupils are saved.").wait_for()
    page.go_back()
    expect(page.get_by_role("heading", name="Add a class")).to_be_visible()

    page.goto("/teacher/homework/new")
    expect(page.locator("#time_zone")).to_have_value("Pacific/Auckland")
    page.goto("/teacher/contests/new")
    page.get_by_role("button", name="Open the lobby").click()
    page.locator("#join-code").wait_for()
    assert server.state().contest.time_zone == "Pacific/Auckland"
    page.go_back()
    expect(page.get_by_role("link", name="Puzzle contest")).to_be_visible()

    page.goto("/teacher/boards/new")
    page.locator("#name").fill("Spring cup")
    page.locator("#players").fill("Ada\nBen")
    for is_sure in (False, True):
        page.get_by_role("button", name="Make the tournament").click()
        page.get_by_role("heading", name="Check the list").wait_for()
        if not is_sure:
            page.go_back()
            expect(page.locator("#players")).to_have_value("Ada\nBen")
    page.get_by_role("button", name="Make the tournament").first.click()
    page.get_by_role("heading", name="Spring cup").wait_for()
    page.go_back()
    expect(page.get_by_role("link", name="Spring cup")).to_have_count(1)


def test_each_certificate_takes_one_sheet_even_on_a_printer_set_to_landscape(routed, school):
    contest = school.contest(players=2, rounds=1).start()
    contest.play_round({"P1": 5, "P2": 6})
    page = routed.open(school.teacher(), f"{contest.url}/certificates")
    printed = page.pdf(format="A4", landscape=True, prefer_css_page_size=True)
    assert printed.count(b"/Type /Page\n") == 2
