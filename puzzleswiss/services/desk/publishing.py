"""Who may see a contest's table."""

from sqlalchemy import select

from puzzleswiss.models.base import db
from puzzleswiss.models.contest import Contest
from puzzleswiss.services.codes import new_key
from puzzleswiss.services.contests.changes import Act, changing, log
from puzzleswiss.services.contests.state import ContestState, state_of
from puzzleswiss.services.errors import required


def set_table_hidden(contest_id: int, is_hidden: bool, act: Act) -> None:
    with changing(contest_id, act.now) as contest:
        if contest.hides_table != is_hidden:
            contest.hides_table = is_hidden
            log(contest, act, "hide_table" if is_hidden else "show_table")


def set_table_whole(contest_id: int, is_whole: bool, now: int) -> None:
    with changing(contest_id, now) as contest:
        contest.shows_whole_table = is_whole


def make_link(contest_id: int, now: int) -> None:
    with changing(contest_id, now) as contest:
        contest.results_key = contest.results_key or new_key()


def withdraw_link(contest_id: int, now: int) -> None:
    with changing(contest_id, now) as contest:
        contest.results_key = None


def published(key: str) -> ContestState:
    linked = select(Contest.id, Contest.revision).filter_by(results_key=key)
    found = required(db.session.execute(linked).first())
    return state_of(found.id, found.revision).public
