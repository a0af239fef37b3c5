"""Making a contest's puzzles before they are needed."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import groupby, repeat
from typing import NamedTuple

from sqlalchemy import select, update

from puzzleswiss.genres import GENRES, estimate
from puzzleswiss.genres.copies import copy_pairs, rival_copy
from puzzleswiss.genres.kinds import KINDS, PuzzleKind, fingerprint
from puzzleswiss.genres.plan import PuzzlePlan
from puzzleswiss.models.attempt import Attempt
from puzzleswiss.models.base import db, writing
from puzzleswiss.models.contest import Contest, Puzzle
from puzzleswiss.models.play import SEAT_AND_ATTEMPT, Round, Seat
from puzzleswiss.services.attempts import levels
from puzzleswiss.services.contests import ladder, supply
from puzzleswiss.services.contests.changes import Act, changing, log
from puzzleswiss.services.contests.schedule import has_opened, latest_round
from puzzleswiss.services.errors import NotFound
from puzzleswiss.services.runtime import runtime

#: Made in the lobby when the number of rounds is not yet known: enough for a class.
USUAL_ROUNDS = 5
CANDIDATES = 3


class Need(NamedTuple):
    kind: PuzzleKind
    #: None for a rung of the friendly style.
    round_number: int | None = None
    #: The id of the puzzle that stands in for an ordered one.
    stand_in: int | None = None


def contests_in_need() -> list[int]:
    return list(db.session.scalars(select(Contest.id).filter_by(needs_puzzles=True)))


def stock(contest_id: int, up_to: int | None = None) -> None:
    """Make what the contest needs. No lock is held while a puzzle is generated.

    With ``up_to``, only what is needed to seat the rounds up to that one.
    """
    while contest := db.session.get(Contest, contest_id, populate_existing=True):
        need = _need(contest, up_to)
        if need is None and up_to:
            return
        used = supply.used_in(contest_id)
        text, now = _make(contest, need) if need else "", runtime().config.clock()
        # Only a swap shows on pages, and a new revision makes every process read the contest again.
        hold = changing(contest_id, now) if need and need.stand_in else writing()
        with suppress(NotFound), hold:
            contest = db.session.get(Contest, contest_id, with_for_update=True)
            if contest is None or _need(contest, up_to) != need:
                continue  # the plan changed, or another worker was quicker
            if need is None:
                contest.needs_puzzles = False
                return
            if fingerprint(need.kind.genre, text) not in supply.used_in(contest_id) - used:
                _store(contest, need, text, now)


def puzzle_for(contest: Contest, round_number: int) -> Puzzle:
    """The round's puzzle. If the worker has not made it yet, one is made here and now.

    The caller holds the contest, so a quick puzzle stands in for a slow one, which is ordered.
    """
    puzzle = puzzle_of_round(contest.id, round_number)
    if puzzle and not gives_one_answer(contest, puzzle.genre, puzzle.text):
        return puzzle
    if puzzle:  # chosen before everyone had their own copy, or under an earlier release
        log(contest, Act(runtime().config.clock()), "swap_puzzle", round_number)
    planned = planned_kind(contest, round_number)
    kind = planned.quick()
    text = supply.make(kind, supply.seen_by(contest.id, kind))
    puzzle = put(contest, round_number, kind.genre, kind.level, text)
    if kind != planned:
        order(contest, puzzle, planned)
    return puzzle


def puzzle_of_round(contest_id: int, round_number: int) -> Puzzle | None:
    ready = select(Puzzle).filter_by(contest_id=contest_id, round_number=round_number)
    return db.session.scalar(ready)


def put(
    contest: Contest, number: int, genre: str, level: str | None, text: str, is_chosen: bool = False
) -> Puzzle:
    """Give a round that has not opened this puzzle. The caller holds the contest.

    It gets a row of its own, so a form that names the old row is known to be out of date. The old
    row stays without a round: pupils may have seen it on the wall, so it must not be made again.
    """
    old = puzzle_of_round(contest.id, number)
    if old:
        old.round_number = old.ordered_kind = None
        db.session.flush()
    new = Puzzle(
        contest_id=contest.id,
        round_number=number,
        genre=genre,
        level=level,
        text=text,
        is_chosen=is_chosen,
    )
    db.session.add(new)
    db.session.flush()
    if old:
        for table in (Round, Attempt):
            db.session.execute(update(table).filter_by(puzzle_id=old.id).values(puzzle_id=new.id))
        deal_again(contest, new)
    return new


def order(contest: Contest, puzzle: Puzzle, kind: PuzzleKind) -> None:
    """Ask the worker for a puzzle in place of this one. The caller holds the contest."""
    puzzle.ordered_kind, contest.needs_puzzles = kind.key, True


def deal(
    contest: Contest, round_: Round, tables: Sequence[Sequence[int]]
) -> list[tuple[int, tuple[int, int]]]:
    """For each table, a puzzle's id and two copy numbers."""
    dealt = [round_.puzzle] * len(tables)
    if contest.style == "friendly":
        dealt = ladder.puzzles_for(contest, round_, tables, planned_kind(contest, round_.number))
    copies = {puzzle: copies_for(contest, puzzle) for puzzle in set(dealt)}
    return [(puzzle.id, next(copies[puzzle])) for puzzle in dealt]


