"""Puzzles written as one word: Tatham game IDs and links, and puzz.link URLs. None is fetched."""

import re
from typing import Any
from urllib.parse import unquote

from puzzleswiss.genres import GENRES, codecs
from puzzleswiss.genres.formats.results import Found, Refused
from puzzleswiss.genres.grid import GridGenre
from puzzleswiss.genres.protocol import PuzzleError
from puzzleswiss.messages import N_

_LINK = re.compile(
    r"https?://\S+|(?:puzz\.link|pzv\.jp|www\.)\S+|[a-z]\w*(?:\.html)?[#/]\d\S*", re.I
)
_GAME_ID = re.compile(r"(?:([a-z]+):)?([0-9][0-9a-z]*(?::|#|%3[Aa])\S+)")
# What mail, Markdown and spreadsheets put round a word. No puzzle text holds any of these.
_WRAPPING = re.compile(r"""[\s"'`<>()\[\];‘’“”]+""")


def grid_genres() -> dict[str, GridGenre[Any]]:
    """The genres that have text formats, by key."""
    return {key: genre for key, genre in GENRES.items() if isinstance(genre, GridGenre)}


def genre_named(name: str) -> GridGenre[Any] | None:
    """The genre with this key, Tatham name or puzz.link type."""
    for genre in grid_genres().values():
        if name.lower() in (genre.key, genre.tatham_name, *genre.puzzlink_types):
            return genre
    return None


def read_links_and_ids(line: int, text: str, genre: GridGenre[Any] | None) -> list[Found | Refused]:
    """The links on a line or, if it has none, its game IDs. Other words are taken as labels."""
    words = _WRAPPING.split(re.sub(r",(?=https?:)", " ", text))
    # A Markdown link may show its own address.
    links = list(dict.fromkeys(word.rstrip(",") for word in words if _LINK.fullmatch(word)))
    # A label such as 12:30 is not a game ID, unless nothing else is on the line.
    game_ids = [
        word
        for word in words
        if _GAME_ID.fullmatch(word)
        and (word == text.strip() or not re.fullmatch(r"[\d:]{,8}", word))
    ]
    results: list[Found | Refused] = []
    for word in links or game_ids:
        try:
            if links:
                results.append(Found(line, *_read_link(word)))
            else:
                results.append(Found(line, *_read_id(word, genre_named(words[0]) or genre)))
        except PuzzleError as error:
            results.append(Refused(line, error))
    return results


def _read_id(word: str, genre: GridGenre[Any] | None) -> tuple[GridGenre[Any], Any]:
    game_id = unquote(word).rstrip(",")
    if not game_id[0].isdigit():
        name, _, game_id = game_id.partition(":")
        genre = genre_named(name) or genre
    if genre is None:
        raise PuzzleError(N_("A game ID does not say what kind of puzzle it is. Choose the kind."))
    return genre, genre.read_id(game_id)


def _read_link(link: str) -> tuple[GridGenre[Any], Any]:
    address, _, fragment = link.partition("#")
    if fragment[:1].isdigit():
        page = address.partition("?")[0].rpartition("/")[2].removesuffix(".html")
        genre = genre_named(page)
        if genre is None:
            raise unknown_kind()
        return genre, genre.read_id(unquote(fragment))
    query = address.split("?", 1)[-1].partition("&")[0]
    # Hitori writes a question mark as a bare %, so only an encoded link is decoded.
    return _read_puzzlink(query if "/" in query else unquote(query).removesuffix("="))


def _read_puzzlink(query: str) -> tuple[GridGenre[Any], Any]:
    match = re.fullmatch(
        r"(\w+)/((?:[^/0-9][^/]*/)*)([0-9]{1,4})/([0-9]{1,4})(?:/([^/]*))?/?", query, re.ASCII
    )
    if match is None:
        if genre_named(query.partition("/")[0]):
            raise codecs.damaged()
        raise PuzzleError(N_("This link does not hold a puzzle that can be read."))
    kind, flags, width, height, body = match.groups(default="")
    for genre in grid_genres().values():
        if kind.lower().removesuffix("_edit") in genre.puzzlink_types:
            if any(flag.startswith("v:") for flag in flags.split("/")):
                raise codecs.unsupported_variant()
            return genre, genre.read_puzzlink(int(width), int(height), body)
    raise unknown_kind()


def unknown_kind() -> PuzzleError:
    return PuzzleError(N_("This kind of puzzle is not supported."))
