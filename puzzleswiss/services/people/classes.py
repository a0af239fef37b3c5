"""Classes and their pupils, which last from contest to contest."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from sqlalchemy import ColumnElement, Select, delete, exists, func, select, update

from puzzleswiss.messages import N_, Nn_, UserError
from puzzleswiss.models.base import db, writing
from puzzleswiss.models.board import Entrant
from puzzleswiss.models.contest import Contest
from puzzleswiss.models.organiser import Organiser
from puzzleswiss.models.player import Player
from puzzleswiss.models.school_class import CoTeacher, Membership, Pupil, SchoolClass, pupil_ids_of
from puzzleswiss.services import access
from puzzleswiss.services.boards import pupils as at_boards
from puzzleswiss.services.contests import cards, enrolment, naming
from puzzleswiss.services.contests.cards import fresh_codes
from puzzleswiss.services.contests.changes import Act, changing
from puzzleswiss.services.contests.naming import Names
from puzzleswiss.services.desk import players
from puzzleswiss.services.errors import FieldError, NotFound, required
from puzzleswiss.services.homework import roll
from puzzleswiss.services.typed_text import MAX_LISTED_NAME_LENGTH, name_key, tidy_name

MAX_PUPILS = 2000
MAX_CLASSES = 500
TOO_MANY_CLASSES = Nn_(
    "You can have at most %(num)d class.", "You can have at most %(num)d classes."
)
CARDS_IN_USE = N_(
    "Its pupils need their cards until %(contest)s has finished. Nothing was deleted."
)
_CURRENT_FIRST = SchoolClass.archived_at.is_not(None), Membership.id


def ids_of(organiser_id: int) -> Select[int]:
    """The classes that a teacher may see and change."""
    theirs = select(SchoolClass.id).where(access.may(organiser_id, "run", SchoolClass))
    return theirs.correlate(None)


def owned_by(organiser_id: int, *, archived: bool = False) -> list[tuple[SchoolClass, int]]:
    """An organiser's classes in order of name, each with its number of pupils."""
    size = select(func.count()).where(Membership.class_id == SchoolClass.id).scalar_subquery()
    own = select(SchoolClass, size).where(SchoolClass.id.in_(ids_of(organiser_id)))
    rows = db.session.execute(own.where(SchoolClass.archived_at.is_not(None) == archived))
    classes = [(school_class, count) for school_class, count in rows]
    return sorted(classes, key=lambda row: (name_key(row[0].name), row[0].school))


def owned(organiser_id: int, class_id: int) -> SchoolClass:
    return access.get(organiser_id, "run", SchoolClass, class_id)


def owned_pupil(
    organiser_id: int, pupil_id: int, class_id: int | None = None
) -> tuple[SchoolClass, Pupil]:
    """With the class asked for, or else the first of theirs."""
    if not (theirs := classes_of(organiser_id, pupil_id)):
        raise NotFound
    return next((each for each in theirs if each.id == class_id), theirs[0]), _pupil(pupil_id)


def classes_of(organiser_id: int, pupil_id: int) -> list[SchoolClass]:
    """Those of a pupil's classes that are this teacher's, the archived ones last."""
    theirs = select(SchoolClass).join(Membership).filter_by(pupil_id=pupil_id)
    theirs = theirs.where(SchoolClass.id.in_(ids_of(organiser_id)))
    return list(db.session.scalars(theirs.order_by(*_CURRENT_FIRST)))


def all_pupils(organiser_id: int) -> dict[Pupil, SchoolClass]:
    """Each of a teacher's pupils, with the first of their classes."""
    rows = select(Pupil, SchoolClass).select_from(Membership).join(Pupil).join(SchoolClass)
    rows = rows.where(SchoolClass.id.in_(ids_of(organiser_id))).order_by(*_CURRENT_FIRST)
    found: dict[Pupil, SchoolClass] = {}
    for pupil, school_class in db.session.execute(rows):
        found.setdefault(pupil, school_class)
    return found


def pupils_of(class_id: int) -> list[Pupil]:
    """In the order of the teacher's own list."""
    return list(members_of(class_id))


