"""The codes that people type, and the keys in secret links. A code's length tells its kind."""

import secrets

from sqlalchemy import select
from sqlalchemy.orm import InstrumentedAttribute

from puzzleswiss.messages import N_, Message
from puzzleswiss.models.base import db
from puzzleswiss.services.typed_text import plain_digits

# Nothing that a child could mistake (0 O Q D, 1 I L, 2 Z, 5 S, 6 G, 8 B, U V), and no vowels,
# so that a code never spells a word.
ALPHABET = "CFHJKMNPRTWX3479"
CONTEST_CODE_LENGTH = 6
PLAYER_CODE_LENGTH = 9
GROUP_LENGTH = 3
# A child with a Cyrillic keyboard types the letter that looks the same.
LOOKALIKES = str.maketrans("СНКМРТХЗ", "CHKMPTX3")
UNKNOWN_CODE = Message(N_("We do not know that code. Look again at each letter."))


def unused_code(column: InstrumentedAttribute[str], length: int) -> str:
    while True:
        code = "".join(secrets.choice(ALPHABET) for _ in range(length))
        if db.session.scalar(select(column).where(column == code)) is None:
            return code


def new_key() -> str:
    return secrets.token_urlsafe(16)


def read_code(typed: str) -> str:
    """A code as stored, whatever the case, spacing and digits in which it was typed."""
    return "".join(filter(str.isalnum, plain_digits(typed[:100]).upper().translate(LOOKALIKES)))


def spaced(code: str) -> str:
    return " ".join(code[at : at + GROUP_LENGTH] for at in range(0, len(code), GROUP_LENGTH))
