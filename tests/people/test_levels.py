"""Levels from stored attempts, and the pages that show them."""

import pytest
from sqlalchemy import select

from puzzleswiss.genres import GENRES
from puzzleswiss.genres.estimate import typical_seconds
from puzzleswiss.genres.kinds import KINDS
from puzzleswiss.models.base import db
from puzzleswiss.models.contest import Puzzle
from puzzleswiss.services.attempts import levels, play
from puzzleswiss.services.desk import controls, corrections
from puzzleswiss.worker.jobs import measure
from tests.browser import words
from tests.results import NAMES, add_class, csv_rows, lobby, played
from tests.solving import pooled, solve, work_off

ZOE, BEN, CARA, DEV = NAMES


def speed(school, pupil_id):
    return school.call(levels.growth_of, [pupil_id])[pupil_id].speed


def shown(browser, selector):
    return [words(each) for each in browser.page.select(selector)]


@pytest.mark.both_databases
def test_a_level_follows_voids_and_corrections(school):
    class_id, ids = add_class(school)
    played(school, class_id=class_id, is_rehearsal=True)
    contest = played(school, class_id=class_id)
    assert [speed(school, ids[name]).attempts for name in NAMES] == [3, 3, 3, 0]
    before, first = speed(school, ids[ZOE]), contest.state.rounds[0].id
    school.call(corrections.void, contest.id, first, school.act())
    assert speed(school, ids[ZOE]).attempts == 2
    school.call(corrections.undo_void, contest.id, first, school.act())
    assert speed(school, ids[ZOE]) == before
    school.call(corrections.correct, contest.id, first, contest.player(ZOE).id, None, school.act())
    assert speed(school, ids[ZOE]).level < before.level - 1
    in_contest = school.call(levels.speeds_in, contest.id, "10-12")
    assert [in_contest[contest.player(name).id].attempts for name in NAMES] == [3, 3, 3, 0]


def test_guests_have_levels_and_a_late_start_is_not_slowness(school):
    contest = school.contest(players=4).start()
    school.call(play.start, contest.turn("P2"))
    school.call(play.start, contest.turn("P1"))
    school.wait(20_000)
    school.call(play.check, contest.turn("P1"), contest.answer("P1"))
    school.wait(275_000)
    school.call(play.start, contest.turn("P3"))
    contest.wait_for_close()
    speeds = school.call(levels.speeds_in, contest.id, "10-12")
    quick, slow, late, away = (speeds[contest.player(f"P{n}").id].level for n in "1234")
    assert slow + 2 < away < quick - 2
    assert late == pytest.approx(away, abs=0.1)


def test_the_worker_stores_each_estimate(school):
    played(school)
    work_off(school, measure)
    stored = school.call(lambda: db.session.scalars(select(Puzzle.estimate_ms)).all())
    assert len(stored) >= 3 and all(15_000 < ms < 60_000 for ms in stored)


def test_a_round_cut_short_earns_no_longer_homework_than_was_set(school):
    class_id, ids = add_class(school)
    contest = lobby(school, class_id=class_id).start()
    school.call(play.start, contest.turn(ZOE))
    school.wait(5000)
    school.call(controls.end_round, contest.id, contest.state.latest.id, school.act())
    small = KINDS["sudoku-4-easy"]
    assert speed(school, ids[ZOE]).attempts == 1
    assert school.call(levels.suited_kind, ids[ZOE], "sudoku") != small
    assert school.call(levels.suited_kind, ids[ZOE], "sudoku", if_unknown=small) == small


def test_practice_starts_at_the_pupils_level_but_keeps_work_under_way(school):
    class_id, ids = add_class(school)
    contest = lobby(school, class_id=class_id)
    zoe = contest.pupil(ZOE).open("/practice/akari")
    ticket = zoe.press("Save").page.select_one("[data-attempt]")["data-attempt"]
    usual = school.call(levels.suited_kind, ids[ZOE], "akari")
    contest.start()
    for _ in range(3):
        contest.play_round({ZOE: 25, BEN: 290})
    kinds = [school.call(levels.suited_kind, ids[name], "akari") for name in (BEN, DEV, ZOE)]
    assert kinds[1] == usual
    assert {kind.level for kind in kinds} == {"easy"}
    assert school.call(levels.suited_kind, ids[ZOE], "sudoku").level == "medium"
    assert typical_seconds(kinds[0]) < typical_seconds(usual) < typical_seconds(kinds[2])
    assert zoe.open("/practice/akari").page.select_one("[data-attempt]")["data-attempt"] == ticket
    ben = contest.pupil(BEN).open("/practice/sudoku")
    assert len(ben.page.select("#practice .board tr")) == 4


