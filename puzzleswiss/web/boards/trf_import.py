"""The preview of a TRF file. It carries the file, so nothing is stored until it is accepted."""

from base64 import urlsafe_b64decode, urlsafe_b64encode

from flask import Blueprint, abort, redirect, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from wtforms import BooleanField, FileField

from puzzleswiss import fide
from puzzleswiss.aside import SMALL_BYTES, aside_if
from puzzleswiss.decoding import decode
from puzzleswiss.fide.stated_rules import stated_tiebreaks, system_caveats, tiebreak_caveats
from puzzleswiss.fide.trf_reader import MAX_BYTES
from puzzleswiss.messages import Message
from puzzleswiss.services.boards import entering, trf_import
from puzzleswiss.services.boards.event import entrants_of
from puzzleswiss.services.typed_text import MAX_NAME_LENGTH, tidy
from puzzleswiss.web.arrival import accepts_upload, now
from puzzleswiss.web.boards import board_forms
from puzzleswiss.web.boards.board_forms import NewTournament, PlayerList, own_tournament
from puzzleswiss.web.encoding_field import EncodingField, readers_language
from puzzleswiss.web.forms import Form, Hidden
from puzzleswiss.web.identity import organiser
from puzzleswiss.web.refusals import refusal_flashed

bp = Blueprint("board_trf", __name__, url_prefix="/teacher/boards")


class Preview(Form):
    file = FileField()
    players = Hidden()
    content = Hidden()
    encoding = EncodingField()
    #: The encoding in which the names were shown. Another one needs another look.
    seen = Hidden()
    accept = BooleanField()


def preview_if_posted(tournament_id: int | None = None) -> ResponseReturnValue | None:
    """For a form with ``file`` and ``players``: the preview, if either holds a TRF file."""
    form = Preview()
    if upload := form.file.data:
        data = upload.read()
        upload.seek(0)
        if trf_import.is_trf(data, upload.filename):
            return _preview(form, data, tournament_id)
    elif trf_import.is_trf(data := form.players.data.encode(errors="replace")):
        form.players.data, form.encoding.data = "", "utf-8"
        return _preview(form, data, tournament_id)
    return None


@bp.post("/trf")
@bp.post("/<int:tournament_id>/trf")
@accepts_upload(2 * MAX_BYTES)
def review(tournament_id: int | None = None) -> ResponseReturnValue:
    organiser()
    if tournament_id is not None:
        own_tournament(tournament_id)
    form = Preview()
    try:
        data = urlsafe_b64decode(form.content.data)
    except ValueError:
        abort(400)
    return _preview(form, data, tournament_id)


def _preview(form: Preview, data: bytes, tournament_id: int | None) -> ResponseReturnValue:
    new = NewTournament() if tournament_id is None else None
    trf, tiebreaks, caveats = None, [], []
    with form.refusals():
        is_large = len(data) > SMALL_BYTES
        text = aside_if(is_large, decode, data, form.encoding.data, readers_language()).text
        trf = aside_if(is_large, fide.read_trf, text)
        if form.accept.data and form.seen.data == form.encoding.data:
            return _accept(form, trf, tournament_id)
    takes_all = tournament_id is None or not entrants_of(tournament_id)
    if trf and takes_all:
        tiebreaks = stated_tiebreaks(trf)
        caveats = system_caveats(trf) + tiebreak_caveats(trf, tiebreaks)
    form.content.data, form.seen.data = urlsafe_b64encode(data).decode(), form.encoding.data
    return form.render(
        "boards/trf_preview.html",
        new=new,
        tournament_id=tournament_id,
        trf=trf,
        tiebreaks=tiebreaks,
        caveats=caveats if takes_all else [Message(trf_import.ONLY_PLAYERS)],
        scores=trf.scores() if trf and takes_all else None,
        score=fide.format_points,
    )


def _accept(form: Preview, trf: fide.Tournament, tournament_id: int | None) -> ResponseReturnValue:
    if tournament_id is None:
        new = NewTournament()
        settings = new.settings() if new.validate() else abort(400)
        own_name = tidy(trf.details.get("name", ""))[:MAX_NAME_LENGTH]
        if own_name and settings.name == _("Club tournament"):
            settings = settings._replace(name=own_name)
        tournament_id = trf_import.create(organiser().id, settings, trf, now())
        with refusal_flashed():
            if pupils := new.chosen_class():
                board_forms.flash_notices(entering.enter(tournament_id, pupils, now())[1])
    else:
        board_forms.flash_added(*trf_import.enter(tournament_id, trf, now()))
    if form.players.data.strip():  # names that were typed beside the file
        return board_forms.render("add_players", own_tournament(tournament_id), form=PlayerList())
    return redirect(url_for("board_rounds.show", tournament_id=tournament_id), 303)
