"""One simulated pupil, who does what the page's script and a child would do together."""

import asyncio
from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass
from functools import partial
from math import inf
from random import Random
from time import monotonic, time

from puzzleswiss.simulation.browser import NO_ANSWER, Browser, Reply
from puzzleswiss.simulation.report import Answer, Failure, Report, SimulationError
from puzzleswiss.simulation.screen import Screen, hidden_fields

#: htmx gives up on a request after this long.
TIMEOUT_SECONDS = 10
#: Joining loads whole pages, for which a browser waits longer.
PAGE_TIMEOUT_SECONDS = 30
RETRY_SECONDS = 0.5


@dataclass(frozen=True)
class Habits:
    #: The chances, in each round, of giving up and of checking a wrong answer first.
    gives_up: float = 0.08
    errs: float = 0.25
    #: Start is pressed within this many seconds of the round's opening, or in its first sixth.
    start_within: float = 10.0
    #: The share of the time left that a middling player takes.
    usual_share: float = 0.4


class Player:
    def __init__(self, url: str, name: str, rng: Random, habits: Habits, report: Report) -> None:
        self.name = name
        self.browser = Browser(url)
        self.screen = Screen()
        self._rng, self._habits, self._report = rng, habits, report
        # Apart from the choices, so that a seed gives the same ones however often it polls.
        self._jitter = Random(rng.random())
        self._slowness = rng.lognormvariate(0, 0.3)
        self._poll_at = self._lag = 0.0
        self._asked_at_zero = -inf
        self._polling: asyncio.Task[None] | None = None
        self._swapped = asyncio.Event()

    async def join(self, code: str) -> None:
        path = f"/join/{code}"
        form = hidden_fields((await self._insist("join", path)).text) | {"name": self.name}
        reply = await self._insist("join", path, form)
        if reply.status != 303:
            raise SimulationError(f"The server did not let {self.name} join with the code {code}.")
        self._show(await self._insist("join", reply.headers["location"]))
        self._report.joined += 1

    async def play(self) -> None:
        try:
            while self.screen.stage != "finished":
                if self.screen.button:
                    await self._play_round()
                else:
                    await self._wait_for_news()
        finally:
            self._stop_polling()
        self._report.finished += 1

    async def _play_round(self) -> None:
        screen, rng, habits = self.screen, self._rng, self._habits
        number, fields = screen.round_number, screen.hidden_fields
        haste, luck = rng.random(), rng.lognormvariate(0, 0.25)
        gives_up, errs = rng.random() < habits.gives_up, rng.random() < habits.errs

        # A countdown that has just run out says when the round opened.
        opened_at = max(self._asked_at_zero, monotonic() - screen.spread - 0.05)
        window = min(habits.start_within, self._seconds_left() / 6)
        pressed_at = max(monotonic(), opened_at + haste * window)
        self._report.starts[number].append(pressed_at)
        await self._press("start", pressed_at, fields, number)
        if not self._is_solving(number):
            return

        shown_at, grid = monotonic(), copy(screen)
        takes = self._seconds_left() * min(0.95, habits.usual_share * self._slowness * luck)
        # Solving takes this machine's CPU, which the others' Starts still need.
        await self._wait(shown_at + min(takes / 10, grid.save_delay))
        answer, typing = grid.solve(), partial(self._type, fields, shown_at, grid.save_delay)
        if errs:
            cell = self._jitter.choice(list(answer))
            wrong = answer | {cell: "1" if answer[cell] != "1" else "2"}
            await typing(wrong, shown_at + takes * 0.8, number)
            await self._press("check", shown_at + takes * 0.8, fields | wrong, number)
        else:
            await typing(answer, shown_at + takes, number)
        if not gives_up:
            await self._press("check", shown_at + takes, fields | answer, number)
        while self._is_in(number) and screen.stage != "done":
            if screen.stage == "solving" and not gives_up:  # the last Check fell in a pause
                await self._press("check", monotonic() + RETRY_SECONDS, fields | answer, number)
            else:
                await self._wait_for_news()
        if screen.stage == "done" and screen.round_number == number:
            waited_ms = (shown_at - pressed_at) * 1000
            counted = Answer(self.name, number, screen.own_time_ms, takes * 1000, waited_ms)
            self._report.counted.append(counted)
            self._report.solved[number] += 1
            self._start_polling()
            for path in screen.extra_paths:
                await self._send("extra", monotonic(), path, None)

    async def _type(
        self,
        fields: dict[str, str],
        began_at: float,
        delay: float,
        digits: Mapping[str, str],
        until: float,
        number: int,
    ) -> None:
        """Fill the cells at an even rate, saving them as often as the page asks."""
        cells = list(digits.items())
        per_cell = (until - began_at) / (len(cells) + 1)
        typed = 0
        while typed < len(cells) and (due := began_at + (typed + 1) * per_cell + delay) < until:
            await self._wait(due)
            if not self._is_solving(number):
                return
            saved, typed = typed, max(typed + 1, int((due - began_at) / per_cell))
            fresh = dict(cells[saved:typed])
            edits = ",".join(f"{name}:{round(time() * 1000)}" for name in fresh)
            await self._send("save", due, "/play/save", fields | fresh | {"edits": edits}, until)

    async def _press(self, button: str, due: float, form: Mapping[str, str], number: int) -> None:
        """Press Start or Check when due, and again for as long as it does not get through."""
        while True:
            await self._wait(due)
            if self.screen.button != button or self.screen.round_number != number:
                return
            self._stop_polling()
            if reply := await self._send(button, due, f"/play/{button}", form):
                self._show(reply)
                return
            due = monotonic() + RETRY_SECONDS

    async def _wait(self, until: float) -> None:
        self._start_polling()
        await asyncio.sleep(until - monotonic())

    async def _wait_for_news(self) -> None:
        self._start_polling()
        self._swapped.clear()
        await self._swapped.wait()

    def _start_polling(self) -> None:
        if self._polling is None:
            self._polling = asyncio.create_task(self._keep_polling())
        elif self._polling.done():
            self._polling.result()

    def _stop_polling(self) -> None:
        if self._polling:
            self._polling.cancel()
        self._polling = None

    async def _keep_polling(self) -> None:
        try:
            while True:
                await self._poll()
        finally:
            self._swapped.set()

    async def _poll(self) -> None:
        due, screen, abandon_at = self._next_poll_at(), self.screen, inf
        if screen.next_stage and screen.zero_at is not None:
            if due < screen.zero_at:
                abandon_at = screen.zero_at
            else:
                await asyncio.sleep(screen.zero_at - monotonic())
                self._asked_at_zero = screen.zero_at
                self._show(screen.next_stage)
                return
        if due < self._poll_at:
            self._asked_at_zero, self.screen.zero_at = self.screen.zero_at or due, None
        await asyncio.sleep(due - monotonic())
        reply = await self._send("poll", due, self.screen.poll_path, None, abandon_at)
        while self._poll_at <= monotonic():  # htmx drops the turns that fall during a request
            self._poll_at += self.screen.pace
        if reply:
            if "x-again" in reply.headers:
                self._poll_at = monotonic() + int(reply.headers["x-again"]) / 1000
            self._show(reply)

    def _next_poll_at(self) -> float:
        """At the server's pace, and once more just after the countdown reaches zero."""
        if self.screen.zero_at is None:
            return self._poll_at
        return min(self._poll_at, self.screen.zero_at + 0.05 + self._lag * self.screen.spread)

    def _show(self, reply: Reply) -> None:
        screen, now = self.screen, monotonic()
        before = screen.stage, screen.round_number
        screen.show(reply, now)
        if "countdown" in reply.text:  # a new bar starts a new timer
            self._poll_at, self._lag = now + screen.first_poll, self._jitter.random()
        if (shown := (screen.stage, screen.round_number)) != before:
            self._report.arrivals.setdefault(shown, {}).setdefault(self.name, now)
            self._swapped.set()

    async def _send(
        self,
        kind: str,
        due: float,
        path: str,
        form: Mapping[str, str] | None,
        abandon_at: float = inf,
    ) -> Reply | None:
        """None if it failed, or if the player pressed a button before the answer came."""
        wait = self.screen.hold if kind == "poll" else 0
        timeout = PAGE_TIMEOUT_SECONDS if kind == "join" else TIMEOUT_SECONDS + wait
        patience = min(timeout, abandon_at - monotonic())
        reply, reason = None, ""
        try:
            async with asyncio.timeout(patience):
                is_htmx = kind not in ("join", "save")
                reply = await self.browser.request(path, form, htmx=is_htmx, wait=wait)
        except NO_ANSWER as error:
            if not isinstance(error, TimeoutError) or patience == timeout:
                reason = type(error).__name__
        if reply and reply.status >= 400 and (kind, reply.status) != ("join", 422):
            if kind == "join" and reply.status < 500:
                raise SimulationError(f"Joining at {path} was answered with {reply.status}.")
            reason = f"HTTP {reply.status}"
        if reason:
            self._report.failures.append(Failure(self.name, kind, reason))
            return None
        self._report.latencies[kind].append(max(0, monotonic() - due - wait) * 1000)
        return reply

    async def _insist(self, kind: str, path: str, form: Mapping[str, str] | None = None) -> Reply:
        while (reply := await self._send(kind, monotonic(), path, form)) is None:
            await asyncio.sleep(RETRY_SECONDS)
        return reply

    def _seconds_left(self) -> float:
        return max(0.0, (self.screen.zero_at or 0) - monotonic())

    def _is_solving(self, number: int) -> bool:
        return self.screen.stage == "solving" and self.screen.round_number == number

    def _is_in(self, number: int) -> bool:
        is_open = self.screen.stage in ("solving", "brief-paused", "paused", "done")
        return is_open and self.screen.round_number == number
