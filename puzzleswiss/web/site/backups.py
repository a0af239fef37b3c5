"""The owner downloads and restores backups."""

from pathlib import Path
from typing import IO

from flask import Blueprint, current_app, flash, redirect, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from flask_babel import lazy_gettext as _l
from werkzeug import Response
from wtforms import BooleanField, FileField
from wtforms.validators import DataRequired

from puzzleswiss.messages import N_, UserError
from puzzleswiss.models.base import db
from puzzleswiss.services.people import accounts
from puzzleswiss.services.runtime import runtime
from puzzleswiss.services.site import backups
from puzzleswiss.storage import kept_backups
from puzzleswiss.storage.backup import packed
from puzzleswiss.web import identity, sessions
from puzzleswiss.web.arrival import LARGEST_UPLOAD_BYTES, accepts_upload, now
from puzzleswiss.web.downloads import attachment
from puzzleswiss.web.formatting import local_time
from puzzleswiss.web.forms import Form, Id
from puzzleswiss.web.servers.lanes import lane
from puzzleswiss.web.time_zones import own_time_zone

bp = Blueprint("backups", __name__, url_prefix="/teacher/backups")


class Restore(Form):
    #: The number of a backup that the server has kept. Without one, the file is meant.
    kept = Id(optional=True)
    file = FileField(_l("Backup file"))
    sure = BooleanField(
        _l("Replace the data of all teachers with this backup"),
        [DataRequired(_l("Tick this to go on."))],
    )

    def source(self) -> Path | IO[bytes]:
        if self.kept.data is None and self.file.data:
            stream: IO[bytes] = self.file.data.stream
            return stream
        for each in kept_backups.newest_first(runtime().config):
            if each.number == self.kept.data and not self.file.data:
                return each.file
        raise UserError(N_("Choose either a file or one backup from the list."))


@bp.route("", methods=["GET", "POST"])
@accepts_upload(LARGEST_UPLOAD_BYTES)
@lane("other", post="upload")
def index() -> ResponseReturnValue:
    owner, form = identity.owner(), Restore()
    if form.validate_on_submit():
        name = owner.name
        with form.refusals():
            _use_key(backups.bring_back(form.source(), owner, now()))
            flash(_("The backup is restored. What was here before is kept in the list of backups."))
            if same := accounts.by_name(name):
                identity.sign_in_organiser(same)
            else:
                identity.sign_out_organiser()
                flash(_("Sign in with a name and password from the backup."))
            return redirect(url_for(".index"), 303)
    return form.render(
        "site/backups/index.html",
        kept=kept_backups.newest_first(runtime().config),
        most_kept=kept_backups.KEPT,
        time_zone=own_time_zone(),
        section="accounts",
    )


@bp.get("/download")
@lane("upload")
def download() -> Response:
    identity.owner()
    title = f"puzzleswiss-{local_time(now(), own_time_zone()):%Y-%m-%d}"
    content = packed(db.engine, runtime().config.secret_key)
    return attachment(content, title, "zip", "application/zip")


def _use_key(secret_key: str | None) -> None:
    """Pupils' cookies and the links sent to a final's schools depend on it."""
    if not secret_key or secret_key == runtime().config.secret_key:
        return
    if backups.change_key(secret_key):
        assert isinstance(current_app.session_interface, sessions.CookieSessions)
        current_app.session_interface.change_key(secret_key)
    else:
        flash(_("Invitations to a final have changed. Send the unused ones again."))
