"""What the teacher's pages and forms call a puzzle."""

import time
from functools import lru_cache

from flask import g
from flask_babel import gettext as _

from puzzleswiss.genres import ALL_GENRES, GENRES, AgeGroup, estimate
from puzzleswiss.genres.kinds import PuzzleKind
from puzzleswiss.genres.plan import PuzzlePlan
from puzzleswiss.genres.solver import Budget, OutOfBudget
from puzzleswiss.models.bank import BankItem
from puzzleswiss.web.formatting import LEVEL_NAMES
from puzzleswiss.web.language import say

#: An imported puzzle can be slow to rate. A page then shows it without a time.
SECONDS_TO_RATE, SECONDS_FOR_A_PAGE = 0.3, 1.5


def kind_name(genre: str, size: int, level: str | None) -> str:
    if genre not in GENRES:
        return say(ALL_GENRES[genre].name)
    parts = [say(GENRES[genre].name), f"{size}×{size}"]
    return " · ".join([*parts, say(LEVEL_NAMES[level])] if level else parts)


def usual_time(kind: PuzzleKind, age: AgeGroup) -> str:
    return say(estimate.about(estimate.typical_seconds(kind), age))


def time_of(genre_key: str, text: str, age: AgeGroup = PuzzlePlan.age) -> str:
    """Such as "about 3 minutes", or nothing."""
    if time.thread_time() > g.setdefault("stop_rating", time.thread_time() + SECONDS_FOR_A_PAGE):
        return ""
    seconds = _seconds(genre_key, text)
    return "" if seconds is None else say(estimate.about(seconds, age))


@lru_cache(maxsize=1024)
def _seconds(genre_key: str, text: str) -> float | None:
    genre = GENRES.get(genre_key)
    if not (genre and text and genre.offers):
        return None
    give_up = time.thread_time() + SECONDS_TO_RATE
    budget = Budget(expired=lambda: time.thread_time() > give_up)
    try:
        return estimate.seconds(genre, genre.parse(text), budget)
    except OutOfBudget:
        return None


def item_title(item: BankItem) -> str:
    place = _("Line %(line)d", line=item.line) if item.line else ""
    return " · ".join(filter(None, [item.title, place]))


def item_name(item: BankItem) -> str:
    """Its title, then what it is."""
    level = say(LEVEL_NAMES[item.level]) if item.level else ""
    what = [say(ALL_GENRES[item.genre].name), item.shape, level]
    return " · ".join(filter(None, [item_title(item), *what]))
