"""A teacher sets, changes and deletes homework. Whoever may use its class may do so."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from sqlalchemy import delete, func, select, update

from puzzleswiss.genres import AgeGroup
from puzzleswiss.genres.kinds import PuzzleKind
from puzzleswiss.genres.plan import PuzzlePlan
from puzzleswiss.genres.question import QUESTION
from puzzleswiss.messages import N_, Nn_, UserError
from puzzleswiss.models.attempt import Attempt
from puzzleswiss.models.base import db, writing
from puzzleswiss.models.contest import Contest, Puzzle
from puzzleswiss.models.homework import Homework
from puzzleswiss.models.place import Place
from puzzleswiss.services.bank import bank
from puzzleswiss.services.errors import FieldError, required
from puzzleswiss.services.homework import making, roll
from puzzleswiss.services.people import classes
from puzzleswiss.services.typed_text import tidy_name

MAX_PUZZLES = 20
MAX_PER_CLASS = 500
LATEST_DUE = timedelta(days=366)
TICK_SOME = Nn_(
    "Tick up to %(num)d puzzle that has an answer.",
    "Tick from 1 to %(num)d puzzles that have answers.",
)


class Terms(NamedTuple):
    class_id: int
    name: str
    due: date
    time_zone: str
    has_hints: bool


def owned(organiser_id: int, homework_id: int) -> Homework:
    homework = required(db.session.get(Homework, homework_id))
    classes.owned(organiser_id, homework.class_id)
    return homework


def of_class(class_id: int) -> Sequence[Homework]:
    own = select(Homework).filter_by(class_id=class_id)
    return db.session.scalars(own.order_by(Homework.due_at.desc(), Homework.id.desc())).all()


def last_time_zone(organiser_id: int) -> str | None:
    """That of their classes' latest homework, or else contest."""
    for table in (Homework, Contest):
        zones = select(table.time_zone).where(table.class_id.in_(classes.ids_of(organiser_id)))
        if zone := db.session.scalar(zones.order_by(table.id.desc()).limit(1)):
            return zone
    return None


def usual_age(class_id: int | None) -> AgeGroup:
    """That of the class's latest contest."""
    plans = select(Contest.puzzle_plan).where(Contest.class_id.in_([class_id]))
    plan = db.session.scalar(plans.order_by(Contest.id.desc()).limit(1))
    return PuzzlePlan.from_data(plan).age if plan else PuzzlePlan.age


def from_genre(terms: Terms, kind: PuzzleKind, count: int, is_own_level: bool, now: int) -> int:
    with writing():
        homework = _create(terms, kind.key, count, is_own_level, now)
        if not is_own_level:
            making.order(homework, kind.key)
        return homework.id


def from_bank(terms: Terms, organiser_id: int, item_ids: Sequence[int], now: int) -> int:
    """It keeps its own copies, so deleting them from the bank takes nothing away."""
    if not 1 <= len(item_ids) <= MAX_PUZZLES:
        raise UserError(TICK_SOME, num=MAX_PUZZLES)
    with writing():
        homework = _create(terms, None, len(item_ids), False, now)
        for number, item_id in enumerate(item_ids, 1):
            item = bank.playable(organiser_id, item_id)
            puzzle = Puzzle(genre=item.genre, level=item.level, text=item.text)
            db.session.add(Place(homework_id=homework.id, number=number, puzzle=puzzle))
        return homework.id


def change(
    homework: Homework,
    now: int,
    name: str | None = None,
    due: date | None = None,
    has_hints: bool | None = None,
) -> None:
    homework_id = homework.id
    with classes.editing(homework.class_id, now):
        required(db.session.get(Homework, homework_id))
        if name is not None:
            homework.name = tidy_name(name)
        if due is not None:
            homework.due_at = _end_of(due, homework.time_zone, now)
            roll.assign(homework.class_id, now)
        if has_hints is not None:
            homework.has_hints = has_hints


def remove(homework_id: int) -> None:
    """With all the work that was done on it."""
    with writing():
        own = select(Place.puzzle_id).filter_by(homework_id=homework_id)
        db.session.execute(delete(Puzzle).where(Puzzle.id.in_(own)))
        db.session.execute(delete(Homework).filter_by(id=homework_id))


def follow_edit(organiser_id: int, old: str, new: str) -> None:
    """A question was mended in the bank. What was solved stays so, and what is now right counts."""
    own = select(Place.puzzle_id).join(Homework)
    own = own.where(Homework.class_id.in_(classes.ids_of(organiser_id)))
    with writing():
        is_alike, question = Puzzle.id.in_(own) & (Puzzle.text == old), QUESTION.parse(new)
        refused = select(Attempt).filter_by(verdict="wrong").join(Puzzle).where(is_alike)
        for each in db.session.scalars(refused.with_for_update(of=Attempt)).all():
            if QUESTION.check(question, each.entries):
                each.verdict, each.version = "counted", each.version + 1
                each.solved_at, each.solve_ms = each.pressed_at, each.spent_ms
        db.session.execute(update(Puzzle).where(is_alike).values(text=new))


def _create(terms: Terms, kind: str | None, count: int, is_own_level: bool, now: int) -> Homework:
    with classes.editing(terms.class_id, now) as school_class:
        classes.refuse_if_archived(school_class)
        so_far = select(func.count()).where(Homework.class_id == terms.class_id)
        if (db.session.scalar(so_far) or 0) >= MAX_PER_CLASS:
            raise UserError(N_("This class has too much homework. Delete some that is old."))
        homework = Homework(
            class_id=terms.class_id,
            name=tidy_name(terms.name),
            kind=kind,
            is_own_level=is_own_level,
            puzzle_count=count,
            has_hints=terms.has_hints,
            due_at=_end_of(terms.due, terms.time_zone, now),
            time_zone=terms.time_zone,
        )
        db.session.add(homework)
        db.session.flush()
        roll.assign(terms.class_id, now)
        return homework


def _end_of(due: date, time_zone: str, now: int) -> int:
    zone = ZoneInfo(time_zone)
    today = datetime.fromtimestamp(now / 1000, zone).date()
    if not today <= due <= today + LATEST_DUE:
        raise FieldError("due", N_("Choose a day from today to a year from now."))
    return int(datetime.combine(due + timedelta(days=1), time(), zone).timestamp()) * 1000 - 1
