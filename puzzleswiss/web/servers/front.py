"""Stands between uvicorn and Flask, on a laptop and under gunicorn alike.

It reads a whole request, queues it in its route's lane with the time of its arrival, and turns
away what can be asked for again when that lane is far behind.
"""

import asyncio
import ctypes
import gc
import platform
import re
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache, partial
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from flask import Flask
from werkzeug.exceptions import HTTPException

from puzzleswiss.web.arrival import ARRIVED_AT, FORM_BYTES, LARGEST_UPLOAD_BYTES, most_bytes
from puzzleswiss.web.attempts.play_view import GAP_MS, no_news, quiet_ms
from puzzleswiss.web.servers.held_polls import LONGEST_HOLD_SECONDS, HeldPolls
from puzzleswiss.web.servers.lanes import THREADS, URGENT, Lane, lane_of
from puzzleswiss.web.servers.news import SKIPPED, News
from puzzleswiss.web.servers.wsgi import Receive, Reply, environ_of

#: Well within the ten seconds after which a page gives its request up.
LONGEST_QUEUE_SECONDS = 4
#: A browser waits so many times as long for a whole page, as when forty classes join at once.
PAGE_PATIENCE = 4
#: An urgent lane is behind once a request has waited this long. Others then wait, for so long.
BEHIND_SECONDS, GIVE_WAY_SECONDS = 0.01, 2
SILENT_SECONDS = 30
#: The longest that a busy thread keeps the others waiting. Python's own choice is 5 ms.
TURN_SECONDS = 0.001
#: The collector stops every thread while it looks at each open request, and finds little. So it
#: waits for this many new objects, and for more in a crowd.
NEW_OBJECTS, NEW_OBJECTS_PER_REQUEST = 20_000, 60
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3
RUSH_TEMPLATES = ("attempts/", "parts/", "layouts/", "contests/join/", "genres/")

PREFERS_TO_WAIT = re.compile(rb"wait=(\d{1,3})")
#: Tells the page's script after how many milliseconds to poll again.
AGAIN_SOON = ("X-Again", str(GAP_MS))

NEVER_ARRIVED: Reply = (408, [("Connection", "close")], b"")
#: It has no words, since choosing a language is work too.
COME_BACK: Reply = (
    503,
    [
        ("Refresh", "5"),
        ("Retry-After", "5"),
        ("Content-Type", "text/html"),
        ("Content-Length", "17"),
    ],
    b"<h1>&#9203;</h1>\n",
)


