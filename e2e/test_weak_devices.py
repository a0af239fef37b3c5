"""Whole contests in a text browser, and on a slow phone with bad Wi-Fi."""

import os
import re
import shutil

import pytest
from playwright.sync_api import expect

from e2e.people import fill_digits, final_table, press_start, solve
from e2e.slow_device import go_offline, slow_down
from e2e.steering import close_round, make_contest, open_round, start_contest
from e2e.text_browser import TextBrowser


@pytest.mark.skipif(not (shutil.which("w3m") or os.environ.get("CI")), reason="needs w3m")
def test_a_contest_in_a_text_browser(server, tmp_path, request):
    code = make_contest(server, rounds=2, others=["Ben", "Cy", "Dee"])
    w3m = TextBrowser(server.url, tmp_path)
    request.addfinalizer(w3m.close)
    for label, value in (("Type your code", code), ("What is your name", "Ada")):
        w3m.find(label)
        w3m.fill_next(value)
        page = w3m.press_next()
    assert "You are in, Ada!" in page
    start_contest(server)

    for number in (1, 2):
        open_round(server)
        assert f"Round {number} is open" in w3m.reload()
        assert "Ends at" in w3m.press("Start")
        assert "still empty" in w3m.press("Check")
        round_ = server.state().latest
        puzzle = round_.puzzle_of(max(round_.seats))
        w3m.find_button("Check")  # the first, which stands above the grid
        for given, digit in zip(puzzle.givens, round_.genre.solution(puzzle), strict=True):
            if not given:
                w3m.fill_next(digit)
        assert "Your answer counted" in w3m.press_next()
        close_round(server)

    assert re.search(r"1 +Ada you +4 +0", w3m.reload())


def test_a_contest_on_a_slow_phone_whose_wifi_drops_out(people, server):
    code = make_contest(server, rounds=2, others=["Ben", "Cy", "Dee"])
    ada = people.device()
    link = slow_down(ada)
    people.join(ada, code, "Ada")
    start_contest(server)

    open_round(server)
    press_start(ada)
    go_offline(link, True)
    fill_digits(ada, server, "Ada")
    expect(ada.locator("#trouble")).to_contain_text("Reconnecting")
    ada.locator("#check").click()
    expect(ada.locator("#trouble")).to_contain_text("did not get through")
    ada.wait_for_timeout(10_000)
    go_offline(link, False)
    ada.locator("#check").click()
    expect(ada.get_by_text("Your answer counted")).to_be_visible()
    expect(ada.locator("#trouble")).to_be_empty()
    close_round(server)

    open_round(server)
    press_start(ada)
    solve(ada, server, "Ada")
    close_round(server)
    assert final_table(ada)[0] == (1, "Ada", 4, 0)
