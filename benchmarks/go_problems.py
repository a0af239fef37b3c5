"""CPU time to generate a Go problem and to answer a move, and how varied the problems are.

Run: python benchmarks/go_problems.py [COUNT]
"""

import sys
import time
from random import Random

from puzzleswiss.genres import LEVELS
from puzzleswiss.genres.go import Go, GoPuzzle


def main() -> int:
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 200
    genre = Go()
    met = True
    for level in LEVELS:
        rng = Random(level)
        making, answering, positions = [], [], set()
        for _ in range(count):
            started = time.process_time()
            puzzle = genre.generate(genre.default_size, level, rng)
            making.append(time.process_time() - started)
            answering.append(answer_seconds(genre, puzzle, rng))
            boards = (copy.shown_board(puzzle.task.board).cells for copy in puzzle.copies())
            positions.add(min(boards))
        print(f"{level}: {len(positions)} of {count} differ, even when turned")
        print(f"  generating: {spread(making)} (target: 95% within 1000 ms)")
        print(f"  answering a move near the marked stones: {spread(answering)}")
        met &= sorted(making)[count * 95 // 100] <= 1
    return 0 if met else 1


def answer_seconds(genre: Go, puzzle: GoPuzzle, rng: Random) -> float:
    task = puzzle.task
    target = rng.choice(task.targets)
    empty = [point for point in task.view.points() if task.start.allows(point)]
    empty.sort(key=lambda point: abs(point.column - target.column) + abs(point.row - target.row))
    started = time.process_time()
    genre.enter(puzzle, "", {"move": puzzle.label(rng.choice(empty[:8]))})
    return time.process_time() - started


def spread(seconds: list[float]) -> str:
    ms = sorted(1000 * value for value in seconds)
    return f"median {ms[len(ms) // 2]:.0f}, 95% {ms[len(ms) * 95 // 100]:.0f}, most {ms[-1]:.0f} ms"


if __name__ == "__main__":
    sys.exit(main())
