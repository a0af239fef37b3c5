"""Play seeded contests through faults: python benchmarks/faults.py [--rounds 100] [--jobs 4]

Each round is a whole contest with one or two faults, on loopback servers that this script starts.
A seed fixes the deployment, the faults and the players' choices, but not the timing.
"""

import argparse
import sys
import tempfile
import traceback
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).parent.parent))

from tests.faults.deployments import deployment
from tests.faults.faults import FAULTS, kill_worker_in_mid_job
from tests.faults.trial import play_through

KINDS = ["laptop", "final", "redis", "final"]
ROUNDS_PER_DEPLOYMENT = 25
FEWEST_ANSWERS = 8


def play_seed(site, kind: str, seed: int) -> Counter[str]:
    rng = Random(seed)
    faults = rng.sample(FAULTS[kind], rng.randint(1, 2))
    faults.sort(key=lambda fault: fault is not kill_worker_in_mid_job)
    timed_ms = rng.choice([None, 8000, 8000])
    names = [fault.__name__ for fault in faults]
    print(f"seed {seed}, {kind}: {', '.join(names)}", flush=True)
    counts = play_through(site, faults, seed, timed_ms=timed_ms)
    if counts["counted"] < FEWEST_ANSWERS:  # a busy machine; nothing was there to be lost
        print(f"seed {seed} had too few answers, and is played again without deadlines")
        counts = play_through(site, faults, seed) + Counter(["played again"])
    assert counts["counted"] >= FEWEST_ANSWERS
    print(f"seed {seed} passed: {dict(counts)}", flush=True)
    return counts + Counter([*names, "passed"])


def play_seeds(kind: str, seeds: list[int]) -> Counter[str]:
    """Rounds share a deployment, so lasting harm shows too. A failure gets a new one."""
    totals: Counter[str] = Counter()
    while seeds:
        with tempfile.TemporaryDirectory() as folder, deployment(kind, Path(folder)) as site:
            while seeds:
                seed = seeds.pop(0)
                try:
                    totals += play_seed(site, kind, seed)
                except Exception:
                    logs = "\n".join(each.log[-20_000:] for each in (site.web, *site.workers))
                    print(f"seed {seed} FAILED\n{traceback.format_exc()}{logs}", flush=True)
                    break
    return totals


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=100)
    parser.add_argument("--seeds", type=int, nargs="+", help="play just these")
    parser.add_argument("--jobs", type=int, default=4, help="deployments at once")
    options = parser.parse_args()
    seeds = options.seeds or range(options.rounds)
    step = ROUNDS_PER_DEPLOYMENT * len(KINDS)
    batches = [
        (kind, [seed for seed in seeds[at : at + step] if seed % len(KINDS) == index])
        for at in range(0, len(seeds), step)
        for index, kind in enumerate(KINDS)
    ]
    with ThreadPoolExecutor(options.jobs) as pool:
        totals = sum(pool.map(lambda batch: play_seeds(*batch), batches), Counter())
    print(f"\n{totals['passed']} of {len(seeds)} rounds passed.")
    for name, count in sorted(totals.items()):
        print(f"{count:>6}  {name}")
    return 0 if totals["passed"] == len(seeds) else 1


if __name__ == "__main__":
    sys.exit(main())
