"""Takes each speed trick out in turn, under load: python -m benchmarks.tricks [TRICK ...]

Each trick plays the last round of a contest on the default set-up twice at once: with the trick
and without it. So both meet the same machine. A pair takes over a minute, and the first takes
nothing out, to show the noise. Options after the tricks are those of ``benchmarks.load``.
"""

import contextlib
import io
import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import dropwhile

from benchmarks import load
from benchmarks.without import TRICKS

LOAD = "default --players 1000 --rounds 1 --round-seconds 36 --lead-seconds 10"
COLUMNS = ("cpu", "failed", "check", "sign-ins", "start", "stage", "stray", "join", "pairing")


def figures_without(trick):
    with contextlib.redirect_stdout(io.StringIO()):
        options = dropwhile(lambda word: not word.startswith("--"), sys.argv)
        return load.measure(load.parse([*LOAD.split(), *options, "--without", trick.__name__]))


def main():
    chosen = [trick for trick in TRICKS if trick.__name__ in sys.argv[1:]] or TRICKS
    print(f"{'With > without':<50}  CPU ratio", *(f"{name:>11}" for name in COLUMNS))
    for trick in chosen:
        with ProcessPoolExecutor(2) as pool:
            whole, less = pool.map(figures_without, (TRICKS[0], trick))
        pairs = (f"{whole[key].value:.0f} > {less[key].value:.0f}".rjust(11) for key in COLUMNS)
        ratio = less["cpu"].value / whole["cpu"].value
        print(f"{trick.__doc__:<50}{ratio:>11.2f}", *pairs, flush=True)


if __name__ == "__main__":
    main()
