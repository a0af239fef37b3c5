"""Merging two records of one pupil, and linking a guest's results to a pupil."""

from flask import Blueprint, flash, redirect, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from flask_babel import lazy_gettext as _l

from puzzleswiss.messages import N_
from puzzleswiss.models.player import Player
from puzzleswiss.models.school_class import Pupil, SchoolClass
from puzzleswiss.services.codes import spaced
from puzzleswiss.services.contests import enrolment
from puzzleswiss.services.errors import FieldError
from puzzleswiss.services.people import classes, merging
from puzzleswiss.services.people.matching import loose_key
from puzzleswiss.services.typed_text import name_key
from puzzleswiss.web.forms import Choice, Form, Hidden
from puzzleswiss.web.identity import act, organiser, own_contest
from puzzleswiss.web.people.classes import own_pupil, to_pupil

bp = Blueprint("merging", __name__, url_prefix="/teacher")


class Merge(Form):
    other = Choice(_l("The other record of this pupil"), default="")
    sure = Hidden()


class Link(Form):
    other = Choice(_l("Which of your pupils is this?"), default="")


@bp.app_template_global()
def pupil_label(pupil: Pupil, school_class: SchoolClass) -> str:
    """The code tells namesakes apart."""
    code = spaced(pupil.code).replace(" ", "\xa0")
    return f"{pupil.name} · {school_class.name} · {code}"


@bp.app_template_global()
def may_link(player: Player) -> bool:
    return merging.may_link(player) and bool(classes.owned_by(organiser().id))


@bp.route("/classes/pupils/<int:pupil_id>/merge", methods=["GET", "POST"])
def merge(pupil_id: int) -> ResponseReturnValue:
    school_class, pupil = own_pupil(pupil_id)
    form, other = Merge(), None
    choices = _choices(pupil.name)
    del choices[str(pupil_id)]
    form.other.choices = [("", "–"), *choices.items()]
    if form.validate_on_submit():
        with form.refusals():
            if not form.other.data:
                raise FieldError("other", N_("Choose a pupil."))
            if form.sure.data:
                merging.merge(pupil_id, int(form.other.data), act())
                flash(_("The two records are now one."))
                return to_pupil(pupil_id, school_class.id)
            other = choices[form.other.data]
    return form.render(
        "people/classes/merge.html", school_class=school_class, pupil=pupil, other=other
    )


@bp.route("/contests/<int:contest_id>/players/<int:player_id>/link", methods=["GET", "POST"])
def link(contest_id: int, player_id: int) -> ResponseReturnValue:
    contest, player = own_contest(contest_id), enrolment.player_in(contest_id, player_id)
    back = url_for("players.edit", contest_id=contest_id, player_id=player_id)
    if not merging.may_link(player):
        return redirect(back, 303)
    form = Link(other=player.pupil_id or "")
    choices = _choices(player.name)
    if player.pupil_id:  # the contest may have been handed over
        choices.setdefault(str(player.pupil_id), _("A colleague’s pupil"))
    form.other.choices = [("", _("Nobody: a guest")), *choices.items()]
    if form.validate_on_submit():
        with form.refusals():
            merging.link_guest(contest_id, player_id, int(form.other.data or 0) or None, act())
            flash(_("Your changes are saved."))
            return redirect(back, 303)
    return form.render("people/classes/link.html", contest=contest, player=player, back=back)


def _choices(like: str) -> dict[str, str]:
    """The teacher's pupils, those who share most words with this name first."""
    words, pupils = set(loose_key(like).split()), classes.all_pupils(organiser().id)
    ranked = sorted(
        pupils, key=lambda p: (-len(words & {*loose_key(p.name).split()}), name_key(p.name))
    )
    return {str(pupil.id): pupil_label(pupil, pupils[pupil]) for pupil in ranked}
