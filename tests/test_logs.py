import logging

import pytest
from sqlalchemy import update

from puzzleswiss.logs import start_logging, without_secrets
from puzzleswiss.models.base import db, writing
from puzzleswiss.models.contest import Contest
from puzzleswiss.services.contests import contests
from puzzleswiss.services.people import accounts
from tests.school import PASSWORD


@pytest.fixture
def log(school, caplog, monkeypatch):
    monkeypatch.setitem(school.app.config, "PROPAGATE_EXCEPTIONS", False)
    for handler in logging.getLogger().handlers:
        monkeypatch.setattr(handler, "filters", [])
    start_logging()
    return caplog


def fail(*_):
    raise ZeroDivisionError


def test_a_fault_is_logged_by_its_route_and_not_its_path(school, log, monkeypatch):
    code = school.contest().state.contest.code
    link = school.call(accounts.invite, school.now)
    for module, name in ((contests, "by_code"), (accounts, "is_invited"), (accounts, "by_name")):
        monkeypatch.setattr(module, name, fail)
    pages = [school.browser().open(path) for path in (f"/join/{code}", f"/welcome/{link}")]
    pages.append(school.browser().post("/sign-in", name="Teacher", password=PASSWORD))

    assert all("Please try again" in page.text for page in pages)
    assert "GET /join/<code>" in log.text and "GET /welcome/<token>" in log.text
    assert log.text.count("in fail") == 3
    assert not any(secret in log.text for secret in (code, link, PASSWORD))


@pytest.mark.both_databases
def test_a_row_that_the_database_refuses_is_not_quoted(school, log, monkeypatch):
    school.contest()
    code = school.contest().state.contest.code

    def give_both_one_code(_):
        with writing():
            db.session.execute(update(Contest).values(code=code))

    monkeypatch.setattr(contests, "by_code", give_both_one_code)
    assert "try again" in school.browser().open("/join/any").text
    assert "unique constraint" in log.text.lower()
    assert code not in log.text


@pytest.mark.parametrize(
    "line",
    [
        "Error handling request GET /welcome/SECRET",
        "Invalid request from ip=127.0.0.1: Invalid HTTP request line: 'GET /join/SECRET'",
        "Cannot reach redis://:SECRET@localhost:6379",
        "DETAIL:  Failing row contains (1, SECRET).",
    ],
)
def test_the_servers_own_messages_lose_their_secrets(line):
    assert "SECRET" not in without_secrets(line)
