"""A disk that takes nothing is told at the start, by /healthz and on the status page."""

import errno
from unittest.mock import Mock

import pytest
from sqlalchemy import event

from puzzleswiss.app import create_migrated_app
from puzzleswiss.models.base import db
from puzzleswiss.services.site import health
from puzzleswiss.storage import disk
from tests.school import School
from tests.storage.sites import new_config


@pytest.fixture(autouse=True)
def nothing_remembered():
    yield
    disk.fault.cache_clear()


def told(school, teacher):
    disk.fault.cache_clear()
    school.call(health.note_worker_pulse, 0)
    reply = school.browser().open("/healthz").response
    return reply.status_code, reply.json.get("disk"), teacher.open("/teacher/status").text


@pytest.mark.parametrize(("code", "word"), [(errno.ENOSPC, "is full"), (errno.EROFS, "read-only")])
def test_a_folder_that_takes_no_file(request, tmp_path, monkeypatch, caplog, code, word):
    config = new_config(request, "sqlite", tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(disk.tempfile, "TemporaryFile", Mock(side_effect=OSError(code, "No")))
        school = School(create_migrated_app(config))
        assert word in caplog.text
        teacher = school.teacher()
        status, is_well, page = told(school, teacher)
        assert (status, is_well) == (503, False)
        assert word in page and "running on time" not in page
    status, _, page = told(school, teacher)
    assert status == 200 and "running on time" in page


@pytest.mark.parametrize(
    ("kind", "setting"),
    [("sqlite", "PRAGMA query_only=ON"), ("postgresql", "SET TRANSACTION READ ONLY")],
)
def test_a_database_that_can_only_be_read(request, tmp_path, kind, setting):
    school = School(create_migrated_app(new_config(request, kind, tmp_path)))
    teacher = school.teacher()
    assert told(school, teacher)[0] == 200
    event.listen(school.call(lambda: db.engine), "begin", lambda it: it.exec_driver_sql(setting))
    status, is_well, page = told(school, teacher)
    assert (status, is_well) == (503, False) and "Nothing can be saved" in page
