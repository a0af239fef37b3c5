"""The built-in web server."""

import asyncio
import errno
import socket
import struct
import sys
import time
from contextlib import suppress
from typing import Any

import uvicorn
from flask import Flask
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from puzzleswiss.web.arrival import ARRIVED_AT
from puzzleswiss.web.servers.front import SILENT_SECONDS, Front, prepare_to_serve

#: A pupil has two while solving. macOS allows no more than 10,240 files.
CONNECTIONS = 10_000 if sys.platform == "darwin" else 30_000
MAX_HEAD_BYTES = 65_536
ACCEPTS_IN_A_TURN = 16
#: The field ``tcpi_last_data_recv`` of ``TCP_INFO``, and how coarse it can be.
LAST_DATA_RECV, KERNEL_TICK_MS = struct.Struct("52xI"), 10
#: A process that reads nothing for so long is idle or frozen. A Check dated within a freeze would
#: pass for a sign of life, and nobody would get the outage's time back.
FROZEN_SECONDS = 2


class BoundedHead(HttpToolsProtocol):
    """Uvicorn would wait for ever for a request's headers, and keep any amount of them."""

    _head_bytes: int | None = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._hang_up = transport.close
        self._patience = asyncio.get_running_loop().call_later(SILENT_SECONDS, self._hang_up)

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        if self._head_bytes is not None:
            self._head_bytes += len(data)
            if self._head_bytes > MAX_HEAD_BYTES:
                self._hang_up()

    def on_message_begin(self) -> None:
        self._head_bytes = 0
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._head_bytes = None
        self._patience.cancel()
        super().on_headers_complete()


class Timed(BoundedHead):
    """Notes when a post arrived. An overloaded event loop may read it seconds later."""

    _last_read_at = _woke_at = 0.0  # of the whole process

    def on_message_complete(self) -> None:
        scope: Any = self.scope
        now = time.monotonic()
        if now - Timed._last_read_at > FROZEN_SECONDS:
            Timed._woke_at = now
        Timed._last_read_at = now
        if scope["method"] == "POST":
            scope[ARRIVED_AT] = max(Timed._woke_at, now - _unread_ms(self.transport) / 1000)
        super().on_message_complete()


def _unread_ms(transport: asyncio.BaseTransport) -> int:
    """At least how long ago the last byte came, which only Linux tells."""
    if sys.platform == "linux":
        with suppress(OSError):  # not TCP
            facts = transport.get_extra_info("socket").getsockopt(
                socket.IPPROTO_TCP, socket.TCP_INFO, LAST_DATA_RECV.size
            )
            return max(0, int(LAST_DATA_RECV.unpack(facts)[0]) - KERNEL_TICK_MS)
    return 0


SETTINGS: dict[str, Any] = {
    "http": Timed,
    "loop": f"{__package__}.windows_loop:new_loop" if sys.platform == "win32" else "auto",
    "ws": "none",
    "lifespan": "off",
    "interface": "asgi3",
    "proxy_headers": False,  # believed only if PUZZLESWISS_PROXIES says so
    "server_header": False,
    "access_log": False,  # paths hold codes and secret links
    "log_config": None,
    "log_level": "error",
    "timeout_keep_alive": 75,
    "timeout_graceful_shutdown": 3,
}


class Server(uvicorn.Server):
    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        """Uvloop accepts one connection for each socket in a turn of its loop.

        A Check often needs a new one, having hung up on a poll.
        """
        if sockets and sys.platform != "win32":
            sockets += [each.dup() for each in sockets for _ in range(ACCEPTS_IN_A_TURN - 1)]
        await super().startup(sockets)


class CannotListen(Exception):
    pass


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CannotListen(
                f"Port {port} is already in use. PuzzleSwiss may be running in another window. "
                f"Close that, or choose another port: add --port {port + 1}"
            ) from error
        raise CannotListen(f"Cannot listen on {host}, port {port}: {error.strerror}") from error


def make_server(app: Flask, **settings: Any) -> uvicorn.Server:
    """Run it with ``run([listener])``."""
    allow_open_files(CONNECTIONS)
    prepare_to_serve(app)
    front = Front(app, is_stopping=lambda: server.should_exit)
    server: uvicorn.Server = Server(uvicorn.Config(front, **SETTINGS, **settings))
    return server


def allow_open_files(wanted: int) -> int:
    """Raise this process's limit to hold so many connections. Returns how many it can hold."""
    if sys.platform == "win32":
        return wanted
    import resource

    spare_files = 100
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < wanted + spare_files:  # macOS starts at 256
        with suppress(ValueError, OSError):
            raised = min(wanted + spare_files, hard % 2**63)
            resource.setrlimit(resource.RLIMIT_NOFILE, (raised, hard))
        return resource.getrlimit(resource.RLIMIT_NOFILE)[0] - spare_files
    return wanted
