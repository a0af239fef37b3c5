"""Writing a Tournament Report File that both older and 2026 programs read."""

import unicodedata
from collections.abc import Iterator, Sequence

from puzzleswiss.fide import trf_layout as layout
from puzzleswiss.fide.cards import AWAY, Card, Colour, Entry, Outcome, PlayerId, Points
from puzzleswiss.fide.errors import TournamentError
from puzzleswiss.fide.ranking import Standing, standings
from puzzleswiss.fide.stated_rules import stated_tiebreaks
from puzzleswiss.fide.tiebreaks import Tiebreak
from puzzleswiss.fide.tournament import Tournament
from puzzleswiss.messages import Nn_

_CODES = {outcome: code for code, outcome in (layout.GAME_CODES | layout.BYE_CODES).items()}
_CODES |= dict.fromkeys(AWAY, "Z")
_UNRATED_CODES = _CODES | {outcome: code for code, outcome in layout.UNRATED_CODES.items()}


def write_trf(tournament: Tournament, tiebreaks: Sequence[Tiebreak] | None = None) -> str:
    """The file's text, to be saved as UTF-8. Start numbers are the pairing numbers."""
    if tournament.size > layout.MAX_PLAYERS:
        raise TournamentError(
            Nn_(
                "A TRF file holds at most %(num)d player.",
                "A TRF file holds at most %(num)d players.",
            ),
            num=layout.MAX_PLAYERS,
        )
    numbers, paired = tournament.pairing_numbers, tournament.rounds_paired
    tiebreaks = stated_tiebreaks(tournament) if tiebreaks is None else tiebreaks
    details = {"name": "Tournament"} | tournament.details | {"tiebreaks": ",".join(tiebreaks)}
    lines = [
        f"{code} {_one_line(details[key])}"
        for code, key in layout.DETAILS.items()
        if details.get(key)
    ]
    lines.append(f"062 {tournament.size}")
    lines.append(f"072 {sum(bool(player.rating) for player in tournament.players)}")
    lines += _rules(tournament)

    last = tournament.rounds or max([paired, *(card.round for card in tournament.cards)])
    entries = tournament.entries(last)
    for row in sorted(standings(tournament, tiebreaks, paired), key=lambda row: row.number):
        player = row.player.id
        shown = entries[player][: paired + 1]
        cells = [_cell(entry, tournament.card(entry.round, player), numbers) for entry in shown]
        # Gacrux insists that the total includes a bye in the coming round.
        total = sum(entry.tenths for entry in shown) / 10
        lines.append("  ".join([_player_columns(row, total), *cells]).rstrip())
    # A cell can only say who misses the coming round. Later ones need a record of their own.
    lines += [
        f"240 {_CODES[entry.outcome]} {entry.round:3d} {numbers[player]:4d}"
        for player, row in entries.items()
        for entry in row[paired + 1 :]
        if entry.outcome is not Outcome.PENDING
    ]
    return "".join(f"{line}\r\n" for line in lines)


def _rules(tournament: Tournament) -> Iterator[str]:
    numbers = tournament.pairing_numbers
    if tournament.rounds:
        yield f"XXR {tournament.rounds}"
        yield f"142 {tournament.rounds}"
    yield "XXC white1" if tournament.initial_colour is Colour.WHITE else "XXC black1"
    yield f"152 {tournament.initial_colour.upper()}"
    yield from _point_values(tournament.points)
    for group in tournament.forbidden:
        players = " ".join(f"{numbers[player]:4d}" for player in group.players)
        last = min(group.last_round, tournament.rounds or group.last_round)
        yield f"260 {group.first_round:3d} {last:3d} {players}"
    for player, bonuses in tournament.acceleration.items():
        for round, bonus in enumerate(bonuses, 1):
            if bonus:
                number = numbers[player]
                yield f"250      {bonus:4.1f} {round:3d} {round:3d} {number:4d} {number:4d}"


def _point_values(points: Points) -> Iterator[str]:
    worth = points.in_tenths()
    if worth == Points().in_tenths():
        return
    value = {outcome.value: amount / 10 for outcome, amount in worth.items()}
    stated = {"W": "win", "D": "draw", "L": "loss", "A": "absent", "P": "bye"}
    yield "162  " + "    ".join(f"{code}{value[field]:4.1f}" for code, field in stated.items())
    implied = Points(**{field: value[field] for field in stated.values()})
    if worth != implied._replace(forfeit_loss=points.absent).in_tenths():
        yield "XXS " + " ".join(f"{code}={value[f]:.1f}" for code, f in layout.XXS_CODES.items())


def _player_columns(row: Standing, total: float) -> str:
    columns = list(f"001 {row.number:4d}".ljust(layout.POINTS.start))
    for field, at in layout.TEXT_FIELDS.items():
        text, width = _one_line(getattr(row.player, field)), at.stop - at.start
        columns[at] = text[:width].ljust(width) if field == "name" else text[:width].rjust(width)
    if row.player.rating:
        columns[layout.RATING] = f"{min(max(row.player.rating, 0), 9999):4d}"
    points = f"{total:4.1f}" if total < 100 else "    "  # no room; readers add it up
    return f"{''.join(columns)}{points} {row.place:4d}"


def _cell(entry: Entry, card: Card | None, numbers: dict[PlayerId, int]) -> str:
    code = (_UNRATED_CODES if card and not card.rated else _CODES)[entry.outcome]
    if entry.opponent is not None:
        return f"{numbers[entry.opponent]:4d} {entry.colour or '-'} {code}"
    return " " * 8 if entry.outcome is Outcome.PENDING else f"0000 - {code}"


def _one_line(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())
