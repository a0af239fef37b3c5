"""A school's own pupils in a final: entering them, checking them in and swapping them.

A name need only be unique within its school, so no answer here depends on another school's pupils.
"""

from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from sqlalchemy import select

from puzzleswiss.messages import N_, Nn_, UserError
from puzzleswiss.models.base import db, writing
from puzzleswiss.models.contest import Contest
from puzzleswiss.models.final import School
from puzzleswiss.models.player import Player
from puzzleswiss.services.contests import enrolment, naming
from puzzleswiss.services.contests.changes import Act, changing, log
from puzzleswiss.services.contests.seeding import pair_again_if_unopened
from puzzleswiss.services.errors import FieldError, NotFound
from puzzleswiss.services.finals import finals
from puzzleswiss.services.finals.schools import players_of
from puzzleswiss.services.typed_text import MAX_LISTED_NAME_LENGTH, name_key, tidy, tidy_name

#: For one school in one division.
MAX_ENTRIES = 1000
TOO_MANY = Nn_(
    "A school can enter at most %(num)d pupil in a division.",
    "A school can enter at most %(num)d pupils in a division.",
)


class Entry(NamedTuple):
    name: str
    given_name: str = ""
    #: For a pupil of a class: their card then works here, and erasing them reaches here.
    pupil_id: int | None = None
    time_percent: int = 100


def enter(school: School, contest_id: int, pupils: Sequence[Entry], now: int) -> int:
    """Expect those of these pupils who are not yet entered. Returns how many that is."""
    if contest_id not in finals.division_ids(school.final_id):
        raise NotFound
    with changing(contest_id, now) as contest:
        return len(_add(contest, school, pupils, now))


def own_player(school: School, player_id: int) -> Player:
    player = db.session.get(Player, player_id)
    if player is None or player.school_id != school.id or player.is_erased:
        raise NotFound
    return player


def check_in(school: School, player_ids: Container[int], act: Act) -> None:
    """After the start, they play from the next round to open."""
    with writing():
        if school.is_withdrawn:
            raise UserError(N_("This school is withdrawn. Ask the host of the final."))
        for contest_id in finals.division_ids(school.final_id):
            own = select(Player.id).filter_by(contest_id=contest_id, school_id=school.id)
            if not any(each in player_ids for each in db.session.scalars(own).all()):
                continue
            with changing(contest_id, act.now) as contest:
                coming = [
                    player
                    for player in players_of(school, contest_id)
                    if player.id in player_ids
                    and not player.is_erased
                    and player.status in ("expected", "withdrawn")
                ]
                if not coming or contest.finished_at is not None:
                    continue
                for player in coming:
                    player.status = "playing"
                log(contest, act, "check_in", school=school.name, players=len(coming))
                pair_again_if_unopened(contest, act.now)


def check_out(school: School, player_id: int, act: Act) -> None:
    with _changing_player(school, player_id, act) as (contest, player):
        _check_out(contest, player, act)


def rename(school: School, player_id: int, typed_name: str, act: Act) -> None:
    """Even after the finish, since the name goes on a certificate."""
    name = tidy_name(typed_name, max_length=MAX_LISTED_NAME_LENGTH)
    with _changing_player(school, player_id, act) as (contest, player):
        if name == player.name:
            return
        others = [each for each in players_of(school, contest.id) if each is not player]
        if name_key(name) in {name_key(each.name) for each in others}:
            raise FieldError("name", N_("There is already a %(name)s here."), name=name)
        naming.rename(contest, player, name)
        log(contest, act, "rename", player_id=player_id)


def take_off(school: School, player_id: int, act: Act) -> None:
    """Someone who has played stays in the table, since their opponents' results depend on it."""
    with _changing_player(school, player_id, act) as (contest, player):
        _take_off(contest, player, act)


def substitute(school: School, player_id: int, typed_name: str, act: Act) -> None:
    """The substitute gets a code of their own, and none of the other pupil's points."""
    name = tidy_name(typed_name, "substitute", MAX_LISTED_NAME_LENGTH)
    with _changing_player(school, player_id, act) as (contest, player):
        added = _add(contest, school, [Entry(name)], act.now)
        if not added:
            raise FieldError("substitute", N_("There is already a %(name)s here."), name=name)
        if player.status == "playing":
            added[0].status = "playing"
            log(contest, act, "check_in", player_id=added[0].id)
        added[0].is_returning = player.is_returning
        _take_off(contest, player, act)


def _add(contest: Contest, school: School, pupils: Sequence[Entry], now: int) -> list[Player]:
    enrolment.refuse_if_finished(contest)
    present = players_of(school, contest.id)
    taken = {name_key(player.name) for player in present}
    entered = {player.pupil_id for player in present} - {None}  # perhaps under an older name
    shared = {"school_id": school.id, "status": "expected"}
    new: dict[str, Entry] = {}
    for pupil in pupils:
        name = tidy_name(pupil.name, max_length=MAX_LISTED_NAME_LENGTH)
        if name_key(name) not in taken and pupil.pupil_id not in entered:
            taken.add(name_key(name))
            new[name] = pupil._replace(name=name, given_name=tidy(pupil.given_name))
    if len(present) + len(new) > MAX_ENTRIES:
        raise UserError(TOO_MANY, num=MAX_ENTRIES)
    return enrolment.add_players(contest, [each._asdict() | shared for each in new.values()], now)


def _check_out(contest: Contest, player: Player, act: Act) -> None:
    enrolment.refuse_if_finished(contest)
    player.is_returning = False
    if player.status != "playing":
        return
    player.status = "expected"
    pair_again_if_unopened(contest, act.now)
    if enrolment.has_seat(player.id):
        player.status = "withdrawn"
    log(contest, act, "withdraw", player_id=player.id)


def _take_off(contest: Contest, player: Player, act: Act) -> None:
    _check_out(contest, player, act)
    if not enrolment.has_seat(player.id):
        db.session.delete(player)


@contextmanager
def _changing_player(school: School, player_id: int, act: Act) -> Iterator[tuple[Contest, Player]]:
    with changing(own_player(school, player_id).contest_id, act.now) as contest:
        player = enrolment.player_in(contest.id, player_id)
        if player.status == "removed":
            raise UserError(N_("The host has removed this pupil."))
        yield contest, player
