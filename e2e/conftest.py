import pytest
from playwright.sync_api import expect, sync_playwright

import run
from e2e.people import PATIENCE_MS, People
from e2e.server import Server

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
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
