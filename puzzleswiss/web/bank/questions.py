"""Typing, importing and editing a teacher's own questions."""

from dataclasses import asdict
from typing import Any

from babel.numbers import get_group_symbol
from flask import Blueprint, current_app, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from flask_babel import get_locale, ngettext
from flask_babel import gettext as _
from flask_babel import lazy_gettext as _l
from itsdangerous import Signer
from wtforms import BooleanField, FileField

from puzzleswiss.aside import aside
from puzzleswiss.genres.question import Question
from puzzleswiss.services.bank import bank, pictures, questions
from puzzleswiss.services.bank.question_import import QuestionReading
from puzzleswiss.services.desk import lineup
from puzzleswiss.services.homework import setting
from puzzleswiss.web.arrival import LARGEST_UPLOAD_BYTES, accepts_upload, now
from puzzleswiss.web.bank.bank import MAX_UPLOAD_BYTES, list_url
from puzzleswiss.web.encoding_field import EncodingField, readers_language
from puzzleswiss.web.forms import EditForm, Form, Hidden, LongText, Text
from puzzleswiss.web.identity import act, organiser
from puzzleswiss.web.language import say

bp = Blueprint("questions", __name__, url_prefix="/teacher/bank/questions")

TYPED = ("text", "answers", "explanation", "description")


def _as_stored(typed: str) -> str:
    return typed.replace("\r\n", "\n").strip()


class QuestionForm(EditForm):
    text = LongText(_l("Question"), filters=[_as_stored])
    answers = LongText(
        _l("Accepted answers"),
        filters=[_as_stored],
        description=_l("One to a line. Case and spaces do not matter, and 3/4 equals 0.75."),
    )
    explanation = LongText(
        _l("Explanation, shown after the round (optional)"), filters=[_as_stored]
    )
    picture = FileField(_l("Picture (optional)"))
    description = Text(_l("What the picture shows"))
    remove_picture = BooleanField(_l("Remove the picture"))
    #: A browser forgets a chosen file when its form is refused, so the page carries it, signed.
    held = Hidden()
    another = BooleanField()

    @property
    def held_picture(self) -> str:
        is_ours = _signer().validate(self.held.data.encode(errors="replace"))
        return _signer().unsign(self.held.data).decode() if is_ours else ""

    def edits(self, typed: dict[str, Any]) -> dict[str, Any]:
        """The question's new values. Raises FieldError."""
        edits = {name: typed[name] for name in TYPED if name in typed}
        if "answers" in edits:
            edits |= {"answers": tuple(edits["answers"].splitlines()), "thousands": _thousands()}
        if self.picture.data:
            url = aside(pictures.data_url, self.picture.data.read())
            self.held.data = _signer().sign(url).decode()
            self.remove_picture.data = False
        if self.remove_picture.data or self.held_picture:
            edits["picture"] = "" if self.remove_picture.data else self.held_picture
        return edits


class Sheet(Form):
    file = FileField(_l("Choose a spreadsheet"))
    text = LongText(_l("Or paste its cells"))
    encoding = EncodingField()


@bp.route("/new", methods=["GET", "POST"])
@accepts_upload(LARGEST_UPLOAD_BYTES)
def new() -> ResponseReturnValue:
    who, form = organiser().id, QuestionForm()
    if form.is_submitted():
        with form.refusals():
            questions.add(who, Question(**form.edits(form.data)), now())
            flash(ngettext("%(num)d puzzle was saved.", "%(num)d puzzles were saved.", 1))
            return redirect(url_for(".new" if form.another.data else "bank.index"), 303)
    return form.render("bank/question.html", back=url_for("bank.index"))


@bp.route("/<int:item_id>", methods=["GET", "POST"])
@accepts_upload(LARGEST_UPLOAD_BYTES)
def edit(item_id: int) -> ResponseReturnValue:
    who = organiser().id
    item = bank.owned(who, item_id)
    question, back = questions.question_of(item), list_url(item)
    stored = asdict(question) | {"answers": "\n".join(question.answers)}
    form = QuestionForm(data={name: stored[name] for name in TYPED})
    if form.is_submitted():
        with form.refusals():
            old, edited = questions.edit(who, item_id, form.edits(form.changes()))
            lineup.follow_edit(who, old, edited, act())
            setting.follow_edit(who, old, edited)
            flash(_("The question was saved."))
            return redirect(back, 303)
    return form.render("bank/question.html", item=item, question=question, back=back)


@bp.route("/import", methods=["GET", "POST"])
@accepts_upload(MAX_UPLOAD_BYTES)
def from_sheet() -> ResponseReturnValue:
    who, form = organiser().id, Sheet()
    reading = QuestionReading(who, say, _thousands())
    if form.is_submitted():
        if form.file.data:
            reading.add(form.file.data.read(), form.encoding.data, readers_language())
        if form.text.data.strip() or not form.file.data:
            reading.add(form.text.data)
        for doubt in reading.doubts:
            flash(doubt)
        if reading.items:
            upload_id = bank.hold(who, reading.items, reading.refusals, now())
            return redirect(url_for("bank.preview", upload_id=upload_id), 303)
    return render_template("bank/question_import.html", form=form, refusals=reading.refusals)


def _thousands() -> str:
    return get_group_symbol(get_locale())


def _signer() -> Signer:
    return Signer(current_app.config["SECRET_KEY"], salt="picture")
