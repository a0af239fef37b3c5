"""Choosing copies of a puzzle for opponents, so that neither can use the other's answer."""

import time
from collections.abc import Iterator
from itertools import cycle
from typing import Any

from puzzleswiss.genres.go import GoPuzzle
from puzzleswiss.genres.protocol import Genre

#: Enough to reach every turn, with and without a swap.
PLAIN_COPIES = 16
#: Telling answers apart means solving, so a larger field, or a slow puzzle, uses pairs again.
MOST_PAIRS = 20
SECONDS_FOR_PAIRS = 0.2


def copy_pairs(genre: Genre[Any], puzzle: Any, first: int) -> Iterator[tuple[int, int]]:
    """Copy numbers from ``first`` up, for one table after another, without end."""
    pairs: list[tuple[int, int]] = []
    give_up = time.thread_time() + SECONDS_FOR_PAIRS
    while len(pairs) < MOST_PAIRS and (not pairs or time.thread_time() < give_up):
        rival = rival_copy(genre, puzzle, first)
        # Every round's puzzle has a rival to copy 0, even if no later copy has one near it.
        pairs.append((first, rival) if rival else (0, rival_copy(genre, puzzle) or 1))
        yield pairs[-1]
        first = (rival or first) + 1
    yield from cycle(pairs)


def rival_copy(
    genre: Genre[Any], puzzle: Any, number: int = 0, start: int | None = None
) -> int | None:
    """The next copy with another answer, or the first from ``start``. None if all are alike."""
    own = genre.copy_for(puzzle, number)
    start = number + 1 if start is None else start
    later = range(start, start + PLAIN_COPIES)
    if isinstance(own, GoPuzzle):  # The first move is most of the answer, so it should differ.
        for length in (1, None):
            for other in later:
                if own.answers(length).isdisjoint(genre.copy_for(puzzle, other).answers(length)):
                    return other
        return None
    for other in later:
        copy = genre.copy_for(puzzle, other)
        if not (genre.check(copy, genre.solution(own)) or genre.check(own, genre.solution(copy))):
            return other
    return None
