"""Choosing puzzles: a picture, then a size and a level. templates/parts/picker.html draws it."""

from dataclasses import replace
from typing import Any

from flask import request
from flask_babel import gettext as _
from flask_babel import lazy_gettext as _l
from wtforms import BooleanField, SelectField, SelectMultipleField
from wtforms.fields import SelectChoice

from puzzleswiss.genres import AGE_GROUPS, GENRES, LEVELS, PuzzleError
from puzzleswiss.genres.kinds import PuzzleKind
from puzzleswiss.genres.plan import USUAL_MIX, USUAL_ROUND_MS, PuzzlePlan
from puzzleswiss.web.formatting import LEVEL_NAMES
from puzzleswiss.web.forms import Form, Hidden, Number, Query
from puzzleswiss.web.language import say


def minutes_field() -> Number:
    return Number(_l("Minutes per round"), least=0.1, most=60, whole=False)


class Picker(Form):
    """Inherit from it, fill it with ``data=Picker.data_of(plan)``, and read ``plan``.

    A page with no field for the age or the minutes passes ``fixed=true`` to the macro.
    """

    age = SelectField(
        _l("Pupils’ age"),
        choices=[SelectChoice(age, age.replace("-", "–")) for age in AGE_GROUPS],
        default=PuzzlePlan.age,
    )
    is_mix = BooleanField(_l("Mix several kinds"))
    genre = SelectMultipleField(_l("Puzzle"), validate_choice=False, default=PuzzlePlan.genres)
    size = SelectField(_l("Size"), validate_choice=False, default="")
    level = SelectField(_l("Level"), validate_choice=False, default="")
    #: Set for a stored plan whose sizes go by age alone.
    by_age = Hidden()
    #: Without script, a button draws the page again with the ticked puzzle's sizes.
    redraw = BooleanField()

    #: The time that the automatic size and level should fill.
    round_ms = USUAL_ROUND_MS
    #: Whether the page sets several rounds, and so offers a mix and a ladder.
    has_rounds = False

    @staticmethod
    def data_of(plan: PuzzlePlan) -> dict[str, Any]:
        return {
            "age": plan.age,
            "is_mix": len(plan.genres) > 1,
            "genre": list(plan.genres),
            "size": plan.size or "",
            "level": plan.level or "",
            "by_age": "" if plan.by_estimate else "1",
        }

    def process(self, formdata: Any = None, *arguments: Any, **more: Any) -> None:
        super().process(formdata, *arguments, **more)
        posted = self.meta.wrap_formdata(self, formdata)
        if not posted:
            return
        ticked, stored = self.genre.data or [], list(self.genre.object_data or ())
        if not (self.has_rounds and self.is_mix.data):
            self.genre.data = ticked[:1]
            return
        # The usual mix follows the age until the teacher changes a tick.
        shown_for, self.size.data = posted.get("mix_for"), ""
        is_usual = set(ticked) == set(USUAL_MIX.get(shown_for, ()))
        in_order = [key for key in GENRES if key in ticked]
        if shown_for is None or (is_usual and shown_for != self.age.data):
            self.genre.data = list(USUAL_MIX.get(self.age.data, ()))
        else:
            self.genre.data = stored if set(ticked) == set(stored) else in_order

    def validate(self, extra_validators: Any = None) -> bool:
        if self.redraw.data:
            self.drop_stale_size()
            return False
        is_valid = super().validate(extra_validators)
        if fault := self.fault():
            self[fault[0]].errors = [fault[1]]
        return bool(is_valid and not fault)

    def follow_minutes(self, minutes: Number) -> None:
        if minutes.validate(self):
            self.round_ms = round(60_000 * minutes.data)
        minutes.errors = []  # they are for a post to report

    def drop_stale_size(self) -> None:
        """The size that was ticked may have been another genre's."""
        if self.size.data not in self.sizes():
            self.size.data = ""

    def fault(self) -> tuple[str, str] | None:
        """The field that keeps the choice from being a plan, and why."""
        keys = self.genre.data
        if not keys or not all(key in GENRES and GENRES[key].offers for key in keys):
            return "genre", _("Tick at least one puzzle.")
        for name, known in (("age", AGE_GROUPS), ("level", self.levels())):
            if self[name].data not in known:
                return name, _("Choose one of the options.")
        try:
            self.plan.validate()
        except PuzzleError as error:
            return "size", say(error.message)
        return None

    @property
    def plan(self) -> PuzzlePlan:
        keys, typed = tuple(self.genre.data or ()), self.size.data
        size = None
        if typed and len(keys) == 1:
            size = int(typed) if typed in self.sizes() else 0
        level = self.level.data or None
        return PuzzlePlan(keys, self.age.data, size, level, not self.by_age.data)

    @property
    def chosen_kind(self) -> PuzzleKind:
        """For a page that sets one puzzle."""
        return self.plan.kind(1, 1, self.round_ms)

    def outcomes(self) -> list[PuzzleKind]:
        """What the choice comes to: each genre's kind, or a ladder's rungs."""
        plan, rungs = self.plan, len(LEVELS)
        kinds = (
            replace(plan, genres=(key,)).kind(number, rungs, self.round_ms)
            for key in plan.genres
            for number in ((1, 2, 3) if len(plan.genres) == 1 else (1, rungs))
        )
        return list(dict.fromkeys(kinds))

    def sizes(self) -> dict[str, str]:
        genre = GENRES.get(next(iter(self.genre.data or ()), ""))
        offered = {str(size): f"{size}×{size}" for size in (genre.offers if genre else ())}
        return {"": _("Automatic")} | offered

    def levels(self) -> dict[str, str]:
        ladder = {"ladder": _("From easy to hard")} if self.has_rounds else {}
        return {"": _("Automatic")} | {each: say(LEVEL_NAMES[each]) for each in LEVELS} | ladder


class Redrawn(Picker, Query):
    """A picker's fields as its page sends them after each change."""

    round_minutes = minutes_field()

    @property
    def has_rounds(self) -> bool:  # type: ignore[override]
        return "has_rounds" in request.args
