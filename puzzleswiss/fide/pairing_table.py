"""Turning the columns of a printed pairing table back into cards."""

from collections.abc import Mapping

from puzzleswiss.fide.cards import Card, Float, Player, PlayerId, Result
from puzzleswiss.fide.errors import PairedTwiceError, TournamentError
from puzzleswiss.messages import N_

_ALONE = {"bye": Result.BYE, "-": Result.ABSENT, "": Result.ABSENT, "none": Result.ABSENT}
_FLOATS = {"u": Float.UP, "up": Float.UP, "d": Float.DOWN, "down": Float.DOWN}
_FLOATS |= dict.fromkeys(("n", "not", "none", "-", ""), Float.NONE)


def cards_from_table(
    round: int,
    opponents: Mapping[PlayerId, PlayerId],
    roles: Mapping[PlayerId, str],
    floats: Mapping[PlayerId, str],
    players: Mapping[PlayerId, Player],
    role_names: tuple[str, str],
) -> list[Card]:
    def side(player: PlayerId) -> int | None:
        """0 or 1, from a role's name or a start of it that fits only one."""
        text = roles.get(player, "").strip().casefold()
        names = [name.casefold() for name in role_names]
        if text in names:
            return names.index(text)
        fits = [index for index, name in enumerate(names) if name.startswith(text)]
        return fits[0] if len(fits) == 1 else None

    def stated(*seated: PlayerId) -> tuple[Float, ...]:
        if not any(player in floats for player in seated):
            return ()
        texts = [str(floats.get(player, "")).strip().lower() for player in seated]
        for text in texts:
            if text not in _FLOATS:
                raise TournamentError(N_("“%(text)s” is not a float."), text=text)
        return tuple(_FLOATS[text] for text in texts)

    cards = []
    for player, opponent in opponents.items():
        alone = None if opponent in players else _ALONE.get(str(opponent).strip().lower())
        for named in (player,) if alone else (player, opponent):
            if named not in players:
                raise TournamentError(N_("There is no player %(player)s."), player=named)
        if alone:
            cards.append(Card(round, player, None, alone, floats=stated(player)))
            continue
        names = {"name": players[player].label, "other": players[opponent].label}
        if opponent == player or opponents.get(opponent) != player:
            raise PairedTwiceError(
                N_("%(name)s is listed against %(other)s, but not the other way round."), **names
            )
        if {side(player), side(opponent)} != {0, 1}:
            raise TournamentError(N_("%(name)s and %(other)s need one role each."), **names)
        if side(player) == 0:
            cards.append(Card(round, player, opponent, floats=stated(player, opponent)))
    return cards
