"""Data stored by a release opens whole in this one. Files in released/ are never edited."""

import gzip
import json
import re
import sqlite3
from collections import Counter
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import timedelta

import pytest

from puzzleswiss.app import create_migrated_app
from puzzleswiss.config import Config
from puzzleswiss.genres import GENRES
from puzzleswiss.models.base import db
from puzzleswiss.rules import standings_from_record
from puzzleswiss.storage import restore
from puzzleswiss.web import sessions
from tests.browser import Browser
from tests.reference_data import DATA, needs_reference_data
from tests.school import CHEAP_HASH, PASSWORD, School, TestClock, TestContest
from tests.storage.sites import engine_of, new_config
from tests.store_release import RELEASED, work_shown

RELEASES = sorted(RELEASED.glob("format-*"), key=lambda folder: int(folder.name[7:]))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
SHARED = [
    DATA / f"released/format-1/{name}.sqlite3.gz" for name in ("boards-and-bank", "ten-genres")
]
each_database = pytest.mark.parametrize(
    "packed",
    [release / "database.sqlite3.gz" for release in RELEASES]
    + [pytest.param(file, marks=needs_reference_data) for file in SHARED],
    ids=lambda file: f"{file.parent.name}-{file.name}",
)

#: Columns of format 1 that have moved, each with the query that reads its ids and values.
MOVED = {"contest.rounds_chosen": "SELECT id, chosen_rounds IS NOT NULL FROM contest"} | {
    f"seat.{column}": f"SELECT seat.id, {column} FROM seat JOIN attempt USING (player_id, round_id)"
    for column in (
        *("copy_number", "started_at", "entries", "checks", "verdict"),
        *("solved_at", "solve_ms", "is_corrected"),
    )
}
MOVED |= {
    f"pupil.{column}": f"SELECT pupil_id, {column} FROM membership"
    for column in ("class_id", "listed_name")
}
#: Columns of format 1 that a migration rewrites or drops on purpose. Its own test says how.
REWRITTEN = {"organiser.session_key", "player.name_key", "entrant.shown_name"}
REWRITTEN |= {"player.excused_round", "school.returning_ids"}
REWRITTEN |= {"puzzle_order.id", "puzzle_order.puzzle_id", "puzzle_order.kind"}
REWRITTEN |= {"excusal.round_id", "excusal.seats", "excusal.drawn"}


def read_json(path):
    return json.loads(path.read_text(encoding="utf-8"))


def unpack(packed, folder):
    path = folder / "puzzleswiss.sqlite3"
    path.write_bytes(gzip.decompress(packed.read_bytes()))
    return path


def query(path, sql, *values):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(sql, values).fetchall()


@contextmanager
def upgraded(path, now=0):
    clock = TestClock()
    clock.now = now
    app = create_migrated_app(replace(Config.for_folder(path.parent), clock=clock))
    app.config["PROPAGATE_EXCEPTIONS"] = True
    try:
        yield app
    finally:
        with app.app_context():
            db.engine.dispose()


@each_release
def test_the_record_recomputes(release):
    record = read_json(release / "record.json")
    assert standings_from_record(record) == record["standings"]


@each_release
def test_the_puzzles_keep_their_copies_and_answers(release):
    for stored in read_json(release / "puzzles.json"):
        genre = GENRES[stored["genre"]]
        copy = genre.copy_for(genre.parse(stored["puzzle"]), stored["copy"])
        assert genre.check(copy, stored["entries"]), stored["genre"]


@each_database
def test_every_stored_value_is_kept(packed, tmp_path):
    path = unpack(packed, tmp_path)
    columns = query(
        path,
        "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c "
        "WHERE t.type = 'table' AND t.name NOT IN ('alembic_version', 'sqlite_sequence')",
    )
    reads = {
        f"{table}.{column}": f'SELECT id, [{column}] FROM "{table}"' for table, column in columns
    }
    stored = {name: dict(query(path, sql)) for name, sql in reads.items()}
    last_ids = dict(query(path, "SELECT name, seq FROM sqlite_sequence"))
    moved, rewritten = (MOVED, REWRITTEN) if packed.parent.name == "format-1" else ({}, set())
    with upgraded(path):
        for name in sorted(reads.keys() - rewritten):
            assert dict(query(path, moved.get(name, reads[name]))) == stored[name], name
        assert query(path, "PRAGMA foreign_key_check") == []
        last_ids.pop("puzzle_order", None)  # that table is gone
        # Cookies hold ids, so a rebuilt table must not give one out again.
        counters = dict(query(path, "SELECT name, seq FROM sqlite_sequence"))
        assert [name for name, last in last_ids.items() if counters.get(name, 0) < last] == []


def test_the_newest_format_has_rows_in_every_table(tmp_path):
    path = unpack(RELEASES[-1] / "database.sqlite3.gz", tmp_path)
    tables = query(path, "SELECT name FROM sqlite_master WHERE type = 'table'")
    assert [name for (name,) in tables if not query(path, f'SELECT 1 FROM "{name}"')] == []


def test_an_order_for_a_hard_puzzle_stands(tmp_path):
    path = unpack(RELEASES[0] / "database.sqlite3.gz", tmp_path)
    query(path, "INSERT INTO puzzle_order (puzzle_id, kind) SELECT max(id), 'a-kind' FROM puzzle")
    with upgraded(path):
        ordered = query(path, "SELECT id, ordered_kind FROM puzzle WHERE ordered_kind NOTNULL")
        assert ordered == query(path, "SELECT max(id), 'a-kind' FROM puzzle")


