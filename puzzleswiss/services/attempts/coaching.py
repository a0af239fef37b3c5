"""Help on an attempt: hints, which are given a stage at a time and counted, and marked clashes."""

from collections.abc import Mapping
from itertools import zip_longest
from typing import Any, NamedTuple

from puzzleswiss.genres import Genre, frames
from puzzleswiss.genres.board import BLANK, Marks
from puzzleswiss.genres.frames import Frame
from puzzleswiss.messages import N_, Message
from puzzleswiss.models.attempt import Purpose
from puzzleswiss.models.contest import Style
from puzzleswiss.services.attempts import work
from puzzleswiss.services.attempts.store import AttemptRow


class Coaching(NamedTuple):
    marks: Marks
    #: The value of the Hint button.
    seen: str
    hint: Frame | None = None
    stages_left: int = 0


def may_have_hints(purpose: Purpose, genre: Genre[Any], style: Style = "classic") -> bool:
    """The one decision. Ask it before anything else here."""
    return (purpose != "round" or style == "friendly") and frames.has_steps(genre)


def shown(attempt: AttemptRow, genre: Genre[Any], puzzle: Any) -> Coaching:
    stages, stage = _open_hint(attempt, genre, puzzle), attempt.hint_stage or 0
    if not stages:
        return Coaching(frames.clashes(genre, puzzle, attempt.entries), _seen(attempt))
    return Coaching(stages[stage].marks, _seen(attempt), stages[stage], len(stages) - 1 - stage)


def give_hint(
    attempt: AttemptRow, genre: Genre[Any], puzzle: Any, form: Mapping[str, str], now: int
) -> Message | None:
    """The button tells how far its page had got, so a second press gives away nothing more."""
    stages, stage = _open_hint(attempt, genre, puzzle), attempt.hint_stage or 0
    if stages and form["hint"] != _seen(attempt):
        return None
    if stage + 1 < len(stages):
        attempt.hint_stage = stage + 1
        if stage + 2 == len(stages):
            work.put(attempt, genre, stages[-1].entries, now)
    elif frames.of_hint(genre, puzzle, attempt.entries):
        attempt.hints += attempt.hinted_entries != attempt.entries
        attempt.hinted_entries, attempt.hint_stage = attempt.entries, 0
    else:
        return Message(N_("No hint is needed. Press Check!"))
    return None


def _seen(attempt: AttemptRow) -> str:
    return f"{attempt.hints}.{attempt.hint_stage or 0}"


def _open_hint(attempt: AttemptRow, genre: Genre[Any], puzzle: Any) -> tuple[Frame, ...]:
    """A hint stays while its move is being made, and goes when the pupil has moved on."""
    before, entries = attempt.hinted_entries, attempt.entries
    stages = () if before is None else frames.of_hint(genre, puzzle, before)
    if before is None or (attempt.hint_stage or 0) >= len(stages):
        return ()
    after = stages[-1].entries
    if attempt.hint_stage == len(stages) - 1:
        return stages if entries == after else ()
    if not work.has_slots(genre):
        return stages if entries == before else ()
    slots = zip_longest(before, entries, after, fillvalue=BLANK)
    is_under_way = all(now in (was, will) for was, now, will in slots)
    return stages if is_under_way and entries != after else ()
