"""Tests marked both_databases run twice. TEST_DATABASE=postgresql moves all the others there."""

import os
from dataclasses import replace

import pytest

from puzzleswiss.app import create_migrated_app
from puzzleswiss.config import Config
from puzzleswiss.models.base import db
from tests.school import School, TestClock
from tests.servers import Postgres


def pytest_generate_tests(metafunc):
    on_both = metafunc.definition.get_closest_marker("both_databases")
    if on_both and "app" in metafunc.fixturenames:
        metafunc.parametrize("app", ["sqlite", "postgresql"], indirect=True)


@pytest.fixture(scope="session")
def postgres():
    with Postgres(durable=False) as server:
        yield server


@pytest.fixture(scope="session")
def apps():
    """One application for each kind of database, made when first needed."""
    made = {}
    yield made
    for app in made.values():
        with app.app_context():
            db.engine.dispose()


@pytest.fixture(scope="session")
def app(request, apps, tmp_path_factory):
    kind = getattr(request, "param", os.environ.get("TEST_DATABASE", "sqlite"))
    if kind not in apps:
        config = replace(Config.for_folder(tmp_path_factory.mktemp("data")), clock=TestClock())
        if kind == "postgresql":
            url = request.getfixturevalue("postgres").new_database()
            config = replace(config, database_url=url)
        apps[kind] = create_migrated_app(config)
        apps[kind].config["PROPAGATE_EXCEPTIONS"] = True
    return apps[kind]


@pytest.fixture
def school(app):
    """An empty server whose time moves only when the test says so."""
    return School(app)
