"""Finding all that is stored about one person, and handing it over."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

from sqlalchemy import ColumnElement, func, or_, select

from puzzleswiss.models.attempt import Attempt
from puzzleswiss.models.base import Row, db
from puzzleswiss.models.board import BoardCard, BoardTournament, Entrant
from puzzleswiss.models.contest import Contest, LogEntry
from puzzleswiss.models.final import ExcusedSeat, School
from puzzleswiss.models.homework import Assignment, Homework
from puzzleswiss.models.play import SEAT_AND_ATTEMPT, Round, Seat
from puzzleswiss.models.player import Player
from puzzleswiss.models.school_class import Membership, Pupil, PupilSignIn, SchoolClass
from puzzleswiss.services import access
from puzzleswiss.services.attempts import given, levels
from puzzleswiss.services.contests.cards import spare_codes
from puzzleswiss.services.contests.record import hint_times
from puzzleswiss.services.contests.state import load_state
from puzzleswiss.services.errors import NotFound, required
from puzzleswiss.services.people import classes
from puzzleswiss.services.people.matching import loose_key
from puzzleswiss.services.typed_text import is_found, name_key

#: Secrets and bookkeeping, which say nothing about the person.
UNEXPORTED = (
    "id",
    "session_key",
    "name_key",
    "former_codes",
    "browser",
    "version",
    "edits",
    "handle",
    "visitor",
    "void_marks",
)


@dataclass(frozen=True)
class Person:
    """A pupil with all their entries, or one entry that belongs to no pupil of this organiser."""

    name: str
    pupil: Pupil | None = None
    players: Sequence[Player] = ()
    entrants: Sequence[Entrant] = ()


class Match(NamedTuple):
    kind: Literal["pupil", "player", "entrant"]
    id: int
    name: str
    #: The class, contest or tournament.
    where_id: int
    where: str
    pupil_id: int | None = None
    #: Of an event, since many have the same name.
    dated_at: int | None = None
    #: Of an entry whose pupil was deleted. All of that pupil's entries have the same.
    former_codes: str = ""


def as_pupil(organiser_id: int, pupil_id: int) -> Person:
    return with_all_entries(classes.owned_pupil(organiser_id, pupil_id)[1])


def with_all_entries(pupil: Pupil) -> Person:
    players = select(Player).filter_by(pupil_id=pupil.id).order_by(Player.contest_id)
    entrants = select(Entrant).filter_by(pupil_id=pupil.id).order_by(Entrant.tournament_id)
    return Person(
        pupil.name, pupil, db.session.scalars(players).all(), db.session.scalars(entrants).all()
    )


def as_player(organiser_id: int, contest_id: int, player_id: int) -> Person:
    entry = select(Player).filter_by(id=player_id, contest_id=contest_id).join(Contest)
    player = required(db.session.scalar(entry.where(_looks_after_player(organiser_id))))
    return _own_pupil(organiser_id, player.pupil_id) or Person(player.name, players=[player])


def as_entrant(organiser_id: int, entrant_id: int) -> Person:
    entry = select(Entrant).filter_by(id=entrant_id).join(BoardTournament)
    entrant = required(
        db.session.scalar(entry.where(access.may(organiser_id, "run", BoardTournament)))
    )
    return _own_pupil(organiser_id, entrant.pupil_id) or Person(entrant.name, entrants=[entrant])


def search(organiser_id: int, typed_name: str) -> list[Match]:
    """Each person once, under any name that they have had in an event."""
    if not typed_name.strip():
        return []
    pupils = _pupils(organiser_id)
    found = {
        pupils.get(match.pupil_id, match)
        for match, other_names in _entries(organiser_id) + [(p, []) for p in pupils.values()]
        if any(is_found(typed_name, name) for name in (match.name, *other_names))
    }
    return sorted(found, key=lambda match: (name_key(match.name), match[:2]))


def lookalikes(organiser_id: int, person: Person) -> dict[Match, bool]:
    """Entries without a card that may be this person's too, and whether each very likely is."""
    pupil, pupils = person.pupil, _pupils(organiser_id)
    words = _words(person.name)
    others = [(p, _words(p.name)) for p in pupils.values() if not (pupil and p.id == pupil.id)]
    own = {("player", p.id) for p in person.players} | {("entrant", e.id) for e in person.entrants}
    missed = {player.contest_id for player in person.players if player.status == "expected"}
    former = {p.former_codes for p in person.players} | {e.former_codes for e in person.entrants}
    found = {}
    for match, _ in _entries(organiser_id):
        typed = _words(match.name)
        if match.pupil_id or match[:2] in own:
            continue
        if match.former_codes and match.former_codes in former:
            found[match] = True
            continue
        if not (typed and typed <= words):
            continue
        fits = [other for other, other_words in others if typed <= other_words]
        if pupil and match.kind == "player" and match.where_id in missed:  # they came as a guest
            rivals = select(Player.pupil_id).filter_by(contest_id=match.where_id)
            found[match] = {other.id for other in fits}.isdisjoint(db.session.scalars(rivals))
        else:
            found[match] = bool(pupil) and typed == words and not fits
    return found


