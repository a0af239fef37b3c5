import json

import pytest
from PIL import Image
from sqlalchemy import select

from puzzleswiss.models.attempt import GivenAnswer
from puzzleswiss.models.base import db
from puzzleswiss.services.attempts import play
from puzzleswiss.services.contests import contests
from puzzleswiss.services.contests.record import record_of
from puzzleswiss.services.desk import controls, corrections
from puzzleswiss.services.privacy import erasure, personal_data
from tests.browser import words
from tests.questions import ANSWER, SHOWS, TEXT, WHY, add, choose, picture

ASKED, TOLD = ("is left?", SHOWS, "data:image/png"), (ANSWER, WHY)


@pytest.fixture
def teacher(school):
    return add(school.teacher())


@pytest.fixture
def contest(school, teacher):
    contest = school.contest(4, rounds=2, round_ms=60_000)
    assert "turned" not in choose(teacher, contest).text
    return contest


def give(contest, *answers):
    """Each is a name and what they type, a second after the last."""
    school = contest.school
    for name in contest.state.players.values():
        school.call(play.start, contest.turn(name.name))
    for name, typed in answers:
        school.wait(1000)
        school.call(play.check, contest.turn(name), {"c0": typed})


def times(contest):
    state = contest.state
    return [state.rounds[0].solve_ms[player_id] for player_id in sorted(state.players)]


def kept(school):
    return school.call(lambda: db.session.scalars(select(GivenAnswer.text)).all())


def test_the_question_waits_for_start_and_the_answer_for_the_close(school, teacher, contest):
    pupil = contest.pupil("P1")

    def seen():
        state, pages = contest.state, []
        wall = teacher.open(contest.url).page.select_one(
            f"a[href*='{state.contest.projector_key}']"
        )
        paths = ["/play", "/play/poll", "/play/call", "/play/table", "/practice", wall["href"]]
        paths += ["/practice/question", "/learn/question/1", "/teacher/bank"]
        for path in paths + [f"/play/rounds/{each.id}" for each in state.rounds]:
            pages.append(pupil.open(path).response.text)
            assert pupil.status < 500
        return {secret for secret in ASKED + TOLD if secret in "".join(pages)}

    assert seen() == set()
    teacher.open(contest.url).press("Start the contest")
    assert seen() == set()
    contest.wait_for_round()
    pupil.post("/play/check", round=contest.state.latest.id, c0="1")
    assert (seen(), kept(school)) == (set(), [])
    pupil.open("/play").press("Start")
    assert TEXT in pupil.text
    assert "Not right yet" in pupil.press("Check", c0="1").text
    assert seen() == set(ASKED)
    assert "Correct!" in pupil.open("/play").press("Check", c0="١٣/١٦").text
    assert "Question" not in pupil.follow("Play it").text
    assert seen() == set()
    assert ANSWER not in teacher.open(f"{contest.url}/rounds").response.text
    contest.wait_for_close()
    assert seen() == set(ASKED + TOLD)


def test_the_latest_typing_stands_whole(school, contest):
    contest.start()
    first = contest.pupil("P1").press("Start")
    second, stale = contest.pupil("P1"), contest.pupil("P1")
    first.press("Save", c0="a long answer")
    school.wait(1000)
    second.reload().press("Save", c0="New ")
    stale.press("Save", c0="old")

    assert first.reload().page.select_one("#answer")["value"] == "New "
    assert "Correct!" in stale.press("Check", c0=ANSWER, at="1", base="x").text


@pytest.mark.both_databases
def test_an_accepted_answer_counts_from_when_it_was_given(school, teacher, contest):
    answers = [("P1", "Most"), ("P2", "m ost"), ("P3", "half"), ("P1", "Most"), ("P2", ANSWER)]
    give(contest.start(), *answers)
    late = contest.turn("P4")
    contest.wait_for_close()
    school.call(play.check, late._replace(now=school.now), {"c0": "most"})
    before, stale = contest.table(), school.teacher().open(f"{contest.url}/rounds")
    rows = teacher.open(f"{contest.url}/rounds").page.select(".wrong-answers tr")[1:]
    assert list(map(words, rows)) == ["Most 2 Accept this", "half 1 Accept this"]

    for page in (teacher, stale):
        page.press("Accept this")
    assert times(contest) == [1000, 2000, None, None]
    assert contest.table() != before
    assert "Surprisingly fast" not in teacher.text
    [recorded] = school.call(record_of, contest.state)["rounds"]
    assert sorted(filter(None, recorded["solve_ms"].values())) == [1000, 2000]
    assert "Question" in stale.open(f"{contest.url}/report").text
    review = contest.pupil("P2").follow("See the solution").text
    assert "accepted your answer: m ost" in review
    assert stale.open(f"{contest.url}/log").text.count("Accepted another answer in round 1") == 1
    assert "Corrected P1 in round 1 from not solved" in stale.text

    teacher.press("Undo")
    assert times(contest) == [None, 5000, None, None]
    assert contest.table() == before


