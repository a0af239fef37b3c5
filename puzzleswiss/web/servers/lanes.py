"""How both web servers share out their threads, so that nothing slow stands before a Check."""

import gc
import sys
import threading
from contextvars import ContextVar

from flask import Flask

#: Each lane has a queue and threads of its own. Few threads are quicker than many, since they
#: take turns at the interpreter, and the holder of the write lock must wait for its turn too.
THREADS = {"check": 3, "start": 2, "poll": 2, "password": 1, "leisure": 1, "other": 4}
PASSWORD_PATHS = ("/sign-in", "/welcome/", "/invitation/", "/teacher/account/password")
#: The longest that a busy thread keeps the others waiting. Python's own choice is 5 ms.
TURN_SECONDS = 0.001
RUSH_TEMPLATES = (
    "attempts/",
    "parts/",
    "layouts/",
    "contests/join/",
    "genres/",
    "people/accounts/",
)

#: When the whole of this thread's request had arrived, on the monotonic clock, if that is known.
queued_at: ContextVar[float | None] = ContextVar("queued_at", default=None)


def lane_of(method: str, path: str) -> str:
    if path.startswith("/practice") or (method != "POST" and path.startswith(PASSWORD_PATHS)):
        return "leisure"
    if method != "POST":
        return "poll" if path.startswith(("/play/poll", "/play/call")) else "other"
    if path.startswith(("/play/check", "/play/save")):  # together, so that they keep their order
        return "check"
    if path.startswith("/play/start"):
        return "start"
    return "password" if path.startswith(PASSWORD_PATHS) else "other"


def prepare_to_serve(app: Flask) -> None:
    sys.setswitchinterval(TURN_SECONDS)
    # The collector stops every thread while it looks, so spare it all that is loaded for good.
    gc.freeze()
    threading.Thread(target=_compile_templates, args=(app,), daemon=True).start()


def _compile_templates(app: Flask) -> None:
    """Otherwise the first pupils to press Start would wait for it, with their timers running."""
    for name in app.jinja_env.list_templates():
        if name.startswith(RUSH_TEMPLATES) and name.endswith(".html"):
            app.jinja_env.get_template(name)
