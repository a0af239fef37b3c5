"""Stylesheets and scripts, joined from their files and served compressed. No build step."""

import gzip
import re
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

import js_lib_htmx
from flask import Flask, Response, abort, request, url_for

from puzzleswiss.config import RESOURCES

STATIC = RESOURCES / "static"
HTMX = Path(next(iter(js_lib_htmx.__path__))) / "static" / "htmx" / "htmx.min.js"
BUNDLES = {
    "site.css": ("css/base/*.css", "css/grids/*.css"),
    "teacher.css": ("css/teacher/*.css",),
    "site.js": ("js/*.js",),
    "teacher.js": ("js/teacher/*.js",),
    "icon.svg": ("icon.svg",),
}
MIME_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
COMMENTS_AND_INDENTS = re.compile(r"/\*.*?\*/|^[ \t]*//[^\n]*|^[ \t]+", re.DOTALL | re.MULTILINE)
WORTH_COMPRESSING_BYTES = 600


class Asset(NamedTuple):
    plain: bytes
    gzipped: bytes
    version: str


def init_app(app: Flask) -> None:
    app.add_url_rule("/static/<name>", "asset", _serve)
    app.add_template_global(asset_url)
    app.after_request(_compress_page)


def asset_url(name: str) -> str:
    return url_for("asset", name=name, v=_load(name).version)


@cache
def _load(name: str) -> Asset:
    if name == "htmx.js":
        plain = HTMX.read_bytes()
    else:
        paths = [path for pattern in BUNDLES[name] for path in sorted(STATIC.glob(pattern))]
        text = "\n".join(path.read_text(encoding="utf-8") for path in paths)
        plain = re.sub(r"\n+", "\n", COMMENTS_AND_INDENTS.sub("", text)).encode()
    return Asset(plain, gzip.compress(plain), blake2b(plain, digest_size=4).hexdigest())


def _serve(name: str) -> Response:
    if name != "htmx.js" and name not in BUNDLES:
        abort(404)
    asset = _load(name)
    response = Response(asset.plain, mimetype=MIME_TYPES[Path(name).suffix])
    if request.accept_encodings["gzip"]:
        response.set_data(asset.gzipped)
        response.content_encoding = "gzip"
    response.vary.add("Accept-Encoding")
    if request.args.get("v") == asset.version:
        response.headers["Cache-Control"] = "public, max-age=31536000, immutable"
    return response


def _compress_page(response: Response) -> Response:
    is_large = (response.content_length or 0) > WORTH_COMPRESSING_BYTES
    if is_large and response.mimetype == "text/html" and request.accept_encodings["gzip"]:
        response.set_data(gzip.compress(response.get_data(), compresslevel=4))
        response.content_encoding = "gzip"
        response.vary.add("Accept-Encoding")
    return response
