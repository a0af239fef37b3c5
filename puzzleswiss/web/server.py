"""The built-in web server."""

import errno
import logging
import socket
import sys
from contextlib import suppress
from typing import Any

from flask import Flask
from waitress.server import create_server

from puzzleswiss.web.arrival import LARGEST_UPLOAD_BYTES

THREADS = 8
# Windows has no poll(), and its select() takes 512 sockets.
CONNECTIONS = 480 if sys.platform == "win32" else 6000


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


def make_server(app: Flask, listener: socket.socket) -> Any:
    # A queue is normal when a class presses Start together.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    return create_server(
        app,
        sockets=[listener],
        threads=THREADS,
        connection_limit=allow_open_files(CONNECTIONS),
        backlog=2048,
        asyncore_use_poll=True,
        channel_timeout=30,
        cleanup_interval=10,
        max_request_body_size=2 * LARGEST_UPLOAD_BYTES,
        max_request_header_size=32_768,
        clear_untrusted_proxy_headers=False,  # believed only if PUZZLESWISS_PROXIES says so
        ident="",
    )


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
