"""Finished contests and classes, for tests of what comes after the play."""

import csv
import io

from sqlalchemy import select

from puzzleswiss.models.base import db, writing
from puzzleswiss.models.school_class import SchoolClass
from puzzleswiss.services.contests import enrolment
from puzzleswiss.services.people import classes

NAMES = ["Zoë Quist", "Ben Okafor", "Cara Lind", "Dev Rao"]


def store(school, row):
    """Save a row, and return its id."""
    with school.app.app_context(), writing():
        db.session.add(row)
        db.session.flush()
        return row.id


def add_class(school, names=NAMES, name="5B", organiser="Teacher"):
    """The class's id, and its pupils' ids by name."""
    times = {"created_at": school.now, "used_at": school.now}
    owner = school.organiser(organiser)
    class_id = store(school, SchoolClass(organiser_id=owner, name=name, **times))
    for pupil in names:
        school.call(classes.add_pupil, class_id, pupil, school.now)
    return class_id, {pupil.name: pupil.id for pupil in school.call(classes.pupils_of, class_id)}


def lobby(school, names=NAMES, **settings):
    contest = school.contest(**settings)
    for name in names:
        if settings.get("class_id"):
            school.call(enrolment.arrive, contest.id, contest.player(name).id, school.now)
        else:
            school.call(enrolment.join, contest.id, name, school.now)
    return contest


def played(school, names=NAMES, **settings):
    """Four players all meet. They solve in 10, 20 and 30 s and never, for 6, 5, 4 and 0 points."""
    contest = lobby(school, names, **settings).start()
    while contest.state.contest.finished_at is None:
        contest.play_round(dict(zip(names[:3], (10, 20, 30), strict=False)))
    return contest


def csv_rows(browser):
    return list(csv.reader(io.StringIO(browser.response.data.decode("utf-8-sig"))))


def tables_holding(school, text):
    with school.app.app_context():
        return {
            table.name
            for table in db.metadata.sorted_tables
            if text.casefold() in repr(db.session.execute(select(table)).all()).casefold()
        }
