"""What the teacher's pages and forms call a puzzle."""

from flask_babel import gettext as _

from puzzleswiss.genres import GENRES
from puzzleswiss.models.bank import BankItem
from puzzleswiss.web.formatting import LEVEL_NAMES
from puzzleswiss.web.language import say


def kind_name(genre: str, size: int, level: str | None) -> str:
    parts = [say(GENRES[genre].name), f"{size}×{size}"]
    return " · ".join([*parts, say(LEVEL_NAMES[level])] if level else parts)


def item_title(item: BankItem) -> str:
    place = _("Line %(line)d", line=item.line) if item.line else ""
    return " · ".join(filter(None, [item.title, place]))


def item_name(item: BankItem) -> str:
    """Its title, then what it is."""
    level = say(LEVEL_NAMES[item.level]) if item.level else ""
    what = [say(GENRES[item.genre].name), item.shape, level]
    return " · ".join(filter(None, [item_title(item), *what]))
