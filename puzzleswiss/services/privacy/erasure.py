"""Signing players out, and erasing one person.

Opponents' points and tiebreaks rest on a person's games, so those stay, with nobody's name on them.
"""

import re
from collections.abc import Iterable
from contextlib import closing
from typing import Any

from sqlalchemy import delete, select, update

from puzzleswiss.fide import Tiebreak
from puzzleswiss.models.attempt import Attempt
from puzzleswiss.models.base import db, writing
from puzzleswiss.models.board import BoardTournament, Entrant
from puzzleswiss.models.contest import Contest, LogEntry
from puzzleswiss.models.final import ExcusedSeat
from puzzleswiss.models.homework import Assignment, Homework
from puzzleswiss.models.play import Seat
from puzzleswiss.models.player import Player
from puzzleswiss.models.school_class import Membership, PupilSignIn, SchoolClass
from puzzleswiss.rules.short_names import shortenings, written_order
from puzzleswiss.rules.timeline import NORMAL_TIME_PERCENT
from puzzleswiss.services.attempts import given
from puzzleswiss.services.boards import event as boards
from puzzleswiss.services.boards.players import withdraw
from puzzleswiss.services.codes import new_key, spaced
from puzzleswiss.services.contests.cards import codes_ever_of, fresh_codes
from puzzleswiss.services.contests.changes import Act, changing, log
from puzzleswiss.services.contests.naming import NO_NAME, refresh, without_number
from puzzleswiss.services.contests.seeding import pair_again_if_unopened
from puzzleswiss.services.privacy import erasure_notes, vacuum
from puzzleswiss.services.privacy.personal_data import Person
from puzzleswiss.services.runtime import runtime

#: Shorter parts of a name, such as "de" or an initial, are too often ordinary words.
SHORTEST_NAME_PART = 3
CHECKPOINT_WAIT_MS = 500
#: Extra time can tell of a disability, and it is already allowed for in the solving time.
BLANK_SEAT = {"time_percent": NORMAL_TIME_PERCENT}
BLANK_WORK = {
    "entries": "",
    "notes": "",
    "edits": "",
    "previous_entries": None,
    "hinted_entries": None,
}


def sign_everyone_out(contest_id: int, act: Act) -> None:
    """Their codes still work."""
    with changing(contest_id, act.now) as contest:
        for player in db.session.scalars(select(Player).filter_by(contest_id=contest_id)):
            player.session_key = new_key()
        db.session.execute(delete(PupilSignIn).filter_by(contest_id=contest_id))
        log(contest, act, "sign_everyone_out")


def erase(person: Person, act: Act) -> None:
    if any(p.is_erased for p in person.players) or any(e.is_erased for e in person.entrants):
        return  # a second press
    contest_ids = [player.contest_id for player in person.players]
    with writing():
        note = erasure_notes.of(person, act)
        erase_rows(person, act)
        db.session.flush()
        erasure_notes.leave(note, runtime().config)
    drop_remains(contest_ids)


def erase_rows(person: Person, act: Act) -> None:
    with writing():
        _strike_from_titles(person)
        mentions = _mentions_of(person)
        for player in person.players:
            with changing(player.contest_id, act.now) as contest:
                _erase_player(contest, player, act.now)
                refresh(contest)
                _strike_out(contest, mentions)
                log(contest, Act(act.now, act.who), "erase")
        for entrant in person.entrants:
            _erase_entrant(entrant)
        if person.pupil:
            db.session.delete(person.pupil)


def drop_remains(contest_ids: Iterable[int]) -> None:
    """After a deletion is committed, clear this process's cache and the database's files."""
    shortenings.cache_clear()
    written_order.cache_clear()
    with runtime().state_lock:
        for contest_id in contest_ids:
            runtime().states.pop(contest_id, None)
    if db.engine.name != "sqlite":
        vacuum.ask_for()
        return
    with closing(db.engine.raw_connection()) as connection:
        cursor = connection.cursor()
        cursor.execute("PRAGMA busy_timeout")
        [(usual_wait,)] = cursor.fetchall()
        # Writers wait while this does. If a long read is in the way, later writes do the job.
        cursor.execute(f"PRAGMA busy_timeout={CHECKPOINT_WAIT_MS}")
        try:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        finally:
            cursor.execute(f"PRAGMA busy_timeout={usual_wait}")
            cursor.close()


