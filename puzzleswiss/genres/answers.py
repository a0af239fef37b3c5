"""Whether a typed answer is an accepted one. Case and spaces are forgiven; numbers have values."""

import re
import unicodedata
from fractions import Fraction

MAX_ANSWER_LENGTH = 100

#: A number with the words after it, such as a unit, or else None and all the words.
Meaning = tuple[Fraction | None, str]

_ALIKE = {"-": "−–—‐‑", "/": "⁄∕", ".": "٫", ",": "،", "'": "٬’‘ʼ´`", '"': "“”„", "": "ـ"}
_SAME_MARKS = {ord(mark): plain for plain, marks in _ALIKE.items() for mark in marks}
_POWER = re.compile("[⁻⁰¹²³⁴-⁹]+")
_FRACTION_SIGN = re.compile("[¼-¾⅐-⅞]")
_NUMBER = re.compile(r"([-+]?) ?([\d.,'/ ]*\d)(\D*)")
_FRACTION = re.compile(r"(?:(\d+) )?(\d+) ?/ ?(0*[1-9]\d*)")
_DECIMAL = re.compile(r"\d*[.,]?\d+")
_GROUPED = re.compile(r"([1-9]\d{0,2}([.,'])(?:\d{2,3}\2)*\d{3})(?:(?!\2)[.,](\d+))?")


def is_accepted(typed: str, accepted: str, thousands: str) -> bool:
    """A pupil's 1,500 may mean either number. The teacher's is read by their ``thousands`` mark."""
    return meaning(accepted, thousands) in (meaning(typed, ","), meaning(typed, "."))


def meaning(answer: str, thousands: str) -> Meaning:
    """Equal for answers that say the same."""
    text = _plain(answer[:MAX_ANSWER_LENGTH])
    number = _NUMBER.fullmatch(text)
    if number and (value := _value(number[2], thousands)) is not None:
        return -value if number[1] == "-" else value, number[3].replace(" ", "")
    return None, text.replace(" ", "")


def _plain(answer: str) -> str:
    # Normalising alone would turn 2² into 22, and 1½ into 11/2.
    text = _FRACTION_SIGN.sub(r" \g<0>", _POWER.sub(r"^\g<0>", answer.translate(_SAME_MARKS)))
    text = unicodedata.normalize("NFKC", text).casefold().replace("i\u0307", "i")
    seen = (str(unicodedata.decimal(c, c)) for c in text if unicodedata.category(c) != "Cf")
    text = " ".join("".join(seen).translate(_SAME_MARKS).split())
    return text.removesuffix(".").strip()


def _value(digits: str, thousands: str) -> Fraction | None:
    if fraction := _FRACTION.fullmatch(digits):
        return int(fraction[1] or 0) + Fraction(int(fraction[2]), int(fraction[3]))
    digits = digits.replace(" ", "")
    is_decimal, grouped = _DECIMAL.fullmatch(digits), _GROUPED.fullmatch(digits)
    if grouped and (grouped[2] == thousands or not is_decimal):
        return Fraction(f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}")
    return Fraction(digits.replace(",", ".")) if is_decimal else None