def test_accepting_leaves_out_pauses_and_results_corrected_by_hand(school, teacher, contest):
    give(contest.start(), ("P1", "most"))
    school.call(controls.pause, contest.id, school.act())
    give(contest, ("P2", "most"))
    school.call(controls.resume, contest.id, school.act())
    give(contest, ("P3", "most"))
    contest.wait_for_close()
    own = (contest.id, contest.state.rounds[0].id, contest.player("P1").id)
    school.call(corrections.correct, *own, 9000, school.act())

    teacher.open(f"{contest.url}/rounds").press("Accept this")
    assert times(contest) == [9000, None, 2000, None]


def test_a_guesser_is_still_judged_after_the_limit(school, contest):
    give(contest.start(), *(("P1", str(guess)) for guess in range(52)), ("P1", ANSWER))
    assert kept(school)[49:] == ["49", ANSWER]


def test_answers_are_exported_erased_and_deleted_with_their_contest(school, contest):
    give(contest.start(), ("P1", "my secret"), ("P2", "other"))
    own = (school.organiser(), contest.id, contest.player("P1").id)

    export = json.dumps(school.call(lambda: personal_data.export(personal_data.as_player(*own))))
    assert ("my secret" in export, '"other"' in export) == (True, False)
    school.call(lambda: erasure.erase(personal_data.as_player(*own), school.act()))
    assert kept(school) == ["other"]
    school.call(contests.remove, contest.id)
    assert kept(school) == []


def test_undo_also_takes_an_accepted_answer_back_from_an_erased_pupil(school, teacher, contest):
    give(contest.start(), ("P1", "MOST"), ("P2", "most"), ("P1", "mine"), ("P1", ANSWER))
    contest.wait_for_close()
    teacher.open(f"{contest.url}/rounds").press("Accept this", within=teacher.row("MOST"))
    own = (school.organiser(), contest.id, contest.player("P1").id)
    school.call(lambda: erasure.erase(personal_data.as_player(*own), school.act()))
    assert kept(school) == ["most", "most", ""]

    teacher.open(f"{contest.url}/rounds").press("Undo")
    assert contest.state.rounds[0].solve_ms[own[2]] == 4000


def test_a_closed_question_goes_on_the_wall_and_then_its_answer(school, teacher, contest):
    wall = school.browser().open(f"/projector/{contest.start().state.contest.projector_key}")
    assert "is left?" not in wall.text and "Explain" not in teacher.open(contest.url).text
    contest.wait_for_close()
    teacher.open(contest.url).press("Explain round 1")
    assert "is left?" in wall.reload().text and ANSWER not in wall.text
    teacher.press("Next")
    assert all(each in wall.reload().text for each in ("is left?", *TOLD))


def test_a_bank_page_carries_small_copies_of_photographs(school):
    photo = picture(Image.effect_noise((1000, 750), 20), "JPEG")
    page = add(school.teacher(), picture=photo).open("/teacher/bank").page
    assert 1000 < len(page.select_one(".question img")["src"]) < 20_000


def test_a_question_can_be_replayed_or_give_way_to_a_grid(school, teacher, contest):
    teacher.open(f"{contest.url}/puzzles/1").press("Go back to the usual puzzle")
    assert "Round 1 Sudoku" in teacher.text
    assert "Round 1 Question Your choice Choose" in choose(teacher, contest).text
    school.call(corrections.replay, contest.id, contest.start().state.latest.id, school.act())
    assert [each.genre.key for each in contest.state.rounds] == ["question", "sudoku"]


def test_the_lobby_shows_the_rules_of_a_question_in_round_1(school, teacher):
    contest = school.contest(2, rounds=2)
    pupil = contest.pupil("P1")
    assert "How to play Sudoku" in pupil.text
    poll = pupil.page.select_one('[hx-get*="seen="]')["hx-get"]
    choose(teacher, contest)
    for page in (pupil.client.get(poll, headers={"HX-Request": "true"}).text, pupil.reload().text):
        assert "Read your teacher’s question." in page and "How to play Sudoku" not in page
