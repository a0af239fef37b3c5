"""What every board's form shares with the script that saves it, ``static/js/saving.js``."""

from random import uniform

from flask import Blueprint, jsonify
from werkzeug import Response

from puzzleswiss.services.attempts.store import AttemptRow
from puzzleswiss.services.attempts.work import has_gaps, has_slots, next_edit_at
from puzzleswiss.services.contests import presence
from puzzleswiss.services.runtime import runtime
from puzzleswiss.web.arrival import now

#: The largest board, with every slot edited since the last save.
BOARD_BYTES = 300_000
#: Keeps all of a server's pupils together to about 100 saves a second.
SAVE_MS_PER_ONLINE_PLAYER = 10
USUAL_SAVE_MS = 1000
SLOWEST_SAVE_MS = 40_000

bp = Blueprint("saving", __name__)
bp.add_app_template_global(has_gaps)
bp.add_app_template_global(has_slots)
bp.add_app_template_global(next_edit_at)


@bp.app_template_global()
def save_ms(is_player: bool = True) -> int:
    """How long after an edit the page sends it. Leaving the page sends it at once.

    Only a contest's players make a crowd. Others wait for the reply to see what breaks a rule.
    """
    if not is_player:
        return USUAL_SAVE_MS
    for_server = SAVE_MS_PER_ONLINE_PLAYER * presence.crowd(runtime().config.clock())
    # All begin together, and with one delay they would go on saving together.
    return max(USUAL_SAVE_MS, int(min(SLOWEST_SAVE_MS, for_server) * uniform(0.7, 1.5)))


def saved(attempt: AttemptRow, **more: str) -> Response:
    """The only reply that the script takes for success. It then shows this work."""
    return jsonify(
        version=attempt.version,
        entries=attempt.entries,
        notes=attempt.notes,
        at=next_edit_at(attempt.worked_at, now()),
        **more,
    )
