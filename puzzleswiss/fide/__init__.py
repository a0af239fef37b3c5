"""FIDE Swiss tournaments: Dutch pairing, tiebreaks and TRF files. See docs/fide.md."""

from puzzleswiss.fide.cards import TITLES as TITLES
from puzzleswiss.fide.cards import (
    Card,
    Colour,
    Entry,
    Float,
    Forbidden,
    Outcome,
    Player,
    Points,
    Result,
)
from puzzleswiss.fide.cards import format_points as format_points
from puzzleswiss.fide.contest import ContestRound as ContestRound
from puzzleswiss.fide.contest import pair_without_colours as pair_without_colours
from puzzleswiss.fide.errors import (
    MissingResultError,
    NoLegalPairingError,
    PairedTwiceError,
    TournamentError,
    TrfError,
)
from puzzleswiss.fide.history import Strength
from puzzleswiss.fide.planning import too_many_rounds
from puzzleswiss.fide.ranking import Standing, standings
from puzzleswiss.fide.reasons import explain
from puzzleswiss.fide.replay import differences
from puzzleswiss.fide.tiebreaks import DEFAULT_TIEBREAKS, Tiebreak
from puzzleswiss.fide.tournament import Tournament
from puzzleswiss.fide.trf_reader import read_trf
from puzzleswiss.fide.trf_writer import write_trf

# The names imported "as" themselves are for the app, and are not promised.
__all__ = [
    "DEFAULT_TIEBREAKS",
    "Card",
    "Colour",
    "Entry",
    "Float",
    "Forbidden",
    "MissingResultError",
    "NoLegalPairingError",
    "Outcome",
    "PairedTwiceError",
    "Player",
    "Points",
    "Result",
    "Standing",
    "Strength",
    "Tiebreak",
    "Tournament",
    "TournamentError",
    "TrfError",
    "differences",
    "explain",
    "read_trf",
    "standings",
    "too_many_rounds",
    "write_trf",
]
