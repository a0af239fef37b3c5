"""The organiser's say in a contest's puzzles. Only a round that has not opened can change."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import or_, select

from puzzleswiss.genres import ALL_GENRES, GENRES, Genre
from puzzleswiss.genres.kinds import KINDS, PuzzleKind, fingerprint
from puzzleswiss.genres.plan import PuzzlePlan
from puzzleswiss.genres.question import QUESTION
from puzzleswiss.messages import N_, UserError
from puzzleswiss.models.bank import BankItem
from puzzleswiss.models.base import db
from puzzleswiss.models.contest import Contest, Puzzle
from puzzleswiss.models.play import Round
from puzzleswiss.rules.rounds import MAX_ROUNDS, automatic_rounds
from puzzleswiss.services import access
from puzzleswiss.services.contests import puzzles, supply
from puzzleswiss.services.contests.changes import Act, changing, log
from puzzleswiss.services.contests.contests import last_chosen_round, playing_count
from puzzleswiss.services.errors import NotFound

ONE_ANSWER = N_(
    "This puzzle has the same answer however it is turned, so opponents could copy. "
    "It cannot be a round’s puzzle, but it is fine for worksheets and homework."
)


@dataclass(frozen=True)
class Slot:
    """One round's line on the Puzzles tab."""

    number: int
    #: What the round has or, until that is made, will have.
    genre: Genre[Any]
    size: int
    level: str | None
    row: Puzzle | None
    can_change: bool
    #: What the worker is making in its place.
    ordered: PuzzleKind | None
    planned: PuzzleKind

    @property
    def puzzle(self) -> Any:
        return self.genre.parse(self.row.text) if self.row else None

    @property
    def kind(self) -> PuzzleKind:
        if self.genre is QUESTION:
            return self.planned
        return self.ordered or PuzzleKind.nearest(self.genre.key, self.size, self.level)


def slots(contest: Contest, now: int) -> list[Slot]:
    """The contest's rounds, then any past its end whose puzzle was chosen by hand."""
    likely = max(puzzles.USUAL_ROUNDS, automatic_rounds(playing_count(contest.id)))
    rounds, chosen = contest.rounds or likely, last_chosen_round(contest.id)
    every = [slot(contest, number, now) for number in range(1, max(rounds, chosen) + 1)]
    return every[:rounds] + [each for each in every[rounds:] if each.row and each.row.is_chosen]


def slot(contest: Contest, number: int, now: int) -> Slot:
    if not 1 <= number <= MAX_ROUNDS:
        raise NotFound
    row = puzzles.puzzle_of_round(contest.id, number)
    can_change = puzzles.can_change(contest, row, now)
    kind = puzzles.planned_kind(contest, number)
    if row is None:
        return Slot(number, GENRES[kind.genre], kind.size, kind.level, None, can_change, None, kind)
    genre = ALL_GENRES[row.genre]
    ordered = KINDS[row.ordered_kind] if row.ordered_kind else None
    size = genre.size(genre.parse(row.text))
    return Slot(number, genre, size, row.level, row, can_change, ordered, kind)


def another(contest: Contest, number: int, shown_id: int, act: Act) -> None:
    """A new puzzle of the same kind, unless the one shown has already been replaced."""
    current = slot(contest, number, act.now)
    if current.row and current.row.id == shown_id and current.genre is not QUESTION:
        _swap(contest.id, number, current.kind, act, current.row.is_chosen, shown_id)


def easier(contest: Contest, number: int, shown_id: int, act: Act) -> None:
    """A level down, or else a size down, unless the puzzle shown has already been replaced."""
    current = slot(contest, number, act.now)
    if current.row is None or current.row.id != shown_id or current.genre is QUESTION:
        return
    kind = PuzzleKind.nearest(current.genre.key, current.size, current.level)
    is_ours = (kind.size, kind.level) == (current.size, current.level)
    simpler = kind.easier() if is_ours else kind.quick()
    if simpler is None:
        raise UserError(N_("This is already the easiest puzzle of its kind."))
    _swap(contest.id, number, simpler, act, True, shown_id)


def choose_kind(contest: Contest, number: int, kind: PuzzleKind | None, act: Act) -> None:
    """Set a round by hand. None gives it back to the contest's plan."""
    current, is_chosen = slot(contest, number, act.now), kind is not None
    kind = kind or puzzles.planned_kind(contest, number)
    has_kind = (current.genre.key, current.size, current.level) == kind and not current.ordered
    if not (current.row and has_kind and current.row.is_chosen == is_chosen):
        _swap(contest.id, number, kind, act, is_chosen)


