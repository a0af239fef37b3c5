"""Which parts of the play page a browser must replace, and how often it should ask."""

from collections.abc import Hashable
from typing import NamedTuple

from puzzleswiss.rules.rounds import automatic_rounds
from puzzleswiss.services.attempts.work import has_slots
from puzzleswiss.services.contests.situation import Situation
from puzzleswiss.services.contests.state import CROWDED_LOBBY, ContestState
from puzzleswiss.web.formatting import clock_face
from puzzleswiss.web.polling import digest

USUAL_PACE_MS = 2000
SLOWEST_PACE_MS = 10_000
#: Keeps a large contest to about 125 polls a second.
PACE_MS_PER_PLAYER = 8
#: Keeps all of a server's contests together to about 250 polls a second.
PACE_MS_PER_ONLINE_PLAYER = 4

#: Between the answer to a held poll and the next poll.
GAP_MS = 700
FOR_EVER_MS = 10**9
#: Where in the WSGI environment the server asks for a stage in brief.
IN_BRIEF = "puzzleswiss.in_brief"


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
        elif stage in ("solving", "done"):  # a grid in use goes only with its stage
            shown = None
        elif stage == "lobby":  # a join changes only the bar
            lessons = min(likely_rounds(state), len(contest.puzzle_plan["genres"]))
            plan = repr(contest.puzzle_plan), state.chosen_genres.get(1)
            shown = (player.shown_name, contest.round_ms, plan, lessons)
        else:
            shown = (state.outline, player, situation.progress.verdict)
        return cls(
            stage=f"{stage_name(situation)}{digest(player.id, shown)}",
            bar=f"{state.outline}{situation.race or ''}",
            feedback=str(situation.progress.checks or 0),
        )


def likely_rounds(state: ContestState) -> int:
    """In the lobby: if all who are expected come, and at least a few."""
    return state.contest.rounds or automatic_rounds(max(3, len(state.players)))


def is_new_stage(situation: Situation, query: str) -> bool:
    """Whether the poll with this query comes from a page that shows another, even in brief."""
    name = stage_name(situation)
    if situation.stage == "waiting" and "." not in query:  # its countdown brings up Start
        return query != f"seen={brief_name(situation)}"
    # The situation may be a moment older than a page that has had its grid.
    later = [name.replace("ready", stage) for stage in ("solving", "done")]
    return not query.removeprefix("seen=").startswith((name, *later))


def brief_name(situation: Situation) -> str | None:
    """Of the version of this stage that is the same for all, if it has one."""
    stage, state, seat = situation.stage, situation.state, situation.seat
    if stage in ("paused", "finished") or (stage in ("waiting", "ready") and seat):
        percent = seat.time_percent if seat else ""  # extra time shows on the clock
        return f"{stage_name(situation)}{state.contest.id}-{state.outline}-{percent}"
    return None


def stage_name(situation: Situation) -> str:
    return f"{situation.stage}{situation.round.id if situation.round else ''}-"


def no_news(situation: Situation) -> tuple[str, list[tuple[str, str]]]:
    """The text and headers of the answer to a poll from a page that is up to date."""
    headers = [
        ("Content-Type", "text/plain; charset=utf-8"),
        ("Cache-Control", "no-store"),
        ("X-Content-Type-Options", "nosniff"),
    ]
    if situation.ms_left is not None:
        headers.append(("X-Ms-Left", str(situation.ms_left)))
    if situation.stage == "solving":  # so that the page learns of another device's work
        headers.append(("X-Version", str(situation.progress.version)))
    return clock_face(situation.ms_left), headers


def quiet_ms(situation: Situation) -> int:
    """For how long the page stays as it is, unless somebody does something."""
    stage, ms_left = situation.stage, situation.ms_left or FOR_EVER_MS
    if stage == "waiting":  # the page moves on by itself, and would have to hang up on its poll
        return ms_left - GAP_MS - situation.player.id * 37 % 1000
    if (until_decided := situation.ms_until_decided) is not None:
        return min(ms_left, until_decided + 50)
    return ms_left if stage in ("ready", "solving") else FOR_EVER_MS


def pace_ms(situation: Situation) -> int:
    state, stage = situation.state, situation.stage
    # After the end only a correction can come, and a crowded lobby's page is not drawn again.
    if stage == "finished" or (stage == "lobby" and len(state.playing) > CROWDED_LOBBY):
        return SLOWEST_PACE_MS
    pace = USUAL_PACE_MS * (2 if stage == "solving" else 1)
    for_server = PACE_MS_PER_ONLINE_PLAYER * situation.crowd
    pace = min(SLOWEST_PACE_MS, max(pace, PACE_MS_PER_PLAYER * len(state.players), for_server))
    if stage == "time_up":  # the result is a moment away
        pace //= 2
    pace = min(pace, max(250, int(state.contest.round_ms) // 8))
    # Each player has a pace of their own, so that a class drifts out of step.
    return pace + pace * (situation.player.id * 7 % 20) // 100


def hold_seconds(pace_ms: int) -> int:
    """A held poll misses no news, so a crowd's may last longer than the pace."""
    return max(pace_ms, 2 * (pace_ms - USUAL_PACE_MS)) // 1000


def spread_ms(situation: Situation) -> int:
    """The time over which pages ask for news when their countdowns reach zero together."""
    pace = pace_ms(situation)
    if situation.stage not in ("ready", "solving", "done"):
        return pace // 4
    # A result can wait a little, and each brings a table to draw.
    return max(pace // 4, min(pace, PACE_MS_PER_PLAYER * situation.crowd))
