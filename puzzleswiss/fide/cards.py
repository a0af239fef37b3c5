"""The plain facts of a tournament: players, cards and what each result is worth."""

import unicodedata
from enum import Enum, StrEnum
from typing import Any, NamedTuple

from puzzleswiss.fide.errors import TournamentError
from puzzleswiss.messages import N_

# Any hashable value but None: a database key, a name or a start number.
PlayerId = Any

MAX_ROUNDS = 99
TITLES = ("GM", "IM", "WGM", "FM", "WIM", "CM", "WFM", "WCM")
_OLD_TITLES = {"G": "GM", "M": "IM", "I": "IM", "WG": "WGM", "F": "FM", "C": "CM"}
_OLD_TITLES |= {"WM": "WIM", "WI": "WIM", "WF": "WFM", "WC": "WCM"}


class Colour(StrEnum):
    """The two roles in a game. ``Tournament.roles`` gives them their names."""

    WHITE = "w"
    BLACK = "b"

    @property
    def opposite(self) -> "Colour":
        return Colour.BLACK if self is Colour.WHITE else Colour.WHITE


class Float(StrEnum):
    """Whether a round set a player against a lower score (down) or a higher one (up)."""

    NONE = "none"
    DOWN = "down"
    UP = "up"


class Outcome(Enum):
    """What one round held for one player."""

    WIN = "win"
    DRAW = "draw"
    LOSS = "loss"
    FORFEIT_WIN = "forfeit_win"
    FORFEIT_LOSS = "forfeit_loss"
    BYE = "bye"
    FULL_BYE = "full_bye"
    HALF_BYE = "half_bye"
    ABSENT = "absent"
    NOT_ENTERED = "not_entered"
    WITHDRAWN = "withdrawn"
    PENDING = "pending"


PLAYED = (Outcome.WIN, Outcome.DRAW, Outcome.LOSS)
AWAY = (Outcome.ABSENT, Outcome.NOT_ENTERED, Outcome.WITHDRAWN)


class Result(StrEnum):
    """What is written on a card. The values are stable, so they can be stored."""

    WHITE_WINS = "1-0"
    DRAW = "1/2-1/2"
    BLACK_WINS = "0-1"
    WHITE_WINS_BY_FORFEIT = "+-"
    BLACK_WINS_BY_FORFEIT = "-+"
    BOTH_FORFEIT = "--"
    # An arbiter's penalties, after a game that was played.
    BOTH_LOSE = "0-0"
    ONLY_WHITE_DRAWS = "1/2-0"
    ONLY_BLACK_DRAWS = "0-1/2"
    # Cards with one player. BYE is the one that the pairing hands out.
    BYE = "bye"
    FULL_BYE = "full-bye"
    HALF_BYE = "half-bye"
    ABSENT = "absent"


# White's outcome, then Black's if the result takes two players.
OUTCOMES: dict[Result | None, tuple[Outcome, ...]] = {
    Result.WHITE_WINS: (Outcome.WIN, Outcome.LOSS),
    Result.DRAW: (Outcome.DRAW, Outcome.DRAW),
    Result.BLACK_WINS: (Outcome.LOSS, Outcome.WIN),
    Result.WHITE_WINS_BY_FORFEIT: (Outcome.FORFEIT_WIN, Outcome.FORFEIT_LOSS),
    Result.BLACK_WINS_BY_FORFEIT: (Outcome.FORFEIT_LOSS, Outcome.FORFEIT_WIN),
    Result.BOTH_FORFEIT: (Outcome.FORFEIT_LOSS, Outcome.FORFEIT_LOSS),
    Result.BOTH_LOSE: (Outcome.LOSS, Outcome.LOSS),
    Result.ONLY_WHITE_DRAWS: (Outcome.DRAW, Outcome.LOSS),
    Result.ONLY_BLACK_DRAWS: (Outcome.LOSS, Outcome.DRAW),
    Result.BYE: (Outcome.BYE,),
    Result.FULL_BYE: (Outcome.FULL_BYE,),
    Result.HALF_BYE: (Outcome.HALF_BYE,),
    Result.ABSENT: (Outcome.ABSENT,),
    None: (Outcome.PENDING, Outcome.PENDING),
}