def choose_from_bank(contest_id: int, number: int, item: BankItem, act: Act) -> None:
    genre, level, text = item.genre, item.level, item.text
    wanted = fingerprint(genre, text)
    with _changing_round(contest_id, number, act.now) as (contest, old):
        if puzzles.gives_one_answer(contest, genre, text):
            raise UserError(ONE_ANSWER)
        if old and (old.genre, old.text) == (genre, text):
            old.ordered_kind, old.is_chosen = None, True
            return
        played = select(Round.puzzle_id).filter_by(contest_id=contest_id)
        others = select(Puzzle).filter_by(contest_id=contest_id, genre=genre)
        others = others.where(or_(Puzzle.round_number != number, Puzzle.id.in_(played)))
        for other in db.session.scalars(others).all():
            if other is old or fingerprint(genre, other.text) != wanted:
                continue
            if (other.round_number or 0) <= (contest.rounds or MAX_ROUNDS):
                raise UserError(N_("That puzzle is already in this contest. Choose another."))
            other.round_number = None  # It was past the end, and moves up.
        puzzles.put(contest, number, genre, level, text, is_chosen=True)
        log(contest, act, "swap_puzzle", number)


def follow_edit(organiser_id: int, old: str, new: str, act: Act) -> None:
    """A question was edited in the bank. Rounds that have not opened get it as it is now."""
    rounds = select(Contest.id, Puzzle.round_number).join(Puzzle).filter_by(genre=QUESTION.key)
    own = rounds.where(Puzzle.round_number > 0, Puzzle.text == old)
    own = own.where(access.may(organiser_id, "run", Contest), Contest.finished_at.is_(None))
    for contest_id, number in db.session.execute(own).all() if new != old else ():
        with (
            suppress(UserError, NotFound),
            _changing_round(contest_id, number or 0, act.now) as (contest, row),
        ):
            if row and row.text == old:
                puzzles.put(contest, number or 0, QUESTION.key, None, new, is_chosen=True)
                log(contest, act, "swap_puzzle", number)


def choose_mix(contest_id: int, genres: Sequence[str], act: Act) -> None:
    """Set the genres that take turns. Rounds that were set by hand stay as they are."""
    if not genres:
        raise UserError(N_("Tick at least one puzzle."))
    with changing(contest_id, act.now) as contest:
        plan = PuzzlePlan.from_data(contest.puzzle_plan)
        if plan.genres == tuple(genres):
            return
        contest.puzzle_plan = replace(plan, genres=tuple(genres), size=None).as_data()
        contest.needs_puzzles = True
        planned = select(Puzzle).filter_by(contest_id=contest_id, is_chosen=False)
        for row in db.session.scalars(planned.where(Puzzle.round_number > 0)).all():
            number = row.round_number or 0
            if not puzzles.can_change(contest, row, act.now):
                continue
            if db.session.scalar(select(Round.id).filter_by(puzzle_id=row.id)) is None:
                db.session.delete(row)
            else:  # its round is paired, and must not be without a puzzle meanwhile
                puzzles.order(contest, row, puzzles.planned_kind(contest, number))
                log(contest, act, "swap_puzzle", number)


def _swap(
    contest_id: int,
    number: int,
    kind: PuzzleKind,
    act: Act,
    is_chosen: bool,
    shown_id: int | None = None,
) -> None:
    """A quick kind is put in now. A slow one is ordered, with a quick one as its stand-in."""
    quick = kind.quick()
    seen = supply.seen_by(contest_id, quick)
    db.session.rollback()
    text = supply.make(quick, seen)
    with _changing_round(contest_id, number, act.now) as (contest, row):
        if shown_id is not None and (row is None or row.id != shown_id):
            return
        if row is None or not kind.is_slow or row.genre != kind.genre:
            row = puzzles.put(contest, number, quick.genre, quick.level, text, is_chosen)
        row.is_chosen = is_chosen
        if kind.is_slow:
            puzzles.order(contest, row, kind)
        log(contest, act, "swap_puzzle", number)


@contextmanager
def _changing_round(
    contest_id: int, number: int, now: int
) -> Iterator[tuple[Contest, Puzzle | None]]:
    with changing(contest_id, now) as contest:
        current = slot(contest, number, now)
        if not current.can_change:
            fault = N_("Round %(number)d has opened, so its puzzle cannot be changed.")
            raise UserError(fault, number=number)
        was_chosen = current.row is not None and current.row.is_chosen
        yield contest, current.row
        # In the friendly style, this decides whether the puzzle is everybody's.
        if (row := puzzles.puzzle_of_round(contest_id, number)) and row.is_chosen != was_chosen:
            puzzles.deal_again(contest, row)
