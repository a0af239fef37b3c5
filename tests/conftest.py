import os
from dataclasses import replace

import pytest

from puzzleswiss.app import create_migrated_app
from puzzleswiss.config import Config
from tests.school import School, TestClock


@pytest.fixture(scope="session")
def app(tmp_path_factory):
    config = replace(Config.for_folder(tmp_path_factory.mktemp("data")), clock=TestClock())
    if url := os.environ.get("TEST_DATABASE_URL"):
        config = replace(config, database_url=url)
    app = create_migrated_app(config)
    app.config["PROPAGATE_EXCEPTIONS"] = True
    return app


@pytest.fixture
def school(app):
    """An empty server whose time moves only when the test says so."""
    return School(app)
