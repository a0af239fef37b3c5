"""The answers to a question that were checked in time. A wrong one may be accepted later."""

from sqlalchemy import select

from puzzleswiss.genres.answers import meaning
from puzzleswiss.models.attempt import Attempt, GivenAnswer
from puzzleswiss.models.base import db
from puzzleswiss.models.player import Player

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


def forget_erased(contest_id: int) -> None:
    """Delete what erased players typed, but keep the times that an Undo needs.

    An answer that was accepted for others too stays with theirs, in their words.
    """
    query = select(GivenAnswer, Attempt.round_id, Player.is_erased).select_from(GivenAnswer)
    query = query.join(Attempt).join(Player).where(Player.contest_id == contest_id)
    rows = [
        (each, (round_id, meaning(each.text, ","), meaning(each.text, ".")), is_erased)
        for each, round_id, is_erased in db.session.execute(query)
    ]
    shared = {key: each.text for each, key, is_erased in rows if each.is_accepted and not is_erased}
    staying = {each.attempt_id for each, key, _ in rows if key in shared}
    for each, key, is_erased in rows:
        if is_erased and each.attempt_id in staying and (each.is_right or key in shared):
            each.text = shared.get(key, "")
        elif is_erased:
            db.session.delete(each)
