"""Data stored by a release opens whole in this one. Files in released/ are never edited."""

import gzip
import json
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from puzzleswiss.app import create_migrated_app
from puzzleswiss.config import Config
from puzzleswiss.genres import GENRES
from puzzleswiss.models.base import db
from puzzleswiss.rules import standings_from_record
from tests.browser import Browser
from tests.school import PASSWORD, TestClock

RELEASES = sorted((Path(__file__).parent / "released").glob("format-*"))
pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def read_json(path):
    return json.loads(path.read_text(encoding="utf-8"))


def row_counts(path):
    with closing(sqlite3.connect(path)) as database:
        tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        count = 'SELECT count(*) FROM "{}"'
        return {name: database.execute(count.format(name)).fetchone()[0] for (name,) in tables}


def test_the_record_recomputes(release):
    record = read_json(release / "record.json")
    assert standings_from_record(record) == record["standings"]


def test_the_puzzles_keep_their_copies_and_answers(release):
    for stored in read_json(release / "puzzles.json"):
        genre = GENRES[stored["genre"]]
        copy = genre.copy_for(genre.parse(stored["puzzle"]), stored["copy"])
        assert genre.check(copy, stored["entries"]), stored["genre"]


def test_the_database_opens_whole(release, tmp_path):
    path = tmp_path / "puzzleswiss.sqlite3"
    path.write_bytes(gzip.decompress((release / "database.sqlite3.gz").read_bytes()))
    stored, expected = row_counts(path), read_json(release / "expected.json")
    clock = TestClock()
    clock.now = expected["now"]
    app = create_migrated_app(replace(Config.for_folder(tmp_path), clock=clock))

    kept = row_counts(path)
    assert [name for name, count in stored.items() if kept.get(name, 0) < count] == []
    teacher = Browser(app).open("/sign-in").press("Sign in", name="Teacher", password=PASSWORD)
    assert [url for url in expected["pages"] if teacher.open(url).status != 200] == []
    record, released = (
        teacher.open(expected["record"]).response.json,
        read_json(release / "record.json"),
    )
    assert record["standings"] == released["standings"]
    for round_, released_round in zip(record["rounds"], released["rounds"], strict=True):
        assert round_.items() >= released_round.items()
    assert "Check" in Browser(app).open("/").press("Continue", code=expected["solving_pupil"]).text
    with app.app_context():
        db.engine.dispose()
