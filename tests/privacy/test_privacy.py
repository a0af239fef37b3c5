from sqlalchemy import select

from puzzleswiss.fide import Colour, Result
from puzzleswiss.models.base import db
from puzzleswiss.models.board import BoardCard, BoardTournament, Entrant
from puzzleswiss.models.final import Final, School
from puzzleswiss.services.boards.event import load
from puzzleswiss.services.contests import enrolment
from puzzleswiss.services.contests.changes import changing
from puzzleswiss.services.desk import controls
from puzzleswiss.services.finals.entries import check_in
from puzzleswiss.services.people import classes
from puzzleswiss.web.finals.final_view import school_tables
from tests.results import NAMES, add_class, lobby, played, store, tables_holding

ZOE = NAMES[0]
WIN = Result.WHITE_WINS.value


def add_tournament(school, pupil_id=None, name="Chess club", rounds=1):
    """One game, between Zoë and a visitor."""
    tournament = BoardTournament(
        organiser_id=school.organiser(),
        name=name,
        code=name,
        public_key=name,
        created_at=school.now,
        changed_at=school.now,
        rounds=rounds,
        initial_colour=Colour.WHITE.value,
    )
    ids = {"tournament_id": store(school, tournament)}
    born = {"birth_date": "2016/05/04"}
    white = store(
        school, Entrant(**ids, pupil_id=pupil_id, name=ZOE, chosen_name="Zoë", details=born)
    )
    black = store(school, Entrant(**ids, name="Vic Tor", chosen_name="Vic"))
    game = {"white_id": white, "black_id": black, "board_number": 1, "result": WIN}
    store(school, BoardCard(**ids, round_number=1, **game))
    return ids["tournament_id"]


def board_table(school, tournament_id):
    with school.app.app_context():
        table = load(db.session.get(BoardTournament, tournament_id)).table
        return [(row.player.name, row.points, row.player.last_round) for row in table]


def enter_in_final(school, pupil_id=None):
    """Another organiser's final, with Zoë from the teacher's school in it."""
    final = Final(organiser_id=school.organiser("Host"), name="County", created_at=school.now)
    final_id = store(school, final)
    school_id = store(
        school, School(final_id=final_id, organiser_id=school.organiser(), name="Elm")
    )
    division = school.contest(organiser="Host", name="Juniors", final_id=final_id)
    with school.app.app_context(), changing(division.id, school.now) as contest:
        enrolment.add_player(contest, "Guest", school.now)
        enrolment.add_player(contest, ZOE, school.now, pupil_id=pupil_id, school_id=school_id)
    return division


def find(teacher, name):
    return teacher.open("/teacher/privacy").press("Search", q=name)


def test_signing_everyone_out_keeps_their_codes(school):
    contest = lobby(school)
    pupil = contest.pupil(ZOE)
    teacher = school.teacher().open(f"{contest.url}/results").follow("Sign everyone out")
    assert ZOE in pupil.reload().text
    teacher.press("Sign everyone out")
    assert ZOE not in pupil.reload().text
    assert ZOE in contest.pupil(ZOE).text


def test_an_export_holds_all_of_one_pupil_and_nobody_else(school):
    class_id, pupils = add_class(school)
    contest = played(school, class_id=class_id)
    add_tournament(school, pupils[ZOE])
    enter_in_final(school, pupils[ZOE])
    response = find(school.teacher(), "quist zoë").follow("Export").response
    data = response.json
    assert [each["class"] for each in data["pupil"]["classes"]] == ["5B"]
    lesson, final = data["contests"]
    assert (lesson["place"], lesson["points"], final["school"]) == (1, 6, "Elm")
    assert [round_["solve_ms"] for round_ in lesson["rounds"]] == [10_000] * 3
    assert data["board_tournaments"][0]["games"][0]["result"] == WIN
    for secret in (*NAMES[1:], "Vic", contest.player(ZOE).session_key):
        assert secret not in response.text


def test_erasing_leaves_no_trace_and_everyone_elses_results(school):
    class_id, pupils = add_class(school)
    finished = played(school, class_id=class_id)
    waiting = lobby(school, class_id=class_id)
    chess = add_tournament(school, pupils[ZOE], rounds=3)
    enter_in_final(school, pupils[ZOE])
    running = lobby(school, class_id=class_id, naming="initial").start()
    running.play_round({ZOE: 5})
    code, before = running.player(ZOE).code, finished.table()
    school.call(controls.announce, running.id, "Well done, ZOË!", school.act(f"Quist has {code}"))
    assert tables_holding(school, "Quist") == {"pupil", "player", "entrant", "log_entry"}

    teacher = school.teacher().open(f"{finished.url}/results").follow(ZOE).follow("Erase")
    assert "from their class" in teacher.text
    question = teacher.path
    assert "The pupil is erased." in teacher.press("Erase").text
    assert "The pupil is erased." in teacher.post(question).text

    for trace in ("Zoë", "Quist", code, "2016/05/04"):
        assert tables_holding(school, trace) == set()
    for file in school.runtime.config.data_dir.glob("*.sqlite3*"):
        assert code.encode() not in file.read_bytes()
    assert finished.table() == [(1, "—", 6, 9), *before[1:]]
    assert len(waiting.state.players) == 3
    assert board_table(school, chess) == [("—", 1, 1), ("Vic Tor", 0, None)]
    assert school.browser().open("/").press("Continue", code=code).status == 422
    running.play_round({})
    assert len(running.state.latest.seats) == 3


