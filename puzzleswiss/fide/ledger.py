"""The record of a tournament: who is in it and which cards have been handed in."""

from collections.abc import Iterable

from puzzleswiss.fide.cards import (
    MAX_ROUNDS,
    OUTCOMES,
    Card,
    Colour,
    Entry,
    Outcome,
    Player,
    PlayerId,
    Points,
    Result,
    ranking_key,
)
from puzzleswiss.fide.errors import MissingResultError, PairedTwiceError, TournamentError
from puzzleswiss.messages import N_


class Ledger:
    """The part of ``Tournament`` that stores facts. Everything else is derived from them."""

    def __init__(
        self, players: Iterable[Player], rounds: int | None, points: Points, keep_order: bool
    ) -> None:
        self.points = points
        self.keep_order = keep_order
        self._players: dict[PlayerId, Player] = {}
        self._cards: dict[int, dict[PlayerId, Card]] = {}
        self.rounds = rounds
        if points.in_tenths()[Outcome.WIN] <= points.in_tenths()[Outcome.LOSS]:
            raise TournamentError(N_("A win must be worth more than a loss."))
        for player in players:
            self._add(player)
        if not keep_order:
            self.assign_pairing_numbers()

    @property
    def rounds(self) -> int | None:
        """How many rounds are planned. Only a tournament read from a file may not know."""
        return self._rounds

    @rounds.setter
    def rounds(self, rounds: int | None) -> None:
        least = max(1, self.rounds_paired)
        if rounds is not None and not least <= rounds <= MAX_ROUNDS:
            raise TournamentError(
                N_("The number of rounds must be from %(least)d to %(most)d."),
                least=least,
                most=MAX_ROUNDS,
            )
        self._rounds = rounds

    @property
    def rounds_paired(self) -> int:
        return max(filter(self._is_paired, self._cards), default=0)

    @property
    def rounds_finished(self) -> int:
        """How many rounds, from the first on, have every result."""
        paired = self.rounds_paired
        return next((n - 1 for n in range(1, paired + 1) if self._unfinished(n)), paired)

    @property
    def next_round(self) -> int:
        return self.rounds_paired + 1

    @property
    def size(self) -> int:
        return len(self._players)

    @property
    def players(self) -> list[Player]:
        """Everyone who has entered, in order of pairing number."""
        return list(self._players.values())

    @property
    def pairing_numbers(self) -> dict[PlayerId, int]:
        return {player: number for number, player in enumerate(self._players, 1)}

    @property
    def cards(self) -> list[Card]:
        """Every card, round by round."""
        return [card for round in sorted(self._cards) for card in self._cards_in(round)]

    def player(self, player: PlayerId) -> Player:
        if player not in self._players:
            raise TournamentError(N_("There is no player %(player)s."), player=player)
        return self._players[player]

    def card(self, round: int, player: PlayerId) -> Card | None:
        return self._cards.get(round, {}).get(self.player(player).id)

    def assign_pairing_numbers(self) -> list[Player]:
        """Number the players by rating, title and name. Their ids stay as they are."""
        self._players = {player.id: player for player in sorted(self.players, key=ranking_key)}
        return self.players

    def enter(self, player: Player) -> None:
        """Add a player from the next round on: by rating, or last with ``keep_order``."""
        self._add(player._replace(first_round=max(player.first_round, self.next_round)))
        if not self.keep_order:
            self.assign_pairing_numbers()

    def withdraw(self, player: PlayerId) -> None:
        """Leave a player out of every round that has not been paired."""
        self._players[player] = self.player(player)._replace(last_round=self.rounds_paired)

    def collect(self, cards: Iterable[Card]) -> None:
        """Record results, in any order. A later result for the same game corrects the first."""
        cards = list(cards)
        for card in cards:
            if card.result is None and card.black is not None:
                raise self._no_result(card)
        self._store(cards)

    def take_back(self, round: int) -> None:
        """Remove a round's pairing and its results. Absences and requested byes stay."""
        cards = self._cards.get(round, {})
        self._cards[round] = {player: card for player, card in cards.items() if not card.is_paired}

    def present(self, round: int) -> list[PlayerId]:
        """Who is, or was, to be paired in a round."""
        cards, is_paired = self._cards.get(round, {}), self._is_paired(round)
        return [
            id
            for id, player in self._players.items()
            if (is_paired and cards[id].is_paired if id in cards else not _away(player, round))
        ]

    def entries(self, last_round: int) -> dict[PlayerId, list[Entry]]:
        """Each player's rounds from the first to ``last_round``, as they saw them."""
        worth = self.points.in_tenths()
        table: dict[PlayerId, list[Entry]] = {player: [] for player in self._players}
        for round in range(1, last_round + 1):
            cards = self._cards.get(round, {})
            for player, row in table.items():
                if (card := cards.get(player)) is None:
                    outcome = _away(self._players[player], round) or Outcome.PENDING
                    row.append(Entry(round, outcome, worth[outcome]))
                    continue
                if card.white == player:
                    side, opponent, colour = 0, card.black, Colour.WHITE
                else:
                    side, opponent, colour = 1, card.white, Colour.BLACK
                outcome = OUTCOMES[card.result][side]
                shown = colour if opponent is not None and card.coloured else None
                stated = card.floats[side] if card.floats else None
                row.append(Entry(round, outcome, worth[outcome], opponent, shown, stated))
        return table

    def _add(self, player: Player) -> None:
        if player.id is None or player.id in self._players:
            raise TournamentError(N_("%(name)s needs an id of their own."), name=player.label)
        self._players[player.id] = player

    def _is_paired(self, round: int) -> bool:
        """A bye by itself was given in advance, unless nobody else is there to be paired."""
        cards = self._cards.get(round, {}).values()
        return any(card.black is not None for card in cards) or (
            any(card.is_paired for card in cards) and not self._unfinished(round)
        )

    def _cards_in(self, round: int) -> list[Card]:
        return [card for player, card in self._cards.get(round, {}).items() if card.white == player]

    def _store(self, cards: Iterable[Card]) -> None:
        """Store all of the cards, or none if one is wrong."""
        new: dict[tuple[int, PlayerId], Card] = {}
        for card in map(self._checked, cards):
            for player in card.players:
                old = self.card(card.round, player)
                if (card.round, player) in new or (old and {*old.players} != {*card.players}):
                    raise PairedTwiceError(
                        N_("%(name)s is on two cards in round %(round)d."),
                        name=self.player(player).label,
                        round=card.round,
                    )
                # Publishing a pairing again must not wipe the results that have come in.
                new[card.round, player] = old if old and old.result and not card.result else card
        for (round, player), card in new.items():
            self._cards.setdefault(round, {})[player] = card

    def _checked(self, card: Card) -> Card:
        if not 1 <= card.round <= (self.rounds or MAX_ROUNDS):
            raise TournamentError(N_("There is no round %(round)d."), round=card.round)
        if card.result is None and card.black is None:
            return card.with_result(Result.BYE)
        if len(OUTCOMES.get(card.result, ())) != len(card.players):
            raise TournamentError(
                N_("“%(result)s” cannot be the result on %(name)s’s card in round %(round)d."),
                result=card.result,
                name=self.player(card.white).label,
                round=card.round,
            )
        return card if isinstance(card.result, Result) else card.with_result(card.result)

    def _unfinished(self, round: int) -> MissingResultError | None:
        cards = self._cards.get(round, {})
        for player in self._players.values():
            if player.id in cards:
                if cards[player.id].result is None:
                    return self._no_result(cards[player.id])
            elif not _away(player, round):
                return MissingResultError(
                    N_("%(name)s has no game, bye or absence in round %(round)d."),
                    name=player.label,
                    round=round,
                )
        return None

    def _no_result(self, card: Card) -> MissingResultError:
        return MissingResultError(
            N_("The game of %(white)s against %(black)s in round %(round)d has no result."),
            white=self.player(card.white).label,
            black=self.player(card.black).label,
            round=card.round,
        )


def _away(player: Player, round: int) -> Outcome | None:
    if round < player.first_round:
        return Outcome.NOT_ENTERED
    if player.last_round is not None and round > player.last_round:
        return Outcome.WITHDRAWN
    return None
