"""Columns and codes of FIDE's Tournament Report File, for both reading and writing."""

from puzzleswiss.fide.cards import Outcome

DETAILS = {
    "012": "name",
    "022": "city",
    "032": "federation",
    "042": "start_date",
    "052": "end_date",
    "092": "type",
    "102": "arbiter",
    "112": "deputy_arbiter",
    "122": "time_control",
    "192": "system",
    "202": "tiebreaks",
}

RATING = slice(48, 52)
POINTS = slice(80, 84)
TEXT_FIELDS = {
    "sex": slice(9, 10),
    "title": slice(10, 13),
    "name": slice(14, 47),
    "federation": slice(53, 56),
    "fide_id": slice(57, 68),
    "birth_date": slice(69, 79),
}
FIRST_CELL = 91
CELL_WIDTH = 10
MAX_PLAYERS = 9999

GAME_CODES = {
    "1": Outcome.WIN,
    "=": Outcome.DRAW,
    "0": Outcome.LOSS,
    "+": Outcome.FORFEIT_WIN,
    "-": Outcome.FORFEIT_LOSS,
    " ": Outcome.PENDING,
}
UNRATED_CODES = {"W": Outcome.WIN, "D": Outcome.DRAW, "L": Outcome.LOSS}
BYE_CODES = {"U": Outcome.BYE, "F": Outcome.FULL_BYE, "H": Outcome.HALF_BYE, "Z": Outcome.ABSENT}

# Fields of Points, by the code of a 299 record.
ABNORMAL_CODES = {
    "+": "forfeit_win",
    "-": "forfeit_loss",
    "F": "full_bye",
    "H": "half_bye",
    "Z": "absent",
}

# Fields of Points, by JaVaFo's XXS code. Codes that start with W or B are for one colour.
XXS_CODES = {
    "WW": "win",
    "BW": "win",
    "WD": "draw",
    "BD": "draw",
    "WL": "loss",
    "BL": "loss",
    "ZPB": "absent",
    "HPB": "half_bye",
    "FPB": "full_bye",
    "PAB": "bye",
    "FW": "forfeit_win",
    "FL": "forfeit_loss",
}
