"""How all of a contest's players stand, read at once. One glance serves every waiting poll."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from sqlalchemy import bindparam, select

from puzzleswiss.models.attempt import Attempt
from puzzleswiss.models.base import db
from puzzleswiss.models.columns import Packed, packed, unpacked
from puzzleswiss.models.contest import Contest
from puzzleswiss.services.contests.situation import PROGRESS, Progress, Rival, Situation
from puzzleswiss.services.contests.state import ContestState, state_of
from puzzleswiss.services.errors import NotFound
from puzzleswiss.services.runtime import runtime

_REVISION = select(Contest.revision).where(Contest.id == bindparam("contest"))
_IN_ROUND = Attempt.round_id == bindparam("round")
_VERSIONS = packed(select(Attempt.id, Attempt.version).where(_IN_ROUND))
_EVERYONE = packed(select(Attempt.player_id, *PROGRESS).where(_IN_ROUND))
_SOME = packed(
    select(Attempt.player_id, *PROGRESS).where(Attempt.id.in_(bindparam("ids", expanding=True)))
)
_NO_PROGRESS = Progress()


@dataclass(frozen=True)
class Glance:
    state: ContestState
    #: By player, in the latest round.
    progress: Mapping[int, Progress]
    #: The attempts' ids and their versions.
    versions: Packed
    #: The players whose pages may have changed since the last glance. None is everyone.
    affected: Collection[int] | None

    def situation(self, player_id: int, session_key: str, now: int) -> Situation | None:
        player, round_ = self.state.players.get(player_id), self.state.latest
        if player is None or not player.accepts(session_key):
            return None
        seat = round_.seats.get(player_id) if round_ else None
        other = self.progress.get(seat.opponent or 0, _NO_PROGRESS) if seat else _NO_PROGRESS
        rival = Rival(other.started_at, other.solve_ms, other.hints)
        return Situation(self.state, player, self.progress.get(player_id, _NO_PROGRESS), now, rival)


def glance_at(contest_id: int, last: Glance | None) -> Glance:
    direct = runtime().direct
    if (row := direct.first(_REVISION, {"contest": contest_id})) is None:
        raise NotFound
    state = state_of(contest_id, row[0])
    progress: Mapping[int, Progress] = {}
    versions: Packed = ()
    if state.latest:
        in_round = {"round": state.latest.id}
        versions = tuple(direct.first(_VERSIONS, in_round) or ())
        if last and last.state is state and versions[0] == last.versions[0]:
            if versions == last.versions:
                return replace(last, affected=())
            both = unpacked((*versions, last.versions[1]))
            ids = [id_ for id_, version, before in both if version != before]
            played = _by_player(db.session.execute(_SOME, {"ids": ids}).one())
            progress = {**last.progress, **played}
            return Glance(state, progress, versions, _with_opponents(state, played))
        progress = _by_player(direct.first(_EVERYONE, in_round) or ())
    # The outline is worked out first, so that the web server's own loop never has to.
    if state.outline != (last and last.state.outline) or last is None:
        return Glance(state, progress, versions, None)
    changed = [
        id_
        for id_, player in last.state.players.items()
        if player != state.players.get(id_) or last.progress.get(id_) != progress.get(id_)
    ]
    return Glance(state, progress, versions, _with_opponents(state, changed))


def _with_opponents(state: ContestState, ids: Collection[int]) -> set[int]:
    seats = state.latest.seats if state.latest else {}
    return {*ids, *(seats[id_].opponent or id_ for id_ in ids if id_ in seats)}


def _by_player(columns: Collection[str]) -> dict[int, Progress]:
    return {row[0]: Progress._make(row[1:]) for row in unpacked(columns)}
