"""CSRF protection and security headers."""

from hmac import compare_digest

from flask import Flask, Response, request, session
from flask_wtf.csrf import CSRFProtect, generate_csrf
from werkzeug.middleware.proxy_fix import ProxyFix

from puzzleswiss.config import Config

CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


class PlainTokens(CSRFProtect):
    """A signature would only let a token expire, and costs a tenth of a save."""

    def protect(self, apply_exemptions: bool = False) -> None:
        if request.method in ("GET", "HEAD"):
            return
        posted, own = request.form.get("csrf_token", ""), session.get("csrf_token")
        if not (own and compare_digest(posted.encode(), own.encode())):
            super().protect(apply_exemptions)


def browser_secret() -> str:
    """A random value in the cookie, which every form must send back."""
    if "csrf_token" not in session:
        generate_csrf()
    return str(session["csrf_token"])


def init_app(app: Flask, config: Config) -> None:
    app.config.update(
        # A page may stay open for a whole lesson, and school filters strip the referrer.
        WTF_CSRF_TIME_LIMIT=None,
        WTF_CSRF_SSL_STRICT=False,
    )
    PlainTokens(app)
    app.add_template_global(browser_secret)
    app.after_request(_add_headers)
    if hops := config.proxies:
        app.wsgi_app = ProxyFix(app.wsgi_app, x_for=hops, x_proto=hops, x_host=hops)  # type: ignore[method-assign]


def _add_headers(response: Response) -> Response:
    headers = response.headers
    headers.setdefault("Cache-Control", "no-store")
    headers["X-Content-Type-Options"] = "nosniff"
    # These two rule only a document, so a poll and a first load are spared their bytes.
    if response.mimetype not in ("text/plain", "text/css", "text/javascript"):
        headers["Content-Security-Policy"] = CONTENT_SECURITY_POLICY
        headers["Referrer-Policy"] = "same-origin"
    return response