def deal_again(contest: Contest, puzzle: Puzzle) -> None:
    """A round that has not opened has this puzzle now, so its tables' puzzles and copies change."""
    round_ = db.session.scalar(select(Round).filter_by(puzzle_id=puzzle.id))
    if round_ is None:
        return
    db.session.refresh(round_)
    seated = select(Seat.pair_number, Attempt).join_from(Seat, Attempt, SEAT_AND_ATTEMPT)
    rows = db.session.execute(seated.where(Seat.round_id == round_.id).order_by("pair_number"))
    tables = [[row[1] for row in table] for _, table in groupby(rows.all(), lambda row: row[0])]
    dealt = deal(contest, round_, [[each.player_id or 0 for each in table] for table in tables])
    for table, (puzzle_id, copies) in zip(tables, dealt, strict=True):
        for attempt, number in zip(table, copies, strict=False):
            attempt.puzzle_id, attempt.copy_number = puzzle_id, number


def copies_for(contest: Contest, puzzle: Puzzle) -> Iterator[tuple[int, int]]:
    """Two copy numbers for each table."""
    if not contest.own_copies or puzzle.genre not in GENRES:
        return repeat((0, 0))
    genre = GENRES[puzzle.genre]
    # The random start keeps a player from working out how another's copy was made.
    return copy_pairs(genre, genre.parse(puzzle.text), 1 + secrets.randbelow(1_000_000))


def gives_one_answer(contest: Contest, genre: str, text: str) -> bool:
    """Whether opponents should have different answers, and cannot."""
    return contest.own_copies and genre in GENRES and _rival(genre, text, 0, 1) is None


def keep_answers_apart(contest: Contest, one: Attempt, other: Attempt) -> None:
    """These two were not dealt as a pair. One who has not seen their copy can get another."""
    held, free = (other, one) if other.started_at is not None else (one, other)
    if free.started_at is None:
        free.copy_number = _copy_apart(contest, held, free)


def saw_one_answer(contest: Contest, one: Attempt, other: Attempt) -> bool:
    """Whether both have started on copies with one answer, so that neither can get another."""
    have_started = one.started_at is not None and other.started_at is not None
    return have_started and _copy_apart(contest, one, other) != other.copy_number


