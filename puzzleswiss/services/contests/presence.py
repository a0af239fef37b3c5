"""Who is online. A poll only notes it in memory; the clock shares the notes through Redis."""

from collections import defaultdict
from typing import Any

from redis import RedisError

from puzzleswiss.services.runtime import runtime

KEPT_FOR_SECONDS = 6 * 3600
#: More than two polls at the slowest pace.
QUIET_AFTER_MS = 30_000


def crowd(now: int) -> int:
    """How many players the server is serving, in all the unfinished contests that it hears from."""
    process, players = runtime(), 0
    for contest_id, heard_at in process.contests_heard.copy().items():
        state = process.states.get(contest_id)
        if abs(now - heard_at) > QUIET_AFTER_MS:
            process.contests_heard.pop(contest_id, None)
        elif state is not None and state.contest.finished_at is None:
            players += len(state.players)
    return players


def share() -> None:
    process = runtime()
    by_contest: dict[int, dict[Any, int]] = defaultdict(dict)
    while process.sightings:
        (contest_id, player_id), seen_at = process.sightings.popitem()
        by_contest[contest_id][player_id] = seen_at
    for contest_id, sightings in by_contest.items():
        process.redis.hset(_key(contest_id), mapping=sightings)
        process.redis.expire(_key(contest_id), KEPT_FOR_SECONDS)


def last_seen(contest_id: int) -> dict[int, int]:
    """When each player's device was last heard. Empty after a restart, until they poll again."""
    try:
        share()
        stored: Any = runtime().redis.hgetall(_key(contest_id))
    except RedisError:
        return {}
    return {int(player_id): int(seen_at) for player_id, seen_at in stored.items()}


def _key(contest_id: int) -> str:
    return f"puzzleswiss:seen:{contest_id}"
