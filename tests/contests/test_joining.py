import pytest

from puzzleswiss.services.codes import spaced
from puzzleswiss.services.privacy import erasure
from tests.browser import form_fields, words


@pytest.fixture
def contest(school):
    return school.contest(players=1)


def join(school, contest, name):
    code = contest.state.contest.code
    return school.browser().open("/").press("Continue", code=code).press("Join", name=name)


def test_a_code_forgives_case_and_spaces(school, contest):
    typed = " " + " - ".join(contest.state.contest.code.lower())
    assert "Class cup" in school.browser().open("/").press("Continue", code=typed).text


@pytest.mark.parametrize("name", ["P1", " p1 ", "Ｐ１", "P\u200b1"])
def test_a_taken_name_gets_a_message(school, contest, name):
    assert "already called" in join(school, contest, name).text
    assert len(contest.state.players) == 1


@pytest.mark.parametrize("name", ["Zoë O'Neil", "محمد", "Олена", "李雷", "<b>Al</b> %(x)s"])
def test_a_name_stays_as_typed(school, contest, name):
    assert f"You are in, {name}!" in join(school, contest, name).text


@pytest.mark.parametrize(("name", "message"), [("\u3164 ", "type a name"), ("x" * 61, "too long")])
def test_an_unusable_name_gets_a_message(school, contest, name, message):
    assert message in join(school, contest, name).text


def test_a_pupil_whose_answer_was_lost_can_load_the_form_and_join_again(school, contest):
    path = f"/join/{contest.state.contest.code}"
    pupil = school.browser().open(path)
    cookie = pupil.client.get_cookie("puzzleswiss").value
    pupil.press("Join", name="Grace")
    pupil.client.set_cookie("puzzleswiss", cookie)
    assert "You are in, Grace" in pupil.open(path).press("Join", name="grace").text
    # The next child at that device is somebody else.
    pupil.press("Not you?").press("Yes, sign out")
    assert "already called" in pupil.open(path).press("Join", name="Grace").text


def test_a_pupil_can_unregister_until_the_start(school, contest):
    join(school, contest, "Ada").press("Leave this contest").press("Yes, leave")
    assert len(contest.state.players) == 1
    ada = join(school, contest, "Ada").press("Leave this contest")
    contest.start()
    assert "no longer leave" in ada.press("Yes, leave").text
    assert len(contest.state.latest.seats) == 2


def test_a_name_that_never_got_in_can_join_again_but_takes_over_nothing(school, contest):
    path = f"/join/{contest.state.contest.code}"
    first = school.browser().open(path)
    first.client.post(path, data=form_fields(first.page.select_one("main form")) | {"name": "Ada"})
    assert "already called" in join(school, contest, "Ada").text  # her page may be on its way
    school.wait(5000)
    second = join(school, contest, "Ada")
    assert "You are in, Ada (2)" in second.text
    assert spaced(contest.player("Ada").code) not in second.text
    assert spaced(contest.player("Ada").code) in first.open("/play").text
    assert "already called" in join(school, contest, "Ada").text


def test_a_pupil_is_told_once_why_they_are_out_of_their_contest(school, contest):
    ada, bo = join(school, contest, "Ada"), join(school, contest, "Bo")
    school.call(erasure.sign_everyone_out, contest.id, school.act())
    assert "You were signed out" in ada.open("/play").text
    school.teacher().open(f"{contest.url}/delete").post(f"{contest.url}/delete")
    assert "has been deleted" in bo.open("/play").text
    assert "has been deleted" not in bo.open("/play").text


def test_a_stale_question_does_not_take_the_next_pupil_out(school, contest):
    device, ada = join(school, contest, "Ada"), contest.player("Ada")
    device.open("/").press("Continue", code=contest.player("P1").code)
    assert "Yes, leave" in device.post("/unregister", player=ada.id).text
    assert "Sign out P1?" in device.post("/not-me", player=ada.id).text
    assert len(contest.state.players) == 2


