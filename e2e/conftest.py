from dataclasses import replace

import pytest
from playwright.sync_api import expect, sync_playwright

import run
from e2e.people import PATIENCE_MS, PHONE, People
from e2e.routed import RoutedPage
from e2e.server import Server
from puzzleswiss.app import create_migrated_app
from puzzleswiss.config import Config
from puzzleswiss.models.base import db
from tests.school import School, TestClock

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]

expect.set_options(timeout=PATIENCE_MS)


# Not for the whole session: while Playwright is open, its event loop bars other tests from asyncio.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=run.find_browser(), args=QUIET)
        yield browser
        browser.close()


@pytest.fixture
def server(tmp_path):
    server = Server(tmp_path).start()
    yield server
    server.kill()
    assert "Traceback" not in server.log, server.log


@pytest.fixture
def people(browser, server):
    people = People(browser, server)
    yield people
    people.leave()
    assert people.page_errors == []


@pytest.fixture(scope="session")
def app(tmp_path_factory):
    config = Config.for_folder(tmp_path_factory.mktemp("data"))
    app = create_migrated_app(replace(config, clock=TestClock()))
    yield app
    with app.app_context():
        db.engine.dispose()


@pytest.fixture
def school(app):
    return School(app)


@pytest.fixture
def routed(browser, school):
    page, errors = browser.new_page(viewport=PHONE), []
    page.set_default_timeout(PATIENCE_MS)
    page.on("pageerror", lambda error: errors.append(str(error)))
    yield RoutedPage(page, school.browser())
    page.unroute_all(behavior="ignoreErrors")
    page.close()
    assert errors == []
