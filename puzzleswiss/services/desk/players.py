"""What an organiser does to single players. Doing any of it twice changes nothing more."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import exists, select, update

from puzzleswiss.messages import N_, UserError
from puzzleswiss.models.attempt import Attempt
from puzzleswiss.models.base import db
from puzzleswiss.models.contest import Contest
from puzzleswiss.models.play import SEAT_AND_ATTEMPT, Seat
from puzzleswiss.models.player import Player, Status
from puzzleswiss.models.school_class import Pupil
from puzzleswiss.services.contests import enrolment, naming
from puzzleswiss.services.contests.changes import Act, changing, log
from puzzleswiss.services.contests.nicknames import uses_nicknames
from puzzleswiss.services.contests.schedule import latest_round
from puzzleswiss.services.contests.seeding import pair_again_if_unopened
from puzzleswiss.services.errors import FieldError
from puzzleswiss.services.typed_text import MAX_LISTED_NAME_LENGTH, name_key, tidy_name

TIME_PERCENTS = (100, 125, 150, 200)


def erased_ids(contest_id: int) -> set[int]:
    nameless = select(Player).filter_by(contest_id=contest_id, name=naming.NO_NAME)
    return {player.id for player in db.session.scalars(nameless) if _is_erased(player)}


def add(contest_id: int, typed_name: str, act: Act) -> int:
    """Enter someone who is in the room. After the start they play from the next round."""
    name = tidy_name(typed_name)
    with changing(contest_id, act.now) as contest:
        enrolment.refuse_if_finished(contest)
        _refuse_namesake(contest, name)
        player = enrolment.add_player(contest, name, act.now, status="late")
        _move(contest, player, "playing", "admit", act)
        return player.id


def admit(contest_id: int, player_id: int, act: Act) -> None:
    """Let in someone who is late, expected or sitting out, from the next round to open."""
    with _changing_player(contest_id, player_id, act) as (contest, player):
        if player.status in ("late", "expected", "withdrawn") and not _is_erased(player):
            enrolment.refuse_if_finished(contest)
            action = "return" if player.status == "withdrawn" else "admit"
            _move(contest, player, "playing", action, act)


def admit_as(contest_id: int, player_id: int, expected_id: int, act: Act) -> None:
    """The organiser vouches that someone who typed a name is a pupil who is still expected.

    They keep their own code: only the card itself opens the pupil's other contests.
    """
    with _changing_player(contest_id, player_id, act) as (contest, guest):
        if guest.pupil_id is not None:
            return
        enrolment.refuse_if_finished(contest)
        listed = enrolment.player_in(contest_id, expected_id)
        if (
            listed.status != "expected"
            or listed.pupil_id is None
            or enrolment.has_seat(expected_id)
        ):
            raise UserError(N_("%(name)s is already here."), name=listed.name)
        db.session.delete(listed)
        db.session.flush()
        guest.pupil_id, guest.school_id = listed.pupil_id, listed.school_id
        set_name(contest, guest, listed.name)
        set_time_percent(contest_id, player_id, listed.time_percent, act)
        admit(contest_id, player_id, act)


def withdraw(contest_id: int, player_id: int, act: Act) -> None:
    """The player keeps their points, and their seat in a round that has opened."""
    with _changing_player(contest_id, player_id, act) as (contest, player):
        if player.status == "playing":
            enrolment.refuse_if_finished(contest)
            _move(contest, player, "withdrawn", "withdraw", act)


def bring_back(contest_id: int, player_id: int, act: Act) -> None:
    with _changing_player(contest_id, player_id, act) as (_, player):
        if player.status == "withdrawn":
            admit(contest_id, player_id, act)


def remove(contest_id: int, player_id: int, act: Act) -> None:
    """Take the player out, and their name off every shared screen. Their games still count."""
    with _changing_player(contest_id, player_id, act) as (contest, player):
        if player.status != "removed":
            player.shown_name = naming.NO_NAME
            _move(contest, player, "removed", "remove", act)


def readmit(contest_id: int, player_id: int, act: Act) -> None:
    with _changing_player(contest_id, player_id, act) as (contest, player):
        if player.status != "removed" or _is_erased(player):
            return
        missed_it_all = contest.finished_at is not None and not enrolment.has_seat(player_id)
        _move(contest, player, "expected" if missed_it_all else "playing", "readmit", act)
        naming.name_one(contest, player)


def rename(contest_id: int, player_id: int, typed_name: str, act: Act) -> None:
    """In this contest only. The name on shared screens follows."""
    name = tidy_name(typed_name, max_length=MAX_LISTED_NAME_LENGTH)
    with _changing_player(contest_id, player_id, act) as (contest, player):
        if name != player.name:
            _refuse_namesake(contest, name, player_id)
            set_name(contest, player, name)
            log(contest, act, "rename", player_id=player_id)


def set_name(contest: Contest, player: Player, name: str) -> None:
    """The caller holds the contest, and has made sure that the name is free."""
    player.name, player.name_key = name, name_key(name)
    if not uses_nicknames(contest.naming):
        naming.name_one(contest, player)


def set_time_percent(contest_id: int, player_id: int, percent: int, act: Act) -> None:
    """From now on, including a puzzle that the player is still solving."""
    check_time_percent(percent)
    with _changing_player(contest_id, player_id, act) as (contest, player):
        if player.time_percent == percent:
            return
        player.time_percent = percent
        # The host of a final does not change another school's class.
        own_pupil = update(Pupil).filter_by(id=player.pupil_id, class_id=contest.class_id)
        db.session.execute(own_pupil.values(time_percent=percent))
        round_ = latest_round(contest_id)
        if round_ is not None and round_.closed_at is None:
            seat = update(Seat).filter_by(round_id=round_.id, player_id=player_id)
            unsolved = exists().where(SEAT_AND_ATTEMPT, Attempt.solve_ms.is_(None))
            db.session.execute(seat.where(unsolved).values(time_percent=percent))
        log(contest, act, "extra_time", player_id=player_id, percent=percent)


def check_time_percent(percent: int) -> None:
    if percent not in TIME_PERCENTS:
        raise FieldError("time_percent", N_("Choose one of the times in the list."))


def lock(contest_id: int, locked: bool, act: Act) -> None:
    """A locked lobby takes no new names, and a listed pupil who comes must be let in."""
    with changing(contest_id, act.now) as contest:
        if contest.is_locked != locked:
            contest.is_locked = locked
            log(contest, act, "lock" if locked else "unlock")


@contextmanager
def _changing_player(contest_id: int, player_id: int, act: Act) -> Iterator[tuple[Contest, Player]]:
    with changing(contest_id, act.now) as contest:
        yield contest, enrolment.player_in(contest_id, player_id)


def _move(contest: Contest, player: Player, status: Status, action: str, act: Act) -> None:
    changes_field = (player.status == "playing") != (status == "playing")
    player.status = status
    log(contest, act, action, player_id=player.id)
    if changes_field:
        pair_again_if_unopened(contest, act.now)


def _is_erased(player: Player) -> bool:
    return player.name_key == naming.erased_key(player.id)


def _refuse_namesake(contest: Contest, name: str, own_id: int | None = None) -> None:
    try:
        enrolment.refuse_namesake(contest, name, own_id)
    except FieldError as error:  # its wording is for the pupil
        raise FieldError("name", N_("The name %(name)s is already taken."), name=name) from error
