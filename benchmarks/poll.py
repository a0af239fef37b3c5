"""The CPU of a routine poll, against a bare Flask route on the same server.

    python -m benchmarks.poll default
    python -m benchmarks.poll large

Every player has pressed Start and keeps a connection. They ask in turn, alternating between
blocks of polls and of bare requests. The CPU is that of every server process, the database too.
"""

import argparse
import asyncio
import sys
from random import Random
from statistics import median

from benchmarks.load_servers import SETUPS, running
from puzzleswiss.simulation import Habits, Report
from puzzleswiss.simulation.player import Player

FIELDS = (30, 2000)
BLOCKS = 5
REQUESTS_PER_BLOCK = 2000
MOST_TIMES_BARE = 2
#: What still counts as "the same" at both sizes, given the noise.
MOST_GROWTH = 1.15


async def solving_players(site, count):
    contest = site.host.create_contest(round_ms=3_600_000, break_ms=1000)
    players = [Player(site.url, f"P{n}", Random(n), Habits(), Report()) for n in range(count)]
    for player in players:
        await player.join(contest.code)
    site.host.start(contest.id)
    await asyncio.sleep(1.1)
    for player in players:
        screen, request = player.screen, player.browser.request
        screen.show(await request(screen.poll_path, htmx=True), 0)
        screen.show(await request("/play/start", screen.hidden_fields, htmx=True), 0)
        assert screen.stage == "solving"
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
