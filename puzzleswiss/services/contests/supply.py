"""Where every new puzzle comes from.

A round or a worksheet gets one that nobody has seen. Practice shares a shelf of each kind, kept in
Redis: however often strangers ask, a kind gets at most ``SHELF`` puzzles a day.
"""

from collections.abc import Collection
from contextlib import suppress
from random import Random
from typing import Any

from redis import RedisError

from puzzleswiss.genres import GENRES
from puzzleswiss.genres.kinds import KINDS, PuzzleKind, fingerprint
from puzzleswiss.services.runtime import runtime

SHELF = 24
KEPT_SECONDS = 86_400
#: The places that wait for a slow puzzle, the lowest first.
WANTED = "puzzleswiss:shelf-wanted"


def make(kind: PuzzleKind, avoid: Collection[str] = ()) -> str:
    """The text of a new puzzle. ``avoid`` holds fingerprints. A slow kind can take seconds."""
    return kind.generate(Random(), avoid)


def shared(kind: PuzzleKind, number: int, avoid: Collection[str] = ()) -> str | None:
    """The shelf's puzzle with this number, or None while the worker makes it.

    Past the end of the shelf, its puzzles come round again as copies.
    """
    with suppress(RedisError):
        lap, first = divmod(number, SHELF)
        for step in range(SHELF):
            place = (first + step) % SHELF
            text = _at(kind, place)
            if kind.is_slow:  # one ahead, so that "Another one" need not wait
                _at(kind, (place + 1) % SHELF)
            if text is None:
                return None
            if fingerprint(kind.genre, text) not in avoid:
                genre = GENRES[kind.genre]
                return genre.dump(genre.copy_for(genre.parse(text), lap))
    return None


def several(kind: PuzzleKind, count: int) -> list[str]:
    """Different puzzles for a worksheet. There are fewer while the worker makes slow ones."""
    texts: list[str] = []
    if kind.is_slow:
        with suppress(RedisError):
            for place in range(count):
                _at(kind, place)
            texts = _texts(kind)
        return Random().sample(texts, min(count, len(texts)))
    for _ in range(count):
        texts.append(make(kind, {fingerprint(kind.genre, text) for text in texts}))
    return texts


def next_to_make() -> tuple[PuzzleKind, int] | None:
    for wanted in _redis().zrange(WANTED, 0, 0):
        key, place = wanted.decode().split()
        return KINDS[key], int(place)
    return None


def make_one() -> None:
    if wanted := next_to_make():
        _fill(*wanted)
        _redis().zrem(WANTED, f"{wanted[0].key} {wanted[1]}")


def _at(kind: PuzzleKind, place: int) -> str | None:
    if text := _redis().hget(_key(kind), place):
        return str(text.decode())
    if kind.is_slow:
        _redis().zadd(WANTED, {f"{kind.key} {place}": place})
        return None
    return _fill(kind, place)


def _fill(kind: PuzzleKind, place: int) -> str:
    """Of two who fill a place at once, both get the first one's puzzle."""
    text = make(kind, {fingerprint(kind.genre, text) for text in _texts(kind)})
    key = _key(kind)
    steps = _redis().pipeline().hsetnx(key, place, text).expire(key, KEPT_SECONDS).hget(key, place)
    return str(steps.execute()[-1].decode())


def _texts(kind: PuzzleKind) -> list[str]:
    return [text.decode() for text in _redis().hvals(_key(kind))]


def _key(kind: PuzzleKind) -> str:
    return f"puzzleswiss:shelf:{kind.key}"


def _redis() -> Any:
    return runtime().redis  # its own annotations allow for awaitables, which we never get
