"""Organisers' accounts, and the invitations that make them."""

import hashlib

from sqlalchemy import delete, select
from werkzeug.security import check_password_hash, generate_password_hash

from puzzleswiss.config import DAY_MS
from puzzleswiss.messages import N_, Nn_
from puzzleswiss.models.base import db, writing
from puzzleswiss.models.organiser import Invitation, Organiser, SignIn
from puzzleswiss.services.codes import new_key
from puzzleswiss.services.errors import FieldError, NotFound
from puzzleswiss.services.people.hashing import in_turn
from puzzleswiss.services.runtime import runtime
from puzzleswiss.services.typed_text import name_key, tidy_name

MIN_PASSWORD_LENGTH = 8
MAX_PASSWORD_LENGTH = 200
INVITATION_DAYS = 7
#: One more ends the oldest, so that those never signed out do not pile up.
MAX_SIGN_INS = 50


def has_organisers() -> bool:
    return db.session.scalar(select(Organiser.id).limit(1)) is not None


def organisers() -> list[Organiser]:
    return list(db.session.scalars(select(Organiser).order_by(Organiser.name_key)))


def by_name(name: str) -> Organiser | None:
    return db.session.scalar(select(Organiser).filter_by(name_key=name_key(name)))


def by_session_key(key: str) -> Organiser | None:
    return db.session.scalar(select(Organiser).join(SignIn).filter_by(key_hash=token_hash(key)))


def sign_in(organiser_id: int) -> str:
    """The key for a browser's cookie."""
    key = new_key()
    with writing():
        db.session.add(SignIn(organiser_id=organiser_id, key_hash=token_hash(key)))
        own = select(SignIn.id).filter_by(organiser_id=organiser_id).order_by(SignIn.id.desc())
        db.session.execute(delete(SignIn).where(SignIn.id.in_(own.offset(MAX_SIGN_INS))))
    return key


def sign_out(key: str) -> None:
    with writing():
        db.session.execute(delete(SignIn).filter_by(key_hash=token_hash(key)))


def first_account_token() -> str:
    """Makes the owner's account, and only while there is none. Every process knows the same."""
    return token_hash("first account " + runtime().config.secret_key)[:24]


def invite(now: int) -> str:
    token = new_key()
    with writing():
        db.session.execute(delete(Invitation).where(Invitation.expires_at <= now))
        expires_at = now + INVITATION_DAYS * DAY_MS
        db.session.add(Invitation(token_hash=token_hash(token), expires_at=expires_at))
    return token


def is_invited(token: str, now: int) -> bool:
    if not has_organisers():
        return token_hash(token) == token_hash(first_account_token())
    unused = select(Invitation.id).filter_by(token_hash=token_hash(token))
    return db.session.scalar(unused.where(Invitation.expires_at > now)) is not None


def accept_invitation(token: str, name: str, password: str, now: int) -> Organiser:
    password_hash = hash_password(password)
    with writing():
        if not is_invited(token, now):
            raise NotFound
        if has_organisers():
            used = delete(Invitation).filter_by(token_hash=token_hash(token))
            if db.session.scalar(used.returning(Invitation.id)) is None:
                raise NotFound  # another request used it first
        return add_organiser(name, password_hash, now)


def add_organiser(name: str, password_hash: str, now: int) -> Organiser:
    name = tidy_name(name)
    with writing():
        if by_name(name):
            raise FieldError("name", N_("That name is taken. Please choose another."))
        organiser = Organiser(
            name=name,
            name_key=name_key(name),
            password_hash=password_hash,
            is_owner=not has_organisers(),
            created_at=now,
        )
        db.session.add(organiser)
    return organiser


def authenticate(name: str, password: str) -> Organiser | None:
    organiser = by_name(name)
    if organiser is None or len(password) > MAX_PASSWORD_LENGTH:
        return None
    is_right = in_turn(check_password_hash, organiser.password_hash, password)
    return organiser if is_right else None


def set_password(organiser: Organiser, password: str) -> None:
    replace_password(organiser, hash_password(password))


def replace_password(organiser: Organiser, password_hash: str) -> None:
    """Also signs the organiser out everywhere, and voids a link that would reset it."""
    with writing():
        organiser.password_hash = password_hash
        organiser.reset_hash = organiser.reset_expires_at = None
        db.session.execute(delete(SignIn).filter_by(organiser_id=organiser.id))


def hash_password(password: str) -> str:
    if not MIN_PASSWORD_LENGTH <= len(password) <= MAX_PASSWORD_LENGTH:
        raise FieldError(
            "password",
            Nn_(
                "A password needs %(least)d to %(num)d character.",
                "A password needs %(least)d to %(num)d characters.",
            ),
            least=MIN_PASSWORD_LENGTH,
            num=MAX_PASSWORD_LENGTH,
        )
    return in_turn(generate_password_hash, password)


def token_hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
