"""Stands between uvicorn and Flask, on a laptop and under gunicorn alike.

It notes when a request's last byte arrived, queues it in its route's lane, and turns away what
can be asked for again when that lane is far behind.
"""

import asyncio
import gc
import sys
import threading
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from flask import Flask
from werkzeug.exceptions import HTTPException

from puzzleswiss.web.arrival import ARRIVED_AT, FORM_BYTES, LARGEST_UPLOAD_BYTES, most_bytes
from puzzleswiss.web.servers.lanes import THREADS, Lane, lane_of

#: Well within the ten seconds after which a page gives its request up.
LONGEST_QUEUE_SECONDS = 4
SILENT_SECONDS = 30
#: The longest that a busy thread keeps the others waiting. Python's own choice is 5 ms.
TURN_SECONDS = 0.001
RUSH_TEMPLATES = ("attempts/", "parts/", "layouts/", "contests/join/", "genres/")

Reply = tuple[int, list[tuple[str, str]], bytes]
NEVER_ARRIVED: Reply = (408, [("Connection", "close")], b"")
SKIPPED_POLL: Reply = (204, [("Cache-Control", "no-store")], b"")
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

    def __init__(self, app: Flask) -> None:
        self._app = app
        self._view_for = lru_cache(1024)(self._find_view)
        self._threads = {name: ThreadPoolExecutor(count, name) for name, count in THREADS.items()}
        #: When each request that waits for a thread arrived.
        self._queues: dict[Lane, deque[float]] = {name: deque() for name in THREADS}
        self._queues["check"] = app.extensions["puzzleswiss"].right_of_way.queued_checks

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        view = self._view_for(scope["method"], scope["path"])
        with SpooledTemporaryFile(FORM_BYTES) as body:
            try:
                is_post = scope["method"] == "POST"
                size = await _read_into(body, receive, most_bytes(view)) if is_post else 0
            except (TimeoutError, ConnectionError):
                status, headers, content = NEVER_ARRIVED
            else:
                lane = lane_of(view, scope["method"], size > FORM_BYTES)
                status, headers, content = await self._queue(lane, _environ(scope, body, size))
        encoded = [(name.encode(), value.encode("latin-1")) for name, value in headers]
        await send({"type": "http.response.start", "status": status, "headers": encoded})
        await send({"type": "http.response.body", "body": content})

    async def _queue(self, lane: Lane, environ: dict[str, Any]) -> Reply:
        now = environ[ARRIVED_AT] = time.monotonic()
        if environ["REQUEST_METHOD"] == "GET" and now - self._oldest(lane) > LONGEST_QUEUE_SECONDS:
            return SKIPPED_POLL if lane == "poll" else COME_BACK
        self._queues[lane].append(now)
        run = asyncio.get_running_loop().run_in_executor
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

    def _answer(self, lane: Lane, environ: dict[str, Any]) -> Reply:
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
    # The collector stops every thread while it looks, so spare it all that is loaded for good.
    gc.freeze()
    threading.Thread(target=_compile_templates, args=(app,), daemon=True).start()


def _compile_templates(app: Flask) -> None:
    """Otherwise the first pupils to press Start would wait for it, with their timers running."""
    for name in app.jinja_env.list_templates():
        if name.startswith(RUSH_TEMPLATES) and name.endswith(".html"):
            app.jinja_env.get_template(name)


async def _read_into(body: IO[bytes], receive: Any, most: int) -> int:
    """Returns the size. A body that is too large is read on, or a browser would show no answer."""
    size, has_more = 0, True
    while has_more and size <= 2 * LARGEST_UPLOAD_BYTES:
        async with asyncio.timeout(SILENT_SECONDS):
            message = await receive()
        if message["type"] == "http.disconnect":
            raise ConnectionError
        size += len(message["body"])
        has_more = message.get("more_body", False)
        if size <= most:
            body.write(message["body"])
    body.seek(0)
    return size


def _environ(scope: dict[str, Any], body: IO[bytes], size: int) -> dict[str, Any]:
    """a2wsgi would do this, but it reads the body only once a thread is free."""
    environ: dict[str, Any] = {}
    for name, value in scope["headers"]:
        if b"_" not in name:  # it could pass for a header that a proxy has set
            key, text = "HTTP_" + name.decode().upper().replace("-", "_"), value.decode("latin-1")
            environ[key] = f"{environ[key]},{text}" if key in environ else text
    environ.pop("HTTP_TRANSFER_ENCODING", None)
    host, port = scope["server"] or ("localhost", 80)
    return environ | {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": "",
        "PATH_INFO": scope["path"].encode().decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "CONTENT_TYPE": environ.get("HTTP_CONTENT_TYPE", ""),
        "CONTENT_LENGTH": str(size),
        "SERVER_NAME": host,
        "SERVER_PORT": str(port),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "REMOTE_ADDR": (scope["client"] or [""])[0],
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.input": body,
        "wsgi.errors": sys.stderr,
    }
