"""A whole field of simulated players."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from random import Random

from puzzleswiss.simulation.player import Habits, Player
from puzzleswiss.simulation.report import Report, SimulationError
from puzzleswiss.web.servers.server import allow_open_files

JOINING_AT_ONCE = 8
WATCH_SECONDS = 0.25


class Crowd:
    """The players of one contest. Several crowds can run in one event loop."""

    def __init__(
        self,
        url: str,
        code: str,
        players: int,
        *,
        seed: int | None = None,
        habits: Habits | None = None,
    ) -> None:
        self.report = Report(players)
        self._code = code
        rng, habits = Random(seed), habits or Habits()
        self._players = [
            Player(url, f"Player {number}", Random(rng.random()), habits, self.report)
            for number in range(1, players + 1)
        ]
        self._door = asyncio.Semaphore(JOINING_AT_ONCE)
        self._all_in = asyncio.Event()

    async def run(self, start: Callable[[], object] | None = None) -> None:
        """Join, call ``start`` in a thread once everyone is in, and play to the final table."""
        try:
            async with asyncio.TaskGroup() as tasks:
                for player in self._players:
                    tasks.create_task(self._take_part(player))
                await self._all_in.wait()
                if start:
                    await asyncio.to_thread(start)
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None

    async def _take_part(self, player: Player) -> None:
        try:
            async with self._door:
                await player.join(self._code)
            if self.report.joined == self.report.players:
                self._all_in.set()
            await player.play()
        finally:
            player.browser.close()


def play(
    url: str,
    code: str,
    players: int,
    *,
    start: Callable[[], object] | None = None,
    seed: int | None = None,
    habits: Habits | None = None,
    watch: Callable[[Report], object] | None = None,
    time_limit: float = 3600,
) -> Report:
    """Play the sudoku contest with this code on the loopback server at ``url``.

    Players keep trying through any outage. At the time limit, in seconds, they stop where they
    are, and the report's ``finished`` falls short. ``watch`` is called four times a second and
    must not block.
    """
    if allow_open_files(2 * players) < 2 * players:  # one for the poll, and one to save
        raise SimulationError(f"This computer cannot hold {2 * players} connections. Try fewer.")

    async def run() -> Report:
        crowd = Crowd(url, code, players, seed=seed, habits=habits)
        playing = asyncio.create_task(asyncio.wait_for(crowd.run(start), time_limit))
        while not playing.done():
            await asyncio.wait([playing], timeout=WATCH_SECONDS)
            if watch:
                watch(crowd.report)
        with suppress(TimeoutError):
            playing.result()
        return crowd.report

    return asyncio.run(run())
