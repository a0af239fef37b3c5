"""Seeded random tournaments, and Gacrux as an independent judge of them."""

import io
import sys
from contextlib import redirect_stdout
from unittest.mock import patch

from puzzleswiss.fide import Card, NoLegalPairingError, Player, Result, Tournament, write_trf

PLAYED = [Result.WHITE_WINS, Result.BLACK_WINS, Result.DRAW]
FORFEITS = [Result.WHITE_WINS_BY_FORFEIT, Result.BLACK_WINS_BY_FORFEIT, Result.BOTH_FORFEIT]
BYES = [Result.ABSENT, Result.HALF_BYE, Result.FULL_BYE]


def field(size):
    return [Player(n, f"Player {n}", 2600 - n) for n in range(1, size + 1)]


def play(tournament, random, mishaps=0.06):
    """Play to the end or a dead end. Yield each round's cards before they are stored."""
    for round in range(tournament.next_round, tournament.rounds + 1):
        for player in tournament.present(round)[2:]:
            if random.random() < mishaps:
                tournament.collect([Card(round, player, result=random.choice(BYES))])
        try:
            cards = tournament.pair()
        except NoLegalPairingError:
            return
        yield cards
        for card in cards:
            results = FORFEITS if random.random() < mishaps else PLAYED
            tournament.collect([card.with_result(card.result or random.choice(results))])


def finished(size, rounds, random, **options):
    tournament = Tournament(field(size), rounds, **options)
    list(play(tournament, random))
    return tournament


def ask_gacrux(checker, tournament, folder, *arguments):
    """Run one of its commands in this process on our TRF. Return the words of each line."""
    path = folder / "event.trf"
    path.write_bytes(write_trf(tournament).encode())
    command = ["gacrux", "-i", str(path), "-b", "utf-8", "-d", "T", *arguments]
    with patch.object(sys, "argv", command), redirect_stdout(output := io.StringIO()):
        checker().common_main()
    return [line.split() for line in output.getvalue().splitlines() if line.strip()][1:]
