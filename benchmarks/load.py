"""A whole hall plays on real servers, with the players on the same machine.

    python -m benchmarks.load default                 5,000 players, one process and SQLite
    python -m benchmarks.load large                   2,000 players, gunicorn, PostgreSQL and Redis
    python -m benchmarks.load default --classes 40    forty contests of 30, all in step

The last rounds of a contest are played, since they have the widest table and the hardest pairing.
The earlier ones are given random results. In the last round, 35 teachers sign in at once.
Rounds and breaks have a new contest's lengths, so a run takes about a quarter of an hour.
"""

import argparse
import asyncio
import gc
import sys
import time
from math import inf
from random import Random

import psutil
import uvloop
from sqlalchemy import Integer, cast, func, select, update

from benchmarks.load_figures import KINDS, TEACHERS, Target, summarise
from benchmarks.load_servers import SETUPS, running
from benchmarks.without import TRICKS
from puzzleswiss.clock import wall_clock
from puzzleswiss.models.attempt import Attempt
from puzzleswiss.models.base import db
from puzzleswiss.models.play import Round
from puzzleswiss.rules.rounds import automatic_rounds
from puzzleswiss.services.contests import progress
from puzzleswiss.services.contests.changes import Act, changing
from puzzleswiss.services.contests.schedule import latest_round
from puzzleswiss.services.desk import controls
from puzzleswiss.services.people import accounts
from puzzleswiss.simulation import Crowd
from puzzleswiss.simulation.browser import Browser
from puzzleswiss.simulation.screen import csrf_token

PLAYERS = {"default": 5000, "large": 2000}
CLASS_SIZE = 30
PASSWORD = "a password to measure"


class Run:
    def __init__(self, site, options):
        self.site, self.options = site, options
        self.players = options.players or (
            CLASS_SIZE if options.classes else PLAYERS[options.setup]
        )
        self.rounds = max(options.rounds, automatic_rounds(self.players))
        lengths = {
            "round_ms": options.round_seconds * 1000,
            "break_ms": options.break_seconds * 1000,
        }
        self.crowds = {}
        for seed in range(options.classes or 1):
            contest = site.host.create_contest(rounds=self.rounds, **lengths)
            self.crowds[contest.id] = Crowd(site.url, contest.code, self.players, seed=seed)
        self.reports = [crowd.report for crowd in self.crowds.values()]
        self.peak_mb = 0
        #: When each (contest id, round number) could first be read from the database.
        self.stored_at = {}
        self.started_at = self.paused_at = None
        self.in_lobby, self.during_sign_ins = {}, {}

    async def play(self):
        watching = [asyncio.create_task(job) for job in (self._weigh(), self._watch_pairings())]
        limit = 600 + self.options.rounds * 2 * (self.options.round_seconds + 60)
        async with asyncio.timeout(limit):
            await asyncio.gather(self._conduct(), *(crowd.run() for crowd in self.crowds.values()))
        for task in watching:
            task.cancel()

    def latencies(self, kind, since, until=None):
        return [
            ms
            for index, report in enumerate(self.reports)
            for ms in report.latencies[kind][since[index, kind] : until and until[index, kind]]
        ]

    def _mark(self):
        reports = enumerate(self.reports)
        return {(at, kind): len(each.latencies[kind]) for at, each in reports for kind in KINDS}

    async def _conduct(self):
        await asyncio.to_thread(self._add_teachers)
        began = time.monotonic()
        while any(report.joined < report.players for report in self.reports):
            await asyncio.sleep(0.2)
        print(f"Everyone joined within {time.monotonic() - began:.0f} s.", flush=True)
        await asyncio.to_thread(self._start)
        self.started_at, self.in_lobby = wall_clock(), self._mark()
        if self.options.pause:
            await self._pause()
        while self.rounds not in self.reports[0].starts:
            await asyncio.sleep(0.2)
        await asyncio.sleep(self.options.round_seconds * 0.3)  # when the Checks come thickest
        before, began = self._mark(), time.monotonic()
        statuses = await asyncio.gather(*map(self._sign_in, range(TEACHERS)))
        self.signed_in, self.sign_in_seconds = statuses.count(303), time.monotonic() - began
        after = self._mark()
        self.during_sign_ins = {kind: self.latencies(kind, before, after) for kind in KINDS}

    async def _pause(self):
        def press(control):
            with self.site.host.app.app_context():
                for contest_id in self.crowds:
                    control(contest_id, Act(wall_clock()))
            return wall_clock()

        while ("waiting", self.rounds) not in self.reports[0].arrivals:
            await asyncio.sleep(0.2)
        await asyncio.sleep(self.options.break_seconds / 2)
        self.paused_at = await asyncio.to_thread(press, controls.pause)
        await asyncio.sleep(15)
        await asyncio.to_thread(press, controls.resume)

    def delays(self, contest_id, state):
        """From each change of stage until each screen showed it, and showed the player's own."""
        first, arrivals = (
            self.rounds - self.options.rounds + 1,
            self.crowds[contest_id].report.arrivals,
        )
        changes = {("waiting", first): self.started_at, ("paused", self.rounds): self.paused_at}
        for round_ in state.rounds[first - 1 :]:
            number, instant = round_.number, state.timeline.instant
            changes["ready", number] = instant(round_.times.opens_ms)
            changes["time_up", number] = instant(round_.times.deadline())
            after = ("waiting", number + 1) if number < self.rounds else ("finished", number)
            changes[after] = self.stored_at[contest_id, number + 1]
        behind_ms = wall_clock() - time.monotonic() * 1000
        for (stage, number), changed_at in changes.items():
            own = arrivals.get((stage, number), {})
            brief = arrivals.get((f"brief-{stage}", number), {})
            sooner = {name: min(at, brief.get(name, at)) for name, at in own.items()}
            for kind, times in ("stage", brief | sooner), ("own", own):
                yield kind, stage, [at * 1000 + behind_ms - changed_at for at in times.values()]

    def _add_teachers(self):
        with self.site.host.app.app_context():
            password_hash = accounts.hash_password(PASSWORD)
            for number in range(TEACHERS):
                accounts.add_organiser(f"Teacher {number}", password_hash, wall_clock())

    async def _sign_in(self, number):
        browser = Browser(self.site.url)
        if (reply := await browser.request("/sign-in")).status == 200:  # or else it was shed
            form = {"name": f"Teacher {number}", "password": PASSWORD}
            reply = await browser.request("/sign-in", form | {"csrf_token": csrf_token(reply.text)})
        browser.close()
        return reply.status

    def _start(self):
        """Every contest's first real round opens at the same instant."""
        opens_at, rng = wall_clock() + self.options.lead_seconds * 1000, Random(0)
        for contest_id in self.crowds:
            # In one transaction, so that no player is shown a round that is then skipped.
            with self.site.host.app.app_context(), changing(contest_id, wall_clock()) as contest:
                progress.start(contest_id, Act(wall_clock()))
                while (
                    round_ := latest_round(contest_id)
                ).number <= self.rounds - self.options.rounds:
                    seats = db.session.scalars(select(Attempt.id).filter_by(round_id=round_.id))
                    times = [
                        {"id": id_, "solve_ms": rng.randrange(round_.length_ms)} for id_ in seats
                    ]
                    db.session.execute(update(Attempt), times)
                    round_.opens_ms, round_.cut_ms, round_.closed_at = 0, 0, wall_clock()
                    progress.go_on_after(contest, round_, 0, wall_clock())
                round_.opens_ms = contest.timeline.reading(opens_at)
        assert wall_clock() < opens_at, "starting took too long: raise --lead-seconds"

    async def _weigh(self):
        while True:
            self.peak_mb = max(self.peak_mb, await asyncio.to_thread(self.site.memory_mb))
            await asyncio.sleep(3)

    async def _watch_pairings(self):
        number = func.max(Round.number + cast(Round.closed_at.is_not(None), Integer))
        latest = select(Round.contest_id, number).group_by(Round.contest_id)

        def look():
            with self.site.host.app.app_context():
                for contest_id, number in db.session.execute(latest):
                    self.stored_at.setdefault((contest_id, number), wall_clock())

        while True:
            await asyncio.to_thread(look)
            await asyncio.sleep(0.1)


