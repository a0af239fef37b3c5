"""A few puzzles of each kind for practice, kept in Redis and made only when somebody asks.

However often strangers ask, a kind gets at most ``POOL_SIZE`` puzzles a day.
"""

from collections.abc import Collection
from contextlib import suppress
from random import Random
from typing import Any

from redis import RedisError

from puzzleswiss.genres import GENRES
from puzzleswiss.genres.kinds import KINDS, PuzzleKind, fingerprint
from puzzleswiss.services.runtime import runtime

POOL_SIZE = 24
KEPT_SECONDS = 86_400
#: Scores each slow kind with how many puzzles it should have.
WANTED = "puzzleswiss:pool-wanted"


def practice_puzzle(kind: PuzzleKind, number: int, avoid: Collection[str] = ()) -> str | None:
    """The text of the kind's puzzle with this number, or None while there is none to give.

    ``avoid`` holds fingerprints. Past the end of the pool, its puzzles come round again as copies.
    """
    with suppress(RedisError):
        texts = _texts(kind)
        usable = [text for text in texts if fingerprint(kind.genre, text) not in avoid]
        if kind.is_slow:  # one ahead, so that "Another one" need not wait
            _want(kind, len(texts) + min(2, number + 2 - len(usable)))
        elif number >= len(usable) and len(texts) < POOL_SIZE:
            return _add(kind, texts, avoid)
        if usable:
            genre, (lap, place) = GENRES[kind.genre], divmod(number, len(usable))
            return genre.dump(genre.copy_for(genre.parse(usable[place]), lap))
    return None


def several(kind: PuzzleKind, count: int) -> list[str]:
    """Different puzzles for a worksheet. There are fewer while the worker makes slow ones."""
    rng = Random()
    texts: list[str] = []
    if kind.is_slow:
        with suppress(RedisError):
            _want(kind, count)
            texts = _texts(kind)
        return rng.sample(texts, min(count, len(texts)))
    for _ in range(count):
        texts.append(kind.generate(rng, {fingerprint(kind.genre, text) for text in texts}))
    return texts


def next_to_make() -> tuple[PuzzleKind, int] | None:
    """The wanted kind that has fewest puzzles, and how many it has."""
    keys = [key.decode() for key in _redis().zrange(WANTED, 0, -1)]
    counts = [(KINDS[key], _redis().llen(_key(KINDS[key]))) for key in keys if key in KINDS]
    return min(counts, key=lambda pair: pair[1], default=None)


def make_one(kind: PuzzleKind) -> None:
    """One at a time, so that a contest's own puzzles never wait long for the worker."""
    texts = _texts(kind)
    if len(texts) < (_redis().zscore(WANTED, kind.key) or 0):
        _add(kind, texts)
    if _redis().llen(_key(kind)) >= (_redis().zscore(WANTED, kind.key) or 0):
        _redis().zrem(WANTED, kind.key)


def _want(kind: PuzzleKind, count: int) -> None:
    count = min(count, POOL_SIZE)
    if count > max(_redis().llen(_key(kind)), _redis().zscore(WANTED, kind.key) or 0):
        _redis().zadd(WANTED, {kind.key: count})


def _add(kind: PuzzleKind, texts: list[str], avoid: Collection[str] = ()) -> str:
    text = kind.generate(Random(), {*avoid, *(fingerprint(kind.genre, text) for text in texts)})
    key = _key(kind)
    _redis().pipeline().rpush(key, text).ltrim(key, 0, POOL_SIZE - 1).expire(
        key, KEPT_SECONDS
    ).execute()
    return text


def _texts(kind: PuzzleKind) -> list[str]:
    return [text.decode() for text in _redis().lrange(_key(kind), 0, -1)]


def _key(kind: PuzzleKind) -> str:
    return f"puzzleswiss:pool:{kind.key}"


def _redis() -> Any:
    return runtime().redis  # its own annotations allow for awaitables, which we never get
