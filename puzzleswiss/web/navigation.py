"""The teacher's menu and a contest's tabs."""

from flask import Flask

from puzzleswiss.messages import N_
from puzzleswiss.models.board import BoardTournament
from puzzleswiss.models.final import Final, School
from puzzleswiss.services import access
from puzzleswiss.web.identity import organiser

MENU = [
    ("contests.dashboard", N_("Contests")),
    ("classes.index", N_("Classes")),
    ("bank.index", N_("Puzzle bank")),
    ("boards.index", N_("Board tournaments")),
    ("finals.index", N_("Finals")),
    ("accounts.account", N_("Account")),
]
RARE: dict[str, list[type[access.Guarded]]] = {
    "boards.index": [BoardTournament],
    "finals.index": [Final, School],
}

CONTEST_TABS = [
    ("desk.live", N_("Live")),
    ("players.index", N_("Players")),
    ("puzzles.index", N_("Puzzles")),
    ("rounds.index", N_("Rounds")),
    ("results.index", N_("Results")),
    ("rounds.log", N_("Log")),
    ("contests.settings", N_("Settings")),
]


def unused_rooms() -> list[str]:
    """These stay out of the menu, and the list of contests leads to them."""
    return [room for room, kinds in RARE.items() if not access.has_any(organiser().id, kinds)]


def init_app(app: Flask) -> None:
    app.jinja_env.globals.update(MENU=MENU, CONTEST_TABS=CONTEST_TABS, unused_rooms=unused_rooms)
