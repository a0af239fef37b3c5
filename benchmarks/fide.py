"""Pair round 5 of 9 with PuzzleSwiss and with Gacrux, and check the large reference files.

Run as ``python benchmarks/fide.py`` on Linux or macOS. Each figure is the median CPU time of a
whole command, start-up included. Exits with 1 if a pairing differs or a target is missed.
"""

import compileall
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random
from statistics import median
from typing import NamedTuple

import puzzleswiss
from puzzleswiss.fide import Player, Result, Tournament, read_trf, write_trf

REFERENCE = Path(__file__).resolve().parents[2] / "shared" / "data" / "trf"
RUNS = {30: 15, 100: 9, 300: 3, 1000: 3}
MOST_CPU_RATIO = 0.5
MOST_MEGABYTES = 1000
OURS = ["-m", "puzzleswiss", "fide"]
GACRUX = ["-m", "gacrux.pairingchecker", "-p", "-m", "dutch", "-d", "T", "-i"]


class Run(NamedTuple):
    seconds: float
    megabytes: float
    status: int
    lines: list[list[bytes]]  # sorted, since Gacrux orders some level tables differently


def run(*arguments: str) -> Run:
    with subprocess.Popen([sys.executable, *arguments], stdout=subprocess.PIPE) as process:
        assert process.stdout
        lines = sorted(line.split() for line in process.stdout if line.strip())
        _, status, usage = os.wait4(process.pid, 0)
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Run(usage.ru_utime + usage.ru_stime, megabytes, status, lines)


def four_rounds(size: int) -> Tournament:
    """The start of the reference tournament of this size, or else of a seeded one."""
    for path in REFERENCE.glob(f"*_p{size}_r09_large.trf"):
        whole = read_trf(path.read_bytes())
        cards = [c for c in whole.cards if c.round < 5 or (c.round == 5 and not c.is_paired)]
        return Tournament(
            whole.players, 9, cards, initial_colour=whole.initial_colour, keep_order=True
        )
    random = Random(size)
    results = [Result.WHITE_WINS, Result.BLACK_WINS, Result.DRAW, Result.WHITE_WINS_BY_FORFEIT]
    tournament = Tournament([Player(n, f"Player {n}", 2600 - n) for n in range(size)], 9)
    for _ in range(4):
        tournament.collect(
            card.with_result(card.result or random.choices(results, [38, 34, 25, 3])[0])
            for card in tournament.pair()
        )
    return tournament


def compare(size: int, path: Path) -> bool:
    path.write_bytes(write_trf(four_rounds(size)).encode())
    pairs = [(run(*OURS, "pair", str(path)), run(*GACRUX, str(path))) for _ in range(RUNS[size])]
    ours, theirs = (median(each.seconds for each in runs) for runs in zip(*pairs, strict=True))
    megabytes = max(mine.megabytes for mine, _ in pairs)
    same = all(mine.status == 0 and mine.lines == other.lines for mine, other in pairs)
    met = ours / theirs <= MOST_CPU_RATIO and megabytes <= MOST_MEGABYTES
    print(
        f"{size:7} {ours:8.3f} {theirs:8.3f} {ours / theirs:6.2f} {megabytes:5.0f}"
        f"  {'same' if same else 'DIFFERS':7}  {'met' if met else 'MISSED'}"
    )
    return same and met


def check(path: Path) -> bool:
    result = run(*OURS, "check", str(path))
    verdict = "every round reproduced" if result.status == 0 else "DIFFERS"
    print(f"{path.name}: {verdict}, {result.seconds:.1f} s, {result.megabytes:.0f} MB")
    return result.status == 0 and result.megabytes <= MOST_MEGABYTES


def main() -> int:
    compileall.compile_dir(puzzleswiss.__path__[0], quiet=1)  # as pip has done for Gacrux
    print("players   ours s gacrux s  ratio    MB  pairing  target")
    with tempfile.TemporaryDirectory() as folder:
        passed = [compare(size, Path(folder) / "event.trf") for size in RUNS]
    passed += [check(path) for path in sorted(REFERENCE.glob("*_large.trf"))]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
