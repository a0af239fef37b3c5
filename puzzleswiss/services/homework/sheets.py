"""How far each pupil has got. All of it is derived from their attempts."""

from collections import defaultdict
from dataclasses import dataclass

from sqlalchemy import ColumnElement, select

from puzzleswiss.config import DAY_MS
from puzzleswiss.genres.kinds import KINDS, PuzzleKind
from puzzleswiss.models.attempt import Attempt
from puzzleswiss.models.base import db
from puzzleswiss.models.homework import Assignment, Homework
from puzzleswiss.models.school_class import Membership, Pupil, SchoolClass
from puzzleswiss.services.errors import NotFound
from puzzleswiss.services.homework import roll

#: How long a pupil's page lists homework: after its date if unfinished, or else after finishing.
OVERDUE_SHOWN_MS, FINISHED_SHOWN_MS = 30 * DAY_MS, 7 * DAY_MS


@dataclass(frozen=True)
class Sheet:
    """One pupil's homework."""

    homework: Homework
    assignment: Assignment
    pupil: Pupil
    #: By the puzzle's number.
    attempts: dict[int | None, Attempt]
    #: False once they have left the class.
    is_current: bool

    @property
    def kind(self) -> PuzzleKind | None:
        return KINDS.get(self.assignment.kind or "")

    @property
    def numbers(self) -> range:
        return range(1, self.homework.puzzle_count + 1)

    @property
    def unsolved(self) -> list[int]:
        return [n for n in self.numbers if not (n in self.attempts and self.attempts[n].solved_at)]

    @property
    def solved(self) -> int:
        return len(self.numbers) - len(self.unsolved)

    @property
    def finished_at(self) -> int | None:
        return None if self.unsolved else max(a.solved_at or 0 for a in self.attempts.values())

    @property
    def spent_ms(self) -> int:
        return sum(attempt.spent_ms or 0 for attempt in self.attempts.values())

    @property
    def hints(self) -> int:
        return sum(attempt.hints for attempt in self.attempts.values())

    def is_late(self, now: int) -> bool:
        return (self.finished_at or now) > self.homework.due_at

    def next_after(self, number: int) -> int | None:
        return min(self.unsolved, key=lambda each: (each <= number, each), default=None)


def of_homework(homework_id: int) -> list[Sheet]:
    """In the order of the class's list."""
    return _sheets(Homework.id == homework_id, roll.IS_CURRENT)


def one(homework_id: int, pupil_id: int) -> Sheet:
    """Also if they have left the class, so that a page that is open goes on saving."""
    for sheet in _sheets(Homework.id == homework_id, Assignment.pupil_id == pupil_id):
        return sheet
    raise NotFound


def of_pupil(pupil_id: int, now: int) -> list[Sheet]:
    """What is left to do comes first. An archived class's homework goes when it is due."""
    is_current = Homework.class_id.in_(select(SchoolClass.id).filter_by(archived_at=None))
    is_listed = (Homework.due_at >= now) | (is_current & (Homework.due_at > now - OVERDUE_SHOWN_MS))
    found = _sheets(Assignment.pupil_id == pupil_id, roll.IS_CURRENT, is_listed)
    shown = [each for each in found if now - (each.finished_at or now) < FINISHED_SHOWN_MS]
    return sorted(shown, key=lambda each: (not each.unsolved, each.homework.due_at))


def _sheets(*such_as: ColumnElement[bool]) -> list[Sheet]:
    found = roll.given().where(*such_as)
    is_work = (Attempt.homework_id == Homework.id) & (Attempt.pupil_id == Assignment.pupil_id)
    work: dict[int, dict[int | None, Attempt]] = defaultdict(dict)
    # Merged records can have two attempts at a task. The first solved stands, or else the latest.
    best_last = Attempt.solved_at.desc().nulls_first(), Attempt.worked_at
    for _, assignment, attempt in db.session.execute(
        found.add_columns(Attempt).join(Attempt, is_work).order_by(*best_last)
    ):
        work[assignment.id][attempt.number] = attempt
    named = found.add_columns(Pupil, roll.IS_CURRENT).join(Pupil, Pupil.id == Assignment.pupil_id)
    rows = db.session.execute(named.order_by(Membership.id, Homework.id))
    return [Sheet(each, given, pupil, work[given.id], is_in) for each, given, pupil, is_in in rows]
