"""The play page's polls, through the built-in server on loopback."""

import threading
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import replace
from http.client import HTTPConnection
from types import SimpleNamespace

import pytest
from bs4 import BeautifulSoup
from flask import request_started

from puzzleswiss.app import create_migrated_app
from puzzleswiss.config import Config
from puzzleswiss.services.attempts import play
from puzzleswiss.services.contests import contests, enrolment, progress
from puzzleswiss.services.contests.glance import glance_at
from puzzleswiss.services.contests.situation import situation_of
from puzzleswiss.services.desk import controls, players
from puzzleswiss.web.attempts.play_view import quiet_ms
from puzzleswiss.web.servers import held_polls, news, server
from tests.attempts.test_play_page import poll
from tests.school import School, TestClock
from tests.servers import Gunicorn, wait_until

PATIENCE = 15


class Hall:
    def __init__(self, port, running, threads):
        self.port, self.running, self._threads = port, running, threads

    def poll(self, pupil, seconds=PATIENCE, **headers):
        path = pupil.page.select_one("#countdown")["hx-get"]
        cookie = pupil.client.get_cookie("puzzleswiss").value
        headers |= {"Cookie": f"puzzleswiss={cookie}", "HX-Request": "true"}
        headers |= {"Prefer": f"wait={seconds}"} if seconds else {}
        return self._threads.submit(self._get, path, headers)

    def hold(self, pupil):
        held = self.poll(pupil)
        assert not wait([held], timeout=0.2).done
        return held

    def _get(self, path, headers):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=2 * PATIENCE)) as connection:
            connection.request("GET", path, headers=headers)
            reply = connection.getresponse()
            reply.text = reply.read().decode()
            return reply


@pytest.fixture
def contest(school):
    return school.contest(players=2, rounds=2).start()


@pytest.fixture
def hall(school, contest, monkeypatch):
    monkeypatch.setattr(server, "prepare_to_serve", lambda app: None)
    monkeypatch.setattr(held_polls, "GLANCE_SECONDS", 0.02)
    listener, running = server.listen("127.0.0.1", 0), server.make_server(school.app)
    thread = threading.Thread(target=running.run, args=([listener],), daemon=True)
    thread.start()
    with ThreadPoolExecutor(4) as threads:
        yield Hall(listener.getsockname()[1], running, threads)
        running.should_exit = True
    thread.join(PATIENCE)


def test_a_poll_without_news_gets_the_routes_answer_without_the_route(app, contest, hall):
    pupil, reached = contest.pupil("P1").press("Start"), []
    usual = poll(pupil)
    with request_started.connected_to(lambda sender: reached.append(sender), app):
        quick = hall.poll(pupil, seconds=1).result()
    assert (reached, quick.text, quick.headers["X-Again"]) == ([], usual.text, "700")
    assert all(quick.headers[name] == value for name, value in usual.headers if name != "Vary")


def test_a_held_poll_hears_of_the_opponent_and_the_teacher_at_once(school, contest, hall):
    pupil = contest.pupil("P1").press("Start")
    held = hall.hold(pupil)
    school.call(play.start, contest.turn("P2"))
    assert "P2</bdi> has started" in held.result(PATIENCE / 2).text
    held = hall.hold(pupil.open("/play"))
    school.call(controls.pause, contest.id, school.act())
    assert 'data-stage="paused"' in held.result(PATIENCE / 2).text


def test_a_held_poll_ends_with_its_contest_and_with_the_server(school, contest, hall):
    other = school.contest(players=2)
    held, gone = hall.hold(contest.pupil("P1")), hall.hold(other.pupil("P1"))
    school.call(contests.remove, other.id)
    assert gone.result(PATIENCE / 2).status == 401
    hall.running.should_exit = True
    assert held.result(PATIENCE / 2).status == 200


def test_gunicorn_too_answers_its_held_polls_when_it_stops(tmp_path):
    web = Gunicorn(tmp_path)
    app = create_migrated_app(replace(Config.for_folder(web.data_dir), clock=TestClock()))
    pupil = School(app).contest(players=1).pupil("P1")
    with web, ThreadPoolExecutor(1) as threads:
        held = Hall(web.port, None, threads).hold(pupil)
        assert web.stop() == 0
        assert held.result().status == 200
    assert "error" not in web.log.lower(), web.log


@pytest.mark.parametrize("bound", ["HALL", "BACKLOG"])
def test_a_hall_gets_a_new_stage_in_brief_and_then_each_their_own(
    school, contest, hall, monkeypatch, bound
):
    monkeypatch.setattr(news, bound, -1)
    first, second = contest.pupil("P1"), contest.pupil("P2")
    first.press("Start").press("Check", **contest.answer("P1"))
    contest.wait_for_close()
    briefs = [hall.poll(pupil).result().text for pupil in (first, second)]
    assert briefs[0] == briefs[1] and "Get ready for round 2" in briefs[0]
    token = first.page.select_one("[name=csrf_token]")["value"]
    assert not any(own in briefs[0] for own in ("P1", "P2", token))
    assert "Runde 2" in hall.poll(second, **{"Accept-Language": "de"}).result().text
    brief = SimpleNamespace(page=BeautifulSoup(briefs[0], "html.parser"), client=first.client)
    assert "You won!" in hall.poll(brief).result().text


