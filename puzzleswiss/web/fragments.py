"""Makes pages quicker to draw, mostly by remembering what is the same for all in a language."""

from collections.abc import Callable, Hashable, MutableMapping
from functools import lru_cache
from typing import Any

from flask import Flask, current_app, g, get_template_attribute
from flask.templating import Environment
from flask_babel import get_locale, get_translations
from markupsafe import Markup

from puzzleswiss.genres import Genre
from puzzleswiss.genres.board import Marks, render
from puzzleswiss.genres.question import QUESTION
from puzzleswiss.services.contests.state import ContestState
from puzzleswiss.services.runtime import SharedCache
from puzzleswiss.web.language import say

#: Enough for every player of a large contest to have their own grid waiting.
MAX_FRAGMENTS = 2500


class FlatEnvironment(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Jinja walks a template's globals at every import, and its own ChainMap is slow."""
        return super().make_globals(d) if d else self.globals


def init_app(app: Flask) -> None:
    app.extensions["fragments"] = SharedCache(MAX_FRAGMENTS)
    app.jinja_env.globals.update(
        _=translate, board=board, drawn_once=drawn_once, same_for_all=same_for_all
    )


def translate(text: str, /, **values: object) -> Markup:
    """The templates' ``_``. Jinja's own is slow."""
    if all(type(value) is int for value in values.values()):  # so no name is kept
        return _remembered(_reader(), text, **values)
    return _translated(text, values)


def same_for_all(*key: Hashable, caller: Callable[[], Markup]) -> Markup:
    """``{% call same_for_all(key) %}``. The key must decide all that the block shows."""
    fragments, key = current_app.extensions["fragments"], (_reader(), *key)
    fragment: Markup | None = fragments.get(key)
    if fragment is None:
        fragment = fragments[key] = caller()
    return fragment


def drawn_once(state: ContestState, draw: Callable[..., Markup], *arguments: Hashable) -> Markup:
    """``draw(state, *arguments)``, kept until the contest changes. It may use nothing else."""
    key = (_reader(), draw, *arguments)
    if (fragment := state.memo.get(key)) is None:
        fragment = state.memo[key] = draw(state, *arguments)
    return fragment


def board(
    genre: Genre[Any],
    puzzle: Any,
    entries: str = "",
    playable: bool = False,
    notes: str = "",
    marks: Marks | None = None,
) -> Markup:
    """The templates' ``board``. One that is ready to be filled in is drawn once."""

    def draw() -> Markup:
        if genre is QUESTION:
            asked = get_template_attribute("parts/question.html", "asked")
            return Markup(asked(puzzle, entries, playable))
        model = genre.board(puzzle, entries)
        return Markup(render(model, say, playable=playable, notes=notes, marks=marks))

    if entries or notes or marks or not playable:
        return draw()
    return same_for_all("board", genre.key, puzzle, caller=draw)


def _reader() -> Hashable:
    """Flask-Babel takes twice as long, and a page asks fifty times."""
    known: dict[str, str] = vars(g._get_current_object())
    return known.get("locale_name") or known.setdefault("locale_name", str(get_locale()))


@lru_cache(maxsize=8192)
def _remembered(_locale: Hashable, text: str, /, **values: object) -> Markup:
    return _translated(text, values)


def _translated(text: str, values: dict[str, object]) -> Markup:
    return Markup(get_translations().gettext(text)) % values
