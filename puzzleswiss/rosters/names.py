"""Telling a name from other text, and its given half from its family half."""

import re
from itertools import takewhile

from puzzleswiss.rosters import vocabulary as terms

_LIST_MARK = re.compile(r"^(?:\d+\s*[.):-]\s*|\d+\s+|[-–—*•·▪◦●☐]\s*)(?=[^\W\d])")
_ADDRESS = re.compile(r"[<(]?[^\s<(]+@\S+")
_MEETING_TAG = re.compile(r"\((?:guest|external|unverified|gast|extern|invité)\)", re.IGNORECASE)
_CLASS_CODE = re.compile(r"\d{1,2}(?:[ ./°º-]{0,2}[^\W\d]{1,4}(?: \w|\d)?)|[^\W\d]{1,3}\d{1,2}\w?")
_SUFFIXES = {"jr", "sr", "ii", "iii", "iv"}


def clean(cell: str) -> str:
    """Take away list numbers, bullets, e-mail addresses and stray punctuation."""
    text = _MEETING_TAG.sub("", _ADDRESS.sub("", cell) if "@" in cell else cell)
    text = " ".join(_LIST_MARK.sub("", text).split()).strip(" ,;")
    if len(text) > 2 and text[0] + text[-1] in {'""', "''", "“”"}:
        text = text[1:-1]
    is_blank = text.upper() in {"N/A", "#N/A", "#REF!", "#VALUE!", "#NAME?"}
    return text if not is_blank and any(map(str.isalpha, text)) else ""


def looks_like_name(cell: str) -> bool:
    name = clean(cell)
    is_word = len(name) > 1 or not name.isascii()
    return is_word and not re.search(r"[\d:/_=]", name)


def looks_like_class(cell: str) -> bool:
    return bool(_CLASS_CODE.fullmatch(cell) or class_in_title(cell))


def class_in_title(text: str) -> str | None:
    """The "5B" of "Class 5B"."""
    label, _, code = text.replace(":", " ").strip().partition(" ")
    code = code.strip()
    is_code = code.isdecimal() or _CLASS_CODE.fullmatch(code)
    return code if is_code and terms.fold(label) in terms.CLASS | terms.YEAR else None


def split_class(name: str) -> tuple[str, str | None]:
    """Take the class off "Tom Berg 4C", which is how a row copied from a PDF arrives."""
    rest, _, last = name.rpartition(" ")
    return (rest, last) if " " in rest and _CLASS_CODE.fullmatch(last) else (name, None)


def looks_like_title(text: str) -> bool:
    """Whether this is a title, total or footnote. "Player 1" and "Anna List" are names."""
    words = terms.words_of(text)
    if not words or words[0] in terms.SUMMARY or ":" in text or text.startswith(("#", "//")):
        return True
    if words[0].isdecimal() or re.search(r"\b(?:19|20|٢٠)\d\d\b", text):
        return True
    clues = sum(word in terms.TITLE for word in words)
    return clues >= 2 or (clues == 1 and (len(words) > 4 or any(map(str.isdecimal, text))))


def leads_with_capitals(name: str) -> bool:
    """As in "DE LA RIVE Anne-Zoé". Initials, as in "AJ Smith", are too short to count."""
    family = _leading_capitals(name.split())
    return len(family) < len(name.split()) and sum(map(str.isalpha, "".join(family))) > 2


def split_name(name: str, family_first: bool) -> tuple[str, str] | None:
    """The given and family names, if the way that the name is written shows them."""
    family, comma, given = (part.strip() for part in name.partition(","))
    if comma and terms.fold(given) not in _SUFFIXES:
        return given, family
    words = name.split()
    if family_first:
        cut = len(_leading_capitals(words))
        if not 0 < cut < len(words):
            cut = 1 if len(words) == 2 else 0
        return (" ".join(words[cut:]), " ".join(words[:cut])) if cut else None
    cut = len(words) - len(_leading_capitals(words[::-1]))
    if cut > 0 and sum(map(str.isalpha, "".join(words[cut:]))) > 3:
        return " ".join(words[:cut]), " ".join(words[cut:])
    return None


def soften_capitals(family: str) -> str:
    """Turn "O'NEILL" into "O'Neill". A name that has small letters is left as it is."""
    if not family.isupper():
        return family
    softened = family.title().replace("i\N{COMBINING DOT ABOVE}", "i")
    return re.sub(r"\bMc(\w)", lambda match: f"Mc{match[1].upper()}", softened)


def _leading_capitals(words: list[str]) -> list[str]:
    return list(takewhile(str.isupper, words))
