"""Who may use each route. A new route needs a line here."""

from typing import NamedTuple

from tests.full_server import COLLEAGUE, FORMER, OWNER, RIVAL, VISITOR
from tests.web.access.replayed_site import OTHER_PUPIL, PUPIL, ROLES


class Audience(NamedTuple):
    name: str
    #: The roles that get through.
    roles: tuple
    #: Those of them who get only their own things, and must see nothing of anyone else's.
    to_their_own: tuple = ()


ANYONE = Audience("anyone", ROLES, tuple(role for role in ROLES if role != OWNER))
#: The address holds a secret. With a wrong one, everyone is refused.
LINK_HOLDERS = Audience("whoever has the link", ROLES)
PUPILS = Audience("any pupil", (PUPIL, OTHER_PUPIL), (PUPIL, OTHER_PUPIL))
ITS_PUPILS = Audience("the contest's pupils", (PUPIL,), (PUPIL,))
CARD_HOLDERS = Audience("whoever gave a class card", (PUPIL,), (PUPIL,))
_GUESTS = (VISITOR, RIVAL, FORMER, COLLEAGUE)
TEACHERS = Audience("any teacher", (OWNER, *_GUESTS), _GUESTS)
ITS_TEACHERS = Audience("all who teach the class", (OWNER, COLLEAGUE), (COLLEAGUE,))
ITS_SCHOOL = Audience("the school's teacher and the host", (OWNER, VISITOR), (VISITOR,))
ITS_OWNER = Audience("the teacher who made it", (OWNER,))
SERVER_OWNER = Audience("an owner of the server", (OWNER,))

#: Blueprints and their views. A view's GET and POST have one audience.
_TABLE = {
    ANYONE: {
        "": "asset",
        "accounts": "sign_in sign_out",
        "device_check": "poll send start verdicts",
        "info": "guide healthz rules",
        "join": "enter_code home sign_out",
        "language": "choose",
        "lessons": "call part",
        "play": "call",
        "practice": "check index puzzle save",
        "privacy": "notice",
        "projector": "enter_code",
    },
    LINK_HOLDERS: {
        "accounts": "welcome",
        "staff": "reset",
        "board_hall": "boards enter player projector table",
        "final_links": "division invitation results",
        "join": "card name",
        "projector": "page poll",
        "public": "results",
    },
    PUPILS: {"join": "unregister", "play": "page poll refreshing table"},
    ITS_PUPILS: {"play": "check save start", "review": "round"},
    CARD_HOLDERS: {"join": "enter", "own_homework": "check puzzle save", "own_page": "poll show"},
    TEACHERS: {
        "accounts": "account change_password",
        "bank": "add delete index preview save",
        "boards": "index new",
        "classes": "index",
        "contests": "dashboard new sizes",
        "finals": "index",
        "homework": "from_bank new",
        "network": "for_it index",
        "privacy": "find",
        "questions": "from_sheet new",
        "retention": "delete keep settings",
        "rehearsal": "begin",
        "worksheets": "fresh index",
    },
    ITS_SCHOOL: {
        "entries": "pupil",
        "final_lists": "choose",
        "schools": "cards certificates check_in check_out export poll pupils results",
    },
    ITS_TEACHERS: {
        "homework": "delete index pupil show spreadsheet",
        "answers": "accept",
        "class_import": "begin",
        "classes": "cards delete_pupil pupil reissue show",
        "contests": "copy settings rename",
        "controls": "add_round add_time announce end_round ends_when_solved finish hold "
        "last_round pause reach_round resume skip_break timed_from_opening",
        "desk": "live poll poll_more poll_players start",
        "grids": "poll show",
        "merging": "link merge",
        "name_order": "contest",
        "moving": "archive move move_up restore",
        "players": "admit bring_back cards edit index lock readmit reissue remove "
        "remove_many withdraw",
        "privacy": "erase_player erase_pupil export_player export_pupil sign_everyone_out",
        "puzzles": "another choices choose easier index mix",
        "reports": "contest league player pupil school_class",
        "results": "certificates hide_table index make_link printable record spreadsheet "
        "whole_table withdraw_link",
        "rounds": "correct index log replay undo_void void",
        "sharing": "teachers withdraw",
        "walk": "page show stop",
    },
    ITS_OWNER: {
        "bank": "answer encoding item make_problem",
        "board_lists": "add from_class",
        "board_players": "index player remove",
        "board_results": "certificates cross_table spreadsheet table trf",
        "board_rounds": "finish pair poll save sheet show swap take_back",
        "board_trf": "review",
        "boards": "delete settings",
        "classes": "delete",
        "contests": "delete",
        "finals": "add_division add_school announce delete export hide_tables live pause poll "
        "publish results settings setup start",
        "name_order": "tournament",
        "privacy": "erase_entrant export_entrant",
        "questions": "edit",
        "school_hosting": "delete excuse index invite readmit rename withdraw",
        "sharing": "hand_over_class hand_over_contest share",
        "worksheets": "from_bank",
    },
    SERVER_OWNER: {
        "accounts": "invite",
        "backups": "download index",
        "staff": "close make_link role show",
        "status": "index",
    },
}
AUDIENCES = {
    f"{blueprint}.{view}".lstrip("."): audience
    for audience, blueprints in _TABLE.items()
    for blueprint, views in blueprints.items()
    for view in views.split()
}
#: Where a view has a second address, with another audience.
BY_RULE = {"/teacher/classes/import": TEACHERS, "/teacher/boards/trf": TEACHERS, "/boards": ANYONE}

#: Posts that store nothing. Every other post must change the data when its audience sends it.
STORES_NOTHING = {
    "backups.index",  # without a backup; a restore would sign every role out
    "network.index",
    "device_check.send",
    "join.enter",
    "language.choose",
    "play.refreshing",
    "projector.enter_code",
}


def audience_of(rule):
    return BY_RULE.get(rule.rule) or AUDIENCES[rule.endpoint]
