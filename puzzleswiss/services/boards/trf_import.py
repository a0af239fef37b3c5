"""Carrying on a tournament from another program's TRF file."""

import re

from sqlalchemy import select

from puzzleswiss import fide, rosters
from puzzleswiss.fide.stated_rules import system_caveats
from puzzleswiss.messages import N_, Message
from puzzleswiss.models.base import db, writing
from puzzleswiss.models.board import BoardTournament, Entrant
from puzzleswiss.services.boards import entering, tournaments
from puzzleswiss.services.boards.entry_list import Newcomer
from puzzleswiss.services.boards.event import changing, entrants_of, store, store_rounds
from puzzleswiss.services.typed_text import tidy

PLAYER_LINE = re.compile(rb"(?:^|[\r\n\xbf\xfe\xff])001 [ \d]{3}\d ")
DETAILS = ("sex", "federation", "fide_id", "birth_date")
ONLY_PLAYERS = N_("This tournament already has players, so the file’s games are left out.")


def is_trf(data: bytes, file_name: str = "") -> bool:
    has_player = not data.startswith(b"PK") and PLAYER_LINE.search(data.replace(b"\0", b""))
    return bool(has_player) or file_name.lower().endswith(".trf")


def create(
    organiser_id: int, settings: tournaments.Settings, trf: fide.Tournament, now: int
) -> int:
    players, cards = _newcomers(trf), trf.order(trf.cards)  # no Check waits for this
    with writing():
        tournament_id = entering.create_with(organiser_id, settings, players, now)
        _take_over(db.session.get_one(BoardTournament, tournament_id), trf, cards)
        return tournament_id


def enter(tournament_id: int, trf: fide.Tournament, now: int) -> tuple[int, list[Message]]:
    """As ``entering.enter``. A tournament that is still empty takes the games and rules too."""
    players, cards = _newcomers(trf), trf.order(trf.cards)
    with changing(tournament_id, now) as tournament:
        if entrants_of(tournament_id):
            plain = [player._replace(more={}) for player in players]
            added, notices = entering.enter(tournament_id, plain, now)
            return added, [Message(ONLY_PLAYERS), *notices]
        entering.enter(tournament_id, players, now)
        _take_over(tournament, trf, cards)
        return len(players), []


def _newcomers(trf: fide.Tournament) -> list[Newcomer]:
    names = (rosters.Pupil(tidy(player.name) or str(player.id)) for player in trf.players)
    newcomers = []
    for player, label in zip(trf.players, rosters.tell_apart(names), strict=True):
        more = {
            "first_round": player.first_round,
            "last_round": player.last_round,
            "details": {field: tidy(getattr(player, field)) for field in DETAILS},
            "acceleration": list(trf.acceleration.get(player.id, ())),
        }
        newcomers.append(Newcomer(label, "", player.rating, tidy(player.title), more=more))
    return newcomers


def _take_over(tournament: BoardTournament, trf: fide.Tournament, cards: list[fide.Card]) -> None:
    entered = select(Entrant.id).filter_by(tournament_id=tournament.id).order_by(Entrant.id)
    ids = dict(zip((each.id for each in trf.players), db.session.scalars(entered), strict=True))
    cards = [card._replace(white=ids[card.white], black=ids.get(card.black)) for card in cards]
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
        "foreign_rounds": trf.rounds_paired if system_caveats(trf) else 0,
    }
    paired = trf.rounds_paired
    store_rounds(tournament.id, [card for card in cards if card.round <= paired])
    for card in cards:
        if card.round > paired:
            store(tournament.id, card, by_hand=card.is_paired)
