"""A friendly contest, played by a quick pupil, a slow one and one without script."""

import pytest
from playwright.sync_api import expect

from e2e.people import PHONE, press_start
from e2e.routed import RoutedPage
from puzzleswiss.genres.plan import PuzzlePlan
from puzzleswiss.models.base import db
from puzzleswiss.models.player import Player
from puzzleswiss.services.contests.changes import changing

QUICK, SLOW, PLAIN = "P1", "P2", "P3"


@pytest.fixture
def contest(school):
    plan = PuzzlePlan(genres=("jigsaw",), size=6, level="easy").as_data()
    contest = school.contest(players=3, rounds=2, style="friendly", puzzle_plan=plan)

    def draw_in_joining_order():
        with changing(contest.id, school.now):
            db.session.query(Player).update({"draw": Player.id})

    school.call(draw_in_joining_order)
    return contest.start()


@pytest.fixture
def pages():
    pages = {}
    yield pages
    for page in pages.values():
        page.close()


def test_each_pair_plays_at_its_level_and_a_hint_scores_one(
    browser, school, contest, pages, routed
):
    def everyone_starts():
        """On new pages: the old ones may be reloading themselves, since the clock has jumped."""
        for name in (QUICK, SLOW, PLAIN):
            if name in pages:
                pages[name].close()
            pages[name] = browser.new_page(viewport=PHONE, java_script_enabled=name != PLAIN)
            press_start(RoutedPage(pages[name], None).open(contest.pupil(name)))

    def cells(name):
        return pages[name].locator("#grid .board td input").all()

    def solve(name, after_seconds):
        school.wait(1000 * after_seconds)
        answer = contest.answer(name)
        for cell in cells(name):
            cell.fill(answer[cell.get_attribute("name")])
        pages[name].locator("#check").click()
        expect(pages[name].locator("#own-time")).to_be_visible()

    def ask_for_a_hint(name):
        pages[name].get_by_role("button", name="Hint", exact=True).click()
        expect(pages[name].get_by_role("button", name="Tell me more")).to_be_visible()

    everyone_starts()  # quick against slow
    for cell in cells(SLOW):
        cell.fill("1")
    expect(pages[SLOW].locator("#coach")).to_contain_text("The marked places break a rule.")
    ask_for_a_hint(PLAIN)
    solve(QUICK, 15)
    solve(PLAIN, 5)
    contest.wait_for_close()
    contest.wait_for_round()

    estimates = {name: contest.state.latest.estimate_ms[contest.player(name).id] for name in pages}
    assert estimates[QUICK] == estimates[PLAIN] > estimates[SLOW]
    everyone_starts()  # quick against the one without script
    ask_for_a_hint(PLAIN)
    solve(PLAIN, 30)
    solve(QUICK, 10)
    solve(SLOW, 200)
    contest.wait_for_close()

    teacher = routed.open(school.teacher(), f"{contest.url}/results")
    rows = [row.locator("td, th").all_inner_texts() for row in teacher.locator("tbody tr").all()]
    assert sorted(tuple(cell.split()[0] for cell in row[:4]) for row in rows) == [
        ("1", QUICK, "4", "4"),
        ("2", SLOW, "2", "4"),
        ("2", PLAIN, "2", "4"),
    ]