def members_of(class_id: int) -> dict[Pupil, Membership]:
    rows = select(Pupil, Membership).join(Membership).filter_by(class_id=class_id)
    return dict(db.session.execute(rows.order_by(Membership.id)).all())


def successor_of(class_id: int, among: Iterable[int]) -> int | None:
    """The class that now has most of this one's pupils, if any has over half."""
    theirs = select(Membership.class_id).where(Membership.pupil_id.in_(pupil_ids_of(class_id)))
    shares = Counter(db.session.scalars(theirs))
    best = max(among, key=shares.__getitem__, default=None)
    return best if best and 2 * shares[best] > shares[class_id] else None


def teachers_of(school_class: SchoolClass) -> list[Organiser]:
    """Its main teacher, and then those with whom it is shared."""
    shared = select(Organiser).join(CoTeacher).filter_by(class_id=school_class.id)
    others = db.session.scalars(shared.order_by(Organiser.name_key)).all()
    return [db.session.get_one(Organiser, school_class.organiser_id), *others]


def labels(organiser_id: int) -> dict[int, str]:
    """For a choice among the classes that are not archived, by id."""
    return {each.id: label_of(each) for each, _size in owned_by(organiser_id)}


def label_of(school_class: SchoolClass) -> str:
    name, school = school_class.name, school_class.school
    return f"{name} ({school})" if school else name


def create(organiser_id: int, name: str, school: str, now: int) -> SchoolClass:
    """The caller is writing."""
    current = select(func.count()).filter(SchoolClass.id.in_(ids_of(organiser_id)))
    if (db.session.scalar(current.where(SchoolClass.archived_at.is_(None))) or 0) >= MAX_CLASSES:
        raise UserError(TOO_MANY_CLASSES, num=MAX_CLASSES)
    school_class = SchoolClass(
        organiser_id=organiser_id, name=name, school=school, created_at=now, used_at=now
    )
    db.session.add(school_class)
    db.session.flush()
    return school_class


def rename(class_id: int, typed_name: str, now: int) -> None:
    name = tidy_name(typed_name, "class_name")
    with editing(class_id, now) as school_class:
        school_class.name = name
        refuse_taken_name(school_class)


def refuse_taken_name(school_class: SchoolClass) -> None:
    """An archived class leaves its name free for next year's."""
    name, teachers = school_class.name, teachers_of(school_class)
    fault = N_("The name %(name)s is already taken.")
    if len(teachers) > 1:
        fault = N_("%(teacher)s already has a class called %(name)s. One needs another name.")
    for teacher in teachers:
        for other, _ in owned_by(teacher.id):
            is_alike = (name_key(other.name), other.school) == (name_key(name), school_class.school)
            if is_alike and other is not school_class and school_class.archived_at is None:
                raise FieldError("class_name", fault, name=name, teacher=teacher.name)


def refuse_if_archived(school_class: SchoolClass) -> None:
    if school_class.archived_at is not None:
        raise UserError(N_("This class is archived."))


def remove(class_id: int, now: int, *, has_expired: bool = False) -> None:
    """Its contests keep their players and results."""
    with writing():
        if not has_expired:
            _refuse_if_cards_are_in_use(class_id)
        remove_pupils(class_id, [pupil.id for pupil in pupils_of(class_id)], now)
        own = select(Contest.id).filter_by(class_id=class_id).order_by(Contest.id)
        for contest_id in db.session.scalars(own).all():
            with changing(contest_id, now) as contest:
                contest.class_id = None
        db.session.execute(delete(SchoolClass).filter_by(id=class_id))


def add_pupil(class_id: int, typed_name: str, now: int) -> None:
    """Refuses a namesake, since that is more often a second press than a second child."""
    name = tidy_name(typed_name, max_length=MAX_LISTED_NAME_LENGTH)
    with editing(class_id, now) as school_class:
        refuse_if_archived(school_class)
        _refuse_namesake(name, Names(name_key(each.name) for each in pupils_of(class_id)))
        add_pupils(class_id, [Pupil(name=name)], now)


