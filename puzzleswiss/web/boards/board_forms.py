"""What the pages of board tournaments share: ownership, wording, and reading their forms."""

from collections.abc import Collection, Iterable
from typing import Any

from flask import abort, flash, render_template, request

from puzzleswiss import fide
from puzzleswiss.fide import Outcome, Result
from puzzleswiss.messages import N_, Message, UserError
from puzzleswiss.models.board import BoardTournament
from puzzleswiss.services.boards import entering, tournaments
from puzzleswiss.services.boards.event import Event, load
from puzzleswiss.services.errors import FieldError
from puzzleswiss.web.identity import organiser
from puzzleswiss.web.language import say

UPLOAD_BYTES = 5_200_000
MAX_NOTICES = 4  # they travel in a cookie

#: Each result's keys, its score, and its words. The first key starts the option's text, so that
#: it also works without script.
GAME_RESULTS = {
    Result.WHITE_WINS: ("1", "1–0", N_("%(first)s won")),
    Result.DRAW: ("=5½", "½–½", N_("Draw")),
    Result.BLACK_WINS: ("0", "0–1", N_("%(second)s won")),
    Result.WHITE_WINS_BY_FORFEIT: ("+", "+ −", N_("Forfeit: %(second)s absent")),
    Result.BLACK_WINS_BY_FORFEIT: ("-", "− +", N_("Forfeit: %(first)s absent")),
    Result.BOTH_FORFEIT: ("x", "− −", N_("Forfeit: both absent")),
    Result.ONLY_WHITE_DRAWS: ("", "½–0", N_("Penalty")),
    Result.ONLY_BLACK_DRAWS: ("", "0–½", N_("Penalty")),
    Result.BOTH_LOSE: ("", "0–0", N_("Penalty")),
}
OUTCOME_NAMES = {
    Outcome.WIN: N_("Won"),
    Outcome.DRAW: N_("Draw"),
    Outcome.LOSS: N_("Lost"),
    Outcome.FORFEIT_WIN: N_("Won by forfeit"),
    Outcome.FORFEIT_LOSS: N_("Lost by forfeit"),
    Outcome.BYE: N_("Bye"),
    Outcome.FULL_BYE: N_("Full-point bye"),
    Outcome.HALF_BYE: N_("Half-point bye"),
    Outcome.ABSENT: N_("Absent"),
    Outcome.NOT_ENTERED: N_("Not yet entered"),
    Outcome.WITHDRAWN: N_("Withdrawn"),
    Outcome.PENDING: N_("No result yet"),
}
AWAY_NAMES = {
    result: OUTCOME_NAMES[Outcome[result.name]]
    for result in (Result.BYE, Result.FULL_BYE, Result.HALF_BYE, Result.ABSENT)
}
#: For ``templates/boards/_parts.html``, whose macros are imported with context.
WORDING = {
    "GAME_RESULTS": GAME_RESULTS,
    "OUTCOME_NAMES": OUTCOME_NAMES,
    "AWAY_NAMES": AWAY_NAMES,
    "score": fide.format_points,
    "Message": Message,
}


def own_tournament(tournament_id: int) -> BoardTournament:
    return tournaments.owned(organiser().id, tournament_id)


def render(
    template: str, tournament: BoardTournament, event: Event | None = None, **context: Any
) -> str:
    event = event or load(tournament)
    return render_template(
        f"boards/{template}.html", tournament=tournament, event=event, **WORDING, **context
    )


def rounds_warning(event: Event) -> Message | None:
    """Before the first round, whether the field may run out of opponents."""
    players = sum(player.last_round is None for player in event.swiss.players)
    if event.swiss.rounds_paired or players < 2:
        return None
    return fide.too_many_rounds(players, event.rounds)


def flash_notices(notices: Iterable[Message]) -> None:
    # The last is kept, since it is the one that counts any others.
    every = list(notices)
    for notice in every[:-1][: MAX_NOTICES - 1] + every[-1:]:
        flash(say(notice)[:400], "bad")


def posted_results(prefix: str, allowed: Collection[Result]) -> dict[int, Result | None]:
    """The lists named by a prefix and a number, where the teacher changed them.

    One left alone posts "kept:" first, so that an old page undoes nothing done on another device.
    """
    changed: dict[int, Result | None] = {}
    for field, value in request.form.items():
        number = field.removeprefix(prefix)
        if number == field or value.startswith("kept:"):
            continue
        if not (number.isascii() and number.isdigit() and len(number) <= 9):
            abort(400)
        if value and value not in allowed:
            abort(400)
        changed[int(number)] = Result(value) if value else None
    return changed


def posted_lists() -> list[entering.Intake]:
    """The players in the form's file and in its text box."""
    upload = request.files.get("file")
    sources: list[tuple[str, bytes | str, str]] = []
    if upload and upload.filename:
        sources.append(("file", upload.read(), upload.filename))
    if (text := request.form.get("players", "")).strip():
        sources.append(("players", text, ""))
    intakes = []
    for field, source, file_name in sources:
        try:
            intakes.append(entering.from_list(source, file_name))
        except UserError as error:
            raise FieldError(field, error.message.template, **error.message.values) from None
    return intakes
