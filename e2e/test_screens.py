"""A pupil's pages on a short screen, with reduced motion, and at 200% zoom."""

import pytest
from playwright.sync_api import expect

from e2e.routed import round_of
from puzzleswiss.genres import GENRES
from puzzleswiss.services.contests import enrolment

CHROMEBOOK = {"width": 1366, "height": 650}
#: What is left of 1280 by 720 at 200% zoom.
ZOOMED = {"width": 640, "height": 360}
MOVING = """() => [...document.querySelectorAll("*")].flatMap(each => [null, ":before", ":after"]
    .map(part => getComputedStyle(each, part))
    .filter(style => style.animationName != "none" || parseFloat(style.transitionDuration))
    .map(style => style.animationName))"""
KEYFRAMES = """() => [...document.styleSheets].flatMap(sheet => [...sheet.cssRules])
    .filter(rule => rule instanceof CSSKeyframesRule).map(rule => rule.name)"""
TOO_WIDE_BY = "document.documentElement.scrollWidth - document.documentElement.clientWidth"


def stages(school):
    """A pupil at each stage of a contest in turn."""
    contest = school.contest(players=3, rounds=2)
    pupil = contest.pupil("P1")
    yield pupil
    contest.start()
    yield pupil.reload()
    yield pupil.press("Start").press("Check")
    school.wait(1000)
    yield pupil.press("Check", **contest.answer("P1"))
    contest.wait_for_close()
    yield pupil
    contest.wait_for_round().wait_for_close()
    yield pupil


def test_reduced_motion_stops_everything_that_moves(school, routed):
    usually = set()
    for pupil in stages(school):
        page = routed.open(pupil)
        page.emulate_media(reduced_motion="no-preference")
        usually.update(page.evaluate(MOVING))
        page.emulate_media(reduced_motion="reduce")
        assert page.evaluate(MOVING) == []
    assert usually >= set(page.evaluate(KEYFRAMES)) != set()


def test_nothing_scrolls_sideways_at_double_size(school, routed):
    routed.page.set_viewport_size(ZOOMED)
    for pupil in stages(school):
        assert routed.open(pupil).evaluate(TOO_WIDE_BY) == 0, routed.page.inner_text("h1")
    review = pupil.reload().follow("See the solution").path
    for path in ("/play/table", review, "/practice", "/rules", "/privacy", "/"):
        assert pupil.open(path).status == 200
        assert routed.open(pupil, path).evaluate(TOO_WIDE_BY) == 0, path
    for key in GENRES:
        pupil = round_of(school, key, age="13+").pupil("P1").press("Start")
        assert routed.open(pupil).evaluate(TOO_WIDE_BY) == 0, key


def test_a_wrong_answer_leaves_check_in_its_place_on_a_chromebook(school, routed):
    routed.page.set_viewport_size(CHROMEBOOK)
    for key in ("sudoku", "nonogram", "go"):
        page = routed.open(round_of(school, key, age="13+").pupil("P1").press("Start"))
        check = page.locator("#check")
        place = check.bounding_box()
        check.click()
        expect(page.get_by_text("Attempt 1")).to_be_in_viewport(ratio=1)
        expect(check).to_be_in_viewport(ratio=1)
        assert check.bounding_box() == place


@pytest.mark.parametrize(("way", "name"), [("rtl", "Maximiliana" * 2), ("ltr", "عبدالرحمن" * 3)])
def test_the_bar_cuts_a_long_name_at_its_end(school, routed, way, name):
    contest = school.contest(players=1)
    school.call(enrolment.join, contest.id, name, school.now)
    pupil = contest.start().pupil("P1").press("Start")
    routed.page.set_viewport_size({"width": 360, "height": 640})
    page = routed.open(pupil)
    page.evaluate("way => document.dir = way", way)
    line, shown = (page.locator(each).bounding_box() for each in (".round", ".round bdi"))
    assert line["x"] <= shown["x"] < shown["x"] + shown["width"] <= line["x"] + line["width"] + 1


def test_a_long_name_leaves_a_phone_its_width_and_its_points(school, routed):
    name = "Ida Wolfeschlegelsteinhausenbergerdorffin"
    contest = school.contest(players=1, rounds=1)
    school.call(enrolment.join, contest.id, name, school.now)
    contest.start().play_round({name: 20, "P1": 21})
    report = f"{contest.url}/players/{contest.player(name).id}/report"
    for path in (report, "/teacher/privacy/find?q=Ida"):
        page = routed.open(school.teacher(), path)
        expect(page.locator("main")).to_contain_text(name)
        assert page.evaluate(TOO_WIDE_BY) == 0, path
    page = routed.open(contest.pupil("P1"))
    expect(page.locator(".honours")).to_contain_text(name)
    assert page.evaluate(TOO_WIDE_BY) == 0
    points = page.get_by_role("columnheader", name="Points", exact=True).bounding_box()
    table = page.locator("#table .scroll").bounding_box()
    assert points["x"] + points["width"] <= table["x"] + table["width"]