def add_pupils(
    class_id: int, pupils: Sequence[Pupil], now: int, listed_names: Sequence[str] = ()
) -> None:
    """New pupils, or some from other classes. The caller is editing the class.

    They are expected in its open contests, and get its open homework. A namesake gets a number.
    """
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
    known = {pupil for pupil in pupils if pupil.id}
    for pupil in sorted(known, key=lambda pupil: pupil.id):
        if pupil.name in names:
            taken = {*_classmates_keys(pupil.id), *(name_key(p.name) for p in (*present, *known))}
            rename_pupil(pupil, Names(taken).take(naming.without_number(pupil.name)), now)
        names.take(pupil.name)
    new = [pupil for pupil in pupils if pupil not in known]
    for pupil, code in zip(new, fresh_codes(len(new)), strict=True):
        pupil.name, pupil.code = names.take(pupil.name), code
    db.session.add_all(new)
    db.session.flush()
    for pupil, listed_name in zip(pupils, listed_names or [""] * len(pupils), strict=True):
        place = Membership(class_id=class_id, pupil_id=pupil.id, listed_name=listed_name)
        place.counts_from = now if pupil in known else None
        db.session.add(place)
    roll.assign(class_id, now)
    still_open = select(Contest.id).filter_by(class_id=class_id, finished_at=None)
    for contest_id in db.session.scalars(still_open.order_by(Contest.id)).all():
        with changing(contest_id, now) as contest:
            enrolment.enter_class(contest, now)


def edit_pupil(
    pupil_id: int, act: Act, name: str | None = None, time_percent: int | None = None
) -> None:
    """More time also reaches the finals in which they are entered."""
    with writing():
        pupil = _pupil(pupil_id)
        name = pupil.name if name is None else tidy_name(name, max_length=MAX_LISTED_NAME_LENGTH)
        if name != pupil.name:
            _refuse_namesake(name, Names(_classmates_keys(pupil_id)))
            rename_pupil(pupil, name, act.now)
        if time_percent is not None and time_percent != pupil.time_percent:
            set_time_percent(pupil, time_percent, act)


def set_time_percent(pupil: Pupil, percent: int, act: Act) -> None:
    """The caller is writing."""
    players.check_time_percent(percent)
    pupil.time_percent = percent
    for player in _in_open_contests(pupil):
        players.set_time_percent(player.contest_id, player.id, percent, act)


def rename_pupil(pupil: Pupil, name: str, now: int) -> None:
    """Open events follow, except those that they joined by a typed name. The caller is writing."""
    pupil.name = name
    is_listed = Contest.class_id.is_not(None) | Player.school_id.is_not(None)
    for player in _in_open_contests(pupil, is_listed):
        with changing(player.contest_id, now) as contest:
            others = select(Player.name_key).where(Player.id != player.id)
            others = others.filter_by(contest_id=contest.id, school_id=player.school_id)
            player.given_name = pupil.given_name
            naming.rename(contest, player, Names(db.session.scalars(others)).take(name))
    at_boards.rename(pupil)


def remove_pupils(class_id: int, pupil_ids: Sequence[int], now: int) -> None:
    """Its contests stop expecting them, and keep the results of those who came.

    Whoever is then in no class is deleted, and their card opens nothing.
    """
    with writing():
        places = delete(Membership).filter_by(class_id=class_id)
        db.session.execute(places.where(Membership.pupil_id.in_(pupil_ids)))
        gone = select(Pupil.id).where(Pupil.id.in_(pupil_ids))
        gone = gone.where(~exists().where(Membership.pupil_id == Pupil.id))
        here = Player.contest_id.in_(select(Contest.id).filter_by(class_id=class_id))
        theirs = Player.pupil_id.in_(gone) | (here & Player.pupil_id.in_(pupil_ids))
        touched = select(Player.contest_id).where(theirs).distinct().order_by(Player.contest_id)
        for contest_id in db.session.scalars(touched).all():
            with changing(contest_id, now) as contest:
                own = delete(Player).filter_by(contest_id=contest_id, school_id=None)
                db.session.execute(own.filter_by(status="expected").where(theirs))
                waiting = own if contest.started_at is None else own.filter_by(status="late")
                db.session.execute(waiting.where(Player.pupil_id.in_(gone)))
                cards.shut_out(contest_id, db.session.scalars(gone).all())
        for pupil in db.session.scalars(select(Pupil).where(Pupil.id.in_(gone))).all():
            codes = " ".join(cards.codes_ever_of(pupil))
            for table in (Player, Entrant):
                entries = update(table).filter_by(pupil_id=pupil.id)
                db.session.execute(entries.values(former_codes=codes))
        db.session.execute(delete(Pupil).where(Pupil.id.in_(db.session.scalars(gone).all())))


