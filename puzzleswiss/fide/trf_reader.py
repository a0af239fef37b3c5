"""Reading a Tournament Report File: TRF16, its usual extensions and the 2026 records."""

import re
from collections.abc import Iterator
from itertools import accumulate, count

from puzzleswiss.decoding import decode, if_plain
from puzzleswiss.fide.cards import OUTCOMES, PLAYED, Card, Colour, Outcome, Player, Points
from puzzleswiss.fide.errors import TournamentError, TrfError
from puzzleswiss.fide.tournament import Tournament
from puzzleswiss.fide.trf_records import Cell, Records, Row
from puzzleswiss.messages import N_, Message

MAX_BYTES = 5_000_000
_RESULTS = {outcomes: result for result, outcomes in OUTCOMES.items()}
_ABSENT = Cell(Outcome.ABSENT)
# An individual event may list its players' clubs as teams (013, 310). Only matches have the others.
_TEAM_EVENT = re.compile(
    r"^ *(?:[01]92(?!.*individual).*(?:team|mannschaft|[eé]quip|команд)|(?:3[023]0|3[56]2) )",
    re.IGNORECASE | re.MULTILINE,
)
_INDIVIDUAL_EVENT = re.compile(r"^ *(?:192|092.*individual)", re.IGNORECASE | re.MULTILINE)


