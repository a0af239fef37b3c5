"""The kind table, the race, honours and the teacher's view of each grid."""

import pytest
from sqlalchemy import event

from puzzleswiss.models.base import db
from puzzleswiss.models.direct import Direct
from puzzleswiss.rules.race import Runner, ms_until_beaten, race
from puzzleswiss.services.attempts import play
from puzzleswiss.services.contests.honours import honours_of
from puzzleswiss.services.contests.record import record_of
from puzzleswiss.services.runtime import runtime
from tests.browser import form_fields, words


def pairs(contest):
    state = contest.state
    return [[state.players[id_].name for id_ in pair] for pair in state.latest.pairs]


def wall(contest):
    return contest.school.browser().open(f"/projector/{contest.state.contest.projector_key}")


def poll(pupil):
    """Polls as the page would, and returns the reply."""
    url = pupil.page.select_one("#countdown")["hx-get"]
    return pupil.client.get(url, headers={"HX-Request": "true"})


def check(contest, name, form=None):
    contest.school.call(play.check, contest.turn(name), form or contest.answer(name))


def test_no_page_of_a_pupil_names_the_lower_half_until_the_teacher_opens_it(school):
    contest = school.contest(players=6, rounds=1).start()
    (a, b), (c, d), (e, last) = pairs(contest)
    contest.play_round({a: 10, b: 90, c: 20, d: 95, e: 30})
    pupil = contest.pupil(last)
    link = school.teacher().open(contest.url + "/results").press("Make a link")
    public = school.browser().open(link.page.select_one("#public-link")["href"])
    assert [name in public.text for name in (a, c, e, b, d, last)] == [True] * 3 + [False] * 3
    for text in (words(pupil.page.select_one("#table")), pupil.open("/play/table").text):
        assert all(name in text for name in (a, c, e, last))
        assert b not in text and d not in text
    assert words(pupil.page.select_one("tr.own td")) == "–"
    assert not pupil.open(f"/play/table?q={b}").page.select("tbody tr")
    assert "Your place" not in pupil.open("/play").text
    assert b not in wall(contest).text
    assert school.call(record_of, contest.state)["standings"][-1]["place"] == 6

    teacher = school.teacher().open(contest.url + "/results").press("Show the whole table")
    assert words(teacher.page.select("tbody .rank")[-1]) == "–"
    assert len(pupil.open("/play/table").page.select("tbody th")) == 6
    assert len(public.reload().page.select("tbody th")) == 6
    teacher.open(contest.url + "/copy")
    teacher.press(words(teacher.page.select("main form button")[-1]))
    assert not teacher.response.request.path.startswith(contest.url)
    assert "see the whole table" in teacher.follow("Results").text


def test_the_podium_of_a_small_field_leaves_out_its_lower_half(school):
    contest = school.contest(players=2, rounds=1).start()
    contest.play_round({"P1": 10, "P2": 90})
    assert words(wall(contest).page.select_one(".podium")) == "P1 1 2 points"


@pytest.mark.parametrize(
    ("own", "other", "trust_times", "expected"),
    [
        ((50_000, 30_000, False), (None, None, False), True, "waiting"),
        ((50_000, 30_000, False), (31_000, None, False), True, "started"),
        ((50_000, 30_000, False), (33_000, None, False), True, "won"),
        ((50_000, 30_000, False), (33_000, None, False), False, "started"),
        ((50_000, 30_000, False), (1000, None, True), True, "won"),
        ((50_000, 30_000, True), (90_000, None, False), True, "started"),
        ((50_000, 30_000, True), (90_000, 80_000, False), True, "lost"),
        ((50_000, 30_000, True), (90_000, 80_000, True), True, "level"),
        ((50_000, 30_000, False), (50_000, 30_000, False), True, "level"),
        ((50_000, 30_000, False), (50_000, 31_000, False), False, "finished"),
    ],
)
def test_a_duel_is_decided_only_when_nothing_can_turn_it(own, other, trust_times, expected):
    assert race(Runner(*own), Runner(*other), trust_times) == expected


def test_both_follow_the_race_and_keep_their_grids(school):
    contest = school.contest(players=2).start()
    first, second = contest.pupil("P1").press("Start"), contest.pupil("P2")
    assert "P1 has started" in second.text
    school.wait(20_000)
    second.press("Start")
    school.wait(10_000)
    check(contest, "P1")
    news = poll(second)
    assert news.headers["HX-Retarget"] == "#bar" and "has finished" in news.text
    assert "P2 is still solving" in first.open("/play").text
    second.open("/play")
    school.wait(23_000)
    for pupil, expected in ((first, "You won!"), (second, "Go for 1 point!")):
        news = poll(pupil)
        assert news.headers["HX-Retarget"] == "#bar" and expected in news.text
        assert "<input" not in news.text
    form = form_fields(second.page.select_one("#grid"))
    checked = second.client.post("/play/check", data=form, headers={"HX-Request": "true"})
    assert "still empty" in checked.text and "Go for 1 point!" in checked.text