class Player(NamedTuple):
    """An entrant. A late entry has a later ``first_round``; a withdrawal has a ``last_round``."""

    id: PlayerId
    name: str = ""
    rating: int | None = None
    title: str = ""
    first_round: int = 1
    last_round: int | None = None
    sex: str = ""
    federation: str = ""
    fide_id: str = ""
    birth_date: str = ""

    @property
    def label(self) -> str:
        return self.name or str(self.id)


class Card(NamedTuple):
    """A game, or with ``black`` left out a bye or absence. A game to come has no result."""

    round: int
    white: PlayerId
    black: PlayerId = None
    result: Result | None = None
    rated: bool = True
    coloured: bool = True  # False for a forfeit that was recorded without colours
    floats: tuple[Float, ...] = ()  # as stated by a pairing table; otherwise they are derived

    @property
    def players(self) -> tuple[PlayerId, ...]:
        return (self.white,) if self.black is None else (self.white, self.black)

    @property
    def is_paired(self) -> bool:
        """Whether the card came out of a pairing, rather than being arranged before it."""
        return self.black is not None or self.result is Result.BYE

    def with_result(self, result: Result | str | None) -> "Card":
        return self._replace(result=None if result is None else Result(result))


class Points(NamedTuple):
    """What each outcome is worth, to one decimal. None means as a win, or a draw for a half bye."""

    win: float = 1
    draw: float = 0.5
    loss: float = 0
    bye: float | None = None
    forfeit_win: float | None = None
    forfeit_loss: float = 0
    full_bye: float | None = None
    half_bye: float | None = None
    absent: float = 0

    def in_tenths(self) -> dict[Outcome, int]:
        worth = {Outcome.PENDING: 0}
        for name, value in self._asdict().items():
            usual = self.draw if name == "half_bye" else self.win
            worth[Outcome(name)] = tenths(usual if value is None else value)
        return worth | dict.fromkeys(AWAY, worth[Outcome.ABSENT])


class Entry(NamedTuple):
    """One round from one player's side: a cell of the cross table."""

    round: int
    outcome: Outcome
    tenths: int
    opponent: PlayerId = None
    colour: Colour | None = None
    stated_float: Float | None = None

    @property
    def points(self) -> float:
        return self.tenths / 10

    @property
    def played(self) -> bool:
        return self.outcome in PLAYED


class Forbidden(NamedTuple):
    """Players of whom no two may meet in the given rounds."""

    players: tuple[PlayerId, ...]
    first_round: int = 1
    last_round: int = MAX_ROUNDS


def tenths(points: float) -> int:
    """Scores are added as whole tenths, so that equal scores compare equal."""
    if not 0 <= points < 100 or abs(points * 10 - round(points * 10)) > 1e-6:
        raise TournamentError(
            N_("Points must be from 0 to 99.9, with at most one decimal. %(points)s is not."),
            points=points,
        )
    return round(points * 10)


def format_points(points: float) -> str:
    """Write points as a chess player would: 3, 3½, ½ or 8¼."""
    whole, part = divmod(points, 1)
    fraction = {0.25: "¼", 0.5: "½", 0.75: "¾"}.get(part)
    return f"{int(whole) or ''}{fraction}" if fraction else f"{points:g}"


def ranking_key(player: Player) -> tuple[int, int, str]:
    """Sort by rating, then title, then name."""
    title = player.title.strip().upper()
    title = _OLD_TITLES.get(title, title)
    letters = unicodedata.normalize("NFKD", player.name.casefold())
    return (
        -(player.rating or 0),
        TITLES.index(title) if title in TITLES else len(TITLES),
        "".join(letter for letter in letters if not unicodedata.combining(letter)),
    )
