"""A kind of puzzle is a genre, a size and a level. Making one, and telling repeats apart."""

from collections.abc import Collection
from functools import lru_cache
from hashlib import blake2b
from random import Random
from typing import Any, NamedTuple

from puzzleswiss.genres import ALL_GENRES, GENRES, LEVELS, Level
from puzzleswiss.genres.copies import PLAIN_COPIES, rival_copy
from puzzleswiss.genres.grid import GridGenre
from puzzleswiss.genres.head_start import HeadStartGenre

MAX_TRIES_FOR_A_NEW_PUZZLE = 200


class PuzzleKind(NamedTuple):
    genre: str
    size: int
    level: Level

    @classmethod
    def nearest(cls, genre: str, size: int, level: str | None) -> "PuzzleKind":
        """The closest that is on offer. An unknown level counts as easy."""
        offers = GENRES[genre].offers
        size = min(offers, key=lambda offered: abs(offered - size))
        rank = next((rank for rank, known in enumerate(LEVELS) if known == level), 0)
        return cls(genre, size, min(offers[size], key=lambda each: abs(LEVELS.index(each) - rank)))

    @property
    def key(self) -> str:
        return f"{self.genre}-{self.size}-{self.level}"

    @property
    def is_slow(self) -> bool:
        """Hard puzzles are rare among a generator's tries, so one can take seconds to find."""
        return self.level == "hard"

    def quick(self) -> "PuzzleKind":
        """This kind, or the closest that can be made while somebody waits."""
        return self.nearest(self.genre, self.size, "medium") if self.is_slow else self

    def easier(self) -> "PuzzleKind | None":
        """A level down, or else a size down."""
        offers = GENRES[self.genre].offers
        if rank := offers[self.size].index(self.level):
            return self._replace(level=offers[self.size][rank - 1])
        smaller = [size for size in offers if size < self.size]
        return self.nearest(self.genre, max(smaller), "easy") if smaller else None

    def pictures(self, rng: Random) -> list[str]:
        """The texts of the hand-drawn puzzles, shuffled."""
        genre = GENRES[self.genre]
        drawn = genre.pictures(self.size, self.level) if isinstance(genre, GridGenre) else ()
        return [genre.dump(puzzle) for puzzle in rng.sample(drawn, len(drawn))]

    def puzzle(self, rng: Random) -> Any:
        return GENRES[self.genre].generate(self.size, self.level, rng)

    def generate(self, rng: Random, used: Collection[str] = ()) -> str:
        """The text of a puzzle fit for a duel, whose fingerprint is not among ``used``."""
        genre = GENRES[self.genre]
        for text in self.pictures(rng):
            if fingerprint(self.genre, text) not in used:
                return text
        for _ in range(MAX_TRIES_FOR_A_NEW_PUZZLE):
            puzzle = self.puzzle(rng)
            text = genre.dump(puzzle)
            if fingerprint(self.genre, text) not in used and rival_copy(genre, puzzle):
                break
        return text


class HeadStart(PuzzleKind):
    """The easiest kind, partly solved. It stands in where no smaller size makes sense."""

    @property
    def key(self) -> str:
        return f"{super().key}-started"

    def puzzle(self, rng: Random) -> Any:
        genre: Any = GENRES[self.genre]
        return genre.head_start(super().puzzle(rng), rng)

    # As a tuple, it would pass for the kind that it eases.

    def __eq__(self, other: object) -> bool:
        return isinstance(other, HeadStart) and self.key == other.key

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self.key)


#: What menus offer.
KINDS: dict[str, PuzzleKind] = {
    kind.key: kind
    for genre in GENRES.values()
    for size, levels in genre.offers.items()
    for kind in (PuzzleKind(genre.key, size, level) for level in levels)
}
#: The same, and below each genre's easiest preset an easier one still, for the weakest pupils.
RUNGS: dict[str, PuzzleKind] = KINDS | {
    kind.key: kind
    for genre in GENRES.values()
    if (size := min(genre.offers)) == genre.presets["7-9"][0] or isinstance(genre, HeadStartGenre)
    for kind in [HeadStart(genre.key, size, "easy")]
}


@lru_cache(maxsize=512)
def fingerprint(genre_key: str, text: str) -> str:
    """Equal for equal puzzles and, where a genre has few copies, for turned and mirrored ones."""
    genre = ALL_GENRES[genre_key]
    puzzle = genre.parse(text)
    least = min(genre.dump(genre.copy_for(puzzle, number)) for number in range(PLAIN_COPIES))
    return blake2b(f"{genre_key} {least}".encode(), digest_size=16).hexdigest()
