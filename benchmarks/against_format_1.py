"""The server's CPU for one contest, against that of the commit 8b7f0b0, with both running at once.

    python -m benchmarks.against_format_1

Each version plays its own ``benchmarks.load``, so that its players do what its pages do. It needs
the git history, and pip to fetch waitress. It takes about a quarter of an hour.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

COMMIT, ITS_SERVER = "8b7f0b0", "waitress==3.0.2"
PLAYERS, MOST_SHARE = 2000, 0.5
LOAD = f"default --players {PLAYERS} --rounds 2 --round-seconds 300 --break-seconds 60"


def begin(folder):
    command = [sys.executable, "-m", "benchmarks.load", *LOAD.split(), "--lead-seconds", "30"]
    settings = os.environ | {"PYTHONPATH": str(folder)}
    return subprocess.Popen(command, cwd=folder, env=settings, stdout=subprocess.PIPE, text=True)


def main():
    with tempfile.TemporaryDirectory() as old:
        archive = subprocess.check_output(["git", "archive", COMMIT])
        subprocess.run(["tar", "-xC", old], input=archive, check=True)
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--target", old, ITS_SERVER]
        subprocess.run(pip, check=True)
        runs = {COMMIT: begin(old), "Now": begin(Path(__file__).parent.parent)}
        printed = {name: run.communicate()[0] for name, run in runs.items()}
    for name, text in printed.items():
        print(f"== {name}\n{text}")
    before, now = (int(re.search(r"server (\d+) s", text)[1]) for text in printed.values())
    print(
        f"CPU for each player: {1000 * now / PLAYERS:.0f} ms against {1000 * before / PLAYERS:.0f}."
    )
    print(f"Ratio {now / before:.2f}, at most {MOST_SHARE}.")
    sys.exit(now / before > MOST_SHARE)


if __name__ == "__main__":
    main()
