"""Importing class lists: paste or choose a file, check the preview, save."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from flask_babel import ngettext

from puzzleswiss import rosters
from puzzleswiss.messages import N_, UserError
from puzzleswiss.models.school_class import SchoolClass
from puzzleswiss.services.people import class_import, classes
from puzzleswiss.services.people.class_import import ClassList
from puzzleswiss.web.arrival import LARGEST_UPLOAD_BYTES, accepts_upload, now
from puzzleswiss.web.identity import organiser
from puzzleswiss.web.people.roster_preview import (
    COLUMN_USES,
    Preview,
    posted_layout,
    posted_table,
)

bp = Blueprint("class_import", __name__, url_prefix="/teacher/classes")


@bp.route("/import", methods=["GET", "POST"])
@bp.route("/<int:class_id>/import", methods=["GET", "POST"])
@accepts_upload(LARGEST_UPLOAD_BYTES)
def begin(class_id: int | None = None) -> ResponseReturnValue:
    organiser_id = organiser().id
    into = None if class_id is None else classes.owned(organiser_id, class_id)
    if request.method != "POST":
        return _first_page(into)
    try:
        preview = _posted_preview(into)
    except UserError as error:
        return _first_page(into, error), 422
    if "save" not in request.form:
        return _preview_page(preview)
    try:
        if request.form.get("shown") != preview.fingerprint:
            raise UserError(N_("You changed the columns. Check the names, then save again."))
        lists = preview.lists()
        leavers = request.form.getlist("leaver", type=int)
        class_ids = class_import.save(organiser_id, lists, leavers, now())
    except UserError as error:
        return _preview_page(preview, error), 422
    count = sum(len(listed.pupils) for listed in lists)
    flash(ngettext("%(num)d pupil is saved.", "%(num)d pupils are saved.", count))
    if len(class_ids) == 1:
        return redirect(url_for("classes.show", class_id=class_ids[0]), 303)
    return redirect(url_for("classes.index"), 303)


def _posted_preview(into: SchoolClass | None) -> Preview:
    if "cells" in request.form:
        table = posted_table()
        layout = posted_layout(table)
    else:
        table = rosters.read_table(_posted_list())
        layout = rosters.guess_layout(table)
    if into:
        return Preview(table, layout, ClassList(into.name, into.school, []), is_for_class=True)
    usual = ClassList(request.form.get("class_name", "").strip(), "", [])
    return Preview(table, layout, usual, is_for_class=False)


def _posted_list() -> bytes | str:
    upload, pasted = request.files.get("file"), request.form.get("pasted", "")
    if upload and upload.filename:
        return upload.stream.read(rosters.MAX_BYTES + 1)
    if not pasted.strip():
        raise UserError(N_("Paste the names, or choose a file."))
    return pasted


def _first_page(into: SchoolClass | None, error: UserError | None = None) -> str:
    limits = ngettext(
        "Up to %(size)d MB and %(num)d pupil. Only names, classes and schools are kept.",
        "Up to %(size)d MB and %(num)d pupils. Only names, classes and schools are kept.",
        size=rosters.MAX_BYTES // 1_000_000,
        num=class_import.MAX_PUPILS_AT_ONCE,
    )
    return render_template("people/classes/import.html", into=into, error=error, limits=limits)


def _preview_page(preview: Preview, error: UserError | None = None) -> str:
    known = [school_class for school_class, _size in classes.owned_by(organiser().id)]
    if not known:  # later, a ready-made name could merge two classes by accident
        for group in preview.groups:
            group.name = group.name or _("My class")
    preview.compare_with(known)
    return render_template(
        "people/classes/preview.html", preview=preview, error=error, COLUMN_USES=COLUMN_USES
    )
