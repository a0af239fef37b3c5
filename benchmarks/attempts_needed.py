"""How many attempts a level needs: ``python -m benchmarks.attempts_needed``.

These are simulated pupils, not children's results. Their speeds span a factor of eight, and differ
by about a fifth among three genres. Luck moves each time by about a third. Puzzles are drawn
without regard to the pupil. Rounds last 5 minutes. In practice, a fifth of the times include 1 to
30 minutes away, and half of those who need over 5 minutes take hints and finish then.

It exits with 1 unless five rounds put four pupils in five within two levels of the truth.
"""

import sys
import time
from math import exp, log
from random import Random
from statistics import median

from puzzleswiss.rules.levels import Belief, Observation, Speed

PUPILS, PACE, ROUND_MS = 1000, 2, 300_000
COUNTS = (0, 1, 2, 3, 5, 10, 20, 40)
GENRES = ("sudoku", "nonogram", "akari")


def pupil(rng, in_rounds):
    """Their true slowness over the three genres, and their attempts."""
    overall = log(PACE) + log(8) * (rng.random() - 0.5)
    slowness = [rng.gauss(overall, 0.2) for _ in GENRES]
    attempts = []
    for number in range(COUNTS[-1]):
        genre, estimate = number % len(GENRES), rng.uniform(30_000, 150_000)
        ms = estimate * exp(rng.gauss(slowness[genre], 0.35))
        if in_rounds:
            seen = Observation(GENRES[genre], estimate, min(ms, ROUND_MS), ms <= ROUND_MS)
        else:
            hinted = ms > ROUND_MS and rng.random() < 0.5
            away = rng.uniform(60_000, 1_800_000) if rng.random() < 0.2 else 0
            ms = (ROUND_MS if hinted else ms) + away
            seen = Observation(GENRES[genre], estimate, ms, True, hinted, is_timed=False)
        attempts.append(seen)
    return sum(slowness) / len(GENRES), attempts


def errors(pupils, count):
    """In levels."""
    return [
        abs(Speed.of(attempts[:count], PACE).level - Belief(truth, 0).level)
        for truth, attempts in pupils
    ]


def main():
    rng, close = Random(1), {}
    for name in "rounds", "practice":
        pupils = [pupil(rng, name == "rounds") for _ in range(PUPILS)]
        print(f"{name:>8}  median error in levels  within two levels")
        for count in COUNTS:
            started, found = time.process_time(), errors(pupils, count)
            close[name, count] = sum(error <= 2 for error in found) / PUPILS
            print(f"{count:8}  {median(found):22.1f}  {close[name, count]:17.0%}")
    print(f"{PUPILS} pupils of {count} attempts: {time.process_time() - started:.2f} s of CPU")
    return close["rounds", 5] < 0.8


if __name__ == "__main__":
    sys.exit(main())
