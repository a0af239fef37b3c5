"""Carrying on a tournament from another program's TRF file."""

import re

from puzzleswiss import fide, rosters
from puzzleswiss.fide.stated_rules import system_caveats
from puzzleswiss.messages import N_, Message
from puzzleswiss.models.base import writing
from puzzleswiss.models.board import BoardTournament
from puzzleswiss.services.boards import entering, tournaments
from puzzleswiss.services.boards.entry_list import Newcomer
from puzzleswiss.services.boards.event import changing, entrants_of, store, store_round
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
    with writing():
        tournament_id = tournaments.create(organiser_id, settings, now)
        enter(tournament_id, trf, now)
        return tournament_id


def enter(tournament_id: int, trf: fide.Tournament, now: int) -> tuple[int, list[Message]]:
    """As ``entering.enter``. A tournament that is still empty takes the games and rules too."""
    names = (rosters.Pupil(tidy(player.name) or str(player.id)) for player in trf.players)
    players = [
        Newcomer(label, rating=player.rating, title=tidy(player.title))
        for player, label in zip(trf.players, rosters.tell_apart(names), strict=True)
    ]
    with changing(tournament_id, now) as tournament:
        was_empty = not entrants_of(tournament_id)
        added, notices = entering.enter(tournament_id, entering.Intake(players), now)
        if not was_empty:
            return added, [Message(ONLY_PLAYERS), *notices]
        _take_over(tournament, trf)
        return added, notices


def _take_over(tournament: BoardTournament, trf: fide.Tournament) -> None:
    ids = {}
    for player, entrant in zip(trf.players, entrants_of(tournament.id), strict=True):
        ids[player.id] = entrant.id
        entrant.first_round, entrant.last_round = player.first_round, player.last_round
        entrant.details = {field: tidy(getattr(player, field)) for field in DETAILS}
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
        "foreign_rounds": trf.rounds_paired if system_caveats(trf) else 0,
    }
    for number in range(1, trf.rounds_paired + 1):
        store_round(tournament.id, [card for card in cards if card.round == number])
    for card in cards:
        if card.round > trf.rounds_paired:
            store(tournament.id, card, by_hand=card.is_paired)
