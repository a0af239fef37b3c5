"""A stored tournament as the library sees it, and the frame around every change to one."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby
from typing import Any, NamedTuple

from sqlalchemy import insert, select

from puzzleswiss import fide
from puzzleswiss.fide import Card, Colour, Outcome, Result, Standing, Tiebreak
from puzzleswiss.fide.stated_rules import stated_tiebreaks, system_caveats, tiebreak_caveats
from puzzleswiss.messages import N_, Message
from puzzleswiss.models.base import db, writing
from puzzleswiss.models.board import BoardCard, BoardTournament, Entrant
from puzzleswiss.rules.short_names import short_names
from puzzleswiss.services.errors import required

#: Who moves first, then who moves second.
ROLES = {"chess": (N_("White"), N_("Black")), "go": (N_("Black"), N_("White"))}
PUBLIC_CACHE_MS = 10_000
#: More players than this take longer to pair than a child process takes to start.
LARGE_FIELD = 100


class Board(NamedTuple):
    """A stored card. A bye or an absence has no ``number``."""

    id: int
    number: int | None
    card: Card
    is_by_hand: bool


@dataclass
class Event:
    """Plain data, which requests may share. The ids of its players are those of entrants."""

    swiss: fide.Tournament
    boards: dict[int, list[Board]]
    rounds: int
    is_cut_short: bool
    #: How many rounds came from a file that was not paired by the Dutch system.
    foreign_rounds: int

    @property
    def is_large(self) -> bool:
        return self.swiss.size > LARGE_FIELD

    @property
    def is_over(self) -> bool:
        return self.is_cut_short or self.swiss.rounds_finished == self.rounds

    @property
    def is_in_play(self) -> bool:
        return self.swiss.rounds_finished < self.swiss.rounds_paired

    def name(self, player_id: int) -> str:
        return self.swiss.player(player_id).name

    def games(self, round_number: int) -> list[Board]:
        return [board for board in self.boards.get(round_number, []) if board.number]

    def without_game(self, round_number: int) -> list[Board]:
        return [board for board in self.boards.get(round_number, []) if not board.number]

    def board_of(self, player_id: int, round_number: int) -> Board | None:
        return self._seats.get((player_id, round_number))

    def has_been_paired(self, player_id: int) -> bool:
        cards = (self.swiss.card(number, player_id) for number in self.boards)
        return any(card and card.is_paired for card in cards)

    def reasons(self, boards: Sequence[Board]) -> dict[int, list[Message]]:
        """Why each of these boards is as it is, by its id."""
        explained = fide.explain(self.swiss, [board.card for board in boards])
        by_hand = [Message(N_("The teacher arranged this by hand."))]
        return {
            board.id: (by_hand if board.is_by_hand else reasons)
            * (board.card.round > self.foreign_rounds)
            for board, reasons in zip(boards, explained, strict=True)
        }

    @cached_property
    def tiebreaks(self) -> list[Tiebreak]:
        return stated_tiebreaks(self.swiss)

    @property
    def caveats(self) -> list[Message]:
        return system_caveats(self.swiss) + tiebreak_caveats(self.swiss, self.tiebreaks)

    @cached_property
    def standings(self) -> dict[int, Standing]:
        return {row.player.id: row for row in fide.standings(self.swiss, self.tiebreaks)}

    @cached_property
    def table(self) -> list[Standing]:
        """A latecomer has no place before their first round."""
        rows = self.standings.values()
        return [r for r in rows if not r.rounds or r.rounds[-1].outcome is not Outcome.NOT_ENTERED]

    def trf(self) -> str:
        """A tournament that ended early is written without the rounds that were never played."""
        swiss = copy(self.swiss)
        if self.is_cut_short:
            swiss.rounds = swiss.rounds_paired or swiss.rounds
        if 0 < self.foreign_rounds < swiss.rounds_paired:
            swiss.details = swiss.details | {"type": "", "system": "CUSTOM_SWISS"}
        return fide.write_trf(swiss)

    @cached_property
    def deciders(self) -> dict[int, list[Tiebreak]]:
        """For each player, every tiebreak that parts them from somebody still level with them."""
        found: dict[int, list[Tiebreak]] = {player_id: [] for player_id in self.standings}
        so_far = {row.player.id: [row.points] for row in self.table}
        for tiebreak in self.tiebreaks:
            level: dict[tuple[float, ...], list[Standing]] = defaultdict(list)
            for row in self.table:
                level[tuple(so_far[row.player.id])].append(row)
                so_far[row.player.id].append(row.tiebreaks[tiebreak].value)
            for rows in level.values():
                differs = len({so_far[row.player.id][-1] for row in rows}) > 1
                for row in rows:
                    # Direct encounter can differ without deciding, while games are missing.
                    decides = differs and tiebreak is not Tiebreak.DIRECT_ENCOUNTER
                    if row.decided_by is tiebreak or (decides and row.decided_by):
                        found[row.player.id].append(tiebreak)
        return found

    @cached_property
    def _seats(self) -> dict[tuple[int, int], Board]:
        return {
            (player_id, number): board
            for number, boards in self.boards.items()
            for board in boards
            for player_id in board.card.players
        }


@contextmanager
def changing(tournament_id: int, now: int) -> Iterator[BoardTournament]:
    """Hold a tournament alone for one transaction."""
    with writing():
        db.session.flush()
        tournament = required(
            db.session.get(
                BoardTournament, tournament_id, with_for_update=True, populate_existing=True
            )
        )
        tournament.is_stuck = False  # any change may open a way
        was_over = _is_over(tournament)
        yield tournament
        tournament.revision += 1
        if not (was_over and _is_over(tournament)):
            tournament.changed_at = now


def _is_over(tournament: BoardTournament) -> bool:
    """Spares loading it for each result of a round."""
    in_play = select(BoardCard.id).filter_by(tournament_id=tournament.id, result=None).limit(1)
    return tournament.is_cut_short or (not db.session.scalar(in_play) and load(tournament).is_over)


def entrants_of(tournament_id: int) -> Sequence[Entrant]:
    query = select(Entrant).filter_by(tournament_id=tournament_id).order_by(Entrant.id)
    return db.session.scalars(query).all()


def shown_names(tournament_id: int) -> dict[int, str]:
    return _shortened(entrants_of(tournament_id))


def _shortened(entrants: Collection[Entrant]) -> dict[int, str]:
    shown = short_names([(each.name, each.given_name, each.chosen_name) for each in entrants])
    return {each.id: name for each, name in zip(entrants, shown, strict=True)}


def load(tournament: BoardTournament, *, public: bool = False, full_names: bool = False) -> Event:
    """With ``public``, players have the names that pupils see, and no details from a file."""
    boards = _boards(tournament.id)  # first, so that no card names an entrant who is not loaded
    entrants = {entrant.id: entrant for entrant in entrants_of(tournament.id)}
    players = [_player(entrant) for entrant in entrants.values()]
    if not tournament.keeps_order:
        players = fide.Tournament(players, tournament.rounds).players
    if public:
        shown = _shortened(entrants.values())
        players = [
            fide.Player(
                player.id,
                player.name if full_names else shown[player.id],
                player.rating,  # for a tiebreak, never to be shown
                first_round=player.first_round,
                last_round=player.last_round,
            )
            for player in players
        ]
    imported = tournament.imported
    swiss = fide.Tournament(
        players,
        tournament.rounds,
        [board.card for round_ in boards.values() for board in round_],
        points=fide.Points(**imported.get("points", {})),
        initial_colour=Colour(tournament.initial_colour),
        roles=ROLES[tournament.game],
        keep_order=True,
        forbidden=[
            fide.Forbidden(members, first, last)
            for group, first, last in imported.get("forbidden", [])
            if len(members := tuple(member for member in group if member in entrants)) > 1
        ],
        acceleration={entrant.id: entrant.acceleration for entrant in entrants.values()},
        details=imported.get("details", {}) | {"name": tournament.name},
    )
    return Event(
        swiss, boards, tournament.rounds, tournament.is_cut_short, imported.get("foreign_rounds", 0)
    )


def load_public(tournament: BoardTournament, now: int) -> Event:
    """The same for a whole room, since every pupil asks at once when a round is paired."""
    return _shared(tournament.public_key, tournament.revision, now // PUBLIC_CACHE_MS)


def store(
    tournament_id: int, card: Card, board_number: int | None = None, *, by_hand: bool = False
) -> None:
    db.session.add(BoardCard(**_row(tournament_id, card, board_number, by_hand)))


def store_rounds(tournament_id: int, cards: Sequence[Card]) -> None:
    """Each round's ``cards`` are in table order, with the games first."""
    rows = [
        _row(tournament_id, card, None if card.black is None else number, False)
        for _, in_round in groupby(cards, lambda card: card.round)
        for number, card in enumerate(in_round, 1)
    ]
    if rows:
        db.session.flush()
        db.session.connection().execute(insert(BoardCard), rows)


