from urllib.parse import urlsplit

from puzzleswiss.clock import wall_clock
from tests.command import on_config


def reset(school, *name, password="a new password"):
    typed = f"{password}\n{password}\n"
    return on_config(school.runtime.config, "reset-password", *name, typed=typed)


def signs_in(school, name, password):
    page = school.browser().open("/sign-in").press("Sign in", name=name, password=password)
    return page.path == "/teacher"


def test_a_reset_changes_the_password_and_ends_old_sign_ins(school):
    teacher = school.teacher()
    assert reset(school).exit_code == 0
    assert teacher.reload().path.startswith("/sign-in")
    assert signs_in(school, "Teacher", "a new password")


def test_a_reset_says_what_it_lacks(school):
    assert "no account yet" in reset(school).output
    school.organiser("Ann"), school.organiser("Ben")
    assert "Ann, Ben" in reset(school).output
    assert "Ann, Ben" in reset(school, "Cat").output
    assert "8 to 200 characters" in reset(school, "Ben", password="short").output
    assert reset(school, "BEN").exit_code == 0
    assert signs_in(school, "Ben", "a new password")
    assert not signs_in(school, "Ann", "a new password")


def test_invite_prints_the_owners_link_and_then_teachers_links(school):
    school.clock.now = wall_clock()  # the command goes by the real clock
    for name, status_page in (("Ann", 200), ("Ben", 403)):
        site = "https://puzzles.example.org"
        link = on_config(school.runtime.config, "invite", PUZZLESWISS_URL=site).output.strip()
        assert link.startswith(site)
        path, browser = urlsplit(link).path, school.browser()
        browser.post(path, name=name, password="long enough")
        assert browser.open("/teacher/status").status == status_page
        assert school.browser().open(path).status == 404
