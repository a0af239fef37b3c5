"""After "Not you?", a copy of a guest's cookie is worth nothing."""

import pytest

from puzzleswiss.services.contests import cards
from puzzleswiss.web.sessions import COOKIE


def sign_out(browser):
    browser.open("/not-me").press("Yes, sign out")


@pytest.mark.parametrize("is_stored", [False, True])
def test_signing_out_voids_a_copy_but_not_another_device(school, monkeypatch, is_stored):
    contest, thief = school.contest(players=2), school.browser()
    with monkeypatch.context() as patch:
        if is_stored:
            patch.setattr(cards, "cookie_key", lambda player: player.session_key)
        laptop = contest.pupil("P1")
    card = f"/card/{contest.player('P1').code}"
    phone = school.browser().post(card)
    thief.client.set_cookie(COOKIE, laptop.client.get_cookie(COOKIE).value)
    contest.start()
    assert thief.open("/play").path == "/play"

    sign_out(laptop)
    laptop.post(card)

    assert thief.press("Start").path == "/" and thief.open("/play").path == "/"
    assert [device.open("/play").path for device in (laptop, phone)] == ["/play"] * 2
    assert phone.press("Start").path == "/play"


def test_past_the_limit_every_device_is_signed_out(school, monkeypatch):
    monkeypatch.setattr(cards, "MAX_SIGN_OUTS", 1)
    contest = school.contest(players=1)
    laptop = contest.pupil("P1")
    for path in ("/play", "/"):
        sign_out(school.browser().post(f"/card/{contest.player('P1').code}"))
        assert laptop.open("/play").path == path
