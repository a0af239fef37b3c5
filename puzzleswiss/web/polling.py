"""What the htmx polls share. A poll writes nothing and sets no cookie."""

import re
from hashlib import blake2b

from flask import redirect, render_template, request
from htmx_flask import make_response
from htmx_flask import request as htmx_request
from markupsafe import Markup
from werkzeug import Response

# The parts of a fragment that differ on every rendering without anything having changed.
RESTLESS = re.compile(r'data-ms-left="\d*"[^<]*|name="(?:csrf_token|press)" value="[^"]*"')


def is_htmx() -> bool:
    return bool(htmx_request.htmx)


def go_to(url: str, htmx_status: int = 200) -> Response:
    """Move the whole page. htmx would swap the target of an ordinary redirect into a fragment."""
    if is_htmx():
        response: Response = make_response("", htmx_status, redirect=url)
        return response
    return redirect(url, 303)


def digest(*parts: object) -> str:
    return blake2b(repr(parts).encode(), digest_size=4).hexdigest()


def live_fragment(template: str, **context: object) -> Markup:
    """A fragment for the ``live`` macro. It ends with a note of what it shows."""
    html = render_template(template, **context)
    return marked_as_seen(html, digest(RESTLESS.sub("", html)))


def marked_as_seen(html: str, seen: object) -> Markup:
    return Markup(f'{html}<input type="hidden" name="seen" value="{seen}">')


def answer_poll(fragment: Markup, ms_left: int | None = None) -> Response:
    """The fragment, or 204 if the page already shows it, so that focus and selection stay."""
    is_shown = fragment.endswith(f'value="{request.args.get("seen")}">')
    return with_countdown(Response(status=204) if is_shown else html_response(fragment), ms_left)


def html_response(html: str) -> Response:
    return Response(html, mimetype="text/html")


def with_countdown(response: Response, ms_left: int | None) -> Response:
    """Let the page's script set its ticking countdown right."""
    if ms_left is not None:
        response.headers["X-Ms-Left"] = str(ms_left)
    return response
