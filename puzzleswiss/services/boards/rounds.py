"""A round once it is paired: its results, changes by hand, and taking it back."""

from collections.abc import Mapping

from sqlalchemy import delete, select

from puzzleswiss.fide import Card, Result
from puzzleswiss.messages import N_, UserError
from puzzleswiss.models.base import db
from puzzleswiss.models.board import BoardCard
from puzzleswiss.services.boards.event import Board, Event, changing, entrants_of, load, store
from puzzleswiss.services.boards.players import OUT_OF_DATE, entrant_in

FORFEITS = (Result.WHITE_WINS_BY_FORFEIT, Result.BLACK_WINS_BY_FORFEIT, Result.BOTH_FORFEIT)


def record(
    tournament_id: int,
    results: Mapping[int, Result | None],
    now: int,
    shown: Mapping[int, Result | None] | None = None,
) -> None:
    """Set results, by the ids of their cards, except where another device got there first.

    ``shown`` holds the results that they were typed over.
    """
    if not results:
        return
    with changing(tournament_id, now) as tournament:
        query = select(BoardCard).filter_by(tournament_id=tournament_id)
        for game in db.session.scalars(
            query.where(BoardCard.id.in_(results), BoardCard.black_id.is_not(None))
        ):
            if shown is None or game.result == shown.get(game.id):
                game.result = result = results[game.id]
                game.is_coloured = game.is_coloured or result not in FORFEITS
                tournament.is_cut_short &= result is not None


def results_of(tournament_id: int, round_number: int) -> dict[int, str | None]:
    query = select(BoardCard.id, BoardCard.result).where(BoardCard.black_id.is_not(None))
    rows = db.session.execute(
        query.filter_by(tournament_id=tournament_id, round_number=round_number)
    )
    return {row.id: row.result for row in rows}


def take_back(tournament_id: int, round_number: int, now: int) -> None:
    """Remove the latest pairing. Those who entered or left since then do so a round earlier."""
    with changing(tournament_id, now) as tournament:
        event = load(tournament)
        if round_number > event.swiss.rounds_paired:
            return
        if not may_take_back(event, round_number):
            raise UserError(N_("Only the latest round can be taken back, before it has results."))
        _discard([board for board in event.boards[round_number] if board.card.is_paired])
        tournament.round_to_pair, tournament.is_cut_short = None, False
        for entrant in entrants_of(tournament_id):
            if entrant.first_round == round_number + 1:
                entrant.first_round = round_number
            if entrant.last_round == round_number:
                entrant.last_round = round_number - 1


def may_take_back(event: Event, round_number: int) -> bool:
    is_latest = 0 < round_number == event.swiss.rounds_paired
    return is_latest and not any(board.card.result for board in event.games(round_number))


def swap(tournament_id: int, places: Mapping[int, int], now: int) -> bool:
    """Let two players change places in the latest round. Return whether anybody meets again.

    Opponents change colours, and two players without a game play each other. ``places`` has the
    id of the card on which each was seen (0 for none), so that a second press changes nothing.
    """
    with changing(tournament_id, now) as tournament:
        event = load(tournament)
        number = event.swiss.rounds_paired
        if len(places) != 2 or not number:
            raise UserError(N_("Choose two different players."))
        boards = {}
        for player_id, card_id in places.items():
            entrant = entrant_in(tournament_id, player_id)
            board = event.board_of(player_id, number)
            if card_id != (board.id if board else 0):
                raise UserError(OUT_OF_DATE)
            if board and board.number and board.card.result:
                raise UserError(N_("Board %(number)d already has a result."), number=board.number)
            entrant.first_round = min(entrant.first_round, number)
            if board:
                boards[board.id] = board
        _discard(list(boards.values()))
        one, other = places
        cards = _swapped(event, one, other, list(boards.values()))
        for board_number, card in cards:
            store(tournament_id, card, board_number, by_hand=True)
        met = event.swiss.who_played_whom(number)
        return any(card.black in met[card.white] for _, card in cards)


def _swapped(
    event: Event, one: int, other: int, boards: list[Board]
) -> list[tuple[int | None, Card]]:
    number = event.swiss.rounds_paired
    if not any(board.number for board in boards):
        last = max((board.number or 0 for board in event.games(number)), default=0)
        return [(last + 1, event.swiss.allocate_colours([(one, other)], number)[0])]
    replacement = {one: other, other: one}
    cards: list[tuple[int | None, Card]] = []
    for board in boards:
        white, *black = (replacement.get(player, player) for player in board.card.players)
        if not black:
            # The pairing's bye changes hands. A bye that was asked for does not.
            result = Result.BYE if board.card.is_paired else Result.ABSENT
            cards.append((None, Card(number, white, None, result)))
        elif {white, *black} == {one, other}:
            cards.append((board.number, Card(number, white, black[0])))
        else:
            (card,) = event.swiss.allocate_colours([(white, black[0])], number)
            cards.append((board.number, card))
    seated = {player for _, card in cards for player in card.players}
    return cards + [(None, Card(number, p, None, Result.ABSENT)) for p in {one, other} - seated]


def _discard(boards: list[Board]) -> None:
    db.session.execute(delete(BoardCard).where(BoardCard.id.in_([board.id for board in boards])))