def test_a_beginner_warms_up_at_the_size_of_their_contest(school):
    class_id, _ = add_class(school)
    zoe = lobby(school, class_id=class_id).pupil(ZOE).follow("Warm up")
    assert len(zoe.page.select("#practice .board tr")) == 4


def test_a_seen_solution_says_nothing(school):
    class_id, ids = add_class(school)
    zoe = lobby(school, class_id=class_id).pupil(ZOE).open("/practice/sudoku")
    zoe.press("See the solution").press("Another one")
    assert speed(school, ids[ZOE]).attempts == 0
    zoe.press("Another one")
    assert speed(school, ids[ZOE]).attempts == 1


def test_the_teacher_sees_levels_and_a_pupil_only_their_own_stars(school):
    class_id, ids = add_class(school)
    played(school, class_id=class_id)
    contest = played(school, class_id=class_id)
    teacher = school.teacher().open(f"/teacher/classes/{class_id}/report")
    assert shown(teacher, "#levels tbody tr") == [f"{ZOE} 23 0", f"{BEN} 19 0", f"{CARA} 17 0"]
    assert not shown(teacher.press("Show", first="2027-02-01"), "#levels")
    teacher.open(f"/teacher/pupils/{ids[CARA]}/report")
    assert shown(teacher, "#levels h2, #levels tbody tr") == ["Level 17", "Sudoku 17"]
    cara = contest.pupil(CARA).open("/me")
    assert shown(cara, "#progress tr") == ["Sudoku ★ ★"]
    assert not shown(contest.pupil(DEV).open("/me"), "#progress tr")


def test_a_trend_within_one_day_names_that_day_once(school):
    class_id, ids = add_class(school)
    report = f"/teacher/pupils/{ids[ZOE]}/report"
    played(school, class_id=class_id)
    played(school, class_id=class_id)
    [day] = shown(school.teacher().open(report), "#levels small")
    assert "–" not in day
    school.wait(86_400_000)
    played(school, class_id=class_id)
    assert shown(school.teacher().open(report), "#levels small")[0].startswith(f"{day} – ")


def test_a_report_names_the_step_at_which_pupils_stopped(school):
    class_id, _ = add_class(school)
    contest = lobby(school, class_id=class_id).start()
    for name in NAMES:
        school.call(play.start, contest.turn(name))
        answer, round_ = contest.answer(name), contest.state.latest
        gap = f"c{round_.puzzle_of(contest.player(name).id).givens.index(0)}"
        last = {ZOE: answer[gap], BEN: str(int(answer[gap]) % 4 + 1)}.get(name, "")
        school.call(play.save, contest.turn(name), answer | {gap: last})
    report = f"/teacher/classes/{class_id}/report"
    assert not shown(school.teacher().open(report), "#snags")
    contest.wait_for_close()
    assert shown(school.teacher().open(report), "#snags li") == [
        f"Sudoku · Last gap (2) {CARA} , {DEV}",
        f"Sudoku · Finding a mistake (1) {BEN}",
    ]


def test_a_league_of_best_contests_does_not_reward_attendance(school):
    class_id, _ = add_class(school)
    played(school, class_id=class_id)
    played(school, [BEN, CARA, DEV], class_id=class_id)
    teacher = school.teacher().open(f"/teacher/classes/{class_id}/report")
    assert [row[1:3] for row in csv_rows(teacher.follow("CSV"))[1:3]] == [[BEN, "11"], [CARA, "9"]]
    teacher.open(f"/teacher/classes/{class_id}/report").press("Show", best="1")
    assert "best contests count: 1 of 2" in teacher.text
    assert shown(teacher, ".explained tbody td > b") == ["6", "6", "5", "4"]
    rows = csv_rows(teacher.follow("CSV"))
    assert [row[:3] for row in rows[1:3]] == [["1", BEN, "6"], ["1", ZOE, "6"]]
    for wrong in ("0", "1.5", "many"):
        teacher.open(f"/teacher/classes/{class_id}/report?best={wrong}")
        assert teacher.status == 422 and teacher.page.select_one(".problem")
        assert teacher.open(f"/teacher/classes/{class_id}/league.csv?best={wrong}").status == 400
    teacher.open(f"/teacher/classes/{class_id}/report?first=1000-01-01&last=9999-12-31")
    assert len(shown(teacher, "#levels tbody tr")) == 4


def test_a_pupil_who_has_outgrown_a_puzzle_is_offered_a_harder_one(school):
    class_id, _ = add_class(school)
    zoe = lobby(school, class_id=class_id).pupil(ZOE).open("/practice/sudoku?size=4&level=easy")
    school.sleep(20_000)
    solve(zoe, GENRES["sudoku"], pooled(school, KINDS["sudoku-4-easy"])[0])
    assert len(zoe.follow("Try a harder one").page.select("#practice .board tr")) > 4
