"""Pairing a round. The teacher asks, and the worker does it."""

from sqlalchemy import select

from puzzleswiss import fide
from puzzleswiss.aside import Unfinished, aside_if
from puzzleswiss.messages import N_, UserError
from puzzleswiss.models.base import db, writing
from puzzleswiss.models.board import BoardTournament
from puzzleswiss.services.boards.event import Event, changing, load, store_rounds


def ask_for(tournament_id: int, round_number: int, now: int, *, repeats: bool = False) -> None:
    """Have this round paired, unless it already is. Raises UserError if it cannot be yet."""
    with changing(tournament_id, now) as tournament:
        event = load(tournament)
        if round_number == event.swiss.next_round:
            _check_ready(event)
            tournament.round_to_pair, tournament.allows_repeats = round_number, repeats


def waiting() -> dict[int, int]:
    """The revision of each tournament that waits for a pairing, by its id."""
    query = select(BoardTournament.id, BoardTournament.revision)
    rows = db.session.execute(query.where(BoardTournament.round_to_pair > 0))
    return {row.id: row.revision for row in rows}


def pair(tournament_id: int, now: int) -> None:
    """Pair without holding the database. If anything changes meanwhile, the round stays due."""
    tournament = db.session.get(BoardTournament, tournament_id)
    if tournament is None or tournament.round_to_pair is None:
        return
    revision, event = tournament.revision, load(tournament)
    cards: list[fide.Card] = []
    is_stuck = False
    try:
        _check_ready(event)
        if tournament.round_to_pair == event.swiss.next_round:
            repeats = tournament.allows_repeats
            cards = aside_if(event.is_large, event.swiss.pair, allow_repeats=repeats)
    except Unfinished:
        raise  # the round stays due
    except UserError as error:  # for anything but a dead end, the page offers the button again
        is_stuck = isinstance(error, fide.NoLegalPairingError)
    with writing():
        current = select(BoardTournament.revision).filter_by(id=tournament_id).with_for_update()
        if db.session.scalar(current) != revision:
            return
        with changing(tournament_id, now) as tournament:
            store_rounds(tournament_id, cards)
            tournament.round_to_pair, tournament.is_stuck = None, is_stuck


def set_finished(tournament_id: int, is_finished: bool, now: int) -> None:
    """End a tournament before its last round, or carry on after all."""
    with changing(tournament_id, now) as tournament:
        event = load(tournament)
        if is_finished:
            _check_results(event)
        tournament.is_cut_short = is_finished and event.swiss.rounds_paired > 0


def _check_ready(event: Event) -> None:
    _check_results(event)
    if event.is_over:
        raise UserError(N_("The tournament has finished."))
    if len(event.swiss.present(event.swiss.next_round)) < 2:
        raise UserError(N_("A round needs at least two players."))


def _check_results(event: Event) -> None:
    if event.is_in_play:
        number = event.swiss.rounds_finished + 1
        missing = [str(board.number) for board in event.games(number) if not board.card.result]
        raise UserError(
            N_("Round %(round)d still needs results. Boards: %(boards)s."),
            round=number,
            boards=", ".join(missing[:20]) + "…" * (len(missing) > 20),
        )
