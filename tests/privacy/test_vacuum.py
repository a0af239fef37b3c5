"""What is erased leaves PostgreSQL's own files."""

from dataclasses import replace

import pytest
from sqlalchemy import text

from puzzleswiss.app import create_migrated_app
from puzzleswiss.config import Config
from puzzleswiss.models.base import db
from puzzleswiss.services.privacy import erasure, personal_data
from puzzleswiss.worker.jobs import vacuum
from tests.results import NAMES, add_class, lobby, played
from tests.school import School, TestClock

FILES = "SELECT pg_relation_filepath(oid) FROM pg_class WHERE relkind IN ('r', 'i', 't')"


@pytest.fixture
def school(postgres, tmp_path):
    config = Config.for_folder(tmp_path)
    app = create_migrated_app(
        replace(config, database_url=postgres.new_database(), clock=TestClock())
    )
    yield School(app)
    with app.app_context():
        db.engine.dispose()


def files_holding(school, postgres, word):
    with school.app.app_context():
        db.session.execute(text("CHECKPOINT"))
        files = [postgres.folder / "data" / path for path in db.session.scalars(text(FILES))]
    return [file for file in files if word in file.read_bytes().lower()]


def test_an_erased_name_leaves_the_files_and_the_statistics(school, postgres):
    class_id, pupils = add_class(school)
    contest = played(school, class_id=class_id)
    school.call(vacuum.run, 0)
    assert not school.call(vacuum.due, school.now)
    points = [row[2:] for row in contest.table()]
    find = personal_data.as_pupil
    school.call(lambda: erasure.erase(find(school.organiser(), pupils[NAMES[0]]), school.act()))
    assert files_holding(school, postgres, b"quist")

    assert school.call(vacuum.due, school.now)
    school.call(vacuum.run, 0)
    assert files_holding(school, postgres, b"quist") == []
    assert [row[2:] for row in contest.table()] == points


def test_it_waits_for_a_reader_and_for_a_contest(school):
    with school.app.app_context(), db.engine.connect() as reader:
        reader.execute(text("SELECT * FROM player"))
        vacuum.run(0)
    assert school.call(vacuum.due, school.now)
    lobby(school).start()
    assert not school.call(vacuum.due, school.now)
