"""The built-in server on loopback, serving a small application whose routes can be held up."""

import socket
import sys
import threading
import time
from contextlib import ExitStack, closing, contextmanager, suppress
from http.client import HTTPConnection
from types import SimpleNamespace

import pytest
from flask import Flask, request

from puzzleswiss.services.right_of_way import RightOfWay
from puzzleswiss.web.arrival import ARRIVED_AT, FORM_BYTES, accepts_upload
from puzzleswiss.web.servers import front, lanes, server
from puzzleswiss.web.servers.server import listen, make_server
from tests.servers import wait_until

PATIENCE = 60


class Site:
    def __init__(self):
        self.app = Flask("held")
        self.way = RightOfWay()
        self.app.extensions["puzzleswiss"] = SimpleNamespace(right_of_way=self.way)
        self.gate, self.held = threading.Event(), threading.Semaphore(0)
        for path, mark in {
            "/play/check": lanes.lane("check"),
            "/play/start": lanes.lane("start"),
            "/play/poll": lanes.lane("poll"),
            "/practice": lanes.lane("leisure"),
            "/sign-in": lanes.lane("leisure", post="password"),
            "/upload": accepts_upload(10 * FORM_BYTES),
            "/<path:_path>": lambda view: view,
        }.items():
            view = mark(lambda **_: self._answer())
            self.app.add_url_rule(path, path, view, methods=["GET", "POST"])

    def _answer(self):
        if "hold" in request.args:
            self.held.release()
            self.gate.wait(PATIENCE)
        return "x" * int(request.args.get("bytes", 0)) or repr(request.environ[ARRIVED_AT])

    def send(self, method, path, body=None):
        connection = self.stack.enter_context(closing(self.connect()))
        connection.request(method, path, body)
        return connection

    def connect(self):
        return HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)


@contextmanager
def serving():
    site, listener = Site(), listen("127.0.0.1", 0)
    site.port = listener.getsockname()[1]
    running = make_server(site.app)
    thread = threading.Thread(target=running.run, args=([listener],), daemon=True)
    thread.start()
    try:
        with ExitStack() as site.stack:
            yield site
    finally:
        site.gate.set()
        running.should_exit = True
        thread.join(PATIENCE)


@pytest.fixture(autouse=True)
def untuned_interpreter(monkeypatch):
    monkeypatch.setattr(server, "prepare_to_serve", lambda app: None)
    monkeypatch.setattr(front, "GIVE_WAY_SECONDS", 0)


def test_a_crowd_of_sign_ins_keeps_nobody_else_waiting():
    with serving() as site:
        for _ in range(35):
            site.send("POST", "/sign-in?hold")
        assert site.held.acquire(timeout=PATIENCE)
        for method, path in [("POST", "/play/check"), ("GET", "/play/poll"), ("GET", "/teacher")]:
            assert site.send(method, path).getresponse().status == 200
        assert not site.held.acquire(blocking=False)


def test_a_queued_check_has_the_time_at_which_it_arrived_and_holds_up_the_close():
    with serving() as site:
        for _ in range(lanes.THREADS["check"]):
            site.send("POST", "/play/check?hold")
            assert site.held.acquire(timeout=PATIENCE)
        sent_at, queued = time.monotonic(), site.send("POST", "/play/check")
        site.send("GET", "/later").getresponse().read()
        site.send("GET", "/later-still").getresponse().read()
        close = threading.Thread(target=site.way.let_checks_pass)
        close.start()
        close.join(0.1)
        assert close.is_alive()
        released_at = time.monotonic()
        site.gate.set()
        close.join()
        assert sent_at <= float(queued.getresponse().read()) <= released_at


def test_pages_give_way_to_a_queued_check(monkeypatch):
    monkeypatch.setattr(front, "GIVE_WAY_SECONDS", PATIENCE)
    with serving() as site:
        for _ in range(lanes.THREADS["check"]):
            site.send("POST", "/play/check?hold")
            assert site.held.acquire(timeout=PATIENCE)
        site.send("POST", "/play/check")
        wait_until(lambda: site.way.queued_checks)
        wait_until(lambda: time.monotonic() - site.way.queued_checks[0] > front.BEHIND_SECONDS)
        page = site.send("GET", "/practice?hold")
        assert not site.held.acquire(timeout=0.1)
        site.gate.set()
        assert page.getresponse().status == 200


def test_a_request_has_arrived_only_when_its_last_byte_has():
    with serving() as site, closing(site.connect()) as slow:
        slow.putrequest("POST", "/play/check")
        slow.putheader("Content-Length", "4")
        slow.endheaders(b"c1=")
        site.send("GET", "/later").getresponse().read()
        finished_at = time.monotonic()
        slow.send(b"3")
        assert float(slow.getresponse().read()) >= finished_at


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells when a byte came")
@pytest.mark.parametrize("is_outage", [False, True])
def test_a_check_that_is_read_late_keeps_its_time_except_in_an_outage(monkeypatch, is_outage):
    def stall(*arguments):
        if not stalled.is_set():
            stalled.set()
            free.wait(PATIENCE)
        return lanes.lane_of(*arguments)

    stalled, free = threading.Event(), threading.Event()
    monkeypatch.setattr(front, "lane_of", stall)
    monkeypatch.setattr(server, "FROZEN_SECONDS", 0.05 if is_outage else 10**9)
    with serving() as site:
        site.send("GET", "/later")
        assert stalled.wait(PATIENCE)
        sent_at, check = time.monotonic(), site.send("POST", "/play/check")
        time.sleep(0.1)
        freed_at = time.monotonic()
        free.set()
        arrived_at = float(check.getresponse().read())
        assert arrived_at >= freed_at if is_outage else sent_at <= arrived_at < freed_at


