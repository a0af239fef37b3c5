"""The teacher's menu and a contest's tabs."""

from flask import Flask

from puzzleswiss.messages import N_

MENU = [
    ("contests.dashboard", N_("Contests")),
    ("classes.index", N_("Classes")),
    ("bank.index", N_("Puzzle bank")),
    ("boards.index", N_("Board tournaments")),
    ("finals.index", N_("Finals")),
    ("accounts.account", N_("Account")),
]

CONTEST_TABS = [
    ("desk.live", N_("Live")),
    ("players.index", N_("Players")),
    ("puzzles.index", N_("Puzzles")),
    ("rounds.index", N_("Rounds")),
    ("results.index", N_("Results")),
    ("rounds.log", N_("Log")),
    ("contests.settings", N_("Settings")),
]


def init_app(app: Flask) -> None:
    app.jinja_env.globals.update(MENU=MENU, CONTEST_TABS=CONTEST_TABS)