def parse(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("setup", choices=SETUPS)
    parser.add_argument("--players", type=int, help="in each contest")
    parser.add_argument("--classes", type=int, help="how many contests run at once")
    parser.add_argument("--rounds", type=int, default=2, choices=range(1, 31), metavar="1..30")
    parser.add_argument("--round-seconds", type=int, default=300)
    parser.add_argument("--break-seconds", type=int, default=60)
    parser.add_argument("--lead-seconds", type=int, default=25)
    parser.add_argument("--pause", action="store_true", help="for 15 s, in the first break")
    tricks = [trick.__name__ for trick in TRICKS]
    parser.add_argument("--without", choices=tricks, help="a speed trick of the default set-up")
    return parser.parse_args(arguments)


def measure(options):
    def adapt(web):
        if options.without:
            web.command[2:3] = ["benchmarks.without", options.without]

    with running(options.setup, adapt) as site:
        run = Run(site, options)
        print(
            f"{len(run.crowds)} x {run.players} players, the last {options.rounds} of {run.rounds} "
            f"rounds, of {options.round_seconds} s with breaks of {options.break_seconds} s.",
            flush=True,
        )
        began, own, servers = time.monotonic(), time.process_time(), site.cpu_seconds()
        machine = _machine_cpu_seconds()
        gc.disable()  # the players' own collections would count as latency
        uvloop.run(run.play())
        own, servers = time.process_time() - own, site.cpu_seconds() - servers
        others = max(0, _machine_cpu_seconds() - machine - own - servers)
        print(
            f"CPU in {time.monotonic() - began:.0f} s: server {servers:.0f} s, "
            f"players {own:.0f} s, all else {others:.0f} s."
        )
        if len(site.parts) > 1:
            print("Since they started:", ", ".join(site.cpu_by_part()))
        return summarise(run) | {"cpu": Target("The server's CPU (s)", servers, inf)}


def _machine_cpu_seconds():
    times = psutil.cpu_times()
    return sum(getattr(times, use, 0) for use in ("user", "system", "nice", "irq", "softirq"))


if __name__ == "__main__":
    sys.exit(any(value > limit for _, value, limit in measure(parse()).values()))
