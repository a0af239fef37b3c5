"""A final between schools, and what its host does to all its divisions at once."""

from collections.abc import Callable
from typing import Any

from sqlalchemy import delete, select

from puzzleswiss.genres import AgeGroup
from puzzleswiss.genres.plan import PuzzlePlan
from puzzleswiss.messages import N_, Nn_, UserError
from puzzleswiss.models.base import db, writing
from puzzleswiss.models.contest import Contest
from puzzleswiss.models.final import Final, School
from puzzleswiss.services import access
from puzzleswiss.services.codes import new_key
from puzzleswiss.services.contests import contests, progress, puzzles, seeding
from puzzleswiss.services.contests.changes import Act, changing
from puzzleswiss.services.contests.state import ContestState, state_of
from puzzleswiss.services.errors import FieldError, required
from puzzleswiss.services.typed_text import name_key, tidy_name

MAX_DIVISIONS = 12
MAX_COUNTED_PLAYERS = 100


def create(organiser_id: int, typed_name: str, now: int) -> int:
    """A second press of the button finds the final that the first one made."""
    name = tidy_name(typed_name)
    with writing():
        same = select(Final).filter_by(organiser_id=organiser_id, name=name)
        final = db.session.scalar(same.where(Final.created_at > now - 60_000))
        if final is None:
            final = Final(organiser_id=organiser_id, name=name, created_at=now)
            db.session.add(final)
            db.session.flush()
        return final.id


def hosted(organiser_id: int, final_id: int) -> Final:
    return access.get(organiser_id, "run", Final, final_id)


def hosted_by(organiser_id: int) -> list[Final]:
    own = select(Final).where(access.may(organiser_id, "run", Final))
    return list(db.session.scalars(own.order_by(Final.id.desc())))


def of_teacher(organiser_id: int) -> list[tuple[Final, School | None]]:
    """Those visited, each with the teacher's school, and then those hosted."""
    rows = db.session.execute(
        select(Final, School)
        .join(School)
        .where(access.may(organiser_id, "keep", School))
        .order_by(Final.id.desc(), School.id)
    )
    return [*rows, *((final, None) for final in hosted_by(organiser_id))]


def school_for(organiser_id: int, school_id: int) -> tuple[Final, School]:
    """A school that this organiser may act for: as its teacher, or as the final's host."""
    school = access.get(organiser_id, "run", School, school_id)
    return db.session.get_one(Final, school.final_id), school


def by_results_key(key: str) -> Final:
    return required(db.session.scalar(select(Final).filter_by(results_key=key)))


def division_ids(final_id: int) -> list[int]:
    """In the order of making, which is also the order in which they are locked."""
    ids = select(Contest.id).filter_by(final_id=final_id).order_by(Contest.id)
    return list(db.session.scalars(ids))


def divisions(final_id: int) -> list[ContestState]:
    rows = select(Contest.id, Contest.revision).filter_by(final_id=final_id).order_by(Contest.id)
    return [state_of(*row) for row in db.session.execute(rows).all()]


def add_division(final: Final, typed_name: str, age: AgeGroup, time_zone: str, now: int) -> None:
    """It keeps the timing of the division before it, so that their rounds run side by side."""
    name = tidy_name(typed_name, "division")
    with writing():
        others = [db.session.get_one(Contest, each) for each in division_ids(final.id)]
        if name_key(name) in {name_key(other.name) for other in others}:
            raise FieldError("division", N_("That name is taken. Please choose another."))
        if len(others) >= MAX_DIVISIONS:
            raise FieldError(
                "division",
                Nn_(
                    "A final can have at most %(num)d division.",
                    "A final can have at most %(num)d divisions.",
                ),
                num=MAX_DIVISIONS,
            )
        settings: dict[str, Any] = {"naming": "initial", "time_zone": time_zone}
        if others:
            shared = ("naming", "time_zone", "round_ms", "break_ms", "hides_table")
            settings = {column: getattr(others[-1], column) for column in shared}
        settings |= {
            "name": name,
            "final_id": final.id,
            "is_locked": True,
            "keeps_schools_apart": final.keeps_schools_apart,
            "puzzle_plan": PuzzlePlan(age=age, by_estimate=True).as_data(),
        }
        contests.create(final.organiser_id, settings, now)


def edit(
    final: Final,
    now: int,
    name: str | None = None,
    counted: int | None = None,
    apart: bool | None = None,
) -> None:
    """What is None stays as it is."""
    with writing():
        final.name = final.name if name is None else tidy_name(name)
        final.counted_players = counted or final.counted_players
        if apart is not None:
            final.keeps_schools_apart = apart
            for contest_id in division_ids(final.id):
                with changing(contest_id, now) as contest:
                    contest.keeps_schools_apart = apart
                    seeding.pair_again_if_unopened(contest, now)


def set_public(final: Final, is_public: bool) -> None:
    with writing():
        final.results_key = (final.results_key or new_key()) if is_public else None


def start_all(final_id: int, act: Act) -> list[str]:
    """Start the divisions on one clock reading. Returns the names of those with too few players."""
    waiting = [state.contest for state in divisions(final_id) if state.latest is None]
    too_small = []
    for contest in waiting:  # slow work first, so that no division is ahead of another
        puzzles.stock(contest.id, up_to=1)
    for contest in waiting:
        try:
            progress.start(contest.id, act)
        except UserError:
            too_small.append(contest.name)
    return too_small


def in_every_division(final_id: int, action: Callable[[int], None]) -> None:
    """Do it to all the divisions or, if one refuses, to none."""
    with writing():
        for contest_id in division_ids(final_id):
            action(contest_id)


def remove(final_id: int) -> None:
    with writing():
        db.session.execute(delete(Contest).filter_by(final_id=final_id))
        db.session.execute(delete(Final).filter_by(id=final_id))
