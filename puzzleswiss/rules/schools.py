"""School standings: each school's best few players, added up."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from puzzleswiss.rules.table import Id, Standing

SchoolId = TypeVar("SchoolId", bound=Hashable)


@dataclass(frozen=True, slots=True)
class SchoolStanding(Generic[SchoolId]):
    school: SchoolId
    place: int
    points: int
    buchholz: int
    #: The points of each player who counts, a tuple per division.
    counted: tuple[tuple[int, ...], ...]


def school_standings(
    divisions: Sequence[Iterable[Standing[Id]]], school_of: Mapping[Id, SchoolId], best: int
) -> list[SchoolStanding[SchoolId]]:
    """Add up each school's ``best`` players in every division. Players of no school are left out.

    Schools are ordered like players: by points, then Buchholz, and level ones share a place.
    """
    teams: dict[SchoolId, list[list[Standing[Id]]]] = defaultdict(lambda: [[] for _ in divisions])
    for index, table in enumerate(divisions):
        for row in sorted(table, key=lambda row: (-row.points, -row.buchholz)):
            if row.player in school_of and len(team := teams[school_of[row.player]][index]) < best:
                team.append(row)
    scores = {
        school: (
            sum(row.points for team in own for row in team),
            sum(row.buchholz for team in own for row in team),
        )
        for school, own in teams.items()
    }
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    in_order = [scores[school] for school in ranked]
    return [
        SchoolStanding(
            school,
            in_order.index(scores[school]) + 1,
            *scores[school],
            tuple(tuple(row.points for row in team) for team in teams[school]),
        )
        for school in ranked
    ]
