"""Telling a name from other text, and its given half from its family half."""

import re
from itertools import takewhile

from puzzleswiss.rosters import vocabulary as terms
from puzzleswiss.rosters.table import Row, filled

CHESS_TITLE = re.compile("W?[GIFC]M")
YEAR = re.compile(r"\b(?:19|20|٢٠)\d\d\b")
_LIST_MARK = re.compile(r"^(?:\d+\s*[.):-]\s*|\d+\s+|[-–—*•·▪◦●☐]\s*)(?=[^\W\d])")
_ADDRESS = re.compile(r"[<(]?[^\s<(]+@\S+")
_MEETING_TAG = re.compile(r"\((?:guest|external|unverified|gast|extern|invité)\)", re.IGNORECASE)
_CLASS_CODE = re.compile(r"\d{1,2}(?:[ ./°º-]{0,2}[^\W\d]{1,4}(?: \w|\d)?)|[^\W\d]{1,3}\d{1,2}\w?")
_CLASS_WORDS = terms.CLASS | terms.GROUP | terms.YEAR | {"klassenliste", "класу", "класса"}
_EAST_ASIAN_CLASS = re.compile(
    r"[\d一二三四五六七八九] ?(?:年[级級]?|학년) ?\(?[\dA-Z一二三四五六七八九十]{1,2}\)? ?[班組반]"
)
_EAST_ASIAN = re.compile("[\u3005\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+")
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
    return is_word and terms.fold(name) not in terms.SEX and not re.search(r"[\d:/_=]", name)


def looks_like_class(cell: str) -> bool:
    return bool(_CLASS_CODE.fullmatch(cell) or class_in_title(cell))


def class_of_row(row: Row, may_have_more: bool = False) -> str | None:
    """The class that a row names, if it is a title such as "Class 5B" or "Class: | 5B"."""
    cells = filled(row)
    if terms.fold(cells[0]) in _CLASS_WORDS:
        return class_in_title(" ".join(cells[:2]))
    return class_in_title(cells[0]) if may_have_more or len(cells) == 1 else None


def class_in_title(text: str) -> str | None:
    """The "5B" of "Class 5B", and the "4. Sınıf A" of "4. Sınıf / A Şubesi Listesi"."""
    if found := _EAST_ASIAN_CLASS.search(text):
        return found[0]
    if not re.search(r"\d", text):
        return None
    words = ["", *re.sub(r"[:,()]|\s(?:[/–-]|de)\s", " ", text).split(), ""]
    if terms.fold(words[1]) in terms.SUMMARY - _CLASS_WORDS:
        return None
    for at in range(1, len(words) - 1):
        before, word, after = words[at - 1 : at + 2]
        if terms.fold(word) not in _CLASS_WORDS:
            continue
        # "3. Rang Li" is a child in a numbered list.
        if re.fullmatch(r"\d\d?\.?", before) or _CLASS_CODE.fullmatch(before):
            if len(after) == 1:
                return f"{before} {word} {after}"
            if at > 2 or _ends_class(after) or terms.fold(after) in terms.TITLE:
                return f"{before} {word}"
        if _CLASS_CODE.fullmatch(after):
            return after
        if re.fullmatch(r"\d\d?", after):
            rest = list(takewhile(lambda each: not _ends_class(each), words[at + 2 : at + 4]))
            return " ".join([word, after, *rest]) if rest else after
    return None


def _ends_class(word: str) -> bool:
    return not word or bool(YEAR.search(word)) or terms.fold(word) in terms.TITLE - _CLASS_WORDS


def split_class(name: str) -> tuple[str, str | None]:
    """Take the class off "Tom Berg 4C", which is how a row copied from a PDF arrives."""
    rest, _, last = name.rpartition(" ")
    return (rest, last) if " " in rest and _CLASS_CODE.fullmatch(last) else (name, None)


def looks_like_title(text: str) -> bool:
    """Whether this is a title, total or footnote. "Player 1" and "Anna List" are names."""
    words = terms.words_of(text)
    if not words or words[0] in terms.SUMMARY or ":" in text or text.startswith(("#", "//")):
        return True
    if words[0].isdecimal() or YEAR.search(text):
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


def soften_capitals(family: str, is_turkish: bool) -> str:
    """Turn "O'NEILL" into "O'Neill". A name that has small letters is left as it is."""
    if not family.isupper():
        return family
    if is_turkish:  # where I is the capital of ı
        family = re.sub(r"(?<=\w)I", "ı", family)
    softened = family.title().replace("i\N{COMBINING DOT ABOVE}", "i")
    return re.sub(r"\bMc(\w)", lambda match: f"Mc{match[1].upper()}", softened)


def looks_turkish(text: str) -> bool:
    """Romanian has an ş too."""
    has_s = re.search("[şŞ]", text) and not re.search("[ăĂţŢțȚ]", text)
    return bool(has_s or re.search("[ıİğĞ]|(?i:soyad)", text))


def whole_name(given: str, family: str) -> str:
    if _EAST_ASIAN.fullmatch(given + family):
        return f"{family}{' ' * (len(family) > 1)}{given}".strip()
    return f"{given} {family}".strip()


def _leading_capitals(words: list[str]) -> list[str]:
    return list(takewhile(str.isupper, words))


def other_half(name: str, half: str) -> str:
    """The rest of a name that starts or ends with this half of it."""
    gap = "" if half[0] >= "\u2e80" else r"[\s,]+"  # East Asian names need no space
    rest, found = re.subn(f"(?i)^{re.escape(half)}{gap}|{gap}{re.escape(half)}$", "", name, count=1)
    return rest.strip() if found else ""
