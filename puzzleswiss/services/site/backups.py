"""The daily backup, and restoring one while the server runs."""

from dataclasses import replace
from pathlib import Path
from typing import IO

from sqlalchemy import Connection, delete, select, update

from puzzleswiss.config import DAY_MS, adopt_secret
from puzzleswiss.environment import SetupError
from puzzleswiss.messages import N_, UserError
from puzzleswiss.models.base import db, sole_writer
from puzzleswiss.models.contest import Contest
from puzzleswiss.models.organiser import Invitation, Organiser, SignIn
from puzzleswiss.services.contests import outages
from puzzleswiss.services.people import accounts
from puzzleswiss.services.privacy import kept_copies
from puzzleswiss.services.runtime import runtime
from puzzleswiss.services.site import health
from puzzleswiss.storage import kept_backups, restore
from puzzleswiss.storage.schema import NewerData

#: Another process may still hold the state of a contest that was deleted and now comes back.
REVISIONS_AHEAD = 100_000

NOT_A_BACKUP = N_("That file is damaged, or is not a PuzzleSwiss backup. Nothing was changed.")
TOO_NEW = N_("That backup needs a newer PuzzleSwiss. Nothing was changed.")
IN_PLAY = N_("A contest is being played. Pause or finish it first. Nothing was changed.")
NO_ROOM = N_("The present data could not be copied. Is the disk full? Nothing was changed.")


def is_daily_due(now: int) -> bool:
    kept = kept_backups.newest_first(runtime().config)
    if kept and kept[0].made_at // DAY_MS == now // DAY_MS:
        return False
    return (bool(kept) or accounts.has_organisers()) and not health.has_deadline_ahead(now)


def keep_daily(now: int) -> None:
    with kept_backups.held(runtime().config):
        if is_daily_due(now):
            kept_backups.keep(db.engine, runtime().config, "daily", now)


def bring_back(file: Path | IO[bytes], owner: Organiser, now: int) -> str | None:
    """Replace everything, and sign every teacher out. Returns the backup's secret key."""
    process = runtime()
    try:
        with kept_backups.held(process.config), restore.opened(file) as saved:
            kept_copies.before_restoring(saved, process.config)
            with saved.engine.begin() as connection:
                _prepare(connection, owner)
            db.session.close()
            with sole_writer():
                if health.has_deadline_ahead(now):
                    raise UserError(IN_PLAY)
                db.session.close()
                _keep_present(now)
                restore.replace_rows(saved, db.engine)
    except SetupError as error:
        raise UserError(TOO_NEW if isinstance(error, NewerData) else NOT_A_BACKUP) from error
    with process.state_lock:
        process.states.clear()
    outages.keep_alive(now)  # a contest that was in play must be paused before anybody sees it
    return saved.secret_key


def change_key(secret_key: str) -> bool:
    """False where other processes or SECRET_KEY hold on to the present one."""
    process = runtime()
    if process.config.redis_url or not adopt_secret(process.config, secret_key):
        return False
    process.config = replace(process.config, secret_key=secret_key)
    return True


def _prepare(backup: Connection, owner: Organiser) -> None:
    if backup.scalar(select(Organiser.id).limit(1)) is None:
        raise UserError(N_("That backup is empty. Nothing was changed."))
    # These may have been ended or used up since, and must not open the door again.
    backup.execute(delete(SignIn))
    backup.execute(delete(Invitation))
    backup.execute(update(Organiser).values(reset_hash=None, reset_expires_at=None))
    same = update(Organiser).filter_by(name_key=owner.name_key)
    backup.execute(same.values(password_hash=owner.password_hash, is_owner=True))
    backup.execute(update(Contest).values(revision=Contest.revision + REVISIONS_AHEAD))


def _keep_present(now: int) -> None:
    try:
        kept_backups.keep(db.engine, runtime().config, "before-restore", now)
    except (SetupError, OSError) as error:
        raise UserError(NO_ROOM) from error
