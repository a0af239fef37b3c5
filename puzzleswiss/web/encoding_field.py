"""The list in which a teacher corrects how a file was decoded."""

from typing import Any

from flask_babel import get_locale
from flask_babel import gettext as _
from flask_babel import lazy_gettext as _l
from wtforms import SelectField
from wtforms.fields import SelectChoice

from puzzleswiss.decoding import ENCODINGS
from puzzleswiss.web.language import say


class EncodingField(SelectField):
    """Its data goes to ``decoding.decode``. The first choice, "", leaves it to detection."""

    def __init__(self, **arguments: Any) -> None:
        label = _l("If the words look garbled, choose the file’s encoding")
        choices = [SelectChoice("", _("Automatic"))]
        choices += [SelectChoice(key, say(name)) for key, name in ENCODINGS.items()]
        super().__init__(label, choices=choices, **{"default": "", **arguments})

    def process_formdata(self, valuelist: list[str]) -> None:
        self.data = next((key for key in valuelist if key in ENCODINGS), "")


def readers_language() -> str:
    return str(get_locale().language)
