"""What an owner does to teachers' accounts."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import delete, func, select, update

from puzzleswiss.config import DAY_MS
from puzzleswiss.messages import N_, UserError
from puzzleswiss.models.bank import BankItem
from puzzleswiss.models.base import db, writing
from puzzleswiss.models.board import BoardTournament
from puzzleswiss.models.contest import Contest
from puzzleswiss.models.final import Final, School
from puzzleswiss.models.organiser import Invitation, Organiser, SignIn
from puzzleswiss.models.school_class import CoTeacher, SchoolClass
from puzzleswiss.services import access
from puzzleswiss.services.codes import new_key
from puzzleswiss.services.errors import NotFound, required
from puzzleswiss.services.people import accounts, classes, sharing
from puzzleswiss.services.typed_text import MAX_NAME_LENGTH, name_key

RESET_DAYS = 2


def set_owner(by_id: int, teacher_id: int, is_owner: bool) -> None:
    with _managing(by_id, teacher_id) as teacher:
        if teacher.is_owner and not is_owner:
            _dismiss(teacher)
        teacher.is_owner = is_owner


def make_reset_link(by_id: int, teacher_id: int, now: int) -> str:
    """Its token. An earlier link stops working."""
    token = new_key()
    with _managing(by_id, teacher_id) as teacher:
        if teacher_id == by_id:  # or an open laptop would be enough to take the account
            raise NotFound
        teacher.reset_hash = accounts.token_hash(token)
        teacher.reset_expires_at = now + RESET_DAYS * DAY_MS
    return token


def by_reset_token(token: str, now: int) -> Organiser | None:
    holder = select(Organiser).filter_by(reset_hash=accounts.token_hash(token))
    return db.session.scalar(holder.where(Organiser.reset_expires_at > now))


def reset_password(token: str, password: str, now: int) -> Organiser:
    password_hash = accounts.hash_password(password)
    with writing():
        _take_turn()
        teacher = required(by_reset_token(token, now))
        accounts.replace_password(teacher, password_hash)
    return teacher


def holdings(teacher_id: int) -> dict[str, int]:
    """How much a teacher keeps, by table."""
    return {
        kind.__tablename__: db.session.scalars(
            select(func.count(kind.id)).where(access.may(teacher_id, "keep", kind))
        ).one()
        for kind in (SchoolClass, Contest, Final, School, BoardTournament, BankItem)
    }


def close(by_id: int, teacher_id: int, heir_id: int) -> None:
    """All that the teacher keeps goes to the heir. Classes shared with them stay as they are."""
    with _managing(by_id, teacher_id) as teacher:
        if teacher_id in (by_id, heir_id):
            raise NotFound
        sharing.colleague(heir_id)
        if teacher.is_owner:
            _dismiss(teacher)
        shared = select(CoTeacher.class_id).filter_by(organiser_id=teacher_id)
        for class_id in db.session.scalars(shared).all():
            sharing.withdraw(teacher_id, class_id, teacher_id)
        _tell_classes_apart(teacher, heir_id)
        kept = select(SchoolClass.id).where(access.may(teacher_id, "keep", SchoolClass))
        places = delete(CoTeacher).filter_by(organiser_id=heir_id)
        db.session.execute(places.where(CoTeacher.class_id.in_(kept)))
        db.session.execute(delete(SignIn).filter_by(organiser_id=teacher_id))
        for kind in (SchoolClass, Contest, Final, BoardTournament):
            sharing.give(kind, access.may(teacher_id, "keep", kind), heir_id)
        # The rest goes by the schema, so that a new table cannot be deleted with the account.
        for table in db.metadata.sorted_tables:
            for key in table.foreign_keys:
                if key.target_fullname == "organiser.id":
                    theirs = update(table).where(key.parent == teacher_id)
                    db.session.execute(theirs.values({key.parent: heir_id}))
        db.session.delete(teacher)


def _tell_classes_apart(teacher: Organiser, heir_id: int) -> None:
    """A list is imported into the class of its name, so the heir must not get two alike."""
    heirs = {each for each, _ in classes.owned_by(heir_id)}
    for coming in [each for each, _ in classes.owned_by(teacher.id) if each not in heirs]:
        taken = {name_key(each.name) for each in heirs if each.school == coming.school}
        name, tries = coming.name, 0
        while name_key(coming.name) in taken:
            tries += 1
            mark = f" ({teacher.name[:20]}{f' {tries}' if tries > 1 else ''})"
            coming.name = name[: MAX_NAME_LENGTH - len(mark)] + mark
        heirs.add(coming)


def _dismiss(owner: Organiser) -> None:
    """Unused links are void, since the owner who goes may have kept one."""
    if not any(each.is_owner and each is not owner for each in accounts.organisers()):
        raise UserError(N_("The server needs an owner. Make another teacher an owner first."))
    db.session.execute(delete(Invitation))
    db.session.execute(update(Organiser).values(reset_hash=None, reset_expires_at=None))


@contextmanager
def _managing(by_id: int, teacher_id: int) -> Iterator[Organiser]:
    with writing():
        _take_turn()
        yield access.get(by_id, "manage", Organiser, teacher_id)


def _take_turn() -> None:
    """Or two owners could dismiss each other at once, or one link be used twice."""
    db.session.execute(select(Organiser.id).order_by(Organiser.id).with_for_update())
