"""How the pages group the genres. A genre names its family in the attribute ``family``."""

from typing import Any

from puzzleswiss.genres import GENRES, Genre
from puzzleswiss.messages import N_

FAMILIES = {
    "numbers": N_("Numbers"),
    "shading": N_("Shading"),
    "placing": N_("Placing"),
    "lines": N_("Lines and loops"),
    "other": N_("More puzzles"),
}


def by_family() -> dict[str, list[Genre[Any]]]:
    """The genres that we generate, under their families' names."""
    made = [genre for genre in GENRES.values() if genre.offers]
    groups = {name: [g for g in made if g.family == key] for key, name in FAMILIES.items()}
    return {name: genres for name, genres in groups.items() if genres}
