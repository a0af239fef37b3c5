"""Joining a contest, being entered in it from a list, arriving and leaving."""

import secrets
from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import bindparam, delete, func, select

from puzzleswiss.messages import N_, Nn_, UserError
from puzzleswiss.models.base import db
from puzzleswiss.models.contest import Contest
from puzzleswiss.models.play import Seat
from puzzleswiss.models.player import Player
from puzzleswiss.models.school_class import Membership, Pupil, SchoolClass, pupil_ids_of
from puzzleswiss.services.codes import new_key
from puzzleswiss.services.contests import browsers, naming, presence
from puzzleswiss.services.contests.cards import fresh_codes
from puzzleswiss.services.contests.changes import changing
from puzzleswiss.services.errors import FieldError, NotFound
from puzzleswiss.services.people.accounts import token_hash
from puzzleswiss.services.typed_text import name_key, tidy_name

MAX_PLAYERS = 5000
#: How long after joining a player who has never opened a page is taken to have lost the reply.
LOST_REPLY_MS = range(3_000, 600_000)

# Building a query takes longer than running it, and a hall joins by the thousand.
_IN_CONTEST = Player.contest_id == bindparam("contest")
_SENT_BEFORE = select(Player).where(_IN_CONTEST, Player.session_key == bindparam("key"))
_IN_SCHOOL = _IN_CONTEST & Player.school_id.is_not_distinct_from(bindparam("school"))
_HAS_KEY = Player.name_key == bindparam("key")
_KEYS = select(Player.name_key).where(_IN_SCHOOL)
_SAME_KEY = _KEYS.where(_HAS_KEY)
_NAMESAKE = select(Player).where(_IN_SCHOOL, _HAS_KEY, ~Player.is_erased)
_COUNT = select(func.count(Player.id)).where(_IN_CONTEST)


def join(
    contest_id: int, typed_name: str, now: int, ticket: str = "", browser: str | None = None
) -> Player:
    """After the start, or where players are entered from lists, the player waits to be let in.

    ``ticket`` is a secret of the browser. Sending it twice with one name makes one player.
    """
    name = tidy_name(typed_name)
    session_key = token_hash(f"{ticket} {name_key(name)}")[:32] if ticket else new_key()
    with changing(contest_id, now) as contest:
        if player := db.session.scalar(_SENT_BEFORE, {"contest": contest_id, "key": session_key}):
            return player
        refuse_if_finished(contest)
        if browser:
            browsers.refuse_if_crowded(contest_id, browser)
        if contest.is_locked:
            raise UserError(N_("This contest is closed to new players. Ask your teacher."))
        has_list = contest.class_id is not None or contest.final_id is not None
        must_ask = contest.is_running or has_list
        # Refusing a name would tell the pupil who else is here, which only typed names may.
        taken = namesake(contest, name) if contest.naming == "typed" and not has_list else None
        if taken and not _never_arrived(taken, now):
            _refuse_namesake(contest, name)
        status = "late" if must_ask else "playing"
        entry = {"name": name, "status": status, "session_key": session_key, "browser": browser}
        return add_players(contest, [entry], now)[0]


def add_player(contest: Contest, name: str, now: int, **columns: Any) -> Player:
    """Refuses a name that is taken. The caller holds the contest."""
    _refuse_namesake(contest, name)
    return add_players(contest, [{"name": name} | columns], now)[0]


def add_players(contest: Contest, entries: Sequence[Mapping[str, Any]], now: int) -> list[Player]:
    """Each entry is a ``name`` and any other columns. The caller holds the contest.

    A name that is taken in the player's school gets a number.
    """
    present = db.session.scalar(_COUNT, {"contest": contest.id}) or 0
    if present + len(entries) > MAX_PLAYERS:
        raise UserError(
            Nn_(
                "This contest is full: it has %(num)d player.",
                "This contest is full: it has %(num)d players.",
            ),
            num=MAX_PLAYERS,
        )
    names = {
        school_id: naming.Names(_keys_to_avoid(contest, entries, school_id))
        for school_id in {entry.get("school_id") for entry in entries}
    }
    players = []
    for entry, code in zip(entries, fresh_codes(len(entries)), strict=True):
        usual = {"code": code, "session_key": new_key(), "draw": secrets.randbelow(2**31)}
        player = Player(contest_id=contest.id, joined_at=now, **{**usual, **entry})
        player.name = names[player.school_id].take(player.name)
        player.name_key, player.shown_name = name_key(player.name), naming.NO_NAME
        players.append(player)
    db.session.add_all(players)
    naming.refresh(contest)
    return players