def _erase_player(contest: Contest, player: Player, now: int) -> None:
    db.session.execute(delete(LogEntry).filter_by(player_id=player.id))
    if contest.started_at is None:
        db.session.delete(player)
        return
    was_playing = player.status == "playing"
    player.name = player.name_key = player.shown_name = NO_NAME
    player.given_name = player.chosen_name = player.former_codes = ""
    player.is_erased, player.browser = True, None
    # A removed player's points would drop out of their school's total.
    counts_for_school = player.school_id and player.status in ("playing", "withdrawn")
    player.status = "withdrawn" if counts_for_school else "removed"
    player.is_returning = False
    player.code, player.session_key = fresh_codes(1)[0], new_key()
    player.pupil_id, player.time_percent = None, NORMAL_TIME_PERCENT
    for table in (Seat, ExcusedSeat):
        db.session.execute(update(table).filter_by(player_id=player.id).values(BLANK_SEAT))
    db.session.execute(delete(Attempt).filter_by(player_id=player.id, round_id=None))
    db.session.execute(update(Attempt).filter_by(player_id=player.id).values(BLANK_WORK))
    given.forget_erased(contest.id)
    if was_playing:
        pair_again_if_unopened(contest, now)


def _erase_entrant(entrant: Entrant) -> None:
    # Passing the old time keeps an erasure from putting off the tournament's deletion.
    changed_at = db.session.get_one(BoardTournament, entrant.tournament_id).changed_at
    with boards.changing(entrant.tournament_id, changed_at) as tournament:
        event = boards.load(tournament)
        if not event.has_been_paired(entrant.id):
            db.session.delete(entrant)
            return
        withdraw(tournament.id, entrant.id, changed_at)
        entrant.name, entrant.is_erased = NO_NAME, True
        entrant.given_name = entrant.chosen_name = entrant.former_codes = ""
        entrant.pupil_id, entrant.title, entrant.details = None, "", {}
        if Tiebreak.AVERAGE_RATING not in event.tiebreaks:  # else others' places rest on it
            entrant.rating = None


def _mentions_of(person: Person) -> set[str]:
    """Their codes, their names, and each part of their real name."""
    names = {person.name, *(player.name for player in person.players)}
    codes = {player.code for player in person.players}
    if person.pupil:
        listed = select(Membership.listed_name).filter_by(pupil_id=person.pupil.id)
        names |= {person.pupil.given_name, *db.session.scalars(listed)}
        codes.update(codes_ever_of(person.pupil))
    names = set(map(without_number, names))
    parts = {part for part in _parts(names) if len(part) >= SHORTEST_NAME_PART}
    shown = {player.shown_name for player in person.players}
    return (names | parts | shown | codes | set(map(spaced, codes))) - {""}


def _parts(names: Iterable[str]) -> set[str]:
    return {part for name in names for part in re.split(r"[\s,-]+", name)}


def _as_word(text: str) -> str:
    # From Thai onwards in Unicode, many scripts put no spaces between words.
    is_spaced = text[0] < "\u0e00"
    return rf"(?<!\w){re.escape(text)}(?!\w)" if is_spaced else re.escape(text)


def _strike_from_titles(person: Person) -> None:
    """Only the whole name, since a part may be a word of its own: Winter cup."""
    name = re.compile(_as_word(without_number(person.name)), re.IGNORECASE)
    pupil_id = person.pupil.id if person.pupil else None
    tables: dict[type[Contest | BoardTournament | SchoolClass | Homework], Any] = {
        Contest: [player.contest_id for player in person.players],
        BoardTournament: [entrant.tournament_id for entrant in person.entrants],
        SchoolClass: select(Membership.class_id).filter_by(pupil_id=pupil_id),
        Homework: select(Assignment.homework_id).filter_by(pupil_id=pupil_id),
    }
    for table, ids in tables.items():
        for row in db.session.execute(select(table.id, table.name).where(table.id.in_(ids))).all():
            if name.search(row.name):
                titled = update(table).filter_by(id=row.id)
                db.session.execute(titled.values(name=name.sub(NO_NAME, row.name)))


def _strike_out(contest: Contest, mentions: set[str]) -> None:
    """Organisers type names into announcements and reasons. What others are called stays."""
    others = db.session.scalars(select(Player.name).filter_by(contest_id=contest.id)).all()
    shared = set(map(str.lower, _parts(others)))
    struck = {text for text in mentions if text.lower() not in shared}
    longer = {name for name in others if any(text.lower() in name.lower() for text in struck)}
    longest_first = sorted(struck | longer, key=len, reverse=True)
    pattern = re.compile("|".join(map(_as_word, longest_first)), re.IGNORECASE)
    kept = set(map(str.lower, longer)) - set(map(str.lower, struck))

    def without(text: str) -> str:
        return pattern.sub(lambda found: found[0] if found[0].lower() in kept else NO_NAME, text)

    contest.announcement = without(contest.announcement)
    with_reason = select(LogEntry).filter_by(contest_id=contest.id).where(LogEntry.reason != "")
    for entry in db.session.scalars(with_reason):
        entry.reason = without(entry.reason)
