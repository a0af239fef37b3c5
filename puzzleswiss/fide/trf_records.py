"""Reading the lines of a TRF file one at a time, before they are checked against each other."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any, NamedTuple

from puzzleswiss.fide import trf_layout as layout
from puzzleswiss.fide.cards import MAX_ROUNDS, Colour, Forbidden, Outcome, Player, tenths
from puzzleswiss.fide.errors import TournamentError, TrfError
from puzzleswiss.messages import N_, Nn_

_GAME_CODES = layout.GAME_CODES | layout.UNRATED_CODES | {"½": Outcome.DRAW}
# Programs from before 2016 write a bye as a game against nobody.
_BYE_CODES = layout.BYE_CODES | {"+": Outcome.BYE, "1": Outcome.FULL_BYE, "=": Outcome.HALF_BYE}
_BYE_CODES |= dict.fromkeys("-0 ", Outcome.ABSENT)
_COLOURS = {"w": Colour.WHITE, "b": Colour.BLACK, "-": None, " ": None}
_POINT_CODES = {code: (field,) for code, field in layout.XXS_CODES.items()} | {
    "W": ("win",),
    "D": ("draw",),
    "L": ("loss",),
    "Z": ("absent", "forfeit_loss"),
    "A": ("absent", "forfeit_loss"),
    "P": ("bye",),
    "F": ("full_bye",),
    "H": ("half_bye",),
    "X": (),  # the worth of an unknown result, which is never paired on
    "BBW": ("win",),
    "BBD": ("draw",),
    "BBL": ("loss",),
    "BBZ": ("absent",),
    "BBF": ("forfeit_loss",),
    "BBU": ("bye",),
}


class Cell(NamedTuple):
    outcome: Outcome
    opponent: int | None = None
    colour: Colour | None = None
    rated: bool = True


class Row(NamedTuple):
    line: int
    player: Player
    points: float | None
    cells: dict[int, Cell]  # by round; blank ones are left out


class Records:
    """What the lines of a file say. Players are named by start number."""

    def __init__(self, lines: Iterable[str]) -> None:
        self.rows: dict[int, Row] = {}
        self.details: dict[str, str] = {}
        self.rounds: int | None = None
        self.initial_colour: Colour | None = None
        self.in_file_order = False
        self.points: dict[str, float] = {}
        self.points_line = 1
        self._abnormal: dict[str, float] = {}
        self.forbidden: list[Forbidden] = []
        self.virtual: dict[int, dict[int, float]] = {}
        self.byes: list[tuple[int, int | None, int, Outcome]] = []  # line, round, player, kind
        self.mentions: dict[int, int] = {}  # the first line, other than its own, to name a player
        for self.line, text in enumerate(lines, 1):
            try:
                self._read(text.strip())
            except TournamentError as error:
                raise TrfError(self.line, error.message) from None
        self.points |= self._abnormal  # these are exceptions to 162, wherever they stand

    def _read(self, text: str) -> None:
        code, value = text[:3].upper(), text[3:].strip()
        if code == "001":
            self._player(text)
        elif code in layout.DETAILS:
            key = layout.DETAILS[code]
            if value:
                self.details[key] = (
                    f"{self.details[key]}; {value}" if key in self.details else value
                )
        elif code in ("013", "310"):
            self.details["teams"] = "listed"
        elif code == "212":
            self.details["tiebreaks"] = value
        elif code in ("XXR", "142"):
            self.rounds = _whole(value, 0, MAX_ROUNDS) or None
        elif code in ("XXC", "152"):
            self._options(value)
        elif code in ("XXS", "162", "BBW", "BBD", "BBL", "BBZ", "BBF", "BBU"):
            self._point_values(text if code.startswith("BB") else value)
        elif code == "XXP":
            self.forbidden.append(Forbidden(self._players(value)))
        elif code == "260":
            self.forbidden.append(Forbidden(self._players(text[11:]), *_span(text[4:11])))
        elif code == "XXZ":
            self.byes += [(self.line, None, p, Outcome.ABSENT) for p in self._players(value)]
        elif code == "240":
            self._requested_byes(value)
        elif code in ("XXA", "250"):
            self._acceleration(code, text)
        elif code == "299":
            self._abnormal_points(text)
        elif not (code.isalpha() or text.startswith("#")) and _is_like_a_player(text):
            # Other unknown records are skipped, but skipping this one would lose a player.
            raise TournamentError(
                N_("This looks like a player, but it starts with “%(code)s” instead of 001."),
                code=code,
            )

    def _player(self, text: str) -> None:
        if "\t" in text:
            raise TournamentError(N_("A player’s line must be laid out with spaces, not tabs."))
        text = _realigned(text)
        number = _whole(text[3:9], 1, layout.MAX_PLAYERS)
        if number in self.rows:
            raise TournamentError(N_("Start number %(number)d is used twice."), number=number)
        fields: dict[str, Any] = {k: text[at].strip() for k, at in layout.TEXT_FIELDS.items()}
        rating = _whole(text[layout.RATING].strip() or "0", 0, 9999) or None
        points = text[layout.POINTS].strip()
        cells = {}
        for round, start in enumerate(range(layout.FIRST_CELL, len(text), layout.CELL_WIDTH), 1):
            if round > MAX_ROUNDS:
                raise TournamentError(
                    Nn_("There is more than %(num)d round.", "There are more than %(num)d rounds."),
                    num=MAX_ROUNDS,
                )
            if (cell := text[start : start + layout.CELL_WIDTH]).strip():
                cells[round] = _cell(cell.ljust(layout.CELL_WIDTH), round)
        player = Player(number, rating=rating, **fields)
        self.rows[number] = Row(self.line, player, _decimal(points) if points else None, cells)

    def _players(self, text: str) -> tuple[int, ...]:
        numbers = [_whole(word, 0, layout.MAX_PLAYERS) for word in text.split()]
        for number in filter(None, numbers):
            self.mentions.setdefault(number, self.line)
        return tuple(filter(None, numbers))

    def _options(self, value: str) -> None:
        for word in value.lower().split():
            if word == "rank":
                self.in_file_order = True
            elif word in ("white1", "black1", "white", "black", "w", "b"):
                self.initial_colour = Colour(word[0])
            else:
                raise TournamentError(N_("“%(text)s” is not a colour."), text=word[:20])

    def _point_values(self, text: str) -> None:
        self.points_line = self.line
        words = text.upper().replace("=", " ").split()
        given = dict(zip(words[::2], [*words[1::2], ""], strict=False))
        for code, value in given.items():
            if code not in _POINT_CODES:
                raise TournamentError(N_("“%(text)s” is not a kind of result."), text=code[:20])
            points = _worth(value)
            if code in ("WW", "WD", "WL") and _worth(given.get("B" + code[1], value)) != points:
                raise TournamentError(N_("A result must be worth the same with either colour."))
            self.points |= dict.fromkeys(_POINT_CODES[code], points)

    def _abnormal_points(self, text: str) -> None:
        """What a forfeit or a requested bye is worth. The match points are for teams."""
        field, points = layout.ABNORMAL_CODES.get(text[4:5].upper()), text[12:18].strip()
        names_a_round_or_player = text[18:].replace("0", "").strip()
        if field is None or not points or names_a_round_or_player:
            raise TournamentError(N_("Points that were adjusted by hand (299) cannot be read."))
        self._abnormal[field] = _worth(points)

    def _requested_byes(self, value: str) -> None:
        kind, round, players = [*value.upper().split(maxsplit=2), "", "", ""][:3]
        if kind not in layout.BYE_CODES:
            raise TournamentError(N_("“%(text)s” is not a kind of bye."), text=kind[:20])
        number = _whole(round, 1, MAX_ROUNDS)
        self.byes += [(self.line, number, p, _BYE_CODES[kind]) for p in self._players(players)]

    def _acceleration(self, code: str, text: str) -> None:
        if code == "XXA":
            values = [text[start : start + 5].strip() for start in range(8, len(text), 5)]
            bonus = {n: _worth(value) for n, value in enumerate(values[:MAX_ROUNDS], 1) if value}
            players: Iterable[int] = self._players(text[3:8])
        else:
            first, last = _span(text[14:21])
            bonus = dict.fromkeys(range(first, last + 1), _worth(text[9:13].strip() or text[4:8]))
            ends = self._players(text[21:31]) or (1, 0)
            players = range(ends[0], ends[-1] + 1)
        for player in players:
            self.virtual.setdefault(player, {}).update(bonus)


def _cell(text: str, round: int) -> Cell:
    digits, colour, code = text[:4].strip() or "0", text[5].lower(), text[7].upper()
    if digits.isdecimal() and colour in _COLOURS and not (text[4] + text[6] + text[8:]).strip():
        if int(digits) and code in _GAME_CODES:
            rated = code not in layout.UNRATED_CODES
            return Cell(_GAME_CODES[code], int(digits), _COLOURS[colour], rated)
        if not int(digits) and code in _BYE_CODES:
            return Cell(_BYE_CODES[code])
    raise TournamentError(
        N_("Round %(round)d reads “%(text)s”, which is not a result or is in the wrong columns."),
        round=round,
        text=text.strip(),
    )


def _is_like_a_player(text: str) -> bool:
    return bool(re.fullmatch(r".{3} +\d+ ", text[:9])) and _has_points(text)


def _has_points(text: str) -> bool:
    return bool(re.fullmatch(r" [ \d]\d[.,]\d ?", text[79:85]))


def _realigned(text: str) -> str:
    """Put right the columns after a name whose accents took up room of their own."""
    if text.isascii() or _has_points(text):
        return text
    if _has_points(composed := unicodedata.normalize("NFC", text)):
        return composed
    # Some programs pad names by bytes rather than by letters, which leaves the line short.
    end = layout.TEXT_FIELDS["name"].stop
    short = range(1, min(len(text.encode(errors="replace")) - len(text), 23) + 1)
    padded = (text[: end - n] + " " * n + text[end - n :] for n in short)
    return next(filter(_has_points, padded), text)


def _span(text: str) -> tuple[int, int]:
    """Two three-column round numbers. Left blank, they mean from the start and to the end."""
    first, last = (_whole(part.strip() or "0", 0, 999) for part in (text[:3], text[3:]))
    return first or 1, min(last or MAX_ROUNDS, MAX_ROUNDS)


def _whole(text: str, least: int, most: int) -> int:
    text = text.strip()
    if not (text.isdecimal() and len(text) < 9 and least <= int(text) <= most):
        raise TournamentError(
            N_("“%(text)s” should be a whole number from %(least)d to %(most)d."),
            text=text[:20],
            least=least,
            most=most,
        )
    return int(text)


def _decimal(text: str) -> float:
    digits = text.strip().replace(",", ".")
    if not digits.replace(".", "", 1).isdecimal():
        raise TournamentError(N_("“%(text)s” should be a number of points."), text=text[:20])
    return float(digits)


def _worth(text: str) -> float:
    return tenths(_decimal(text)) / 10
