"""Entering players from a class or a list."""

from collections.abc import Sequence

from sqlalchemy import insert

from puzzleswiss.messages import N_, Message, UserError
from puzzleswiss.models.base import db, writing
from puzzleswiss.models.board import Entrant
from puzzleswiss.services.boards import tournaments
from puzzleswiss.services.boards.entry_list import MAX_PLAYERS, TOO_MANY_PLAYERS, Newcomer
from puzzleswiss.services.boards.event import changing, entrants_of, load
from puzzleswiss.services.contests.naming import Names
from puzzleswiss.services.people import classes
from puzzleswiss.services.typed_text import name_key


def from_class(organiser_id: int, class_id: int) -> list[Newcomer]:
    pupils = classes.pupils_of(classes.owned(organiser_id, class_id).id)
    return [Newcomer(pupil.name, pupil.given_name, pupil_id=pupil.id) for pupil in pupils]


def create_with(
    organiser_id: int, settings: tournaments.Settings, players: Sequence[Newcomer], now: int
) -> int:
    """A new tournament with its players, or nothing at all."""
    with writing():
        tournament_id = tournaments.create(organiser_id, settings, now)
        enter(tournament_id, players, now)
        return tournament_id


def enter(tournament_id: int, players: Sequence[Newcomer], now: int) -> tuple[int, list[Message]]:
    """Add those not yet entered, from the next round on. Return their number, and notices."""
    with changing(tournament_id, now) as tournament:
        event, before = load(tournament), entrants_of(tournament_id)
        if event.is_over:
            raise UserError(N_("The tournament has finished."))
        fresh, repeated = _not_yet_entered(players, before)
        if len(before) + len(fresh) > MAX_PLAYERS:
            raise UserError(TOO_MANY_PLAYERS, num=MAX_PLAYERS)
        added = [
            {
                "tournament_id": tournament_id,
                "pupil_id": player.pupil_id,
                "name": player.name,
                "given_name": player.given,
                "rating": player.rating,
                "title": player.title,
                "first_round": event.swiss.next_round,
                **player.more,
            }
            for player in fresh
        ]
        if added:
            db.session.connection().execute(insert(Entrant), added)
        notices = []
        if repeated:
            names = ", ".join(repeated[:10]) + "…" * (len(repeated) > 10)
            notices.append(Message(N_("Already entered, so left out: %(names)s."), names=names))
        return len(added), notices


def _not_yet_entered(
    players: Sequence[Newcomer], entrants: Sequence[Entrant]
) -> tuple[list[Newcomer], list[str]]:
    pupils = {entrant.pupil_id for entrant in entrants} - {None}
    names = {name_key(entrant.name): entrant.pupil_id for entrant in entrants}
    labels = Names(names)
    fresh, repeated = [], []
    for player in players:
        key = name_key(player.name)
        # Two pupils of one name are two people. A name on a list may be either of them.
        if player.pupil_id in pupils or (key in names and not (player.pupil_id and names[key])):
            repeated.append(player.name)
        else:
            fresh.append(player._replace(name=labels.take(player.name)))
    return fresh, repeated
