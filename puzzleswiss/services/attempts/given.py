"""The answers to a question that were checked in time. A wrong one may be accepted later."""

from sqlalchemy import select

from puzzleswiss.models.attempt import GivenAnswer
from puzzleswiss.models.base import db

MAX_WRONG_ANSWERS = 50


def keep(answer: GivenAnswer) -> None:
    """The caller holds the attempt. Of equal answers, the first to arrive is kept."""
    earlier = of_attempt(answer.attempt_id)
    same = next((each for each in earlier if each.text == answer.text), None)
    if same is None and (answer.is_right or len(earlier) < MAX_WRONG_ANSWERS):
        db.session.add(answer)
    elif same and answer.given_at < same.given_at:
        same.given_at, same.solve_ms = answer.given_at, answer.solve_ms


def of_attempt(attempt_id: int) -> list[GivenAnswer]:
    own = select(GivenAnswer).filter_by(attempt_id=attempt_id)
    return list(db.session.scalars(own.order_by(GivenAnswer.given_at, GivenAnswer.id)))
