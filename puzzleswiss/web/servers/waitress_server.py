"""Waitress, fitted for a hall full of kept connections.

Its own loop asks every connection what it wants on every turn, so a request costs more the more
pupils there are. This one asks only the connections on which something is happening.
"""

import selectors
import time
from collections import deque
from contextvars import ContextVar
from typing import Any

from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import TcpWSGIServer
from waitress.task import ThreadedTaskDispatcher

from puzzleswiss.web.servers import lanes

SWEEP_SECONDS = 1
#: Past this share of the limit, a connection is closed after its answer. Its browser opens
#: another, so a full server is slower for some and shuts nobody out.
KEPT_SHARE = 0.75
#: At the limit, a connection that has been silent for this long gives up its place.
SILENT_SECONDS_WHEN_FULL = 2

_being_served: ContextVar["Channel"] = ContextVar("being_served")


class StampedRequest(HTTPRequestParser):
    # A malformed request has neither.
    command: Any = ""
    path: Any = ""
    arrived_at: float | None = None

    def received(self, data: bytes) -> int:
        self.arrived_at = time.monotonic()
        return super().received(data)


class Channel(HTTPChannel):
    parser_class = StampedRequest
    server: Any
    requests: Any

    def add_channel(self, map: Any = None) -> None:
        super().add_channel(map)
        self.server.stirring.append(self)

    def del_channel(self, map: Any = None) -> None:
        super().del_channel(map)
        self.server.stirring.append(self)

    def service(self) -> None:
        request = self.requests[0]
        _being_served.set(self)
        lanes.queued_at.set(request.arrived_at)
        if len(self.server.active_channels) > KEPT_SHARE * self.adj.connection_limit:
            request.headers["CONNECTION"] = "close"
        super().service()


class LaneDispatcher:
    def __init__(self) -> None:
        self._lanes = {name: ThreadedTaskDispatcher() for name in lanes.THREADS}
        for name, lane in self._lanes.items():
            lane.set_thread_count(lanes.THREADS[name])

    def add_task(self, channel: Any) -> None:
        request = channel.requests[0]
        self._lanes[lanes.lane_of(request.command, request.path)].add_task(channel)

    def shutdown(self) -> None:
        for lane in self._lanes.values():
            lane.shutdown()


class Server(TcpWSGIServer):
    channel_class = Channel
    active_channels: Any
    task_dispatcher: Any
    trigger: Any

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        #: The connections whose wishes may have changed since the last turn.
        self.stirring: deque[Any] = deque()
        self._selector = selectors.DefaultSelector()
        self._watched: dict[Any, selectors.SelectorKey] = {}
        super().__init__(*args, **kwargs)

    def run(self) -> None:
        self._watch(self.trigger)
        next_sweep = 0.0
        try:
            while self.accepting:
                if time.monotonic() >= next_sweep:
                    next_sweep = time.monotonic() + SWEEP_SECONDS
                    self._close_silent()
                self._turn()
        except (SystemExit, KeyboardInterrupt):
            pass
        finally:
            self.task_dispatcher.shutdown()
            self._selector.close()

    def pull_trigger(self) -> None:
        """A thread has finished its connection's request, or needs help to send the answer."""
        if (channel := _being_served.get(None)) is not None:
            self.stirring.append(channel)
        super().pull_trigger()

    def _turn(self) -> None:
        changed = {self.stirring.popleft() for _ in range(len(self.stirring))}
        # The closed go first, since a new connection may have been given the same number.
        for channel in sorted(changed, key=lambda each: each.socket is not None):
            self._watch(channel)
        self._watch(self)
        for key, events in self._selector.select(SWEEP_SECONDS):
            if events & selectors.EVENT_READ:
                wasyncore.read(key.data)
            if events & selectors.EVENT_WRITE and key.data.socket is not None:
                wasyncore.write(key.data)
            if isinstance(key.data, Channel):
                self.stirring.append(key.data)

    def _watch(self, source: Any) -> None:
        """Wait for the events that it wants now."""
        wanted = 0
        if source.socket is not None:
            wanted |= selectors.EVENT_READ if source.readable() else 0
            wanted |= selectors.EVENT_WRITE if source.writable() else 0
        key = self._watched.get(source)
        if key and key.events != wanted:
            self._selector.unregister(self._watched.pop(source).fd)
        if wanted and source not in self._watched:
            self._watched[source] = self._selector.register(source.socket.fileno(), wanted, source)

    def _close_silent(self) -> None:
        is_full = self.in_connection_overflow
        cutoff = time.time() - (SILENT_SECONDS_WHEN_FULL if is_full else self.adj.channel_timeout)
        for channel in list(self.active_channels.values()):
            if not channel.requests and channel.last_activity < cutoff:
                channel.handle_close()

    def maintenance(self, now: float) -> None:
        """``_close_silent`` does this."""
