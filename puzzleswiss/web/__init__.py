"""The pages, a folder for each room, and what they share."""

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
    second_press,
    security,
    sessions,
    throttle,
)

#: Every module in these that has a ``bp`` is a blueprint.
ROOMS = (
    "people",
    "attempts",
    "contests",
    "desk",
    "finals",
    "boards",
    "bank",
    "homework",
    "privacy",
    "site",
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
    second_press.init_app(app)  # after the CSRF check, and so before a reply is compressed
    for room in ROOMS:
        for module in pkgutil.iter_modules(import_module(f"{__name__}.{room}").__path__):
            if blueprint := vars(import_module(f"{__name__}.{room}.{module.name}")).get("bp"):
                app.register_blueprint(blueprint)
