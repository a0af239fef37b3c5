"""Entering players from a class or a list."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import insert

from puzzleswiss import rosters
from puzzleswiss.messages import N_, Message, UserError
from puzzleswiss.models.base import db, writing
from puzzleswiss.models.board import Entrant
from puzzleswiss.services.boards import tournaments
from puzzleswiss.services.boards.entry_list import (
    MAX_PLAYERS,
    TOO_MANY_PLAYERS,
    Newcomer,
)
from puzzleswiss.services.boards.event import changing, entrants_of, load
from puzzleswiss.services.contests.naming import Names
from puzzleswiss.services.people import classes
from puzzleswiss.services.typed_text import name_key


class Intake(NamedTuple):
    """Players who are about to be entered."""

    players: Sequence[Newcomer] = ()


def class_choices(organiser_id: int) -> list[tuple[int, str]]:
    return [(found.id, classes.label_of(found)) for found, _ in classes.owned_by(organiser_id)]


def from_class(organiser_id: int, class_id: int, only: Collection[str] | None = None) -> Intake:
    """A whole class, or the pupils whose ids are in ``only``."""
    pupils = classes.pupils_of(classes.owned(organiser_id, class_id).id)
    labels = rosters.tell_apart(rosters.Pupil(pupil.name) for pupil in pupils)
    return Intake(
        [
            Newcomer(label, pupil.given_name, pupil_id=pupil.id)
            for pupil, label in zip(pupils, labels, strict=True)
            if only is None or str(pupil.id) in only
        ]
    )


def create_with(
    organiser_id: int, settings: tournaments.Settings, intakes: Sequence[Intake], now: int
) -> tuple[int, list[Message]]:
    """A new tournament with its players, or nothing at all."""
    with writing():
        tournament_id = tournaments.create(organiser_id, settings, now)
        notices = [notice for intake in intakes for notice in enter(tournament_id, intake, now)[1]]
        return tournament_id, notices


def enter(tournament_id: int, intake: Intake, now: int) -> tuple[int, list[Message]]:
    """Add those not yet entered, from the next round on. Return their number, and notices."""
    with changing(tournament_id, now) as tournament:
        event, before = load(tournament), entrants_of(tournament_id)
        if event.is_over:
            raise UserError(N_("The tournament has finished."))
        fresh, repeated = _not_yet_entered(intake.players, before)
        if len(before) + len(fresh) > MAX_PLAYERS:
            raise UserError(TOO_MANY_PLAYERS, num=MAX_PLAYERS)
        added = [
            {
                "tournament_id": tournament_id,
                "pupil_id": player.pupil_id,
                "name": player.name,
                "given_name": player.given or "",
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
