"""The browsers in which a pupil has given their card."""

from typing import Any, NamedTuple

from sqlalchemy import bindparam, delete, select, update

from puzzleswiss.models.base import db, writing
from puzzleswiss.models.school_class import Pupil, PupilSignIn
from puzzleswiss.services.codes import new_key
from puzzleswiss.services.contests import cards
from puzzleswiss.services.errors import required
from puzzleswiss.services.people.accounts import token_hash
from puzzleswiss.services.runtime import runtime

MAX_SIGN_INS = 20
#: After a school day the pupil's pages ask for the card again, since devices change hands.
FRESH_MS = 12 * 3_600_000

_COLUMNS: list[Any] = [PupilSignIn.pupil_id, PupilSignIn.signed_in_at]
_BY_KEY = select(*_COLUMNS).where(PupilSignIn.key_hash == bindparam("key"))


class SignedIn(NamedTuple):
    pupil_id: int
    at: int

    def is_stale(self, now: int) -> bool:
        return now - self.at > FRESH_MS


def by_key(key: str) -> SignedIn | None:
    row = runtime().direct.first(_BY_KEY, {"key": token_hash(key)})
    return SignedIn(*row) if row else None


def pupil_of(signed_in: SignedIn) -> Pupil | None:
    return db.session.get(Pupil, signed_in.pupil_id)


def sign_in(code: str, old_key: str, now: int) -> str:
    """The key for a browser's cookie. Whoever else was signed in there is signed out."""
    with writing():
        pupil = required(cards.holder_of(code))  # replaced a moment ago
        own = select(PupilSignIn).filter_by(pupil_id=pupil.id)
        if again := db.session.scalar(own.filter_by(key_hash=token_hash(old_key))):
            again.signed_in_at = now
            return old_key
        sign_out(old_key)
        key = new_key()
        db.session.add(PupilSignIn(pupil_id=pupil.id, key_hash=token_hash(key), signed_in_at=now))
        ids = own.with_only_columns(PupilSignIn.id).order_by(PupilSignIn.id.desc())
        db.session.execute(delete(PupilSignIn).where(PupilSignIn.id.in_(ids.offset(MAX_SIGN_INS))))
    return key


def note_contest(key: str, contest_id: int) -> None:
    with writing():
        own = update(PupilSignIn).filter_by(key_hash=token_hash(key))
        db.session.execute(own.values(contest_id=contest_id))


def sign_out(key: str) -> None:
    with writing():
        db.session.execute(delete(PupilSignIn).filter_by(key_hash=token_hash(key)))
