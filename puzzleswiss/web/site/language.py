"""Changing the language."""

import re

from flask import Blueprint, abort, redirect, request
from werkzeug import Response

from puzzleswiss.web.language import COOKIE, LANGUAGES, REMEMBERED_FOR

bp = Blueprint("language", __name__)

OWN_PAGE = re.compile(r"(/[\w.-]+)+(\?[\w.=&%+:-]*)?", re.ASCII)


@bp.post("/language")
def choose() -> Response:
    language, back = request.form.get("language", ""), request.form.get("back", "")
    if language not in LANGUAGES:
        abort(400)
    response = redirect(back if OWN_PAGE.fullmatch(back) else "/", 303)
    response.set_cookie(
        COOKIE, language, REMEMBERED_FOR, secure=request.is_secure, httponly=True, samesite="Lax"
    )
    return response
