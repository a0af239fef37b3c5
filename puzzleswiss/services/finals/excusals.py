"""Excusing a whole school from one round, and undoing it.

From a coming round its pupils are simply not paired. From a round that has opened, those without
a right answer are taken out, and the opponents they leave are paired with each other. Everyone
solved the same puzzle on their own timer, so those duels are as good as any, and nobody gets
free points from another school's bad network.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import select, update

from puzzleswiss.messages import N_, Message, UserError
from puzzleswiss.models.attempt import Attempt
from puzzleswiss.models.base import db, writing
from puzzleswiss.models.final import Excusal, ExcusedSeat, School
from puzzleswiss.models.play import SEAT_AND_ATTEMPT, Round, Seat
from puzzleswiss.models.player import Player
from puzzleswiss.rules.pairing import pair_closest
from puzzleswiss.services.contests import puzzles, seeding
from puzzleswiss.services.contests.changes import Act, changing, log
from puzzleswiss.services.contests.state import ContestState, RoundInfo, load_state, tables_of
from puzzleswiss.services.finals import finals

TOO_LATE = N_("It is too late to change round %(number)d.")
NOBODY_LEFT = N_("%(division)s: nobody would be left in that round. Replay or void it instead.")
ONE_ANSWER = N_(
    "%(division)s: two pupils who would meet have the same answer. "
    "Press again when the round is over."
)


class DivisionRound(NamedTuple):
    """Divisions need not be in the same round, so each is named."""

    contest_id: int
    number: int


class Excuse(NamedTuple):
    contest_id: int
    number: int
    #: Its round is coming, in play or just played.
    is_current: bool
    can_be_undone: bool


def coming_number(state: ContestState, now: int) -> int | None:
    """The first round that has not opened, if there will be one."""
    if state.latest is None:
        return 1
    number = state.latest.number + (state.phase(now) != "waiting")
    return number if state.contest.finished_at is None and number <= state.contest.rounds else None


def opened_number(state: ContestState, now: int) -> int | None:
    """The round in play, or else the one just played, even if it was the last."""
    round_ = state.latest_opened(now)
    return None if round_ is None or round_.is_void else round_.number


def by_school(divisions: Sequence[ContestState], now: int) -> dict[int, list[Excuse]]:
    states = {state.contest.id: state for state in divisions}
    taken_out = select(Player.school_id, Round.contest_id, Round.number).select_from(ExcusedSeat)
    taken_out = taken_out.join(Player).join(Round).where(Round.contest_id.in_(states))
    restorable = set(map(tuple, db.session.execute(taken_out.where(Round.is_void.is_(False)))))
    stored = select(Excusal.school_id, Excusal.contest_id, Excusal.round_number)
    found = defaultdict(list)
    for row in sorted(db.session.execute(stored.where(Excusal.contest_id.in_(states)))):
        school_id, contest_id, number = row
        state = states[contest_id]
        is_current = number in (coming_number(state, now), opened_number(state, now))
        can_be_undone = tuple(row) in restorable or _is_unpaired(state, number, now)
        found[school_id].append(Excuse(contest_id, number, is_current, can_be_undone))
    return found


def set_excused(
    school: School, rounds: Sequence[DivisionRound], is_excused: bool, act: Act
) -> list[Message]:
    """Returns why any division was left as it was. That does not hold up the others."""
    refusals = []
    with writing():
        own_divisions = finals.division_ids(school.final_id)
        for contest_id, number in sorted(each for each in set(rounds) if each[0] in own_divisions):
            with changing(contest_id, act.now) as contest:
                change = _excuse if is_excused else _undo
                try:
                    with db.session.begin_nested():
                        has_changed = change(load_state(contest_id), school, number, act.now)
                except UserError as refusal:
                    refusals.append(refusal.message)
                    continue
                if has_changed:
                    action = "excuse_school" if is_excused else "unexcuse_school"
                    log(contest, act, action, number, school=school.name)
                    seeding.pair_again_if_unopened(contest, act.now)
    return refusals


def take_out_again(replay: Round, player_ids: Sequence[int]) -> None:
    """An excuse outlasts a replay, since the network may still be down. It can be cancelled."""
    state = load_state(replay.contest_id)
    seats = select(Seat).filter_by(round_id=replay.id).where(Seat.player_id.in_(player_ids))
    _unseat(state, state.round_by_id(replay.id), db.session.scalars(seats).all())


def _excuse(state: ContestState, school: School, number: int, now: int) -> bool:
    is_new = _excusal(state, school, number) is None
    if _is_unpaired(state, number, now):
        has_changed = is_new
    else:
        round_ = _round_numbered(state, number)
        if round_ is None or not (round_ is state.latest or number == opened_number(state, now)):
            raise UserError(TOO_LATE, number=number)
        has_changed = _take_out(state, round_, school)
    if has_changed and is_new:
        contest_id = state.contest.id
        db.session.add(Excusal(school_id=school.id, contest_id=contest_id, round_number=number))
    return has_changed


def _undo(state: ContestState, school: School, number: int, now: int) -> bool:
    excusal, round_ = _excusal(state, school, number), _round_numbered(state, number)
    if excusal is None:
        return False
    if not _is_unpaired(state, number, now):
        own = select(ExcusedSeat).filter_by(round_id=round_ and round_.id).join(Player)
        seats = db.session.scalars(own.where(Player.school_id == school.id)).all()
        if round_ is None or not seats:
            raise UserError(TOO_LATE, number=number)
        _move(seats, Seat, pair_number=0)
        _mend_pairs(state, round_)
    db.session.delete(excusal)
    return True


def _take_out(state: ContestState, round_: RoundInfo, school: School) -> bool:
    own = select(Seat).filter_by(round_id=round_.id).join(Player).filter_by(school_id=school.id)
    unsolved = own.join(Attempt, SEAT_AND_ATTEMPT).where(Attempt.solve_ms.is_(None))
    seats = db.session.scalars(unsolved).all()
    if not seats:
        return False
    if len(seats) == len(round_.seats):
        raise UserError(NOBODY_LEFT, division=state.contest.name)
    _unseat(state, round_, seats)
    return True


def _unseat(state: ContestState, round_: RoundInfo, seats: Sequence[Seat]) -> None:
    as_drawn = update(Seat).filter_by(round_id=round_.id, drawn_pair=None)
    db.session.execute(as_drawn.values(drawn_pair=Seat.pair_number))
    _move(seats, ExcusedSeat)
    _mend_pairs(state, round_)


def _move(seats: Sequence[Any], table: type[Seat] | type[ExcusedSeat], **more: int) -> None:
    shared = set(ExcusedSeat.__table__.columns.keys()) - {"id"}
    for seat in seats:
        db.session.add(table(**{name: getattr(seat, name) for name in shared}, **more))
        db.session.delete(seat)


def _mend_pairs(state: ContestState, round_: RoundInfo) -> None:
    """Keep each drawn pair that is whole, and pair the rest among themselves."""
    in_round = select(Seat).filter_by(round_id=round_.id).order_by(Seat.seed)
    seats = {seat.player_id: seat for seat in db.session.scalars(in_round)}
    drawn = defaultdict(list)
    for player_id, seat in seats.items():
        drawn[seat.drawn_pair or 0].append(player_id)
    whole = [table for _, table in sorted(drawn.items()) if len(table) == 2]
    paired = {player_id for table in whole for player_id in table}
    others = [each for each in state.counted_rounds if each is not round_]
    apart = state.contest.keeps_schools_apart
    played = db.session.scalars(select(Attempt).filter_by(round_id=round_.id))
    attempts = {attempt.player_id: attempt for attempt in played}

    def could_copy(pair: Sequence[int]) -> bool:
        both = [attempts[each] for each in pair]
        is_on = not round_.is_closed and any(each.solve_ms is None for each in both)
        return is_on and puzzles.saw_one_answer(state.contest, *both)

    avoided = {pair for other in others for pair in other.pairs}
    while True:  # telling answers apart means solving, so only proposed pairs are looked at
        rest = pair_closest(
            [player_id for player_id in seats if player_id not in paired],
            avoided,
            [other.bye for other in others if other.bye is not None],
            groups={each: state.players[each].school_id for each in seats} if apart else None,
        )
        if (unfair := set(filter(could_copy, rest.pairs))) <= avoided:
            break
        avoided |= unfair
    if unfair or any(map(could_copy, whole)):
        raise UserError(ONE_ANSWER, division=state.contest.name)
    for one, other in (*whole, *rest.pairs):
        puzzles.keep_answers_apart(state.contest, attempts[one], attempts[other])
    for pair_number, table in enumerate(tables_of([*whole, *rest.pairs], rest.bye), start=1):
        for player_id in table:
            seats[player_id].pair_number = pair_number


def _is_unpaired(state: ContestState, number: int, now: int) -> bool:
    """Its pairs can still be drawn afresh. A replay keeps its pairs, as if it had opened."""
    round_ = _round_numbered(state, number)
    return number == coming_number(state, now) and not (round_ and round_.is_replay)


def _excusal(state: ContestState, school: School, number: int) -> Excusal | None:
    own = select(Excusal).filter_by(school_id=school.id, contest_id=state.contest.id)
    return db.session.scalar(own.filter_by(round_number=number))


def _round_numbered(state: ContestState, number: int) -> RoundInfo | None:
    return next((each for each in state.rounds if each.number == number and not each.is_void), None)
