"""Why each player has their place, in words."""

from collections import Counter

from flask_babel import gettext as _
from flask_babel import ngettext

from puzzleswiss.rules.table import Standing
from puzzleswiss.services.contests.state import ContestState


class Tiebreaks:
    def __init__(self, state: ContestState) -> None:
        self._points = {row.player: row.points for row in state.table}
        self._with_points = Counter(self._points.values())
        self._with_place = Counter(row.place for row in state.table)

    def buchholz_sum(self, row: Standing[int]) -> str:
        """Each opponent's points, in the order of the rounds. A bye adds 0."""
        opponents = [game.opponent for game in row.games if game]
        return " + ".join(str(0 if other is None else self._points[other]) for other in opponents)

    def reason(self, row: Standing[int]) -> str:
        if not row.points:
            text = _("No points, so no place.")
        elif others := self._with_place[row.place] - 1:
            text = ngettext(
                "Shared with %(num)d other player: same points, same opponents’ points.",
                "Shared with %(num)d other players: same points, same opponents’ points.",
                others,
            )
        elif others := self._with_points[row.points] - 1:
            text = ngettext(
                "Same points as %(num)d other player, so opponents’ points decide.",
                "Same points as %(num)d other players, so opponents’ points decide.",
                others,
            )
        else:
            text = _("Points decide.")
        return str(text)
