"""Takes each speed trick out in turn, under load: python -m benchmarks.tricks [TRICK ...]

Each run is the last round of a contest on the default set-up, and takes over a minute.
Two run at once, and the first and last have every trick, to show the noise.
"""

import contextlib
import io
import sys
from concurrent.futures import ProcessPoolExecutor

from benchmarks import load
from benchmarks.without import TRICKS

LOAD = "default --players 1000 --rounds 1 --round-seconds 36 --lead-seconds 10"
COLUMNS = ("cpu", "failed", "check", "start", "stage", "stray", "join")


def figures_without(trick):
    def adapt(web):
        if trick:
            web.command[2:3] = ["benchmarks.without", trick.__name__]

    with contextlib.redirect_stdout(io.StringIO()):
        return load.measure(load.parse(LOAD.split()), adapt)


def main():
    chosen = [trick for trick in TRICKS if trick.__name__ in sys.argv[1:]] or TRICKS
    print(f"{'Without':<60}", *(f"{name:>7}" for name in COLUMNS))
    runs = (None, *chosen, None)
    with ProcessPoolExecutor(2) as pool:
        for trick, figures in zip(runs, pool.map(figures_without, runs), strict=True):
            name = trick.__doc__ if trick else "Nothing"
            print(f"{name:<60}", *(f"{figures[key].value:>7.0f}" for key in COLUMNS), flush=True)


if __name__ == "__main__":
    main()
