"""What a teacher types to set or change homework."""

from datetime import timedelta
from typing import Any

from flask_babel import gettext as _
from flask_babel import lazy_gettext as _l
from wtforms import BooleanField, DateField, SelectField
from wtforms.fields import SelectChoice
from wtforms.validators import InputRequired

from puzzleswiss.services.homework import setting
from puzzleswiss.services.people import classes
from puzzleswiss.web.arrival import now
from puzzleswiss.web.formatting import local_time
from puzzleswiss.web.forms import Choice, EditForm, Form, Ids, Number, Text
from puzzleswiss.web.picker import Picker
from puzzleswiss.web.time_zones import own_time_zone, time_zones

NO_DAY = _l("Choose a day from today to a year from now.")


class _Changeable(Form):
    name = Text(_l("Name"))
    due = DateField(
        _l("Due date"),
        [InputRequired(NO_DAY)],
        format=["%Y-%m-%d", "%d.%m.%Y"],
        invalid_value_message=NO_DAY,
        description=_l("Until the end of that day. Later work is taken, and marked late."),
    )
    has_hints = BooleanField(_l("Allow hints"), default=True)


class Change(_Changeable, EditForm):
    pass


class _New(_Changeable):
    class_id = Choice(_l("Class"))
    time_zone = SelectField(_l("Time zone"))

    def __init__(self, organiser_id: int, class_id: str, **arguments: Any) -> None:
        zone = setting.last_time_zone(organiser_id) or own_time_zone()
        due = local_time(now(), zone).date() + timedelta(weeks=1)
        super().__init__(class_id=class_id, time_zone=zone, due=due, **arguments)
        choices = [
            SelectChoice(str(key), name) for key, name in classes.labels(organiser_id).items()
        ]
        self.class_id.choices = choices if len(choices) == 1 else [SelectChoice("", "–"), *choices]
        self.class_id.validators = [InputRequired(_("Choose one of the options."))]
        self.time_zone.choices = time_zones()

    def terms(self, usual_name: str) -> setting.Terms:
        name, class_id = self.name.data.strip() or usual_name, int(self.class_id.data)
        due: Any = self.due.data
        return setting.Terms(class_id, name, due, self.time_zone.data, self.has_hints.data)


class FromBank(_New):
    item = Ids()


class FromGenre(_New, Picker):
    count = Number(_l("Number of puzzles"), least=1, most=setting.MAX_PUZZLES, default=3)
    is_own_level = BooleanField(
        _l("Give each pupil their own level"),
        description=_l("The size and level above are then for pupils with no results yet."),
    )
