"""Players who use one browser. One of them could press Start to show another the puzzle."""

from collections import defaultdict

from sqlalchemy import bindparam, func, or_, select, update

from puzzleswiss.messages import N_, UserError
from puzzleswiss.models.base import db
from puzzleswiss.models.player import Player
from puzzleswiss.services.contests.changes import changing
from puzzleswiss.services.contests.state import ContestState, PlayerInfo

MAX_JOINS = 5

_JOINED = select(func.count(Player.id)).filter_by(
    contest_id=bindparam("contest"), browser=bindparam("browser")
)


def refuse_if_crowded(contest_id: int, browser: str) -> None:
    if (db.session.scalar(_JOINED, {"contest": contest_id, "browser": browser}) or 0) >= MAX_JOINS:
        raise UserError(N_("Too many players have joined on this device. Ask your teacher."))


def note_shared(contest_id: int, player_ids: tuple[int, int], browser: str, now: int) -> None:
    """One has signed in after the other. Whoever shared with either now shares with both."""
    with changing(contest_id, now) as contest:
        if contest.finished_at is None:
            these = Player.id.in_(player_ids)
            earlier = db.session.scalars(select(Player.browser).where(these)).all()
            linked = update(Player).where(or_(these, Player.browser.in_(earlier)))
            linked = linked.filter_by(contest_id=contest_id, is_erased=False)
            db.session.execute(linked.values(browser=browser))


def sharing(state: ContestState) -> list[list[PlayerInfo]]:
    """In groups, each in order of joining. Only someone who can play, or asks to, counts."""
    groups = defaultdict(list)
    for player in state.players.values():
        if player.browser and player.status in ("playing", "late"):
            groups[player.browser].append(player)
    return [group for group in groups.values() if len(group) > 1]