def test_a_poll_that_queued_before_a_new_stage_is_sent_back_to_hear_it(
    app, school, contest, hall, monkeypatch
):
    def stick(*_):
        if not stuck.is_set():
            stuck.set()
            free.wait(PATIENCE)

    monkeypatch.setattr(news, "HALL", 1)
    first, second = contest.pupil("P1"), contest.pupil("P2")
    stuck, free = threading.Event(), threading.Event()
    queued, held = hall.hold(first), hall.hold(second)
    with request_started.connected_to(stick, app):
        school.call(players.rename, contest.id, contest.player("P1").id, "Robin", school.act())
        assert stuck.wait(PATIENCE) and not wait([queued, held], timeout=0.1).done
        up_to_date = hall.hold(first.open("/play"))
        school.call(controls.pause, contest.id, school.act())
        wait([queued, held], timeout=PATIENCE / 5)
        free.set()
    assert (queued.result().status, held.result().status) == (204, 204)
    assert "brief-paused" in up_to_date.result().text


def test_both_players_polls_wake_when_the_duel_is_decided(school, contest):
    def quiet(name):
        player = contest.player(name)
        return quiet_ms(situation_of(contest.id, player.id, player.session_key, school.now))

    first = contest.pupil("P1").press("Start")
    school.wait(10_000)
    contest.pupil("P2").press("Start")
    first.press("Check", **contest.answer("P1"))
    assert 12_000 < school.call(quiet, "P1") == school.call(quiet, "P2") < 12_100


def test_a_hall_gets_start_without_waiting_for_own_pages(school, hall, monkeypatch):
    monkeypatch.setattr(news, "HALL", 1)
    contest = school.contest(players=2)
    school.call(players.set_time_percent, contest.id, contest.player("P2").id, 200, school.act())
    pupils = contest.pupil("P1"), contest.pupil("P2")
    school.call(progress.start, contest.id, school.act())
    for pupil, ms_left in zip(pupils, ("300000", "600000"), strict=True):
        brief = BeautifulSoup(hall.poll(pupil).result().text, "html.parser")
        brought = BeautifulSoup(brief.select_one("#next-stage")["data-html"], "html.parser")
        assert brought.select_one("#start") and not brought.select("bdi, [name=csrf_token]")
        assert brought.select_one("#countdown")["data-ms-left"] == ms_left
    contest.wait_for_round()
    assert 'data-stage="brief-ready"' in hall.poll(pupils[0]).result().text


def test_a_countdown_in_brief_follows_an_opening_that_moves(school, hall, monkeypatch):
    monkeypatch.setattr(news, "HALL", 1)
    contest = school.contest(players=2)
    pupil = contest.pupil("P1")
    school.call(progress.start, contest.id, school.act())
    first = hall.poll(pupil).result()
    pupil.page = BeautifulSoup(first.text, "html.parser")
    school.call(controls.pause, contest.id, school.act())
    school.wait(10_000)
    school.call(controls.resume, contest.id, school.act())
    wait_until(lambda: "brief-waiting" in hall.poll(pupil).result().text)
    second = hall.poll(pupil).result()
    assert second.headers["X-Ms-Left"] == first.headers["X-Ms-Left"]
    pupil.page = BeautifulSoup(second.text, "html.parser")
    assert 'data-stage="waiting"' in hall.poll(pupil).result().text


def test_a_grid_stays_when_the_last_glance_is_from_before_its_start(contest, hall, monkeypatch):
    monkeypatch.setattr(news, "HALL", 1)
    monkeypatch.setattr(held_polls, "GLANCE_SECONDS", PATIENCE)
    pupil, waiting = contest.pupil("P1"), contest.pupil("P2")
    waiting.page.select_one("#countdown")["hx-get"] = "/play/poll?seen=waiting"
    assert "brief-ready" in hall.poll(waiting).result().text
    assert "data-stage" not in hall.poll(pupil.press("Start")).result().text
    pupil.press("Check", **contest.answer("P1"))
    assert "data-stage" not in hall.poll(pupil).result().text


def test_a_pause_in_brief_shows_each_their_own_time_left(school, contest, hall, monkeypatch):
    monkeypatch.setattr(news, "HALL", 1)
    school.call(players.set_time_percent, contest.id, contest.player("P2").id, 200, school.act())
    pupils = contest.pupil("P1"), contest.pupil("P2")
    school.call(controls.pause, contest.id, school.act())
    for pupil, clock in zip(pupils, ("5:00", "10:00"), strict=True):
        brief = BeautifulSoup(hall.poll(pupil).result().text, "html.parser")
        assert (
            brief.select("[data-stage=brief-paused]") and brief.find(id="countdown").text == clock
        )


def test_a_change_wakes_only_the_polls_that_it_may_concern(school, monkeypatch):
    def woken(change, *arguments):
        before = school.call(glance_at, contest.id, None)
        school.call(change, *arguments)
        return school.call(glance_at, contest.id, before).affected

    monkeypatch.setattr("puzzleswiss.services.contests.state.CROWDED_LOBBY", 3)
    contest = school.contest(players=3)
    first = contest.player("P1").id
    assert woken(enrolment.join, contest.id, "P4", school.now) is None
    assert woken(enrolment.join, contest.id, "P5", school.now) == set()
    assert woken(players.rename, contest.id, first, "Robin", school.act()) == {first}
    contest.start()
    pair = contest.state.latest.pairs[0]
    turn = contest.turn(contest.state.players[pair[0]].name)
    assert woken(play.start, turn) == set(pair)
    assert woken(enrolment.join, contest.id, "Latecomer", school.now) == set()
    assert woken(controls.pause, contest.id, school.act()) is None
