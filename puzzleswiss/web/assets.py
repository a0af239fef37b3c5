"""Stylesheets and scripts, joined from their files and served compressed. No build step."""

from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

import js_lib_htmx
import zopfli.gzip
from flask import Flask, Response, abort, request, url_for
from flask_compress import Compress
from rcssmin import cssmin
from rjsmin import jsmin

from puzzleswiss.config import RESOURCES
from puzzleswiss.genres import GENRES
from puzzleswiss.genres.board.render import thumbnail

STATIC = RESOURCES / "static"
HTMX = Path(next(iter(js_lib_htmx.__path__))) / "static" / "htmx" / "htmx.min.js"
BUNDLES = {
    "site.css": ("css/base/*.css", "css/grids/*.css"),
    "picker.css": ("css/picker.css",),
    "teacher.css": ("css/picker.css", "css/teacher/*.css"),
    "site.js": ("js/board/*.js", "js/*.js"),
    "teacher.js": ("js/teacher/*.js",),
    "icon.svg": ("icon.svg",),
}
PICTURES = {f"{key}.svg": genre for key, genre in GENRES.items() if genre.offers}
MIME_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
#: The files of a script share one scope, which no other script sees.
SCOPE = '(function(){{"use strict";{}}})();'
MINIFIERS = {".css": cssmin, ".js": lambda text: SCOPE.format(jsmin(text)), ".svg": str}


class Asset(NamedTuple):
    body: bytes
    version: str


def init_app(app: Flask) -> None:
    app.add_url_rule("/static/<name>", "asset", _serve)
    app.add_template_global(asset_url)
    app.config.update(
        COMPRESS_ALGORITHM="gzip",  # browsers offer nothing better without TLS
        COMPRESS_LEVEL=3,  # half the time of the usual 6, for a tenth more bytes
        COMPRESS_EVALUATE_CONDITIONAL_REQUEST=False,  # nothing has an ETag
        COMPRESS_MIMETYPES=["text/html", *MIME_TYPES.values()],
    )
    Compress(app)


def asset_url(name: str) -> str:
    return url_for("asset", name=name, v=load(name).version)


@cache
def load(name: str) -> Asset:
    if name == "htmx.js":
        body = HTMX.read_bytes()
    elif genre := PICTURES.get(name):
        example = genre.parse(genre.example)
        body = thumbnail(genre.board(example, genre.solution(example))).encode()
    else:
        paths = [path for pattern in BUNDLES[name] for path in sorted(STATIC.glob(pattern))]
        text = "\n".join(path.read_text(encoding="utf-8") for path in paths)
        body = MINIFIERS[Path(name).suffix](text).encode()
    return Asset(body, blake2b(body, digest_size=4).hexdigest())


@cache
def _packed(name: str) -> bytes:
    """Gzip, 3% smaller than zlib's. That is worth its time for a file that is packed once."""
    return bytes(zopfli.gzip.compress(load(name).body, numiterations=3))


def _serve(name: str) -> Response:
    if name not in ("htmx.js", *BUNDLES, *PICTURES):
        abort(404)
    asset = load(name)
    response = Response(asset.body, mimetype=MIME_TYPES[Path(name).suffix])
    if request.accept_encodings["gzip"] and name not in PICTURES:
        response.data, response.content_encoding = _packed(name), "gzip"
    if request.args.get("v") == asset.version:
        response.headers["Cache-Control"] = "public, max-age=31536000, immutable"
    return response
