"""The form that makes and edits a contest."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from flask_babel import get_locale
from flask_babel import gettext as _
from flask_babel import lazy_gettext as _l
from wtforms import BooleanField, DateTimeField, DateTimeLocalField, SelectField, TimeField
from wtforms.fields import SelectChoice
from wtforms.validators import Optional

from puzzleswiss.genres.plan import PuzzlePlan
from puzzleswiss.messages import N_
from puzzleswiss.rules.rounds import MAX_ROUNDS
from puzzleswiss.services.contests import nicknames
from puzzleswiss.services.errors import FieldError
from puzzleswiss.services.typed_text import plain_digits, tidy_name
from puzzleswiss.web.formatting import local_time
from puzzleswiss.web.forms import Choice, EditForm, Form, Number, Text
from puzzleswiss.web.picker import Picker, minutes_field
from puzzleswiss.web.time_zones import time_zones

SWITCHES = ("own_copies", "timed_from_opening", "ends_when_solved")
CHOICES = ("time_zone", "naming", "pairing_rule", "style")
SHORT_NAMINGS = {"initial": _l("First name and initial"), "nickname": _l("Made-up nicknames")}
START_FORMATS = ["%Y-%m-%dT%H:%M", "%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M:%S"]
TIME_FORMATS = ["%H:%M", "%H.%M", "%Hh%M", "%H:%M:%S"]
LATEST_START = timedelta(days=366)


def _plain(number: float) -> float:
    """As a Number field reads it back, so that it does not look changed."""
    return int(number) if number.is_integer() else number


def _choices(*labels: Mapping[Any, Any]) -> list[SelectChoice]:
    return [SelectChoice(str(value), label) for part in labels for value, label in part.items()]


class _TypedTime(DateTimeField):
    """A browser without a picker for times sends them as they were typed."""

    def process_formdata(self, valuelist: list[str]) -> None:
        self.data = None
        super().process_formdata([plain_digits(text[:40]) for text in valuelist])


class _Instant(_TypedTime, DateTimeLocalField): ...


class _TimeOfDay(_TypedTime, TimeField): ...


class NameForm(Form):
    name = Text(_l("Name of the contest"))


class ContestForm(NameForm, Picker, EditForm):
    has_rounds = True

    class_id = Choice(
        _l("Who plays"), default="", description=_l("A class signs in with its login cards.")
    )
    style = SelectField(
        _l("Style"),
        choices=_choices({"classic": _l("Classic"), "friendly": _l("Friendly")}),
        description=_l("Friendly gives each pair a puzzle at its own level, and hints."),
    )
    round_minutes = minutes_field()
    break_seconds = Number(_l("Break, in seconds"), least=1, most=1800, whole=False)
    rounds = Number(_l("Rounds"), least=1, most=MAX_ROUNDS, optional=True)
    finish_by = _TimeOfDay(
        _l("Finish by"),
        [Optional()],
        format=TIME_FORMATS,
        description=_l("At the start, rounds that would not fit are dropped."),
    )
    starts = _Instant(
        _l("Start by itself at"),
        [Optional()],
        format=START_FORMATS,
        description=_l("Leave empty to start it yourself."),
    )
    time_zone = SelectField(_l("Time zone"))
    naming = SelectField(
        _l("Names on shared screens"),
        description=_l("Automatic is first name and initial for a class, and otherwise as typed."),
        choices=_choices({"": _l("Automatic"), "typed": _l("As typed")}, SHORT_NAMINGS),
    )
    pairing_rule = SelectField(
        _l("Pairing"),
        choices=_choices({"closest": _l("Closest opponent"), "dutch": _l("FIDE Dutch system")}),
    )
    own_copies = BooleanField(_l("Give everyone their own turned or relabelled copy"))
    timed_from_opening = BooleanField(_l("Time everyone from the start of the round"))
    ends_when_solved = BooleanField(_l("End a round as soon as everyone has solved it"))
    same_puzzles = BooleanField(_l("Use the puzzles that I chose again"))
    #: Nicknames keep their language, whoever saves the form later.
    own_nicknames: str | None = None

    @classmethod
    def showing(cls, settings: Mapping[str, Any], classes: Mapping[int, str]) -> "ContestForm":
        """The form filled with these settings, or with what was just posted."""
        plan, zone = PuzzlePlan.from_data(settings["puzzle_plan"]), settings["time_zone"]
        starts_at, finish_by_at = settings["starts_at"], settings["finish_by_at"]
        has_nicknames = nicknames.uses_nicknames(settings["naming"])
        naming = nicknames.NICKNAME if has_nicknames else settings["naming"]
        if naming == "typed" and not settings["class_id"]:
            naming = ""  # so that choosing a class shortens the names
        form = cls(
            data={name: settings[name] for name in ("name", *SWITCHES, *CHOICES)}
            | cls.data_of(plan)
            | {
                "class_id": settings["class_id"] or "",
                "naming": naming,
                "round_minutes": _plain(settings["round_ms"] / 60_000),
                "break_seconds": _plain(settings["break_ms"] / 1000),
                "rounds": settings["rounds"],
                "starts": starts_at and local_time(starts_at, zone).replace(tzinfo=None),
                "finish_by": finish_by_at and local_time(finish_by_at, zone).time(),
            },
        )
        form.follow_minutes(form.round_minutes)
        if has_nicknames:
            form.own_nicknames = settings["naming"]
        if settings["final_id"]:  # its names are short or made up
            form.naming.choices, form.naming.description = _choices(SHORT_NAMINGS), ""
        form.class_id.choices = _choices({"": _("Anyone with the code")}, classes)
        form.time_zone.choices = time_zones()
        return form

    def keep_others_changes(self) -> None:
        """Fields that this page did not change take the values that are stored now."""
        changed = self.changes()
        for field in self:
            if field.name not in changed:
                field.process_data(field.object_data)

    def settings(self, now: int) -> dict[str, Any]:
        """Raises FieldError for what the fields' own checks cannot see."""
        if fault := self.fault():  # each page's choice was sound, but not the two together
            raise FieldError(
                fault[0], N_("That level does not exist at this size. Change one of them.")
            )
        starts_at = self._starts_at(now)
        return {name: self[name].data for name in (*SWITCHES, *CHOICES)} | {
            "name": tidy_name(self.name.data),
            "class_id": int(self.class_id.data) if self.class_id.data else None,
            "naming": self._naming(),
            "puzzle_plan": self.plan.as_data(),
            "round_ms": round(60_000 * self.round_minutes.data),
            "break_ms": round(1000 * self.break_seconds.data),
            "rounds": self.rounds.data,
            "starts_at": starts_at,
            "finish_by_at": self._finish_by_at(starts_at or now),
        }

    def _naming(self) -> str:
        if self.naming.data != nicknames.NICKNAME:
            return str(self.naming.data)
        return self.own_nicknames or nicknames.naming_in(get_locale().language)

    def _starts_at(self, now: int) -> int | None:
        if self.starts.data is None:
            return None
        zone = self.time_zone.data
        starts, present = self.starts.data.replace(tzinfo=ZoneInfo(zone)), local_time(now, zone)
        if starts <= present:
            raise FieldError("starts", N_("That time has already passed in this time zone."))
        if starts > present + LATEST_START:
            raise FieldError("starts", N_("Choose a time within the next year."))
        if starts.utcoffset() != starts.replace(fold=1).utcoffset():  # skipped, or there twice
            raise FieldError("starts", N_("The clocks change at that time. Choose another."))
        return int(starts.timestamp() * 1000)

    def _finish_by_at(self, starts_at: int) -> int | None:
        if self.finish_by.data is None:
            return None
        start = local_time(starts_at, self.time_zone.data)
        finish = datetime.combine(start.date(), self.finish_by.data, start.tzinfo)
        if finish <= start:  # set up the evening before
            finish += timedelta(days=1)
        return int(finish.timestamp() * 1000)
