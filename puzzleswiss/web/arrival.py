"""The first thing done with a request: bound its size and read the clock, once."""

import time
from collections.abc import Callable
from typing import TypeVar

from flask import Flask, abort, current_app, g, request
from werkzeug.routing import IntegerConverter

from puzzleswiss.services.runtime import runtime

#: Where in the WSGI environment the server notes the arrival, on the monotonic clock.
ARRIVED_AT = "puzzleswiss.arrived_at"
FORM_BYTES = 64_000
#: A form with a file sends each field as a part, and may have one for every player.
FORM_PARTS = 5_000
LARGEST_UPLOAD_BYTES = 25_000_000

View = TypeVar("View", bound=Callable[..., object])


class IdConverter(IntegerConverter):
    regex = "[0-9]{1,9}"  # a longer number would overflow the database's integers


def accepts_upload(max_bytes: int) -> Callable[[View], View]:
    """Let one view take more than an ordinary form. Put it directly under the route."""

    def mark(view: View) -> View:
        vars(view)["max_bytes"] = min(max_bytes, LARGEST_UPLOAD_BYTES)
        return view

    return mark


def most_bytes(view: object) -> int:
    return getattr(view, "max_bytes", FORM_BYTES)


def now() -> int:
    """When this request arrived. For a post, that is before any wait in the server's queue."""
    if "now" not in g:
        since = request.environ.get(ARRIVED_AT)
        waited_ms = 0
        if since is not None and request.method == "POST":  # a page should show the present
            waited_ms = int((time.monotonic() - since) * 1000)
        g.now = runtime().config.clock() - waited_ms
    arrived_at: int = g.now
    return arrived_at


def init_app(app: Flask) -> None:
    app.url_map.converters["int"] = IdConverter
    app.before_request(_receive)
    app.add_template_global(now)


def _receive() -> None:
    if request.method == "POST":
        view = current_app.view_functions.get(request.endpoint or "")
        request.max_content_length = request.max_form_memory_size = most_bytes(view)
        request.max_form_parts = FORM_PARTS
        # An answer has arrived when all of it has, not when its first byte did.
        request.form  # noqa: B018
    now()
    if "\0" in request.path:
        abort(404)