def test_one_browser_joins_a_few_times_and_the_teacher_removes_them_together(school, contest):
    device, path = school.browser(), f"/join/{contest.state.contest.code}"
    for name in "ABCDEF":
        device.post("/not-me").open(path).press("Join", name=name)
    assert "Too many players have joined on this device" in device.text
    assert "You are in" in join(school, contest, "F").text
    teacher = school.teacher().open(f"{contest.url}/players")
    assert "On the same device" in teacher.text and "A · B · C · D · E Choose" in teacher.text
    ticked = [
        box["value"]
        for box in teacher.follow("Choose whom to remove").page.select(":checked[name=player]")
    ]
    assert "On the same device" not in teacher.press("Remove", player=ticked).text
    assert [player.name for player in contest.state.playing] == ["P1", "A", "F"]
    assert "Tick at least one" in teacher.follow("Remove several").press("Remove").text
    teacher.open(f"{contest.url}/players?q=F").follow("Remove several").follow("Tick all")
    teacher.press("Remove")
    assert [player.name for player in contest.state.playing] == ["P1", "A"]


def test_the_live_tab_shows_a_look_at_the_grid_under_another_code(school):
    contest = school.contest(players=3).start()
    device, teacher = contest.pupil("P2").press("Start"), school.teacher()
    device.open("/").press("Continue", code=contest.player("P2").code)
    assert "On the same device" not in teacher.open(contest.url).text
    device.post("/not-me").press("Continue", code=contest.player("P1").code)
    assert "P1 · P2" in words(teacher.reload().page.select_one("#sharing"))


def test_a_latecomer_in_the_last_round_is_told_so_and_not_ranked(school):
    contest = school.contest(players=2, rounds=1).start()
    assert (
        "last round has begun" in school.browser().open(f"/join/{contest.state.contest.code}").text
    )
    late = join(school, contest, "Zed")
    assert "last round has begun" in late.text
    teacher = school.teacher().open(contest.url).press("Let in")
    assert "only if you add a round" in teacher.text
    contest.play_round({"P1": 20})
    assert [name for _, name, *_ in contest.table()] == ["P1", "P2"]
    assert "Your place" not in late.reload().text
    teacher.post(f"{contest.url}/add-round", number=2)
    assert contest.player("Zed").id in contest.state.latest.seats


def test_guessing_stops_that_browser_only(school, contest):
    guesser, code = school.browser().open("/"), contest.state.contest.code
    statuses = [guesser.press("Continue", code="WRONG").status for _ in range(11)]
    assert statuses == [422] * 10 + [429]
    assert guesser.open(f"/join/{code}").status == 429
    assert "You are in" in join(school, contest, "Ada").text


def test_a_flood_from_the_classroom_does_not_shut_the_class_out(school, contest):
    other = school.contest()
    join(school, contest, "Ada")
    statuses = [school.app.test_client().get("/join/WRONG").status_code for _ in range(301)]
    assert statuses == [404] * 300 + [429]
    assert school.browser().open(f"/join/{other.state.contest.code}").status == 429
    assert "You are in" in join(school, contest, "Ben").text
    assert "You are in" in contest.pupil("P1").text


def test_a_post_without_its_token_is_refused(school, contest):
    pupil = contest.pupil("P1")
    assert pupil.client.post("/unregister").status_code == 400
    assert len(contest.state.players) == 1


def test_an_oversized_post_gets_a_friendly_page(school):
    visitor = school.browser().open("/").press("Continue", code="x" * 70_000)
    assert (visitor.status, "too big" in visitor.text) == (413, True)


def test_cookies_and_headers_are_strict(school):
    client = school.app.test_client()
    response = client.get("/", base_url="https://localhost")
    assert {"Secure", "HttpOnly", "SameSite=Lax"} <= set(response.headers["Set-Cookie"].split("; "))
    policy = response.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
