"""Gunicorn's threaded worker, with the lanes and arrival times of the built-in server.

Choose it with ``worker_class = "puzzleswiss.web.servers.gunicorn_worker.Worker"``.
"""

import re
import selectors
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from gunicorn.workers.gthread import ThreadWorker  # type: ignore[import-untyped]

from puzzleswiss.web.servers import lanes

PEEK_BYTES = 16_384
REQUEST_LINE = re.compile(r"(\w+) (\S+) HTTP/1\.")
CONTENT_LENGTH = re.compile(r"\r\ncontent-length: *([0-9]{1,9})\r\n")


class Worker(ThreadWorker):
    def run(self) -> None:
        self._lanes = {name: ThreadPoolExecutor(count) for name, count in lanes.THREADS.items()}
        self._lanes["other"] = self.tpool
        lanes.prepare_to_serve(self.wsgi)
        super().run()

    def enqueue_req(self, conn: Any) -> None:
        if self.cfg.is_ssl or (conn.parser and conn.parser.unreader.buf.getvalue()):
            super().enqueue_req(conn)  # what waits on the socket is not this request's text
            return
        try:
            waiting = conn.sock.recv(PEEK_BYTES, socket.MSG_PEEK | socket.MSG_DONTWAIT)
        except BlockingIOError:
            if not conn.initialized:
                self._await_first_request(conn)
                return
            waiting = b""
        except OSError:
            waiting = b""
        # A request that is still arriving has no time yet, and must not block a narrow lane.
        lane = lane_if_whole(waiting)
        conn.data_ready = True
        arrived_at = time.monotonic() if lane else None
        future = self._lanes[lane or "other"].submit(self._handle_since, arrived_at, conn)
        future.add_done_callback(partial(self.method_queue.defer, self.finish_request, conn))

    def _await_first_request(self, conn: Any) -> None:
        conn.timeout = time.monotonic() + max(5, self.cfg.keepalive)
        self.pending_conns.append(conn)
        on_readable = partial(self.on_pending_socket_readable, conn)
        self.poller.register(conn.sock, selectors.EVENT_READ, on_readable)

    def _handle_since(self, arrived_at: float | None, conn: Any) -> Any:
        token = lanes.queued_at.set(arrived_at)
        try:
            return self.handle(conn)
        finally:
            lanes.queued_at.reset(token)


def lane_if_whole(waiting: bytes) -> str | None:
    """The lane of the request that these bytes begin, or None if they lack a part of it."""
    head, blank_line, body = waiting.decode("latin-1").partition("\r\n\r\n")
    request, headers = REQUEST_LINE.match(head), head.lower() + "\r\n"
    if not (request and blank_line) or "transfer-encoding" in headers:
        return None
    length = CONTENT_LENGTH.search(headers)
    is_whole = len(body) >= int(length[1]) if length else "content-length" not in headers
    return lanes.lane_of(request[1], request[2]) if is_whole else None