def read_trf(source: bytes | str, *, encoding: str | None = None) -> Tournament:
    """Read a file's content. Ids are the start numbers, and the players keep the file's order."""
    if len(source) > MAX_BYTES:
        raise TournamentError(N_("The file is larger than %(limit)d MB."), limit=MAX_BYTES // 10**6)
    text = source if isinstance(source, str) else decode(source, encoding or if_plain(source)).text
    text = text.replace("\ufeff", "").replace("\xa0", " ").replace("\x1a", "")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if _TEAM_EVENT.search(text) or ("\n310 " in text and not _INDIVIDUAL_EVENT.search(text)):
        raise TournamentError(N_("This is a team tournament. Only individual ones are supported."))
    records = Records(text.split("\n"))
    _check_numbers(records)
    rows = list(records.rows.values())
    if not records.in_file_order:
        rows.sort(key=lambda row: row.player.id)

    paired = _rounds_paired(rows)
    _add_requested_byes(records, paired)
    cards = [card for row in rows for card in _games(row, records)]
    players = []
    for row in rows:
        player = _with_stay(row, paired, records.rounds)
        players.append(player)
        cards += _byes(row, player, paired, records.rounds)
    try:
        tournament = Tournament(
            players,
            records.rounds,
            cards,
            points=Points(**records.points),
            initial_colour=records.initial_colour or _initial_colour(rows, paired),
            keep_order=True,
            forbidden=records.forbidden,
            acceleration=_acceleration(records, rows),
            details=records.details,
        )
    except TournamentError as error:  # all else has been checked line by line
        raise TrfError(records.points_line, error.message) from None
    _check_points(rows, tournament.points, paired)
    return tournament


def _fault(line: int, template: str, /, **values: object) -> TrfError:
    return TrfError(line, Message(template, **values))


def _took_part(cell: Cell) -> bool:
    return cell.opponent is not None or cell.outcome is Outcome.BYE


def _rounds_paired(rows: list[Row]) -> int:
    """A bye in a round that has no games, and that others are still to play, was given ahead."""
    cells = [(round, cell) for row in rows for round, cell in row.cells.items()]
    games = {round for round, cell in cells if cell.opponent}
    byes = {round for round, cell in cells if cell.outcome is Outcome.BYE}
    return max(games | {n for n in byes if all(n in row.cells for row in rows)}, default=0)


def _check_numbers(records: Records) -> None:
    if not records.rows:
        raise _fault(1, N_("This is not a TRF file: no line starts with 001, as a player’s does."))
    for expected, number in enumerate(sorted(records.rows), 1):
        if number != expected and not records.in_file_order:
            line = records.rows[number].line
            raise _fault(line, N_("Start number %(number)d is missing."), number=expected)
    for number, line in records.mentions.items():
        if number not in records.rows:
            raise _fault(line, N_("There is no player %(player)s."), player=number)
    for row in records.rows.values():
        last = max((n for n, cell in row.cells.items() if cell != _ABSENT), default=0)
        _check_round(row.line, last, records.rounds)


def _check_round(line: int, round: int, planned: int | None) -> None:
    if planned and round > planned:
        raise _fault(
            line,
            N_("There is a result for round %(round)d, but the last round is round %(last)d."),
            round=round,
            last=planned,
        )


def _add_requested_byes(records: Records, paired: int) -> None:
    for line, round, player, outcome in records.byes:
        _check_round(line, round or 0, records.rounds)
        round = round or paired + 1
        cells = records.rows[player].cells
        if cells.get(round, _ABSENT) == _ABSENT:
            cells[round] = Cell(outcome)
        elif _took_part(cells[round]):
            raise _fault(
                line,
                N_("Player %(player)d was paired in round %(round)d, so cannot miss it."),
                player=player,
                round=round,
            )


def _games(row: Row, records: Records) -> Iterator[Card]:
    """Check each game against the opponent's line, and yield those in which this one is White."""
    me = row.player.id
    for round, cell in row.cells.items():
        if cell.opponent is None:
            continue
        if cell.opponent not in records.rows:
            raise _fault(row.line, N_("There is no player %(player)s."), player=cell.opponent)
        other = records.rows[cell.opponent]
        reply = other.cells.get(round, _ABSENT)
        outcomes = (cell.outcome, reply.outcome)
        colourless = cell.colour is None and reply.colour is None and cell.outcome not in PLAYED
        if reply.opponent != me or other is row:
            cause = N_(
                "In round %(round)d, player %(player)d meets player %(other)d, but line "
                "%(line)d does not show the other side of that game."
            )
        elif not colourless and {cell.colour, reply.colour} != {Colour.WHITE, Colour.BLACK}:
            cause = N_(
                "In round %(round)d, players %(player)d and %(other)d (line %(line)d) need "
                "one colour each."
            )
        elif outcomes not in _RESULTS:
            cause = N_(
                "In round %(round)d, the results of players %(player)d and %(other)d "
                "(line %(line)d) do not fit together."
            )
        else:
            if cell.colour is Colour.WHITE or (colourless and me < cell.opponent):
                yield Card(round, me, cell.opponent, _RESULTS[outcomes], cell.rated, not colourless)
            continue
        raise _fault(row.line, cause, round=round, player=me, other=cell.opponent, line=other.line)


def _with_stay(row: Row, paired: int, planned: int | None) -> Player:
    """Absence from the start is a late entry; absence to the planned end is a withdrawal."""
    active = [round for round, cell in row.cells.items() if cell != _ABSENT]
    back = next(round for round in count(paired + 1) if row.cells.get(round) != _ABSENT)
    first, last = min([*active, back]), max(active, default=0)
    coming = range(paired + 1, (planned or 0) + 1)
    gone = planned and last < planned and all(round in row.cells for round in coming)
    if gone:
        return row.player._replace(first_round=first if active else 1, last_round=last)
    return row.player._replace(first_round=first)


def _byes(row: Row, player: Player, paired: int, planned: int | None) -> Iterator[Card]:
    last = max([paired, *row.cells]) if player.last_round is None else player.last_round
    for round in range(player.first_round, min(last, planned or last) + 1):
        cell = row.cells.get(round, _ABSENT if round <= paired else None)
        if cell and cell.opponent is None:
            yield Card(round, player.id, None, _RESULTS[cell.outcome,])


def _check_points(rows: list[Row], points: Points, paired: int) -> None:
    """Programs differ on how much they count of a round in play, and of rounds to come."""
    worth = points.in_tenths()
    pending = (n for r in rows for n, cell in r.cells.items() if cell.outcome is Outcome.PENDING)
    finished = min(pending, default=paired + 1) - 1
    for row in rows:
        cells = [row.cells.get(n, _ABSENT) for n in range(1, max([paired, *row.cells]) + 1)]
        after = [0, *accumulate(worth[cell.outcome] for cell in cells)]
        later_games = sum(worth[cell.outcome] for cell in cells[finished:] if cell.opponent)
        totals = [*after[finished:], after[finished] + later_games]
        if row.points is not None and round(row.points * 10) not in totals:
            raise _fault(
                row.line,
                N_("The points are given as %(given)s, but the results add up to %(sum)s."),
                given=row.points,
                sum=after[paired] / 10,
            )


def _initial_colour(rows: list[Row], paired: int) -> Colour:
    """Work the lot out from the first round that has colours."""
    seen: set[int] = set()
    for round in range(1, paired + 1):
        seen |= {row.player.id for row in rows if _took_part(row.cells.get(round, _ABSENT))}
        for number, row in enumerate((row for row in rows if row.player.id in seen), 1):
            if colour := row.cells.get(round, _ABSENT).colour:
                return colour if number % 2 else colour.opposite
    return Colour.WHITE


def _acceleration(records: Records, rows: list[Row]) -> dict[int, list[float]]:
    if records.virtual or not records.details.get("system", "").upper().endswith("_BAKU"):
        return {
            player: [bonus.get(round, 0) for round in range(1, max(bonus, default=0) + 1)]
            for player, bonus in records.virtual.items()
            if player in records.rows
        }
    # Baku: the top half, rounded up to an even number, for the first half of the rounds.
    points = Points(**records.points)
    rounds = ((records.rounds or 0) + 1) // 2
    bonuses = [points.win] * ((rounds + 1) // 2) + [points.draw] * (rounds // 2)
    return {row.player.id: bonuses for row in rows[: (len(rows) + 3) // 4 * 2]}
