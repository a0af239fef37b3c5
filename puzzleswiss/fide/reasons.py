"""Why each pair of a round is as it is, in plain words."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from puzzleswiss.fide.cards import Card, Colour, format_points
from puzzleswiss.fide.colours import Ground, allocate
from puzzleswiss.fide.history import State
from puzzleswiss.fide.tournament import CHESS_ROLES, Tournament
from puzzleswiss.messages import N_, Message

_COLOUR_GROUNDS = {
    Ground.BOTH_GRANTED: N_("Both get the colour they were due."),
    Ground.ONLY_PREFERENCE: N_("%(name)s was due %(colour)s, and %(other)s has not played yet."),
    Ground.STRONGER: N_("Both were due %(colour)s. %(name)s needed it more to even things out."),
    Ground.ALTERNATION: N_(
        "Both were due %(colour)s. %(name)s gets it, because %(other)s had it the last time "
        "their colours differed."
    ),
    Ground.HIGHER_RANK: N_("Both were due %(colour)s. %(name)s gets it as the higher player."),
    Ground.LOT: N_(
        "Neither has played yet. %(name)s has %(colour)s, because colours take turns down the "
        "starting list."
    ),
}


def explain(tournament: Tournament, cards: Iterable[Card]) -> list[list[Message]]:
    """For each game or bye in ``cards``, sentences on its score group, float and colours.

    They rest only on the earlier rounds, so they serve for stored and hand-made pairs too.
    """
    cards = list(cards)
    rounds = {round: _Explainer(tournament, round) for round in {card.round for card in cards}}
    return [list(rounds[card.round].reasons(card)) for card in cards]


class _Explainer:
    def __init__(self, tournament: Tournament, round: int) -> None:
        self.tournament = tournament
        self.round = round
        self.states = tournament.states(round)
        self.groups: dict[int, list[State]] = defaultdict(list)
        for player in tournament.present(round):
            self.groups[self.states[player].score].append(self.states[player])

    def reasons(self, card: Card) -> Iterator[Message]:
        if card.black is None:
            if card.is_paired:
                yield from self._bye(self.states[card.white])
            return
        white, black = self.states[card.white], self.states[card.black]
        yield from self._scores(*sorted((white, black), key=lambda state: state.rank))
        if black.id in white.opponents:
            yield Message(N_("They have played each other before, so this game is a repeat."))
        yield self._colours(white, black)

    def _name(self, state: State) -> str:
        return self.tournament.player(state.id).label

    def _in_top_half(self, player: State) -> bool:
        group = self.groups[player.score]
        return player in group[: len(group) // 2]

    def _scores(self, higher: State, lower: State) -> Iterator[Message]:
        values = {
            "name": self._name(higher),
            "other": self._name(lower),
            "score": format_points(higher.score / 10),
            "other_score": format_points(lower.score / 10),
        }
        if higher.score != lower.score:
            yield Message(
                N_("%(name)s (on %(score)s) moves down to meet %(other)s (on %(other_score)s)."),
                **values,
            )
            yield Message(self._why_moved_down(higher), **values)
        elif self.round == 1 and self._in_top_half(higher) and not self._in_top_half(lower):
            yield Message(N_("In the first round, the top half of the list meets the bottom half."))
        else:
            yield Message(N_("Both have a score of %(score)s."), **values)
        if higher.score != higher.points or lower.score != lower.points:
            yield Message(N_("Scores here include extra points that count only for pairing."))

    def _why_moved_down(self, player: State) -> str:
        others = [other for other in self.groups[player.score] if other is not player]
        if not others:
            return N_("Nobody else has a score of %(score)s.")
        unmet = [other for other in others if other.id not in player.opponents]
        if not unmet:
            return N_("%(name)s has already played everyone else on %(score)s.")
        allowed = [other for other in unmet if other.id not in player.forbidden]
        if not allowed:
            return N_("%(name)s has played, or is kept apart from, everyone else on %(score)s.")
        if player.must_have and all(other.must_have is player.must_have for other in allowed):
            return N_("Everyone that %(name)s could meet on %(score)s needs the same colour.")
        if sum(len(group) for score, group in self.groups.items() if score >= player.score) % 2:
            return N_("An odd number of players have %(score)s or more, so one must move down.")
        return N_("The other players on %(score)s were needed for other games.")

    def _bye(self, player: State) -> Iterator[Message]:
        yield Message(
            N_("There is an odd number of players, so %(name)s has the bye."),
            name=self._name(player),
        )
        below = [s for score, group in self.groups.items() if score < player.score for s in group]
        if not player.may_have_bye:
            yield Message(N_("This is an exception: they have already had a bye or a free win."))
        elif not below:
            yield Message(N_("The bye goes to a player with the lowest score."))
        elif not any(other.may_have_bye for other in below):
            yield Message(N_("Everyone with a lower score has already had a bye or a free win."))
        else:
            yield Message(N_("The players with lower scores were needed for the games."))

    def _colours(self, white: State, black: State) -> Message:
        claimant, colour, ground = allocate(white, black, self.tournament.initial_colour)
        if (claimant is white) != (colour is Colour.WHITE):
            return Message(
                N_("These colours were set by hand, or before an earlier round was corrected.")
            )
        role = self.tournament.role(colour)
        return Message(
            _COLOUR_GROUNDS[ground],
            name=self._name(claimant),
            other=self._name(black if claimant is white else white),
            colour=Message(role) if role in CHESS_ROLES else role,
        )
