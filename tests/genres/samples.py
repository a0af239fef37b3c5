"""Generating is the dear part of most tests, so they share their puzzles."""

from functools import cache
from random import Random

from puzzleswiss.genres import GENRES


def sample(key, size=None, level="easy", seed=1):
    return _made(key, size or GENRES[key].default_size, level, seed)


@cache
def _made(key, size, level, seed):
    return GENRES[key].generate(size, level, Random(seed))
