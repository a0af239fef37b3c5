"""What the teacher's pages and forms call a puzzle."""

from functools import lru_cache

from flask import g
from flask_babel import gettext as _

from puzzleswiss.aside import aside_if
from puzzleswiss.genres import ALL_GENRES, GENRES, AgeGroup, estimate
from puzzleswiss.genres.kinds import PuzzleKind
from puzzleswiss.genres.plan import PuzzlePlan
from puzzleswiss.models.bank import BankItem
from puzzleswiss.web.formatting import LEVEL_NAMES
from puzzleswiss.web.language import say

#: An imported puzzle can be slow to rate. A page then shows it without a time.
SECONDS_TO_RATE, SECONDS_FOR_A_PAGE = 0.3, 1.5
#: Once a page has spent this long, the rest are rated aside.
SECONDS_HERE = 0.05


def kind_name(genre: str, size: int, level: str | None) -> str:
    if genre not in GENRES:
        return say(ALL_GENRES[genre].name)
    parts = [say(GENRES[genre].name), f"{size}×{size}"]
    return " · ".join([*parts, say(LEVEL_NAMES[level])] if level else parts)


def usual_time(kind: PuzzleKind, age: AgeGroup) -> str:
    return say(estimate.about(estimate.typical_seconds(kind), age))


def time_of(genre_key: str, text: str, age: AgeGroup = PuzzlePlan.age) -> str:
    """Such as "about 3 minutes", or nothing."""
    if g.setdefault("spent_rating", 0) > SECONDS_FOR_A_PAGE:
        return ""
    seconds = _seconds(genre_key, text)
    return "" if seconds is None else say(estimate.about(seconds, age))


@lru_cache(maxsize=1024)
def _seconds(genre_key: str, text: str) -> float | None:
    genre = GENRES.get(genre_key)
    if not (genre and text and genre.offers):
        return None
    is_slow = g.spent_rating > SECONDS_HERE
    seconds, spent = aside_if(is_slow, estimate.within, SECONDS_TO_RATE, genre_key, text)
    g.spent_rating += spent
    return seconds


def item_title(item: BankItem) -> str:
    place = _("Line %(line)d", line=item.line) if item.line else ""
    return " · ".join(filter(None, [item.title, place]))


def item_name(item: BankItem) -> str:
    """Its title, then what it is."""
    level = say(LEVEL_NAMES[item.level]) if item.level else ""
    what = [say(ALL_GENRES[item.genre].name), item.shape, level]
    return " · ".join(filter(None, [item_title(item), *what]))
