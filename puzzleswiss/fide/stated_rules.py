"""The rules that a TRF file asks for, and which of them cannot be followed."""

import re

from puzzleswiss.fide.tiebreaks import DEFAULT_TIEBREAKS, Tiebreak
from puzzleswiss.fide.tournament import Tournament
from puzzleswiss.messages import N_, Message

#: Record 192 holds a code. Older programs have only 092, which is free text.
DUTCH_CODE = re.compile(r"DUTCH(?!_2017)", re.IGNORECASE)
OTHER_TYPE = re.compile(
    r"robin|berger|all.play|rundenturnier|rutsch|toutes.rondes|todos contra|кругов|колов|\brr\b"
    r"|dubov|burstein|\blim\b|monrad|keizer|mcmahon|amalfi|double|schiller|scheveningen"
    r"|knock|\bk\.?o\b|arena",
    re.IGNORECASE,
)
KNOWN = {tiebreak.value: tiebreak for tiebreak in Tiebreak}


def stated_tiebreaks(tournament: Tournament) -> list[Tiebreak]:
    """Those that its file lists and that are supported, or else the usual ones."""
    return [KNOWN[code] for code in _codes(tournament) if code in KNOWN] or [*DEFAULT_TIEBREAKS]


def system_caveats(tournament: Tournament) -> list[Message]:
    """How the file asks to be paired, if not as individuals by the Dutch system."""
    found = []
    system, kind = tournament.details.get("system"), tournament.details.get("type", "")
    if not DUTCH_CODE.search(system) if system else OTHER_TYPE.search(kind):
        words = N_(
            "The file asks for “%(system)s”, which is not supported. Here rounds are paired by "
            "the Dutch system, and ranked as a Swiss tournament."
        )
        found.append(Message(words, system=(system or kind)[:60]))
    if "teams" in tournament.details:
        found.append(Message(N_("The file’s teams are left out. Everyone plays for themselves.")))
    return found


def tiebreak_caveats(tournament: Tournament, used: list[Tiebreak]) -> list[Message]:
    found = []
    if unknown := [code for code in _codes(tournament) if code not in KNOWN]:
        words = N_("Tiebreaks that are not supported, and are left out: %(codes)s.")
        found.append(Message(words, codes=", ".join(unknown)[:200]))
    if Tiebreak.AVERAGE_RATING in used and not all(p.rating for p in tournament.players):
        found.append(Message(N_("ARO decides nothing, since not every player has a rating.")))
    return found


def _codes(tournament: Tournament) -> list[str]:
    listed = tournament.details.get("tiebreaks", "").upper().replace("-", "/")
    return [code for code in dict.fromkeys(re.findall(r"[^\s,;]+", listed)) if code != "PTS"]
