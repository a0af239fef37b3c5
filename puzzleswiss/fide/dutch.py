"""The Dutch system (FIDE C.04.3, from 1 February 2026): who meets whom, bracket by bracket."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from puzzleswiss.fide.cards import Colour
from puzzleswiss.fide.criteria import Bracket, weigh
from puzzleswiss.fide.errors import NoLegalPairingError
from puzzleswiss.fide.history import State
from puzzleswiss.fide.matching import Matching, best_matching, can_all_be_paired, quick_pairs
from puzzleswiss.fide.order import Search
from puzzleswiss.messages import N_


def match(
    states: Iterable[State], *, allow_repeats: bool = False
) -> tuple[list[tuple[State, State]], State | None]:
    """Return the pairs in table order, the higher player first, and who has the bye."""
    players = sorted(states, key=lambda state: state.rank)
    barred = _barred(players)
    takers = [v for v, player in enumerate(players) if player.may_have_bye]
    legal = _with_bye(players, barred, takers)
    if legal is None and allow_repeats:
        legal = _with_bye(players, barred, _lift_fewest_bars(players, barred, takers))
    if legal is None:
        raise NoLegalPairingError(
            N_(
                "This round has no legal pairing. It would need a repeated game, a forbidden "
                "pair, a second free win or one colour too often."
            )
        )

    groups = [list(g) for _, g in groupby(range(len(players)), key=lambda v: players[v].score)]
    pairs: list[tuple[State, State]] = []
    left: list[int] = []
    for residents, next_group in zip(groups, [*groups[1:], []], strict=False):
        lower = list(range((next_group or residents)[-1] + 1, len(legal)))
        bracket = Bracket(players, legal, left, residents, next_group, lower)
        matching = _pair_bracket(bracket)
        pairs += [(players[a], players[b]) for a, b in matching.items()]
        left = _unpaired(bracket.members, matching)
    return sorted(pairs, key=table_key), players[left[0]] if left else None


def table_key(pair: Sequence[State]) -> tuple[int, int, int]:
    """Tables go by the higher player's points, the other's points, then the higher one's number."""
    higher, lower = sorted(pair, key=lambda state: (-state.points, state.number))
    return -higher.points, -lower.points, higher.number


def _barred(players: Sequence[State]) -> list[set[int]]:
    """For each player, the places of those they may not meet (C1 and C3)."""
    place = {player.id: v for v, player in enumerate(players)}
    needs = [player.must_have for player in players]
    rivals = {colour: {v for v, need in enumerate(needs) if need is colour} for colour in Colour}
    return [
        {place[other] for other in (*player.opponents, *player.forbidden) if other in place}
        | (rivals[need] if need else set())
        for player, need in zip(players, needs, strict=True)
    ]


def _with_bye(
    players: Sequence[State], barred: list[set[int]], takers: list[int]
) -> list[set[int]] | None:
    """Add the bye as an opponent for the lowest score that completes the round (C2, C4, C5)."""
    bye = len(players)
    if bye % 2 == 0:
        return barred if can_all_be_paired(range(bye), barred) else None
    for score in sorted({players[v].score for v in takers}):
        refused = set(range(bye)).difference(v for v in takers if players[v].score == score)
        trial = [out | {bye} if v in refused else out for v, out in enumerate(barred)] + [refused]
        if can_all_be_paired(range(bye, -1, -1), trial):
            return trial
    return None


def _pair_bracket(bracket: Bracket) -> Matching:
    """Look only as far down the field as is needed.

    The first best candidate of a looser problem, if it proves to meet the full demands, is also
    the first best candidate of the full one.
    """
    members, bye = bracket.members, len(bracket.players)
    if len(bracket.residents) == bye and _all_alike(bracket):
        half = bye // 2
        return {v: v + half for v in range(half)}

    holds_bye = bye % 2 == 1 and any(bye not in bracket.barred[v] for v in members)
    if bracket.next_group and not holds_bye:
        alone = bracket._replace(next_group=[], lower=[])
        pairs = Search(alone, weigh(alone), whole_round=False).first_candidate()
        if _suits_next_bracket(bracket, _unpaired(members, pairs)):
            return pairs

        near = bracket._replace(lower=[])
        search = Search(near, weigh(near), whole_round=False)
        pairs = search.first_candidate()
        left = _unpaired(members + bracket.next_group, pairs | search.matching)
        if can_all_be_paired(left + bracket.lower, bracket.barred):
            return pairs

    search = Search(bracket, weigh(bracket, spare_bye=holds_bye), whole_round=True)
    if holds_bye and len(members) - 2 * len(search.inside()) > 1:
        # C9 counts only when the bracket's one downfloater is sure to get the bye.
        search = Search(bracket, weigh(bracket), whole_round=True)
    return search.first_candidate()


def _all_alike(bracket: Bracket) -> bool:
    """Whether no criterion can tell candidates apart, as in most first rounds."""
    return not any(bracket.barred) and not any(player.floats for player in bracket.players)


def _suits_next_bracket(bracket: Bracket, floaters: list[int]) -> bool:
    """Whether the round can be finished (C4) with a next bracket that none could better (C8)."""
    following = floaters + bracket.next_group
    if not floaters:
        return can_all_be_paired(following + bracket.lower, bracket.barred)
    pairs = quick_pairs(following + bracket.lower, bracket.barred) or {}
    inside = {a for a, b in pairs.items() if b <= following[-1]}
    return len(inside) == len(following) // 2 and inside.issuperset(floaters)


def _unpaired(vertices: list[int], matching: Matching) -> list[int]:
    paired = {*matching, *matching.values()}
    return [v for v in vertices if v not in paired]


def _lift_fewest_bars(
    players: Sequence[State], barred: list[set[int]], takers: list[int]
) -> list[int]:
    """Lift just enough bars to let the round be paired. Return who may now take the bye."""
    bye = len(players)
    scores = sorted({player.score for player in players})
    level = [scores.index(player.score) for player in players]
    # From the least harm to the worst. A gap in score costs less than any of them.
    unit = bye * len(scores) ** 2 + 1
    radix = bye * (1 + max(len(player.opponents) + player.byes for player in players)) + 1
    costs: list[int] = [unit * radix**n for n in range(6)]
    colour, free_win, meeting, repeat, extra_bye, forbidden = costs

    def harm(a: int, b: int) -> int:
        one = players[a]
        if b == bye:
            return extra_bye * one.byes + free_win * (not one.may_have_bye) + level[a] ** 2
        other = players[b]
        meetings = one.opponents.count(other.id)
        return (
            forbidden * (other.id in one.forbidden)
            + repeat * (meetings > 0)
            + meeting * meetings
            + colour * (one.must_have is not None and one.must_have is other.must_have)
            + (level[a] - level[b]) ** 2
        )

    edges = [(a, b, -harm(a, b)) for b in range(bye + bye % 2) for a in range(b)]
    for a, b in best_matching(edges, most_pairs=True).items():
        if b == bye:
            takers = [*takers, a]
        else:
            barred[a].discard(b)
            barred[b].discard(a)
    return takers
