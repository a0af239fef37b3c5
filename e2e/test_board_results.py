"""Results typed into a board tournament's page say truly whether they are saved."""

import pytest
from playwright.sync_api import expect

from tests.boards.club import Club


@pytest.fixture
def club(school, routed):
    club = Club(school).start()
    routed.page.clock.install()
    routed.open(school.teacher(), club.url)
    return club


def type_result(page, board, key):
    page.locator(".games select").nth(board - 1).press(key)


def states(page):
    return expect(page.locator(".choice .state"))


def stored(club):
    return [card.result for card in club.exported().tables(1)]


def test_a_laptop_and_a_phone_undo_nothing(club, routed):
    page = routed.page
    type_result(page, 1, "1")
    states(page).to_have_text(["Saved", "", ""])
    club.open().press("Save results", **{club.fields()[0]: "0-1", club.fields()[2]: "0-1"})
    type_result(page, 3, "=")
    type_result(page, 2, "1")
    states(page).to_contain_text(["Saved", "Saved", "another device entered “Black won”"])
    expect(page.locator(".games select").first).to_have_value("0-1")
    assert stored(club) == ["0-1", "1-0", "0-1"]
    page.get_by_role("button", name="Save results").click()
    expect(page.get_by_text("The results are saved.")).to_be_visible()
    assert stored(club) == ["0-1", "1-0", "1/2-1/2"]


def test_results_wait_for_the_server_and_for_signing_in_again(club, routed, school):
    page, teacher = routed.page, routed.visitor
    page.route("**/rounds/1", lambda route: route.abort())
    type_result(page, 1, "1")
    states(page).to_have_text(["Not saved", "", ""])
    expect(page.get_by_text("The server cannot be reached")).to_be_visible()
    page.unroute("**/rounds/1")
    page.clock.fast_forward(5000)
    states(page).to_have_text(["Saved", "", ""])

    routed.visitor = school.browser()
    type_result(page, 2, "0")
    states(page).to_have_text(["Saved", "Not saved", ""])
    page.get_by_role("link", name="Refresh").click()
    expect(page.get_by_label("Password")).to_be_visible()
    routed.open(teacher, club.url)
    states(page).to_have_text(["Saved", "Saved", ""])
    assert stored(club) == ["1-0", "0-1", None]


def test_a_result_for_a_round_that_was_paired_again_is_not_saved(club, routed):
    club.open().follow("Take back").press("Take back")
    club.start()
    type_result(routed.page, 1, "1")
    states(routed.page).to_have_text(["Not saved", "", ""])
    expect(routed.page.get_by_text("The pairs were changed")).to_be_visible()
