"""The names that strangers see, and swapping those that are read from the wrong end."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import select, update

from puzzleswiss.models.base import db
from puzzleswiss.models.board import Entrant
from puzzleswiss.models.player import Player
from puzzleswiss.models.school_class import Pupil
from puzzleswiss.rules import short_names as short
from puzzleswiss.services.boards import event
from puzzleswiss.services.contests import naming
from puzzleswiss.services.contests.changes import changing
from puzzleswiss.services.contests.nicknames import uses_nicknames
from puzzleswiss.services.contests.state import ContestState, PlayerInfo


class Shown(NamedTuple):
    id: int
    short: str
    #: The given name after a swap. Empty if there is nothing to swap.
    other: str
    #: Its spelling, a comma or a column showed the order, so it is right even if others are wrong.
    is_evident: bool


def in_contest(state: ContestState) -> list[Shown]:
    named = [player for player in state.players.values() if player.shown_name != short.NO_NAME]
    return [] if uses_nicknames(state.contest.naming) else _shown(named)


def in_tournament(tournament_id: int) -> list[Shown]:
    return _shown(event.entrants_of(tournament_id))


def swap_in_contest(contest_id: int, given: Mapping[int, str], now: int) -> None:
    with changing(contest_id, now) as contest:
        _swap(db.session.scalars(select(Player).filter_by(contest_id=contest_id)).all(), given)
        naming.refresh(contest)


def swap_in_tournament(tournament_id: int, given: Mapping[int, str], now: int) -> None:
    with event.changing(tournament_id, now):
        _swap(event.entrants_of(tournament_id), given)


def _shown(people: Sequence[PlayerInfo | Entrant]) -> list[Shown]:
    names = [(each.name, each.given_name, each.chosen_name) for each in people]
    read = zip(people, short.short_names(names), short.given_names(names), strict=True)
    return [
        Shown(
            each.id,
            shown,
            "" if each.chosen_name else short.other_given(each.name, given),
            # A list that shows the order is stored with the given name first.
            each.name.startswith(each.given_name)
            and bool(each.given_name or short.written_order(each.name)),
        )
        for each, shown, given in read
        if shown != short.NO_NAME
    ]


def _swap(people: Iterable[Player | Entrant], given: Mapping[int, str]) -> None:
    """The page says what each given name becomes, so a second press swaps nothing back."""
    for person in people:
        if person.id in given and short.is_an_end(given[person.id], person.name):
            name, word = person.name, given[person.id]
            is_undone = short.other_given(name, word) == short.other_given(name, "")
            person.given_name = "" if is_undone and not short.written_order(name) else word
            if not getattr(person, "school_id", None):  # another school's pupil is not the host's
                same = update(Pupil).filter_by(id=person.pupil_id, name=person.name)
                db.session.execute(same.values(given_name=person.given_name))
