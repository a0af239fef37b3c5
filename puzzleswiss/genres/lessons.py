"""A genre's lesson: three nearly finished puzzles, each of which turns on one idea.

A genre need declare nothing for it. The puzzles are picked from its own, made with fixed seeds.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice
from random import Random
from threading import Condition
from typing import Any, NamedTuple

from cachetools import cached

from puzzleswiss.genres import frames, hints
from puzzleswiss.genres.board import Marks
from puzzleswiss.genres.frames import Frame
from puzzleswiss.genres.grid import GridGenre
from puzzleswiss.genres.protocol import LEVELS, Genre
from puzzleswiss.genres.steps import Step, Walkthrough
from puzzleswiss.messages import N_, Message

PARTS = 3
SEEDS = 10
#: The idea, and a little more to finish the puzzle.
IDEAL_STEPS = 3
MOST_STEPS = 7
#: In steps, all of which the pupil reads at once.
LONGEST_MOVE = 2


class Part(NamedTuple):
    puzzle: Any
    #: What is filled in at the start.
    entries: str
    #: The step that makes the first move, which shows the idea.
    step: Step
    #: How many steps finish the puzzle.
    length: int
    heading: str


@cached({}, condition=Condition())  # a whole class opens it at once
def lesson(genre: Genre[Any]) -> tuple[Part, ...]:
    by_sentence: dict[tuple[str, str], list[Part]] = defaultdict(list)
    smallest = genre.smallest_lesson if isinstance(genre, GridGenre) else 0
    for size in sorted(size for size in genre.offers if size >= smallest)[:2]:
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

    def bulk(part: Part) -> tuple[int, int, int]:
        words = len(str(part.step.text).split())
        return words, genre.size(part.puzzle), abs(part.length - IDEAL_STEPS)

    def order(part: Part) -> tuple[int, int, str, int]:
        """Easy and short first, with the ideas of one technique together."""
        name = part.step.technique
        shortest = min(each.length for each in chosen if each.step.technique == name)
        return rank([part])[0], shortest, name, [name, *_ideas(genre).values()].index(part.heading)

    def best(alike: list[Part]) -> Iterator[Part]:
        for part in sorted(alike, key=bulk):
            # What was only ruled out on the way here is not on the board, so nothing may need it.
            move = _next_move(genre, hints.walkthrough(genre, part.puzzle, part.entries))
            if len(move) <= LONGEST_MOVE and str(move[-1].text) == str(part.step.text):
                yield part

    ranked = sorted(by_sentence.values(), key=rank)
    ideas = [part for alike in ranked for part in islice(best(alike), 1)]
    # A genre with few ideas shows its first again, in another puzzle.
    again = (part for part in best(ranked[0]) if part.puzzle != ideas[0].puzzle)
    ideas += list(islice(again, max(0, PARTS - len(ideas))))
    names = [part.step.technique for part in ideas]
    new_names_first = sorted(range(len(ideas)), key=lambda at: names[:at].count(names[at]))
    chosen = [ideas[at] for at in sorted(new_names_first[:PARTS])]
    return tuple(sorted(chosen, key=order))


def guide(genre: Genre[Any], puzzle: Any, entries: str) -> Frame | None:
    """What to tell a pupil who has got this far. None once the puzzle is solved."""
    if genre.check(puzzle, entries):
        return None
    walk = hints.walkthrough(genre, puzzle, entries)
    if walk.mistake:
        return frames.of_mistake(walk.mistake, entries)
    if not walk.steps:  # a line of Go moves that has gone on too long
        return Frame(entries, {}, N_("Start again"))
    *before, step = _next_move(genre, walk)
    frame = frames.of_step(step, entries)
    if not before:
        return frame
    looked_at: Marks = dict.fromkeys(frames.of_step(before[-1], entries).marks, "look")
    both = Message("%(first)s %(then)s", first=before[-1].text, then=step.text)
    return frame._replace(marks={**looked_at, **frame.marks}, text=both)


def _next_move(genre: Genre[Any], walk: Walkthrough) -> list[Step]:
    """A step that leaves nothing to enter goes with the next."""
    for at, step in enumerate(walk.steps):
        if move := _to_enter(genre, step):
            return [*walk.steps[:at], move]
    return [walk.steps[0]]


def _to_enter(genre: Genre[Any], step: Step) -> Step | None:
    if not isinstance(genre, GridGenre):
        return step
    decides = {at: to for at, to in step.decides.items() if genre.marks_empty or to != "0"}
    return replace(step, decides=decides, rules_out={}) if decides else None


def _endings(genre: Genre[Any], size: int) -> Iterator[Part]:
    for level in [level for level in genre.offers[size] if level != "hard"]:
        for seed in range(SEEDS):
            puzzle = genre.generate(size, level, Random(seed))
            walk = hints.walkthrough(genre, puzzle)
            steps, boards = walk.steps, walk.boards
            end = next(at for at, board in enumerate(boards) if genre.check(puzzle, board))
            for at in range(end)[-MOST_STEPS:]:
                if step := _to_enter(genre, steps[at]):
                    heading = _ideas(genre).get(step.text.template, step.technique)
                    yield Part(puzzle, boards[at], step, end - boards.index(boards[at]), heading)


def _ideas(genre: Genre[Any]) -> Mapping[str, str]:
    return genre.ideas if isinstance(genre, GridGenre) else {}
