"""One simulated contest with faults in the middle, and what must be true afterwards."""

import asyncio
import re
from collections import Counter
from contextlib import closing, suppress
from random import Random

from bs4 import BeautifulSoup
from sqlalchemy.exc import OperationalError

from puzzleswiss.clock import wall_clock
from puzzleswiss.genres.plan import PuzzlePlan
from puzzleswiss.rules.record import standings_from_record
from puzzleswiss.services.contests.changes import Act
from puzzleswiss.services.desk import controls
from puzzleswiss.simulation import Crowd, Habits
from tests.faults.faults import change_clock, freeze
from tests.faults.launcher import DELIVER_TWICE
from tests.faults.racer import Racer
from tests.seats import progress_of_round

TIME_LIMIT_SECONDS = 200


def play_through(site, faults, seed, *, rounds=3, timed_ms=None):
    """Returns counts of what happened. Without ``timed_ms``, rounds end when all have solved."""
    rng = Random(seed)
    contest = site.host.create_contest(
        rounds=rounds,
        round_ms=timed_ms or 120_000,
        break_ms=1000,
        shows_whole_table=True,
        ends_when_solved=timed_ms is None,
        puzzle_plan=PuzzlePlan(size=4, level="easy").as_data(),
    )
    habits = Habits() if timed_ms else Habits(gives_up=0, start_within=1, usual_share=0.01)
    crowd = Crowd(site.web.url, contest.code, rng.randint(5, 10), seed=seed, habits=habits)
    racer = Racer(site.web.url, Random(rng.random()), waits_for_deadline=timed_ms is not None)

    async def do_harm():
        # Among the first round's Starts and Checks, however slow the machine is.
        while not crowd.report.starts and len(site.host.state(contest.id).rounds) < 2:
            await asyncio.sleep(0.1)
        for fault in faults:
            await asyncio.sleep(rng.uniform(0, 0.7))
            await asyncio.to_thread(fault, site, rng)
            await asyncio.to_thread(site.revive)
        while not await asyncio.to_thread(_look_after, site, contest.id):
            await asyncio.sleep(0.5)

    async def play():
        await racer.join(contest.code)
        async with asyncio.timeout(TIME_LIMIT_SECONDS), asyncio.TaskGroup() as tasks:
            tasks.create_task(crowd.run())
            while crowd.report.joined < crowd.report.players:
                await asyncio.sleep(0.1)
            await asyncio.to_thread(site.host.start, contest.id)
            tasks.create_task(racer.play())
            tasks.create_task(do_harm())
        return await racer.table_page()

    async def play_and_close():
        with closing(racer):
            try:
                return await play()
            except TimeoutError:
                state = site.host.state(contest.id)
                seats = state.latest and site.call(progress_of_round, state.latest.id)
                raise AssertionError(("never ended", state.contest, seats, crowd.report)) from None

    table_page = asyncio.run(play_and_close())
    (site.web.data_dir / DELIVER_TWICE).unlink(missing_ok=True)
    report = crowd.report
    report.counted += racer.counted
    _verify_contest(site, contest.id, rounds, report, table_page)
    _verify_times(site, contest.id, faults, crowd.report)
    refusals = {failure.reason for failure in report.failures if "HTTP" in failure.reason}
    assert refusals <= {"HTTP 503"} and racer.statuses <= {200, 503}, (refusals, racer.statuses)
    assert not any("Exception in thread" in each.log for each in (site.web, *site.workers))
    return Counter(
        counted=len(report.counted), raced=len(racer.counted), failed=len(report.failures)
    )


def _look_after(site, contest_id):
    """Resume after an outage that was long enough to pause the contest. True once it is over."""
    with suppress(OperationalError):
        state = site.host.state(contest_id)
        if state.timeline.is_paused(wall_clock()):
            site.call(controls.resume, contest_id, Act(wall_clock(), "Simulation"))
        return state.contest.finished_at is not None
    return False


def _verify_times(site, contest_id, faults, report):
    state = site.host.state(contest_id)
    if faults == [change_clock]:
        assert state.timeline.pauses == ()
        stored = report.stored_ms(site.host.record(contest_id))
        timed = [(answer, ms) for answer, ms in stored if answer.player != "Racer"]
        strays = [(answer, ms) for answer, ms in timed if abs(answer.own_ms - ms) > 2000]
        assert not strays, strays
    elif faults == [freeze]:
        assert max(end - start for start, end in state.timeline.outages) >= 3500


def _verify_contest(site, contest_id, rounds, report, table_page):
    record, state = site.host.record(contest_id), site.host.state(contest_id)
    assert report.finished == report.players
    assert report.lost(record) == []
    assert [round_.number for round_ in state.rounds] == list(range(1, rounds + 1))
    for round_ in state.rounds:
        stored = [site.times_stored(event, round_.id) for event in ("closed", "seated")]
        assert stored == [1, len(state.players)], (stored, list(state.players))
        assert all(ms is None or ms <= round_.times.length_ms for ms in round_.solve_ms.values())

    recomputed = standings_from_record(record)
    assert record["standings"] == recomputed
    # The page comes from the web process's cache, which must have missed nothing.
    names = {player["id"]: player["name"] for player in record["players"]}
    rows = BeautifulSoup(table_page, "html.parser").select("tbody th")
    shown = [re.search(r"Player \d+|Racer", row.text)[0] for row in rows]
    assert shown == [names[row["id"]] for row in recomputed]
