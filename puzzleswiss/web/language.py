"""Choosing a reader's language, and translating into it."""

from datetime import timedelta
from functools import cache, lru_cache
from io import BytesIO

from babel import Locale, UnknownLocaleError, numbers
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.support import NullTranslations, Translations
from flask import Flask, has_request_context, request
from flask_babel import Babel, Domain, get_locale, gettext, ngettext
from werkzeug.datastructures import LanguageAccept
from werkzeug.http import parse_accept_header

from puzzleswiss.config import PACKAGE
from puzzleswiss.messages import Counted, Message

#: Each in its own words. All but English are model-translated.
LANGUAGES = {
    "en": "English",
    "es": "Español",
    "fr": "Français",
    "de": "Deutsch",
    "uk": "Українська",
    "ar": "العربية",
}
CATALOGUES = PACKAGE / "translations"
COOKIE = "language"
REMEMBERED_FOR = timedelta(days=365)


class SourceCatalogues(Domain):
    """Reads the .po files themselves, so that there is no build step to forget."""

    def get_translations(self) -> NullTranslations:
        return _translations(get_locale().language)


def init_app(app: Flask) -> None:
    Babel(app, locale_selector=_locale).domain_instance = SourceCatalogues()
    app.jinja_env.globals.update(get_locale=get_locale, LANGUAGES=LANGUAGES)
    app.add_template_filter(say)
    app.add_template_filter(decimal)


def say(text: Message | str) -> str:
    """A message or a marked string in the reader's language, as plain text."""
    message = text if isinstance(text, Message) else Message(text)
    values = {name: _written(value) for name, value in message.values.items()}
    template = message.template
    if isinstance(template, Counted):
        return str(ngettext(template, template.plural, **values))
    return str(gettext(template, **values))


def decimal(number: float) -> str:
    """With the reader's decimal mark and no grouping, so that it can be typed back."""
    return f"{number:g}".replace(".", decimal_mark())


def decimal_mark() -> str:
    return _decimal_mark(get_locale())


@lru_cache(maxsize=256)
def _decimal_mark(locale: Locale | None) -> str:
    return numbers.get_decimal_symbol(locale or "en")


def _written(value: object) -> object:
    if isinstance(value, Message):
        return say(value)
    return decimal(value) if isinstance(value, float) else value


def _locale() -> Locale:
    if not has_request_context():
        return Locale("en")
    accepted = request.headers.get("Accept-Language", "")[:200]
    return _choose(request.cookies.get(COOKIE, "")[:8], accepted)


@lru_cache(maxsize=256)
def _choose(chosen: str, accept_language: str) -> Locale:
    """The person's own choice, else their browser's. Its region decides how dates are written."""
    accepted = parse_accept_header(accept_language, LanguageAccept)
    tags = [tag.lower().partition("-") for tag, quality in accepted if quality > 0]
    spoken = [language for language in (chosen, *(tag[0] for tag in tags)) if language in LANGUAGES]
    language = spoken[0] if spoken else "en"
    region = next((tag[2] for tag in tags if tag[0] == language), "")
    try:
        return Locale(language, region.upper() if region.isalpha() else None)
    except (UnknownLocaleError, ValueError):
        return Locale(language)


@cache
def _translations(language: str) -> NullTranslations:
    path = CATALOGUES / f"{language}.po"
    if not path.exists():
        return NullTranslations()
    compiled = BytesIO()
    with path.open("rb") as source:
        write_mo(compiled, read_po(source))
    compiled.seek(0)
    return Translations(compiled)
