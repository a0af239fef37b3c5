"""Excusals and a withdrawal, as format 1 stored them, can still be undone."""

import json

import pytest

from puzzleswiss.app import create_migrated_app
from puzzleswiss.storage import copying, schema, sqlite_files
from tests.browser import Browser
from tests.school import PASSWORD
from tests.storage.sites import engine_of, new_config, run_sql
from tests.test_released_data import RELEASES, query, read_json, unpack

SEATS = "SELECT player_id, seed, pair_number, time_percent FROM seat WHERE round_id = {} ORDER BY 1"


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_they_are_migrated(request, kind, tmp_path):
    path = unpack(RELEASES[0] / "database.sqlite3.gz", tmp_path)
    [(round_id, number)] = query(path, "SELECT max(id), number FROM round WHERE contest_id = 1")
    before = query(path, SEATS.format(round_id))
    columns = [name for (name,) in query(path, "SELECT name FROM pragma_table_info('seat')")][1:]
    own = f"FROM seat WHERE round_id = {round_id} AND player_id IN "
    own += "(SELECT id FROM player WHERE school_id = 1)"
    seats = [
        dict(zip(columns, row, strict=True)) | {"is_corrected": False}
        for row in query(path, f"SELECT {', '.join(columns)} {own}")
    ]
    drawn = [[row[0] for row in before if row[2] == pair] for pair in (1, 2)]
    excusal = "INSERT INTO excusal (round_id, school_id, seats, drawn) VALUES (?, 1, ?, ?)"
    query(path, excusal, round_id, json.dumps(seats), json.dumps(drawn))
    query(path, f"DELETE {own}")
    query(path, f"UPDATE seat SET pair_number = 1 WHERE round_id = {round_id}")
    away = query(path, "SELECT id FROM player WHERE school_id = 2 AND status = 'playing'")[0][0]
    query(path, "UPDATE player SET status = 'withdrawn' WHERE id = ?", away)
    query(path, "UPDATE player SET excused_round = ? WHERE school_id = 2", number + 1)
    query(path, "UPDATE school SET is_withdrawn = 1, returning_ids = ? WHERE id = 2", f"[{away}]")

    config = new_config(request, kind, tmp_path / "new")
    config.clock.now = read_json(RELEASES[0] / "expected.json")["now"]
    schema.migrate(engine_of(config), "0001")
    with sqlite_files.engine_for(path).connect() as source, engine_of(config).begin() as target:
        copying.copy_rows(copying.tables_of(source), source, target)
    host = Browser(create_migrated_app(config)).open("/sign-in")
    host.press("Sign in", name="Teacher", password=PASSWORD)

    assert len(run_sql(config, SEATS.format(round_id))) == len(before) - len(seats) == 2
    host.open("/teacher/schools/1/manage").press("Cancel the excuse")
    assert run_sql(config, SEATS.format(round_id)) == before
    assert f"Excused from round {number + 1}" in host.open("/teacher/schools/2/manage").text
    host.press("Readmit the school")
    assert run_sql(config, f"SELECT status FROM player WHERE id = {away}") == [("playing",)]
