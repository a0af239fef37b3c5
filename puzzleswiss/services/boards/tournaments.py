"""Making, finding, editing and deleting board tournaments."""

import secrets
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import delete, func, select

from puzzleswiss.fide import Colour
from puzzleswiss.messages import N_
from puzzleswiss.models.base import db, writing
from puzzleswiss.models.board import BoardCard, BoardTournament, Entrant, Game
from puzzleswiss.services import access
from puzzleswiss.services.boards.event import changing, load
from puzzleswiss.services.codes import new_key, unused_code
from puzzleswiss.services.errors import FieldError, required

BOARD_CODE_LENGTH = 7


class Settings(NamedTuple):
    name: str
    game: Game
    rounds: int
    shows_full_names: bool


def create(organiser_id: int, settings: Settings, now: int) -> int:
    with writing():
        tournament = BoardTournament(
            organiser_id=organiser_id,
            code=unused_code(BoardTournament.code, BOARD_CODE_LENGTH),
            public_key=new_key(),
            initial_colour=secrets.choice(list(Colour)).value,
            created_at=now,
            changed_at=now,
            **settings._asdict(),
        )
        db.session.add(tournament)
        db.session.flush()
        return tournament.id


def edit(tournament_id: int, changes: Mapping[str, Any], now: int) -> None:
    """``changes`` has some of the fields of ``Settings``."""
    with changing(tournament_id, now) as tournament:
        paired = load(tournament).swiss.rounds_paired
        if changes.get("rounds", paired) < paired:
            raise FieldError("rounds", N_("Round %(round)d is already paired."), round=paired)
        if paired and changes.get("game", tournament.game) != tournament.game:
            raise FieldError("game", N_("Round %(round)d is already paired."), round=paired)
        for column, value in changes.items():
            setattr(tournament, column, value)
        beyond = delete(BoardCard).where(BoardCard.round_number > tournament.rounds)
        db.session.execute(beyond.filter_by(tournament_id=tournament_id))


def remove(tournament_id: int) -> None:
    with writing():
        db.session.execute(delete(BoardTournament).filter_by(id=tournament_id))


def owned(organiser_id: int, tournament_id: int) -> BoardTournament:
    return access.get(organiser_id, "run", BoardTournament, tournament_id)


def owned_by(organiser_id: int) -> Sequence[tuple[BoardTournament, int, int | None, int]]:
    """Newest first, each with its players, its latest paired round and its games in play."""
    games = (BoardCard.tournament_id == BoardTournament.id, BoardCard.black_id.is_not(None))
    counts = (
        select(func.count(Entrant.id)).where(Entrant.tournament_id == BoardTournament.id),
        select(func.max(BoardCard.round_number)).where(*games),
        select(func.count(BoardCard.id)).where(*games, BoardCard.result.is_(None)),
    )
    query = (
        select(BoardTournament, *(count.scalar_subquery() for count in counts))
        .where(access.may(organiser_id, "run", BoardTournament))
        .order_by(BoardTournament.id.desc())
    )
    return [(row[0], row[1], row[2], row[3]) for row in db.session.execute(query)]


def by_code(code: str) -> BoardTournament | None:
    return db.session.scalar(select(BoardTournament).filter_by(code=code))


def by_public_key(key: str) -> BoardTournament:
    return required(db.session.scalar(select(BoardTournament).filter_by(public_key=key)))
