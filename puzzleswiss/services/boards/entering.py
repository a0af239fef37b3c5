"""Entering players from a class, a list or a TRF file."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from puzzleswiss import fide, rosters
from puzzleswiss.messages import N_, Message, UserError
from puzzleswiss.models.base import db, writing
from puzzleswiss.models.board import BoardTournament, Entrant
from puzzleswiss.services.boards import tournaments
from puzzleswiss.services.boards.entry_list import (
    MAX_PLAYERS,
    TOO_MANY_PLAYERS,
    Newcomer,
    read_entry_list,
)
from puzzleswiss.services.boards.event import changing, entrants_of, load, store, store_round
from puzzleswiss.services.contests.naming import Names
from puzzleswiss.services.people import classes
from puzzleswiss.services.typed_text import name_key, tidy

TRF_PLAYER_LINE = re.compile(rb"(?:^|[\r\n\xbf\xfe\xff])001 [ \d]{3}\d ")
TRF_DETAILS = ("sex", "federation", "fide_id", "birth_date")


class Intake(NamedTuple):
    """Players who are about to be entered. ``trf`` is the tournament that they came from."""

    players: Sequence[Newcomer] = ()
    notices: Sequence[Message] = ()
    trf: fide.Tournament | None = None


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


def from_list(source: bytes | str, file_name: str = "") -> Intake:
    data = source.encode(errors="replace") if isinstance(source, str) else source
    is_trf = not data.startswith(b"PK") and TRF_PLAYER_LINE.search(data.replace(b"\0", b""))
    if not (is_trf or file_name.lower().endswith(".trf")):
        return Intake(*read_entry_list(source))
    trf = fide.read_trf(source)
    names = (rosters.Pupil(tidy(player.name) or str(player.id)) for player in trf.players)
    players = [
        Newcomer(label, rating=player.rating, title=tidy(player.title))
        for player, label in zip(trf.players, rosters.tell_apart(names), strict=True)
    ]
    return Intake(players, trf=trf)


def create_with(
    organiser_id: int, settings: tournaments.Settings, intakes: Sequence[Intake], now: int
) -> tuple[int, list[Message]]:
    """A new tournament with its players, or nothing at all."""
    with writing():
        tournament_id = tournaments.create(organiser_id, settings, now)
        notices = [notice for intake in intakes for notice in enter(tournament_id, intake, now)[1]]
        return tournament_id, notices


def enter(tournament_id: int, intake: Intake, now: int) -> tuple[int, list[Message]]:
    """Add those not yet entered, from the next round on. Return their number, and notices.

    A TRF file brings its rounds and rules too, if the tournament is still empty.
    """
    with changing(tournament_id, now) as tournament:
        event, before = load(tournament), entrants_of(tournament_id)
        if event.is_over:
            raise UserError(N_("The tournament has finished."))
        fresh, repeated = _not_yet_entered(intake.players, before)
        if len(before) + len(fresh) > MAX_PLAYERS:
            raise UserError(TOO_MANY_PLAYERS, num=MAX_PLAYERS)
        added = [
            Entrant(
                tournament_id=tournament_id,
                pupil_id=player.pupil_id,
                name=player.name,
                given_name=player.given or "",
                rating=player.rating,
                title=player.title,
                first_round=event.swiss.next_round,
            )
            for player in fresh
        ]
        db.session.add_all(added)
        db.session.flush()
        notices = list(intake.notices)
        if intake.trf and not before:
            _take_over(tournament, intake.trf, added)
        elif intake.trf:
            notices.append(Message(N_("Only the players were taken from the file, not its games.")))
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


def _take_over(tournament: BoardTournament, trf: fide.Tournament, added: list[Entrant]) -> None:
    ids = {}
    for player, entrant in zip(trf.players, added, strict=True):
        ids[player.id] = entrant.id
        entrant.first_round, entrant.last_round = player.first_round, player.last_round
        entrant.details = {field: tidy(getattr(player, field)) for field in TRF_DETAILS}
        entrant.acceleration = list(trf.acceleration.get(player.id, ()))
    cards = [
        card._replace(white=ids[card.white], black=ids.get(card.black))
        for card in trf.order(trf.cards)
    ]
    tournament.rounds = trf.rounds or max([tournament.rounds, *(card.round for card in cards)])
    tournament.initial_colour = trf.initial_colour.value
    tournament.keeps_order = True
    tournament.imported = {
        "points": trf.points._asdict(),
        "forbidden": [
            [[ids[player] for player in group.players], group.first_round, group.last_round]
            for group in trf.forbidden
        ],
        "details": {key: tidy(text) for key, text in trf.details.items()},
    }
    for number in range(1, trf.rounds_paired + 1):
        store_round(tournament.id, [card for card in cards if card.round == number])
    for card in cards:
        if card.round > trf.rounds_paired:
            store(tournament.id, card)
