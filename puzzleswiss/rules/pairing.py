"""Who plays whom: each player takes the closest one below whom they have not met.

The rules describe a search that backtracks, which can take exponential time. This gives the same
answer without going back. It keeps a maximum matching of the players still unpaired, and accepts
a pair only if the rest can still be paired with the fewest repeats.

Inside this module a player is a seeding position, and a set of players is an integer's bits.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic

from puzzleswiss.rules.matching import NOBODY, Matching, lowest
from puzzleswiss.rules.table import Id

_Pairs = list[tuple[int, int]]


@dataclass(frozen=True)
class Pairing(Generic[Id]):
    """One round. ``pairs`` are in the order formed, each with the higher seed first.

    ``repeats`` counts rematches, and a second bye.
    """

    pairs: list[tuple[Id, Id]]
    bye: Id | None
    repeats: int


def pair_closest(
    ranked: Iterable[Id],
    met: Iterable[Iterable[Id]],
    had_bye: Iterable[Id],
    *,
    groups: Mapping[Id, Hashable] | None = None,
) -> Pairing[Id]:
    """Return the first pairing, in seeding order, of those with the fewest repeats.

    ``ranked`` holds ids in seeding order, ``met`` pairs of ids in either order, and ``had_bye``
    ids. The last two may name players who are no longer ranked.

    ``groups`` maps ids to schools. Players of one school are then kept apart, but never at the
    price of a repeat. A player whose school is missing or None may meet anyone.

    Raises ValueError if an id is ranked twice.
    """
    players = list(ranked)
    unmet = _unmet(players, met, had_bye)
    if groups:
        pairs = _pair_across_schools(unmet, [groups.get(player) for player in players])
    else:
        pairs = _Walk(unmet).pairs()
    bye = len(players)
    return Pairing(
        pairs=[(players[a], players[b]) for a, b in pairs if b != bye],
        bye=next((players[a] for a, b in pairs if b == bye), None),
        repeats=sum(not unmet[a] >> b & 1 for a, b in pairs),
    )


def _unmet(players: list[Id], met: Iterable[Iterable[Id]], had_bye: Iterable[Id]) -> list[int]:
    """Whom each player has not met. In an odd field the bye is one more player, below the last."""
    position = {player: index for index, player in enumerate(players)}
    if len(position) != len(players):
        raise ValueError("A player is ranked twice.")
    count = len(players) + len(players) % 2
    known = [1 << index for index in range(count)]
    for first, second in met:
        a, b = position.get(first), position.get(second)
        if a is not None and b is not None:
            known[a] |= 1 << b
            known[b] |= 1 << a
    if count > len(players):
        for player in position.keys() & had_bye:
            known[position[player]] |= 1 << count - 1
            known[-1] |= 1 << position[player]
    everyone = (1 << count) - 1
    for index in range(count):
        known[index] ^= everyone
    return known


class _Walk:
    """Goes down the seeding order, forming as many ``welcome`` pairs as there can be."""

    def __init__(self, welcome: Sequence[int]) -> None:
        self._welcome = welcome
        self._rest = rest = Matching(welcome)
        for player, others in enumerate(welcome):
            if rest.mate[player] == NOBODY and (free := others & rest.single):
                rest.join(player, lowest(free))
        # What failed searches have proved stays true for the rest of the walk. Remembering it
        # only saves time: it rules out most hopeless pairs without another search.
        self._proof = rest.maximise()
        # Each is (needed, needy): everyone needed has to be a welcome opponent of someone needy.
        self._barriers = [(self._proof.inner, self._proof.outer)]

    def pairs(self, preferred: Sequence[int] | None = None) -> _Pairs:
        """Pair everyone. A player looks beyond their ``preferred`` opponents only if forced."""
        pairs = []
        while self._rest.present:
            player = lowest(self._rest.present)
            first_choice = preferred[player] if preferred else 0
            options = self._hopeful(player)
            while not self._take(player, opponent := lowest(options & first_choice or options)):
                options = self._possible(player)
            pairs.append((player, opponent))
        return pairs

    def _hopeful(self, player: int) -> int:
        """The opponents that nothing proved so far rules out."""
        hopeful = self._welcome[player]
        if self._rest.single and self._proof.outer >> player & 1:
            hopeful |= self._proof.outer & ~self._proof.blossom(player)
        for needed, needy in self._barriers:
            if needed >> player & 1:
                hopeful &= self._welcome[player] & needy
        return hopeful & self._rest.present

    def _possible(self, player: int) -> int:
        """Exactly the opponents that ``_take`` accepts, at the cost of searching everyone."""
        rest, welcome = self._rest, self._welcome[player]
        size = rest.size
        rest.remove(player)
        without = rest.maximise()
        if rest.size < size:
            self._barriers.append((without.inner | 1 << player, without.outer))
            possible = welcome & without.outer
        else:
            possible = welcome & rest.present | without.outer
        rest.restore(player)
        rest.grow_to(size, near=[player])
        if rest.single:
            self._proof = rest.maximise()
        return possible

    def _take(self, a: int, b: int) -> bool:
        """Remove the pair, unless that would cost the whole pairing a welcome pair."""
        rest = self._rest
        size, mates = rest.size, (rest.mate[a], rest.mate[b])
        rest.remove(a)
        rest.remove(b)
        if rest.grow_to(size - (self._welcome[a] >> b & 1), near=mates):
            return True
        rest.restore(a)
        rest.restore(b)
        rest.grow_to(size, near=(a, b))
        return False


def _pair_across_schools(unmet: list[int], schools: list[Hashable]) -> _Pairs:
    members: dict[Hashable, int] = defaultdict(int)
    for player, school in enumerate(schools):
        if school is not None:
            members[school] |= 1 << player
    strangers = unmet.copy()
    for player, school in enumerate(schools):
        strangers[player] &= ~members[school]
    pairs = _Walk(strangers).pairs(preferred=unmet)

    # That walk counts a rematch as no worse than a pair of schoolmates, so undo any avoidable one.
    matching = Matching(unmet)
    for a, b in pairs:
        if unmet[a] >> b & 1:
            matching.join(a, b)
    matching.maximise()
    left = [player for player, mate in enumerate(matching.mate) if mate == NOBODY]
    pairs = [(player, mate) for player, mate in enumerate(matching.mate) if player < mate]
    return sorted([*pairs, *zip(left[::2], left[1::2], strict=True)])
