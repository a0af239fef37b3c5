"""What a pupil's device receives, for every genre: per page, per round and per contest.

A class of 31 plays five rounds of the usual lengths against the real application, on a clock
that the benchmark moves. One pupil's browser is followed: it polls at the pace that the page
sets, and works for the whole of every round, saving after each poll and pressing Check after
every sixth. Sizes are gzipped bodies with all response headers.

Run: python -m benchmarks.page_weight
"""

import gzip
import re
import tempfile
from dataclasses import replace
from pathlib import Path

from bs4 import BeautifulSoup

from puzzleswiss.app import create_migrated_app
from puzzleswiss.config import Config
from puzzleswiss.genres import GENRES
from puzzleswiss.genres.plan import PuzzlePlan
from puzzleswiss.models.base import db
from tests.browser import form_fields
from tests.school import School, TestClock

PLAYERS = 31
FIRST_LOAD_BYTES = 40_000
CONTEST_BYTES = 1_000_000
PUZZLEDUEL_SCRIPT_BYTES = 146_000
#: The status line, and the Date header that the server adds.
SERVER_BYTES = len("HTTP/1.1 200 OK\r\nDate: Mon, 11 Jan 2027 09:00:00 GMT\r\n")


class Device:
    """Counts what it receives, and keeps the page's poll as htmx would."""

    def __init__(self, client):
        self.client = client
        self.received = 0

    def fetch(self, url, data=None, htmx=True):
        headers = {"Accept-Encoding": "gzip"} | ({"HX-Request": "true"} if htmx else {})
        response = self.client.open(
            url, method="POST" if data else "GET", data=data, headers=headers
        )
        assert response.status_code < 400, (url, response.status_code)
        self.last = SERVER_BYTES + len(str(response.headers)) + len(response.data)
        self.received += self.last
        body = gzip.decompress(response.data) if response.content_encoding else response.data
        if response.mimetype == "text/html" and body:
            self._swap(BeautifulSoup(body, "html.parser"))
        return body.decode()

    def load_page(self):
        """The play page with an empty cache. Gives the bytes in all, and those of script."""
        before, script = self.received, 0
        for url in set(re.findall(r'"(/static/[^"]+)"', self.fetch("/play", htmx=False))):
            self.fetch(url, htmx=False)
            script += self.last if ".js" in url else 0
        return self.received - before, script

    def _swap(self, page):
        if poll := page.select_one("#countdown"):
            self.poll_url = poll["hx-get"]
            self.pace_ms = int(re.search(r"\d+", poll["hx-trigger"])[0])
        if stage := page.select_one("#stage"):
            self.stage, self.form = stage["data-stage"], stage.find("form")


def follow(school, genre_key):
    plan = PuzzlePlan(genres=(genre_key,), age="13+").as_data()
    contest = school.contest(players=PLAYERS, puzzle_plan=plan)
    device = Device(contest.pupil("P1").client)
    lobby, script = device.load_page()
    contest.start()
    heaviest, grid, saves = lobby, 0, 0
    while device.stage != "finished":
        device.fetch(device.poll_url)
        if device.stage == "ready":
            device.fetch("/play/start", form_fields(device.form))
            grid = max(grid, device.last)
            heaviest = max(heaviest, Device(device.client).load_page()[0])
        elif device.stage == "solving":
            saves += 1
            device.fetch("/play/save" if saves % 6 else "/play/check", form_fields(device.form))
        school.wait(device.pace_ms)
    heaviest = max(heaviest, Device(device.client).load_page()[0])
    return script, heaviest, grid, (device.received - lobby) // 5, device.received


def main():
    with tempfile.TemporaryDirectory() as folder:
        app = create_migrated_app(replace(Config.for_folder(Path(folder)), clock=TestClock()))
        school = School(app)
        print(f"{'kB':12} script  heaviest first load  grid  round  contest")
        for key in GENRES:
            script, first, grid, round_, whole = follow(school, key)
            verdict = "met" if first <= FIRST_LOAD_BYTES and whole <= CONTEST_BYTES else "MISSED"
            print(
                f"{key:12} {script / 1000:6.1f} {first / 1000:20.1f} {grid / 1000:5.1f}"
                f" {round_ / 1000:6.1f} {whole / 1000:8.1f}  {verdict}"
            )
        print(f"Script is {script / PUZZLEDUEL_SCRIPT_BYTES:.2f} of PuzzleDuel's 146 kB.")
        with app.app_context():
            db.engine.dispose()


if __name__ == "__main__":
    main()
