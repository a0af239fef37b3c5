"""Putting a round right: void it, count it again, replay it, or correct one result."""

from collections import defaultdict

from sqlalchemy import delete, select

from puzzleswiss.genres.kinds import PuzzleKind
from puzzleswiss.messages import N_, UserError
from puzzleswiss.models.attempt import Attempt
from puzzleswiss.models.base import db
from puzzleswiss.models.contest import Contest, Puzzle
from puzzleswiss.models.final import ExcusedSeat
from puzzleswiss.models.play import SEAT_AND_ATTEMPT, Round, Seat
from puzzleswiss.services.contests import progress, puzzles, seeding, supply
from puzzleswiss.services.contests.changes import Act, changing, log
from puzzleswiss.services.contests.schedule import coming_round, round_of
from puzzleswiss.services.contests.state import load_state, state_of
from puzzleswiss.services.errors import required
from puzzleswiss.services.finals import excusals

NOT_PLAYED = N_("That round has not been played yet.")
IMPOSSIBLE_TIME = N_("The time must be more than 0 and no longer than the round.")


def void(contest_id: int, round_id: int, act: Act) -> None:
    """Take a round out of the table. One in play stops, and the contest goes on to the next."""
    with changing(contest_id, act.now) as contest:
        round_ = round_of(contest, round_id)
        if round_.is_void:
            return
        if round_ is coming_round(contest, act.now):
            raise UserError(NOT_PLAYED)
        round_.is_void = True
        if round_.closed_at is None:
            progress.close_round(contest, act.now)
        else:
            seeding.pair_again_if_unopened(contest, act.now)
        log(contest, act, "void", round_.number)


def undo_void(contest_id: int, round_id: int, act: Act) -> None:
    """Count a void round again, as it stood when it stopped. A replay yet to open is called off."""
    with changing(contest_id, act.now) as contest:
        round_ = round_of(contest, round_id)
        if not round_.is_void:
            return
        rival = db.session.scalar(
            select(Round).filter_by(contest_id=contest_id, number=round_.number, is_void=False)
        )
        if rival is not None and rival is not coming_round(contest, act.now):
            raise UserError(
                N_("Round %(number)d can only count once. Void the other one first."),
                number=round_.number,
            )
        round_.is_void = False
        if rival is not None:
            db.session.delete(rival)
        _free_number(contest, round_.number)
        round_.puzzle.round_number = round_.number
        if rival is None:
            seeding.pair_again_if_unopened(contest, act.now)
        else:
            progress.go_on_after(contest, round_, progress.after_lead_in(contest, act.now), act.now)
        log(contest, act, "undo_void", round_.number)


def replay(contest_id: int, round_id: int, act: Act) -> None:
    """Void the latest round that has opened, and play it again: same pairs, new puzzle."""
    kind, text = _another_puzzle(contest_id, round_id)
    with changing(contest_id, act.now) as contest:
        old, coming = round_of(contest, round_id), coming_round(contest, act.now)
        if old is coming:
            raise UserError(NOT_PLAYED)
        later = db.session.scalars(
            select(Round).where(Round.contest_id == contest_id, Round.sequence > old.sequence)
        ).all()
        if old.is_void and any(each.number == old.number for each in later):
            return
        if any(each is not coming for each in later):
            raise UserError(N_("Only the latest round can be replayed."))
        if coming is not None:
            db.session.delete(coming)
        if old.closed_at is None:
            progress.stop_round(contest, old, act.now)
        old.is_void = True
        contest.finished_at = None
        _free_number(contest, old.number)
        db.session.add(
            Puzzle(
                contest_id=contest_id,
                round_number=old.number,
                genre=kind.genre,
                level=kind.level,
                text=text,
                is_chosen=old.puzzle.is_chosen and old.puzzle.genre == kind.genre,
            )
        )
        new = seeding.add_round(
            contest, old.number, progress.after_lead_in(contest, act.now), act.now
        )
        new.is_replay = True
        _seat_as_before(contest, old, new)
        log(contest, act, "replay", old.number)


def correct(contest_id: int, round_id: int, player_id: int, solve_ms: int | None, act: Act) -> None:
    """Set a player's time in a closed round. None means not solved."""
    with changing(contest_id, act.now) as contest:
        round_ = round_of(contest, round_id)
        seated = select(Attempt).filter_by(round_id=round_id, player_id=player_id)
        attempt = required(db.session.scalar(seated.join(Seat, SEAT_AND_ATTEMPT)))
        if round_.closed_at is None:
            raise UserError(N_("Results can be corrected once the round has ended."))
        if attempt.solve_ms == solve_ms:
            return
        if solve_ms is not None and not 0 < solve_ms <= round_.length_ms:
            raise UserError(IMPOSSIBLE_TIME)
        log(contest, act, "correct", round_.number, player_id, old=attempt.solve_ms, new=solve_ms)
        attempt.solve_ms = solve_ms
        attempt.is_corrected = True
        seeding.pair_again_if_unopened(contest, act.now)


def _another_puzzle(contest_id: int, round_id: int) -> tuple[PuzzleKind, str]:
    """One like the round's own, or else as planned. It is made before the contest is locked."""
    old = state_of(contest_id).round_by_id(round_id)
    size = old.genre.size(old.puzzle)
    level = next((each for each in old.genre.offers.get(size, ()) if each == old.level), None)
    if level is None:
        kind = puzzles.planned_kind(db.session.get_one(Contest, contest_id), old.number)
    else:
        kind = PuzzleKind(old.genre.key, size, level)
    return kind, supply.make(kind, supply.seen_by(contest_id, kind))


def _free_number(contest: Contest, number: int) -> None:
    """Take the round number from the puzzle that has it, and drop that if no round used it."""
    puzzle = db.session.scalar(select(Puzzle).filter_by(contest_id=contest.id, round_number=number))
    if puzzle is None:
        return
    puzzle.round_number = None
    db.session.flush()
    if db.session.scalar(select(Round.id).filter_by(puzzle_id=puzzle.id)) is None:
        db.session.execute(delete(Puzzle).filter_by(id=puzzle.id))


def _seat_as_before(contest: Contest, old: Round, new: Round) -> None:
    """As first drawn. Excused pupils are then taken out again, so that they can be put back."""
    seated = db.session.scalars(select(Seat).filter_by(round_id=old.id)).all()
    excused = db.session.scalars(select(ExcusedSeat).filter_by(round_id=old.id)).all()
    places = [(s.seed, s.drawn_pair or s.pair_number, s.player_id) for s in seated]
    places = sorted(places + [(s.seed, s.drawn_pair, s.player_id) for s in excused])
    tables = defaultdict(list)
    for _, pair_number, player_id in places:
        tables[pair_number].append(player_id)
    new.repeats = old.repeats
    ranked, drawn = [place[2] for place in places], [tables[n] for n in sorted(tables)]
    seeding.add_seats(contest, load_state(contest.id), new, ranked, drawn)
    if excused:
        excusals.take_out_again(new, [seat.player_id for seat in excused])
