from puzzleswiss.services.codes import spaced
from puzzleswiss.services.desk import controls, players
from tests.browser import words
from tests.desk.helpers import solve
from tests.full_server import FullServer


def wall_of(school, contest):
    return school.browser().open(f"/projector/{contest.state.contest.projector_key}")


def test_a_classroom_computer_needs_only_the_short_code(school):
    contest = school.contest(players=3)
    code = words(school.teacher().open(contest.url).page.select_one("#projector-code"))
    wall = school.browser().open("/projector")
    assert wall.press("Continue", code=contest.state.contest.code).status == 422

    wall.press("Continue", code=code.lower())
    assert spaced(contest.state.contest.code) in wall.text and "3 players are here" in wall.text
    assert wall.page.select("img.qr") and wall.page.select("noscript meta[http-equiv=refresh]")
    assert wall.open("/projector/wrong").status == 404


def test_the_wall_follows_the_contest_and_shows_no_grid(school):
    contest = school.contest(players=9, rounds=2).start()
    wall = wall_of(school, contest)
    solve(contest, "P1", "P2")
    assert "2 of 9 solved" in wall.reload().text and "5:00" in wall.text
    assert len(wall.page.select(".wall-pairs li")) == 4 and not wall.page.select(".board")

    school.call(controls.pause, contest.id, school.act())
    school.call(controls.announce, contest.id, "Line up", school.act())
    assert "Paused" in wall.reload().text and "Line up" in wall.text
    school.call(controls.resume, contest.id, school.act())

    contest.play_round({f"P{number}": number for number in range(3, 9)})
    assert len(wall.reload().page.select(".wall-top li")) == 3
    firsts = [words(pair.bdi) for pair in wall.page.select(".wall-pairs li")]
    assert firsts == sorted(firsts), "the order of the pairs would show who is last"

    contest.play_round({"P1": 10})
    assert words(wall.reload().page.select_one(".place1 b")) == "P1"
    assert "P9" not in wall.text


def test_a_hidden_table_and_real_names_stay_off_the_wall(school):
    contest = school.contest(players=4, rounds=2, hides_table=True, naming="nickname").start()
    contest.play_round({"P1": 10})
    wall = wall_of(school, contest)
    names = {words(name) for name in wall.page.select(".wall-pairs bdi")}
    assert len(names) == 4 and "P1" not in names and not wall.page.select(".wall-top")
    contest.play_round({"P1": 10})
    assert "secret" in wall.reload().text and not wall.page.select(".podium")


def test_the_wall_of_a_class_asks_for_the_code_on_the_card(school):
    server = FullServer.in_school(school)
    lobby = school.contest(class_id=server.ids.school_class)
    for contest in (lobby.state.contest, server.state(server.ids.playing).contest):
        wall = school.browser().open(f"/projector/{contest.projector_key}")
        assert f"the code on your card No card? Type {spaced(contest.code)}" in wall.text
    assert "card" not in wall_of(school, school.contest()).text


def test_the_wall_does_not_name_the_pupil_without_an_opponent(school):
    contest = school.contest(players=3).start()
    alone = contest.state.players[contest.state.latest.bye].name
    shown = {words(name) for name in wall_of(school, contest).page.select(".wall-pairs bdi")}
    assert shown == {"P1", "P2", "P3"} - {alone}


def test_time_added_in_a_pause_reaches_the_wall(school):
    contest = school.contest(players=2).start()
    desk = school.teacher().open(contest.url).press("Pause")
    wall = wall_of(school, contest)
    poll = f"{wall.path}/poll?seen={wall.page.select_one('[name=seen]')['value']}"
    assert wall.client.get(poll).status_code == 204
    desk.press("Add 1 minute")
    assert "6:00" in wall.client.get(poll).text


def test_extra_time_is_counted_down_and_only_the_desk_says_whose(school):
    contest = school.contest(players=2)
    school.call(players.set_time_percent, contest.id, contest.player("P2").id, 150, school.act())
    teacher = school.teacher()
    contest.start()
    school.wait(310_000)
    assert "2:20 The round waits for those with extra time: P2" in teacher.open(contest.url).text
    assert "2:20 Nearly there." in wall_of(school, contest).text


def test_in_extra_time_the_desk_shows_the_others_as_out_of_time(school):
    contest = school.contest(players=2)
    school.call(players.set_time_percent, contest.id, contest.player("P2").id, 150, school.act())
    contest.start()
    pupils = [contest.pupil(name).press("Start") for name in ("P1", "P2")]
    school.wait(310_000)
    for pupil in pupils:
        pupil.reload()
    pair = words(school.teacher().open(contest.url).page.select_one(".pairs"))
    assert "P1 not solved" in pair and "P2 stuck" in pair


def test_the_wall_invites_nobody_once_the_last_round_has_opened(school):
    contest = school.contest(players=4, rounds=2).start()
    assert "To join" in wall_of(school, contest).text
    contest.play_round({})
    assert "To join" not in wall_of(school, contest).text


def test_the_podium_has_every_winner(school):
    contest = school.contest(players=30, rounds=1).start()
    contest.play_round({f"P{number}": 10 for number in range(1, 31)})
    assert len(wall_of(school, contest).page.select(".podium bdi")) == 30


def test_voiding_says_when_it_finishes_the_contest(school):
    for rounds, is_last in (1, True), (2, False):
        contest = school.contest(players=4, rounds=rounds).start()
        question = school.teacher().open(f"{contest.url}/rounds/{contest.state.latest.id}/void")
        assert ("also finishes the contest" in question.text) == is_last
        assert ("has finished" in question.press("Void it").open(contest.url).text) == is_last
