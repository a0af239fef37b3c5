"""The techniques at which pupils get stuck: the next step on a grid that they could not finish."""

from collections import defaultdict
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

from sqlalchemy import func, select

from puzzleswiss.genres import GENRES, LEVELS, hints
from puzzleswiss.messages import N_
from puzzleswiss.models.attempt import Attempt
from puzzleswiss.models.base import db
from puzzleswiss.models.contest import Puzzle
from puzzleswiss.services.attempts import levels

#: Each grid has to be solved again, so only the newest are looked at.
MOST_GRIDS = 100
MISTAKE = N_("Finding a mistake")


class Snag(NamedTuple):
    genre: str
    technique: str
    pupil_ids: set[int]


def snags(pupil_ids: Collection[int], since: int, until: int) -> list[Snag]:
    """From the last hint on a puzzle, or else work left unfinished. The commonest first."""
    entries = func.coalesce(Attempt.hinted_entries, Attempt.entries)
    # An untouched grid may never have been looked at.
    gave_up = Attempt.solve_ms.is_(None) & (Attempt.entries != "")
    grids = select(
        levels.OWNER, Puzzle.genre, Puzzle.text, Attempt.copy_number, entries
    ).select_from(Attempt)
    grids = levels.ended(grids.join(Puzzle), levels.of_pupils(pupil_ids)).where(
        Puzzle.genre.in_(GENRES),
        levels.ENDED_AT.between(since, until),
        gave_up | Attempt.hinted_entries.is_not(None),
    )
    newest = grids.order_by(levels.ENDED_AT.desc(), Attempt.id).limit(MOST_GRIDS)
    stuck: dict[tuple[str, str], set[int]] = defaultdict(set)
    for pupil_id, genre, *grid in db.session.execute(newest).all():
        if technique := _needed(genre, *grid):
            stuck[genre, technique].add(pupil_id)
    found = [Snag(*key, ids) for key, ids in stuck.items()]
    return sorted(found, key=lambda snag: (-len(snag.pupil_ids), snag[:2]))


@lru_cache(maxsize=2048)
def _needed(genre_key: str, text: str, copy_number: int, entries: str) -> str | None:
    genre = GENRES[genre_key]
    hint = hints.hint(genre, genre.copy_for(genre.parse(text), copy_number), entries)
    if hint is None or not hint.steps:  # it was right, and only Check was missing
        return None
    if hint.is_mistake:
        return MISTAKE
    return max(reversed(hint.steps), key=lambda step: (*LEVELS, None).index(step.level)).technique