def _copy_apart(contest: Contest, held: Attempt, free: Attempt) -> int:
    """The number of the free one's copy if it has another answer, or else of one that has."""
    puzzle = db.session.get_one(Puzzle, held.puzzle_id)
    if not contest.own_copies or held.puzzle_id != free.puzzle_id or puzzle.genre not in GENRES:
        return free.copy_number
    rival = _rival(puzzle.genre, puzzle.text, held.copy_number, free.copy_number)
    return free.copy_number if rival is None else rival


@lru_cache(maxsize=1024)
def _rival(genre: str, text: str, number: int, start: int) -> int | None:
    return rival_copy(GENRES[genre], GENRES[genre].parse(text), number, start)


def can_change(contest: Contest, puzzle: Puzzle | None, now: int) -> bool:
    """Whether no pupil can have seen this puzzle in its round."""
    if contest.finished_at is not None:
        return False
    round_ = db.session.scalar(select(Round).filter_by(puzzle_id=puzzle.id)) if puzzle else None
    return round_ is None or not has_opened(contest, round_, now)


def follow_plan(contest: Contest) -> None:
    """The number of rounds is now known. A ladder made for another number is made again."""
    later = select(Puzzle).filter_by(contest_id=contest.id, is_chosen=False)
    for puzzle in db.session.scalars(later.where(Puzzle.round_number > 1)).all():
        if puzzle.level != planned_kind(contest, puzzle.round_number or 0).level:
            db.session.delete(puzzle)
    contest.needs_puzzles = True


def planned_kind(contest: Contest, round_number: int) -> PuzzleKind:
    plan = PuzzlePlan.from_data(contest.puzzle_plan)
    return plan.kind(round_number, contest.rounds or USUAL_ROUNDS, contest.round_ms)


def _need(contest: Contest, up_to: int | None) -> Need | None:
    """First what was ordered, then each round's own puzzle with one to spare, then rungs."""
    own = select(Puzzle).filter_by(contest_id=contest.id)
    ordered = own.where(Puzzle.ordered_kind.is_not(None)).order_by(Puzzle.round_number)
    if not up_to and (old := db.session.scalar(ordered.limit(1))):
        return Need(KINDS[old.ordered_kind or ""], old.round_number, old.id)
    rounds = contest.rounds or USUAL_ROUNDS
    ready = set(db.session.scalars(own.with_only_columns(Puzzle.round_number)))
    for number in range(1, (up_to or rounds + 1) + 1):
        if number not in ready:
            return Need(planned_kind(contest, number), number)
    if contest.style != "friendly" or contest.finished_at is not None:
        return None
    # The latest round may be paired again or replayed.
    first = latest.number if (latest := latest_round(contest.id)) else 1
    planned = [planned_kind(contest, n) for n in range(first, (up_to or first + 1) + 1)]
    rung = ladder.next_wanted(contest, planned, in_haste=bool(up_to))
    return Need(rung) if rung else None


def _make(contest: Contest, need: Need) -> str:
    """Puzzles of one kind differ widely in time, so a preset takes the best of a few."""
    kind, seen = need.kind, supply.seen_by(contest.id, need.kind)
    plan, round_ms = PuzzlePlan.from_data(contest.puzzle_plan), contest.round_ms
    db.session.rollback()
    is_preset = need.round_number and not need.stand_in and plan.by_estimate and not plan.level
    if kind.is_slow or not is_preset:
        text = supply.make(kind, seen)
        levels.estimate_ms(kind.genre, kind.level, text)  # it is remembered: not under the lock
        return text
    texts = [supply.make(kind, seen) for _ in range(CANDIDATES)]
    return estimate.best_fit(kind.genre, texts, plan.age, round_ms / 1000)


def _store(contest: Contest, need: Need, text: str, now: int) -> None:
    kind, number, stand_in = need
    old = db.session.get_one(Puzzle, stand_in) if stand_in else None
    if old and not (number and can_change(contest, old, now)):
        old.ordered_kind = None
    elif number:
        put(contest, number, kind.genre, kind.level, text, bool(old and old.is_chosen))
    else:
        ladder.add(contest.id, kind, text)
