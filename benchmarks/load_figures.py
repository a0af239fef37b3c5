"""What a run of ``benchmarks.load`` measured, against the targets."""

from collections import Counter, defaultdict
from statistics import fmean
from typing import NamedTuple

from puzzleswiss.rules.record import standings_from_record
from puzzleswiss.simulation import percentile

PAIRING_MS, PAIRING_MS_ABOVE_1000_PLAYERS = 2000, 3000
MEMORY_MB = {"default": 500, "large": 1000}
CHECK_MS, START_MS, STAGE_MS, STRAY_MS = 250, 1000, 3000, 50
JOINS_COMPARED = 5
TEACHERS = 35
KINDS = ("poll", "start", "save", "check", "extra")


class Target(NamedTuple):
    name: str
    value: float
    limit: float


def spread(values):
    middle, high, worst = (percentile(values, percent) for percent in (50, 99, 100))
    return f"{len(values):>7}{middle:>9.0f}{high:>9.0f}{worst:>9.0f}"


def summarise(run):
    """Print the figures, and return those that have a target."""
    setup, lost, wrong_tables = run.options.setup, 0, 0
    pairing_ms, stray, stray_from_press, delays = [], [], [], defaultdict(list)
    for contest_id, crowd in run.crowds.items():
        state, record = run.site.host.state(contest_id), run.site.host.record(contest_id)
        lost += len(crowd.report.lost(record))
        wrong_tables += record["standings"] != standings_from_record(record)
        for round_ in state.rounds[-run.options.rounds : -1]:
            deadline_at = state.timeline.instant(round_.times.deadline())
            pairing_ms.append(run.stored_at[contest_id, round_.number + 1] - deadline_at)
        for kind, stage, times in run.delays(contest_id, state):
            delays[kind, stage] += times
        for answer, stored_ms in crowd.report.stored_ms(record):
            if stored_ms is not None:
                stray.append(abs(stored_ms - answer.own_ms))
                stray_from_press.append(abs(stored_ms - answer.own_ms - answer.start_wait_ms))

    print(f"\n{'Milliseconds':<44}{'count':>7}{'median':>9}{'99%':>9}{'worst':>9}")
    rows = {kind: run.latencies(kind, run.in_lobby) for kind in KINDS}
    rows |= {
        f"{kind}, during the sign-ins": run.during_sign_ins[kind] for kind in ("poll", "check")
    }
    for name, part in ("first", 0), ("last", JOINS_COMPARED - 1):
        rows[f"joining, {name} fifth"] = [
            ms
            for each in run.reports
            for at, ms in enumerate(each.latencies["join"])
            if at * JOINS_COMPARED // len(each.latencies["join"]) == part
        ]
    for (kind, stage), times in delays.items():
        if times:
            rows[
                f"{stage}, on screen"
                if kind == "stage"
                else "  with the player's own".ljust(24) + stage
            ] = times
    rows["stored time against the time from the grid"] = stray
    rows["stored time against the time from Start"] = stray_from_press
    rows["deadline to pairings"] = pairing_ms
    for name, values in rows.items():
        print(f"{name:<44}{spread(values)}")
    starts = [pressed for report in run.reports for pressed in report.starts.values()]
    print(f"\nA round's Starts fell within {max(max(at) - min(at) for at in starts):.1f} s.")
    print(f"{run.signed_in} of {TEACHERS} teachers signed in within {run.sign_in_seconds:.1f} s.")
    failures = Counter(each[1:] for report in run.reports for each in report.failures)
    if failures:
        print("Failures:", dict(failures))

    on_screen = [ms for (kind, _), times in delays.items() if kind == "stage" for ms in times]
    joining = [fmean(rows[f"joining, {name} fifth"]) for name in ("first", "last")]
    pairing_limit = PAIRING_MS if run.players <= 1000 else PAIRING_MS_ABOVE_1000_PLAYERS
    checks, signing_in = rows["check"], run.during_sign_ins["check"]
    targets = {
        "failed": Target("Failed requests", failures.total() + TEACHERS - run.signed_in, 0),
        "lost": Target("Lost answers", lost, 0),
        "tables": Target("Tables that differ from their record", wrong_tables, 0),
        "check": Target("Check, 99th percentile (ms)", percentile(checks, 99), CHECK_MS),
        "sign-ins": Target("The same during the sign-ins", percentile(signing_in, 99), CHECK_MS),
        "start": Target("Start, 99th percentile (ms)", percentile(rows["start"], 99), START_MS),
        "stage": Target("A new stage on screen, worst (ms)", max(on_screen), STAGE_MS),
        "stray": Target(
            "Stored times' error, 99th percentile (ms)", percentile(stray, 99), STRAY_MS
        ),
        "join": Target("Joining at the end, % of at the start", 100 * joining[1] / joining[0], 125),
        "pairing": Target(
            "Deadline to pairings, worst (ms)", max(pairing_ms, default=0), pairing_limit
        ),
        "memory": Target("Memory of the server (MB)", run.peak_mb, MEMORY_MB[setup]),
    }
    print()
    for name, value, limit in targets.values():
        print(f"{name:<44}{value:>7.0f}  at most {limit:<6}{'met' if value <= limit else 'MISSED'}")
    return targets
