"""Making a contest's puzzles before they are needed."""

import secrets
from collections.abc import Iterator, Sequence
from itertools import groupby, repeat
from random import Random

from sqlalchemy import select, update

from puzzleswiss.genres import GENRES, estimate
from puzzleswiss.genres.copies import copy_pairs
from puzzleswiss.genres.kinds import KINDS, PuzzleKind, fingerprint
from puzzleswiss.genres.plan import PuzzlePlan
from puzzleswiss.models.attempt import Attempt
from puzzleswiss.models.base import db, writing
from puzzleswiss.models.contest import Contest, Puzzle
from puzzleswiss.models.play import SEAT_AND_ATTEMPT, Round, Seat
from puzzleswiss.services import access
from puzzleswiss.services.contests import ladder, supply
from puzzleswiss.services.contests.changes import changing
from puzzleswiss.services.contests.schedule import has_opened
from puzzleswiss.services.errors import NotFound
from puzzleswiss.services.runtime import runtime

#: Made in the lobby when the number of rounds is not yet known: enough for a class.
USUAL_ROUNDS = 5
CANDIDATES = 3


def contests_in_need() -> list[int]:
    return list(db.session.scalars(select(Contest.id).filter_by(needs_puzzles=True)))


def stock(contest_id: int, up_to: int | None = None) -> None:
    """Make the ordered and the missing puzzles, with one to spare.

    No lock is held while one is generated. With ``up_to``, only missing ones up to that round.
    """
    while contest := db.session.get(Contest, contest_id, populate_existing=True):
        if up_to is None and (waiting := _first_order(contest_id)):
            _fill(contest_id, waiting)
            continue
        wanted = _next_wanted(contest, up_to)
        if wanted is None and up_to is not None:
            return
        if wanted is None and (rung := _next_rung(contest)):
            _add_rung(contest_id, rung)
            continue
        used = used_fingerprints(contest_id)
        plan, round_ms = PuzzlePlan.from_data(contest.puzzle_plan), contest.round_ms
        seen = _lately_set(contest, wanted[1]) if wanted else set()
        db.session.rollback()
        text = _fitting(wanted[1], used | seen, plan, round_ms) if wanted else ""
        with writing():
            contest = db.session.get(Contest, contest_id, with_for_update=True)
            if contest is None or _next_wanted(contest, up_to) != wanted:
                continue  # the plan changed, or another worker was quicker
            if wanted is None:
                if _first_order(contest_id) or _next_rung(contest):
                    continue
                contest.needs_puzzles = False
                return
            number, kind = wanted
            if fingerprint(kind.genre, text) not in used_fingerprints(contest_id) - used:
                put(contest, number, kind.genre, kind.level, text)


def puzzle_for(contest: Contest, round_number: int) -> Puzzle:
    """The round's puzzle. If the worker has not made it yet, one is made here and now.

    The caller holds the contest, so a quick puzzle stands in for a slow one, which is ordered.
    """
    if puzzle := puzzle_of_round(contest.id, round_number):
        return puzzle
    planned = planned_kind(contest, round_number)
    kind = planned.quick()
    text = supply.make(kind, used_fingerprints(contest.id))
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
        planned, used = planned_kind(contest, round_.number), used_fingerprints(contest.id)
        dealt = ladder.puzzles_for(contest, round_, tables, planned, used)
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


def used_fingerprints(contest_id: int) -> set[str]:
    rows = db.session.execute(select(Puzzle.genre, Puzzle.text).filter_by(contest_id=contest_id))
    return {fingerprint(genre, text) for genre, text in rows}


def _lately_set(contest: Contest, kind: PuzzleKind) -> set[str]:
    """Hand-drawn puzzles are few, so those of the class's last contests get a rest."""
    if not (pictures := kind.pictures(Random())):
        return set()
    played = (
        select(Puzzle.text)
        .join(Round, Round.puzzle_id == Puzzle.id)
        .join(Contest, Contest.id == Round.contest_id)
        .where(access.may(contest.organiser_id, "run", Contest))
        .where(Contest.class_id == contest.class_id)
        .where(Puzzle.text.in_(pictures))
    )
    latest = played.order_by(Round.id.desc()).limit(len(pictures) * 3 // 4)
    return {fingerprint(kind.genre, text) for text in db.session.scalars(latest)}


def _fitting(kind: PuzzleKind, used: set[str], plan: PuzzlePlan, round_ms: int) -> str:
    """Puzzles of one kind differ widely in time, so a preset takes the best of a few."""
    if kind.is_slow or plan.level or not plan.by_estimate:
        return supply.make(kind, used)
    texts = [supply.make(kind, used) for _ in range(CANDIDATES)]
    return estimate.best_fit(kind.genre, texts, plan.age, round_ms / 1000)


def chosen_genres(contest_id: int) -> list[str]:
    chosen = select(Puzzle.genre).filter_by(contest_id=contest_id, is_chosen=True)
    return list(db.session.scalars(chosen.where(Puzzle.round_number > 0).order_by(Puzzle.id)))


def _next_wanted(contest: Contest, up_to: int | None) -> tuple[int, PuzzleKind] | None:
    ready = set(db.session.scalars(select(Puzzle.round_number).filter_by(contest_id=contest.id)))
    last = up_to or (contest.rounds or USUAL_ROUNDS) + 1
    missing = (number for number in range(1, last + 1) if number not in ready)
    return next(((number, planned_kind(contest, number)) for number in missing), None)


def _next_rung(contest: Contest) -> PuzzleKind | None:
    if contest.style != "friendly" or contest.finished_at is not None:
        return None
    numbers = range(1, (contest.rounds or USUAL_ROUNDS) + 1)
    return ladder.next_wanted(contest, [planned_kind(contest, number) for number in numbers])


def _add_rung(contest_id: int, kind: PuzzleKind) -> None:
    used = used_fingerprints(contest_id)
    db.session.rollback()
    text = supply.make(kind, used)
    with writing():
        contest = db.session.get(Contest, contest_id, with_for_update=True)
        if contest and _next_rung(contest) == kind:
            ladder.add(contest_id, kind, text)


def _first_order(contest_id: int) -> Puzzle | None:
    ordered = (
        select(Puzzle).filter_by(contest_id=contest_id).where(Puzzle.ordered_kind.is_not(None))
    )
    return db.session.scalar(ordered.order_by(Puzzle.round_number).limit(1))


def _fill(contest_id: int, waiting: Puzzle) -> None:
    kind, used = KINDS[waiting.ordered_kind or ""], used_fingerprints(contest_id)
    still_ordered = select(Puzzle).filter_by(
        id=waiting.id, contest_id=contest_id, ordered_kind=kind.key
    )
    db.session.rollback()
    text = supply.make(kind, used)
    now = runtime().config.clock()
    try:
        with changing(contest_id, now) as contest:
            old = db.session.scalar(still_ordered)
            if old is None:
                return
            if old.round_number is None or not can_change(contest, old, now):
                old.ordered_kind = None
            elif fingerprint(kind.genre, text) not in used_fingerprints(contest_id) - used:
                put(contest, old.round_number, kind.genre, kind.level, text, old.is_chosen)
    except NotFound:  # the contest was deleted meanwhile
        return
