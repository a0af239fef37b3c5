"""From pressing Start to a usable grid, with 6x CPU slowdown on a 400 kbit/s link, at 360 px.

Run: python -m benchmarks.slow_start
"""

import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

import run
from e2e.conftest import QUIET
from e2e.people import People
from e2e.server import Server
from e2e.slow_device import slow_down
from e2e.steering import make_contest, open_round, start_contest
from puzzleswiss.genres import GENRES
from puzzleswiss.genres.plan import PuzzlePlan

TARGET_MS = 1000
PRESS_AND_WAIT_FOR_PAINT = """() => new Promise(done => {
    const pressed = performance.now();
    const painted = () => setTimeout(() => done(performance.now() - pressed));
    const look = () => document.querySelector("#grid") ? painted() : requestAnimationFrame(look);
    document.querySelector("#start").click();
    requestAnimationFrame(look);
})"""


def measure(people, server, contest_id, genre_key):
    plan = PuzzlePlan(genres=(genre_key,), age="13+").as_data()
    page = people.pupil(make_contest(server, others=["Ben"], puzzle_plan=plan), "Ada")
    start_contest(server, contest_id)
    open_round(server, contest_id)
    page.locator("#start").wait_for()
    slow_down(page)
    elapsed = page.evaluate(PRESS_AND_WAIT_FOR_PAINT)
    page.context.close()
    return elapsed


def main():
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        server = Server(Path(folder)).start()
        try:
            browser = playwright.chromium.launch(executable_path=run.find_browser(), args=QUIET)
            people = People(browser, server)
            for contest_id, key in enumerate(GENRES, start=1):
                ms = measure(people, server, contest_id, key)
                print(f"{key:12} {ms:5.0f} ms  {'met' if ms <= TARGET_MS else 'MISSED'}")
        finally:
            server.kill()


if __name__ == "__main__":
    main()
