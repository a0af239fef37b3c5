"""Which parts of the play page a browser must replace, and how often it should ask."""

from collections.abc import Hashable
from functools import lru_cache
from typing import NamedTuple

from puzzleswiss.services.attempts.work import has_slots
from puzzleswiss.services.contests.situation import Situation
from puzzleswiss.web.polling import digest

USUAL_PACE_MS = 2000
SLOWEST_PACE_MS = 10_000
#: Keeps a large contest to about 125 polls a second.
PACE_MS_PER_PLAYER = 8
#: Keeps all of a server's contests together to about 250 polls a second.
PACE_MS_PER_ONLINE_PLAYER = 4

_digest = lru_cache(maxsize=4096)(digest)


class Seen(NamedTuple):
    """Fingerprints of the page's three parts. Each is replaced only when its own changes."""

    stage: str
    bar: str
    feedback: str

    def __str__(self) -> str:
        return ".".join(self)

    @classmethod
    def parse(cls, text: str) -> "Seen":
        return cls(*[*text.split("."), "", ""][:3])

    @classmethod
    def of(cls, situation: Situation) -> "Seen":
        state, stage, round_ = situation.state, situation.stage, situation.round
        contest, player = state.contest, situation.player
        shown: Hashable
        if stage == "solving" and round_ and not has_slots(round_.genre):
            shown = situation.progress.entries  # another device may have moved
        elif stage in (
            "solving",
            "done",
        ):  # a grid in use goes only with its stage
            shown = None
        elif stage == "lobby":  # every join raises the revision, but changes only the bar
            shown = (player.shown_name, contest.round_ms, repr(contest.puzzle_plan))
        else:
            shown = (contest.revision, situation.progress.verdict)
        return cls(
            stage=_digest(player.id, stage, round_ and round_.id, shown),
            bar=f"{contest.revision}{situation.race or ''}",
            feedback=str(situation.progress.checks or 0),
        )


def pace_ms(situation: Situation) -> int:
    state, stage = situation.state, situation.stage
    if stage == "finished":  # only a correction or an added round is still to come
        return SLOWEST_PACE_MS
    pace = USUAL_PACE_MS * (2 if stage == "solving" else 1)
    for_server = PACE_MS_PER_ONLINE_PLAYER * situation.crowd
    pace = min(SLOWEST_PACE_MS, max(pace, PACE_MS_PER_PLAYER * len(state.players), for_server))
    if stage == "time_up":  # the result is a moment away
        pace //= 2
    pace = min(pace, max(250, int(state.contest.round_ms) // 8))
    # Each player has a pace of their own, so that a class drifts out of step.
    return pace + pace * (situation.player.id * 7 % 20) // 100


def spread_ms(situation: Situation) -> int:
    """The time over which pages ask for news when their countdowns reach zero together."""
    pace = pace_ms(situation)
    if situation.stage not in ("ready", "solving", "done"):
        return pace // 4
    # A result can wait a little, and each brings a table to draw.
    return max(pace // 4, min(pace, PACE_MS_PER_PLAYER * situation.crowd))
