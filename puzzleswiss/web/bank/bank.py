"""The puzzle bank: adding, previewing, viewing and deleting an organiser's own puzzles."""

from collections.abc import Iterable

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from flask_babel import ngettext
from markupsafe import Markup
from werkzeug import Response

from puzzleswiss.genres import GENRES
from puzzleswiss.genres.go import right_lines
from puzzleswiss.genres.question import QUESTION
from puzzleswiss.models.bank import BankItem
from puzzleswiss.services.bank import bank, bank_go, uploads
from puzzleswiss.services.bank.bank_reading import ALREADY_THERE
from puzzleswiss.services.bank.pictures import thumbnail
from puzzleswiss.web.arrival import accepts_upload, now
from puzzleswiss.web.bank import forms
from puzzleswiss.web.bank.puzzle_names import item_name, item_title
from puzzleswiss.web.forms import Text, posted
from puzzleswiss.web.identity import organiser
from puzzleswiss.web.language import say
from puzzleswiss.web.refusals import refusal_flashed
from puzzleswiss.web.tables import page_of

bp = Blueprint("bank", __name__, url_prefix="/teacher/bank")
bp.add_app_template_global(right_lines)
bp.add_app_template_global(thumbnail)

MAX_UPLOAD_BYTES = 10_000_000
MAX_ANSWER_BYTES = 2_000_000
#: A longer preview gives the rest as links, so that an old laptop can still show it.
MAX_PICTURES = 120


@bp.get("")
def index() -> str:
    items = bank.items_of(organiser().id)
    return render_template(
        "bank/index.html",
        is_empty=not items,
        page=page_of(items, item_name),
        uploads=bank.uploads_of(organiser().id),
    )


@bp.route("/add", methods=["GET", "POST"])
@accepts_upload(MAX_UPLOAD_BYTES)
def add() -> Response | str:
    who, form = organiser().id, forms.Upload()
    refusals: list[list[str]] = []
    if form.is_submitted():
        chosen = [file for file in form.files.data or [] if file.filename]
        files = [(file.filename, file.read(), form.encoding.data) for file in chosen]
        if form.text.data.strip() or not files:
            files.insert(0, ("", form.text.data.encode(errors="replace"), "utf-8"))
        items, refusals = uploads.read(who, files, form.genre.data, say)
        if items:
            upload_id = bank.hold(who, items, refusals, now())
            return redirect(url_for(".preview", upload_id=upload_id), 303)
    return render_template("bank/add.html", form=form, refusals=refusals)


@bp.get("/previews/<int:upload_id>")
def preview(upload_id: int) -> Response | str:
    upload = bank.find_upload(organiser().id, upload_id)
    if upload is None:
        return redirect(url_for(".index"), 303)
    items = bank.items_of(organiser().id, upload_id)
    files = bank_go.files_in_a_code_page(items)
    return render_template(
        "bank/preview.html",
        upload=upload,
        items=items,
        drawn=MAX_PICTURES,
        form=forms.Preview(encoding=files[0].encoding if files else ""),
        may_be_garbled=bool(files),
    )


