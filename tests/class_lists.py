"""Importing a class through the pages, for the tests that need one."""

from io import BytesIO

from puzzleswiss.services.people import classes
from tests.browser import words

FOUR = "Ada Lovelace\nAlan Turing\nGrace Hopper\nEmmy Noether"


def preview(teacher, source, class_name="5B"):
    """``source`` is pasted if it is text, and uploaded if it is bytes."""
    given = {"pasted": source} if isinstance(source, str) else {"file": (BytesIO(source), "list")}
    return teacher.open("/teacher/classes/import").press("Preview", class_name=class_name, **given)


def import_class(teacher, source=FOUR, class_name="5B"):
    """Returns the class's id, and leaves the browser on its page."""
    preview(teacher, source, class_name).press("Save the list")
    assert teacher.status == 200, teacher.text
    return int(teacher.path.rpartition("/")[2])


def listed(teacher):
    """The names in a preview."""
    return [words(name) for name in teacher.page.select(".listed")]


def codes(school, class_id):
    """Each pupil's code, by name."""
    return school.call(lambda: {pupil.name: pupil.code for pupil in classes.pupils_of(class_id)})