def with_entries(
    organiser_id: int, person: Person, player_ids: Collection[int], entrant_ids: Collection[int]
) -> Person:
    """The person, with those of their lookalikes that have these ids."""
    offered = {match[:2] for match in lookalikes(organiser_id, person)}
    players = [db.session.get_one(Player, n) for n in player_ids if ("player", n) in offered]
    entrants = [db.session.get_one(Entrant, n) for n in entrant_ids if ("entrant", n) in offered]
    in_lock_order = sorted([*person.players, *players], key=lambda player: player.contest_id)
    return replace(person, players=in_lock_order, entrants=[*person.entrants, *entrants])


def other_teachers(organiser_id: int, person: Person) -> list[str]:
    """Those who lose the pupil too, if they are erased."""
    pupil_id = person.pupil.id if person.pupil else None
    theirs = db.session.scalars(select(SchoolClass).join(Membership).filter_by(pupil_id=pupil_id))
    teachers = {teacher for each in theirs.all() for teacher in classes.teachers_of(each)}
    return sorted(teacher.name for teacher in teachers if teacher.id != organiser_id)


def export(person: Person) -> dict[str, Any]:
    """It names no other player. Columns are copied wholesale, so a new one cannot be forgotten."""
    return {
        "name": person.name,
        "pupil": _record(person.pupil) if person.pupil else None,
        "contests": [_contest_entry(player) for player in person.players],
        "practice": _practice(person),
        "homework": _homework(person.pupil) if person.pupil else [],
        "board_tournaments": [_tournament_entry(entrant) for entrant in person.entrants],
    }


def _words(name: str) -> set[str]:
    return set(loose_key(name.replace(",", " ")).split())


def _pupils(organiser_id: int) -> dict[int | None, Match]:
    found = classes.all_pupils(organiser_id).items()
    return {p.id: Match("pupil", p.id, p.name, where.id, where.name) for p, where in found}


def _entries(organiser_id: int) -> list[tuple[Match, list[str]]]:
    """Everyone in this organiser's events, each with the name that they were shown under."""
    players = db.session.execute(
        select(Player.id, Player.name, Contest.id, Contest.name, Player.pupil_id)
        .add_columns(func.coalesce(Contest.started_at, Contest.created_at))
        .add_columns(Player.former_codes, Player.shown_name)
        .join(Contest)
        .where(_looks_after_player(organiser_id), ~Player.is_computer, ~Player.is_erased)
    )
    event = BoardTournament
    entrants = db.session.execute(
        select(Entrant.id, Entrant.name, event.id, event.name, Entrant.pupil_id)
        .add_columns(event.created_at, Entrant.former_codes, Entrant.chosen_name)
        .join(event)
        .where(access.may(organiser_id, "run", event), ~Entrant.is_erased)
    )
    return [(Match("player", *row[:7]), [row[7]]) for row in players] + [
        (Match("entrant", *row[:7]), [row[7]]) for row in entrants
    ]


def _looks_after_player(organiser_id: int) -> ColumnElement[bool]:
    """In a final, both the host and the player's own teacher do."""
    own_schools = select(School.id).where(access.may(organiser_id, "keep", School))
    return or_(access.may(organiser_id, "run", Contest), Player.school_id.in_(own_schools))


def _own_pupil(organiser_id: int, pupil_id: int | None) -> Person | None:
    try:
        return None if pupil_id is None else as_pupil(organiser_id, pupil_id)
    except NotFound:
        return None


