"""Tiebreaks (FIDE C.07, from 1 March 2026), each with the terms that add up to it."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from functools import cached_property
from itertools import accumulate, groupby
from typing import NamedTuple

from puzzleswiss.fide.cards import AWAY, Entry, Outcome, PlayerId
from puzzleswiss.messages import N_, Message

_SKIPPED = (Outcome.HALF_BYE, *AWAY)
_VOLUNTARY = (Outcome.FORFEIT_LOSS, *_SKIPPED)


class Tiebreak(StrEnum):
    """The values are FIDE's codes."""

    BUCHHOLZ = "BH"
    BUCHHOLZ_CUT_1 = "BH/C1"
    BUCHHOLZ_CUT_2 = "BH/C2"
    MEDIAN_BUCHHOLZ = "BH/M1"
    SONNEBORN_BERGER = "SB"
    DIRECT_ENCOUNTER = "DE"
    WINS = "WIN"
    GAMES_WON = "WON"
    PROGRESSIVE_SCORE = "PS"
    AVERAGE_BUCHHOLZ = "AOB"
    AVERAGE_RATING = "ARO"

    @property
    def label(self) -> Message:
        return Message(_WORDS[self][0])

    @property
    def description(self) -> Message:
        return Message(_WORDS[self][1])


DEFAULT_TIEBREAKS = (
    Tiebreak.BUCHHOLZ_CUT_1,
    Tiebreak.BUCHHOLZ,
    Tiebreak.SONNEBORN_BERGER,
    Tiebreak.DIRECT_ENCOUNTER,
    Tiebreak.WINS,
)
_WORDS = {
    Tiebreak.BUCHHOLZ: (N_("Buchholz"), N_("Your opponents’ scores, added up.")),
    Tiebreak.BUCHHOLZ_CUT_1: (
        N_("Buchholz Cut-1"),
        N_("Your opponents’ scores, leaving out a round you missed or else the lowest."),
    ),
    Tiebreak.BUCHHOLZ_CUT_2: (
        N_("Buchholz Cut-2"),
        N_("Your opponents’ scores, leaving out two: rounds you missed, then the lowest."),
    ),
    Tiebreak.MEDIAN_BUCHHOLZ: (
        N_("Median Buchholz"),
        N_("Buchholz Cut-1, with the highest score left out too."),
    ),
    Tiebreak.SONNEBORN_BERGER: (
        N_("Sonneborn-Berger"),
        N_("Each opponent’s score times the points you took from them, added up."),
    ),
    Tiebreak.DIRECT_ENCOUNTER: (
        N_("Direct encounter"),
        N_("Your points from games against the players who are level with you."),
    ),
    Tiebreak.WINS: (N_("Wins"), N_("The rounds that gave you a win’s points, played or not.")),
    Tiebreak.GAMES_WON: (N_("Games won"), N_("The games that you played and won.")),
    Tiebreak.PROGRESSIVE_SCORE: (
        N_("Progressive score"),
        N_("Your score after each round, added up."),
    ),
    Tiebreak.AVERAGE_BUCHHOLZ: (
        N_("Opponents’ Buchholz"),
        N_("The average Buchholz of the opponents you played."),
    ),
    Tiebreak.AVERAGE_RATING: (
        N_("Opponents’ rating"),
        N_("The average rating of the opponents you played, if every player has a rating."),
    ),
}
_CUTS = {Tiebreak.BUCHHOLZ_CUT_1: 1, Tiebreak.BUCHHOLZ_CUT_2: 2, Tiebreak.MEDIAN_BUCHHOLZ: 1}


class Term(NamedTuple):
    """One round's share of a tiebreak: ``base`` times ``factor``, unless it is cut."""

    entry: Entry
    base: float
    factor: float = 1
    cut: bool = False
    note: Message | None = None  # why ``base`` is not simply the opponent's score

    @property
    def value(self) -> float:
        return round(self.base * self.factor, 6)


class Sum(NamedTuple):
    """With ``decimals`` it is the average of its terms, rounded half up to so many places."""

    terms: list[Term]
    decimals: int | None = None

    @property
    def value(self) -> float:
        total = sum(term.value for term in self.terms if not term.cut)
        if self.decimals is None or not self.terms:
            return round(total, 4)
        return round(total / len(self.terms) + 1e-9, self.decimals)


