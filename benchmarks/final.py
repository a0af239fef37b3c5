"""CPU time of a final's pages with 20 schools and 2,000 players, beside the sign-in page's.

Run: python benchmarks/final.py
"""

import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from statistics import median

from puzzleswiss.app import create_migrated_app
from puzzleswiss.config import Config
from puzzleswiss.services.contests import progress
from puzzleswiss.services.contests.changes import Act, changing
from puzzleswiss.services.contests.state import load_state, state_of
from puzzleswiss.services.finals import entries, finals, schools
from puzzleswiss.services.people import accounts
from puzzleswiss.services.runtime import runtime

SCHOOLS, PUPILS_EACH, ROUNDS_PLAYED = 20, 100, 10
PASSWORD = "benchmark"
NOW = 1_800_000_000_000


def fill() -> tuple[int, int, int, str | None]:
    """One division holds everyone, which is the slowest way to share them out."""
    host_id = accounts.add_organiser("Host", accounts.hash_password(PASSWORD), NOW).id
    final = finals.hosted(host_id, finals.create(host_id, "Final", NOW))
    finals.add_division(final, "Open", "7-9", "UTC", NOW)
    finals.edit(final, NOW, "Final", 4, True)
    finals.set_public(final, True)
    [contest_id] = finals.division_ids(final.id)
    for number in range(SCHOOLS):
        school = schools.add(final.id, f"School {number}")
        pupils = [entries.Entry(f"Pupil{each} Name") for each in range(PUPILS_EACH)]
        entries.enter(school, contest_id, pupils, NOW)
        entries.check_in(school, state_of(contest_id).players, Act(NOW))
    finals.start_all(final.id, Act(NOW))
    for _ in range(ROUNDS_PLAYED):
        with changing(contest_id, NOW) as contest:
            progress.close_round(contest, NOW)
    for player_id in state_of(contest_id).players:
        runtime().note_sighting(contest_id, player_id, NOW)
    return final.id, school.id, contest_id, final.results_key


def cpu_ms(action: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        began = time.process_time()
        action()
        times.append(time.process_time() - began)
    return 1000 * median(times)


def main(folder: Path) -> None:
    app = create_migrated_app(replace(Config.for_folder(folder), clock=lambda: NOW))
    app.config["WTF_CSRF_ENABLED"] = False
    with app.app_context():
        final_id, school_id, contest_id, key = fill()
    client = app.test_client()
    client.post("/sign-in", data={"name": "Host", "password": PASSWORD})
    final, school = f"/teacher/finals/{final_id}", f"/teacher/schools/{school_id}"

    def fetch(path: str) -> None:
        assert client.get(path).status_code == 200, path

    peer = cpu_ms(lambda: fetch("/sign-in"), 21)
    for label, path in {
        "host's overview (poll)": f"{final}/poll",
        "school's pupils (poll)": f"{school}/poll",
        "school's results": f"{school}/results",
        "public standings": f"/final/{key}",
        "public table": f"/final/{key}/{contest_id}",
        "export of all schools": f"{final}/results.csv",
    }.items():
        ms = cpu_ms(lambda path=path: fetch(path), 5)
        print(f"{label:26}{ms:7.0f} ms {ms / peer:6.0f} x the sign-in page")
    with app.app_context():
        kept = cpu_ms(lambda: load_state(contest_id), 5)
        runtime().states.clear()
        afresh = cpu_ms(lambda: load_state(contest_id), 5)
    print(f"Reading the contest again: {kept:.0f} ms; {afresh:.0f} without its unchanged rounds")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        main(Path(scratch))
