"""A few of the trials that benchmarks/faults.py runs by the hundred, and some without faults."""

import asyncio
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from bs4 import BeautifulSoup
from sqlalchemy import select, union

from puzzleswiss.models.base import db
from puzzleswiss.models.contest import Contest
from puzzleswiss.models.player import Player
from puzzleswiss.simulation.browser import Browser
from puzzleswiss.simulation.screen import Screen, csrf_token
from tests.browser import form_fields
from tests.command import puzzleswiss
from tests.faults import faults
from tests.faults.deployments import deployment
from tests.faults.trial import play_through
from tests.servers import fetch

ALL_AT_ONCE = {
    "laptop": [faults.kill_worker_in_mid_job, faults.deliver_jobs_twice],
    "redis": [faults.deliver_jobs_twice, faults.restart_redis, faults.flush_redis],
    "final": [faults.kill_worker_in_mid_job, faults.restart_postgres, faults.kill_web],
}


@pytest.fixture(scope="module", params=["laptop", "redis", "final"])
def site(request, tmp_path_factory):
    with deployment(request.param, tmp_path_factory.mktemp(request.param)) as running:
        yield running


def test_a_whole_contest_has_no_failed_request(site):
    counts = play_through(site, [], seed=1, rounds=2)
    assert counts["failed"] == 0
    assert counts["counted"] >= 2 * 6


def test_a_contest_comes_through_faults(site):
    assert play_through(site, ALL_AT_ONCE[site.kind], seed=2)["counted"] >= 3 * 5


@pytest.mark.parametrize("fault", [faults.change_clock, faults.freeze])
def test_no_time_is_bent_by_the_clock_or_a_freeze(site, fault):
    if site.kind == "redis":
        pytest.skip("it keeps time as the other two do")
    assert play_through(site, [fault], seed=3, rounds=2)["counted"] >= 2 * 5


def test_a_pupil_keeps_their_entries_while_the_disk_is_full(site):
    contest = site.host.create_contest(rounds=1, round_ms=600_000, break_ms=1000)

    async def play(ann, ben):
        for name, device in (("Ann", ann), ("Ben", ben)):
            token = csrf_token((await device.request(f"/join/{contest.code}")).text)
            await device.request(f"/join/{contest.code}", {"csrf_token": token, "name": name})
        site.host.start(contest.id)
        while (screen := await look(ann)).stage != "ready":
            await asyncio.sleep(0.1)
        await ann.request("/play/start", screen.hidden_fields)
        answer = screen.hidden_fields | (await look(ann)).solve()

        with faults.full_disk(site):
            refusal = await ann.request("/play/check", answer)
        site.revive()
        assert refusal.status == 503 and "Please try again" in refusal.text
        carried = form_fields(BeautifulSoup(refusal.text, "html.parser").select_one("main form"))
        assert carried == answer
        assert (await ann.request("/play/check", carried)).status == 303
        assert (await look(ann)).stage == "done"

    async def look(device):
        screen = Screen()
        screen.show(await device.request("/play"), 0)
        return screen

    async def play_and_close():
        with closing(Browser(site.web.url)) as ann, closing(Browser(site.web.url)) as ben:
            await play(ann, ben)

    asyncio.run(play_and_close())


def test_after_all_that_the_logs_hold_no_secrets(site):
    contest = site.host.create_contest()
    where = {"DATABASE_URL": site.postgres and site.postgres.url}
    link = puzzleswiss("invite", "--data", site.web.data_dir, **where).stdout.strip()
    assert fetch(site.web.url + urlsplit(link).path)
    assert fetch(f"{site.web.url}/join/{contest.code}")

    secrets = [link.rpartition("/")[2]]
    codes = union(select(Contest.code), select(Player.code))
    secrets += site.call(lambda: db.session.scalars(codes).all())
    secrets += [urlsplit(site.postgres.url).password] if site.postgres else []
    logs = "".join(process.log for process in (site.web, *site.workers))
    assert [secret for secret in secrets if secret in logs] == []
