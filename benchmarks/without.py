"""The server with one speed trick taken out: python -m benchmarks.without TRICK serve ..."""

import importlib
import sys
from contextlib import nullcontext
from types import SimpleNamespace

from flask import Flask
from flask.templating import Environment
from flask_babel import get_locale


def _patch(path, value):
    module, _, name = path.partition(":")
    *owners, name = name.split(".")
    owner = importlib.import_module(f"puzzleswiss.{module}")
    for part in owners:
        owner = getattr(owner, part)
    before = getattr(owner, name)
    setattr(owner, name, value)
    return before


def nothing():
    """Nothing"""


def holding():
    """Holding polls"""
    _patch("web.servers.front:LONGEST_HOLD_SECONDS", 0)


def glance():
    """Holding polls, and answering without Flask"""
    holding()
    _patch("web.servers.held_polls:CROWD", 10**9)


def brief():
    """A new stage in brief"""
    _patch("web.servers.news:HALL", 10**9)
    _patch("web.servers.news:BACKLOG", 10**9)


def priority():
    """Giving way to Check, Start and a close"""
    _patch("web.servers.front:GIVE_WAY_SECONDS", 0)


def direct():
    """Play without the ORM's session, and its shared flush"""
    _patch("models.direct:CONNECTIONS", 0)


def fragments():
    """Remembering phrases, rows and grids"""
    module = importlib.import_module("puzzleswiss.web.fragments")
    module.same_for_all = lambda *key, caller: caller()
    module.drawn_once = lambda state, draw, *arguments: draw(state, *arguments)
    module._remembered = module._remembered.__wrapped__


def shortcuts():
    """Shortcuts past Flask, Jinja and Babel"""
    _patch("web.fragments:_reader", get_locale)
    _patch("web.fragments:FlatEnvironment", Environment)
    module = importlib.import_module("puzzleswiss.web.formatting")
    module._time_of_day = module._time_of_day.__wrapped__
    _patch("app:DiscreetFlask.ensure_sync", Flask.ensure_sync)


def cookies():
    """Remembering cookies"""
    _patch("web.sessions:LONGEST_REMEMBERED_COOKIE", 0)
    _patch("web.servers.wsgi:LONGEST_REMEMBERED_COOKIE", 0)


def next_stage():
    """Sending Start with the break's page"""
    _patch("web.attempts.play:_with_next_stage", lambda me: {})


def rounds():
    """Keeping the rounds that have not changed"""
    read = _patch("services.contests.state:_round_info", lambda *a: read(*a[:2], {}, *a[3:]))


def lobby():
    """Letting a crowded lobby lag"""
    _patch("services.contests.situation:LOBBY_LAG_SECONDS", 0)


def pace():
    """Slower polls and saves in a crowd"""
    _patch("web.attempts.play_view:SLOWEST_PACE_MS", 2000)
    _patch("web.attempts.saving:SLOWEST_SAVE_MS", 1000)


def interpreter():
    """Short turns, and fewer collections"""
    skip = lambda *_: None  # noqa: E731
    _patch("web.servers.front:TURN_SECONDS", sys.getswitchinterval())
    _patch("web.servers.front:gc", SimpleNamespace(freeze=skip, set_threshold=skip))


def one_core():
    """Keeping a crowd's threads on one core"""
    _patch("web.servers.one_core:CROWD", 10**9)


def accepting():
    """Accepting several connections in a turn"""
    _patch("web.servers.server:ACCEPTS_IN_A_TURN", 1)


def hashing():
    """Rests between passwords"""
    _patch("services.people.hashing:CROWD", 10**9)


def unsent():
    """Threads that wait for their answers to be sent"""
    _patch("web.servers.front:asyncio.Semaphore", lambda _count: nullcontext())


TRICKS = [nothing, holding, glance, brief, priority, direct, fragments, shortcuts, cookies]
TRICKS += [next_stage, rounds, lobby, pace, interpreter, one_core, accepting, hashing, unsent]

if __name__ == "__main__":
    {trick.__name__: trick for trick in TRICKS}[sys.argv.pop(1)]()
    importlib.import_module("puzzleswiss.cli").main()
