"""Whom the server has yet to erase from its own backups and copies.

A note is a file, so it outlasts a restore. It holds no name. Ids alone would not do, since a
database that was begun afresh gives them to other people.
"""

import json
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import select

from puzzleswiss.config import Config
from puzzleswiss.models.base import db
from puzzleswiss.models.board import BoardTournament, Entrant
from puzzleswiss.models.player import Player
from puzzleswiss.models.school_class import Membership, Pupil, SchoolClass
from puzzleswiss.services.codes import new_key
from puzzleswiss.services.contests.cards import codes_ever_of, holder_of
from puzzleswiss.services.contests.changes import Act
from puzzleswiss.services.contests.enrolment import has_seat
from puzzleswiss.services.people.accounts import token_hash
from puzzleswiss.services.privacy.personal_data import Person, with_all_entries
from puzzleswiss.storage import kept_backups
from puzzleswiss.storage.backup import write_whole

_TABLES = Pupil, Player, Entrant


class Note(NamedTuple):
    at: int
    who: str | None
    #: They find a record that was merged into the pupil's since.
    codes: list[str]
    #: The table, id and marks of each row. In a copy, the row with that id must share a mark.
    rows: list[tuple[int, int, list[str]]]
    #: They find the record of a pupil who was deleted first.
    former_codes: list[str]


def of(person: Person, act: Act) -> Note:
    entries: list[Player | Entrant] = [*person.players, *person.entrants]
    own: list[Pupil | Player | Entrant] = [*filter(None, [person.pupil]), *entries]
    rows = [(_TABLES.index(type(row)), row.id, _marks(row)) for row in own]
    codes = codes_ever_of(person.pupil) if person.pupil else []
    former_codes = [code for entry in entries for code in entry.former_codes.split()]
    return Note(act.now, act.who, codes, rows, former_codes)


def leave(note: Note, config: Config) -> None:
    """A server that cannot write to its folder, and so has no backups, needs none."""
    if os.access(config.data_dir, os.W_OK) or kept_backups.newest_first(config):
        write_whole(config.data_dir / f"erased-{new_key()}.json", json.dumps(note).encode())


def waiting(config: Config) -> list[Path]:
    return list(config.data_dir.glob("erased-*.json"))


def read(file: Path) -> Note:
    return Note(*json.loads(file.read_bytes()))


def people(note: Note) -> Iterator[Person]:
    """Them, as this database has them. Erase each before taking the next."""
    for pupil in filter(None, map(holder_of, note.codes)):
        yield with_all_entries(pupil)
    for table, row_id, marks in note.rows:
        row = db.session.get(_TABLES[table], row_id)
        if not isinstance(row, _TABLES) or set(marks).isdisjoint(_marks(row)):
            continue
        if isinstance(row, Pupil):
            yield with_all_entries(row)
        elif isinstance(row, Player) and not row.is_erased:
            yield Person(row.name, players=[row])
        elif isinstance(row, Entrant) and not row.is_erased:
            yield Person(row.name, entrants=[row])
    for whole in map(with_all_entries, filter(None, map(holder_of, note.former_codes))):
        # Deleting them took them only from where they had not played.
        unplayed = [player for player in whole.players if not has_seat(player.id)]
        yield replace(whole, players=unplayed, entrants=[])


def _marks(row: Pupil | Player | Entrant) -> list[str]:
    if isinstance(row, Player):
        return [str(row.draw)]
    if isinstance(row, Entrant):
        return [str(db.session.get_one(BoardTournament, row.tournament_id).created_at)]
    made = select(SchoolClass.created_at).join(Membership).filter_by(pupil_id=row.id)
    return [token_hash(row.name), *map(str, db.session.scalars(made))]
