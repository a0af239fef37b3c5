"""How well the estimate of time ranks real solving times, by cross-validation.

    python -m benchmarks.estimate [--times FILE] [--folds N]
    python -m benchmarks.estimate --typical

FILE has the tab-separated columns "puzzle" and "mean_seconds". Prints the model fitted to all of
it, and exits with 1 if Spearman's correlation is under its target. --typical instead rewrites the
table of typical times, which is due after a change to the model or to a generator.
"""

import argparse
import csv
import json
import sys
from collections.abc import Sequence
from functools import partial
from math import exp, log
from pathlib import Path
from random import Random
from statistics import correlation, median
from typing import NamedTuple

from puzzleswiss.genres import LEVELS, estimate
from puzzleswiss.genres.effort import Look, Model, looks
from puzzleswiss.genres.kinds import RUNGS
from puzzleswiss.genres.sudoku import Sudoku

TIMES = Path(__file__).resolve().parents[2] / "shared" / "data" / "sudoku-times" / "times.tsv"
TARGET = 0.68
#: Every fit starts here, so that no fold learns from the shipped figures.
NEUTRAL = Model(3, 0.3, 0.5, 0.25, 0.125, 1)
#: Some means hold a player who left for an hour. Misses beyond this, in logs, count for less.
USUAL_MISS = 0.25


class Case(NamedTuple):
    looks: list[Look]
    level: int
    seconds: float


def read_cases(path: Path) -> list[Case]:
    sudoku, cases = Sudoku(), []
    for row in csv.DictReader(path.read_text("utf-8").splitlines(), delimiter="\t"):
        puzzle = sudoku.from_digits([int(digit) for digit in row["puzzle"].replace(".", "0")])
        played = list(looks(sudoku.logic(puzzle), partial(sudoku.solution, puzzle)))
        level = [*LEVELS, None].index(sudoku.grade(puzzle))
        cases.append(Case(played, level, float(row["mean_seconds"])))
    return cases


def fit(cases: Sequence[Case]) -> Model:
    """Damped Gauss-Newton on the logs of the times and of the parameters."""

    def misses(logs: Sequence[float]) -> list[float]:
        model = Model(*map(exp, logs))
        return [log(model.seconds(case.looks) / case.seconds) for case in cases]

    def dot(*columns: Sequence[float]) -> float:
        return sum(a * b * c for a, b, c in zip(*columns, strict=True))

    logs = [log(value) for value in NEUTRAL]
    for _ in range(15):
        now = misses(logs)
        weights = [1 / (1 + (miss / USUAL_MISS) ** 2) for miss in now]
        slopes = []
        for at in range(len(logs)):
            nudged = misses([value + 1e-4 * (index == at) for index, value in enumerate(logs)])
            slopes.append([(new - old) / 1e-4 for new, old in zip(nudged, now, strict=True)])
        matrix = [[dot(a, b, weights) + 0.05 * (a is b) for b in slopes] for a in slopes]
        wanted = [-dot(slope, now, weights) for slope in slopes]
        change = [0.0] * len(logs)
        for _sweep in range(500):
            for at, row in enumerate(matrix):
                reached = sum(a * b for a, b in zip(row, change, strict=True))
                change[at] += (wanted[at] - reached) / row[at]
        logs = [value + step for value, step in zip(logs, change, strict=True)]
    return Model(*map(exp, logs))


def spearman(one: Sequence[float], other: Sequence[float]) -> float:
    def ranks(values: Sequence[float]) -> list[float]:
        ordered = sorted(values)
        return [ordered.index(value) + ordered.count(value) / 2 for value in values]

    return correlation(ranks(one), ranks(other))


def write_typical() -> None:
    table = {key: estimate.measure(kind, 15) for key, kind in RUNGS.items()}
    estimate.TYPICAL_FILE.write_text(json.dumps(table, indent=0) + "\n", "utf-8")


def main() -> int:
    parser = argparse.ArgumentParser(description="Cross-validate the estimate of time.")
    parser.add_argument("--times", type=Path, default=TIMES)
    parser.add_argument("--folds", type=int, choices=range(2, 11), default=5)
    parser.add_argument("--typical", action="store_true", help="rewrite the typical times")
    arguments = parser.parse_args()
    if arguments.typical:
        write_typical()
        return 0
    if not arguments.times.is_file():
        parser.error(f"there is no file {arguments.times}")

    cases, folds = read_cases(arguments.times), arguments.folds
    Random(0).shuffle(cases)
    models = [fit([c for n, c in enumerate(cases) if n % folds != fold]) for fold in range(folds)]
    unseen = [models[n % folds].seconds(case.looks) for n, case in enumerate(cases)]
    real = [case.seconds for case in cases]
    miss = median(abs(log(ours / theirs)) for ours, theirs in zip(unseen, real, strict=True))
    found = spearman(unseen, real)
    print(f"Spearman's correlation with the times of {len(cases)} puzzles:")
    print(f"  levels alone           {spearman([case.level for case in cases], real):.3f}")
    print(
        f"  the model as shipped   {spearman([Model().seconds(c.looks) for c in cases], real):.3f}"
    )
    print(
        f"  cross-validated        {found:.3f} (target {TARGET}), median miss {exp(miss) - 1:.0%}"
    )
    print("Fitted to all:", Model(*(round(value, 3) for value in fit(cases))))
    return 0 if found >= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
