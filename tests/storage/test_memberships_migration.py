import pytest
from sqlalchemy import text

from puzzleswiss.app import create_app
from puzzleswiss.models.base import db
from puzzleswiss.services.contests import cards
from puzzleswiss.services.people import classes
from puzzleswiss.storage import copying, sqlite_files
from puzzleswiss.storage.schema import migrate
from tests.storage.sites import new_config
from tests.test_released_data import RELEASES, query, unpack


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_each_pupil_keeps_their_class_their_place_and_their_card(request, tmp_path, kind):
    old = unpack(RELEASES[0] / "database.sqlite3.gz", tmp_path)
    before = query(old, "SELECT class_id, id, code, listed_name FROM pupil ORDER BY class_id, id")
    with create_app(new_config(request, kind, tmp_path / "new")).app_context():
        migrate(db.engine, "0001")
        with sqlite_files.engine_for(old).connect() as source, db.engine.begin() as target:
            copying.copy_rows(copying.tables_of(target), source, target)
        migrate(db.engine)
        assert before == [
            (class_id, cards.holder_of(pupil.code).id, pupil.code, place.listed_name)
            for class_id in sorted({row[0] for row in before})
            for pupil, place in classes.members_of(class_id).items()
        ]
        classes.add_pupil(before[0][0], "Ivy Wu", 0)
        assert classes.pupils_of(before[0][0])[-1].id > max(row[1] for row in before)
        db.session.close()
        db.engine.dispose()


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_a_spare_card_from_before_there_were_void_ones_still_opens(request, tmp_path, kind):
    old = unpack(RELEASES[0] / "database.sqlite3.gz", tmp_path)
    [(pupil_id,)] = query(old, "SELECT min(id) FROM pupil")
    with create_app(new_config(request, kind, tmp_path / "new")).app_context():
        migrate(db.engine, "0001")
        with sqlite_files.engine_for(old).connect() as source, db.engine.begin() as target:
            copying.copy_rows(copying.tables_of(target), source, target)
        migrate(db.engine, "0020")
        with db.engine.begin() as target:
            spare = text("INSERT INTO spare_card (pupil_id, code) VALUES (:id, 'CCCCCCCCC')")
            target.execute(spare, {"id": pupil_id})
        migrate(db.engine)
        assert cards.holder_of("CCCCCCCCC").id == pupil_id
        db.session.close()
        db.engine.dispose()
