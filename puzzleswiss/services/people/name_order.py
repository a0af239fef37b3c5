"""The teacher says which end of a name is the first name. Until then strangers see initials."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from sqlalchemy import select, update

from puzzleswiss.models.base import db
from puzzleswiss.models.board import Entrant
from puzzleswiss.models.player import Player
from puzzleswiss.models.school_class import Pupil
from puzzleswiss.rules.short_names import NO_NAME, is_order_known, readings, shortenings
from puzzleswiss.services.boards import event
from puzzleswiss.services.contests import naming
from puzzleswiss.services.contests.changes import changing
from puzzleswiss.services.contests.nicknames import uses_nicknames
from puzzleswiss.services.contests.state import ContestState, PlayerInfo

#: As many as a person will read, and a form can carry.
AT_ONCE = 200


class Proposal(NamedTuple):
    id: int
    given: str
    short: str
    is_known: bool


def in_contest(state: ContestState) -> list[Proposal]:
    named = (player for player in state.players.values() if player.shown_name != NO_NAME)
    return [] if uses_nicknames(state.contest.naming) else _proposals(named)


def in_tournament(tournament_id: int) -> list[Proposal]:
    return _proposals(event.entrants_of(tournament_id))


def settle_contest(
    contest_id: int, shown: Mapping[int, str], swapped: Collection[int], now: int
) -> None:
    with changing(contest_id, now) as contest:
        players = db.session.scalars(select(Player).filter_by(contest_id=contest_id)).all()
        _settle(players, shown, swapped)
        naming.refresh(contest)


def settle_tournament(
    tournament_id: int, shown: Mapping[int, str], swapped: Collection[int], now: int
) -> None:
    with event.changing(tournament_id, now):
        _settle(event.entrants_of(tournament_id), shown, swapped)


def _proposals(people: Iterable[PlayerInfo | Entrant]) -> list[Proposal]:
    """Those in doubt or, once there are none, the others, so that a slip can be undone."""
    found = [
        Proposal(
            each.id,
            both[0],
            shortenings(each.name, both[0])[1][0],
            is_order_known(each.name, each.given_name),
        )
        for each in people
        if not each.chosen_name and (both := readings(each.name, each.given_name))
    ]
    return ([each for each in found if not each.is_known] or found)[:AT_ONCE]


def _settle(
    people: Iterable[Player | Entrant], shown: Mapping[int, str], swapped: Collection[int]
) -> None:
    """``shown`` has the given names that the page had, so a second press swaps nothing back."""
    for person in people:
        both = readings(person.name, shown[person.id]) if person.id in shown else None
        if both is None or both[0] != shown[person.id]:  # renamed meanwhile
            continue
        person.given_name = both[person.id in swapped]
        if not getattr(person, "school_id", None):  # another school's pupil is not the host's
            same = update(Pupil).filter_by(id=person.pupil_id, name=person.name)
            db.session.execute(same.values(given_name=person.given_name))
