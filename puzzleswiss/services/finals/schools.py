"""The schools of a final: inviting their teachers, withdrawing and readmitting them."""

import hmac
from collections.abc import Iterator

from sqlalchemy import select

from puzzleswiss.config import DAY_MS
from puzzleswiss.messages import N_, Nn_, UserError
from puzzleswiss.models.base import db, writing
from puzzleswiss.models.contest import Contest
from puzzleswiss.models.final import Final, School
from puzzleswiss.models.organiser import Organiser
from puzzleswiss.models.player import Player
from puzzleswiss.services import access
from puzzleswiss.services.contests import seeding
from puzzleswiss.services.contests.changes import Act, changing, log
from puzzleswiss.services.errors import FieldError, NotFound, required
from puzzleswiss.services.finals import finals
from puzzleswiss.services.people import accounts
from puzzleswiss.services.runtime import runtime
from puzzleswiss.services.typed_text import name_key, tidy_name

MAX_SCHOOLS = 200
#: Longer than for a colleague's account: schools are asked weeks ahead.
INVITATION_DAYS = 30


def of_final(final_id: int) -> list[School]:
    found = db.session.scalars(select(School).filter_by(final_id=final_id))
    return sorted(found, key=lambda school: name_key(school.name))


def teacher_names(final_id: int) -> dict[int, str]:
    rows = select(School.id, Organiser.name).join(Organiser).where(School.final_id == final_id)
    return dict(db.session.execute(rows).all())


def add(final_id: int, typed_name: str) -> School:
    with writing():
        if len(of_final(final_id)) >= MAX_SCHOOLS:
            raise FieldError(
                "school",
                Nn_(
                    "A final can have at most %(num)d school.",
                    "A final can have at most %(num)d schools.",
                ),
                num=MAX_SCHOOLS,
            )
        school = School(final_id=final_id, name=_free_name(final_id, typed_name))
        db.session.add(school)
    return school


def rename(school: School, typed_name: str, now: int) -> None:
    with writing():
        for _ in _changing_divisions(school, now):
            pass  # their tables name the school
        school.name = _free_name(school.final_id, typed_name, own_id=school.id)


def remove(school: School, now: int) -> None:
    """With its pupils. Once they have been paired, other schools' results depend on them."""
    with writing():
        for contest, players in _changing_divisions(school, now):
            if contest.started_at is not None:
                raise UserError(N_("The final has started. Withdraw the school instead."))
            for player in players:
                db.session.delete(player)
        db.session.flush()
        db.session.delete(school)


def invite(school: School, now: int, replacing: str = "") -> str | None:
    """A new link, which ends the old one. Whoever uses it becomes the school's only teacher.

    A link is ended only by a page that knew of it, and so names its expiry as ``replacing``.
    """
    with writing():
        db.session.refresh(school, with_for_update=True)
        old = school.invitation_expires_at
        if old is None or str(old) == replacing:
            school.invitation_expires_at = max(now + INVITATION_DAYS * DAY_MS, (old or 0) + 1)
            school.invitation_hash = accounts.token_hash(_token(school))
        return open_token(school, now)


def open_token(school: School, now: int) -> str | None:
    """The secret of the link that works now, which the host can see again at any time."""
    token = _token(school)
    is_open = (school.invitation_expires_at or 0) > now
    return token if is_open and accounts.token_hash(token) == school.invitation_hash else None


def invited(token: str, now: int, *, lock: bool = False) -> tuple[Final, School]:
    query = select(School).filter_by(invitation_hash=accounts.token_hash(token))
    query = query.where(School.invitation_expires_at > now)
    school = required(db.session.scalar(query.with_for_update() if lock else query))
    return db.session.get_one(Final, school.final_id), school


def makes_accounts(final: Final) -> bool:
    """Only the server's owner brings new people onto it. Other hosts invite those already here."""
    host = db.session.get_one(Organiser, final.organiser_id)
    return access.allows(host.id, "manage", host)


def accept(token: str, organiser_id: int, now: int) -> None:
    with writing():
        _, school = invited(token, now, lock=True)
        school.organiser_id = organiser_id
        school.invitation_hash = school.invitation_expires_at = None


def accept_with_new_account(token: str, name: str, password: str, now: int) -> Organiser:
    password_hash = accounts.hash_password(password)
    with writing():
        final, _ = invited(token, now, lock=True)
        if not makes_accounts(final):
            raise NotFound
        organiser = accounts.add_organiser(name, password_hash, now)
        db.session.flush()
        accept(token, organiser.id, now)
    return organiser


def withdraw(school: School, act: Act) -> None:
    """Its pupils keep their points, but are not paired and cannot be checked in."""
    with writing():
        for contest, players in _changing_divisions(school, act.now):
            for player in players:
                if player.status == "playing" and contest.finished_at is None:
                    player.status = "withdrawn" if contest.is_running else "expected"
                    player.is_returning = True
                    log(contest, act, "withdraw", player_id=player.id)
            seeding.pair_again_if_unopened(contest, act.now)
        school.is_withdrawn = True


def readmit(school: School, act: Act) -> None:
    """Bring back those who were playing, or their substitutes, from the next round."""
    with writing():
        for contest, players in _changing_divisions(school, act.now):
            for player in players:
                is_away = player.is_returning and player.status in ("withdrawn", "expected")
                player.is_returning = False
                if is_away and contest.finished_at is None:
                    player.status = "playing"
                    log(contest, act, "return", player_id=player.id)
            seeding.pair_again_if_unopened(contest, act.now)
        school.is_withdrawn = False


def players_of(school: School, contest_id: int) -> list[Player]:
    own = select(Player).filter_by(contest_id=contest_id, school_id=school.id)
    return list(db.session.scalars(own))


def _free_name(final_id: int, typed_name: str, own_id: int | None = None) -> str:
    name = tidy_name(typed_name, "school")
    taken = {name_key(other.name) for other in of_final(final_id) if other.id != own_id}
    if name_key(name) in taken:
        raise FieldError("school", N_("That name is taken. Please choose another."))
    return name


def _token(school: School) -> str:
    """Worked out with the server's key, so that the database alone gives no link away."""
    subject = f"school {school.id} {school.organiser_id} {school.invitation_expires_at}"
    return hmac.digest(runtime().config.secret_key.encode(), subject.encode(), "sha256").hex()[:32]


def _changing_divisions(school: School, now: int) -> Iterator[tuple[Contest, list[Player]]]:
    """Each division that has pupils of the school, held until the caller's transaction ends."""
    for contest_id in finals.division_ids(school.final_id):
        with changing(contest_id, now) as contest:
            if players := players_of(school, contest_id):
                yield contest, players