def _row(tournament_id: int, card: Card, number: int | None, by_hand: bool) -> dict[str, object]:
    return {
        "tournament_id": tournament_id,
        "round_number": card.round,
        "board_number": number,
        "white_id": card.white,
        "black_id": card.black,
        "result": card.result.value if card.result else None,
        "is_rated": card.rated,
        "is_coloured": card.coloured,
        "is_by_hand": by_hand,
    }


@lru_cache(maxsize=8)
def _shared(public_key: str, _revision: int, _period: int) -> Event:
    tournament = required(
        db.session.scalar(select(BoardTournament).filter_by(public_key=public_key))
    )
    return load(tournament, public=True)


def _player(entrant: Entrant) -> fide.Player:
    details: dict[str, Any] = entrant.details
    stay = entrant.first_round, entrant.last_round
    return fide.Player(entrant.id, entrant.name, entrant.rating, entrant.title, *stay, **details)


def _boards(tournament_id: int) -> dict[int, list[Board]]:
    query = select(BoardCard.__table__).filter_by(tournament_id=tournament_id)
    boards: dict[int, list[Board]] = {}
    for row in db.session.execute(query.order_by(BoardCard.board_number, BoardCard.id)):
        result = Result(row.result) if row.result else None
        card = Card(
            row.round_number, row.white_id, row.black_id, result, row.is_rated, row.is_coloured
        )
        boards.setdefault(card.round, []).append(
            Board(row.id, row.board_number, card, row.is_by_hand)
        )
    return boards
