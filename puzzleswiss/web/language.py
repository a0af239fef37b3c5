"""Translating what the pages show."""

from flask import Flask
from flask_babel import Babel, get_locale, gettext

from puzzleswiss.messages import Message


def init_app(app: Flask) -> None:
    Babel(app)
    app.add_template_global(get_locale)
    app.add_template_filter(say)


def say(text: Message | str) -> str:
    """A message or a marked string in the reader's language, as plain text."""
    message = text if isinstance(text, Message) else Message(text)
    values = {
        name: say(value) if isinstance(value, Message) else value
        for name, value in message.values.items()
    }
    return str(gettext(message.template, **values))
