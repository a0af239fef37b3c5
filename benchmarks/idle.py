"""CPU of an idle ``puzzleswiss serve``: python benchmarks/idle.py [seconds for each case]

The target is under 2% of one core.
"""

import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from puzzleswiss.clock import wall_clock
from puzzleswiss.config import Config
from puzzleswiss.services.contests import enrolment, puzzles
from puzzleswiss.simulation import Host
from tests.servers import Serve, wait_until

TARGET_PERCENT = 2


def percent_of_a_core(server: Serve, seconds: float) -> float:
    def used() -> float:
        return sum(sum(process.cpu_times()[:2]) for process in server.family)

    before, began = used(), time.monotonic()
    time.sleep(seconds)
    return 100 * (used() - before) / (time.monotonic() - began)


def open_a_round(host: Host) -> None:
    contest = host.create_contest(round_ms=3_600_000, break_ms=1000)
    with host.app.app_context():
        for name in ("Ann", "Ben"):
            enrolment.join(contest.id, name, wall_clock())
    host.start(contest.id)

    def is_stocked() -> bool:
        with host.app.app_context():
            return not puzzles.contests_in_need()

    wait_until(is_stocked)


def main(seconds: float) -> int:
    with tempfile.TemporaryDirectory() as folder, Serve(Path(folder)) as server:
        wait_until(server.is_healthy)
        figures = {"No contest": percent_of_a_core(server, seconds)}
        with closing(Host(Config.for_folder(server.data_dir))) as host:
            open_a_round(host)
        figures["A round open, nobody polling"] = percent_of_a_core(server, seconds)
    for case, percent in figures.items():
        print(f"{case}: {percent:.2f}% of a core")
    return 0 if max(figures.values()) < TARGET_PERCENT else 1


if __name__ == "__main__":
    sys.exit(main(float(sys.argv[1]) if len(sys.argv) > 1 else 30))
