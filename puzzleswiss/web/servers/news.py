"""A whole hall gets its news at one instant, and each page takes a millisecond or two to draw."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Hashable
from io import BytesIO
from itertools import count
from typing import Any

from cachetools import LRUCache

from puzzleswiss.services.contests.situation import Situation
from puzzleswiss.web import language
from puzzleswiss.web.attempts.play_view import IN_BRIEF, brief_name, is_new_stage
from puzzleswiss.web.servers.wsgi import Reply, cookie_in, environ_of

#: More players' pages take over a second to draw, so a new stage is first told in brief.
HALL = 500
#: So is a class's, if this many pages of other classes are waiting.
BACKLOG = 100
SKIPPED: Reply = (204, [("Cache-Control", "no-store")], b"")

Ask = Callable[[dict[str, Any]], Awaitable[Reply]]


class News:
    def __init__(self, ask_route: Ask) -> None:
        self._ask_route = ask_route
        self._queue: asyncio.PriorityQueue[Any] = asyncio.PriorityQueue()
        self._numbers = count()
        self._waiting: dict[asyncio.Future[Reply], Situation | None] = {}
        self._clerks: list[asyncio.Task[None]] = []
        self._briefs: LRUCache[Hashable, asyncio.Future[Reply]] = LRUCache(100)

    async def tell(self, scope: dict[str, Any], me: Situation | None, give_up_at: float) -> Reply:
        is_new = me is None or is_new_stage(me, scope["query_string"].decode("latin-1"))
        if me and is_new and (len(me.state.players) > HALL or len(self._waiting) > BACKLOG):
            brief = brief_name(me)
            if brief and (reply := await self._in_brief(scope, me, brief)):
                return reply
        self._clerks = [clerk for clerk in self._clerks if not clerk.done()]
        if len(self._clerks) < 2:  # so that the route's thread always has the next at hand
            self._clerks.append(asyncio.create_task(self._work()))
        # New stages first. Then by table, so that opponents get their grids back together.
        table, answer = me.seat.pair_number if me and me.seat else 0, asyncio.Future[Reply]()
        self._queue.put_nowait((not is_new, table, next(self._numbers), scope, answer))
        self._waiting[answer] = me
        try:
            return await asyncio.wait_for(answer, give_up_at - time.monotonic())
        except TimeoutError:
            return SKIPPED
        finally:
            del self._waiting[answer]

    def _send_back_outdated(self, newer: Situation) -> None:
        """They would hear of this stage only when their turn came, after many own pages."""
        for answer, me in self._waiting.items():
            if me is None or me.state.contest.id != newer.state.contest.id or answer.done():
                continue
            if me.state.outline != newer.state.outline:
                answer.set_result(SKIPPED)

    async def _in_brief(self, scope: dict[str, Any], me: Situation, brief: str) -> Reply | None:
        """Drawn once for all who read one language."""
        asked = dict(scope["headers"])
        chosen = cookie_in(asked.get(b"cookie", b""), language.COOKIE)
        key = brief, chosen, asked.get(b"accept-language")
        if key not in self._briefs:
            self._send_back_outdated(me)
            environ = environ_of(scope, BytesIO(), 0) | {
                IN_BRIEF: brief,
                "HTTP_ACCEPT_ENCODING": "",
            }
            self._briefs[key] = asyncio.ensure_future(self._ask_route(environ))
        status, headers, content = await asyncio.shield(self._briefs[key])
        if status != 200:  # the contest has moved on, or that player was signed out
            self._briefs.pop(key, None)
            return None
        headers = [header for header in headers if header[0] != "Set-Cookie"]
        return status, [*headers, ("X-Ms-Left", str(me.ms_left or ""))], content

    async def _work(self) -> None:
        while not self._queue.empty():
            *_, scope, answer = self._queue.get_nowait()
            if not answer.done():
                reply = await self._ask_route(environ_of(scope, BytesIO(), 0))
                if not answer.done():
                    answer.set_result(reply)
