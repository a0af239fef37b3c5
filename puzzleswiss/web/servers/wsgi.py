"""From a request as uvicorn gives it to one that Flask takes."""

import sys
from collections.abc import Awaitable, Callable
from functools import lru_cache
from typing import IO, Any

from werkzeug.http import parse_cookie

from puzzleswiss.web.sessions import LONGEST_REMEMBERED_COOKIE, REMEMBERED_COOKIES

Reply = tuple[int, list[tuple[str, str]], bytes]
Receive = Callable[[], Awaitable[Any]]


def cookie_in(header: bytes, name: str) -> str:
    parse = _cookies if len(header) <= LONGEST_REMEMBERED_COOKIE else _cookies.__wrapped__
    return parse(header).get(name, "")


@lru_cache(REMEMBERED_COOKIES)
def _cookies(header: bytes) -> dict[str, str]:
    """A browser sends the same header with every poll."""
    return parse_cookie(header.decode("latin-1")).to_dict()


def environ_of(scope: dict[str, Any], body: IO[bytes], size: int) -> dict[str, Any]:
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
