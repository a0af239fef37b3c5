"""Pages for anyone."""

from flask import Blueprint, render_template

from puzzleswiss.services.site import health

bp = Blueprint("info", __name__)


@bp.get("/rules")
def rules() -> str:
    return render_template("site/info/rules.html")


@bp.get("/guide")
def guide() -> str:
    return render_template("site/info/guide.html")


@bp.get("/healthz")
def healthz() -> tuple[dict[str, bool], int]:
    alive = {"database": health.database_is_alive(), "worker": health.worker_is_alive()}
    if alive["database"] and not health.can_save():
        alive["disk"] = False
    return alive, 200 if all(alive.values()) else 503
