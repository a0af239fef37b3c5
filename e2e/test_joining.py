"""Signing out, leaving and a lost reply, with and without script."""

import pytest
from playwright.sync_api import expect

from e2e.people import open_lobby, press_start


@pytest.mark.parametrize("script", [True, False])
def test_no_slip_of_the_finger_or_of_the_network_shuts_a_pupil_out(people, server, script):
    teacher = people.teacher()
    code = open_lobby(teacher, break_seconds=1)
    ada = people.device(script=script)
    ada.goto(f"/join/{code}")

    def lose_the_reply(route):
        cookies = ada.context.cookies()
        route.fetch(max_redirects=0)
        ada.context.add_cookies(cookies)
        route.fulfill(status=502, body="Bad gateway")

    ada.get_by_label("What is your name?").fill("Ada")
    ada.route("**/join/*", lose_the_reply, times=1)
    ada.get_by_role("button", name="Join").click()
    expect(ada.get_by_text("Bad gateway")).to_be_visible()
    [joined] = server.state(1).players.values()
    people.join(ada, code, "Ada")
    assert list(server.state(1).players) == [joined.id]

    ben = people.pupil(code, "Ben", script=script)
    for answer in (ben.get_by_role("link", name="No, stay"), ben.get_by_text("Yes, leave")):
        assert len(server.state(1).players) == 2
        ben.get_by_role("button", name="Leave this contest").click()
        answer.click()
    expect(ben.get_by_label("Type your code")).to_be_visible()
    assert list(server.state(1).players) == [joined.id]

    people.join(ben, code, "Ben")
    teacher.get_by_role("button", name="Start").click()
    press_start(ada)
    ada.get_by_role("button", name="Not you?").click()
    own_code = ada.locator(".own-code").inner_text()
    ada.get_by_role("button", name="Yes, sign out").click()
    expect(ada.get_by_label("Type your code")).to_be_visible()
    expect(people.join(ada, own_code).locator("#grid")).to_be_visible()
