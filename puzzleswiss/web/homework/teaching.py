"""The teacher's pages: setting homework, and seeing how it went."""

from collections.abc import Iterator
from ipaddress import ip_address
from urllib.parse import urlsplit

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from werkzeug import Response

from puzzleswiss.genres import GENRES
from puzzleswiss.genres.board import BLANK, Marks
from puzzleswiss.messages import N_, Message
from puzzleswiss.models.homework import Homework
from puzzleswiss.services.attempts import work
from puzzleswiss.services.bank import bank
from puzzleswiss.services.errors import NotFound
from puzzleswiss.services.homework import setting, sheets, solving
from puzzleswiss.services.homework.sheets import Sheet
from puzzleswiss.services.people import classes
from puzzleswiss.services.privacy.erasure import drop_remains
from puzzleswiss.web import downloads
from puzzleswiss.web.address import public_url
from puzzleswiss.web.arrival import now
from puzzleswiss.web.bank.forms import Ticked
from puzzleswiss.web.bank.puzzle_names import kind_name
from puzzleswiss.web.formatting import local_time
from puzzleswiss.web.homework import forms
from puzzleswiss.web.identity import organiser
from puzzleswiss.web.language import say
from puzzleswiss.web.tables import page_of

bp = Blueprint("homework", __name__, url_prefix="/teacher")

PRIVATE_ENDINGS = (".local", ".localhost", ".lan", ".internal", ".home.arpa")


@bp.app_template_global()
def is_only_in_school() -> bool:
    """By the address that pupils are given."""
    host = urlsplit(public_url()).hostname or ""
    try:
        return not ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith(PRIVATE_ENDINGS)


@bp.app_template_global()
def homework_state(sheet: Sheet) -> str:
    if sheet.finished_at:
        return say(N_("Finished late") if sheet.is_late(now()) else N_("Done"))
    return say(N_("Started") if sheet.attempts else N_("Not started"))


@bp.get("/classes/<int:class_id>/homework")
def index(class_id: int) -> str:
    school_class = classes.owned(organiser().id, class_id)
    page = page_of(setting.of_class(class_id), lambda homework: homework.name)
    return render_template(
        "homework/index.html", school_class=school_class, page=page, sheets_of=sheets.of_homework
    )


@bp.route("/homework/new", methods=["GET", "POST"])
def new() -> ResponseReturnValue:
    own_id, asked = organiser().id, request.args.get("class_id", "")
    class_id = next((key for key in classes.labels(own_id) if str(key) == asked), None)
    form = forms.FromGenre(own_id, asked, age=setting.usual_age(class_id))
    if form.validate_on_submit():
        with form.refusals():
            kind, is_own_level = form.chosen_kind, form.is_own_level.data
            terms = form.terms(say(GENRES[kind.genre].name))
            return _show(setting.from_genre(terms, kind, form.count.data, is_own_level, now()))
    return form.render("homework/new.html")


@bp.route("/homework/bank", methods=["GET", "POST"])
def from_bank() -> ResponseReturnValue:
    who = organiser().id
    form = forms.FromBank(who, "", item=Ticked().item.data)
    usable = {item.id: item for item in bank.items_of(who) if item.has_answer}
    items = [usable[each] for each in form.item.data if each in usable]
    if not 1 <= len(items) <= setting.MAX_PUZZLES:
        flash(say(Message(setting.TICK_SOME, num=setting.MAX_PUZZLES)), "bad")
        return redirect(url_for("bank.index"), 303)
    if len(items) < len(form.item.data):
        form.form_errors.append(_("Puzzles that were deleted or have no answer are left out."))
    elif form.validate_on_submit():
        with form.refusals():
            return _show(setting.from_bank(form.terms(_("Homework")), who, form.item.data, now()))
    page = render_template("homework/new.html", form=form, items=items)
    return page, form.status if form.is_submitted() else 200


@bp.route("/homework/<int:homework_id>", methods=["GET", "POST"])
def show(homework_id: int) -> ResponseReturnValue:
    homework = setting.owned(organiser().id, homework_id)
    due = local_time(homework.due_at, homework.time_zone).date()
    form = forms.Change(name=homework.name, due=due, has_hints=homework.has_hints)
    if form.validate_on_submit():
        with form.refusals():
            setting.change(homework, now(), **form.changes())
            flash(_("Your changes are saved."))
            return _show(homework_id)
    found = sheets.of_homework(homework_id)
    page = page_of(found, lambda sheet: sheet.pupil.name)
    return _page("show", homework, sheets=found, page=page, form=form), form.status


@bp.get("/homework/<int:homework_id>/pupils/<int:pupil_id>")
def pupil(homework_id: int, pupil_id: int) -> str:
    homework = setting.owned(organiser().id, homework_id)
    sheet = sheets.one(homework_id, pupil_id)
    if not sheet.is_current:
        raise NotFound
    tasks = [solving.task_of(sheet, number) for number in sheet.numbers]
    return _page("pupil", homework, sheet=sheet, tasks=tasks, mistakes=_mistakes)


@bp.get(f"/homework/<int:homework_id>/results.{downloads.SPREADSHEET}")
def spreadsheet(homework_id: int, kind: str) -> Response:
    homework = setting.owned(organiser().id, homework_id)
    return downloads.spreadsheet(kind, homework.name, _rows(homework))


@bp.route("/homework/<int:homework_id>/delete", methods=["GET", "POST"])
def delete(homework_id: int) -> ResponseReturnValue:
    homework = setting.owned(organiser().id, homework_id)
    if request.method != "POST":
        return _page("delete", homework)
    back = url_for(".index", class_id=homework.class_id)
    setting.remove(homework_id)
    drop_remains(())
    return redirect(back, 303)


def _show(homework_id: int) -> Response:
    return redirect(url_for(".show", homework_id=homework_id), 303)


def _page(name: str, homework: Homework, **shown: object) -> str:
    school_class = classes.owned(organiser().id, homework.class_id)
    template = f"homework/{name}.html"
    return render_template(template, homework=homework, school_class=school_class, **shown)


def _mistakes(task: solving.Task, entries: str) -> Marks:
    """A slot that is still empty is no mistake."""
    if work.has_slots(task.genre) and entries:
        slots = zip(entries, task.genre.solution(task.puzzle), strict=True)
        entries = "".join(right if own == BLANK else own for own, right in slots)
    return task.genre.review(task.puzzle, entries, say).marks


def _seconds(ms: int) -> int:
    """Rounded up, as on the page."""
    return -(-ms // 1000)


def _rows(homework: Homework) -> Iterator[list[str | int | None]]:
    numbers = range(1, homework.puzzle_count + 1)
    totals = [_("Name"), _("Puzzle"), _("Status"), _("Solved"), _("Finished at")]
    measures = [_("Seconds"), _("Hints")]
    each = [
        f"{_('Puzzle %(number)d', number=number)}: {measure}"
        for number in numbers
        for measure in (_("Solved"), *measures)
    ]
    yield [*totals, *measures, *each]
    for sheet in sheets.of_homework(homework.id):
        at, kind = sheet.finished_at, kind_name(*sheet.kind) if sheet.kind else None
        row: list[str | int | None] = [sheet.pupil.name, kind, homework_state(sheet), sheet.solved]
        row.append(f"{local_time(at, homework.time_zone):%Y-%m-%d %H:%M}" if at else None)
        row += [_seconds(sheet.spent_ms), sheet.hints]
        for one in map(sheet.attempts.get, numbers):
            if one:
                row += [int(one.solved_at is not None), _seconds(one.spent_ms or 0), one.hints]
            else:
                row += [0, None, None]
        yield row
