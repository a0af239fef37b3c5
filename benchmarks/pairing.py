"""CPU time of ``pair_closest`` on large and awkward fields: ``python -m benchmarks.pairing``.

The target is 1 s for 10,000 players in round 14. The peer is rustworkx's general matching, which
only finds the number of repeats, on the fields small enough for it to list every possible pair.
"""

import random
import time
from itertools import combinations

import rustworkx

from puzzleswiss.rules.pairing import pair_closest

TARGET_SECONDS = 1.0


def played(count, rounds, groups=None):
    """Seeding order, meetings and byes after a contest in which stronger players tend to win."""
    rng = random.Random(count)
    ranked, met, had_bye = list(range(count)), [], []
    strength = [rng.gauss(0, 1) for _ in ranked]
    points = [0] * count
    for _ in range(rounds):
        pairing = pair_closest(ranked, met, had_bye, groups=groups)
        met += pairing.pairs
        if pairing.bye is not None:
            had_bye.append(pairing.bye)
        for pair in pairing.pairs:
            points[max(pair, key=lambda player: rng.gauss(strength[player], 1))] += 1
        ranked.sort(key=lambda player: (-points[player], -strength[player]))
    return ranked, met, had_bye


def cases():
    ranked, met, _ = played(10_000, 13)
    yield "10,000, round 14", ranked, met, [], None
    trap = list(combinations(ranked[-14:], 2))
    yield "10,000, the last 14 have all met", ranked, met + trap, [], None
    cliques = [p for at in range(0, 10_000, 14) for p in combinations(ranked[at : at + 14], 2)]
    yield "10,000, each has met 13 neighbours", ranked, cliques, [], None
    yield "9,999, all have had a bye", ranked[:-1], met, ranked, None
    yield "9,999, only the leader has had no bye", ranked[:-1], cliques, ranked[1:], None
    veteran = [(ranked[-1], other) for other in ranked[:-1]]
    yield "10,000, the last has met everyone", ranked, cliques + veteran, [], None

    rng = random.Random(1)
    for share in 0, 50, 80, 100:
        schools = {p: "host" if rng.randrange(100) < share else p % 40 for p in range(2000)}
        yield f"2,000, round 11, {share}% from one school", *played(2000, 10, schools), schools
    for count in 30, 100:
        yield f"{count}, round {count - 2}", *played(count, count - 3), None
        met = rng.sample(list(combinations(range(count), 2)), count * (count - 3) // 2)
        yield f"{count}, two unmet opponents on average", range(count), met, [], None


def peer_seconds(ranked, met):
    started = time.process_time()
    known = {frozenset(pair) for pair in met}
    graph = rustworkx.PyGraph()
    graph.extend_from_edge_list([p for p in combinations(ranked, 2) if frozenset(p) not in known])
    rustworkx.max_weight_matching(graph, max_cardinality=True)
    return time.process_time() - started


def main():
    slowest = 0.0
    for name, ranked, met, had_bye, groups in cases():
        started = time.process_time()
        pairing = pair_closest(ranked, met, had_bye, groups=groups)
        seconds = time.process_time() - started
        slowest = max(slowest, seconds)
        peer = f", {seconds / peer_seconds(ranked, met):.1f}x peer" if len(ranked) <= 100 else ""
        print(f"{name:42} {seconds * 1000:6.1f} ms, {pairing.repeats} repeats{peer}")
    print(f"Slowest: {slowest / TARGET_SECONDS:.0%} of the target.")
    return int(slowest > TARGET_SECONDS)


if __name__ == "__main__":
    raise SystemExit(main())
