"""Excusing a whole school from one round, and undoing it.

From a coming round its pupils are simply not paired. From a round that has opened, those without
a right answer are taken out, and the opponents they leave are paired with each other. Everyone
solved the same puzzle on their own timer, so those duels are as good as any, and nobody gets
free points from another school's bad network.
"""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import delete, insert, select

from puzzleswiss.messages import N_, UserError
from puzzleswiss.models.attempt import Attempt
from puzzleswiss.models.base import db, writing
from puzzleswiss.models.contest import Contest
from puzzleswiss.models.final import Excusal, School
from puzzleswiss.models.play import SEAT_AND_ATTEMPT, Round, Seat
from puzzleswiss.rules.pairing import pair_closest
from puzzleswiss.services.contests import seeding
from puzzleswiss.services.contests.changes import Act, changing, log
from puzzleswiss.services.contests.state import ContestState, RoundInfo, load_state, tables_of
from puzzleswiss.services.finals import finals, schools

TOO_LATE = N_("It is too late to change round %(number)d.")


class DivisionRound(NamedTuple):
    """Divisions need not be in the same round, so each is named."""

    contest_id: int
    number: int


def coming_number(state: ContestState, now: int) -> int | None:
    """The first round that has not opened, if there will be one."""
    if state.latest is None:
        return 1
    number = state.latest.number + (state.phase(now) != "waiting")
    return number if state.contest.finished_at is None and number <= state.contest.rounds else None


def opened_number(state: ContestState, now: int) -> int | None:
    """The round in play or, in a break, the one just played."""
    round_ = state.latest_opened(now)
    is_over = state.contest.finished_at is not None
    return None if round_ is None or round_.is_void or is_over else round_.number


def in_force(
    final_id: int, divisions: Sequence[ContestState], now: int
) -> dict[int, list[DivisionRound]]:
    """By school, the excusals that can still be undone."""
    found = {
        (player.school_id, DivisionRound(state.contest.id, number))
        for state in divisions
        if (number := coming_number(state, now))
        for player in state.players.values()
        if player.excused_round == number and player.school_id is not None
    }
    taken_out = db.session.execute(
        select(Excusal.school_id, Round.contest_id, Round.number)
        .join(Round)
        .join(School)
        .where(School.final_id == final_id, Round.is_void.is_(False))
    )
    found |= {(school_id, DivisionRound(*round_)) for school_id, *round_ in taken_out}
    by_school: dict[int, list[DivisionRound]] = {}
    for school_id, round_ in sorted(found):
        by_school.setdefault(school_id, []).append(round_)
    return by_school


def set_excused(
    school: School, rounds: Sequence[DivisionRound], is_excused: bool, act: Act
) -> None:
    with writing():
        own_divisions = finals.division_ids(school.final_id)
        for contest_id, number in sorted(set(rounds)):
            if contest_id not in own_divisions:
                continue
            with changing(contest_id, act.now) as contest:
                change = _excuse if is_excused else _undo
                if change(contest, school, number, act.now):
                    action = "excuse_school" if is_excused else "unexcuse_school"
                    log(contest, act, action, number, school=school.name)
                    seeding.pair_again_if_unopened(contest, act.now)


def _excuse(contest: Contest, school: School, number: int, now: int) -> bool:
    state = load_state(contest.id)
    round_ = _round_numbered(state, number)
    if number == coming_number(state, now) and not (round_ and round_.is_replay):
        return _set_round_off(contest, school, number, number)
    # A replay keeps its pairs, so it is treated as if it had opened.
    if round_ is None or not (round_ is state.latest or number == opened_number(state, now)):
        raise UserError(TOO_LATE, number=number)
    return _take_out(state, round_, school)


def _undo(contest: Contest, school: School, number: int, now: int) -> bool:
    state = load_state(contest.id)
    round_ = _round_numbered(state, number)
    if round_ and (excusal := _excusals(round_).get(school.id)):
        seats = [seat for seat in excusal.seats if seat["player_id"] in state.players]
        if seats:
            db.session.execute(insert(Seat), seats)
        _mend_pairs(state, round_, excusal.drawn)
        db.session.delete(excusal)
        return True
    was_off = _set_round_off(contest, school, number, None)
    if was_off and number != coming_number(state, now):
        raise UserError(TOO_LATE, number=number)
    return was_off


def _set_round_off(contest: Contest, school: School, number: int, wanted: int | None) -> bool:
    changed = [
        player
        for player in schools.players_of(school, contest.id)
        if (player.excused_round == number) != (wanted == number)
    ]
    for player in changed:
        player.excused_round = wanted
    return bool(changed)


def _take_out(state: ContestState, round_: RoundInfo, school: School) -> bool:
    earlier = _excusals(round_)
    own = {player.id for player in state.players.values() if player.school_id == school.id}
    unsolved = select(Seat.__table__).filter_by(round_id=round_.id)
    unsolved = unsolved.join(Attempt, SEAT_AND_ATTEMPT).where(Attempt.solve_ms.is_(None))
    seats = [row._asdict() for row in db.session.execute(unsolved) if row.player_id in own]
    if not seats or school.id in earlier:
        return False
    db.session.execute(delete(Seat).where(Seat.id.in_([seat.pop("id") for seat in seats])))
    tables = [list(table) for table in round_.tables]
    drawn = next((excusal.drawn for excusal in earlier.values()), tables)
    db.session.add(Excusal(round_id=round_.id, school_id=school.id, seats=seats, drawn=drawn))
    _mend_pairs(state, round_, drawn)
    return True


def _mend_pairs(state: ContestState, round_: RoundInfo, drawn: list[list[int]]) -> None:
    """Keep each drawn pair that is whole, and pair the rest among themselves."""
    in_round = select(Seat).filter_by(round_id=round_.id).order_by(Seat.seed)
    seats = {seat.player_id: seat for seat in db.session.scalars(in_round)}
    whole = [table for table in drawn if len(table) == 2 and all(each in seats for each in table)]
    paired = {player_id for table in whole for player_id in table}
    others = [each for each in state.counted_rounds if each is not round_]
    apart = state.contest.keeps_schools_apart
    rest = pair_closest(
        [player_id for player_id in seats if player_id not in paired],
        [pair for other in others for pair in other.pairs],
        [other.bye for other in others if other.bye is not None],
        groups={each: state.players[each].school_id for each in seats} if apart else None,
    )
    for pair_number, table in enumerate(tables_of([*whole, *rest.pairs], rest.bye), start=1):
        for player_id in table:
            seats[player_id].pair_number = pair_number


def _excusals(round_: RoundInfo) -> dict[int, Excusal]:
    found = db.session.scalars(select(Excusal).filter_by(round_id=round_.id))
    return {excusal.school_id: excusal for excusal in found}


def _round_numbered(state: ContestState, number: int) -> RoundInfo | None:
    return next((each for each in state.rounds if each.number == number and not each.is_void), None)
