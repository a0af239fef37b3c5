"""The names on a contest's shared screens. The caller holds the contest."""

import json
from collections.abc import Iterable
from typing import Any

from sqlalchemy import bindparam, select, union_all, update

from puzzleswiss.messages import N_
from puzzleswiss.models.base import db
from puzzleswiss.models.columns import packed
from puzzleswiss.models.contest import Contest
from puzzleswiss.models.player import Player
from puzzleswiss.rules import short_names as short
from puzzleswiss.rules.short_names import NO_NAME as NO_NAME
from puzzleswiss.rules.short_names import without_number as without_number
from puzzleswiss.services.contests import nicknames
from puzzleswiss.services.errors import FieldError
from puzzleswiss.services.typed_text import MAX_NAME_LENGTH, name_key, tidy_line

_IN_CONTEST = Player.contest_id == bindparam("contest")
_NAMED = (
    select(Player.name, Player.given_name, Player.chosen_name, Player.shown_name, Player.draw)
    .add_columns(Player.id)
    .where(_IN_CONTEST, ~Player.is_erased, Player.status != "removed")
    .order_by(Player.id)
)
_NAMELESS = _NAMED.where(Player.shown_name == NO_NAME)
_SHOWN = select(Player.shown_name).where(_IN_CONTEST)
_IN_USE = packed(_SHOWN)
_ALIKE = union_all(
    _SHOWN.where(Player.name_key == bindparam("key")),
    _SHOWN.where(Player.shown_name.in_(bindparam("spellings", expanding=True))),
)


class Names(short.Names):
    """For real names, which are alike if their keys are."""

    def __init__(self, taken_keys: Iterable[str] = ()):
        super().__init__(taken_keys, name_key)


def rename(contest: Contest, player: Player, name: str) -> None:
    """The caller has made sure that the name is free. A nickname stays."""
    player.name, player.name_key = name, name_key(name)
    if not nicknames.uses_nicknames(contest.naming):
        player.shown_name = NO_NAME
    refresh(contest)


def checked_choice(typed: str, name: str, others: Iterable[str]) -> str:
    """A shown name that the organiser typed for someone. Empty means the usual one."""
    chosen = tidy_line(typed, "shown_name", MAX_NAME_LENGTH)
    if short.gives_away(chosen, name):
        raise FieldError("shown_name", N_("Strangers may see this. Leave out the family name."))
    if chosen and chosen in Names([NO_NAME, *map(name_key, others)]):
        raise FieldError("shown_name", N_("The name %(name)s is already taken."), name=chosen)
    return chosen


def start_afresh(contest: Contest) -> None:
    """After the setting has changed. A chosen name would give away who has a nickname."""
    forgotten = {"chosen_name": ""} if nicknames.uses_nicknames(contest.naming) else {}
    everyone = update(Player).filter_by(contest_id=contest.id)
    db.session.execute(everyone.values(shown_name=NO_NAME, **forgotten))
    refresh(contest)


def refresh(contest: Contest) -> None:
    """Name those who have no shown name. Initials depend on each other, so all may change."""
    db.session.flush()
    run, own = db.session.connection().execute, {"contest": contest.id}
    if contest.naming == "initial":
        rows = run(_NAMED, own).all()
        shown = short.short_names([(row[0], row[1], row[2]) for row in rows])
    else:
        rows = run(_NAMELESS, own).all()
        shown = [_new_name(contest, row, short.Names()) for row in rows[:1]]
        if len(rows) > 1 or any(_may_be_taken(contest, name) for name in shown):
            taken = short.Names(json.loads(run(_IN_USE, own).one()[0].casefold()))
            shown = [_new_name(contest, row, taken) for row in rows]
    both = zip(rows, shown, strict=True)
    if changed := [{"id": row.id, "shown_name": name} for row, name in both if name != row[3]]:
        db.session.execute(update(Player), changed)


def _may_be_taken(contest: Contest, name: str) -> bool:
    """Asks the indexes, so that a join need not read every name in a hall."""
    spellings = [name, name.lower(), name.upper(), name.title(), name.capitalize()]
    asked = {"contest": contest.id, "key": name_key(name), "spellings": spellings}
    return name == NO_NAME or any(each != NO_NAME for each in db.session.scalars(_ALIKE, asked))


def _new_name(contest: Contest, player: Any, taken: short.Names) -> str:
    if player.chosen_name or not nicknames.uses_nicknames(contest.naming):
        return taken.take(player.chosen_name or player.name)
    offered = list(nicknames.candidates(contest.naming, player.draw))
    return taken.take(next((name for name in offered if name not in taken), offered[-1]))
