"""The base of every form, and the fields that read what people type."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from hashlib import blake2b
from typing import Any

import wtforms
from flask import abort, render_template, request
from flask_babel import get_locale
from flask_wtf import FlaskForm
from wtforms.i18n import get_translations
from wtforms.validators import StopValidation
from wtforms.widgets import HiddenInput, TextInput

from puzzleswiss.messages import N_, Message, UserError
from puzzleswiss.services.errors import FieldError
from puzzleswiss.web.language import decimal, say
from puzzleswiss.web.typed_numbers import typed_number

MAX_ID_DIGITS = 9  # a longer number would overflow the database's integers
CHOICE_IS_GONE = N_("What you chose is no longer on the list. Choose again.")


class Form(FlaskForm):
    """Made in a view, it holds what was posted, or else the values passed to it.

    ``formdata=None`` keeps it from reading a post that was another form's.
    """

    class Meta:
        csrf = False  # ``security`` checks every post, with or without a form

        def get_translations(self, form: "Form") -> Any:
            """Flask-WTF would read the catalogue from disk in every request."""
            return _library_words(get_locale().language)

        def wrap_formdata(self, form: "Form", formdata: Any) -> Any:
            """An upload reaches only a file field, since no other can take one."""
            if formdata is None or not form.is_submitted():
                return None
            posted: Any = request.form.copy()
            for field in form:
                if isinstance(field, wtforms.FileField):
                    posted.setlist(field.name, request.files.getlist(field.name))
            return posted

    @contextmanager
    def refusals(self) -> Iterator[None]:
        """Put a service's refusal beside its field, or above the form, and carry on."""
        try:
            yield
        except UserError as error:
            if isinstance(error, FieldError) and error.field in self:
                self[error.field].errors = [say(error.message)]
            else:
                self.form_errors.append(say(error.message))

    @property
    def status(self) -> int:
        return 422 if self.errors else 200

    def render(self, template: str, **context: object) -> tuple[str, int]:
        return render_template(template, form=self, **context), self.status


class Query(Form):
    """Its values are in the address."""

    class Meta:
        def wrap_formdata(self, form: Form, formdata: Any) -> Any:
            return request.args or None


class EditForm(Form):
    """Changes something stored. Its page must draw ``shown``.

    Saving only ``changes()`` keeps a stale page from undoing what was done on another device.
    """

    shown = wtforms.HiddenField()

    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        if "formdata" in arguments or not self.is_submitted():
            self.shown.data = " ".join(map(_fingerprint, self._edited))

    def changes(self) -> dict[str, Any]:
        """The values that differ from those that the page first showed."""
        shown = (self.shown.data or "").split()
        return {each.name: each.data for each in self._edited if _fingerprint(each) not in shown}

    @property
    def _edited(self) -> list[wtforms.Field]:
        return [field for field in self if field is not self.shown]


@cache
def _library_words(language: str) -> Any:
    return get_translations([language, "en"])


def _fingerprint(field: wtforms.Field) -> str:
    value = json.dumps([field.name, field.data or None], default=str)
    return blake2b(value.encode(), digest_size=4).hexdigest()


class Text(wtforms.StringField):
    """Never None."""

    data: str

    def process_data(self, value: str | None) -> None:
        self.data = value or ""


class LongText(Text):
    widget = wtforms.widgets.TextArea()


class Password(Text):
    widget = wtforms.widgets.PasswordInput()


class Hidden(Text):
    widget = HiddenInput()


class Choice(wtforms.SelectField):
    """Among classes or people, who may have gone since the page was drawn."""

    def pre_validate(self, form: Any) -> None:
        try:
            super().pre_validate(form)
        except ValueError:
            raise StopValidation(say(Message(CHOICE_IS_GONE))) from None


class Number(wtforms.Field):
    """Typed in any script's digits. An ``optional`` one that is left empty is None."""

    widget = TextInput()
    data: Any

    def __init__(
        self,
        label: str | None = None,
        *,
        least: float,
        most: float,
        whole: bool = True,
        optional: bool = False,
        **arguments: Any,
    ) -> None:
        super().__init__(label, **arguments)
        self.least, self.most, self.whole, self.optional = least, most, whole, optional

    def _value(self) -> str:
        if self.raw_data:
            return str(self.raw_data[0])
        return "" if self.data is None else decimal(self.data)

    def pre_validate(self, form: Form) -> None:
        typed = self._value()
        if self.optional and not typed.strip():
            self.data = None
            return
        try:
            number = typed_number(typed, self.name, self.least, self.most, whole=self.whole)
        except FieldError as error:
            raise StopValidation(say(error.message)) from None
        self.data = int(number) if number.is_integer() else number


class Id(wtforms.Field):
    """A whole number from a hidden field or a button. Only a broken form gets it wrong: 400."""

    widget = HiddenInput()
    data: Any

    def __init__(self, *, optional: bool = False, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.optional = optional

    def _value(self) -> str:
        return "" if self.data is None else str(self.data)

    def process_formdata(self, valuelist: list[str]) -> None:
        text = valuelist[0] if valuelist else ""
        self.data = None if self.optional and not text else whole_number(text)


class Ids(wtforms.Field):
    """The ticked boxes of a list, which the page draws itself."""

    data: list[int]

    def process_data(self, value: list[int] | None) -> None:
        self.data = value or []

    def process_formdata(self, valuelist: list[str]) -> None:
        self.data = list(dict.fromkeys(map(whole_number, valuelist)))


def posted(name: str, field: Any) -> Any:
    """The value of a button's one hidden field, which needs no form of its own."""
    form = wtforms.form.BaseForm({name: field})
    form.process(request.form)
    return form[name].data


def whole_number(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) <= MAX_ID_DIGITS):
        abort(400)
    return int(text)
