"""What a posted board does to an attempt. Of each slot and each note, the latest edit stands.

A post says when it edited what, so it may come late, twice or from a second device. A page with
script lists that in ``edits``: ``c5:time`` for a slot, ``nTOKEN:time`` for a note. A page without
is taken to have edited, when it was drawn (``at``), the slots that differ from its ``base``.
Times are the server's, and a page's are always later than those of all the work that it shows.
"""

import re
from collections.abc import Iterable, Mapping
from itertools import zip_longest
from typing import Any

from puzzleswiss.genres import Entered, Genre
from puzzleswiss.genres.board import BLANK
from puzzleswiss.genres.grid import GridGenre
from puzzleswiss.genres.question import QUESTION, SLOT
from puzzleswiss.messages import N_, Message, UserError
from puzzleswiss.services.attempts.store import AttemptRow

#: The buttons that keep the work without judging it.
NOT_A_CHECK = frozenset({"move", "clear", "undo", "save", "solution", "another", "resume", "hint"})
#: Slots and notes together: room for a pencil mark of every digit in every cell.
MAX_EDITS_PER_CELL = 16
#: Bounds the harm of a device whose clock jumps.
MAX_LEAD_MS = 600_000
OUT_OF_DATE = Message(N_("That page was out of date. This is your latest work."))

_TIME = "[0-9]{1,15}"
_EDIT = re.compile(f"(?:^|,)(c[0-9]{{1,4}}|n[a-z0-9]{{1,12}}):({_TIME})(?=,|$)")


def next_edit_at(worked_at: int | None, now: int) -> int:
    """A time later than every stored edit, even if the clock has been set back."""
    return max(now, (worked_at or 0) + 1)


def has_slots(genre: Genre[Any]) -> bool:
    """Otherwise the entries are moves, which the server plays one at a time."""
    return isinstance(genre, GridGenre) or genre is QUESTION


def has_gaps(genre: Genre[Any], puzzle: Any, entries: str) -> bool:
    return isinstance(genre, GridGenre) and genre.has_gaps(puzzle, entries)


def is_check(form: Mapping[str, str]) -> bool:
    return not any(button in form for button in NOT_A_CHECK)


def take(
    attempt: AttemptRow, genre: Genre[Any], puzzle: Any, form: Mapping[str, str], now: int
) -> Entered:
    """Merge the post into the attempt. Returns the work as the page that sent it showed it."""
    if genre is QUESTION:
        return _take_typed(attempt, genre.enter(puzzle, attempt.entries, form), form, now)
    before, is_current = attempt.entries, form.get("base", attempt.entries) == attempt.entries
    if has_slots(genre):
        seen = genre.enter(puzzle, before, form)
        edits = _posted_edits(attempt, seen.entries, form, now)
        _merge(attempt, edits, seen.entries, form.get("notes", attempt.notes).split(","))
        if attempt.edits.count(",") >= MAX_EDITS_PER_CELL * genre.size(puzzle) ** 2:
            raise UserError(N_("That is too big to send. Go back and send less."))
    elif is_current:
        seen = genre.enter(puzzle, before, form)
        attempt.entries = seen.entries
    else:  # a move in reply to a position that is no longer there
        seen = genre.enter(puzzle, "" if "clear" in form else form["base"], form)
        if is_check(form):
            return seen
        is_second_press = seen.entries == before
        return Entered(before, None if is_second_press else OUT_OF_DATE)
    _remember(attempt, before, now)

    if "clear" in form:  # but not what another device has entered since this page was drawn
        slots = zip_longest(attempt.entries, seen.entries) if has_slots(genre) else ()
        put(attempt, genre, "".join(BLANK if a == b else a or BLANK for a, b in slots), now)
        return Entered(attempt.entries)
    if "undo" in form:
        if form.get("version") != str(attempt.version) or attempt.previous_entries is None:
            return Entered(attempt.entries, OUT_OF_DATE)
        put(attempt, genre, attempt.previous_entries, now)
        return Entered(attempt.entries)
    return seen


def made_at(form: Mapping[str, str], now: int) -> int:
    """A press is made now, but the script's save may bring edits from long before."""
    return max(_times(form.get("edits", "")).values(), default=now) if "save" in form else now


def solves(attempt: AttemptRow, genre: Genre[Any], puzzle: Any, seen: str) -> bool:
    """A board that is right as the pupil saw it counts, whatever another device has added."""
    if genre.check(puzzle, seen):
        attempt.entries = seen
        return True
    return seen != attempt.entries and genre.check(puzzle, attempt.entries)


def _take_typed(attempt: AttemptRow, seen: Entered, form: Mapping[str, str], now: int) -> Entered:
    """An answer is one slot: letters from two devices must not mix."""
    before, at = (
        attempt.entries,
        max(_posted_edits(attempt, seen.entries, form, now).values(), default=-1),
    )
    if at >= _times(attempt.edits).get(SLOT, 0):
        attempt.entries, attempt.edits = seen.entries, f"{SLOT}:{at}"
        attempt.worked_at = max(attempt.worked_at or 0, at)
        _remember(attempt, before, now)
    return seen


def _posted_edits(
    attempt: AttemptRow, seen: str, form: Mapping[str, str], now: int
) -> dict[str, int]:
    latest = next_edit_at(attempt.worked_at, now)
    if "edits" in form:
        edits = _times(form["edits"])
    else:
        drawn_at = form.get("at", "")
        slots = _differing(form.get("base", attempt.entries), seen)
        edits = dict.fromkeys(slots, int(drawn_at) if re.fullmatch(_TIME, drawn_at) else latest)
    return {name: min(at, max(latest, now + MAX_LEAD_MS)) for name, at in edits.items()}


def _merge(
    attempt: AttemptRow, edits: Mapping[str, int], entries: str, notes: Iterable[str]
) -> None:
    if not edits:
        return
    times, cells = _times(attempt.edits), list(attempt.entries or BLANK * len(entries))
    kept_notes, posted_notes = set(attempt.notes.split(",")), set(notes)
    for name, at in edits.items():
        if at < times.get(name, 0):
            continue
        times[name] = at
        if name[0] == "n":
            (kept_notes.add if name[1:] in posted_notes else kept_notes.discard)(name[1:])
        elif (slot := int(name[1:])) < len(cells):
            cells[slot] = entries[slot : slot + 1] or BLANK
    attempt.entries = "".join(cells) if set(cells) != {BLANK} else ""
    attempt.notes = ",".join(sorted(kept_notes - {""}))
    attempt.edits = ",".join(f"{name}:{at}" for name, at in times.items())
    attempt.worked_at = max(attempt.worked_at or 0, *edits.values())


def put(attempt: AttemptRow, genre: Genre[Any], entries: str, now: int) -> None:
    before = attempt.entries
    if has_slots(genre):
        at = next_edit_at(attempt.worked_at, now)
        _merge(attempt, dict.fromkeys(_differing(before, entries), at), entries, ())
    else:
        attempt.entries = entries
    _remember(attempt, before, now)


def _remember(attempt: AttemptRow, before: str, now: int) -> None:
    if attempt.entries != before:
        attempt.previous_entries = before
        attempt.worked_at = max(attempt.worked_at or 0, now)
        if attempt.verdict == "wrong":  # that was said of other entries
            attempt.verdict = None


def _differing(old: str, new: str) -> list[str]:
    pairs = zip_longest(old, new, fillvalue=BLANK)
    return [f"c{slot}" for slot, (was, is_now) in enumerate(pairs) if was != is_now]


def _times(edits: str) -> dict[str, int]:
    return {name: int(at) for name, at in _EDIT.findall(edits)}
