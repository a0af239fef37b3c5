"""Polls keep the focus, and give a screen reader only what matters."""

import re

from playwright.sync_api import expect

from puzzleswiss.services.contests import enrolment, progress
from puzzleswiss.services.desk import controls, players
from puzzleswiss.web.attempts.play_view import IN_BRIEF

# A screen reader speaks when the focus moves, and when text comes into a live region.
LISTEN = """() => {
    window.heard = [];
    const hear = node => heard.push(node.textContent.replace(/\\s+/g, " ").trim());
    document.addEventListener("focusin", event => hear(event.target));
    new MutationObserver(changes => changes.forEach(change => {
        const region = change.target.closest("[role=status], [role=alert], [aria-live]");
        if (region && change.addedNodes.length) hear(region);
    })).observe(document.body, {subtree: true, childList: true});
}"""


def listen(page, focus):
    page.locator(focus).first.focus()
    page.evaluate(LISTEN)


def heard(routed):
    """What a poll, and everything since the last one, made a screen reader say."""
    routed.poll()
    return [words for words in routed.page.evaluate("heard.splice(0)") if words]


def test_a_round_is_quiet_but_for_its_start_the_answer_and_the_last_minute(routed, school):
    contest = school.contest(players=2, round_ms=300_000)
    page = routed.open(contest.pupil("P1"))
    listen(page, "#stage a")
    school.call(enrolment.join, contest.id, "P3", school.now)
    assert heard(routed) == []
    expect(page.locator("#bar")).to_contain_text("3 players")

    school.call(progress.start, contest.id, school.act())
    assert heard(routed) == ["Get ready for round 1"]
    school.call(controls.set_ends_when_solved, contest.id, False, school.act())
    assert heard(routed) == []
    contest.wait_for_round()
    assert heard(routed) == ["Round 1 is open!"]

    page.locator("#start").click()
    page.locator("#grid .board td input").first.press("Enter")
    expect(page.locator("#feedback")).to_contain_text("still empty")
    assert heard(routed)[-1] == "Some cells are still empty. Attempt 1"
    school.call(controls.announce, contest.id, "Sit down", school.act())
    assert heard(routed) == ["Your teacher says: Sit down"]
    school.call(controls.set_ends_when_solved, contest.id, True, school.act())
    assert heard(routed) == []

    school.wait(245_000)
    school.call(controls.announce, contest.id, "", school.act())
    assert heard(routed) == ["One minute left"]
    school.wait(5000)
    assert heard(routed) == []
    expect(page.locator("#grid .board td input").first).to_be_focused()


def test_the_start_of_a_round_is_said_when_the_focus_is_elsewhere(routed, school):
    contest = school.contest(players=2)
    page = routed.open(contest.pupil("P1"))
    listen(page, "footer a")
    contest.start()
    assert heard(routed) == ["Round 1 is open!"]
    expect(page.locator("footer a").first).to_be_focused()


def test_start_appears_when_the_break_ends_without_asking_the_server(routed, school):
    contest = school.contest(players=2, round_ms=300_000)
    school.call(progress.start, contest.id, school.act())
    routed.page.clock.install()
    page = routed.open(contest.pupil("P1"))
    school.call(controls.set_timed_from_opening, contest.id, True, school.act())
    routed.poll()
    page.route("**/play/poll*", lambda route: None)  # the next poll stays under way
    with page.expect_request("**/play/poll*"):
        page.clock.fast_forward(3000)
    listen(page, "#stage h1")
    page.clock.fast_forward(contest.state.ms_left(school.now) + 17_000)
    expect(page.locator("#countdown")).to_contain_text(re.compile("^4:[34]"))
    expect(page.locator("#stage")).to_contain_text("Your timer is already running")
    assert page.evaluate("heard") == ["Round 1 is open!"]
    contest.wait_for_round()
    page.locator("#start").click()
    expect(page.locator("#grid")).to_be_visible()


def test_a_table_that_changes_keeps_the_focus_and_its_scrolling(routed, school):
    contest = school.contest(players=4).start()
    for _ in range(2):
        contest.play_round({"P1": 5, "P2": 6})
    contest.wait_for_close()
    page = routed.open(contest.pupil("P1"))
    table = page.get_by_role("region", name="Table")
    table.focus()
    place = "table => [table.scrollLeft, scrollY]"
    table.evaluate("table => table.scrollLeft = 40")
    before = table.evaluate(place)

    school.call(players.rename, contest.id, contest.player("P2").id, "Zoë", school.act())
    routed.poll()

    expect(table).to_contain_text("Zoë")
    expect(table).to_be_focused()
    assert table.evaluate(place) == before
    assert 0 not in before


def test_the_call_back_speaks_only_when_a_round_opens(routed, school):
    contest = school.contest(players=2)
    page = routed.open(contest.pupil("P1"), "/practice")
    listen(page, ".pick")
    school.call(progress.start, contest.id, school.act())
    assert heard(routed) == []
    contest.wait_for_round()
    assert heard(routed) == ["Round 1 is open!"]
    assert heard(routed) == []


def test_the_call_back_keeps_the_focus(routed, school):
    contest = school.contest(players=2)
    page = routed.open(contest.pupil("P1"), "/practice")
    link = page.get_by_role("link", name="Back to the contest")
    link.focus()
    contest.start()
    routed.poll()
    expect(page.locator(".urgent")).to_be_visible()
    expect(link).to_be_focused()


def test_the_page_follows_the_contest_when_htmx_did_not_arrive(routed, school):
    contest = school.contest(players=2)
    routed.page.route("**/htmx.js*", lambda route: route.abort())
    routed.page.clock.install()
    page = routed.open(contest.pupil("P1"))
    contest.start()
    page.clock.fast_forward(5000)
    expect(page.locator("#start")).to_be_visible()


def test_start_works_from_a_halls_page_in_brief(routed, school):
    contest = school.contest(players=2)
    pupil = contest.pupil("P1")
    page = routed.open(pupil)
    contest.start()
    pupil.client.environ_base[IN_BRIEF] = f"ready{contest.state.latest.id}-"
    routed.poll()
    del pupil.client.environ_base[IN_BRIEF]
    expect(page.locator("#stage")).to_have_attribute("data-stage", "brief-ready")
    page.locator("#start").click()
    expect(page.locator("#grid .board")).to_be_visible()
