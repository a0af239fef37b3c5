"""Which genre, size and level each round of a contest gets."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal

from puzzleswiss.genres import GENRES, LEVELS, AgeGroup, Level, PuzzleError, estimate
from puzzleswiss.genres.kinds import PuzzleKind
from puzzleswiss.messages import N_

USUAL_ROUND_MS = 300_000
#: Each genre has rules to learn, so the youngest get two.
USUAL_MIX: Mapping[AgeGroup, tuple[str, ...]] = {
    "7-9": ("sudoku", "nonogram"),
    "10-12": ("sudoku", "nonogram", "akari"),
    "13+": ("sudoku", "skyscrapers", "nonogram", "akari", "slitherlink"),
}


@dataclass(frozen=True)
class PuzzlePlan:
    #: Several genres take turns.
    genres: tuple[str, ...] = ("sudoku",)
    #: Decides the size and the level, where they are None.
    age: AgeGroup = "10-12"
    size: int | None = None
    level: Level | Literal["ladder"] | None = None
    #: Whether the round's length has a say in them too. Plans of format 1 go by age alone.
    by_estimate: bool = False

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> "PuzzlePlan":
        by_estimate = bool(data.get("by_estimate"))
        return cls(tuple(data["genres"]), data["age"], data["size"], data["level"], by_estimate)

    def as_data(self) -> dict[str, Any]:
        return asdict(self) | {"genres": list(self.genres)}

    def validate(self) -> None:
        """Raise PuzzleError if the plan asks for a size and level that do not exist."""
        if self.size is None:
            return
        for key in self.genres:
            offers = GENRES[key].offers
            if self.size not in offers:
                raise PuzzleError(
                    N_("This puzzle comes in these sizes: %(sizes)s."),
                    sizes=", ".join(map(str, offers)),
                )
            if self.level in LEVELS and self.level not in offers[self.size]:
                raise PuzzleError(N_("That level does not exist at this size. Change one of them."))

    def kind(self, round_number: int, rounds: int, round_ms: int = USUAL_ROUND_MS) -> PuzzleKind:
        genre = GENRES[self.genres[(round_number - 1) % len(self.genres)]]
        usual_size, level = genre.presets[self.age]
        if self.level == "ladder":
            climbed = min(1.0, (round_number - 1) / max(1, rounds - 1))
            level = LEVELS[min(len(LEVELS) - 1, int(climbed * len(LEVELS)))]
        elif self.level is not None:
            level = self.level
        if self.by_estimate:
            asked = level if self.level else None
            return estimate.suited(genre.key, self.age, round_ms / 1000, self.size, asked)
        if self.size is not None:
            return PuzzleKind.nearest(genre.key, self.size, level)
        sizes = [size for size, levels in genre.offers.items() if level in levels]
        return PuzzleKind(genre.key, min(sizes, key=lambda size: abs(size - usual_size)), level)
