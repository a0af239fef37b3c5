"""Puts the application together."""

import logging

from flask import Flask
from flask_migrate import Migrate, upgrade

from puzzleswiss import models, web
from puzzleswiss.config import PACKAGE, RESOURCES, Config
from puzzleswiss.models.base import db, prepare_sqlite
from puzzleswiss.services.runtime import Runtime
from puzzleswiss.worker.threads import start_background


def create_app(config: Config | None = None) -> Flask:
    """The application, with nothing started and the database untouched."""
    config = config or Config.from_environment()
    app = Flask("puzzleswiss", template_folder=RESOURCES / "templates", static_folder=None)
    is_sqlite = config.database_url.startswith("sqlite")
    app.config.update(
        SECRET_KEY=config.secret_key,
        SQLALCHEMY_DATABASE_URI=config.database_url,
        # Parameters hold names and codes, which must stay out of the logs.
        SQLALCHEMY_ENGINE_OPTIONS={
            "hide_parameters": True,
            "pool_size": 12,
            "pool_pre_ping": not is_sqlite,
        },
    )
    app.extensions["puzzleswiss"] = Runtime.connect(config)
    models.load_all()
    db.init_app(app)
    Migrate(app, db, directory=str(PACKAGE / "migrations"))
    if is_sqlite:
        with app.app_context():
            prepare_sqlite(db.engine)
    web.init_app(app, config)
    return app


def create_migrated_app(config: Config) -> Flask:
    app = create_app(config)
    logging.getLogger("alembic").setLevel(logging.WARNING)
    with app.app_context():
        upgrade()
    return app


def create_running_app(config: Config) -> Flask:
    """Migrated, with its clock running, and with its own workers unless there is a real Redis."""
    app = create_migrated_app(config)
    start_background(app, with_workers=config.redis_url is None)
    return app