def test_erasing_in_a_break_pairs_the_next_round_again(school):
    contest = lobby(school).start()
    contest.wait_for_close()
    pupil = contest.pupil(ZOE)
    find(school.teacher(), ZOE).follow("Erase").press("Erase")
    assert len(contest.state.latest.seats) == 3
    assert pupil.reload().path == "/"


def test_entries_outside_any_class_are_found_and_erased_one_by_one(school):
    lobby(school)
    add_tournament(school)
    enter_in_final(school)
    teacher = school.teacher()
    for left in (3, 2, 1):
        assert len(find(teacher, "zoë").page.select("main tr")) == left
        reach = "and from those ticked" if left > 1 else "only from this event"
        assert reach in teacher.follow("Erase").text
        teacher.press("Erase")
    assert tables_holding(school, "Quist") == set()


def test_a_host_erases_a_guest_from_the_final_but_not_from_their_class(school):
    _, pupils = add_class(school)
    enter_in_final(school, pupils[ZOE])
    find(school.teacher("Host"), ZOE).follow("Erase").press("Erase")
    assert tables_holding(school, "Quist") == {"pupil"}


def test_an_erased_finalist_cannot_be_brought_back(school):
    division = enter_in_final(school).start()
    division.play_round({ZOE: 5})
    player_id = division.player(ZOE).id
    find(school.teacher(), ZOE).follow("Erase").press("Erase")
    host = school.teacher("Host").open(f"{division.url}/players")
    assert "Bring back" not in host.text
    for action in ("return", "admit", "readmit"):
        host.post(f"{division.url}/players/{player_id}/{action}")
        assert division.state.players[player_id].status == "withdrawn"
    school_id = division.state.players[player_id].school_id
    school.call(lambda: check_in(db.session.get(School, school_id), {player_id}, school.act()))
    assert division.state.players[player_id].status == "withdrawn"


def test_erasing_a_finalist_keeps_their_schools_total(school):
    division = enter_in_final(school).start()
    division.play_round({ZOE: 5})
    find(school.teacher(), ZOE).follow("Erase").press("Erase")
    with school.app.test_request_context():
        final = db.session.get(Final, division.state.contest.final_id)
        [table] = school_tables(final, with_hidden=True)
        assert [row.points for row in table.rows] == [2]
    host = school.teacher("Host").open(f"{division.url}/certificates")
    assert "Nobody has a result yet." in host.text


def test_another_teacher_can_neither_find_nor_export_nor_erase(school):
    add_class(school)
    lobby(school)
    add_tournament(school)
    links = [link["href"] for link in find(school.teacher(), ZOE).page.select("td a")]
    other = school.teacher("Other")
    assert "Nobody has that name" in find(other, ZOE).text
    assert [other.open(link).status for link in links] == [404] * 6
    assert [other.post(link).status for link in links[1::2]] == [404] * 3


def test_the_notice_is_public_and_knows_every_table(school):
    assert "400 days after their last use" in school.browser().open("/").follow("Privacy").text
    # A new table may need a line in the notice, and a place in export, erasure and retention.
    assert set(db.metadata.tables) == {
        *("given_answer", "given_hint"),
        "co_teacher",
        *(
            "organiser",
            "invitation",
            "school_class",
            "pupil",
            "final",
            "school",
            "excusal",
            "excused_seat",
        ),
        *("contest", "pause", "puzzle", "log_entry", "player", "round", "seat", "attempt"),
        *("membership", "spare_card", "pupil_sign_in", "sign_in"),
        *("board_tournament", "entrant", "board_card"),
        *("homework", "place", "assignment"),
        *("bank_item", "bank_upload", "sgf_file"),
    }


def test_namesakes_from_contests_of_one_name_are_told_apart_by_date(school):
    school.contest(players=1)
    school.wait(7 * 86_400_000)
    school.contest(players=1)
    teacher = find(school.teacher(), "P1")
    assert ["Jan 11" in row.text for row in teacher.page.select("main tr")] == [True, False]
    assert "Jan 18" in teacher.follow("Erase").page.select_one(".ticks").text


def test_a_deleted_pupils_other_entries_are_ticked_and_a_namesakes_are_not(school):
    class_id, pupils = add_class(school)
    first, second = (played(school, class_id=class_id) for _ in range(2))
    add_tournament(school, pupils[ZOE])
    namesake = played(school)
    school.call(classes.dismiss, class_id, [pupils[ZOE]], school.act())
    teacher = school.teacher().open(f"{first.url}/players/{first.player(ZOE).id}/erase")
    boxes = teacher.page.select(".ticks input")
    assert {(box["name"], int(box["value"])): box.has_attr("checked") for box in boxes} == {
        ("player", second.player(ZOE).id): True,
        ("player", namesake.player(ZOE).id): False,
        ("entrant", school.call(lambda: db.session.scalar(select(Entrant.id)))): True,
    }
