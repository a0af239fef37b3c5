"""Classes and their pupils, which last from contest to contest."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from sqlalchemy import delete, false, func, or_, select

from puzzleswiss.messages import N_, Nn_, UserError
from puzzleswiss.models.base import db, writing
from puzzleswiss.models.contest import Contest
from puzzleswiss.models.player import Player
from puzzleswiss.models.school_class import Pupil, SchoolClass
from puzzleswiss.services.contests import enrolment, naming
from puzzleswiss.services.contests.cards import fresh_codes
from puzzleswiss.services.contests.changes import Act, changing
from puzzleswiss.services.contests.naming import Names
from puzzleswiss.services.desk import players
from puzzleswiss.services.errors import FieldError, NotFound
from puzzleswiss.services.typed_text import MAX_LISTED_NAME_LENGTH, name_key, tidy_name

MAX_PUPILS = 2000


def owned_by(organiser_id: int) -> list[tuple[SchoolClass, int]]:
    """An organiser's classes in order of name, each with its number of pupils."""
    size = select(func.count()).where(Pupil.class_id == SchoolClass.id).scalar_subquery()
    rows = db.session.execute(select(SchoolClass, size).filter_by(organiser_id=organiser_id))
    classes = [(school_class, count) for school_class, count in rows]
    return sorted(classes, key=lambda row: (name_key(row[0].name), row[0].school))


def owned(organiser_id: int, class_id: int) -> SchoolClass:
    school_class = db.session.get(SchoolClass, class_id)
    if school_class is None or school_class.organiser_id != organiser_id:
        raise NotFound
    return school_class


def owned_pupil(organiser_id: int, pupil_id: int) -> tuple[SchoolClass, Pupil]:
    pupil = _pupil(pupil_id)
    return owned(organiser_id, pupil.class_id), pupil


def pupils_of(class_id: int) -> list[Pupil]:
    """In the order of the teacher's own list."""
    return list(db.session.scalars(select(Pupil).filter_by(class_id=class_id).order_by(Pupil.id)))


def label_of(school_class: SchoolClass) -> str:
    name, school = school_class.name, school_class.school
    return f"{name} ({school})" if school else name


def rename(class_id: int, typed_name: str, now: int) -> None:
    name = tidy_name(typed_name, "class_name")
    with editing(class_id, now) as school_class:
        for other, _ in owned_by(school_class.organiser_id):
            is_alike = (name_key(other.name), other.school) == (name_key(name), school_class.school)
            if is_alike and other.id != class_id:
                raise FieldError("class_name", N_("The name %(name)s is already taken."), name=name)
        school_class.name = name


def remove(class_id: int, now: int) -> None:
    """Its contests keep their players and results."""
    with writing():
        remove_pupils([pupil.id for pupil in pupils_of(class_id)], now, class_id)
        db.session.execute(delete(SchoolClass).filter_by(id=class_id))


def add_pupil(class_id: int, typed_name: str, now: int) -> None:
    """Refuses a namesake, since that is more often a second press than a second child."""
    name = tidy_name(typed_name, max_length=MAX_LISTED_NAME_LENGTH)
    with editing(class_id, now):
        _refuse_namesake(class_id, name)
        add_pupils(class_id, [Pupil(name=name)], now)


def add_pupils(class_id: int, pupils: Sequence[Pupil], now: int) -> None:
    """They are expected in the class's open contests too. The caller is editing the class."""
    present = pupils_of(class_id)
    if len(present) + len(pupils) > MAX_PUPILS:
        raise UserError(
            Nn_(
                "A class can have at most %(num)d pupil.",
                "A class can have at most %(num)d pupils.",
            ),
            num=MAX_PUPILS,
        )
    names = Names(name_key(pupil.name) for pupil in present)
    for pupil, code in zip(pupils, fresh_codes(len(pupils)), strict=True):
        pupil.class_id, pupil.name, pupil.code = class_id, names.take(pupil.name), code
    db.session.add_all(pupils)
    still_open = select(Contest.id).filter_by(class_id=class_id, finished_at=None)
    for contest_id in db.session.scalars(still_open.order_by(Contest.id)).all():
        with changing(contest_id, now) as contest:
            enrolment.enter_class(contest, now)


def edit_pupil(
    pupil_id: int, act: Act, name: str | None = None, time_percent: int | None = None
) -> None:
    """More time also reaches the finals in which they are entered."""
    with editing(_pupil(pupil_id).class_id, act.now):
        pupil = _pupil(pupil_id)
        name = pupil.name if name is None else tidy_name(name, max_length=MAX_LISTED_NAME_LENGTH)
        if name != pupil.name:
            _refuse_namesake(pupil.class_id, name, pupil_id)
            rename_pupil(pupil, name, act.now)
        if time_percent is not None and time_percent != pupil.time_percent:
            players.check_time_percent(time_percent)
            pupil.time_percent = time_percent
            for player in _in_open_contests(pupil):
                players.set_time_percent(player.contest_id, player.id, time_percent, act)


def rename_pupil(pupil: Pupil, name: str, now: int) -> None:
    """Open contests follow; finished ones keep the old name. The caller is editing the class."""
    pupil.name = name
    for player in _in_open_contests(pupil, class_id=pupil.class_id):
        with changing(player.contest_id, now) as contest:
            others = select(Player.name_key).filter_by(contest_id=contest.id)
            names = Names(db.session.scalars(others.where(Player.id != player.id)))
            player.given_name = pupil.given_name
            naming.rename(contest, player, names.take(name))


def remove_pupils(pupil_ids: Sequence[int], now: int, class_id: int | None = None) -> None:
    """Contests stop expecting them, and keep the results of those who came.

    With ``class_id``, that class's contests also stop being for a class.
    """
    with writing():
        theirs = Player.pupil_id.in_(pupil_ids)
        touched = or_(
            Contest.id.in_(select(Player.contest_id).where(theirs)),
            Contest.class_id == class_id if class_id else false(),
        )
        for contest_id in db.session.scalars(select(Contest.id).where(touched)).all():
            with changing(contest_id, now) as contest:
                absent = delete(Player).filter_by(contest_id=contest_id, status="expected")
                db.session.execute(absent.where(theirs, Player.school_id.is_(None)))
                if contest.class_id == class_id:
                    contest.class_id = None
        db.session.execute(delete(Pupil).where(Pupil.id.in_(pupil_ids)))


@contextmanager
def editing(class_id: int, now: int) -> Iterator[SchoolClass]:
    """One transaction on a class, which counts as using it."""
    with writing():
        school_class = db.session.get(SchoolClass, class_id)
        if school_class is None:
            raise NotFound
        yield school_class
        school_class.used_at = now


def _pupil(pupil_id: int) -> Pupil:
    pupil = db.session.get(Pupil, pupil_id)
    if pupil is None:
        raise NotFound
    return pupil


def _in_open_contests(pupil: Pupil, **such_as: int) -> Sequence[Player]:
    entries = select(Player).filter_by(pupil_id=pupil.id).join(Contest)
    still_open = entries.filter_by(finished_at=None, **such_as)
    return db.session.scalars(still_open.order_by(Contest.id)).all()


def _refuse_namesake(class_id: int, name: str, own_id: int | None = None) -> None:
    if name in Names(name_key(pupil.name) for pupil in pupils_of(class_id) if pupil.id != own_id):
        raise FieldError("name", N_("The name %(name)s is already taken."), name=name)