class Front:
    """An ASGI application."""

    def __init__(self, app: Flask, is_stopping: Callable[[], bool]) -> None:
        self._app = app
        self._polls = HeldPolls(app, is_stopping)
        self._news = News(partial(self._queue, "news"))
        self._way = app.extensions["puzzleswiss"].right_of_way
        self._view_for = lru_cache(1024)(self._find_view)
        self._threads = {name: ThreadPoolExecutor(count, name) for name, count in THREADS.items()}
        #: A thread waits until its last answer is sent. Running ahead, it would keep the event
        #: loop from reading Checks, and start timers long before their grids go out.
        self._places = {name: asyncio.Semaphore(count) for name, count in THREADS.items()}
        #: When each request that waits for a thread arrived.
        self._queues: dict[Lane, deque[float]] = {name: deque() for name in THREADS}
        self._queues["check"] = self._way.queued_checks
        self._open_requests = 0

    async def __call__(self, scope: dict[str, Any], receive: Receive, send: Any) -> None:
        view = self._view_for(scope["method"], scope["path"])
        self._open_requests += 1
        gc.set_threshold(NEW_OBJECTS + NEW_OBJECTS_PER_REQUEST * self._open_requests)
        try:
            if lane_of(view, scope["method"]) == "news":
                status, headers, content = await self._poll(scope, receive)
            else:
                status, headers, content = await self._request(view, scope, receive)
        except ConnectionError:
            status, headers, content = NEVER_ARRIVED
        finally:
            self._open_requests -= 1
        encoded = [(name.encode(), value.encode("latin-1")) for name, value in headers]
        await send({"type": "http.response.start", "status": status, "headers": encoded})
        await send({"type": "http.response.body", "body": content})

    async def _request(self, view: object, scope: dict[str, Any], receive: Receive) -> Reply:
        with SpooledTemporaryFile(FORM_BYTES) as body:
            is_post = scope["method"] == "POST"
            size = await _read_into(body, receive, most_bytes(view)) if is_post else 0
            lane = lane_of(view, scope["method"], size > FORM_BYTES)
            environ = environ_of(scope, body, size)
            return await self._queue(lane, environ | {ARRIVED_AT: scope.get(ARRIVED_AT)})

    async def _poll(self, scope: dict[str, Any], receive: Receive) -> Reply:
        asked = dict(scope["headers"])
        wait = PREFERS_TO_WAIT.fullmatch(asked.get(b"prefer", b""))
        seconds = min(int(wait[1]), LONGEST_HOLD_SECONDS) if wait else 0
        give_up_at = time.monotonic() + seconds + LONGEST_QUEUE_SECONDS
        cookies, query = asked.get(b"cookie", b""), scope["query_string"]
        me, has_news = await self._polls.hold(cookies, query, seconds, receive)
        if me and not has_news:
            text, headers = no_news(me)
            if seconds and quiet_ms(me) > 5:
                headers.append(AGAIN_SOON)
            return 200, [*headers, ("Content-Length", str(len(text)))], text.encode()
        status, headers, content = await self._news.tell(scope, me, give_up_at)
        return status, [*headers, AGAIN_SOON] if seconds and status < 300 else headers, content

    async def _queue(self, lane: Lane, environ: dict[str, Any]) -> Reply:
        now = time.monotonic()
        environ[ARRIVED_AT] = environ.get(ARRIVED_AT) or now
        patience = LONGEST_QUEUE_SECONDS * (1 if "HTTP_HX_REQUEST" in environ else PAGE_PATIENCE)
        if environ["REQUEST_METHOD"] == "GET" and now - self._oldest(lane) > patience:
            return SKIPPED if lane in ("news", "poll") else COME_BACK
        self._queues[lane].append(now)
        run = asyncio.get_running_loop().run_in_executor
        async with self._places[lane]:
            return await run(self._threads[lane], self._answer, lane, environ)

    def _oldest(self, lane: Lane) -> float:
        try:
            return self._queues[lane][0]
        except IndexError:
            return time.monotonic()

    def _find_view(self, method: str, path: str) -> object:
        try:
            return self._app.view_functions[self._app.url_map.bind("").match(path, method)[0]]
        except HTTPException:
            return None

    def _give_way(self, lane: Lane, until: float) -> None:
        while (now := time.monotonic()) < until and (
            now - min(map(self._oldest, URGENT)) > BEHIND_SECONDS
            or (lane == "news" and self._way.is_claimed)
        ):
            time.sleep(BEHIND_SECONDS)

    def _answer(self, lane: Lane, environ: dict[str, Any]) -> Reply:
        if lane not in URGENT:
            # An extra puzzle can be asked for again, so it waits even if it has queued already.
            can_wait = lane == "leisure" and environ["REQUEST_METHOD"] == "GET"
            since = time.monotonic() if can_wait else environ[ARRIVED_AT]
            self._give_way(lane, until=since + GIVE_WAY_SECONDS)
        self._queues[lane].popleft()
        head: list[Any] = []
        chunks: Any = self._app(environ, lambda *given: head.extend(given))  # type: ignore[arg-type]
        try:
            body = b"".join(chunks)
        finally:
            if hasattr(chunks, "close"):
                chunks.close()
        return int(head[0][:3]), head[1], body


def prepare_to_serve(app: Flask) -> None:
    sys.setswitchinterval(TURN_SECONDS)
    gc.freeze()  # spares the collector all that is loaded for good
    if platform.libc_ver()[0] == "glibc":  # or each thread keeps the room of its largest upload
        ctypes.CDLL(None).mallopt(M_MMAP_THRESHOLD, 2**20)
        ctypes.CDLL(None).mallopt(M_TRIM_THRESHOLD, 2**21)
    threading.Thread(target=_compile_templates, args=(app,), daemon=True).start()


def _compile_templates(app: Flask) -> None:
    """Otherwise the first pupils to press Start would wait for it, with their timers running."""
    for name in app.jinja_env.list_templates():
        if name.startswith(RUSH_TEMPLATES) and name.endswith(".html"):
            app.jinja_env.get_template(name)


async def _read_into(body: IO[bytes], receive: Receive, most: int) -> int:
    """Returns the size. A body that is too large is read on, or a browser would show no answer."""
    size, has_more = 0, True
    while has_more and size <= 2 * LARGEST_UPLOAD_BYTES:
        try:
            async with asyncio.timeout(SILENT_SECONDS):
                message = await receive()
        except TimeoutError:
            raise ConnectionError from None
        if message["type"] == "http.disconnect":
            raise ConnectionError
        size += len(message["body"])
        has_more = message.get("more_body", False)
        if size <= most:
            body.write(message["body"])
    body.seek(0)
    return size