def dismiss(class_id: int, pupil_ids: Sequence[int], act: Act) -> None:
    """They have left. Without another class they lose their card, and are paired no more."""
    with writing():
        for pupil_id in pupil_ids:
            if is_left_in_archive(pupil_id, class_id) or not has_other_class(pupil_id, class_id):
                _see_off(_pupil(pupil_id), act)
        remove_pupils(class_id, pupil_ids, act.now)


def is_left_in_archive(pupil_id: int, class_id: int) -> bool:
    """Whether they are in other classes than this one, and all of those are archived."""
    others = select(SchoolClass.archived_at).join(Membership).filter_by(pupil_id=pupil_id)
    archived = db.session.scalars(others.where(SchoolClass.id != class_id)).all()
    return bool(archived) and None not in archived


def has_other_class(pupil_id: int, class_id: int) -> bool:
    others = select(Membership.id).filter_by(pupil_id=pupil_id)
    return db.session.scalar(others.where(Membership.class_id != class_id).limit(1)) is not None


def free_name(pupil_id: int, name: str) -> str:
    """With a number, if a classmate in any of their classes has it."""
    return Names(_classmates_keys(pupil_id)).take(name)


@contextmanager
def editing(class_id: int, now: int) -> Iterator[SchoolClass]:
    """One transaction on a class, which counts as using it."""
    with writing():
        school_class = required(db.session.get(SchoolClass, class_id))
        yield school_class
        school_class.used_at = now


def _pupil(pupil_id: int) -> Pupil:
    return required(db.session.get(Pupil, pupil_id))


def _see_off(pupil: Pupil, act: Act) -> None:
    """Withdrawn, not removed, so that a teacher who slipped can bring them back."""
    cards.reissue_for_pupil(pupil.id, pupil.code, act)
    for player in _in_open_contests(pupil):
        players.withdraw(player.contest_id, player.id, act)
        player.is_returning = False
    at_boards.withdraw(pupil)


def _refuse_if_cards_are_in_use(class_id: int) -> None:
    """Another teacher's paused event does not count, since only they could finish it."""
    teacher_id = db.session.scalar(select(SchoolClass.organiser_id).filter_by(id=class_id))
    elsewhere = select(Membership.pupil_id).where(Membership.class_id != class_id)
    theirs = select(Contest).join(Player).filter_by(status="playing")
    theirs = theirs.where(Player.pupil_id.in_(pupil_ids_of(class_id).except_(elsewhere)))
    for contest in db.session.scalars(theirs.where(Contest.finished_at.is_(None))).unique():
        is_own = contest.class_id == class_id or contest.organiser_id == teacher_id
        if contest.is_running and (is_own or not contest.is_paused):
            raise UserError(CARDS_IN_USE, contest=contest.name)


def _in_open_contests(pupil: Pupil, *such_as: ColumnElement[bool]) -> Sequence[Player]:
    entries = select(Player).filter_by(pupil_id=pupil.id).join(Contest)
    still_open = entries.filter_by(finished_at=None).where(*such_as)
    return db.session.scalars(still_open.order_by(Contest.id)).all()


def _classmates_keys(pupil_id: int) -> list[str]:
    """In the classes that are not archived."""
    theirs = select(Membership.class_id).filter_by(pupil_id=pupil_id).join(SchoolClass)
    theirs = theirs.filter_by(archived_at=None).correlate(None)
    others = select(Pupil.name).join(Membership).where(Membership.class_id.in_(theirs))
    return [name_key(name) for name in db.session.scalars(others.where(Pupil.id != pupil_id))]


def _refuse_namesake(name: str, taken: Names) -> None:
    if name in taken:
        raise FieldError("name", N_("The name %(name)s is already taken."), name=name)
