"""Simulated pupils, who play a contest through the real HTTP routes. See docs/load.md.

with throwaway_server() as server:
    host = Host(server.config)
    contest = host.create_contest(rounds=3, round_ms=5000, break_ms=1000)
    report = play(server.url, contest.code, 7, start=lambda: host.start(contest.id))
    record = host.record(contest.id)
"""

from puzzleswiss.simulation.crowd import Crowd, play
from puzzleswiss.simulation.host import Host
from puzzleswiss.simulation.player import Habits
from puzzleswiss.simulation.report import Answer, Failure, Report, SimulationError, percentile
from puzzleswiss.simulation.throwaway import throwaway_server

__all__ = [
    "Answer",
    "Crowd",
    "Failure",
    "Habits",
    "Host",
    "Report",
    "SimulationError",
    "percentile",
    "play",
    "throwaway_server",
]