def _record(pupil: Pupil) -> dict[str, Any]:
    places = select(Membership, SchoolClass).filter_by(pupil_id=pupil.id).join(SchoolClass)
    sign_ins = select(PupilSignIn.signed_in_at).filter_by(pupil_id=pupil.id)
    growth = levels.growth_of([pupil.id])[pupil.id]
    return _columns(pupil) | {
        "level": trend.level if (trend := growth.trend()) else None,
        "level_by_genre": {genre: round(growth.speed.at(genre).level) for genre in growth.gained},
        "stars": growth.stars,
        "other_codes": spare_codes(pupil),
        "replaced_codes": spare_codes(pupil, is_void=True),
        "classes": [
            _columns(place)
            | {"class": where.name, "school": where.school}
            | {"teachers": [teacher.name for teacher in classes.teachers_of(where)]}
            for place, where in db.session.execute(places.order_by(Membership.id))
        ],
        "signed_in_at": [_instant(at) for at in db.session.scalars(sign_ins)],
    }


def _contest_entry(player: Player) -> dict[str, Any]:
    state = load_state(player.contest_id)
    school = db.session.get(School, player.school_id) if player.school_id else None
    seats = db.session.execute(
        select(Attempt, Round, Seat)
        .join_from(Attempt, Round)
        .outerjoin(Seat, SEAT_AND_ATTEMPT)
        .where(Attempt.player_id == player.id)
        .order_by(Round.sequence)
    )
    excused = db.session.scalars(select(ExcusedSeat).filter_by(player_id=player.id))
    log = select(LogEntry).filter_by(player_id=player.id).order_by(LogEntry.id)
    entry = _columns(player) | {
        "contest": state.contest.name,
        "school": school.name if school else None,
        "rounds": [
            {"is_void": round_.is_void, "genre": round_.puzzle.genre}
            | (_columns(seat) if seat else {})
            | _columns(attempt)
            | {"number": round_.number}
            | {"answers": [_columns(answer) for answer in given.of_attempt(attempt.id)]}
            | {"hint_ms": hint_times(round_.id)[player.id]}
            for attempt, round_, seat in seats
        ],
        "excused_rounds": [_columns(seat) for seat in excused],
        "log": [_columns(line) for line in db.session.scalars(log)],
    }
    if (row := state.standing_of(player.id)) and not state.contest.hides_table:
        entry |= {"place": row.place, "points": row.points, "buchholz": row.buchholz}
    return entry


def _practice(person: Person) -> list[dict[str, Any]]:
    is_own: Any = Attempt.player_id.in_([player.id for player in person.players])
    if person.pupil:
        is_own |= Attempt.pupil_id == person.pupil.id
    found = select(Attempt).filter_by(round_id=None, homework_id=None)
    found = found.where(is_own).order_by(Attempt.id)
    return [_columns(attempt) for attempt in db.session.scalars(found)]


def _homework(pupil: Pupil) -> list[dict[str, Any]]:
    """Also that of classes which they have left."""
    own = select(Assignment, Homework).filter_by(pupil_id=pupil.id).join(Homework)
    work = select(Attempt).filter_by(pupil_id=pupil.id).order_by(Attempt.number)
    return [
        _columns(homework)
        | _columns(assignment)
        | {"work": list(map(_columns, db.session.scalars(work.filter_by(homework_id=homework.id))))}
        for assignment, homework in db.session.execute(own.order_by(Homework.id)).all()
    ]


def _tournament_entry(entrant: Entrant) -> dict[str, Any]:
    cards = db.session.scalars(
        select(BoardCard)
        .where(or_(BoardCard.white_id == entrant.id, BoardCard.black_id == entrant.id))
        .order_by(BoardCard.round_number)
    )
    return _columns(entrant) | {
        "tournament": db.session.get_one(BoardTournament, entrant.tournament_id).name,
        "games": [_columns(card) | {"moved_first": card.white_id == entrant.id} for card in cards],
    }


def _columns(row: Row) -> dict[str, Any]:
    columns = {column.key: getattr(row, column.key) for column in row.__table__.columns}
    return {
        name: _instant(value) if name.endswith(("_at", "_from")) and value else value
        for name, value in columns.items()
        if name not in UNEXPORTED and not name.endswith("_id")
    }


def _instant(at: int) -> str:
    return datetime.fromtimestamp(at / 1000, UTC).isoformat(timespec="milliseconds")
