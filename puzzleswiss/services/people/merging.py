"""One child, one record: merging two, and giving a pupil what they played as a guest."""

from contextlib import suppress

from sqlalchemy import func, select, update
from sqlalchemy.exc import IntegrityError

from puzzleswiss.messages import N_, UserError
from puzzleswiss.models.attempt import Attempt
from puzzleswiss.models.base import db, writing
from puzzleswiss.models.contest import Contest
from puzzleswiss.models.player import Player
from puzzleswiss.models.school_class import Membership, Pupil, SpareCard
from puzzleswiss.services.contests import cards, enrolment, naming
from puzzleswiss.services.contests.changes import Act, changing
from puzzleswiss.services.contests.state import PlayerInfo
from puzzleswiss.services.desk import players
from puzzleswiss.services.errors import NotFound
from puzzleswiss.services.homework import roll
from puzzleswiss.services.people import classes

BOTH_PLAYED = N_("Both took part in %(contest)s. One pupil cannot have two places in a contest.")


def merge(kept_id: int, other_id: int, act: Act) -> None:
    """The kept record gets all that the other had, and its name stays."""
    with writing():
        kept, other = db.session.get(Pupil, kept_id), db.session.get(Pupil, other_id)
        if kept is None or other is None or kept is other:
            raise NotFound
        time_percent = max(kept.time_percent, other.time_percent)
        entries = select(Player).filter_by(pupil_id=other_id).order_by(Player.contest_id)
        for player in db.session.scalars(entries).all():
            with changing(player.contest_id, act.now) as contest:
                _give(contest, player, kept_id)
        _continue_series(kept_id, other_id)
        roll.prefer_better_work((kept_id, other_id), act.now)
        # The place that has counted for longer stands for both.
        for place in db.session.scalars(select(Membership).filter_by(pupil_id=other_id)).all():
            own = select(Membership).filter_by(pupil_id=kept_id, class_id=place.class_id)
            if both := db.session.scalar(own):
                both.counts_from = min(both.counts_from or 0, place.counts_from or 0) or None
                if place.id > both.id:  # the newer list is likelier to come again
                    both.listed_name = place.listed_name or both.listed_name
        db.session.add(SpareCard(pupil_id=kept_id, code=other.code))
        db.session.flush()
        _repoint(kept_id, other_id)
        db.session.delete(other)
        db.session.flush()
        name = classes.free_name(kept_id, naming.without_number(kept.name))
        classes.rename_pupil(kept, name, act.now)
        classes.set_time_percent(kept, time_percent, act)


def may_link(player: Player | PlayerInfo) -> bool:
    """Whether they came without a card. A link that was made for such a player can be changed."""
    if player.school_id or player.is_computer or player.status == "removed":
        return False
    return cards.holder_of(player.code) is None


def link_guest(contest_id: int, player_id: int, pupil_id: int | None, act: Act) -> None:
    """None takes the link away. The guest's own code still opens only this contest."""
    with changing(contest_id, act.now) as contest:
        player = enrolment.player_in(contest_id, player_id)
        pupil = db.session.get(Pupil, pupil_id or 0)
        if not may_link(player) or (pupil_id and pupil is None):
            raise NotFound
        if pupil_id is None:
            player.pupil_id = None
        elif pupil_id != player.pupil_id:
            _give(contest, player, pupil_id, may_drop=False)
        if contest.finished_at is None:
            if pupil and pupil.time_percent > player.time_percent:
                players.set_time_percent(contest_id, player_id, pupil.time_percent, act)
            enrolment.enter_class(contest, act.now)


def _give(contest: Contest, player: Player, pupil_id: int, *, may_drop: bool = True) -> None:
    """If the pupil is entered already, an entry that never came makes way."""
    twin = db.session.scalar(select(Player).filter_by(contest_id=contest.id, pupil_id=pupil_id))
    player.pupil_id = pupil_id
    if twin is None:
        return
    unused = [
        each
        for each in ((player, twin) if may_drop else (twin,))
        if each.status in ("expected", "removed") and not enrolment.has_seat(each.id)
    ]
    if not unused:
        raise UserError(BOTH_PLAYED, contest=contest.name)
    db.session.delete(min(unused, key=lambda each: each.status != "removed"))
    naming.refresh(contest)


def _continue_series(kept_id: int, other_id: int) -> None:
    """Practice is numbered for each owner, so the other's is put after the kept one's."""
    last = select(Attempt.kind, func.max(Attempt.number)).group_by(Attempt.kind)
    is_practice = (Attempt.purpose == "practice") & Attempt.handle.is_not(None)
    taken = dict(db.session.execute(last.where(is_practice, Attempt.pupil_id == kept_id)).all())
    for each in db.session.scalars(select(Attempt).where(is_practice).filter_by(pupil_id=other_id)):
        if each.number is not None:
            each.number += 0 if (before := taken.get(each.kind)) is None else before + 1


def _repoint(kept_id: int, other_id: int) -> None:
    """Goes by the schema, so that a new table cannot be forgotten.

    A row that the kept record has already, such as a place in one class, goes with the other.
    """
    for table in db.metadata.sorted_tables:
        for column in (
            key.parent for key in table.foreign_keys if key.target_fullname == "pupil.id"
        ):
            for row_id in db.session.scalars(select(table.c.id).where(column == other_id)).all():
                with suppress(IntegrityError), db.session.begin_nested():
                    moved = update(table).where(table.c.id == row_id).values({column: kept_id})
                    db.session.execute(moved)