@bp.post("/previews/<int:upload_id>")
def save(upload_id: int) -> Response:
    who, form = organiser().id, forms.Preview()
    if bank.find_upload(who, upload_id) is None:
        flash(_("This preview was already closed, so nothing was changed."), "bad")
        return redirect(url_for(".index"), 303)
    items = bank.items_of(who, upload_id)
    ticked = [each.id for each in items] if form.all.data else form.item.data
    bank.tick(who, upload_id, set(ticked), form.last.data or 0)
    # With another encoding the answers may change, so they are shown again before they are saved.
    is_reread = bool(form.encoding.raw_data) and "encoding" in form.changes()
    if is_reread and not form.discard.data:
        for file in bank_go.files_in_a_code_page(items):
            with refusal_flashed():
                bank_go.set_encoding(file, form.encoding.data, say)
    if form.edit.data:
        return redirect(url_for(".answer", item_id=form.edit.data), 303)
    if form.view.data:
        return redirect(_item_url(form.view.data), 303)
    if form.all.data or form.reread.data or (is_reread and not form.discard.data):
        return redirect(url_for(".preview", upload_id=upload_id), 303)
    if not (form.discard.data or any(each.is_ticked for each in items)):
        flash(_("Tick at least one puzzle."), "bad")
        return redirect(url_for(".preview", upload_id=upload_id), 303)
    with refusal_flashed():
        if count := bank.save(who, upload_id, discard=form.discard.data):
            flash(ngettext("%(num)d puzzle was saved.", "%(num)d puzzles were saved.", count))
        elif not form.discard.data:
            flash(say(ALREADY_THERE), "bad")
    return redirect(url_for(".index"), 303)


@bp.route("/<int:item_id>", methods=["GET", "POST"])
def item(item_id: int) -> ResponseReturnValue:
    found = bank.owned(organiser().id, item_id)
    if found.genre == QUESTION.key:
        return redirect(url_for("questions.edit", item_id=item_id), 303)
    form, file = forms.Rename(title=item_title(found)), found.sgf_file
    if form.is_submitted():
        with form.refusals():
            bank.rename(organiser().id, item_id, form.title.data)
            return redirect(_item_url(item_id), 303)
    return form.render(
        "bank/item.html",
        item=found,
        genre=GENRES[found.genre],
        step=file and bank_go.step_of(found, request.args.get("node", ""), _("Go board")),
        reading=file and forms.Encoding(encoding=file.encoding),
        back=list_url(found),
    )


@bp.route("/<int:item_id>/answer", methods=["GET", "POST"])
@accepts_upload(MAX_ANSWER_BYTES)
def answer(item_id: int) -> ResponseReturnValue:
    found = bank.owned(organiser().id, item_id)
    form = forms.Answer(obj=bank_go.answer_of(found))
    if form.is_submitted():
        with form.refusals():
            bank_go.set_answer(organiser().id, item_id, bank_go.Answer(**form.data))
            return redirect(list_url(found) if found.upload_id else _item_url(item_id), 303)
    comments = bank_go.comments_of(found)
    return form.render("bank/answer.html", item=found, comments=comments, back=list_url(found))


@bp.post("/<int:item_id>/problem")
def make_problem(item_id: int) -> Response:
    made = bank_go.problem_from(organiser().id, item_id, posted("node", Text()), say, now())
    return redirect(url_for(".answer", item_id=made), 303)


@bp.post("/<int:item_id>/encoding")
def encoding(item_id: int) -> Response:
    if file := bank.owned(organiser().id, item_id).sgf_file:
        with refusal_flashed():
            bank_go.set_encoding(file, forms.Encoding().encoding.data, say)
    return redirect(_item_url(item_id), 303)


@bp.route("/delete", methods=["GET", "POST"])
def delete() -> Response | str:
    """The ticked items are in the address, for both the question and its answer."""
    who = organiser().id
    items = bank.still_there(who, forms.Ticked().item.data)
    if request.method == "POST":
        bank.remove(who, [each.id for each in items])
    elif items:
        return render_template("bank/delete.html", items=items)
    else:
        flash(_("Tick at least one puzzle."), "bad")
    return redirect(url_for(".index"), 303)


@bp.app_template_global()
def go_positions(items: Iterable[BankItem]) -> dict[int, Markup]:
    return {key: Markup(svg) for key, svg in bank_go.positions_of(items, _("Go board")).items()}


def list_url(found: BankItem) -> str:
    if found.upload_id is None:
        return url_for("bank.index")
    return url_for("bank.preview", upload_id=found.upload_id, _anchor=f"item-{found.id}")


def _item_url(item_id: int) -> str:
    return url_for(".item", item_id=item_id)
