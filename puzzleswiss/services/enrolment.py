"""Joining a contest, coming back to it and leaving it."""

import secrets
from typing import Any

from sqlalchemy import delete, func, select

from puzzleswiss.messages import N_, UserError
from puzzleswiss.models.base import db
from puzzleswiss.models.contest import Contest
from puzzleswiss.models.play import Player
from puzzleswiss.services.changes import changing
from puzzleswiss.services.codes import PLAYER_CODE_LENGTH, new_key, unused_code
from puzzleswiss.services.errors import FieldError
from puzzleswiss.services.typed_text import name_key, tidy_name

MAX_PLAYERS = 5000


def join(contest_id: int, typed_name: str, now: int) -> Player:
    """After the start, the player waits until the organiser lets them in."""
    name = tidy_name(typed_name)
    with changing(contest_id, now) as contest:
        if contest.finished_at is not None:
            raise UserError(N_("This contest has finished."))
        if contest.is_locked:
            raise UserError(N_("This contest is closed to new players. Ask your teacher."))
        return add_player(contest, name, now, status="late" if contest.is_running else "playing")


def add_player(contest: Contest, name: str, now: int, **columns: Any) -> Player:
    """The caller holds the contest."""
    in_contest = select(func.count(Player.id)).filter_by(contest_id=contest.id)
    if db.session.scalar(in_contest.filter_by(name_key=name_key(name))):
        raise FieldError(
            "name",
            N_("Someone here is already called %(name)s. Add a letter of your surname."),
            name=name,
        )
    if (db.session.scalar(in_contest) or 0) >= MAX_PLAYERS:
        raise UserError(N_("This contest is full: it has %(limit)d players."), limit=MAX_PLAYERS)
    player = Player(
        contest_id=contest.id,
        name=name,
        name_key=name_key(name),
        code=unused_code(Player.code, PLAYER_CODE_LENGTH),
        session_key=new_key(),
        draw=secrets.randbelow(2**31),
        joined_at=now,
        **{"shown_name": name} | columns,
    )
    db.session.add(player)
    db.session.flush()
    return player


def by_code(code: str) -> Player | None:
    return db.session.scalar(select(Player).filter_by(code=code))


def unregister(contest_id: int, player_id: int, now: int) -> None:
    with changing(contest_id, now) as contest:
        if contest.started_at is not None:
            raise UserError(N_("The contest has started, so you can no longer leave it."))
        db.session.execute(delete(Player).filter_by(id=player_id, contest_id=contest_id))