@each_database
def test_every_page_that_a_link_leads_to_opens(packed, tmp_path):
    path = unpack(packed, tmp_path)
    [(now,)] = query(path, "SELECT max(coalesce(alive_at, finished_at, created_at)) FROM contest")
    query(path, "UPDATE organiser SET password_hash = ?", CHEAP_HASH)
    with upgraded(path, now) as app:
        opened = set()
        for (name,) in query(path, "SELECT name FROM organiser"):
            teacher = Browser(app).open("/sign-in").press("Sign in", name=name, password=PASSWORD)
            opened |= crawl(teacher.client)
        for url, ids in {
            "contests/{}/results": "SELECT id FROM contest",
            "boards/{}/table": "SELECT id FROM board_tournament",
            "bank/{}": "SELECT id FROM bank_item WHERE upload_id IS NULL",
            "classes/{}": "SELECT id FROM school_class",
            "schools/{}": "SELECT id FROM school",
        }.items():
            assert {"/teacher/" + url.format(*row) for row in query(path, ids)} <= opened
        for (code,) in query(path, "SELECT code FROM player WHERE status = 'playing'"):
            assert Browser(app).open("/").press("Continue", code=code).status == 200


def crawl(client):
    """Opens every puzzle and list. Of the other pages that differ only in ids, it opens 25.

    It leaves out lessons and practice, which would make new puzzles.
    """
    found, waiting, shapes, opened = {"/teacher"}, ["/teacher"], Counter(), set()
    while waiting:
        url = waiting.pop()
        shape = re.sub(r"\d+|(?<=^/boards/)[^/]+", "", url)
        shapes[shape] += 1
        if shapes[shape] > 25 and shape not in ("/teacher/bank/", "/teacher/bank?page="):
            continue
        opened.add(url)
        reply = client.get(url, follow_redirects=True)
        assert reply.status_code == 200, url
        if url.endswith("/record.json"):
            assert standings_from_record(reply.json) == reply.json["standings"]
        if reply.mimetype == "text/html":
            links = re.findall(r'<a [^>]*href="([^"#]*)', reply.text)
            paths = {link.partition("?")[0] for link in links if link.startswith("/")}
            pages = re.findall(r'href="[^"]*[?;](page=\d+)', reply.text)
            paths |= {f"{reply.request.path}?{page}" for page in pages}
            paths = {path for path in paths if not path.startswith(("/learn/", "/practice/"))}
            waiting += sorted(paths - found)
            found |= paths
    return opened


@each_release
def test_old_addresses_and_cards_work_and_results_stand(release, tmp_path):
    expected, released = read_json(release / "expected.json"), read_json(release / "record.json")
    with upgraded(unpack(release / "database.sqlite3.gz", tmp_path), expected["now"]) as app:
        teacher = Browser(app).open("/sign-in").press("Sign in", name="Teacher", password=PASSWORD)
        assert [url for url in expected["pages"] if teacher.open(url).status != 200] == []
        record = teacher.open(expected["record"]).response.json
        assert record["standings"] == released["standings"]
        for round_, released_round in zip(record["rounds"], released["rounds"], strict=True):
            assert round_.items() >= released_round.items()
        pupil = Browser(app).open("/").press("Continue", code=expected["solving_pupil"])
        assert "Check" in pupil.text


def test_a_teacher_stays_signed_in(tmp_path):
    path = unpack(RELEASES[0] / "database.sqlite3.gz", tmp_path)
    [(key,)] = query(path, "SELECT session_key FROM organiser WHERE name = 'Teacher'")
    with upgraded(path) as app:
        teacher = Browser(app)
        with teacher.client.session_transaction() as cookie:
            cookie["_user_id"] = key
        assert teacher.open("/teacher").path == "/teacher"


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
@pytest.mark.parametrize("release", RELEASES[1:], ids=lambda folder: folder.name)
def test_after_a_restore_cookies_and_cards_work_and_the_round_goes_on(
    release, kind, request, tmp_path, monkeypatch
):
    monkeypatch.setattr(sessions, "SIGNED_IN_FOR", timedelta(days=36_500))
    expected, config = read_json(release / "expected.json"), new_config(request, kind, tmp_path)
    with restore.opened(release / "backup.zip") as backup:
        app = create_migrated_app(replace(config, secret_key=backup.secret_key))
        school = School(app)
        request.addfinalizer(school.call(lambda: db.engine).dispose)
        restore.restore(backup, engine_of(config), overwrite=False)
    school.clock.now = expected["now"]

    for code, name in expected["cards"].items():
        assert name in school.browser().open("/").press("Continue", code=code).text
    for device in expected["devices"]:
        browser = school.browser()
        browser.client.set_cookie(sessions.COOKIE, device["cookie"])
        assert browser.open(device["path"]).path == device["path"]
        assert not device["work"] or work_shown(browser) == device["work"], device["path"]
        if "answer" in device:
            browser.press("Check", **device["answer"])

    contest = TestContest(school, expected["contest"])
    before = {name: points for _, name, points, _ in contest.table()}
    contest.wait_for_close()
    gained = {name: points - before[name] for _, name, points, _ in contest.table()}
    assert (gained["P1"], gained["P2"]) == (2, 1)  # a solve with a hint scores 1
