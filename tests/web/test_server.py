"""The built-in server on loopback, serving a small application whose routes can be held up."""

import socket
import threading
import time
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection

import pytest
from flask import Flask, request

from puzzleswiss.web.servers import lanes
from puzzleswiss.web.servers.server import listen, make_server

PATIENCE = 60


class Site:
    def __init__(self):
        self.app = Flask("held")
        self.gate, self.held = threading.Event(), threading.Semaphore(0)
        self.app.route("/<path:_path>", methods=["GET", "POST"])(self._answer)

    def _answer(self, _path):
        if "hold" in request.args:
            self.held.release()
            self.gate.wait(PATIENCE)
        return "x" * int(request.args.get("bytes", 0)) or repr(lanes.queued_at.get())

    def send(self, method, path):
        connection = self.stack.enter_context(closing(self.connect()))
        connection.request(method, path)
        return connection

    def connect(self):
        return HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)


@contextmanager
def serving(**options):
    site, listener = Site(), listen("127.0.0.1", 0)
    site.port = listener.getsockname()[1]
    server = make_server(site.app, listener, **options)
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    try:
        with ExitStack() as site.stack:
            yield site
    finally:
        site.gate.set()
        server.accepting = False
        server.pull_trigger()
        thread.join(PATIENCE)
        server.close()


@pytest.fixture(autouse=True)
def untuned_interpreter(monkeypatch):
    monkeypatch.setattr(lanes, "prepare_to_serve", lambda app: None)


def test_a_crowd_of_sign_ins_keeps_nobody_else_waiting():
    with serving() as site:
        for _ in range(35):
            site.send("POST", "/sign-in?hold")
        assert site.held.acquire(timeout=PATIENCE)
        for method, path in [("POST", "/play/check"), ("GET", "/play/poll"), ("GET", "/teacher")]:
            assert site.send(method, path).getresponse().status == 200
        assert not site.held.acquire(blocking=False)


def test_a_queued_check_has_the_time_at_which_it_arrived():
    with serving() as site:
        for _ in range(lanes.THREADS["check"]):
            site.send("POST", "/play/check?hold")
            assert site.held.acquire(timeout=PATIENCE)
        sent_at, queued = time.monotonic(), site.send("POST", "/play/check")
        site.send("GET", "/later").getresponse().read()
        site.send("GET", "/later-still").getresponse().read()
        released_at = time.monotonic()
        site.gate.set()
        assert sent_at <= float(queued.getresponse().read()) <= released_at


def test_a_request_has_arrived_only_when_its_last_byte_has():
    with serving() as site, closing(site.connect()) as slow:
        slow.putrequest("POST", "/play/check")
        slow.putheader("Content-Length", "4")
        slow.endheaders(b"c1=")
        site.send("GET", "/later").getresponse().read()
        finished_at = time.monotonic()
        slow.send(b"3")
        assert float(slow.getresponse().read()) >= finished_at


def test_more_browsers_than_the_limit_are_all_served():
    with serving(connections=20) as site:
        browsers = [site.stack.enter_context(closing(site.connect())) for _ in range(60)]
        for browser in browsers * 2:
            browser.request("GET", "/play/poll")
            assert browser.getresponse().read()


def test_silent_connections_give_way_when_the_server_is_full():
    with serving(connections=10) as site:
        for _ in range(12):
            site.stack.enter_context(socket.create_connection(("127.0.0.1", site.port)))
        began = time.monotonic()
        assert site.send("GET", "/play/poll").getresponse().status == 200
        assert time.monotonic() - began < 25  # the ordinary timeout is 30 s


def test_a_long_answer_arrives_whole_and_nonsense_is_refused():
    with serving() as site:
        assert len(site.send("GET", "/file?bytes=20000000").getresponse().read()) == 20_000_000
        with socket.create_connection(("127.0.0.1", site.port), PATIENCE) as garbled:
            garbled.sendall(b"nonsense\r\n\r\n")
            assert b" 400 " in garbled.recv(1000)


@pytest.mark.parametrize(
    ("waiting", "lane"),
    [
        (b"GET /play/poll?seen=1 HTTP/1.1\r\nHost: a\r\n\r\n", "poll"),
        (b"POST /play/check HTTP/1.1\r\nContent-Length: 4\r\n\r\nc1=3", "check"),
        (b"GET /sign-in HTTP/1.1\r\nHost: a\r\n\r\n", "leisure"),
        (b"POST /sign-in?next=/ HTTP/1.0\r\ncontent-length:1\r\nHost: a\r\n\r\nx", "password"),
        (b"POST /play/check HTTP/1.1\r\nContent-Length: 4\r\n\r\nc1=", None),
        (b"POST /play/check HTTP/1.1\r\nContent-Length:\t4\r\n\r\n", None),
        (b"POST /play/check HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n", None),
        (b"GET /play/poll HTTP/1.1\r\nHost: a\r\n", None),
        (b"", None),
    ],
)
def test_gunicorn_times_only_requests_that_have_wholly_arrived(waiting, lane):
    pytest.importorskip("gunicorn.workers.gthread")
    from puzzleswiss.web.servers.gunicorn_worker import lane_if_whole

    assert lane_if_whole(waiting) == lane
