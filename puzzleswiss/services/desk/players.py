"""What an organiser does to single players. Doing any of it twice changes nothing more."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from sqlalchemy import exists, select, update

from puzzleswiss.messages import N_, UserError
from puzzleswiss.models.attempt import Attempt
from puzzleswiss.models.base import db
from puzzleswiss.models.contest import Contest
from puzzleswiss.models.play import SEAT_AND_ATTEMPT, Seat
from puzzleswiss.models.player import Player, Status
from puzzleswiss.models.school_class import Pupil, pupil_ids_of
from puzzleswiss.services.contests import enrolment, naming
from puzzleswiss.services.contests.changes import Act, changing, log
from puzzleswiss.services.contests.schedule import latest_round
from puzzleswiss.services.contests.seeding import pair_again_if_unopened
from puzzleswiss.services.errors import FieldError, required
from puzzleswiss.services.typed_text import MAX_LISTED_NAME_LENGTH, tidy_name

TIME_PERCENTS = (100, 125, 150, 200)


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
        if player.status in ("late", "expected", "withdrawn") and not player.is_erased:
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
        guest.given_name, guest.chosen_name = listed.given_name, listed.chosen_name
        name = listed.name
        own_name = db.session.get_one(Pupil, listed.pupil_id).name
        if naming.without_number(name) == guest.name == own_name:
            name = guest.name  # the number only told the two entries apart
        naming.rename(contest, guest, name)
        set_time_percent(contest_id, player_id, listed.time_percent, act)
        admit(contest_id, player_id, act)


def withdraw(contest_id: int, player_id: int, act: Act) -> None:
    """The player keeps their points, and their seat in a round that has opened.

    Before the start they are expected again, so that their code still lets them in.
    """
    with _changing_player(contest_id, player_id, act) as (contest, player):
        if player.status == "playing":
            enrolment.refuse_if_finished(contest)
            status: Status = "withdrawn" if contest.is_running else "expected"
            _move(contest, player, status, "withdraw", act)


def bring_back(contest_id: int, player_id: int, act: Act) -> None:
    with _changing_player(contest_id, player_id, act) as (_, player):
        if player.status == "withdrawn":
            admit(contest_id, player_id, act)


def remove(contest_id: int, player_ids: Sequence[int], act: Act) -> None:
    """Take players out, and their names off every shared screen. Their games still count."""
    with changing(contest_id, act.now) as contest:
        here = select(Player).filter_by(contest_id=contest_id, is_erased=False)
        here = here.where(Player.id.in_(player_ids), Player.status != "removed")
        leaving = db.session.scalars(here).all()
        for player in leaving:
            player.status_before_removal, player.status = player.status, "removed"
            player.shown_name = naming.NO_NAME
            log(contest, act, "remove", player_id=player.id)
        naming.refresh(contest)
        if any(player.status_before_removal == "playing" for player in leaving):
            pair_again_if_unopened(contest, act.now)


def readmit(contest_id: int, player_id: int, act: Act) -> None:
    """Undo a removal."""
    with _changing_player(contest_id, player_id, act) as (contest, player):
        if player.status != "removed" or player.is_erased:
            return
        missed_it_all = contest.finished_at is not None and not enrolment.has_seat(player_id)
        status = "expected" if missed_it_all else player.status_before_removal or "playing"
        _move(contest, player, status, "readmit", act)
        naming.refresh(contest)


def edit(contest_id: int, player_id: int, changes: Mapping[str, Any], act: Act) -> None:
    """Any of ``name``, ``shown_name`` and ``time_percent``: all of them, or none."""
    with changing(contest_id, act.now):
        if "name" in changes:
            rename(contest_id, player_id, changes["name"], act)
        if "shown_name" in changes:
            _show_as(contest_id, player_id, changes["shown_name"], act)
        if "time_percent" in changes:
            set_time_percent(contest_id, player_id, changes["time_percent"], act)
    if "time_percent" in changes:
        for other in _other_open_entries(contest_id, player_id):
            set_time_percent(other.contest_id, other.id, changes["time_percent"], act)


def rename(contest_id: int, player_id: int, typed_name: str, act: Act) -> None:
    """In this contest only. The name on shared screens follows."""
    name = tidy_name(typed_name, max_length=MAX_LISTED_NAME_LENGTH)
    with _changing_player(contest_id, player_id, act) as (contest, player):
        if name != player.name and not player.is_erased:
            _refuse_namesake(contest, name, player)
            naming.rename(contest, player, name)
            log(contest, act, "rename", player_id=player_id)


def set_time_percent(contest_id: int, player_id: int, percent: int, act: Act) -> None:
    """From now on, including a puzzle that the player is still solving."""
    check_time_percent(percent)
    with _changing_player(contest_id, player_id, act) as (contest, player):
        if player.time_percent == percent:
            return
        player.time_percent = percent
        # The host of a final does not change another school's class.
        own_pupil = update(Pupil).filter_by(id=player.pupil_id)
        own_pupil = own_pupil.where(Pupil.id.in_(pupil_ids_of(contest.class_id)))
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


def _other_open_entries(contest_id: int, player_id: int) -> Sequence[Player]:
    """Of a pupil of this contest's class, whose record their other contests follow."""
    class_id = required(db.session.get(Contest, contest_id)).class_id
    pupil = select(Player.pupil_id).filter_by(id=player_id).correlate(None)
    own = Player.pupil_id.in_(pupil) & Player.pupil_id.in_(pupil_ids_of(class_id))
    entries = select(Player).where(own, Player.id != player_id).join(Contest)
    return db.session.scalars(entries.filter_by(finished_at=None)).all()


def _move(contest: Contest, player: Player, status: Status, action: str, act: Act) -> None:
    changes_field = (player.status == "playing") != (status == "playing")
    player.status = status
    log(contest, act, action, player_id=player.id)
    if changes_field:
        pair_again_if_unopened(contest, act.now)


def _show_as(contest_id: int, player_id: int, typed: str, act: Act) -> None:
    with _changing_player(contest_id, player_id, act) as (contest, player):
        shown = select(Player.shown_name).filter_by(contest_id=contest_id)
        others = db.session.scalars(shown.where(Player.id != player_id)).all()
        player.chosen_name = naming.checked_choice(typed, player.name, others)
        player.shown_name = naming.NO_NAME
        naming.refresh(contest)


def _refuse_namesake(contest: Contest, name: str, own: Player | None = None) -> None:
    if enrolment.namesake(contest, name, own.school_id if own else None) not in (None, own):
        raise FieldError("name", N_("The name %(name)s is already taken."), name=name)
