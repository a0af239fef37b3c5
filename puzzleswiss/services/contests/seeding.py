"""Making a round and seating its players. The caller holds the contest."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import delete, func, insert, select

from puzzleswiss.fide import ContestRound, pair_without_colours
from puzzleswiss.models.attempt import Attempt
from puzzleswiss.models.base import db
from puzzleswiss.models.contest import Contest
from puzzleswiss.models.final import Excusal
from puzzleswiss.models.play import Round, Seat
from puzzleswiss.rules.pairing import Pairing, pair_closest
from puzzleswiss.services.contests import puzzles
from puzzleswiss.services.contests.schedule import coming_round, latest_round
from puzzleswiss.services.contests.state import ContestState, load_state, tables_of


def add_round(contest: Contest, number: int, opens_ms: int, now: int) -> Round:
    previous = latest_round(contest.id)
    round_ = Round(
        contest_id=contest.id,
        sequence=previous.sequence + 1 if previous else 1,
        number=number,
        puzzle=puzzles.puzzle_for(contest, number),
        opens_ms=None if contest.is_held else opens_ms,
        length_ms=contest.round_ms,
        paired_at=now,
    )
    db.session.add(round_)
    db.session.flush()
    return round_


def seat_players(contest: Contest, round_: Round, now: int) -> None:
    """Pair the round from the table as it stands, in place of any earlier pairing."""
    for table in (Seat, Attempt):
        db.session.execute(delete(table).filter_by(round_id=round_.id))
    state = load_state(contest.id)
    away = select(Excusal.school_id).filter_by(contest_id=contest.id, round_number=round_.number)
    excused = set(db.session.scalars(away))
    here = {player.id for player in state.playing if player.school_id not in excused}
    ranked = [row.player for row in state.table if row.player in here]
    pairing = _pair(contest, state, ranked)
    round_.repeats = pairing.repeats
    add_seats(contest, state, round_, ranked, tables_of(pairing.pairs, pairing.bye))
    wait_for_players(contest, round_, now)


def wait_for_players(contest: Contest, coming: Round, now: int) -> None:
    """A division's round does not open without a pair. Once it has one, a whole break begins."""
    seated = db.session.scalar(select(func.count(Seat.id)).filter_by(round_id=coming.id)) or 0
    if contest.final_id and seated < 2 and not coming.is_replay:
        coming.opens_ms = None
    elif coming.opens_ms is None and not contest.is_held:
        coming.opens_ms = contest.timeline.reading(now) + contest.break_ms


def add_seats(
    contest: Contest,
    state: ContestState,
    round_: Round,
    ranked: Sequence[int],
    tables: Sequence[Sequence[int]],
) -> None:
    seeds = {player_id: seed for seed, player_id in enumerate(ranked)}
    dealt = puzzles.deal(contest, round_, tables)
    seats, attempts = [], []
    for index, table in enumerate(tables):
        puzzle_id, copies = dealt[index]
        for side, player_id in enumerate(table):
            who = {"round_id": round_.id, "player_id": player_id}
            percent = state.players[player_id].time_percent
            seats.append(
                who | {"seed": seeds[player_id], "pair_number": index + 1, "time_percent": percent}
            )
            attempts.append(who | {"puzzle_id": puzzle_id, "copy_number": copies[side]})
    if seats:
        db.session.execute(insert(Seat), seats)
        db.session.execute(insert(Attempt), attempts)


def pair_again_if_unopened(contest: Contest, now: int) -> None:
    """After a change to the field or the table, bring the coming round's pairing up to date."""
    round_ = coming_round(contest, now)
    if round_ is not None and not round_.is_replay:
        seat_players(contest, round_, now)


def _pair(contest: Contest, state: ContestState, ranked: list[int]) -> Pairing[int]:
    met = [pair for round_ in state.counted_rounds for pair in round_.pairs]
    had_bye = [round_.bye for round_ in state.counted_rounds if round_.bye is not None]
    schools = {
        player.id: player.school_id
        for player in state.players.values()
        if contest.keeps_schools_apart and player.school_id is not None
    }
    if contest.pairing_rule == "dutch":
        pairs, bye = _pair_dutch(state, ranked, schools)
        earlier = set(map(frozenset, met))
        repeats = sum(frozenset(pair) in earlier for pair in pairs) + (bye in had_bye)
        return Pairing(pairs, bye, repeats)
    return pair_closest(ranked, met, had_bye, groups=schools or None)


def _pair_dutch(
    state: ContestState, ranked: list[int], schools: dict[int, int]
) -> tuple[list[tuple[Any, Any]], Any]:
    past = [
        ContestRound(
            round_.pairs,
            {player_id: game.points for player_id, game in round_.result.games.items()},
            round_.bye,
        )
        for round_ in state.counted_rounds
    ]
    drawn = sorted(state.positions, key=lambda player_id: state.players[player_id].draw)
    return pair_without_colours(drawn, past, ranked, schools)
