"""Just enough of a browser to play: kept connections, cookies and gzip.

A general HTTP client costs about as much CPU as the server's answer, and they share a machine.
"""

import asyncio
import gzip
from collections.abc import Mapping
from contextlib import suppress
from ipaddress import ip_address
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

from puzzleswiss.simulation.report import SimulationError

#: What a request raises when it gets no whole answer.
NO_ANSWER = (OSError, EOFError, TimeoutError)


Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]


class Reply(NamedTuple):
    status: int
    headers: Mapping[str, str]
    text: str


class Browser:
    def __init__(self, url: str) -> None:
        parts = urlsplit(url)
        self._address = (_loopback(parts.hostname or ""), parts.port or 80)
        self._usual_headers = (
            f"Host: {parts.netloc}\r\nUser-Agent: puzzleswiss-simulate\r\nAccept: */*\r\n"
            "Accept-Encoding: gzip, deflate\r\nAccept-Language: en-GB,en;q=0.9\r\n"
        )
        self._idle: list[Streams] = []
        self.cookies: dict[str, str] = {}

    async def request(
        self, path: str, form: Mapping[str, str] | None = None, *, htmx: bool = False, wait: int = 0
    ) -> Reply:
        """GET, or POST if there is a form. Redirects are not followed."""
        message = self._message(path, form, htmx, wait)
        while self._idle:
            # The server may close an idle connection, and browsers then open another.
            with suppress(ConnectionError, EOFError):
                return await self._exchange(self._idle.pop(), message)
        return await self._exchange(await asyncio.open_connection(*self._address), message)

    def close(self) -> None:
        while self._idle:
            self._idle.pop()[1].close()

    def _message(self, path: str, form: Mapping[str, str] | None, htmx: bool, wait: int) -> bytes:
        head = f"{'GET' if form is None else 'POST'} {path} HTTP/1.1\r\n{self._usual_headers}"
        if self.cookies:
            head += f"Cookie: {'; '.join(map('='.join, self.cookies.items()))}\r\n"
        if htmx:
            head += "HX-Request: true\r\n"
        if wait:
            head += f"Prefer: wait={wait}\r\n"
        body = urlencode(form or {})
        if form is not None:
            head += "Content-Type: application/x-www-form-urlencoded\r\n"
            head += f"Content-Length: {len(body)}\r\n"
        return f"{head}\r\n{body}".encode()

    async def _exchange(self, streams: Streams, message: bytes) -> Reply:
        reader, writer = streams
        try:
            writer.write(message)
            reply = await self._read(reader)
        except BaseException:
            writer.close()
            raise
        if reply.headers.get("connection") == "close":
            writer.close()
        else:
            self._idle.append(streams)
        return reply

    async def _read(self, reader: asyncio.StreamReader) -> Reply:
        status_line, *lines = (await reader.readuntil(b"\r\n\r\n"))[:-4].decode().split("\r\n")
        headers = {}
        for line in lines:
            name, _, value = line.partition(": ")
            headers[name.lower()] = value
            if name.lower() == "set-cookie":
                cookie, _, content = value.partition(";")[0].partition("=")
                self.cookies[cookie] = content
        body = await reader.readexactly(int(headers.get("content-length", 0)))
        if headers.get("content-encoding") == "gzip":
            body = gzip.decompress(body)
        return Reply(int(status_line.split()[1]), headers, body.decode())


def _loopback(host: str) -> str:
    host = "127.0.0.1" if host == "localhost" else host
    try:
        if ip_address(host).is_loopback:
            return host
    except ValueError:
        pass
    raise SimulationError("Simulated players only visit a server on this computer (127.0.0.1).")
