"""``puzzleswiss simulate``: a contest of simulated pupils, through the real pages."""

import json
import os
from collections.abc import Mapping
from contextlib import closing
from math import ceil, isfinite
from pathlib import Path
from time import monotonic
from typing import Any

import click

from puzzleswiss.rules.rounds import MAX_ROUNDS, automatic_rounds, duration_ms
from puzzleswiss.services.contests.enrolment import MAX_PLAYERS
from puzzleswiss.simulation import Host, Report, SimulationError, percentile, play, throwaway_server

LONGEST_SECONDS = 3600
PROGRESS_EVERY_SECONDS = 2
SPARE_SECONDS = 120


def _seconds(_context: click.Context, _option: click.Parameter, text: str | None) -> float | None:
    if text is None:
        return None
    try:
        seconds = float(text)
    except ValueError:
        seconds = 0
    if not (isfinite(seconds) and 1 <= seconds <= LONGEST_SECONDS):
        raise click.BadParameter(f"give a number of seconds from 1 to {LONGEST_SECONDS}.")
    return seconds


def _writable(_context: click.Context, _option: click.Parameter, path: Path | None) -> Path | None:
    """Said now, and not after the whole contest."""
    if path and not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
        raise click.BadParameter(f"{path.parent} is not a folder that can be written to.")
    return path


@click.command()
@click.option(
    "--players",
    required=True,
    type=click.IntRange(2, MAX_PLAYERS),
    metavar="N",
    help="How many play.",
)
@click.option(
    "--rounds",
    type=click.IntRange(1, MAX_ROUNDS),
    metavar="R",
    help="By default, the usual number for that many players.",
)
@click.option(
    "--round-seconds",
    callback=_seconds,
    metavar="S",
    help="At least 1. By default 5, and more for over 100 players.",
)
@click.option(
    "--break-seconds",
    callback=_seconds,
    metavar="B",
    help="At least 1. By default 2, and more for over 200 players.",
)
@click.option(
    "--record",
    "record_path",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    callback=_writable,
    help="Save the contest record here, as JSON.",
)
def simulate(
    players: int,
    rounds: int | None,
    round_seconds: float | None,
    break_seconds: float | None,
    record_path: Path | None,
) -> None:
    """Watch simulated pupils play a contest on a throwaway server."""
    rounds = rounds or automatic_rounds(players)
    round_ms = round(1000 * (round_seconds or max(5, ceil(players / 20))))
    break_ms = round(1000 * (break_seconds or max(2, ceil(players / 100))))
    seconds = duration_ms(rounds, round_ms, break_ms) / 1000
    click.echo(
        f"{players} players, {rounds} round{'s' * (rounds > 1)} of {round_ms / 1000:g} s, "
        f"breaks of {break_ms / 1000:g} s: about {ceil(seconds)} s of play."
    )
    try:
        with throwaway_server() as server, closing(Host(server.config)) as host:
            contest = host.create_contest(rounds=rounds, round_ms=round_ms, break_ms=break_ms)
            progress = _Progress(rounds)

            def watch(report: Report) -> None:
                if server.process.poll() is not None:
                    raise SimulationError("The server stopped in the middle of the contest.")
                progress.show(report)

            report = play(
                server.url,
                contest.code,
                players,
                start=lambda: host.start(contest.id),
                watch=watch,
                time_limit=2 * seconds + players + SPARE_SECONDS,
            )
            record = host.record(contest.id)
        if record_path:
            record_path.write_text(json.dumps(record) + "\n", encoding="utf-8")
    except (SimulationError, OSError) as error:
        raise click.ClickException(str(error)) from error
    _print_table(record)
    _print_summary(report, record)


class _Progress:
    """A line every few seconds, and the last word on the lobby and on each round."""

    def __init__(self, rounds: int) -> None:
        self._rounds = rounds
        self._line, self._round_number, self._shown_at = "", 0, monotonic()

    def show(self, report: Report) -> None:
        while self._round_number < max(report.starts, default=0):
            self._say(report)
            self._round_number += 1
        if report.finished or monotonic() - self._shown_at >= PROGRESS_EVERY_SECONDS:
            self._say(report)

    def _say(self, report: Report) -> None:
        line = f"{report.joined} of {report.players} players have joined"
        if number := self._round_number:
            playing, solved = len(report.starts.get(number, ())), report.solved[number]
            line = f"Round {number} of {self._rounds}: {playing} playing, {solved} solved"
        if line != self._line:
            click.echo(line)
            self._line, self._shown_at = line, monotonic()


def _print_table(record: Mapping[str, Any]) -> None:
    names = {player["id"]: player["name"] for player in record["players"]}
    click.echo(f"\nFinal table\nPlace  {'Name':<12} Points  Buchholz  Total time")
    for row in record["standings"]:
        click.echo(
            f"{row['place']:>5}  {names[row['id']]:<12} {row['points']:>6}  {row['buchholz']:>8}"
            f"  {row['total_ms'] / 1000:>8.1f} s"
        )


def _print_summary(report: Report, record: Mapping[str, Any]) -> None:
    requests = sum(map(len, report.latencies.values())) + len(report.failures)
    start_ms, check_ms = (percentile(report.latencies[kind], 99) for kind in ("start", "check"))
    click.echo(
        f"\n{requests} requests, {len(report.failures)} failed. 99 in 100 were answered within "
        f"{start_ms:.0f} ms for Start and {check_ms:.0f} ms for Check."
    )
    if lost := report.lost(record):
        raise click.ClickException(f"{len(lost)} answers that counted are not in the record.")
    if report.finished < report.players:
        raise click.ClickException("The contest did not finish in time. The table is incomplete.")
