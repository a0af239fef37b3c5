import pytest
from sqlalchemy import text

from puzzleswiss.app import create_app
from puzzleswiss.models.base import db
from puzzleswiss.storage import copying, sqlite_files
from puzzleswiss.storage.schema import migrate
from tests.storage.sites import new_config
from tests.test_released_data import RELEASES, query, unpack


def migrated(request, kind, old, sql):
    with create_app(new_config(request, kind, old.parent / "new")).app_context():
        migrate(db.engine, "0001")
        with sqlite_files.engine_for(old).connect() as source, db.engine.begin() as target:
            copying.copy_rows(copying.tables_of(target), source, target)
        migrate(db.engine)
        with db.engine.connect() as connection:
            rows = connection.execute(text(sql)).all()
        db.engine.dispose()
    return rows


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_what_a_name_key_hid_becomes_columns(request, tmp_path, kind):
    old = unpack(RELEASES[0] / "database.sqlite3.gz", tmp_path)
    [(erased,), (finalist,)] = query(old, "SELECT id FROM player WHERE school_id > 0 LIMIT 2")
    change = (
        "UPDATE player SET pupil_id = NULL, name = ?, shown_name = ?, "
        "name_key = ? || {} WHERE id = ?"
    )
    query(old, change.format("id"), "—", "—", "ERASED ", erased)
    query(
        old,
        change.format("school_id"),
        "Eva Maria Ruiz",
        "Eva Maria R.",
        "eva maria ruiz\t",
        finalist,
    )
    columns = "SELECT id, name_key, given_name, is_erased FROM player"
    rows = {id_: tuple(rest) for id_, *rest in migrated(request, kind, old, columns)}
    assert rows.pop(erased) == ("—", "", True)
    assert rows[finalist] == ("eva maria ruiz", "Eva Maria", False)
    assert not any(is_erased for *_, is_erased in rows.values())


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_a_division_stops_showing_full_names(request, tmp_path, kind):
    old = unpack(RELEASES[0] / "database.sqlite3.gz", tmp_path)
    [(finalist,)] = query(old, "SELECT min(id) FROM player WHERE school_id > 0")
    own = "SELECT min(p.id) FROM player p JOIN contest c ON c.id = contest_id AND final_id IS NULL"
    [(other,)] = query(old, own)
    query(old, "UPDATE contest SET naming = 'typed'")
    change = "UPDATE player SET pupil_id = NULL, name = ?, shown_name = ? WHERE id IN (?, ?)"
    query(old, change, "Eva Ruiz", "Eva Ruiz", finalist, other)
    shown = "SELECT p.id, naming, shown_name FROM player p JOIN contest c ON c.id = contest_id"
    rows = {id_: tuple(rest) for id_, *rest in migrated(request, kind, old, shown)}
    assert (rows[finalist], rows[other]) == (("initial", "Eva R."), ("typed", "Eva Ruiz"))
