"""A person's own code: making one, finding whose it is, and replacing a lost one."""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from sqlalchemy import ColumnElement, bindparam, delete, select, union_all, update

from puzzleswiss.models.base import db, writing
from puzzleswiss.models.contest import Contest
from puzzleswiss.models.player import Player
from puzzleswiss.models.school_class import Pupil, PupilSignIn, SpareCard
from puzzleswiss.services.codes import ALPHABET, PLAYER_CODE_LENGTH, new_key
from puzzleswiss.services.contests.changes import Act, changing, log
from puzzleswiss.services.errors import NotFound, required

CODES_PER_QUERY = 500
MAX_SIGN_OUTS = 100

_IN_USE = union_all(
    *(
        select(column).where(column.in_(bindparam("codes", expanding=True)))
        for column in (Player.code, Pupil.code, SpareCard.code)
    )
)


@dataclass(frozen=True)
class Card:
    """Whom a code belongs to, and the contests that they are entered in, newest first."""

    name: str
    #: A pupil's card outlasts its contests. A player's is for one.
    is_lasting: bool
    entries: Sequence[tuple[Player, Contest]]

    @property
    def open_entries(self) -> list[tuple[Player, Contest]]:
        return [(player, contest) for player, contest in self.entries if not contest.finished_at]

    @property
    def last_played(self) -> Contest | None:
        played = (c for player, c in self.entries if player.status in ("playing", "withdrawn"))
        return next((contest for contest in played if contest.finished_at), None)


def fresh_codes(count: int) -> list[str]:
    """Codes that no pupil or player has."""
    codes: set[str] = set()
    while len(codes) < count:
        drawn = {
            "".join(secrets.choice(ALPHABET) for _ in range(PLAYER_CODE_LENGTH))
            for _ in range(min(CODES_PER_QUERY, count - len(codes)))
        }
        codes |= drawn - set(db.session.scalars(_IN_USE, {"codes": list(drawn)}))
    return list(codes)


def holder_of(code: str) -> Pupil | None:
    spare = select(Pupil).join(SpareCard).where(SpareCard.code == code, ~SpareCard.is_void)
    return db.session.scalar(select(Pupil).filter_by(code=code)) or db.session.scalar(spare)


def codes_of(pupil: Pupil) -> list[str]:
    return [pupil.code, *spare_codes(pupil)]


def codes_ever_of(pupil: Pupil) -> list[str]:
    return [*codes_of(pupil), *spare_codes(pupil, is_void=True)]


def spare_codes(pupil: Pupil, *, is_void: bool = False) -> list[str]:
    spare = select(SpareCard.code).filter_by(pupil_id=pupil.id, is_void=is_void)
    return list(db.session.scalars(spare))


def by_code(code: str) -> Card | None:
    if pupil := holder_of(code):
        return of_pupil(pupil)
    entries = _entries(Player.code == code)
    return Card(entries[0][0].name, False, entries) if entries else None


def of_pupil(pupil: Pupil) -> Card:
    return Card(pupil.name, True, _entries((Player.pupil_id == pupil.id) & Player.takes_class_card))


def reissue_for_pupil(pupil_id: int, old_code: str, act: Act) -> None:
    """Replace all their cards, and sign them out everywhere. A second press changes nothing."""
    with writing():
        pupil = required(db.session.get(Pupil, pupil_id, with_for_update=True))
        if old_code not in (old_codes := codes_of(pupil)):
            return
        db.session.add(SpareCard(pupil_id=pupil_id, code=pupil.code, is_void=True))
        db.session.execute(update(SpareCard).filter_by(pupil_id=pupil_id).values(is_void=True))
        db.session.execute(delete(PupilSignIn).filter_by(pupil_id=pupil_id))
        [pupil.code] = fresh_codes(1)
        players = select(Player).filter_by(pupil_id=pupil_id).order_by(Player.contest_id)
        for player in db.session.scalars(players).all():
            _replace(player, pupil.code if player.code in old_codes else player.code, act)
            player.takes_class_card = True


def reissue_for_player(contest_id: int, player_id: int, old_code: str, act: Act) -> None:
    """If the player's code is the one on their class card, that is replaced too."""
    with writing():
        player = db.session.get(Player, player_id)
        if player is None or player.contest_id != contest_id:
            raise NotFound
        if player.code != old_code:
            return
        if pupil := holder_of(old_code):
            reissue_for_pupil(pupil.id, old_code, act)
        else:
            _replace(player, fresh_codes(1)[0], act)
            player.takes_class_card = player.school_id is None


def shut_out(contest_id: int, pupil_ids: Sequence[int]) -> None:
    """These pupils' cards no longer open this contest, which the caller holds."""
    own = select(Pupil.code).where(Pupil.id.in_(pupil_ids))
    spare = select(SpareCard.code).where(SpareCard.pupil_id.in_(pupil_ids))
    opened = select(Player).where(Player.code.in_(own.union(spare)))
    players = db.session.scalars(opened.filter_by(contest_id=contest_id)).all()
    for player, code in zip(players, fresh_codes(len(players)), strict=True):
        player.code, player.session_key = code, new_key()


def cookie_key(player: Player) -> str:
    """Each browser's is marked, so that it can be signed out alone."""
    return f"{player.session_key}.{secrets.token_hex(4)}"


def void_cookie(contest_id: int, player_id: int, held: str, now: int) -> None:
    """Cookies from before there were marks are all alike, and so go together."""
    key, _, mark = held.partition(".")
    with suppress(NotFound), changing(contest_id, now):
        player = db.session.get(Player, player_id, populate_existing=True)
        if player and player.session_key == key:
            marks = {*player.void_marks.split(), f".{mark}"}
            if len(marks) > MAX_SIGN_OUTS:
                player.session_key, marks = new_key(), set()
            player.void_marks = " ".join(sorted(marks))


def _entries(which: ColumnElement[bool]) -> list[tuple[Player, Contest]]:
    rows = select(Player, Contest).join(Contest).where(which).order_by(Contest.id.desc())
    return [(player, contest) for player, contest in db.session.execute(rows)]


def _replace(player: Player, code: str, act: Act) -> None:
    with changing(player.contest_id, act.now) as contest:
        player.code, player.session_key = code, new_key()
        if contest.finished_at is None:
            log(contest, act, "reissue_code", player_id=player.id)
