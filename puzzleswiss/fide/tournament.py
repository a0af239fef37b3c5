"""A Swiss tournament: its rules, and the pairing of its rounds."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from puzzleswiss.fide import dutch
from puzzleswiss.fide.cards import (
    Card,
    Colour,
    Float,
    Forbidden,
    Outcome,
    Player,
    PlayerId,
    Points,
    Result,
    tenths,
)
from puzzleswiss.fide.colours import allocate
from puzzleswiss.fide.errors import TournamentError
from puzzleswiss.fide.history import Preference, State, Strength, states_before
from puzzleswiss.fide.ledger import Ledger
from puzzleswiss.fide.pairing_table import cards_from_table
from puzzleswiss.messages import N_

if TYPE_CHECKING:
    from random import Random

CHESS_ROLES = (N_("White"), N_("Black"))
_USUAL_POINTS = Points()


class ScoreGroup(NamedTuple):
    number: int  # 1 for the group that is paired first
    score: float
    players: list[PlayerId]


class Tournament(Ledger):
    """Players, cards and rules. Where a method takes a ``round``, it defaults to the next one.

    ``keep_order`` numbers the players as given, rather than by rating, title and name.
    ``roles`` names the sides that the code calls white and black.
    ``acceleration`` gives a player's virtual points for rounds 1, 2, 3 and so on.
    ``details`` holds the name, city, arbiter and so on, for a TRF file.
    """

    def __init__(
        self,
        players: Iterable[Player],
        rounds: int | None,
        cards: Iterable[Card] = (),
        *,
        points: Points = _USUAL_POINTS,
        initial_colour: Colour = Colour.WHITE,
        roles: tuple[str, str] = CHESS_ROLES,
        keep_order: bool = False,
        forbidden: Iterable[Forbidden] = (),
        acceleration: Mapping[PlayerId, Sequence[float]] | None = None,
        details: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(players, rounds, points, keep_order)
        self.initial_colour = Colour(initial_colour)
        self.roles = roles
        self.forbidden = list(forbidden)
        self.acceleration = dict(acceleration or {})
        self.details = dict(details or {})
        self._store(cards)

    def role(self, colour: Colour) -> str:
        return self.roles[colour is Colour.BLACK]

    def draw_first_preferences(self, random: "Random") -> dict[PlayerId, Preference]:
        """Draw the initial colour by lot. Return what that gives the top half in round 1."""
        if self.rounds_paired:
            raise TournamentError(N_("Colours can be drawn by lot only before the first round."))
        self.initial_colour = random.choice(list(Colour))
        return {p: wish for p, wish in self.preferences().items() if wish.colour}

    def pair(self, round: int | None = None, *, allow_repeats: bool = False) -> list[Card]:
        """Work out a round's cards in table order, the bye last. Nothing is stored.

        If no pairing is legal, ``allow_repeats`` gives the one with the fewest repeats in place
        of NoLegalPairingError.
        """
        round, states = self._ready_to_pair(round)
        pairs, bye = dutch.match(states.values(), allow_repeats=allow_repeats)
        cards = [self._with_colours(round, *pair) for pair in pairs]
        return [*cards, Card(round, bye.id, None, Result.BYE)] if bye else cards

    def match_players(
        self, round: int | None = None
    ) -> tuple[list[tuple[PlayerId, PlayerId]], PlayerId]:
        """The first half of ``pair``: the pairs, higher player first, and the bye or None."""
        pairs, bye = dutch.match(self._ready_to_pair(round)[1].values())
        return [(a.id, b.id) for a, b in pairs], bye.id if bye else None

    def allocate_colours(
        self, pairs: Iterable[tuple[PlayerId, PlayerId]], round: int | None = None
    ) -> list[Card]:
        """The second half of ``pair``. It also serves for pairs made by hand."""
        round = round or self.next_round
        states = self.states(round)
        return [
            self._with_colours(round, states[self.player(a).id], states[self.player(b).id])
            for a, b in pairs
        ]

    def order(self, cards: Iterable[Card]) -> list[Card]:
        """Sort cards by round and table. The bye follows the games, and absences follow that."""
        cards = list(cards)
        states = {round: self.states(round) for round in {card.round for card in cards}}

        def key(card: Card) -> tuple[int, ...]:
            seated = [states[card.round][self.player(player).id] for player in card.players]
            table = dutch.table_key((seated[0], seated[-1]))
            return card.round, card.black is None, not card.is_paired, *table

        return sorted(cards, key=key)

    def publish(self, cards: Iterable[Card]) -> list[Card]:
        """Store cards, with or without results, and return them in table order."""
        cards = list(cards)
        self._store(cards)
        return self.order(self._cards[card.round][card.white] for card in cards)

    def tables(self, round: int) -> list[Card]:
        """A stored round's games and bye, in table order."""
        return self.order(card for card in self._cards_in(round) if card.is_paired)

    def recreate_cards(
        self,
        round: int,
        opponents: Mapping[PlayerId, PlayerId],
        roles: Mapping[PlayerId, str],
        floats: Mapping[PlayerId, str] | None = None,
    ) -> list[Card]:
        """Draw up a round's cards from a pairing table. The games have no results yet."""
        return cards_from_table(round, opponents, roles, floats or {}, self._players, self.roles)

    def scores(self, round: int | None = None) -> dict[PlayerId, float]:
        """Each player's points before a round."""
        return {player: state.points / 10 for player, state in self.states(round).items()}

    def median_score(self, rounds_played: int | None = None) -> float:
        """Half of what could have been won so far."""
        played = self.rounds_finished if rounds_played is None else rounds_played
        return played * tenths(self.points.win) / 20

    def score_groups(self, round: int | None = None) -> dict[float, ScoreGroup]:
        """Those to be paired, keyed on score from the highest, counting any virtual points."""
        states = self.states(round)
        groups: dict[float, ScoreGroup] = {}
        for player in sorted(self.present(round or self.next_round), key=lambda p: states[p].rank):
            score = states[player].score / 10
            groups.setdefault(score, ScoreGroup(len(groups) + 1, score, [])).players.append(player)
        return groups

    def preferences(self, round: int | None = None) -> dict[PlayerId, Preference]:
        """The colour that each player is due. In round 1 the top half alternate from the lot."""
        wishes = {player: state.preference for player, state in self.states(round).items()}
        if (round or self.next_round) == 1:
            present, colour = self.present(1), self.initial_colour
            for player in present[: len(present) // 2]:
                wishes[player], colour = Preference(colour, Strength.MILD), colour.opposite
        return wishes

    def floats(self, round: int | None = None) -> dict[PlayerId, list[Float]]:
        """Each player's float in every earlier round."""
        return {player: state.floats for player, state in self.states(round).items()}

    def who_played_whom(self, round: int | None = None) -> dict[PlayerId, dict[PlayerId, int]]:
        """For each player, the latest round in which they met each opponent over the board."""
        return {
            player: {entry.opponent: entry.round for entry in row if entry.played}
            for player, row in self.entries((round or self.next_round) - 1).items()
        }

    def byes_gone(self, round: int | None = None) -> dict[PlayerId, int | None]:
        """The latest round in which the pairing gave each player the bye."""
        return {
            player: max((e.round for e in row if e.outcome is Outcome.BYE), default=None)
            for player, row in self.entries((round or self.next_round) - 1).items()
        }

    def colour_clashes(self, round: int | None = None) -> dict[PlayerId, dict[PlayerId, Colour]]:
        """For each player, those they cannot meet because both must have the same colour."""
        states = self.states(round)
        needs = {player: need for player, state in states.items() if (need := state.must_have)}
        return {
            player: {p: need for p, need in needs.items() if need is mine and p != player}
            for player, mine in ((player, needs.get(player)) for player in states)
        }

    def incompatibles(self, round: int | None = None) -> dict[PlayerId, set[PlayerId]]:
        """For each player, those they cannot meet. None among them stands for the bye."""
        clashes = self.colour_clashes(round)
        return {
            player: {*state.opponents, *state.forbidden, *clashes[player]}
            | (set() if state.may_have_bye else {None})
            for player, state in self.states(round).items()
        }

    def compatible(self, round: int | None = None) -> dict[PlayerId, set[PlayerId]]:
        """For each player to be paired, those they may meet."""
        present, barred = self.present(round or self.next_round), self.incompatibles(round)
        return {player: set(present) - barred[player] - {player} for player in present}

    def states(self, round: int | None = None) -> dict[PlayerId, State]:
        """What the engine knows before a round. For use within this package."""
        round = round or self.next_round
        states = states_before(
            round,
            self.entries(round - 1),
            set(self.present(round)),
            win=tenths(self.points.win),
            loss=tenths(self.points.loss),
            is_final=round == self.rounds,
            virtual={
                (player, number): tenths(bonus)
                for player, bonuses in self.acceleration.items()
                for number, bonus in enumerate(bonuses, 1)
            },
        )
        for group in self.forbidden:
            if group.first_round <= round <= group.last_round:
                for player in group.players:
                    states[self.player(player).id].forbidden |= set(group.players) - {player}
        return states

    def _ready_to_pair(self, round: int | None) -> tuple[int, dict[PlayerId, State]]:
        round = round or self.next_round
        if self.rounds is None:
            raise TournamentError(N_("Pairing needs the planned number of rounds."))
        if not 1 <= round <= self.rounds:
            raise TournamentError(
                N_("There is no round %(round)d: the last round is round %(last)d."),
                round=round,
                last=self.rounds,
            )
        for earlier in range(1, round):
            if error := self._unfinished(earlier):
                raise error
        states = self.states(round)
        if not (present := self.present(round)):
            raise TournamentError(N_("There is nobody to pair in round %(round)d."), round=round)
        return round, {player: states[player] for player in present}

    def _with_colours(self, round: int, one: State, other: State) -> Card:
        claimant, colour, _ = allocate(one, other, self.initial_colour)
        if (claimant is one) == (colour is Colour.WHITE):
            return Card(round, one.id, other.id)
        return Card(round, other.id, one.id)
