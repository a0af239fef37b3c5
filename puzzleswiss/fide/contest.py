"""Dutch pairing for puzzle contests, which have no colours and where both players may win."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from copy import copy
from typing import NamedTuple

from puzzleswiss.fide.cards import Entry, Outcome, PlayerId
from puzzleswiss.fide.dutch import match
from puzzleswiss.fide.errors import NoLegalPairingError
from puzzleswiss.fide.history import State, states_before

_WIN = 2
_OUTCOMES = {2: Outcome.WIN, 1: Outcome.DRAW, 0: Outcome.LOSS}


class ContestRound(NamedTuple):
    """A past round. Anyone in no pair and without the bye counts as absent too."""

    pairs: Sequence[tuple[PlayerId, PlayerId]]
    points: Mapping[PlayerId, int]  # 2, 1 or 0; anyone left out has 0
    bye: PlayerId = None
    absent: Collection[PlayerId] = ()  # a pair with one of these is a forfeit, not a meeting


def pair_without_colours(
    players: Sequence[PlayerId],
    past: Sequence[ContestRound],
    present: Iterable[PlayerId],
    groups: Mapping[PlayerId, Hashable] | None = None,
) -> tuple[list[tuple[PlayerId, PlayerId]], PlayerId]:
    """Pair ``present``, given all ``players`` in their initial order.

    Return the pairs, best first, and who has the bye (or None). When the rules allow no pairing,
    return the one with the fewest repeats. Players of one group are kept apart if all can be.
    """
    entries: dict[PlayerId, list[Entry]] = {player: [] for player in players}
    for number, round in enumerate(past, 1):
        opponents = {a: b for pair in round.pairs for a, b in (pair, pair[::-1])}
        absent = set(round.absent)
        for player, history in entries.items():
            points, opponent = round.points.get(player, 0), opponents.get(player)
            if opponent not in entries:
                outcome = Outcome.BYE if player == round.bye else Outcome.ABSENT
            elif player in absent or opponent in absent:
                outcome = Outcome.FORFEIT_WIN if points else Outcome.FORFEIT_LOSS
            else:
                outcome = _OUTCOMES[points]
            history.append(Entry(number, outcome, points * 10, opponent))
    now = set(present)
    states = states_before(len(past) + 1, entries, now, win=_WIN * 10, loss=0)
    field = [states[player] for player in now]
    pairs, bye = (groups and _apart(field, groups)) or match(field, allow_repeats=True)
    return [(a.id, b.id) for a, b in pairs], bye.id if bye else None


def _apart(
    field: Sequence[State], groups: Mapping[PlayerId, Hashable]
) -> tuple[list[tuple[State, State]], State | None] | None:
    members: dict[Hashable, set[PlayerId]] = defaultdict(set)
    for player, group in groups.items():
        members[group].add(player)
    trial = [copy(state) for state in field]
    for state in trial:
        if state.id in groups:
            state.forbidden = members[groups[state.id]] - {state.id}
    try:
        return match(trial)
    except NoLegalPairingError:
        return None
