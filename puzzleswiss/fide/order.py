"""Of a bracket's best candidates, find the one that FIDE's enumeration would reach first.

Transpositions and exchanges are never listed. Each choice that orders them becomes a digit below
the criteria, and as many choices are settled in one matching as the weights have room for.
"""

from collections.abc import Callable

from puzzleswiss.fide.criteria import Bracket
from puzzleswiss.fide.matching import WEIGHT_BITS, Edges, Matching, best_matching


class Search:
    """``matching`` is always a best candidate that agrees with the choices made so far."""

    def __init__(self, bracket: Bracket, edges: Edges, *, whole_round: bool) -> None:
        self.bracket = bracket
        self.edges = edges
        self.whole_round = whole_round
        self.last = bracket.residents[-1]  # an edge is inside the bracket if it ends by here
        self.settled: Matching = {}
        self.matching = best_matching(edges, most_pairs=whole_round)

    def inside(self) -> Matching:
        """The pairs within the bracket that are not settled yet."""
        return {a: b for a, b in self.matching.items() if b <= self.last}

    def first_candidate(self) -> Matching:
        moved_down = self.bracket.moved_down
        if 0 < len(self.inside().keys() & moved_down) < len(moved_down):
            self._prefer(self.edges, [(v, True) for v in moved_down])
        chosen = sorted(self.inside().keys() & moved_down)
        limbo = set(moved_down).difference(chosen)
        self._keep_inside(lambda a, b: a not in limbo)
        self._choose_opponents(chosen)

        self._choose_exchange()
        uppers = self.inside()
        self._keep_inside(lambda a, b: a in uppers and b not in uppers)
        self._choose_opponents(sorted(uppers))
        return self.settled

    def _keep_inside(self, keep: Callable[[int, int], bool]) -> None:
        self.edges = [e for e in self.edges if e[1] > self.last or keep(e[0], e[1])]

    def _solve(self, edges: Edges) -> None:
        self.matching = best_matching(edges, most_pairs=self.whole_round)

    def _with_digit(self, edges: Edges, radix: int, gains: dict[int, int]) -> Edges:
        """Add a last digit: what each player gains by being the higher one of a pair."""
        last = self.last
        return [(a, b, w * radix + (gains.get(a, 0) if b <= last else 0)) for a, b, w in edges]

    def _choose_exchange(self) -> None:
        """Decide who is the higher player in each pair of the remainder."""
        taken = set(self.settled.values())
        remainder = [v for v in self.bracket.residents if v not in taken]
        pairs = len(self.inside())
        top, bottom = remainder[:pairs], remainder[pairs:]
        if self.inside().keys() == set(top):
            return
        edges = self._with_digit(self.edges, pairs + 1, dict.fromkeys(top, 1))
        self._solve(edges)
        if self.inside().keys() == set(top):
            return
        positions = {v: -position for position, v in enumerate(remainder)}
        edges = self._with_digit(edges, pairs * len(remainder), positions)
        self._prefer(edges, [(v, False) for v in reversed(top)] + [(v, True) for v in bottom])

    def _prefer(self, edges: Edges, wishes: list[tuple[int, bool]]) -> None:
        """Grant in turn each wish that a player be, or not be, the higher one of a pair."""
        room = max(1, _spare_bits(edges) - len(wishes).bit_length() - 1)
        granted: dict[int, int] = {}
        for start in range(0, len(wishes), room):
            batch = wishes[start : start + room]
            gains = {v: sign << len(batch) for v, sign in granted.items()}
            for bit, (v, wanted) in enumerate(reversed(batch)):
                gains[v] = (1 if wanted else -1) << bit
            self._solve(self._with_digit(edges, (len(granted) + 1) << len(batch), gains))
            uppers = self.inside()
            granted |= {v: 1 if wanted else -1 for v, wanted in batch if (v in uppers) == wanted}

    def _choose_opponents(self, choosers: list[int]) -> None:
        """Give each chooser in turn the highest opponent that a best candidate allows."""
        while choosers:
            options: dict[int, dict[int, int]] = {v: {} for v in choosers}  # in rank order
            for a, b, weight in self.edges:
                if b <= self.last and a in options:
                    options[a][b] = weight
            count = len(choosers)
            if not self._take_first_options(options):
                count = self._solve_for_first(options)
            done = {v: self.matching.pop(v) for v in choosers[:count]}
            self.settled |= done
            gone = {*done, *done.values()}
            self.edges = [e for e in self.edges if e[0] not in gone and e[1] not in gone]
            choosers = choosers[count:]

    def _take_first_options(self, options: dict[int, dict[int, int]]) -> bool:
        """Skip the search if all can take their first free option at no cost."""
        free = {b for weights in options.values() for b in weights}
        first = {}
        for a, weights in options.items():
            b = next((b for b in weights if b in free), None)
            if b is None:
                return False
            first[a] = b
            free.remove(b)
        if set(first.values()) != {self.matching[a] for a in options}:
            return False
        if sum(weights[first[a]] - weights[self.matching[a]] for a, weights in options.items()):
            return False
        self.matching |= first
        return True

    def _solve_for_first(self, options: dict[int, dict[int, int]]) -> int:
        """Solve for as many of the first choosers as there is room for. Return how many."""
        room = _spare_bits(self.edges)
        batch: list[int] = []
        for a, weights in options.items():
            room -= len(weights).bit_length()
            if batch and room < 0:
                break
            batch.append(a)
        unit = 1
        gains: dict[int, dict[int, int]] = {}
        for a in reversed(batch):
            gains[a] = {b: unit * place for place, b in enumerate(reversed(options[a]))}
            unit *= len(options[a])
        self._solve(
            [(a, b, w * unit + (gains[a].get(b, 0) if a in gains else 0)) for a, b, w in self.edges]
        )
        return len(batch)


def _spare_bits(edges: Edges) -> int:
    return WEIGHT_BITS - 1 - max(weight for _, _, weight in edges).bit_length()
