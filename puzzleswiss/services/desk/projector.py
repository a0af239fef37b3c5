"""Finding the contest that a classroom computer is to show."""

from hashlib import blake2b

from sqlalchemy import or_, select

from puzzleswiss.config import DAY_MS
from puzzleswiss.models.base import db
from puzzleswiss.models.contest import Contest
from puzzleswiss.services.codes import ALPHABET
from puzzleswiss.services.errors import required

PROJECTOR_CODE_LENGTH = 8
CODE_OUTLASTS_CONTEST_MS = DAY_MS


def code_for(projector_key: str) -> str:
    """A short stand-in for the key, to type where a link cannot be pasted."""
    digest = blake2b(projector_key.encode(), digest_size=PROJECTOR_CODE_LENGTH).digest()
    return "".join(ALPHABET[byte % len(ALPHABET)] for byte in digest)


def by_code(code: str, now: int) -> Contest | None:
    is_current = or_(
        Contest.finished_at.is_(None), Contest.finished_at > now - CODE_OUTLASTS_CONTEST_MS
    )
    keys = db.session.scalars(select(Contest.projector_key).where(is_current))
    key = next((key for key in keys.all() if code_for(key) == code), None)
    return None if key is None else by_key(key)


def by_key(projector_key: str) -> Contest:
    return required(db.session.scalar(select(Contest).filter_by(projector_key=projector_key)))
