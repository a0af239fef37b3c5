"""What the teacher's pages and forms call a puzzle."""

import re
from collections.abc import Mapping

from flask_babel import gettext as _

from puzzleswiss.genres import GENRES
from puzzleswiss.models.bank import BankItem
from puzzleswiss.services.bank.bank_reading import MAX_PUZZLES
from puzzleswiss.web.formatting import LEVEL_NAMES
from puzzleswiss.web.language import say


def kind_name(genre: str, size: int, level: str | None) -> str:
    parts = [say(GENRES[genre].name), f"{size}×{size}"]
    return " · ".join([*parts, say(LEVEL_NAMES[level])] if level else parts)


def item_name(item: BankItem) -> str:
    """Where it came from, then what it is."""
    place = _("Line %(line)d", line=item.line) if item.line else ""
    what = [say(GENRES[item.genre].name), item.shape]
    if item.level:
        what.append(say(LEVEL_NAMES[item.level]))
    return " · ".join(filter(None, [item.title, place, *what]))


def ticked_ids(fields: Mapping[str, str]) -> list[int]:
    """The bank items whose boxes, named ``item<id>``, were ticked."""
    matches = (re.fullmatch("item([0-9]{1,9})", name) for name in fields)
    return [int(match[1]) for match in matches if match][: 2 * MAX_PUZZLES]
