"""Repeating erasures in the backups and copies that the server has made by itself."""

import os
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from flask import Flask
from sqlalchemy import make_url

from puzzleswiss.config import Config
from puzzleswiss.environment import SetupError
from puzzleswiss.models.base import db, prepare_sqlite
from puzzleswiss.services.contests.changes import Act
from puzzleswiss.services.privacy import erasure, erasure_notes
from puzzleswiss.services.runtime import Runtime
from puzzleswiss.storage import backup, kept_backups, restore, sqlite_files


def catch_up(config: Config) -> None:
    """The notes go last, so whatever cuts this short, it is done again."""
    with kept_backups.held(config):
        if not (waiting := erasure_notes.waiting(config)):
            return
        kept_backups.drop_unfinished(config)
        for file in _files(config):
            _erase_in(file, config)
        for done in waiting:
            done.unlink()


def before_restoring(saved: restore.Backup, config: Config) -> None:
    """If the database was lost, only its later backups know which ids are somebody else's."""
    _erase_waiting(saved, config)
    for file in _files(config):
        restore.skip_ids_of(file, saved)


def _erase_waiting(saved: restore.Backup, config: Config) -> bool:
    """In memory only. Returns whether it held any of them."""
    has_found = False
    with _app_on(saved, config).app_context():
        prepare_sqlite(db.engine)
        for note in map(erasure_notes.read, erasure_notes.waiting(config)):
            for person in erasure_notes.people(note):
                erasure.erase_rows(person, Act(note.at, note.who))
                has_found = True
    return has_found


def _files(config: Config) -> list[Path]:
    url = make_url(config.database_url)
    is_sqlite = url.get_backend_name() == "sqlite"
    copies = sqlite_files.copies(Path(url.database or "")) if is_sqlite else []
    return [*copies, *(kept.file for kept in kept_backups.newest_first(config))]


def _erase_in(file: Path, config: Config) -> None:
    with ExitStack() as stack:
        try:
            saved = stack.enter_context(restore.opened(file))
        except SetupError as error:
            if isinstance(error.__cause__, OSError):
                raise
            # A damaged one restores nothing, but its names can be read. A later version's stays.
            if isinstance(error.__cause__, restore.DAMAGE):
                sqlite_files.drop(file)
            return
        if not _erase_waiting(saved, config):
            return
        saved.connection.execute("VACUUM")
        content = saved.connection.serialize()
        if saved.secret_key is None:
            _rewrite_copy(file, content)
        else:
            backup.write_whole(file, backup.zipped(content, saved.secret_key))


def _rewrite_copy(file: Path, content: bytes) -> None:
    """It keeps its date, by which copies are ranked."""
    made = file.stat().st_mtime
    backup.write_whole(file, content)
    os.utime(file, (made, made))
    for ending in ("-wal", "-shm"):
        Path(f"{file}{ending}").unlink(missing_ok=True)


def _app_on(saved: restore.Backup, config: Config) -> Flask:
    """Inside it, services work on the backup and share nothing with the running server."""
    app = Flask(__name__)
    app.config["SQLALCHEMY_DATABASE_URI"] = "sqlite://"
    options = {"creator": lambda: saved.connection, "hide_parameters": True}
    app.config["SQLALCHEMY_ENGINE_OPTIONS"] = options
    app.extensions["puzzleswiss"] = Runtime.connect(replace(config, redis_url=None))
    db.init_app(app)
    return app
