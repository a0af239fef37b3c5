"""Whole contests. Whoever is to be slower presses Start before the other, and Check after."""

import json

from playwright.sync_api import expect

from e2e.people import fill_digits, final_table, open_lobby, press_start, solve
from e2e.server import wait_until
from e2e.steering import close_round, draw_in_joining_order, open_round
from puzzleswiss.rules import standings_from_record
from tests.seats import progress_of_round


def has_saved_a_right_grid(server, player_id):
    round_ = server.state().latest
    entries = server.call(progress_of_round, round_.id)[player_id].entries
    return round_.genre.check(round_.puzzle_of(player_id), entries)


def test_an_even_field_through_a_server_crash(people, server):
    teacher = people.teacher()
    code = open_lobby(teacher, size=4, level="easy")
    ada, ben, cy, dee, eve = (
        people.pupil(code, name) for name in ["Ada", "Ben", "Cy", "Dee", "Eve"]
    )
    expect(teacher.get_by_text("5 players are here")).to_be_visible()
    eve.get_by_role("button", name="Leave this contest").click()
    eve.get_by_role("button", name="Yes, leave").click()
    eve.get_by_label("Type your code").wait_for()  # Chromium may never close a page that is loading
    eve.close()
    expect(teacher.get_by_text("4 players are here")).to_be_visible()
    expect(teacher.locator("#plan")).to_contain_text("3 rounds, about 18 minutes")
    draw_in_joining_order(server)
    teacher.get_by_role("button", name="Start the contest").click()

    # Ada starts late and errs, yet is quicker than Ben. Dee never starts.
    open_round(server)
    press_start(ben)
    expect(ada.locator("#opponent")).to_have_text("Ben")
    press_start(cy)
    solve(cy, server, "Cy")
    press_start(ada)
    ada.locator("#check").click()
    expect(ada.locator("#feedback")).to_contain_text("still empty")
    solve(ada, server, "Ada")
    solve(ben, server, "Ben")
    close_round(server)
    expect(ada.locator("#result")).to_contain_text("You won!")
    expect(ben.locator("#result")).to_contain_text("1 point")

    # The server is killed while Ada has a full grid that she has not checked.
    open_round(server)
    press_start(ada)
    cell = ada.locator("#grid .board td input").first
    cell.focus()
    for _ in range(2):
        ada.wait_for_event("response", lambda response: "/play/poll" in response.url)
    expect(cell).to_be_focused()
    fill_digits(ada, server, "Ada")
    wait_until(lambda: has_saved_a_right_grid(server, player_id=1))
    server.kill()
    expect(ada.locator("#trouble")).to_contain_text("Reconnecting")
    server.start()
    expect(ada.locator("#trouble")).to_be_empty()
    for page, name in ((cy, "Cy"), (dee, "Dee")):
        press_start(page)
        solve(page, server, name)
    ada.reload()
    ada.locator("#check").click()
    expect(ada.get_by_text("Your answer counted")).to_be_visible()
    close_round(server)

    # Cy starts but gives no answer.
    open_round(server)
    for page in (cy, dee, ben):
        expect(page.get_by_role("heading", name="Round 3 is open")).to_be_visible()
        press_start(page)
    press_start(ada)
    for page, name in ((ada, "Ada"), (ben, "Ben"), (dee, "Dee")):
        solve(page, server, name)
    close_round(server)

    table = [(1, "Ada", 5, 10), (2, "Cy", 4, 11), (3, "Ben", 3, 12), (3, "Dee", 3, 12)]
    seen = [table[:2], table[:3], table[:2], [*table[:2], table[3]]]
    assert [final_table(page) for page in (ada, ben, cy, dee)] == seen
    expect(cy.locator("tr[aria-current] th")).to_contain_text("Cy")
    record = json.loads(teacher.request.get("/teacher/contests/1/record.json").text())
    assert record["standings"] == standings_from_record(record)
    assert [row["points"] for row in record["standings"]] == [5, 4, 3, 3]


def test_an_odd_field_with_a_pupil_who_has_no_script(people, server):
    teacher = people.teacher()
    code = open_lobby(teacher, size=4, level="easy")
    ada, ben = people.pupil(code.lower(), "Ada"), people.pupil(code, "Ben")
    cy = people.pupil(code, "Cy", script=False)
    draw_in_joining_order(server)
    teacher.get_by_role("button", name="Start the contest").click()
    teacher.get_by_text("Round 1 of 3").wait_for()
    teacher.close()

    open_round(server)
    press_start(cy)
    expect(cy.locator("#deadline")).to_contain_text("Ends at")
    cy.locator("#check").click()
    expect(cy.locator("#feedback")).to_contain_text("still empty")
    solve(cy, server, "Cy")
    press_start(ada)
    solve(ada, server, "Ada")
    close_round(server)

    open_round(server)
    press_start(ada)
    press_start(cy)
    solve(cy, server, "Cy")
    solve(ada, server, "Ada")
    close_round(server)

    open_round(server)
    press_start(cy)
    expect(ben.get_by_role("heading", name="Round 3 is open")).to_be_visible()
    for page, name in ((ben, "Ben"), (ada, "Ada")):
        press_start(page)
        solve(page, server, name)
    solve(cy, server, "Cy")
    close_round(server)

    table = [(1, "Ada", 5, 7), (1, "Cy", 5, 7), (3, "Ben", 2, 10)]
    assert final_table(ada) == table[:2]
    assert final_table(ben) == table
    expect(cy.get_by_role("heading", name="Final table")).to_be_visible()
    assert final_table(cy) == table[:2]
