"""Tidying the short texts that people type."""

import unicodedata

from puzzleswiss.messages import N_, Nn_
from puzzleswiss.services.errors import FieldError

MAX_NAME_LENGTH = 60
#: A list's longest name, and what tells it from a namesake's.
MAX_LISTED_NAME_LENGTH = 110
# Persian and Indic words and joined emoji need these. Other unseen characters could disguise a
# name or turn round the text beside it.
JOINERS = "\u200c\u200d"
BLANK_LETTERS = "\u115f\u1160\u2800\u3164\uffa0"
#: What Unicode does not split into a plain letter and an accent.
UNACCENTED = str.maketrans(
    dict(zip("øłđðħıىة", "olddhiيه", strict=True)) | {"æ": "ae", "œ": "oe", "-": " ", "ʼ": ""}
)


def tidy(typed: str) -> str:
    """One line of visible text, with single spaces."""
    kept = "".join(
        char
        for char in unicodedata.normalize("NFC", typed)
        if char.isspace()
        or char in JOINERS
        or not (unicodedata.category(char) in ("Cc", "Cf", "Cs") or char in BLANK_LETTERS)
    )
    return " ".join(kept.split()).strip(JOINERS + " ")


def plain_digits(typed: str) -> str:
    """Tidy text whose digits, in whatever script they were typed, are 0 to 9."""
    text = unicodedata.normalize("NFKC", tidy(typed))
    return "".join(str(unicodedata.decimal(char, char)) for char in text)


def tidy_line(typed: str, field: str, max_length: int) -> str:
    line = tidy(typed)
    if len(line) > max_length:
        fault = Nn_(
            "That is too long. Use at most %(num)d letter.",
            "That is too long. Use at most %(num)d letters.",
        )
        raise FieldError(field, fault, num=max_length)
    return line


def tidy_name(typed: str, field: str = "name", max_length: int = MAX_NAME_LENGTH) -> str:
    if not (name := tidy_line(typed, field, max_length)):
        raise FieldError(field, N_("Please type a name."))
    return name


def name_key(name: str) -> str:
    """Equal for names that people would take to be the same."""
    folded = unicodedata.normalize("NFKC", tidy(name)).casefold()
    return "".join(char for char in folded if char not in JOINERS)


def is_found(query: str, text: str) -> bool:
    """For every search: each word typed is in the text, whatever its accents or punctuation."""
    plain = _plain_letters(text)
    return all(word in plain for word in _plain_letters(query).split())


def _plain_letters(text: str) -> str:
    parts = unicodedata.normalize("NFKD", name_key(text)).translate(UNACCENTED)
    kept = (c for c in parts if not unicodedata.combining(c) and unicodedata.category(c)[0] != "P")
    return unicodedata.normalize("NFC", "".join(kept))
