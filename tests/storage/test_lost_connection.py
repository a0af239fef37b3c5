from sqlalchemy import text

from puzzleswiss.app import create_migrated_app
from puzzleswiss.models.base import db
from puzzleswiss.services.contests import contests, outages
from puzzleswiss.worker.clock import TICK_MS, Clock
from tests.school import School
from tests.storage.sites import new_config, run_sql


def test_losing_postgresql_after_the_last_query_harms_nothing(request, tmp_path, monkeypatch):
    config = new_config(request, "postgresql", tmp_path)
    school = School(create_migrated_app(config))
    cuts = []

    def query_and_lose_the_connection(_):
        backend = db.session.scalar(text("SELECT pg_backend_pid()"))
        cuts.extend(run_sql(config, f"SELECT pg_terminate_backend({backend}, 10000)"))

    monkeypatch.setattr(outages, "keep_alive", query_and_lose_the_connection)
    clock = Clock(school.app, sends_jobs=False)
    for _ in range(2):
        school.sleep(10 * TICK_MS)
        clock.tick()
    assert cuts == [(True,), (True,)]
    assert school.call(contests.by_code, "CODE") is None
    assert school.call(lambda: db.engine.pool.checkedout()) == 0
