"""What happens to a player after entering: corrections, absences and withdrawal."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import delete

from puzzleswiss.fide import Card, Result
from puzzleswiss.messages import N_, UserError
from puzzleswiss.models.base import db
from puzzleswiss.models.board import BoardCard, Entrant
from puzzleswiss.services.boards.event import Event, changing, entrants_of, load, shown_names, store
from puzzleswiss.services.contests.naming import checked_choice
from puzzleswiss.services.errors import FieldError, NotFound
from puzzleswiss.services.typed_text import MAX_LISTED_NAME_LENGTH, name_key, tidy_name

OUT_OF_DATE = N_("Something changed while this page was open. Check it, and try again.")


def entrant_in(tournament_id: int, entrant_id: int) -> Entrant:
    entrant = db.session.get(Entrant, entrant_id)
    if entrant is None or entrant.tournament_id != tournament_id:
        raise NotFound
    return entrant


def edit(tournament_id: int, entrant_id: int, changes: Mapping[str, Any], now: int) -> None:
    """``changes`` may hold a name, a shown name, a rating and a title."""
    with changing(tournament_id, now):
        entrant = entrant_in(tournament_id, entrant_id)
        if changes and entrant.is_erased:
            raise UserError(OUT_OF_DATE)
        others = [other for other in entrants_of(tournament_id) if other is not entrant]
        if "name" in changes:
            name = entrant.name = tidy_name(changes["name"], max_length=MAX_LISTED_NAME_LENGTH)
            if name_key(name) in {name_key(other.name) for other in others}:
                raise FieldError("name", N_("Another player has that name."))
        if "shown_name" in changes:
            taken = [name for key, name in shown_names(tournament_id).items() if key != entrant_id]
            entrant.chosen_name = checked_choice(changes["shown_name"], entrant.name, taken)
        entrant.rating = changes.get("rating", entrant.rating) or None
        entrant.title = changes.get("title", entrant.title)


def attendance_choices(event: Event, entrant_id: int, round_number: int) -> list[Result | None]:
    """What a round without a game may be set to. None is to be paired, or not to be entered."""
    player, card = event.swiss.player(entrant_id), event.swiss.card(round_number, entrant_id)
    has_left = player.last_round is not None and round_number > player.last_round
    away: list[Result | None] = [Result.ABSENT, Result.HALF_BYE, Result.FULL_BYE]
    if round_number > event.swiss.rounds_paired:
        away += [Result.BYE] * bool(card and card.is_paired)  # a file gave it in advance
        return [] if has_left or event.is_over or round_number > event.rounds else [None, *away]
    if (card and card.black is not None) or not event.games(round_number):
        return []
    byes = [b.card.white for b in event.without_game(round_number) if b.card.result is Result.BYE]
    if entrant_id in byes or not byes:
        away.append(Result.BYE)
    return [None, *away] if has_left or round_number < player.first_round else away


def set_attendance(
    tournament_id: int, wanted: Mapping[tuple[int, int], Result | None], now: int
) -> None:
    """``wanted`` is keyed on the entrant's id and the round."""
    with changing(tournament_id, now) as tournament:
        event = load(tournament)
        numbers = event.swiss.pairing_numbers
        for (entrant_id, number), result in wanted.items():
            is_here = entrant_id in numbers and number > 0
            if not is_here or result not in attendance_choices(event, entrant_id, number):
                raise UserError(OUT_OF_DATE)
            old = delete(BoardCard).filter_by(white_id=entrant_id, round_number=number)
            db.session.execute(old)
            if result:
                card = Card(number, entrant_id, None, result)
                store(tournament_id, card, by_hand=result is Result.BYE)


def withdraw(tournament_id: int, entrant_id: int, now: int) -> None:
    """Leave a player out of the rounds that are not yet paired."""
    with changing(tournament_id, now) as tournament:
        entrant = entrant_in(tournament_id, entrant_id)
        paired = load(tournament).swiss.rounds_paired
        if entrant.last_round is None:
            entrant.last_round = paired
            coming = delete(BoardCard).where(BoardCard.round_number > paired)
            db.session.execute(coming.filter_by(white_id=entrant_id))


def bring_back(tournament_id: int, entrant_id: int, now: int) -> None:
    """Undo a withdrawal. The rounds missed become absences, never byes."""
    with changing(tournament_id, now) as tournament:
        entrant, swiss = entrant_in(tournament_id, entrant_id), load(tournament).swiss
        if entrant.is_erased:
            raise UserError(OUT_OF_DATE)
        entrant.last_round = None
        for number in range(entrant.first_round, swiss.next_round):
            if swiss.card(number, entrant_id) is None:
                store(tournament_id, Card(number, entrant_id, None, Result.ABSENT))


def remove(tournament_id: int, entrant_id: int, now: int) -> None:
    with changing(tournament_id, now) as tournament:
        entrant = entrant_in(tournament_id, entrant_id)
        if load(tournament).has_been_paired(entrant_id):
            raise UserError(N_("A player who has been paired can only be withdrawn."))
        db.session.delete(entrant)
