"""The names on shared screens, and telling namesakes apart."""

import re
import unicodedata
from collections.abc import Callable, Iterable

from sqlalchemy import select

from puzzleswiss.models.base import db
from puzzleswiss.models.contest import Contest
from puzzleswiss.models.player import Player
from puzzleswiss.models.school_class import Pupil
from puzzleswiss.services.contests import nicknames
from puzzleswiss.services.typed_text import name_key

#: Shown for a removed player. It is stored, so it has to read the same in every language.
NO_NAME = "—"

_NUMBER = re.compile(r" \(\d+\)$")


class Names:
    """Hands out names that nobody has yet, numbering a name that is taken."""

    def __init__(self, taken_keys: Iterable[str] = (), key: Callable[[str], str] = name_key):
        self._taken = set(taken_keys)
        self._key = key
        self._last_number: dict[str, int] = {}

    def __contains__(self, name: str) -> bool:
        return self._key(name) in self._taken

    def take(self, wanted: str) -> str:
        name = wanted
        while name in self:
            stem = without_number(wanted)
            self._last_number[stem] = self._last_number.get(stem, 1) + 1
            name = f"{stem} ({self._last_number[stem]})"
        self._taken.add(self._key(name))
        return name


class Screen:
    """The names shown in one contest, no two alike."""

    def __init__(self, naming: str, shown: Iterable[str] = ()):
        self._naming = naming
        self._names = Names(map(str.casefold, shown), str.casefold)

    def name_for(self, name: str, given_name: str, draw: int) -> str:
        if nicknames.uses_nicknames(self._naming):
            return self._names.take(self._nickname(draw))
        return self._names.take(
            with_initial(name, given_name) if self._naming == "initial" else name
        )

    def _nickname(self, draw: int) -> str:
        for nickname in nicknames.candidates(self._naming, draw):
            if nickname not in self._names:
                break
        return nickname


def erased_key(player_id: int) -> str:
    """The name key of an erased player, whose row stays for the sake of others' results."""
    return f"ERASED {player_id}"  # no name has a key in capitals


def without_number(name: str) -> str:
    return _NUMBER.sub("", name)


def with_initial(name: str, given_name: str = "") -> str:
    """Ada Lovelace becomes "Ada L.", and Jan van Dam "Jan D."."""
    name = without_number(name)
    if not (given_name and f"{name} ".startswith(f"{given_name} ")):
        given_name = name.partition(" ")[0]
    family = [word for word in name[len(given_name) :].split() if word[0].isalpha()]
    if not family:
        return given_name
    word = next((word for word in family if not word.islower()), family[-1])
    end = 1
    while end < len(word) and unicodedata.category(word[end]).startswith("M"):
        end += 1  # an accent or a vowel sign belongs to its letter
    return f"{given_name} {word[:end].upper()}."


def name_one(contest: Contest, player: Player) -> None:
    """Bring a player's shown name into line with their name and status."""
    if player.status == "removed":
        player.shown_name = NO_NAME
        return
    others = select(Player.shown_name).where(
        Player.contest_id == contest.id, Player.id != player.id
    )
    pupil = db.session.get(Pupil, player.pupil_id) if player.pupil_id else None
    screen = Screen(contest.naming, db.session.scalars(others))
    player.shown_name = screen.name_for(player.name, pupil.given_name if pupil else "", player.draw)


def name_everyone(contest: Contest) -> None:
    screen = Screen(contest.naming)
    rows = db.session.execute(
        select(Player, Pupil.given_name)
        .outerjoin(Pupil)
        .where(Player.contest_id == contest.id, Player.status != "removed")
        .order_by(Player.id)
    )
    for player, given_name in rows.all():
        player.shown_name = screen.name_for(player.name, given_name or "", player.draw)
