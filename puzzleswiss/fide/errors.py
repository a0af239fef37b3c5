"""What can go wrong. Each error has a translatable ``message``."""

from puzzleswiss.messages import N_, Message, UserError


class TournamentError(UserError):
    """The facts given do not make a tournament, or it cannot do what was asked."""


class MissingResultError(TournamentError):
    """A game has no result, or a player has no card in a past round."""


class PairedTwiceError(TournamentError):
    """A player is on two cards of one round."""


class NoLegalPairingError(TournamentError):
    """Every way to pair the round breaks an absolute rule."""


class TrfError(TournamentError):
    """A TRF file is faulty. ``line`` counts from 1."""

    def __init__(self, line: int, cause: Message) -> None:
        super().__init__(N_("Line %(line)d: %(cause)s"), line=line, cause=cause)
        self.line = line