@pytest.mark.parametrize("press", ["Save", "Check", "Clear"])
def test_without_script_both_learn_of_a_decided_duel_from_their_next_press(school, press):
    contest = school.contest(players=2).start()
    winner, loser = (contest.pupil(name).press("Start") for name in ("P1", "P2"))
    school.wait(10_000)
    winner.press("Check", **contest.answer("P1")).follow("Play it")
    assert "You won!" not in winner.text and "wins" not in loser.press(press).text
    school.wait(3000)
    assert "You won!" in winner.press(press).text
    told = "P1 wins. Go for 1 point!"
    assert told in loser.press(press).text and told in loser.open("/rules").text


def test_the_first_poll_of_a_race_is_answered_by_a_server_that_knew_no_pairs(school):
    contest = school.contest(players=2).start()
    pupil = contest.pupil("P1").press("Start")
    contest.pupil("P2").press("Start")
    school.call(lambda: runtime().states.clear())
    news = poll(pupil)
    assert news.status_code == 200 and "has started" in news.text


def test_a_routine_poll_in_a_race_is_one_query(school, monkeypatch):
    contest = school.contest(players=2).start()
    contest.pupil("P2").press("Start")
    pupil, queries, first = contest.pupil("P1").press("Start"), [], Direct.first
    monkeypatch.setattr(Direct, "first", lambda *args: queries.append(args) or first(*args))

    def count(*args):
        queries.append(args)

    engine = school.call(lambda: db.engine)
    event.listen(engine, "before_cursor_execute", count)
    reply = poll(pupil)
    event.remove(engine, "before_cursor_execute", count)
    assert (reply.text, len(queries)) == ("5:00", 1)


@pytest.mark.both_databases
def test_the_end_names_honours_that_are_true_and_prints_them(school):
    contest = school.contest(players=4, rounds=2).start()
    (a, b), (c, d) = pairs(contest)
    for name in (b, d):
        school.call(play.start, contest.turn(name))
        school.call(play.save, contest.turn(name), contest.answer(name))
    contest.play_round({a: 10, c: 20})
    assert school.call(honours_of, contest.state).named == {}
    school.call(play.start, contest.turn(d))
    school.call(play.save, contest.turn(d), contest.answer(d))
    contest.play_round({a: 50, c: 51, b: 99})
    close = " · ".join(sorted((a, c)))
    expected = f"Most improved {b} Never gave up {b} Closest duel {close}"
    assert words(wall(contest).page.select_one(".honours")) == expected
    assert "You: Never gave up" in contest.pupil(d).text
    printed = school.teacher().open(contest.url + "/certificates").page.select(".certificate")
    assert "Most improved · Never gave up" in words(printed[2])
    assert f"{d} Never gave up" in words(printed[3]) and "Place" not in words(printed[3])


def test_nobody_is_honoured_for_what_did_not_happen(school):
    contest = school.contest(players=2, rounds=2).start()
    contest.play_round({"P1": 10, "P2": 90})
    contest.play_round({"P1": 10, "P2": 90})
    assert school.call(honours_of, contest.state) == ({}, [])


def test_the_teacher_sees_how_far_each_has_got_and_opens_a_grid(school):
    contest = school.contest(players=2).start()
    idle, busy = (contest.pupil(name).press("Start") for name in ("P1", "P2"))
    free = [field["name"] for field in busy.page.select("#grid .board [name^=c]")]
    right = {name: contest.answer("P2")[name] for name in free[:2]}
    school.wait(61_000)
    busy.press("Save", **right)
    poll(idle)
    teacher = school.teacher().open(contest.url)
    assert "P1 stuck 0%" in teacher.text
    assert f"P2 solving {200 // len(free)}%" in teacher.text
    assert "Solution" not in teacher.follow("P2").text and teacher.page.select(".board")
    contest.wait_for_close()
    assert len(teacher.reload().page.select(".board")) == 2 and "Solution" in teacher.text


@pytest.mark.parametrize("running_ms", [0, 9000, 12_000])
def test_a_poll_may_sleep_until_the_running_time_decides_the_duel(running_ms):
    solved = Runner(50_000, 10_000, False)
    turns_at = running_ms + ms_until_beaten(Runner(running_ms, None, False), solved)
    assert race(Runner(turns_at, None, False), solved) == "finished"
    assert race(Runner(turns_at + 1, None, False), solved) == "lost"
    assert ms_until_beaten(Runner(turns_at + 1, None, False), solved) is None
