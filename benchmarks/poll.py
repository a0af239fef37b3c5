"""The CPU of a routine poll, against a bare Flask route on the same server.

    python -m benchmarks.poll default
    python -m benchmarks.poll large

Every player has pressed Start and keeps a connection. They ask in turn, alternating between
blocks of polls and of bare requests. The CPU is that of every server process, the database too.
"""

import argparse
import asyncio
import sys
from statistics import median
from typing import NamedTuple

from benchmarks.load_servers import SETUPS, running
from puzzleswiss.clock import wall_clock
from puzzleswiss.services.contests import enrolment
from puzzleswiss.services.contests.changes import changing
from puzzleswiss.simulation.browser import Browser
from puzzleswiss.simulation.screen import Screen, csrf_token

FIELDS = (30, 2000)
BLOCKS = 3
REQUESTS_PER_BLOCK = 2000
MOST_TIMES_BARE = 2
#: What still counts as "the same" at both sizes, given the noise.
MOST_GROWTH = 1.15


class Player(NamedTuple):
    browser: Browser
    screen: Screen


async def solving_players(site, count):
    contest = site.host.create_contest(round_ms=3_600_000, break_ms=1000)
    with site.host.app.app_context(), changing(contest.id, wall_clock()) as held:
        entries = [{"name": f"P{number}", "status": "playing"} for number in range(count)]
        codes = [player.code for player in enrolment.add_players(held, entries, wall_clock())]
    site.host.start(contest.id)
    await asyncio.sleep(1.1)
    # A first visit gives a CSRF token, which every player's browser can share.
    visitor, players = Browser(site.url), []
    token = csrf_token((await visitor.request("/")).text)
    visitor.close()
    start = {"csrf_token": token, "round": str(site.host.state(contest.id).latest.id)}
    for code in codes:
        player = Player(Browser(site.url), Screen())
        player.browser.cookies.update(visitor.cookies)
        await player.browser.request("/", {"csrf_token": token, "code": code})
        player.screen.show(await player.browser.request("/play/start", start, htmx=True), 0)
        assert player.screen.stage == "solving"
        players.append(player)
    await asyncio.sleep(1)  # for the server's next glance
    for browser, screen in players:  # half of them have yet to hear that their opponent has started
        screen.show(await browser.request(screen.poll_path, htmx=True), 0)
    return players


async def cpu_ms_per_request(site, players, path=None):
    before = site.cpu_seconds()
    for turn in range(REQUESTS_PER_BLOCK):
        player = players[turn % len(players)]
        reply = await player.browser.request(path or player.screen.poll_path, htmx=True)
        assert reply.status == 200 and len(reply.text) < 10, "not a routine answer"
    return (site.cpu_seconds() - before) * 1000 / REQUESTS_PER_BLOCK


async def measure(site):
    """Milliseconds for each block, by field size and route. Only one field is connected at once."""
    fields = {count: await solving_players(site, count) for count in FIELDS}
    blocks = {(count, route): [] for count in FIELDS for route in ("bare", "poll")}
    for _ in range(BLOCKS):
        for count, players in fields.items():
            for player in (player for field in fields.values() for player in field):
                player.browser.close()
            await cpu_ms_per_request(site, players)  # connects them
            blocks[count, "bare"].append(await cpu_ms_per_request(site, players, "/bare"))
            blocks[count, "poll"].append(await cpu_ms_per_request(site, players))
    return blocks


def with_bare_route(web):
    if web.command[-1] == "wsgi:app":
        web.command[-1] = "benchmarks.poll_app:app"
    else:
        web.command = [sys.executable, "-m", "benchmarks.poll_app", str(web.port)]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("setup", choices=SETUPS)
    with running(parser.parse_args().setup, with_bare_route) as site:
        costs = {key: median(blocks) for key, blocks in asyncio.run(measure(site)).items()}
    ratios = [costs[count, "poll"] / costs[count, "bare"] for count in FIELDS]
    for count, ratio in zip(FIELDS, ratios, strict=True):
        print(
            f"{count:>5} players: poll {costs[count, 'poll']:.2f} ms, "
            f"bare route {costs[count, 'bare']:.2f} ms, ratio {ratio:.2f}"
        )
    growth = costs[FIELDS[1], "poll"] / costs[FIELDS[0], "poll"]
    print(f"A poll at {FIELDS[1]} players costs {growth:.2f} times one at {FIELDS[0]}.")
    sys.exit(0 if max(ratios) <= MOST_TIMES_BARE and growth <= MOST_GROWTH else 1)


if __name__ == "__main__":
    main()
