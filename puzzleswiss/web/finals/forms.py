"""The forms of a final."""

import re
from typing import get_args

from flask import abort
from flask_babel import lazy_gettext as _l
from wtforms import BooleanField, SelectChoice, SelectField

from puzzleswiss.genres import AgeGroup
from puzzleswiss.services.finals import finals
from puzzleswiss.services.finals.excusals import DivisionRound
from puzzleswiss.web.desk.controls import Switch
from puzzleswiss.web.forms import EditForm, Form, Number, Text


class NewFinal(Form):
    name = Text(_l("Name of the final"))


class Settings(EditForm):
    name = Text(_l("Name of the final"))
    counted = Number(
        _l("Players who count for their school, in each division"),
        least=1,
        most=finals.MAX_COUNTED_PLAYERS,
    )
    apart = BooleanField(_l("Avoid pairs from the same school"))


class NewDivision(Form):
    division = Text(_l("Name of the division"))
    age = SelectField(
        _l("Pupils’ age"),
        choices=[SelectChoice(age, age.replace("-", "–")) for age in get_args(AgeGroup)],
        default="10-12",
    )


class SchoolName(Form):
    school = Text(_l("Name of the school"))


class Excusing(Switch):
    #: Such as "12:3 13:2", for round 3 of one division and round 2 of another.
    rounds = Text()

    def division_rounds(self) -> list[DivisionRound]:
        posted = re.findall(r"([0-9]{1,9}):([0-9]{1,4})", self.rounds.data)
        if not 0 < len(posted) <= finals.MAX_DIVISIONS:
            abort(400)
        return [DivisionRound(int(contest_id), int(number)) for contest_id, number in posted]


class PupilChange(Form):
    """Each part of the pupil's page sends one of these fields."""

    name = Text(_l("Name"))
    substitute = Text(
        _l("Name of a substitute"),
        description=_l("They start with no points. A pupil who has played keeps theirs."),
    )
    old_code = Text()
    take_off = BooleanField()
