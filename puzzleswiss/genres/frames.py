"""Hints and solutions as pictures to show one at a time, each with its marks and its sentence."""

from functools import lru_cache
from typing import Any, NamedTuple

from puzzleswiss.genres import hints
from puzzleswiss.genres.board import Marks
from puzzleswiss.genres.board.model import Mark, Words
from puzzleswiss.genres.geometry import Spot
from puzzleswiss.genres.go.genre import Go
from puzzleswiss.genres.grid import GridGenre
from puzzleswiss.genres.protocol import Genre
from puzzleswiss.genres.steps import Step
from puzzleswiss.messages import N_


class Frame(NamedTuple):
    entries: str
    marks: Marks
    text: Words
    #: The technique's name.
    title: str = ""
    is_mistake: bool = False


def has_steps(genre: Genre[Any]) -> bool:
    """Otherwise it has no hints and no lesson."""
    return isinstance(genre, GridGenre | Go)


def clashes(genre: Genre[Any], puzzle: Any, entries: str) -> Marks:
    return dict.fromkeys(sorted(hints.rule_breakers(genre, puzzle, entries)), "clash")


def of_step(step: Step, entries: str) -> Frame:
    """What it rests on has corners, and the "this cell" of its sentence has a square."""
    return Frame(entries, _marks(step, "decided"), step.text, step.technique)


def of_mistake(step: Step, entries: str) -> Frame:
    return Frame(entries, _marks(step, "wrong"), step.text, is_mistake=True)


@lru_cache(maxsize=512)
def of_hint(genre: Genre[Any], puzzle: Any, entries: str) -> tuple[Frame, ...]:
    """A mistake, or else where to look and each reason. Only the last frame makes the move."""
    hint = hints.hint(genre, puzzle, entries)
    if hint is None:
        return ()
    after = genre.enter(puzzle, hint.entries, {}).entries  # in the form in which it is stored
    if hint.is_mistake:
        taken_out = Frame(after, {}, N_("It is gone. Carry on from here."))
        return of_mistake(hint.steps[0], entries), taken_out
    reasons = [of_step(step, entries) for step in hint.steps]
    first = hint.steps[0]
    where: Marks = dict.fromkeys((*(first.slots or first.decides), *first.clues), "look")
    look = Frame(entries, where, N_("Look at the marks. What can you work out there?"))
    return *([look] if where else []), *reasons, reasons[-1]._replace(entries=after)


# A whole class steps through its reviews at once, with a request for each step.
@lru_cache(maxsize=256)
def of_solution(genre: Genre[Any], puzzle: Any, entries: str = "") -> tuple[Frame, ...]:
    """From where the pupil got stuck. Work that is right is told from the start."""
    if not has_steps(genre):  # A question is only asked, and then answered.
        return Frame("", {}, N_("Where would you start?")), Frame(genre.solution(puzzle), {}, "")
    entries = "" if genre.check(puzzle, entries) else entries
    walk = hints.walkthrough(genre, puzzle, entries)
    if walk.mistake:
        first = of_mistake(walk.mistake, entries)
        if wrong := walk.mistake.rules_out:
            words = N_("The ringed places went wrong. Let’s take them out and carry on.")
            first = Frame(entries, dict.fromkeys(wrong, "wrong"), words)
    elif entries:
        first = Frame(entries, {}, N_("You got this far, with no mistakes. Let’s carry on."))
    else:
        first = Frame("", {}, N_("Where would you start?"))
    return first, *map(of_step, walk.steps, walk.boards[1:])


def _marks(step: Step, changed: Mark) -> Marks:
    marks: dict[int | Spot, Mark] = dict.fromkeys((*step.slots, *step.clues), "look")
    return marks | dict.fromkeys((*step.decides, *step.rules_out), changed)