class Calculator:
    """Works out tiebreaks from every player's rounds. ``win`` and ``draw`` are in tenths."""

    def __init__(
        self,
        entries: Mapping[PlayerId, Sequence[Entry]],
        win: int,
        draw: int,
        ratings: Mapping[PlayerId, int | None],
    ) -> None:
        self.entries = entries
        self.win = win
        self.draw = draw
        # FIDE drops a tiebreak by rating if anybody has none.
        self.ratings = ratings if all(ratings.values()) else {}
        self.scores = {player: sum(e.tenths for e in row) for player, row in entries.items()}
        self.adjusted = {player: self._adjusted_score(player) for player in entries}

    def sum(self, tiebreak: Tiebreak, player: PlayerId) -> Sum:
        """Any tiebreak but direct encounter, which depends on who else is level."""
        row = [entry for entry in self.entries[player] if entry.outcome is not Outcome.PENDING]
        if tiebreak is Tiebreak.WINS:
            return Sum([Term(entry, 1) for entry in row if entry.tenths >= self.win])
        if tiebreak is Tiebreak.GAMES_WON:
            return Sum([Term(entry, 1) for entry in row if entry.outcome is Outcome.WIN])
        if tiebreak is Tiebreak.PROGRESSIVE_SCORE:
            scores = accumulate(entry.tenths for entry in row)
            return Sum([Term(entry, score / 10) for entry, score in zip(row, scores, strict=True)])
        games = [entry for entry in row if entry.played]
        if tiebreak is Tiebreak.AVERAGE_RATING:
            return Sum(
                [Term(e, rating) for e in games if (rating := self.ratings.get(e.opponent))], 0
            )
        if tiebreak is Tiebreak.AVERAGE_BUCHHOLZ:
            # Longer events need another decimal to keep unequal averages apart.
            return Sum([Term(e, self._buchholz[e.opponent]) for e in games], 2 + (len(row) > 8))
        terms = [self._opponent_term(player, entry) for entry in row]
        if tiebreak is Tiebreak.SONNEBORN_BERGER:
            return Sum([term._replace(factor=term.entry.points) for term in terms])
        kept = sorted(terms, key=lambda term: (term.entry.outcome not in _VOLUNTARY, term.base))
        kept = kept[_CUTS.get(tiebreak, 0) :]
        if tiebreak is Tiebreak.MEDIAN_BUCHHOLZ:
            kept = sorted(kept, key=lambda term: term.base)[:-1]
        rounds = {term.entry.round for term in kept}
        return Sum([t if t.entry.round in rounds else t._replace(cut=True) for t in terms])

    def encounters(self, player: PlayerId, group: set[PlayerId]) -> Sum:
        """Points from games within a group. Several games against one player are averaged."""
        games = [e for e in self.entries[player] if e.played and e.opponent in group]
        met = [game.opponent for game in games]
        return Sum([Term(game, game.points, 1 / met.count(game.opponent)) for game in games])

    def split_by_encounters(self, group: list[PlayerId]) -> list[list[PlayerId]]:
        """Order a level group as far as the games within it allow."""
        members = set(group)
        sums = {player: self.encounters(player, members) for player in group}
        value = {player: total.value for player, total in sums.items()}
        unmet = {p: len(group) - 1 - len({t.entry.opponent for t in sums[p].terms}) for p in group}
        order = sorted(group, key=lambda player: -value[player])
        if not any(unmet.values()):
            parts = [list(part) for _, part in groupby(order, key=value.get)]
        else:
            # A player is placed only if no result of the missing games could catch them.
            ceiling = {p: round(value[p] + unmet[p] * self.win / 10, 4) for p in group}
            parts = []
            while len(order) > 1 and all(value[order[0]] > ceiling[p] for p in order[1:]):
                parts.append([order.pop(0)])
            parts.append(order)
        if len(parts) == 1:
            return [group]
        return [piece for part in parts for piece in self.split_by_encounters(part)]

    @cached_property
    def _buchholz(self) -> dict[PlayerId, float]:
        return {player: self.sum(Tiebreak.BUCHHOLZ, player).value for player in self.entries}

    def _adjusted_score(self, player: PlayerId) -> int:
        """What a player is worth to opponents: rounds skipped at the end count as draws."""
        score = self.scores[player]
        for entry in reversed(self.entries[player]):
            if entry.outcome not in _VOLUNTARY:
                break
            if entry.outcome in _SKIPPED:
                score += self.draw - entry.tenths
        return score

    def _opponent_term(self, player: PlayerId, entry: Entry) -> Term:
        note = None
        if entry.played:
            base = self.adjusted[entry.opponent]
            if base != self.scores[entry.opponent]:
                note = N_("The rounds that this opponent missed at the end count as draws.")
        elif entry.opponent is not None:
            base = min(self.scores[player], self.adjusted[entry.opponent])
            note = N_("A forfeit counts as your own score, but no more than your opponent’s.")
        else:
            base = min(self.scores[player], len(self.entries[player]) * self.draw)
            note = N_(
                "A round without an opponent counts as your own score, but no more than a draw "
                "in every round would give."
            )
        return Term(entry, base / 10, note=Message(note) if note else None)
