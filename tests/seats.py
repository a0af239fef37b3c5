from sqlalchemy import select

from puzzleswiss.models.attempt import Attempt
from puzzleswiss.models.base import db
from puzzleswiss.services.contests.situation import Progress


def progress_of_round(round_id):
    """What is stored of each player's work, by their id."""
    seats = db.session.scalars(select(Attempt).filter_by(round_id=round_id))
    return {
        seat.player_id: Progress._make(getattr(seat, name) for name in Progress._fields)
        for seat in seats
    }
