"""Stores this version's data in tests/released/, for every later version to open.

    python -m tests.store_release format-4

Run it last before a release that has a new migration. A released folder is never made again.
"""

import gzip
import json
import sys
import tempfile
import zipfile
from dataclasses import replace
from pathlib import Path

from puzzleswiss.app import create_migrated_app
from puzzleswiss.config import Config
from puzzleswiss.genres import GENRES
from puzzleswiss.genres.kinds import PuzzleKind
from puzzleswiss.models.base import db
from puzzleswiss.models.final import School as FinalSchool
from puzzleswiss.services.attempts import play
from puzzleswiss.services.contests.record import record_of
from puzzleswiss.services.desk import controls
from puzzleswiss.services.finals import excusals
from puzzleswiss.services.people import classes, merging
from puzzleswiss.storage import backup
from puzzleswiss.web.sessions import COOKIE
from puzzleswiss.worker.jobs import stock
from tests import class_lists, questions
from tests.browser import form_fields
from tests.full_server import CLASS, FullServer
from tests.school import School, TestClock
from tests.solving import pooled, solve, work_off

RELEASED = Path(__file__).parent / "released"
COPY = 12345


def work_shown(browser):
    """The entries and notes of the board on this page."""
    board = browser.page.select_one("input[name=base]").find_parent("form")
    return {name: form_fields(board).get(name) for name in ("base", "notes")}


class Release:
    """A full server, and what it lacks. ``devices`` are the browsers whose cookies must last."""

    def __init__(self, school):
        self.school, self.devices, self.puzzles = school, [], []
        self.full = FullServer.in_school(school)
        self.teacher = school.teacher()
        questions.add(self.teacher)
        self._pupils()
        self._practice()
        self._excusal()
        self._friendly()
        self.pages = [url for _, url in self.full.pages() if url.startswith("/teacher")]
        self.pages += [url for _, url in self.full.pages() if self._holds_a_key(url)]
        self.pages = [url for url in self.pages if self.teacher.open(url).status == 200]

    def expected(self):
        teacher = {"cookie": self._cookie(self.teacher), "path": "/teacher", "work": None}
        return {
            "now": self.school.now,
            "record": f"{self.friendly.url}/record.json",
            "contest": self.friendly.id,
            "solving_pupil": self.full.codes["solving"],
            "cards": self.cards,
            "devices": [teacher, *self.devices],
            "pages": list(dict.fromkeys(self.pages)),
        }

    def _holds_a_key(self, url):
        return any(key in url for key in vars(self.full.keys).values())

    def _cookie(self, browser):
        return browser.client.get_cookie(COOKIE).value

    def _keep(self, browser):
        work = work_shown(browser.reload())
        self.devices.append({"cookie": self._cookie(browser), "path": browser.path, "work": work})

    def _pupils(self):
        """One is in two classes, with the card of each, and has begun her homework."""
        school, ids = self.school, self.full.ids
        club = class_lists.import_class(self.teacher, "Ada King\nZoë Müller\nليلى حداد", "Club")
        cards = class_lists.codes(school, ids.school_class) | class_lists.codes(school, club)
        self.cards = {code: name.split()[0] for name, code in cards.items()}
        del self.cards[cards[CLASS[-1]]]  # taken out of the contest, whose page then has no name
        listed = school.call(lambda: classes.pupils_of(club)[0].id)
        school.call(merging.merge, ids.pupil, listed, school.act())
        ada = school.browser().open("/").press("Continue", code=cards["Ada King"])
        ada.open(f"/me/homework/{ids.homework}/1").press("Check", c0="5")
        self._keep(self._hinted(ada.open(f"/me/homework/{ids.homework}/2")))

    def _hinted(self, browser):
        """Takes hints until one has made an entry."""
        while not work_shown(browser)["base"]:
            browser.press("Hint")
            while "Do it for me" not in browser.text:
                browser.press("Tell me more")
            browser.press("Do it for me")
        return browser

    def _practice(self):
        for key, genre in GENRES.items():
            kind = PuzzleKind(key, *genre.presets["7-9"])
            visitor = self.school.browser()
            visitor.open(f"/practice/{key}?size={kind.size}&level={kind.level}")
            work_off(self.school, stock)
            puzzle = pooled(self.school, kind)[0]
            entries = genre.solution(genre.copy_for(puzzle, COPY))
            text = genre.dump(puzzle)
            self.puzzles.append({"genre": key, "puzzle": text, "copy": COPY, "entries": entries})
            if visitor.reload().page.select("[name=move]"):
                solve(visitor, genre, puzzle)
            else:
                self._keep(self._hinted(visitor))

    def _excusal(self):
        ids, school = self.full.ids, self.school
        refusals = school.call(
            lambda: excusals.set_excused(
                db.session.get(FinalSchool, ids.school), [(ids.division, 2)], True, school.act()
            )
        )
        assert not refusals, refusals

    def _friendly(self):
        """Round 2 is open: P1 has solved, P2 has a hint and notes, and the rest have not begun."""
        school = self.school
        contest = self.friendly = school.contest(players=5, style="friendly", rounds=2)
        work_off(school, stock)
        contest.start()
        school.call(play.start, contest.turn("P2"))
        school.call(play.save, contest.turn("P2"), {"hint": "0.0"})
        contest.play_round({"P1": 8, "P2": 9, "P3": 20})
        for control in (controls.pause, controls.resume):
            school.call(control, contest.id, school.act())
            school.wait(1000)
        solver, slow = (contest.pupil(name).press("Start") for name in ("P1", "P2"))
        school.wait(5000)
        solver.press("Check", **contest.answer("P1"))
        notes = {"notes": "p1d1,p1d2", "edits": f"np1d1:{school.now},np1d2:{school.now}"}
        school.call(play.save, contest.turn("P2"), notes)
        self._keep(self._hinted(slow.reload()))
        self.devices[-1]["answer"] = contest.answer("P2")


def store(folder):
    with tempfile.TemporaryDirectory() as data:
        config = replace(Config.for_folder(Path(data)), clock=TestClock())
        app = create_migrated_app(config)
        release = Release(School(app))
        with app.app_context():
            packed = backup.packed(db.engine, config.secret_key)
            record = record_of(release.friendly.state)
            db.engine.dispose()
    folder.mkdir(exist_ok=True)
    (folder / "backup.zip").write_bytes(packed)
    with zipfile.ZipFile(folder / "backup.zip") as archive:
        database = archive.read(backup.DATABASE_MEMBER)
    (folder / "database.sqlite3.gz").write_bytes(gzip.compress(database))
    texts = {"expected": release.expected(), "puzzles": release.puzzles, "record": record}
    for name, value in texts.items():
        (folder / f"{name}.json").write_text(json.dumps(value, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    store(RELEASED / sys.argv[1])
