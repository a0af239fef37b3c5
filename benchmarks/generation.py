"""CPU time to generate a puzzle, beside Simon Tatham's sgt-puzzles.

    python benchmarks/generation.py [--count N] [--all] [GENRE ...]

Covers every age preset, every level at the default size and hard 9x9 sudoku; --all covers
everything on offer. Exits with 1 if a 95th percentile is over its target.
"""

import argparse
import math
import os
import shutil
import subprocess
import sys
import time
from random import Random
from statistics import mean

from puzzleswiss.genres import GENRES, LEVELS, Level
from puzzleswiss.genres.formats import grid_genres

TARGET_SECONDS = 1.0
HARD_SUDOKU = ("sudoku", 9, "hard")
HARD_TARGET_SECONDS = 3.0
#: These genres are held to the quicker target when hard too, except for the largest sudoku.
QUICK = "sudoku skyscrapers futoshiki calcudoku binary nonogram akari tents hitori"

# Tatham's program, and its nearest options to our easy, medium and hard.
PEERS = {
    "sudoku": ("solo", "dt", "db", "da"),
    "skyscrapers": ("towers", "de", "dh", "dx"),
    "futoshiki": ("unequal", "de", "dk", "dx"),
    "calcudoku": ("keen", "de", "dn", "dh"),
    "jigsaw": ("solo", "jdt", "jdi", "jda"),
    "killer": ("solo", "k", "k", "k"),
    "binary": ("unruly", "dt", "de", "dn"),
    "nonogram": ("pattern", "", "", ""),
    "akari": ("lightup", "b22s2d0", "b22s2d1", "b22s2d1"),
    "tents": ("tents", "de", "dt", "dt"),
    "hitori": ("singles", "de", "dk", "dk"),
    "slitherlink": ("loopy", "t0de", "t0dn", "t0dh"),
    "masyu": ("pearl", "de", "de", "dt"),
    "bridges": ("bridges", "d0", "d1", "d2"),
    "shikaku": ("rect", "", "", ""),
}
SOLO_BOXES = {4: "2x2", 6: "2x3", 8: "2x4", 9: "3x3"}
# A batch must last this long to be measured well by the coarse clock for child processes.
PEER_BATCH_SECONDS = 0.3


def cases(key: str, everything: bool) -> list[tuple[int, Level]]:
    genre = GENRES[key]
    return [
        (size, level)
        for size, levels in genre.offers.items()
        for level in levels
        if everything
        or size == genre.default_size
        or (size, level) in genre.presets.values()
        or (key, size, level) == HARD_SUDOKU
    ]


def our_seconds(key: str, size: int, level: Level, count: int) -> list[float]:
    rng = Random(f"{key} {size} {level}")
    seconds = []
    for _ in range(count):
        started = time.process_time()
        GENRES[key].generate(size, level, rng)
        seconds.append(time.process_time() - started)
    return sorted(seconds)


def child_seconds(command: list[str]) -> float:
    before = os.times()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True, timeout=300)
    after = os.times()
    return (
        after.children_user + after.children_system - before.children_user - before.children_system
    )


def peer_mean_seconds(key: str, size: int, level: Level) -> float | None:
    """Tatham's mean time for a puzzle, without program start. None if it is not installed."""
    if key not in PEERS:
        return None
    name, *options = PEERS[key]
    search_path = os.pathsep.join([os.environ.get("PATH", ""), "/usr/games"])
    program = shutil.which(f"sgt-{name}", path=search_path)
    if program is None:
        return None
    shape = SOLO_BOXES[size] if key in ("sudoku", "killer") else size
    params = f"{shape}{options[LEVELS.index(level)]}#1"
    start = child_seconds([program, "--version"])
    count = 10
    while True:
        seconds = child_seconds([program, "--generate", str(count), params]) - start
        if seconds >= PEER_BATCH_SECONDS:
            return seconds / count
        count = math.ceil(count * 1.5 * PEER_BATCH_SECONDS / max(seconds, 0.02))


def main() -> int:
    parser = argparse.ArgumentParser(description="CPU time to generate a puzzle.")
    parser.add_argument("genres", nargs="*", metavar="GENRE", default=list(grid_genres()))
    parser.add_argument("--count", type=int, default=40, help="puzzles for each line")
    parser.add_argument("--all", action="store_true", help="every size and level on offer")
    arguments = parser.parse_args()
    if arguments.count < 1 or not set(arguments.genres) <= set(grid_genres()):
        parser.error(f"give a count of at least 1, and genres from: {', '.join(grid_genres())}")

    print("| Genre | Size | Level | Preset | Mean ms | p95 ms | sgt mean ms | Ratio | Target |")
    print("|---|--:|---|---|--:|--:|--:|--:|---|")
    all_met = True
    for key in arguments.genres:
        for size, level in cases(key, arguments.all):
            seconds = our_seconds(key, size, level, arguments.count)
            p95 = seconds[math.ceil(0.95 * len(seconds)) - 1]
            is_slow = (key, size, level) == HARD_SUDOKU or (
                level == "hard" and key not in QUICK.split()
            )
            met = p95 <= (HARD_TARGET_SECONDS if is_slow else TARGET_SECONDS)
            all_met &= met
            peer = peer_mean_seconds(key, size, level)
            beside = f"{1000 * peer:.2f} | {mean(seconds) / peer:.1f}" if peer else "- | -"
            ages = [age for age, preset in GENRES[key].presets.items() if preset == (size, level)]
            print(
                f"| {key} | {size} | {level} | {', '.join(ages)} | {1000 * mean(seconds):.1f}"
                f" | {1000 * p95:.1f} | {beside} | {'met' if met else 'MISSED'} |",
                flush=True,
            )
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