def test_no_more_timers_start_while_their_grids_could_not_be_sent(monkeypatch):
    def stall(view, *arguments):
        if view is None:
            stalled.set()
            free.wait(PATIENCE)
        return lanes.lane_of(view, *arguments)

    stalled, free = threading.Event(), threading.Event()
    monkeypatch.setattr(front, "lane_of", stall)
    with serving() as site:
        starts = [site.send("POST", "/play/start?hold") for _ in range(10)]
        for _ in range(lanes.THREADS["start"]):
            assert site.held.acquire(timeout=PATIENCE)
        site.send("GET", "/later").getresponse().read()
        site.send("DELETE", "/no-such-route")
        assert stalled.wait(PATIENCE)
        site.gate.set()
        has_run_ahead = site.held.acquire(timeout=0.1)
        free.set()
        assert not has_run_ahead
        assert [start.getresponse().status for start in starts] == [200] * 10


def test_a_lane_that_is_far_behind_sheds_polls_and_pages_but_no_check(monkeypatch):
    monkeypatch.setattr(front, "LONGEST_QUEUE_SECONDS", 0)
    with serving() as site:
        for method, path, lane in [
            ("GET", "/play/poll", "poll"),
            ("GET", "/practice", "leisure"),
            ("POST", "/play/check", "check"),
        ]:
            for _ in range(lanes.THREADS[lane]):
                site.send(method, f"{path}?hold")
                assert site.held.acquire(timeout=PATIENCE)
            site.send(method, path)
        site.send("GET", "/later").getresponse().read()
        check = site.send("POST", "/play/check")
        assert site.send("GET", "/play/poll").getresponse().status == 204
        page = site.send("GET", "/practice").getresponse()
        assert (page.status, page.headers["Refresh"]) == (503, "5") and page.read()
        site.gate.set()
        assert check.getresponse().status == 200


def test_uploads_take_turns_and_leave_other_pages_their_threads():
    with serving() as site:
        for _ in range(6):
            site.send("POST", "/upload?hold", b"x" * 2 * FORM_BYTES)
        assert site.held.acquire(timeout=PATIENCE)
        assert site.send("GET", "/teacher").getresponse().status == 200
        assert not site.held.acquire(blocking=False)


@pytest.mark.parametrize(
    "sent", [b"", b"GET / HTTP/1.1\r\nX: " + b"x" * 70_000], ids=["nothing", "endless"]
)
def test_a_request_whose_head_never_ends_is_hung_up_on(monkeypatch, sent):
    monkeypatch.setattr(server, "SILENT_SECONDS", 999 if sent else 0.1)
    with serving() as site, socket.create_connection(("127.0.0.1", site.port), PATIENCE) as caller:
        caller.sendall(sent)
        assert caller.recv(1000) == b""


def test_a_long_answer_arrives_whole_and_nonsense_is_refused():
    with serving() as site:
        assert len(site.send("GET", "/file?bytes=20000000").getresponse().read()) == 20_000_000
        with socket.create_connection(("127.0.0.1", site.port), PATIENCE) as garbled:
            garbled.sendall(b"nonsense\r\n\r\n")
            assert b" 400 " in garbled.recv(1000)


@pytest.mark.parametrize(
    ("method", "path", "lane"),
    [
        ("POST", "/play/check", "check"),
        ("POST", "/play/save", "save"),
        ("POST", "/play/start", "start"),
        ("GET", "/play/poll", "news"),
        ("GET", "/sign-in", "leisure"),
        ("POST", "/sign-in", "password"),
        ("POST", "/invitation/x", "password"),
        ("GET", "/teacher", "other"),
    ],
)
def test_the_routes_declare_their_lanes(app, method, path, lane):
    endpoint, _ = app.url_map.bind("").match(path, method)
    assert lanes.lane_of(app.view_functions[endpoint], method) == lane


def test_a_gunicorn_worker_shows_life_after_the_clock_is_set_back(app, monkeypatch):
    pytest.importorskip("gunicorn")
    from puzzleswiss.web.servers.gunicorn_worker import Worker

    def tick_twice(running, _sockets):
        running.config.load()
        for now in (10_000, 6400):
            monkeypatch.setattr(time, "time", lambda now=now: now)
            with suppress(StopIteration):  # it waits for nothing, so it needs no loop
                running.on_tick(0).send(None)

    signs = []
    monkeypatch.setattr(server.uvicorn.Server, "run", tick_twice)
    Worker.run(SimpleNamespace(wsgi=app, sockets=[], notify=lambda: signs.append(time.time())))
    assert signs == [10_000, 6400]
