"""The short cuts that make a busy server quick must not change any answer."""

import os
import re
import sqlite3
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

import pytest
from flask import render_template_string
from sqlalchemy import make_url

from puzzleswiss.models.base import writing
from puzzleswiss.services.attempts import play
from puzzleswiss.services.contests import enrolment, presence, progress, situation
from puzzleswiss.services.contests.situation import situation_of
from puzzleswiss.services.desk import players
from puzzleswiss.web.arrival import ARRIVED_AT
from puzzleswiss.web.attempts.play_view import pace_ms
from puzzleswiss.web.attempts.saving import save_ms
from tests.attempts.test_play_page import poll
from tests.seats import progress_of_round

TOKEN = re.compile('name="(?:csrf_token|press)" value="[^"]*"')


@pytest.fixture
def contest(school):
    return school.contest(players=2, rounds=2).start()


def test_a_poll_shows_the_player_as_online(school, contest):
    pupil = contest.pupil("P1")
    school.wait(5000)
    poll(pupil)
    assert school.call(presence.last_seen, contest.id)[contest.player("P1").id] == school.now


def test_a_poll_notices_another_device_and_the_teacher(school, contest):
    pupil, other = contest.pupil("P1"), contest.pupil("P2")
    assert poll(pupil).mimetype == poll(other).mimetype == "text/plain"
    school.call(play.start, contest.turn("P1"))
    assert 'data-stage="solving"' in poll(pupil).text
    school.call(players.remove, contest.id, [contest.player("P2").id], school.act())
    assert 'data-stage="outside"' in poll(other).text


def test_a_remembered_cookie_cannot_be_altered_and_still_expires(contest, monkeypatch):
    pupil = contest.pupil("P1")
    assert poll(pupil).status_code == 200
    cookie = pupil.client.get_cookie("puzzleswiss").value
    pupil.client.set_cookie("puzzleswiss", cookie.rpartition(".")[0] + ".forged")
    assert poll(pupil).status_code == 401
    pupil.client.set_cookie("puzzleswiss", cookie)
    in_a_month = time.time() + 30 * 86_400
    monkeypatch.setattr(time, "time", lambda: in_a_month)
    assert poll(pupil).status_code == 401


def test_a_poll_survives_the_loss_of_its_database_connection(school, contest):
    pupil = contest.pupil("P1")
    for connection in filter(None, school.runtime.direct._idle):
        connection.close()
    assert [poll(pupil).text for _ in range(6)] == ["5:00"] * 6


def test_time_in_the_servers_queue_is_not_solving_time(school, contest):
    def after_queueing(seconds, *button, **typed):
        school.wait(seconds * 1000, worker=False)
        pupil.client.environ_base[ARRIVED_AT] = time.monotonic() - seconds
        pupil.press(*button, **typed)

    pupil, round_id = contest.pupil("P1"), contest.state.latest.id
    school.wait(1000)
    after_queueing(100, "Start")
    school.wait(150_000)
    cells = {cell["name"] for cell in pupil.page.select(".board td input")}
    answer = {name: digit for name, digit in contest.answer("P1").items() if name in cells}
    after_queueing(100, "Check", **answer)  # dealt with after the deadline

    seat = school.call(progress_of_round, round_id)[contest.player("P1").id]
    assert seat.verdict == "counted"
    assert 140_000 < seat.solve_ms <= 150_000  # less the real time that the request took


def test_a_start_that_the_browser_has_given_up_on_starts_no_timer(school, contest):
    pupil = contest.pupil("P1")
    form = {field["name"]: field["value"] for field in pupil.page.select("#live input")}
    school.wait(11_000)
    post = partial(pupil.client.post, "/play/start", data=form, headers={"HX-Request": "true"})
    assert post(environ_base={ARRIVED_AT: time.monotonic() - 10}).status_code == 503
    assert pupil.open("/play").page.select_one("[data-stage=ready]")
    assert 'data-stage="solving"' in post().text


def test_a_check_that_the_browser_has_given_up_on_counts_but_draws_no_page(school, contest):
    pupil = contest.pupil("P1").press("Start")
    form = {field["name"]: field.get("value", "") for field in pupil.page.select("#live input")}
    school.wait(30_000)
    reply = pupil.client.post(
        "/play/check",
        data=form | contest.answer("P1"),
        headers={"HX-Request": "true"},
        environ_base={ARRIVED_AT: time.monotonic() - 11},
    )
    assert (reply.status_code, reply.text) == (503, "")
    assert "Your answer counted" in poll(pupil).text


def test_a_press_that_had_to_queue_puts_off_the_next_poll(contest):
    def first_poll_ms(name, queued_seconds):
        pupil = contest.pupil(name)
        form = {field["name"]: field["value"] for field in pupil.page.select("#live input")}
        arrived = {ARRIVED_AT: time.monotonic() - queued_seconds} if queued_seconds else {}
        page = pupil.client.post(
            "/play/start", data=form, headers={"HX-Request": "true"}, environ_base=arrived
        )
        return int(re.search(r"load delay:(\d+)", page.text)[1])

    contest.school.wait(2000)
    assert first_poll_ms("P1", 0) == 700 < 4000 <= first_poll_ms("P2", 1)


def test_the_breaks_page_brings_the_next_stage_with_it(school):
    contest = school.contest(players=2)
    school.call(progress.start, contest.id, school.act())
    pupil = contest.pupil("P1")
    brought = pupil.page.select_one("#next-stage")["data-html"]
    contest.wait_for_round()
    assert 'data-stage="ready"' in brought
    assert TOKEN.sub("", brought) == TOKEN.sub("", poll(pupil).text)


