"""Puts the application together."""

from typing import Any

from flask import Flask, request
from flask_migrate import Migrate

from puzzleswiss import models, web
from puzzleswiss.config import RESOURCES, Config
from puzzleswiss.environment import SetupError
from puzzleswiss.logs import start_logging
from puzzleswiss.models.base import db, prepare_sqlite
from puzzleswiss.services.people import accounts
from puzzleswiss.services.runtime import Runtime
from puzzleswiss.storage import disk
from puzzleswiss.storage.errors import explaining_storage_errors
from puzzleswiss.storage.schema import MIGRATIONS, migrate
from puzzleswiss.worker.threads import BackgroundOnDemand, start_background


class DiscreetFlask(Flask):
    def log_exception(self, exc_info: Any) -> None:
        """Name the route. The path may hold a code or a secret link."""
        self.logger.error("Fault in %s %s", request.method, request.url_rule, exc_info=exc_info)

    def ensure_sync(self, func: Any) -> Any:
        """No view is a coroutine, and Flask would ask fourteen times in each request."""
        return func


def create_app(config: Config | None = None) -> Flask:
    """The application, with nothing started and the database untouched."""
    config = config or Config.from_environment()
    app = DiscreetFlask("puzzleswiss", template_folder=RESOURCES / "templates", static_folder=None)
    is_sqlite = config.database_url.startswith("sqlite")
    app.config.update(
        SECRET_KEY=config.secret_key,
        SQLALCHEMY_DATABASE_URI=config.database_url,
        # Parameters hold names and codes, which must stay out of the logs.
        SQLALCHEMY_ENGINE_OPTIONS={
            "hide_parameters": True,
            "pool_size": 12,
            "max_overflow": -1,  # the threads bound it, and one may need two at once
            "pool_pre_ping": not is_sqlite,
        },
    )
    app.extensions["puzzleswiss"] = Runtime.connect(config)
    models.load_all()
    db.init_app(app)
    Migrate(app, db, directory=str(MIGRATIONS))
    if is_sqlite:
        with app.app_context():
            prepare_sqlite(db.engine)
    web.init_app(app, config)
    return app


def create_migrated_app(config: Config) -> Flask:
    app = create_app(config)
    with app.app_context():
        migrate(db.engine)
        if fault := disk.fault(db.engine):
            app.logger.error("The disk is %s. Put that right, or work will not be saved.", fault)
    return app


def create_running_app(config: Config) -> Flask:
    """Migrated, with its clock running, and with its own workers unless there is a real Redis."""
    app = create_migrated_app(config)
    start_background(app, with_workers=config.redis_url is None)
    return app


def create_wsgi_app() -> Flask:
    """Like ``create_running_app``, for a server that may fork after loading it.

    Threads and connections do not survive a fork, so each process starts its own.
    """
    start_logging()
    try:
        with explaining_storage_errors():
            app = create_migrated_app(Config.from_environment())
    except SetupError as error:
        raise SystemExit(f"Error: {error}") from None
    with app.app_context():
        if not accounts.has_organisers():
            app.logger.warning("There is no account yet. `puzzleswiss invite` prints its link.")
        db.session.close()
        db.engine.dispose()
    app.wsgi_app = app.extensions["background"] = BackgroundOnDemand(app)  # type: ignore[method-assign]
    return app
