"""Puzzles written as one word: game IDs, and links to them. None is fetched.

No genre is listed here. Each declares its own ``tatham_name`` and ``puzzlink_types``.
"""

import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any
from urllib.parse import unquote

from puzzleswiss.genres import GENRES, codecs
from puzzleswiss.genres.formats.results import Found, Refused
from puzzleswiss.genres.formats.sudoku_text import SUDOKU, from_cells
from puzzleswiss.genres.grid import GridGenre
from puzzleswiss.genres.protocol import PuzzleError
from puzzleswiss.messages import N_

Read = tuple[GridGenre[Any], Any]

_LINK = re.compile(
    r"(?:https?://|puzz\.link|pzv\.jp|www\.).+|^[\w-]+(?:\.[\w-]+)+/.*[0-9.]{81}.*"
    r"|^[a-z]\w*(?:\.html)?[#/]\d.*",
    re.I,
)
_GAME_ID = re.compile(r"(?:([a-z]+):)?([0-9][0-9a-zL.]*(?::|#|%3[Aa])\S+)")
# No puzzle text holds a space, another script, or what mail and Markdown put round a word.
_WORD = re.compile(r"""[^\0- "'`<>()\[\]{}|;\x7f-\U0010ffff]+""")
_PUNCTUATION = ".,:!?*_~"
_TATHAM = re.compile(r"\b([a-z]+)(?:\.html)?(?:\?[^#?/]*)?#(\d[^&]*)", re.I)
_PUZZLINK = re.compile(
    r"(?:^|[?&])(\w+?)(?:_edit)?/((?:[^/&?0-9][^/&?]*/){0,4})(\d{1,4})/(\d{1,4})(?:/([^&#=]*)|$)"
)
_PUZZLINK_TYPE = re.compile(r"(?:^|/p(?:\.html)?\?)([a-z]+)(?:_edit)?(?:/|$)", re.I)
_SUDOKU_CELLS = re.compile(r"[=/#?]([0-9._*xX-]{81})(?![0-9A-Za-z])")
_SUDOKU_VARIANT = re.compile(r"sudoku-?x\b|x-?sudoku|diagonal|killer|jigsaw|windoku", re.I)
_MOST_WRAPPERS = 4


def grid_genres() -> dict[str, GridGenre[Any]]:
    """The genres that have text formats, by key."""
    return {key: genre for key, genre in GENRES.items() if isinstance(genre, GridGenre)}


def genres_named(name: str) -> list[GridGenre[Any]]:
    """Those with this key, Tatham name or puzz.link type. One of his programs may play several."""
    return [
        genre
        for genre in grid_genres().values()
        if name and name.lower() in (genre.key, genre.tatham_name, *genre.puzzlink_types)
    ]


def genre_named(name: str) -> GridGenre[Any] | None:
    return next(iter(genres_named(name)), None)


def unknown_kind(name: str) -> PuzzleError:
    return PuzzleError(N_("Puzzles of the kind “%(name)s” are not supported."), name=name[:30])


def read_links_and_ids(line: int, text: str, genre: GridGenre[Any] | None) -> list[Found | Refused]:
    """The links on a line or, if it has none, its game IDs. Other words are taken as labels."""
    words = _WORD.findall(re.sub(r",(?=https?:)", " ", text))
    # A Markdown link may show its own address.
    links = list(dict.fromkeys(match[0] for word in words if (match := _LINK.search(word))))
    # A label such as 12:30 is not a game ID, unless nothing else is on the line.
    game_ids = [
        word
        for word in words
        if _GAME_ID.fullmatch(word)
        and (word == text.strip() or not re.fullmatch(r"[\d:.,]{,9}", word))
    ]
    if not (found := links or game_ids):
        return []
    chosen = [genre, *genres_named(genre.tatham_name)] if genre else []
    read = _read_link if links else partial(_read_id, genres_named(words[0]) or chosen)
    results: list[Found | Refused] = []
    for word in found:
        try:
            results.append(Found(line, *_first_read(read, _without_punctuation(word))))
        except PuzzleError as error:
            results.append(Refused(line, error))
    return results


def _without_punctuation(word: str) -> list[str]:
    """The word, then ever shorter: a last dot may be a cell, or the end of a sentence."""
    shortest = max(len(word.rstrip(_PUNCTUATION)), len(word) - 6)
    return [word[:end] for end in range(len(word), shortest - 1, -1)]


def _first_read(read: Callable[[Any], Read], tries: Iterable[Any]) -> Read:
    """If all fail, a try that knew the puzzle for its own has the best reason."""
    faults = []
    for each in tries:
        try:
            return read(each)
        except PuzzleError as error:
            faults.append(error)
    variant = codecs.unsupported_variant().message.template
    vague = {variant: 1, codecs.NOT_ITS_ID: 2}
    raise min(reversed(faults), key=lambda fault: vague.get(fault.message.template, 0))


def _read_id(genres: list[GridGenre[Any]], word: str) -> Read:
    game_id = unquote(word)
    if not game_id[0].isdigit():
        name, _, game_id = game_id.partition(":")
        if not (genres := genres_named(name) or genres):
            raise unknown_kind(name)
    if not genres:
        raise PuzzleError(N_("A game ID does not say what kind of puzzle it is. Choose the kind."))
    return _first_read(lambda genre: (genre, genre.read_id(game_id)), genres)


def _read_link(link: str) -> Read:
    # Mail filters and search engines put a link inside their own, encoded once more.
    for _ in range(_MOST_WRAPPERS):
        if (match := _TATHAM.search(link)) and re.search("[:#]|%3a|%23", match[2], re.I):
            return _read_id([], f"{match[1]}:{match[2]}")
        if match := _PUZZLINK.search(link):
            return _read_puzzlink(*match.groups(default=""))
        if match := _SUDOKU_CELLS.search(link):
            if _SUDOKU_VARIANT.search(link):
                raise codecs.unsupported_variant()
            return SUDOKU, from_cells(match[1])
        link = unquote(link)
    if match := _TATHAM.search(link) or _PUZZLINK_TYPE.search(link):
        if genres_named(match[1]):
            raise codecs.damaged()
        if re.search(r"puzz\.link|pzv\.jp|sgtatham", link):
            raise unknown_kind(match[1])
    raise PuzzleError(N_("This link does not hold a puzzle that can be read."))


def _read_puzzlink(kind: str, flags: str, width: str, height: str, body: str) -> Read:
    for genre in grid_genres().values():
        if kind.lower() in genre.puzzlink_types:
            if any(f[:2] == "v:" or f in genre.puzzlink_variants for f in flags.split("/")):
                raise codecs.unsupported_variant()
            return genre, genre.read_puzzlink(int(width), int(height), body.removesuffix("/"))
    raise unknown_kind(kind)
