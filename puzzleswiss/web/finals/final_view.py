"""What the pages of a final share: who may see a school, head counts and the school standings."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from flask import render_template
from flask_babel import gettext as _

from puzzleswiss.config import DAY_MS
from puzzleswiss.models.final import Final, School
from puzzleswiss.rules.schools import SchoolStanding, school_standings
from puzzleswiss.services import access
from puzzleswiss.services.contests import presence
from puzzleswiss.services.contests.state import ContestState, PlayerInfo
from puzzleswiss.services.errors import NotFound
from puzzleswiss.services.finals import excusals, finals, schools
from puzzleswiss.services.typed_text import name_key
from puzzleswiss.web.arrival import now
from puzzleswiss.web.contests.result_rows import Cell, result_rows
from puzzleswiss.web.identity import organiser
from puzzleswiss.web.refusals import flash_pupil_is_gone


class Entrant(NamedTuple):
    player: PlayerInfo
    division: ContestState


class Visit(NamedTuple):
    """An organiser acting for one school: its own teacher, or the host."""

    final: Final
    school: School
    is_host: bool

    @classmethod
    def to(cls, school_id: int, *, as_host: bool = False) -> "Visit":
        final, school = finals.school_for(organiser().id, school_id)
        is_host = access.allows(organiser().id, "run", final)
        if as_host and not is_host:
            raise NotFound
        return cls(final, school, is_host)

    def divisions(self) -> list[ContestState]:
        return finals.divisions(self.final.id)

    def entrants(self) -> list[Entrant]:
        """By division, then by name."""
        return [
            Entrant(player, state)
            for state in self.divisions()
            for player in sorted(
                (each for each in state.players.values() if each.school_id == self.school.id),
                key=lambda each: name_key(each.name),
            )
            if not player.is_erased
        ]

    def excuses(self) -> list[excusals.Excuse]:
        return excusals.by_school(self.divisions(), now()).get(self.school.id, [])

    def sees_table(self, division: ContestState) -> bool:
        return self.is_host or not division.contest.hides_table

    def page(self, template: str, **context: object) -> str:
        return render_template(template, visit=self, **self._asdict(), **context)


class SchoolTable(NamedTuple):
    """For the ``school_table`` macro."""

    divisions: Sequence[ContestState]
    rows: Sequence[SchoolStanding[int]]
    names: dict[int, str]


@contextmanager
def pupil_may_be_gone() -> Iterator[None]:
    """Another device may have taken them off the list."""
    try:
        yield
    except NotFound:
        flash_pupil_is_gone()


def own_final(final_id: int) -> Final:
    return finals.hosted(organiser().id, final_id)


def open_invitation(final: Final, school: School) -> dict[str, object] | None:
    """For the ``invitation_link`` macro."""
    token = schools.open_token(school, now())
    days = -((now() - (school.invitation_expires_at or 0)) // DAY_MS)
    shown = {"token": token, "makes_accounts": schools.makes_accounts(final)}
    return shown | {"days": min(days, schools.INVITATION_DAYS)} if token else None


def online_by_player(divisions: Sequence[ContestState]) -> dict[int, bool]:
    """Everyone who has signed in, and whether their device has been heard lately."""
    return {
        player_id: now() - seen_at <= presence.QUIET_AFTER_MS
        for state in divisions
        for player_id, seen_at in presence.last_seen(state.contest.id).items()
    }


def head_counts(divisions: Sequence[ContestState]) -> dict[tuple[object, int], Counter[str]]:
    """By school and division. The school "all" holds a division's totals."""
    online = online_by_player(divisions)
    counts: dict[tuple[object, int], Counter[str]] = defaultdict(Counter)
    for state in divisions:
        everyone = counts["all", state.contest.id]
        for player in state.players.values():
            for count in (everyone, counts[player.school_id, state.contest.id]):
                count["entered"] += player.status != "removed" and not player.is_erased
                count["checked_in"] += player.status == "playing"
                count["online"] += online.get(player.id, False)
    return counts


def school_tables(final: Final, *, with_hidden: bool) -> list[SchoolTable]:
    """The overall standings, then each division's. A hidden table hides the overall one too."""
    names = {school.id: school.name for school in schools.of_final(final.id)}
    played = [state for state in finals.divisions(final.id) if state.counted_rounds]
    shown = [state for state in played if with_hidden or not state.contest.hides_table]
    groups = [[state] for state in shown]
    if len(shown) == len(played) > 1:
        groups.insert(0, shown)
    school_of = {
        player.id: player.school_id
        for state in shown
        for player in state.players.values()
        if player.school_id in names and player.school_id and player.status != "removed"
    }
    return [
        SchoolTable(
            group,
            school_standings([state.table for state in group], school_of, final.counted_players),
            names,
        )
        for group in groups
    ]


def rows_by_school(
    wanted: Sequence[School | None], divisions: Sequence[ContestState]
) -> list[list[Cell]]:
    """For a spreadsheet. Opponents from other schools have only the names that pupils see.

    None stands for the players who have no school.
    """
    headings: list[Cell] = []
    rows: list[list[Cell]] = []
    for school in wanted:
        school_id, name = (school.id, school.name) if school else (None, None)
        for state in divisions:
            own = {player.id for player in state.players.values() if player.school_id == school_id}
            heading, *results = result_rows(state, own)
            headings = max(headings, heading, key=len)
            rows += [[name, state.contest.name, *result] for result in results]
    return [[_("School"), _("Division"), *headings], *rows]
