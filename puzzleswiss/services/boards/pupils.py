"""Open tournaments follow a pupil's record. That is not play, so their dates stay."""

from sqlalchemy import select

from puzzleswiss.models.base import db
from puzzleswiss.models.board import BoardTournament, Entrant
from puzzleswiss.models.school_class import Pupil
from puzzleswiss.services.boards import players
from puzzleswiss.services.boards.event import changing, entrants_of, load
from puzzleswiss.services.contests.naming import Names
from puzzleswiss.services.typed_text import name_key


def rename(pupil: Pupil) -> None:
    """With a number, if another player has the name."""
    for entrant, tournament in _open_entries(pupil):
        with changing(tournament.id, tournament.changed_at):
            others = [other for other in entrants_of(tournament.id) if other is not entrant]
            entrant.name = Names(name_key(other.name) for other in others).take(pupil.name)
            entrant.given_name = pupil.given_name


def withdraw(pupil: Pupil) -> None:
    for entrant, tournament in _open_entries(pupil):
        players.withdraw(tournament.id, entrant.id, tournament.changed_at)


def _open_entries(pupil: Pupil) -> list[tuple[Entrant, BoardTournament]]:
    own = select(Entrant, BoardTournament).filter_by(pupil_id=pupil.id).join(BoardTournament)
    rows = db.session.execute(own.order_by(BoardTournament.id)).all()
    return [(entrant, tournament) for entrant, tournament in rows if not load(tournament).is_over]
