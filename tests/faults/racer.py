"""A pupil with two devices, who presses Check on both at once, often on the very deadline."""

import asyncio
from contextlib import suppress
from time import monotonic

from puzzleswiss.simulation import Answer
from puzzleswiss.simulation.browser import NO_ANSWER, Browser
from puzzleswiss.simulation.screen import Screen, csrf_token

NAME = "Racer"


class Racer:
    def __init__(self, url, rng, waits_for_deadline):
        self._devices = [Browser(url), Browser(url)]
        self._rng = rng
        self._waits_for_deadline = waits_for_deadline
        self.counted = []
        self.statuses = set()

    async def join(self, code):
        first, second = self._devices
        token = csrf_token((await first.request(f"/join/{code}")).text)
        await first.request(f"/join/{code}", {"csrf_token": token, "name": NAME})
        second.cookies = first.cookies

    async def play(self):
        while (screen := await self._look("/play")).stage != "finished":
            if screen.stage == "ready":
                await self._look("/play/start", screen.hidden_fields)
            elif screen.stage == "solving":
                await self._race(screen)
            await asyncio.sleep(0.5)

    async def table_page(self):
        return (await self._devices[0].request("/play/table")).text

    def close(self):
        for device in self._devices:
            device.close()

    async def _race(self, screen):
        right = screen.hidden_fields | screen.solve()
        forms = self._rng.sample([right, right, screen.hidden_fields], 2)
        if self._waits_for_deadline and screen.zero_at:
            await asyncio.sleep(screen.zero_at + self._rng.uniform(-0.15, 0.03) - monotonic())
        checks = (self._look("/play/check", form, device) for device, form in enumerate(forms))
        for shown in await asyncio.gather(*checks):
            if shown.stage == "done" and shown.round_number == screen.round_number:
                self.counted.append(Answer(NAME, shown.round_number, shown.own_time_ms, 0, 0))

    async def _look(self, path, form=None, device=0):
        screen = Screen()
        with suppress(*NO_ANSWER):
            asking = self._devices[device].request(path, form, htmx=form is not None)
            reply = await asyncio.wait_for(asking, 10)
            self.statuses.add(reply.status)
            screen.show(reply, monotonic())
        return screen
