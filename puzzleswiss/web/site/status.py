"""The owner's view of the worker and its queues."""

from flask import Blueprint, render_template

from puzzleswiss.services.site import health
from puzzleswiss.web import identity
from puzzleswiss.web.arrival import now

bp = Blueprint("status", __name__)


@bp.get("/teacher/status")
def index() -> str:
    identity.owner()
    return render_template(
        "site/status/index.html", status=health.status(now()), section="accounts"
    )
