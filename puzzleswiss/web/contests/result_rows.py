"""A contest's results as the rows of a spreadsheet or a pile of certificates."""

from collections.abc import Container
from typing import NamedTuple

from flask_babel import gettext as _
from flask_babel import ngettext

from puzzleswiss.messages import N_
from puzzleswiss.rules.short_names import without_number
from puzzleswiss.rules.table import Game, Standing
from puzzleswiss.services.contests.honours import honours_of
from puzzleswiss.services.contests.state import ContestState
from puzzleswiss.web.language import say

PRIZE_PLACES = 3
HONOURS = {
    "improved": N_("Most improved"),
    "persistent": N_("Never gave up"),
    "closest": N_("Closest duel"),
}

Cell = str | int | float | None


class Award(NamedTuple):
    """For the ``certificates`` macro. Without a place, it is for taking part."""

    name: str
    place: int | None
    detail: str = ""
    school: str | None = None
    honours: str = ""


def result_rows(state: ContestState, player_ids: Container[int] | None = None) -> list[list[Cell]]:
    """A heading row, then these players (or all) in the table's order, with their real names.

    An opponent who is not among them has the name that pupils see.
    """

    def name_of(player_id: int) -> str:
        player = state.players[player_id]
        return player.name if player_ids is None or player_id in player_ids else player.shown_name

    def cells_of(game: Game[int] | None) -> list[Cell]:
        if game is None:
            return [None, None, _("did not play")]
        opponent = _("no opponent") if game.opponent is None else name_of(game.opponent)
        return [game.points, None if game.solve_ms is None else game.solve_ms / 1000, opponent]

    headings: list[Cell] = [_("Place"), _("Name"), _("Points"), _("Buchholz"), _("Solved")]
    for round_ in state.counted_rounds:
        headings += [
            _("Round %(number)d: points", number=round_.number),
            _("Round %(number)d: seconds", number=round_.number),
            _("Round %(number)d: opponent", number=round_.number),
        ]
    rows = [headings]
    for row in _standings_of(state, player_ids):
        solved = sum(game is not None and game.solve_ms is not None for game in row.games)
        games = [cell for game in row.games for cell in cells_of(game)]
        place = row.place if row.points else None
        rows.append([place, name_of(row.player), row.points, row.buchholz, solved, *games])
    if state.contest.final_id and player_ids is None:
        schools = [state.players[row.player].school_name for row in state.table]
        for cells, school in zip(rows, [_("School"), *schools], strict=True):
            cells.insert(2, school)
    return rows


def awards(
    state: ContestState, player_ids: Container[int] | None = None, *, everyone: bool = False
) -> list[Award]:
    """Certificates for those of these players who won a prize or an honour, or for all who played.

    Nobody has a place until the contest has finished.
    """
    found, is_decided = [], state.contest.finished_at is not None
    for row in _standings_of(state, player_ids):
        player = state.players[row.player]
        has_won = is_decided and row.place <= PRIZE_PLACES and row.points > 0
        is_gone = player.status == "removed" or player.is_erased
        titles = " · ".join(say(HONOURS[title]) for title in honours_of(state).of(row.player))
        if is_gone or not any(row.games) or not (has_won or titles or everyone):
            continue
        name = without_number(player.name)
        if row.points and is_decided:
            points = ngettext("%(num)d point", "%(num)d points", row.points)
            place = row.place if has_won or not titles else None  # it would dim the honour
            found.append(Award(name, place, points, player.school_name, titles))
        else:
            found.append(Award(name, None, school=player.school_name, honours=titles))
    return found


def _standings_of(state: ContestState, player_ids: Container[int] | None) -> list[Standing[int]]:
    return [row for row in state.table if player_ids is None or row.player in player_ids]
