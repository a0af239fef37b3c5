"""OpenSudoku's XML, both a collection to import and the app's own export."""

import html
import re
from collections.abc import Iterator

from puzzleswiss.genres import codecs
from puzzleswiss.genres.formats.results import Found, Refused
from puzzleswiss.genres.formats.sudoku_text import read_one_line

START = re.compile(r"<\?xml|<!DOCTYPE opensudoku|<opensudoku", re.I)
_GAME = re.compile(r"""<!--.*?(?:-->|\Z)|<(game)\b(?:[^<>]*?\bdata\s*=\s*["']([^"'<]*))?""", re.S)


def read_games(first_line: int, xml: str) -> Iterator[Found | Refused]:
    line, counted = first_line, 0
    for game in _GAME.finditer(xml):
        line, counted = line + xml.count("\n", counted, game.start()), game.start()
        if game[1]:
            cells = _givens(html.unescape(game[2] or ""))
            yield read_one_line(line, cells) or Refused(line, codecs.damaged())


def _givens(data: str) -> str:
    """A played game gives each cell its value, its notes and whether it may be edited."""
    fields = re.sub(r"version: \d+|\s", "", data).rstrip("|").split("|")
    step, rest = divmod(len(fields), 81)
    if rest or step < 3:
        return "".join(data.split())
    cells = zip(fields[::step], fields[step - 1 :: step], strict=True)
    return "".join(value if editable == "0" else "." for value, editable in cells)
