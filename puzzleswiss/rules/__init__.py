"""The rules of a contest: rounds, pairing, points and the table. See docs/rules.md."""

from puzzleswiss.rules.pairing import Pairing, pair_closest
from puzzleswiss.rules.record import standings_from_record
from puzzleswiss.rules.rounds import automatic_rounds

__all__ = ["Pairing", "automatic_rounds", "pair_closest", "standings_from_record"]
