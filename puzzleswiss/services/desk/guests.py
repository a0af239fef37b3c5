"""Someone who typed a name in a class's contest may be one of its pupils, without their card."""

from collections.abc import Iterable

from puzzleswiss.services.contests.state import ContestState, PlayerInfo
from puzzleswiss.services.people.matching import loose_key
from puzzleswiss.services.typed_text import name_key


def is_guest(player: PlayerInfo) -> bool:
    return player.pupil_id is None and player.school_id is None and player.status != "removed"


def expected_pupils(state: ContestState) -> list[PlayerInfo]:
    if state.contest.finished_at is not None:
        return []
    expected = (p for p in state.players.values() if p.status == "expected" and p.pupil_id)
    return sorted(expected, key=lambda pupil: name_key(pupil.name))


def likely_pupils(state: ContestState, among: Iterable[PlayerInfo]) -> dict[int, PlayerInfo]:
    """For each waiting guest, the one expected pupil whose name has all the words they typed."""
    guests = [player for player in among if player.status == "late" and is_guest(player)]
    expected = expected_pupils(state) if guests else []
    words = {player.id: set(loose_key(player.name).split()) for player in (*guests, *expected)}
    fitting = {g.id: [p for p in expected if words[g.id] <= words[p.id]] for g in guests}
    return {guest_id: pupils[0] for guest_id, pupils in fitting.items() if len(pupils) == 1}
