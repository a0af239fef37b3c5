"""The built-in web server."""

import errno
import logging
import socket
import sys
from contextlib import suppress

from flask import Flask
from waitress.adjustments import Adjustments

from puzzleswiss.web.arrival import LARGEST_UPLOAD_BYTES
from puzzleswiss.web.servers import lanes
from puzzleswiss.web.servers.waitress_server import LaneDispatcher, Server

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


def make_server(app: Flask, listener: socket.socket, connections: int = CONNECTIONS) -> Server:
    # A queue is normal when a class presses Start together.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    lanes.prepare_to_serve(app)
    settings = Adjustments(
        sockets=[listener],
        connection_limit=allow_open_files(connections),
        backlog=2048,
        channel_timeout=30,
        max_request_body_size=2 * LARGEST_UPLOAD_BYTES,
        max_request_header_size=32_768,
        clear_untrusted_proxy_headers=False,  # believed only if PUZZLESWISS_PROXIES says so
        ident="",
    )
    return Server(
        app,
        _sock=listener,
        sockinfo=(listener.family, listener.type, listener.proto, listener.getsockname()),
        bind_socket=False,
        dispatcher=LaneDispatcher(),
        adj=settings,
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
