"""The puzzle bank: adding, previewing, viewing and deleting an organiser's own puzzles."""

from contextlib import suppress

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask_babel import gettext as _
from flask_babel import ngettext
from markupsafe import Markup
from werkzeug import Response

from puzzleswiss import go
from puzzleswiss.genres import GENRES
from puzzleswiss.genres.formats import grid_genres
from puzzleswiss.genres.go import right_lines
from puzzleswiss.models.bank import BankItem
from puzzleswiss.services.bank import bank, bank_go
from puzzleswiss.services.bank.bank_reading import Reading
from puzzleswiss.services.errors import FieldError, NotFound
from puzzleswiss.web.arrival import accepts_upload, now
from puzzleswiss.web.bank.puzzle_names import item_name, ticked_ids
from puzzleswiss.web.bank.sgf_viewer import asked_step
from puzzleswiss.web.identity import organiser
from puzzleswiss.web.language import say
from puzzleswiss.web.refusals import refusal_flashed
from puzzleswiss.web.tables import page_of

bp = Blueprint("bank", __name__, url_prefix="/teacher/bank")
bp.add_app_template_global(right_lines)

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
    who, refusals = organiser().id, []
    if request.method == "POST":
        genre = request.form.get("genre")
        reading = Reading(who, genre if genre in grid_genres() else None, say)
        files = [file for file in request.files.getlist("files") if file.filename]
        pasted = request.form.get("text", "")
        if pasted.strip() or not files:
            # The mark says that this is UTF-8, whatever a pasted Go file claims of itself.
            reading.add("", pasted.encode("utf-8-sig", "replace"))
        for file in files:
            reading.add(file.filename or "", file.read())
        if reading.items:
            upload_id = bank.hold(who, reading.items, reading.refusals, now())
            return redirect(url_for(".preview", upload_id=upload_id), 303)
        refusals = reading.refusals
    return render_template("bank/add.html", genres=grid_genres(), refusals=refusals)


@bp.get("/previews/<int:upload_id>")
def preview(upload_id: int) -> Response | str:
    upload = bank.find_upload(organiser().id, upload_id)
    if upload is None:
        return redirect(url_for(".index"), 303)
    items = bank.items_of(organiser().id, upload_id)
    return render_template("bank/preview.html", upload=upload, items=items, drawn=MAX_PICTURES)


@bp.post("/previews/<int:upload_id>")
def save(upload_id: int) -> Response:
    wanted = set() if "discard" in request.form else set(ticked_ids(request.form))
    if count := bank.save(organiser().id, upload_id, wanted):
        flash(ngettext("%(num)d puzzle was saved.", "%(num)d puzzles were saved.", count))
    return redirect(url_for(".index"), 303)


@bp.get("/<int:item_id>")
def item(item_id: int) -> str:
    found = bank.owned(organiser().id, item_id)
    step = None
    if found.sgf_file:
        step = asked_step(bank_go.games_in(found.sgf_file), bank_go.start_of(found))
    return render_template(
        "bank/item.html",
        item=found,
        genre=GENRES[found.genre],
        step=step,
        encodings=go.ENCODINGS,
        back=_list_url(found),
    )


@bp.route("/<int:item_id>/answer", methods=["GET", "POST"])
@accepts_upload(MAX_ANSWER_BYTES)
def answer(item_id: int) -> Response | str:
    who, error = organiser().id, None
    found = bank.owned(who, item_id)
    fields = bank_go.answer_of(found) if found.sgf_file else abort(404)
    if request.method == "POST":
        fields = bank_go.Answer(*(request.form.get(name, "") for name in fields._fields))
        try:
            bank_go.set_answer(who, item_id, fields)
            return redirect(_list_url(found) if found.upload_id else _item_url(item_id), 303)
        except FieldError as refusal:
            error = refusal
    return render_template(
        "bank/answer.html",
        item=found,
        problem=bank_go.problem_of(found),
        fields=fields,
        error=error,
        back=_list_url(found),
    )


@bp.post("/<int:item_id>/problem")
def make_problem(item_id: int) -> Response:
    node = request.form.get("node", "")
    made = bank_go.problem_from(organiser().id, item_id, node, say, now())
    return redirect(url_for(".answer", item_id=made), 303)


@bp.post("/<int:item_id>/encoding")
def encoding(item_id: int) -> Response:
    with refusal_flashed():
        bank_go.set_encoding(organiser().id, item_id, request.form.get("encoding", ""), say)
    return redirect(_item_url(item_id), 303)


@bp.route("/delete", methods=["GET", "POST"])
def delete() -> Response | str:
    """The ticked items are in the address, for both the question and its answer."""
    who, items = organiser().id, []
    for item_id in ticked_ids(request.args):
        with suppress(NotFound):
            items.append(bank.owned(who, item_id))
    if request.method == "POST":
        bank.remove(who, [each.id for each in items])
    elif items:
        return render_template("bank/delete.html", items=items)
    else:
        flash(_("Tick at least one puzzle."), "bad")
    return redirect(url_for(".index"), 303)


@bp.app_template_global()
def go_position(found: BankItem) -> Markup:
    """A game's last position, or the first of a problem that has no answer yet."""
    start = bank_go.start_of(found)
    if found.is_game:
        return Markup(start.game.main_line()[-1].as_svg(title=_("Go board")))
    position = start.board if found.starts_after_node else start.board_before_moves
    return Markup(go.board_svg(position, title=_("Go board")))


def _list_url(found: BankItem) -> str:
    if found.upload_id is None:
        return url_for(".index")
    return url_for(".preview", upload_id=found.upload_id, _anchor=f"item-{found.id}")


def _item_url(item_id: int) -> str:
    return url_for(".item", item_id=item_id)
