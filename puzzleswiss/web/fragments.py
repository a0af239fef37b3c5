"""Remembers the pieces of a page that are the same for everyone who reads one language."""

from collections.abc import Callable, Hashable
from functools import lru_cache

from flask import Flask, current_app
from flask_babel import get_locale, get_translations
from markupsafe import Markup

MAX_FRAGMENTS = 1000


def init_app(app: Flask) -> None:
    app.extensions["fragments"] = {}
    app.jinja_env.globals.update(_=translate, same_for_all=same_for_all)


def translate(text: str, /, **values: object) -> Markup:
    """The templates' ``_``. A grid calls it for every cell, and Jinja's own is slow."""
    if all(type(value) is int for value in values.values()):  # so no name is kept
        return _remembered(get_locale(), text, **values)
    return _translated(text, values)


def same_for_all(*key: Hashable, caller: Callable[[], Markup]) -> Markup:
    """``{% call same_for_all(key) %}``. The key must decide all that the block shows."""
    fragments: dict[Hashable, Markup] = current_app.extensions["fragments"]
    key = (get_locale(), *key)
    fragment = fragments.get(key)
    if fragment is None:
        if len(fragments) >= MAX_FRAGMENTS:
            fragments.clear()
        fragment = fragments[key] = caller()
    return fragment


@lru_cache(maxsize=8192)
def _remembered(_locale: Hashable, text: str, /, **values: object) -> Markup:
    return _translated(text, values)


def _translated(text: str, values: dict[str, object]) -> Markup:
    return Markup(get_translations().gettext(text)) % values
