"""A question's wrong answers, and counting one as right after all."""

from collections import defaultdict
from typing import NamedTuple

from sqlalchemy import select

from puzzleswiss.genres.answers import meaning
from puzzleswiss.genres.question import QUESTION
from puzzleswiss.messages import N_, UserError
from puzzleswiss.models.attempt import Attempt, GivenAnswer
from puzzleswiss.models.base import db
from puzzleswiss.services.attempts import given
from puzzleswiss.services.contests import seeding
from puzzleswiss.services.contests.changes import Act, changing, log
from puzzleswiss.services.contests.schedule import round_of
from puzzleswiss.services.errors import NotFound


class WrongAnswer(NamedTuple):
    """All the ways in which pupils typed one answer, the earliest first."""

    typings: list[GivenAnswer]

    @property
    def pupils(self) -> int:
        return len({each.attempt_id for each in self.typings})

    @property
    def is_accepted(self) -> bool:
        return all(each.is_accepted for each in self.typings)


def wrong_answers(round_id: int, thousands: str) -> list[WrongAnswer]:
    """The most common first."""
    wrong = select(GivenAnswer).filter_by(is_right=False).join(Attempt).filter_by(round_id=round_id)
    alike = defaultdict(list)
    for each in db.session.scalars(wrong.order_by(GivenAnswer.given_at, GivenAnswer.id)):
        alike[meaning(each.text, thousands)].append(each)
    return sorted(map(WrongAnswer, alike.values()), key=lambda answer: -answer.pupils)


def accept(contest_id: int, round_id: int, answer_id: int, is_accepted: bool, act: Act) -> None:
    """Or take that back. A result that was corrected by hand stays as it is."""
    with changing(contest_id, act.now) as contest:
        round_ = round_of(contest, round_id)
        if round_.puzzle.genre != QUESTION.key:
            raise NotFound
        if round_.closed_at is None:
            raise UserError(N_("Results can be corrected once the round has ended."))
        answers = wrong_answers(round_id, QUESTION.parse(round_.puzzle.text).thousands)
        alike = next((a.typings for a in answers if any(t.id == answer_id for t in a.typings)), [])
        if not alike:
            raise NotFound
        if all(each.is_accepted == is_accepted for each in alike):
            return
        for each in alike:
            each.is_accepted = is_accepted
        log(contest, act, "accept_answer" if is_accepted else "undo_accept", round_.number)
        for attempt_id in sorted({each.attempt_id for each in alike}):
            attempt = db.session.get_one(Attempt, attempt_id)
            old = attempt.solve_ms
            if not attempt.is_corrected:
                _judge_again(attempt)
            if (new := attempt.solve_ms) != old:
                log(contest, act, "correct", round_.number, attempt.player_id, old=old, new=new)
        seeding.pair_again_if_unopened(contest, act.now)


def _judge_again(attempt: Attempt) -> None:
    counted = (each for each in given.of_attempt(attempt.id) if each.is_right or each.is_accepted)
    first = next(counted, None)
    attempt.solved_at, attempt.solve_ms = (
        (first.given_at, first.solve_ms) if first else (None, None)
    )
    attempt.verdict = "counted" if first else "wrong"
    attempt.version += 1
