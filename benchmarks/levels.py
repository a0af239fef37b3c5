"""Both styles, played by the same simulated classes. These are not children's results.

The model: a class has 30 pupils whose speeds span a factor of eight, evenly on a log scale, around
the pace that we expect of their age. Nobody's speed is known at the start. A pupil needs their
puzzle's estimated time, times their own factor, times log-normal luck. Nobody asks for a hint, and
whoever needs longer than the round fails. A pupil is busy until they solve or the round ends.
Estimates are those of generated puzzles. The choice of puzzle, the pairing and the table are the
product's own.

    python -m benchmarks.levels
"""

import argparse
import sys
from collections import Counter
from functools import cache
from random import Random
from statistics import correlation, fmean
from typing import NamedTuple

from puzzleswiss.genres import GENRES, estimate
from puzzleswiss.genres.kinds import PuzzleKind
from puzzleswiss.genres.plan import USUAL_MIX, USUAL_ROUND_MS, PuzzlePlan
from puzzleswiss.rules.levels import Observation, Speed
from puzzleswiss.rules.pairing import pair_closest
from puzzleswiss.rules.table import RoundResult, standings
from puzzleswiss.services.attempts.levels import estimate_ms
from puzzleswiss.services.contests.ladder import IN_STOCK, for_pair, rungs
from puzzleswiss.services.contests.puzzles import CANDIDATES

PUPILS, SPAN, ROUNDS, FROM_ROUND = 30, 8, 5, 3
LUCK = 0.25
SAMPLES = 12
LEAST_SOLVED, LEAST_BUSY = 0.8, 2


class Figures(NamedTuple):
    slow_solved: float
    quick_busy_seconds: float
    rank_correlation: float
    others_solved: float


@cache
def puzzles_of(kind: PuzzleKind) -> dict[str, int]:
    rng = Random(kind.key)
    texts = [kind.generate(rng) for _ in range(SAMPLES)]
    return {text: estimate_ms(kind.genre, kind.level, text) for text in texts}


@cache
def planned_estimates(plan: PuzzlePlan, kind: PuzzleKind) -> list[int]:
    """A round's own puzzle is the best of a few."""
    rng, made = Random(0), puzzles_of(kind)
    draws = (rng.choices(list(made), k=CANDIDATES) for _ in range(SAMPLES))
    return [made[estimate.best_fit(kind.genre, d, plan.age, USUAL_ROUND_MS / 1000)] for d in draws]


def play(plan: PuzzlePlan, is_friendly: bool, seed: int) -> Figures:
    rng, dealer, usual = Random(seed), Random(-seed), estimate.PACE[plan.age]
    # Pupil 0 is the quickest.
    paces = [usual * SPAN ** (pupil / (PUPILS - 1) - 0.5) for pupil in range(PUPILS)]
    drawn, speeds = rng.sample(range(PUPILS), PUPILS), [Speed.of((), usual) for _ in paces]
    results: list[RoundResult[int]] = []
    for number in range(1, ROUNDS + 1):
        kind = plan.kind(number, ROUNDS)
        luck = [rng.lognormvariate(0, LUCK) for _ in paces]
        offered = [(kind, dealer.choice(planned_estimates(plan, kind)))]
        for rung in rungs(plan, kind, USUAL_ROUND_MS) if is_friendly else ():
            stock = dealer.sample(list(puzzles_of(rung).values()), IN_STOCK)
            offered += [(rung, ms) for ms in stock]
        ranked = [row.player for row in standings(drawn, results)]
        pairs = pair_closest(ranked, [pair for each in results for pair in each.pairs], []).pairs
        times: dict[int, int | None] = {}
        estimates = {}
        for pair in pairs:
            both = [speeds[pupil] for pupil in pair]
            _, ms = for_pair(both, {each: each for each in offered}, kind, USUAL_ROUND_MS, usual)
            for pupil in pair:
                spent = min(USUAL_ROUND_MS, round(ms * paces[pupil] * luck[pupil]))
                is_solved = spent < USUAL_ROUND_MS
                times[pupil], estimates[pupil] = spent if is_solved else None, ms
                speeds[pupil].learn(Observation(kind.genre, ms, spent, is_solved))
        results.append(RoundResult(pairs, None, times, USUAL_ROUND_MS, {}, estimates))
    later, third = [each.solve_ms for each in results[FROM_ROUND - 1 :]], PUPILS // 3
    table = standings(drawn, results)
    shared = Counter(row.place for row in table)
    ranks = [row.place + (shared[row.place] - 1) / 2 for row in table]
    return Figures(
        fmean(each[p] is not None for each in later for p in range(PUPILS - third, PUPILS)),
        fmean((each[p] or USUAL_ROUND_MS) / 1000 for each in later for p in range(third)),
        correlation([row.player for row in table], ranks),
        fmean(each[p] is not None for each in later for p in range(PUPILS - third)),
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--classes", type=int, default=100)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--genre", choices=[*GENRES, "mix"], default="sudoku")
    parser.add_argument("--age", choices=estimate.PACE, default="10-12")
    args = parser.parse_args()
    genres = USUAL_MIX[args.age] if args.genre == "mix" else (args.genre,)
    plan = PuzzlePlan(genres, args.age, by_estimate=True)
    seeds = range(args.first_seed, args.first_seed + args.classes)
    print(
        f"{args.classes} simulated classes, {args.genre}, age {args.age}, from round {FROM_ROUND}"
    )
    print("style     slowest third solve  quickest third busy  rank correlation  the others solve")
    means = []
    for style in ("classic", "friendly"):
        runs = [play(plan, style == "friendly", seed) for seed in seeds]
        means.append(mean := Figures(*map(fmean, zip(*runs, strict=True))))
        print(f"{style:9} {mean[0]:19.0%} {mean[1]:18.0f} s {mean[2]:17.2f} {mean[3]:17.0%}")
    classic, friendly = means
    solved, busy = friendly.slow_solved, friendly.quick_busy_seconds / classic.quick_busy_seconds
    checks = {
        f"solved with no hint {solved:.0%}, target {LEAST_SOLVED:.0%}": solved >= LEAST_SOLVED,
        f"busy {busy:.2f} times as long, target {LEAST_BUSY}": busy >= LEAST_BUSY,
    }
    for check, is_met in checks.items():
        print("met: " if is_met else "MISSED:", check)
    return 0 if all(checks.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
