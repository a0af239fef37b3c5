"""How the Log tab words each action."""

from puzzleswiss.messages import N_, Message
from puzzleswiss.models.contest import LogEntry
from puzzleswiss.services.contests.state import ContestState
from puzzleswiss.web.formatting import clock_face, solve_time
from puzzleswiss.web.language import say

LOG_WORDING = {
    "start": N_("Started the contest"),
    "outage": N_("Paused, because the server was asleep or down"),
    "short_outage": N_("The server was away for %(time)s, so the deadline moved by as much"),
    "equal_times": N_(
        "In round %(number)s, %(name)s and their opponent count as equally fast, "
        "because the server was away"
    ),
    "pause": N_("Paused the contest"),
    "resume": N_("Resumed the contest"),
    "add_time": N_("Added %(time)s to round %(number)s"),
    "end_round": N_("Ended round %(number)s early"),
    "end_when_solved": N_("Rounds now end when all have solved"),
    "end_on_time": N_("Rounds now run their full time"),
    "time_from_opening": N_("Times now run from the round’s start"),
    "time_from_start": N_("Times now run from each player’s Start"),
    "hold": N_("Held the next round"),
    "release": N_("Released the next round"),
    "skip_break": N_("Skipped the wait before round %(number)s"),
    "add_round": N_("Added round %(number)s"),
    "last_round": N_("Made round %(number)s the last"),
    "finish": N_("Finished the contest early"),
    "announce": N_("Sent an announcement"),
    "clear_announcement": N_("Took the announcement down"),
    "void": N_("Voided round %(number)s"),
    "undo_void": N_("Counted round %(number)s again"),
    "replay": N_("Replayed round %(number)s"),
    "correct": N_("Corrected %(name)s in round %(number)s from %(old)s to %(new)s"),
    "accept_answer": N_("Accepted another answer in round %(number)s"),
    "undo_accept": N_("Took back an accepted answer in round %(number)s"),
    "admit": N_("Let %(name)s in"),
    "withdraw": N_("Withdrew %(name)s"),
    "return": N_("Brought %(name)s back"),
    "remove": N_("Removed %(name)s"),
    "readmit": N_("Readmitted %(name)s"),
    "rename": N_("Renamed a player to %(name)s"),
    "reissue_code": N_("Gave %(name)s a new code"),
    "extra_time": N_("Changed the extra time of %(name)s"),
    "lock": N_("Locked the lobby"),
    "unlock": N_("Unlocked the lobby"),
    "swap_puzzle": N_("Changed the puzzle of round %(number)s"),
    "hide_table": N_("Hid the table"),
    "show_table": N_("Showed the table"),
    "sign_everyone_out": N_("Signed everyone out"),
    "erase": N_("Erased a pupil’s data"),
    "check_in": N_("Checked players in"),
    "excuse_school": N_("Excused a school from a round"),
    "unexcuse_school": N_("Cancelled a school’s excuse"),
}
NOT_SOLVED = Message(N_("not solved"))
DELETED_PLAYER = Message(N_("a deleted player"))


def describe(entry: LogEntry, state: ContestState) -> str:
    if entry.action not in LOG_WORDING:
        return entry.action
    player = state.players.get(entry.player_id or 0)
    values = {
        "name": player.name if player else DELETED_PLAYER,
        "number": entry.round_number or "?",
        "time": clock_face(entry.details.get("added_ms")),
    }
    if entry.action == "correct":
        for side in ("old", "new"):
            solve_ms = entry.details.get(side)
            values[side] = NOT_SOLVED if solve_ms is None else solve_time(solve_ms, 3)
    return say(Message(LOG_WORDING[entry.action], **values))
