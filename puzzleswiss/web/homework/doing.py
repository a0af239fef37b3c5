"""A pupil's own homework. The cookie says whose it is, never the address."""

from flask import (
    Blueprint,
    current_app,
    flash,
    redirect,
    render_template,
    request,
    session,
    url_for,
)
from flask_babel import gettext as _
from itsdangerous import URLSafeSerializer
from werkzeug import Response

from puzzleswiss.messages import N_, Message, UserError
from puzzleswiss.models.base import db
from puzzleswiss.models.homework import Homework
from puzzleswiss.services.attempts import coaching
from puzzleswiss.services.homework import sheets, solving
from puzzleswiss.services.homework.sheets import Sheet
from puzzleswiss.services.homework.solving import Deal, Task
from puzzleswiss.web import identity
from puzzleswiss.web.arrival import accepts_upload, now
from puzzleswiss.web.attempts.coaching import news
from puzzleswiss.web.attempts.practice import flash_outcome, wrong_check
from puzzleswiss.web.attempts.saving import BOARD_BYTES, saved
from puzzleswiss.web.forms import Form, Hidden, Id
from puzzleswiss.web.polling import go_to, html_response, is_htmx
from puzzleswiss.web.second_press import handles_repeats
from puzzleswiss.web.servers.lanes import lane

bp = Blueprint("own_homework", __name__, url_prefix="/me/homework")
bp.add_app_template_global(sheets.of_pupil, "homework_of")


class Posted(Form):
    homework = Id()
    number = Id()
    handle = Hidden()
    deal = Hidden()


@bp.get("/<int:homework_id>/<int:number>")
@lane("leisure")
def puzzle(homework_id: int, number: int) -> Response:
    return _if_deleted(homework_id) or _draw(homework_id, number)


@bp.post("/check")
@lane("leisure")
@handles_repeats
@accepts_upload(BOARD_BYTES)
def check() -> Response:
    """Takes every button of the board's form."""
    if told := _if_deleted(Posted().homework.data or 0):
        return told
    sheet, task = _posted_task()
    homework_id, is_current = sheet.homework.id, sheet.is_current
    attempt, notice = solving.press(task, request.form, now())
    if not is_htmx():
        flash_outcome(notice)
        if identity.is_card_stale():  # no address opens it now
            return _draw(homework_id, task.number)
        return redirect(url_for(".puzzle", homework_id=homework_id, number=task.number), 303)
    # One whose homework is no longer current gets the whole page, which says why.
    verdict = wrong_check(task.genre, task.puzzle, attempt, notice) if is_current else None
    return verdict or _draw(homework_id, task.number, notice)


@bp.post("/save")
@lane("leisure")
@handles_repeats
@accepts_upload(BOARD_BYTES)
def save() -> Response:
    task = _posted_task()[1]
    attempt = solving.press(task, request.form.to_dict() | {"save": "1"}, now())[0]
    if not task.has_hints:
        return saved(attempt)
    shown = coaching.shown(attempt, task.genre, task.puzzle)
    return saved(attempt, coach=news(task.genre, task.puzzle, shown))


def _if_deleted(homework_id: int) -> Response | None:
    if identity.pupil() and db.session.get(Homework, homework_id) is not None:
        return None
    flash(_("This homework has been deleted. You do not need to do it."))
    return go_to(url_for("own_page.show"))


def _posted_task() -> tuple[Sheet, Task]:
    pupil_id, form = identity.pupil().id, Posted()
    sheet = sheets.one(form.homework.data, pupil_id)
    is_own, dealt = _signer().loads_unsafe(form.deal.data or "")
    deal = Deal(*dealt) if is_own else None
    if (task := solving.task_named(sheet, form.number.data, form.handle.data, deal)) is None:
        raise UserError(N_("This page was somebody else’s. Reload it to get your own."))
    return sheet, task


def _signer() -> URLSafeSerializer:
    """A sign-in outlasts a merge of its pupil, and a classmate's is another."""
    return URLSafeSerializer(current_app.config["SECRET_KEY"], salt=f"deal {session['pupil']}")


def _draw(homework_id: int, number: int, notice: Message | None = None) -> Response:
    pupil_id = identity.pupil().id
    sheet = sheets.one(homework_id, pupil_id)
    shown: dict[str, object] = {"deal": _signer().dumps(Deal.of(sheet))}
    if task := solving.task_of(sheet, number):
        shown["attempt"] = attempt = solving.attempt_at(task)
        if task.has_hints and attempt.solved_at is None:
            shown["coaching"] = coaching.shown(attempt, task.genre, task.puzzle)
    template = "homework/_task.html" if is_htmx() else "homework/task.html"
    html = render_template(template, sheet=sheet, number=number, task=task, notice=notice, **shown)
    return html_response(html)
