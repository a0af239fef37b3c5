"""Importing class lists: paste or choose a file, check the preview, save."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from flask import Blueprint, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from flask_babel import lazy_gettext as _l
from flask_babel import ngettext

from puzzleswiss import rosters
from puzzleswiss.messages import N_, Nn_, UserError
from puzzleswiss.models.school_class import Pupil, SchoolClass
from puzzleswiss.services.contests.naming import Names
from puzzleswiss.services.people import class_import, classes
from puzzleswiss.services.people.class_import import MAX_PUPILS_AT_ONCE, ClassList, Known
from puzzleswiss.services.people.classes import MAX_CLASSES, TOO_MANY_CLASSES
from puzzleswiss.services.people.matching import Match
from puzzleswiss.services.typed_text import MAX_NAME_LENGTH, name_key, tidy, tidy_name
from puzzleswiss.web import forms
from puzzleswiss.web.arrival import LARGEST_UPLOAD_BYTES, accepts_upload, now
from puzzleswiss.web.identity import organiser
from puzzleswiss.web.people.list_preview import Keyed, Line, ListForm, Preview
from puzzleswiss.web.polling import digest

bp = Blueprint("class_import", __name__, url_prefix="/teacher/classes")

TOO_MANY_PUPILS = Nn_(
    "Import at most %(num)d pupil at a time.", "Import at most %(num)d pupils at a time."
)


class ClassListForm(ListForm):
    class_name = forms.Text(
        _l("Name of the class"), description=_l("Leave empty if the list has a column for it.")
    )
    named = Keyed()
    skip = Keyed()
    same = Keyed()
    leaver = forms.Ids()


@dataclass
class Group:
    """The pupils whom the list puts in one class."""

    key: str
    name: str
    school: str
    lines: list[Line]
    updates: SchoolClass | None = None
    unlisted: Sequence[Pupil] = ()
    questions: list[tuple[Line, Match]] = field(default_factory=list)


@bp.route("/import", methods=["GET", "POST"])
@bp.route("/<int:class_id>/import", methods=["GET", "POST"])
@accepts_upload(LARGEST_UPLOAD_BYTES)
def begin(class_id: int | None = None) -> ResponseReturnValue:
    organiser_id = organiser().id
    into = None if class_id is None else classes.owned(organiser_id, class_id)
    if into and into.archived_at:
        return redirect(url_for("classes.show", class_id=class_id), 303)
    form = ClassListForm()
    if form.is_submitted():
        with form.refusals():
            if not form.has_list:
                raise UserError(N_("Paste the names, or choose a file."))
            return _preview(form, Preview(form), into)
    limits = ngettext(
        "Up to %(size)d MB and %(num)d pupil. Only names, classes and schools are kept.",
        "Up to %(size)d MB and %(num)d pupils. Only names, classes and schools are kept.",
        size=rosters.MAX_BYTES // 1_000_000,
        num=MAX_PUPILS_AT_ONCE,
    )
    return form.render("people/classes/import.html", into=into, limits=limits)


def _preview(
    form: ClassListForm, preview: Preview, into: SchoolClass | None
) -> ResponseReturnValue:
    groups = _groups(form, preview, into)
    if len(preview.lines) > MAX_PUPILS_AT_ONCE:
        preview.refuse(UserError(TOO_MANY_PUPILS, num=MAX_PUPILS_AT_ONCE))
    elif len(groups) > MAX_CLASSES:
        preview.refuse(UserError(TOO_MANY_CLASSES, num=MAX_CLASSES))
    with form.refusals():
        if preview.is_confirmed():
            return _save(form, groups)
    groups = groups if preview.lines else []
    known = Known(organiser().id)
    for group in groups:
        if not known.classes:  # later, a ready-made name could merge two classes by accident
            group.name = group.name or _("My class")
    for alike in _joined(form, groups):
        _compare(form, alike, known)
    page = render_template(
        "people/classes/preview.html", preview=preview, groups=groups, class_of=known.pupils
    )
    return page, form.status


def _groups(form: ClassListForm, preview: Preview, into: SchoolClass | None) -> list[Group]:
    by_class: dict[str, list[Line]] = defaultdict(list)
    for line in preview.lines:
        place = name_key(line.pupil.class_name or ""), name_key(line.pupil.school or "")
        by_class[digest(*place)].append(line)
    usual = into.name if into else form.class_name.data.strip()
    groups = []
    for key, lines in by_class.items():
        name, school = lines[0].pupil.class_name or usual, lines[0].pupil.school or ""
        if usual and len(by_class) == 1:
            name, school = usual, into.school if into else school
        name = form.named.data.get(key, name[:MAX_NAME_LENGTH])
        groups.append(Group(key, tidy(name), tidy(school)[:MAX_NAME_LENGTH], lines))
    return groups


def _joined(form: ClassListForm, groups: Sequence[Group]) -> list[list[Group]]:
    """Groups that were given one name become one class."""
    joined: dict[tuple[str, str], list[Group]] = defaultdict(list)
    for group in groups:
        if group.key not in form.skip.data and _ticked([group]):
            joined[name_key(group.name), name_key(group.school)].append(group)
    return list(joined.values())


def _ticked(groups: Sequence[Group]) -> list[Line]:
    return [line for group in groups for line in group.lines if line.is_ticked]


def _listed(form: ClassListForm, groups: Sequence[Group], name: str) -> ClassList:
    lines = _ticked(groups)
    answers = {at: form.same.data.get(line.key, "") for at, line in enumerate(lines)}
    return ClassList(name, groups[0].school, [line.pupil for line in lines], answers)


def _compare(form: ClassListForm, groups: Sequence[Group], known: Known) -> None:
    first = groups[0]
    found = class_import.compare(known, _listed(form, groups, first.name))
    first.unlisted = found.unlisted
    for group in groups:
        group.updates = found.school_class
    present = (*(match.pupil for match in found.matches), *found.unlisted)
    names = Names(name_key(pupil.name) for pupil in present if pupil)
    for line, match in zip(_ticked(groups), found.matches, strict=True):
        if match.offered:
            first.questions.append((line, match))
        elif match.pupil is None:
            line.label, line.note = names.take(line.label), _("New") if first.updates else ""
        elif match.pupil.name != line.label:
            line.note = f"= {match.pupil.name}"
    first.questions.sort(key=lambda question: not question[1].is_open)


def _save(form: ClassListForm, groups: Sequence[Group]) -> ResponseReturnValue:
    joined = _joined(form, groups)
    lists = [_listed(form, each, tidy_name(each[0].name, "class")) for each in joined]
    if not lists:
        raise UserError(N_("There is nobody to save."))
    try:
        class_ids = class_import.save(organiser().id, lists, form.leaver.data, now())
    except class_import.PartlySaved as error:
        # The pupils just saved must be neither made again nor taken for namesakes in the rest.
        for alike, listed in zip(joined, lists, strict=True):
            is_saved = listed in error.saved
            for line in _ticked(alike):
                answer = form.same.data.get(line.key, class_import.NEW)
                form.same.data[line.key] = "" if is_saved else answer
        raise
    count = sum(len(listed.pupils) for listed in lists)
    flash(ngettext("%(num)d pupil is saved.", "%(num)d pupils are saved.", count))
    if len(class_ids) == 1:
        return redirect(url_for("classes.show", class_id=class_ids[0]), 303)
    return redirect(url_for("classes.index"), 303)