def enter_class(contest: Contest, now: int) -> None:
    """Expect every pupil of the contest's class who is not yet entered."""
    if contest.class_id is None:
        return
    entered = select(Player.id).filter_by(contest_id=contest.id, pupil_id=Pupil.id).exists()
    missing = select(Pupil).join(Membership).filter_by(class_id=contest.class_id).where(~entered)
    # A shortening that the teacher has mended once stays mended.
    earlier = select(Player.pupil_id, Player.chosen_name).join(Contest).order_by(Player.id)
    earlier = earlier.filter_by(class_id=contest.class_id, naming="initial")
    chosen = dict(db.session.execute(earlier).all()) if contest.naming == "initial" else {}
    entries = [
        {
            "name": pupil.name,
            "given_name": pupil.given_name,
            "chosen_name": chosen.get(pupil.id, ""),
            "pupil_id": pupil.id,
            "code": pupil.code,
            "time_percent": pupil.time_percent,
            "status": "expected",
        }
        for pupil in db.session.scalars(missing.order_by(Membership.id))
    ]
    add_players(contest, entries, now)
    _note_use(contest, now)


def change_class(contest: Contest, old_class_id: int | None, now: int) -> None:
    """Before the start. If the contest is now for anyone, the pupils who have come stay."""
    old_pupils = pupil_ids_of(old_class_id).except_(pupil_ids_of(contest.class_id))
    leaving = delete(Player).where(Player.contest_id == contest.id, Player.pupil_id.in_(old_pupils))
    db.session.execute(leaving if contest.class_id else leaving.filter_by(status="expected"))
    enter_class(contest, now)


def arrive(contest_id: int, player_id: int, now: int) -> Player:
    """A player has given their own code. One who was expected is now here."""
    player = player_in(contest_id, player_id)
    if player.status != "expected" or player.school_id is not None:  # a school checks its own in
        return player
    with changing(contest_id, now) as contest:
        player = player_in(contest_id, player_id)
        if player.status == "expected" and contest.finished_at is None:
            player.status = "late" if contest.is_running or contest.is_locked else "playing"
            _note_use(contest, now)
        return player


def unregister(contest_id: int, player_id: int, now: int) -> None:
    with changing(contest_id, now) as contest:
        if contest.started_at is not None:
            raise UserError(N_("The contest has started, so you can no longer leave it."))
        player = db.session.get(Player, player_id)
        # Leaving must not undo what the teacher decided.
        if player is None or player.contest_id != contest_id or player.status == "removed":
            return
        if player.pupil_id is None and player.school_id is None:
            db.session.delete(player)
            naming.refresh(contest)
        else:
            player.status = "expected"


def player_in(contest_id: int, player_id: int) -> Player:
    player = db.session.get(Player, player_id, populate_existing=True)
    if player is None or player.contest_id != contest_id:
        raise NotFound
    return player


def has_seat(player_id: int) -> bool:
    """Whether the player is in any round, played or only paired."""
    return db.session.scalar(select(Seat.id).filter_by(player_id=player_id).limit(1)) is not None


def refuse_if_finished(contest: Contest) -> None:
    if contest.finished_at is not None:
        raise UserError(N_("This contest has finished."))


def namesake(contest: Contest, name: str, school_id: int | None = None) -> Player | None:
    own = {"contest": contest.id, "school": school_id, "key": name_key(name)}
    return db.session.scalar(_NAMESAKE, own)


def _keys_to_avoid(
    contest: Contest, entries: Sequence[Mapping[str, Any]], school_id: int | None
) -> Sequence[str]:
    """A join must not read everyone's."""
    stem, own = "", {"contest": contest.id, "school": school_id}
    if len(entries) == 1:
        name = entries[0]["name"]
        if not db.session.scalar(_SAME_KEY, own | {"key": name_key(name)}):
            return []
        stem = name_key(naming.without_number(name))
    alike = _KEYS.where(Player.name_key.startswith(stem, autoescape=True))
    return db.session.scalars(alike, own).all()


def _never_arrived(player: Player, now: int) -> bool:
    """Whether this namesake may have got no reply, and be trying another device.

    Nothing proves it, so they get an entry of their own, never the first one.
    """
    if not player.browser or now - player.joined_at not in LOST_REPLY_MS:
        return False
    return player.status != "removed" and player.id not in presence.last_seen(player.contest_id)


def _refuse_namesake(contest: Contest, name: str) -> None:
    if namesake(contest, name):
        raise FieldError(
            "name",
            N_("Someone here is already called %(name)s. Add a letter of your family name."),
            name=name,
        )


def _note_use(contest: Contest, now: int) -> None:
    if contest.class_id and (school_class := db.session.get(SchoolClass, contest.class_id)):
        school_class.used_at = now
