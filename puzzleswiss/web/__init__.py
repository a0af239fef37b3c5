"""The pages, in ``pages/``, and what they share."""

import pkgutil
from importlib import import_module

from flask import Flask
from htmx_flask import Htmx

from puzzleswiss.config import Config
from puzzleswiss.web import (
    arrival,
    assets,
    errors,
    formatting,
    fragments,
    identity,
    language,
    navigation,
    pages,
    routine_poll,
    security,
    sessions,
    throttle,
)


def init_app(app: Flask, config: Config) -> None:
    Htmx(app)
    app.jinja_environment = fragments.FlatEnvironment
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    arrival.init_app(app)  # first, so that nothing delays its reading of the clock
    security.init_app(app, config)
    throttle.init_app(app, config)
    for part in (sessions, language, identity, assets, errors, formatting, navigation):
        part.init_app(app)
    fragments.init_app(app)  # after the globals that it makes quicker
    routine_poll.init_app(app)
    for module in pkgutil.iter_modules(pages.__path__):
        app.register_blueprint(import_module(f"{pages.__name__}.{module.name}").bp)
