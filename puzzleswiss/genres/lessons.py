"""A genre's lesson: three nearly finished puzzles, each of which turns on one idea.

A genre declares nothing for it. The puzzles are picked from its own, made with fixed seeds.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, pairwise
from random import Random
from threading import Condition
from typing import Any, NamedTuple

from cachetools import cached

from puzzleswiss.genres import frames, hints
from puzzleswiss.genres.frames import Frame
from puzzleswiss.genres.grid import GridGenre
from puzzleswiss.genres.protocol import LEVELS, Genre
from puzzleswiss.genres.steps import Step
from puzzleswiss.messages import N_, Message

PARTS = 3
SEEDS = 10
#: The idea, and a little more to finish the puzzle.
IDEAL_MOVES = 3
MOST_MOVES = 7


class Part(NamedTuple):
    puzzle: Any
    #: What is filled in at the start.
    entries: str
    #: The first move, which shows the idea.
    step: Step
    moves: int


@cached({}, condition=Condition())  # a whole class opens it at once
def lesson(genre: Genre[Any]) -> tuple[Part, ...]:
    by_sentence: dict[tuple[str, str], list[Part]] = defaultdict(list)
    for size in sorted(genre.offers)[:2]:
        for part in _endings(genre, size):
            reason = part.step.text.values.get("reason", part.step.text)
            assert isinstance(reason, Message)
            by_sentence[part.step.technique, reason.template].append(part)
        if len({technique for technique, _ in by_sentence}) >= PARTS:
            break

    def rank(alike: list[Part]) -> tuple[int, bool, int]:
        """Easy before harder, and what the genre's own clues tell before what any grid does."""
        step = alike[0].step
        return LEVELS.index(step.level or "easy"), not step.clues, -len(alike)

    def length(part: Part) -> tuple[int, int]:
        return genre.size(part.puzzle), abs(part.moves - IDEAL_MOVES)

    def stands_alone(part: Part) -> bool:
        """What was only ruled out on the way here is not on the board, so nothing may need it."""
        walk = hints.walkthrough(genre, part.puzzle, part.entries)
        return str(walk.steps[0].text) == str(part.step.text) and all(
            before != after for before, after in pairwise(walk.boards)
        )

    ideas: list[Part] = []
    for alike in sorted(by_sentence.values(), key=rank):
        ideas += islice(filter(stands_alone, sorted(alike, key=length)), 1)
    names = [part.step.technique for part in ideas]
    new_names_first = sorted(range(len(ideas)), key=lambda at: names[:at].count(names[at]))
    chosen = [ideas[at] for at in sorted(new_names_first[:PARTS])]
    return tuple(sorted(chosen, key=lambda part: (rank([part])[0], part.moves)))


def guide(genre: Genre[Any], puzzle: Any, entries: str) -> Frame | None:
    """What to tell a pupil who has got this far. None once the puzzle is solved."""
    if genre.check(puzzle, entries):
        return None
    walk = hints.walkthrough(genre, puzzle, entries)
    if walk.mistake:
        return frames.of_mistake(walk.mistake, entries)
    if not walk.steps:  # a line of Go moves that has gone on too long
        return Frame(entries, {}, N_("Start again"))
    # A step that only rules out leaves the pupil nothing to enter.
    moves = (_to_enter(genre, step) for step in walk.steps)
    return frames.of_step(next((step for step in moves if step.decides), walk.steps[0]), entries)


def _to_enter(genre: Genre[Any], step: Step) -> Step:
    if not isinstance(genre, GridGenre) or genre.marks_empty:
        return step
    return replace(step, decides={at: to for at, to in step.decides.items() if to != "0"})


def _endings(genre: Genre[Any], size: int) -> Iterator[Part]:
    """The positions from which every step to the end is a move."""
    for level in [level for level in genre.offers[size] if level != "hard"]:
        for seed in range(SEEDS):
            puzzle = genre.generate(size, level, Random(seed))
            walk = hints.walkthrough(genre, puzzle)
            end = next(at for at, board in enumerate(walk.boards) if genre.check(puzzle, board))
            for at in reversed(range(end)[-MOST_MOVES:]):
                if walk.boards[at] == walk.boards[at + 1]:
                    break
                if (step := _to_enter(genre, walk.steps[at])).decides:
                    yield Part(puzzle, walk.boards[at], step, end - at)
