"""Changing the language."""

import re

from flask import Blueprint, abort, redirect, request
from werkzeug import Response

from puzzleswiss.web.forms import Form, Text
from puzzleswiss.web.language import COOKIE, LANGUAGES, REMEMBERED_FOR

bp = Blueprint("language", __name__)

OWN_PAGE = re.compile(r"(/[\w.-]+)+(\?[\w.=&%+:-]*)?", re.ASCII)


class Choice(Form):
    language = Text()
    back = Text()


@bp.post("/language")
def choose() -> Response:
    form = Choice()
    language, back = form.language.data, form.back.data
    if language not in LANGUAGES:
        abort(400)
    response = redirect(back if OWN_PAGE.fullmatch(back) else "/", 303)
    response.set_cookie(
        COOKIE, language, REMEMBERED_FOR, secure=request.is_secure, httponly=True, samesite="Lax"
    )
    return response