@contextmanager
def another_process_writing(school):
    with closing(sqlite3.connect(make_url(school.runtime.config.database_url).database)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield


@contextmanager
def another_request_writing(school):
    with school.app.app_context(), writing():
        yield


@pytest.mark.parametrize("writer", [another_process_writing, another_request_writing])
def test_a_start_that_waits_for_sqlite_is_timed_from_afterwards(school, contest, writer):
    if not school.runtime.config.database_url.startswith("sqlite"):
        pytest.skip("only SQLite has one writer for all")
    turn = contest.turn("P1")
    with ThreadPoolExecutor(1) as pool:
        with writer(school):
            start = pool.submit(school.call, play.start, turn, school.clock)
            assert not wait([start], timeout=0.3).done
            school.sleep(3000)
        start.result()
    assert school.call(progress_of_round, turn.round_id)[turn.player_id].started_at == school.now


def test_drawing_the_next_stage_forgets_nobody_who_is_online(school, contest):
    contest.wait_for_close()
    assert contest.pupil("P1").page.select_one("#next-stage")
    assert school.call(presence.crowd, school.now) == 2


def test_a_crowded_lobby_lags_a_moment_but_not_its_start(school, monkeypatch):
    monkeypatch.setattr(situation, "CROWDED_LOBBY", 1)
    monkeypatch.setattr(situation, "LOBBY_LAG_SECONDS", 600)
    contest = school.contest(players=2)
    pupil, pupil_id = contest.pupil("P1"), contest.player("P1").id
    newcomer = school.call(lambda: enrolment.join(contest.id, "P3", school.now).session_key)
    assert poll(pupil).text == ""
    me = school.call(situation_of, contest.id, pupil_id + 2, newcomer, school.now)
    assert (me.player.name, me.stage, len(me.state.players)) == ("P3", "lobby", 2)
    monkeypatch.setattr(situation, "LOBBY_LAG_SECONDS", 0)
    assert "3 players" in poll(pupil).text
    monkeypatch.setattr(situation, "LOBBY_LAG_SECONDS", 600)
    school.call(progress.start, contest.id, school.act())
    assert 'data-stage="waiting"' in poll(pupil).text


def test_a_remembered_table_shows_pupils_no_real_names(school):
    contest = school.contest(players=2, rounds=2, naming="nickname").start()
    contest.play_round({"P1": 5})
    assert "P1" in school.teacher().open(contest.url).page.select_one(".standings").text
    for name in ("P1", "P2"):
        table = contest.pupil(name).open("/play/table").page.select_one(".standings")
        assert not re.search("P[12]", table.text)
        assert len(table.select("[aria-current]")) == 1


def test_a_small_contest_slows_down_while_the_server_is_crowded(school, contest, monkeypatch):
    def paces():
        me = situation_of(contest.id, player.id, player.session_key, school.now)
        return pace_ms(me), save_ms()

    monkeypatch.setattr("puzzleswiss.web.attempts.play_view.PACE_MS_PER_ONLINE_PLAYER", 400)
    monkeypatch.setattr("puzzleswiss.web.attempts.saving.SAVE_MS_PER_ONLINE_PLAYER", 400)
    player = contest.player("P1")
    alone = school.call(paces)
    school.contest(players=12).pupil("P1")
    crowded = school.call(paces)
    assert crowded[0] > alone[0] and crowded[1] > alone[1]
    assert len({school.call(save_ms) for _ in range(5)}) > 1, "or all would save together"
    visitor = school.browser().open("/practice/sudoku?size=4&level=easy")
    assert visitor.page.select_one("[data-save-ms]")["data-save-ms"] == "1000"
    school.wait(presence.QUIET_AFTER_MS + 1)
    assert school.call(paces) == alone


def test_remembered_phrases_and_blocks_are_kept_apart_by_language_and_escaped(app):
    page = (
        "{% call same_for_all('test') %}{{ get_locale() }}{% endcall %} "
        "{{ _('%(a)d%%', a=number) }} {{ _('%(name)s', name='<b>') }}"
    )
    for number, language in enumerate(["en", "fr", "en"]):
        with app.test_request_context(headers={"Accept-Language": language}):
            assert render_template_string(page, number=number) == f"{language} {number}% &lt;b&gt;"


def test_a_latecomers_request_redraws_nobody_elses_page_but_a_new_name_does(school, contest):
    contest.play_round({"P1": 5})
    pupil = contest.pupil("P1")
    school.call(enrolment.join, contest.id, "Latecomer", school.now)
    assert poll(pupil).mimetype == "text/plain"
    school.call(players.rename, contest.id, contest.player("P2").id, "Robin", school.act())
    assert "Robin" in poll(pupil).text


def test_a_start_is_flushed_to_the_disk_before_it_is_answered(school, contest, monkeypatch):
    if not school.runtime.config.database_url.startswith("sqlite"):
        pytest.skip("PostgreSQL flushes for itself")
    turn, sizes = contest.turn("P1"), []
    flush = "fdatasync" if sys.platform == "linux" else "fsync"
    monkeypatch.setattr(os, flush, lambda file: sizes.append(os.fstat(file)))
    school.call(play.start, turn)
    log = Path(make_url(school.runtime.config.database_url).database + "-wal").stat()
    assert [(each.st_ino, each.st_size) for each in sizes] == [(log.st_ino, log.st_size)]
