"""Importing class lists: paste or choose a file, check the preview, save."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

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
from puzzleswiss.services.people.class_import import MAX_PUPILS_AT_ONCE, ClassList
from puzzleswiss.services.people.classes import MAX_CLASSES, TOO_MANY_CLASSES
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

    @property
    def listed(self) -> ClassList:
        return ClassList(self.name, self.school, [e.pupil for e in self.lines if e.is_ticked])


@bp.route("/import", methods=["GET", "POST"])
@bp.route("/<int:class_id>/import", methods=["GET", "POST"])
@accepts_upload(LARGEST_UPLOAD_BYTES)
def begin(class_id: int | None = None) -> ResponseReturnValue:
    organiser_id = organiser().id
    into = None if class_id is None else classes.owned(organiser_id, class_id)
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
    page = render_template("people/classes/import.html", form=form, into=into, limits=limits)
    return page, form.status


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
            return _save([g for g in groups if g.key not in form.skip.data], form.leaver.data)
    groups = groups if preview.lines else []
    known = [school_class for school_class, _size in classes.owned_by(organiser().id)]
    for group in groups:
        if not known:  # later, a ready-made name could merge two classes by accident
            group.name = group.name or _("My class")
        _compare(group, known)
    page = render_template("people/classes/preview.html", preview=preview, groups=groups)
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


def _compare(group: Group, known: Sequence[SchoolClass]) -> None:
    found = class_import.compare(known, group.listed)
    group.updates, group.unlisted = found.school_class, found.unlisted
    names = Names(name_key(p.name) for p in (*found.matches, *found.unlisted) if p)
    for line, match in zip([e for e in group.lines if e.is_ticked], found.matches, strict=True):
        if match is None:
            line.label, line.note = names.take(line.label), _("New") if group.updates else ""
        elif match.name != line.label:
            line.note = f"= {match.name}"


def _save(groups: Sequence[Group], leavers: Sequence[int]) -> ResponseReturnValue:
    """Groups that were given one name become one class."""
    joined: dict[tuple[str, str], ClassList] = {}
    for group in groups:
        if pupils := group.listed.pupils:
            name = tidy_name(group.name, "class")
            key = name_key(name), name_key(group.school)
            first = joined.get(key, ClassList(name, group.school, []))
            joined[key] = replace(first, pupils=[*first.pupils, *pupils])
    if not joined:
        raise UserError(N_("There is nobody to save."))
    class_ids = class_import.save(organiser().id, list(joined.values()), leavers, now())
    count = sum(len(listed.pupils) for listed in joined.values())
    flash(ngettext("%(num)d pupil is saved.", "%(num)d pupils are saved.", count))
    if len(class_ids) == 1:
        return redirect(url_for("classes.show", class_id=class_ids[0]), 303)
    return redirect(url_for("classes.index"), 303)
