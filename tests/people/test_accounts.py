import pytest

from puzzleswiss.services.people import accounts
from tests.finals.helpers import invitation_in
from tests.school import PASSWORD


def make_account(school, link, name="Ann", password=PASSWORD):
    return school.browser().open(link).press("Make my account", name=name, password=password)


def sign_in(browser, password, name="Teacher", path="/sign-in"):
    return browser.open(path).press("Sign in", name=name, password=password)


def test_the_first_link_makes_the_owner_and_then_stops_working(school):
    link = f"/welcome/{school.call(accounts.first_account_token)}"
    assert "no account yet" in school.browser().open("/teacher").text
    assert school.browser().open("/welcome/guess").status == 404
    assert "needs 8 to 200" in make_account(school, link, password="short").text
    assert "Invite a teacher" in make_account(school, link).follow("Account").text
    assert school.browser().post(link, name="Bob", password=PASSWORD).status == 404


def test_an_invitation_makes_one_teacher_who_cannot_invite(school):
    link = invitation_in(school.teacher().follow("Account").press("Invite a teacher"))
    assert "That name is taken" in make_account(school, link, name=" TEACHER").text
    assert make_account(school, link).post("/teacher/account/invite").status == 403
    assert school.browser().open(link).status == 404


def test_an_invitation_runs_out(school):
    link = invitation_in(school.teacher().follow("Account").press("Invite a teacher"))
    school.sleep(accounts.INVITATION_DAYS * 86_400_000 - 1)
    assert school.browser().open(link).status == 200
    school.sleep(1)
    assert school.browser().open(link).status == 404


def test_a_new_password_needs_the_old_one_and_signs_other_devices_out(school):
    here, elsewhere = school.teacher().follow("Account"), school.teacher()
    here.press("Change password", old_password="wrong", password="battery staple")
    assert "not your current password" in here.text
    here.press("Change password", old_password=PASSWORD, password="battery staple")
    assert "Your password is changed" in here.text
    assert elsewhere.reload().path.startswith("/sign-in")
    assert sign_in(elsewhere, PASSWORD).status == 422
    assert sign_in(elsewhere, "battery staple").path == "/teacher"
    assert elsewhere.press("Sign out").open("/teacher").path.startswith("/sign-in")


def test_signing_out_voids_a_copied_cookie_and_leaves_other_devices_alone(school):
    here, elsewhere, copy = school.teacher(), school.teacher(), school.browser()
    copy.client.set_cookie("puzzleswiss", here.client.get_cookie("puzzleswiss").value)
    assert copy.open("/teacher").path == "/teacher"
    here.press("Sign out")
    assert copy.reload().path.startswith("/sign-in")
    assert elsewhere.reload().path == "/teacher"


@pytest.mark.parametrize(
    ("back", "landing"), [("/teacher/account", "/teacher/account"), ("//example.org", "/teacher")]
)
def test_signing_in_leads_back_only_to_this_server(school, back, landing):
    school.organiser()
    assert sign_in(school.browser(), PASSWORD, path=f"/sign-in?next={back}").path == landing


def test_guessing_is_slowed_but_does_not_shut_out_the_teachers_own_browser(school):
    own = school.teacher().press("Sign out")
    for _ in range(3):
        guesser = school.browser()
        assert [sign_in(guesser, "guess").status for _ in range(11)] == [422] * 10 + [429]
    assert sign_in(school.browser(), PASSWORD).status == 429
    assert sign_in(own, PASSWORD).path == "/teacher"
