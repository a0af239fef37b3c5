"""CPU time to close a round and seat the next, in both styles, with the real services and jobs.

Players solve at speeds that span a factor of eight. Their results are written straight into the
database. Exits 1 if a puzzle had to be made while a round was seated.

    python -m benchmarks.seating
"""

import argparse
import sys
from dataclasses import replace
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import process_time

from sqlalchemy import func, select, update

from puzzleswiss.app import create_migrated_app
from puzzleswiss.config import Config
from puzzleswiss.genres.plan import USUAL_MIX, PuzzlePlan
from puzzleswiss.models.attempt import Attempt
from puzzleswiss.models.base import db, writing
from puzzleswiss.models.contest import Puzzle
from puzzleswiss.services.contests import enrolment
from puzzleswiss.services.contests.changes import changing
from puzzleswiss.worker.jobs import advance, measure, stock
from tests.school import School, TestClock
from tests.solving import work_off


def puzzles() -> int:
    return db.session.scalar(select(func.count(Puzzle.id))) or 0


def enrol(contest_id: int, players: int, now: int) -> None:
    with changing(contest_id, now) as contest:
        enrolment.add_players(contest, [{"name": f"P{n}"} for n in range(players)], now)


def solve(round_id: int, now: int) -> None:
    seated = select(Attempt.id, Attempt.player_id, Puzzle.estimate_ms).join(Puzzle)
    with writing():
        for id_, player, ms in db.session.execute(seated.where(Attempt.round_id == round_id)).all():
            spent = round(ms * 2 * 8 ** (Random(player).random() - 0.5))
            result = {"started_at": now, "solve_ms": spent if spent < 300_000 else None}
            db.session.execute(update(Attempt).filter_by(id=id_).values(result))


def play(school: School, style: str, players: int) -> int:
    """Returns how many puzzles were made too late."""
    plan = PuzzlePlan(USUAL_MIX["10-12"], by_estimate=True).as_data()
    contest, late, seconds = school.contest(style=style, puzzle_plan=plan), 0, []
    school.call(enrol, contest.id, players, school.now)
    work_off(school, stock)
    before = school.call(puzzles)
    contest.start()
    late += max(0, school.call(puzzles) - before)
    while contest.state.contest.finished_at is None:
        work_off(school, stock)
        work_off(school, measure)
        school.call(solve, contest.state.latest.id, school.now)
        school.wait(contest.state.contest.due_at - school.now, worker=False)
        before, began = school.call(puzzles), process_time()
        school.call(advance.run, contest.id)
        seconds.append(f"{process_time() - began:.2f}")
        late += school.call(puzzles) - before
        if contest.state.contest.finished_at is None:
            contest.wait_for_round()
    print(f"{style:9} {' '.join(seconds)} s; {before} puzzles, {late} of them late")
    return late


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=1000)
    players = parser.parse_args().players
    with TemporaryDirectory() as folder:
        app = create_migrated_app(replace(Config.for_folder(Path(folder)), clock=TestClock()))
        return int(sum(play(School(app), style, players) for style in ("classic", "friendly")) > 0)


if __name__ == "__main__":
    sys.exit(main())
