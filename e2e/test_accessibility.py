"""axe-core finds nothing on any page, and no page scrolls sideways at 320 px (400% zoom)."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from e2e.routed import round_of
from puzzleswiss.genres import GENRES
from puzzleswiss.services.contests import progress
from puzzleswiss.services.desk import controls
from tests.full_server import OWNER, VISITOR, FullServer

NARROW, WIDE = {"width": 320, "height": 640}, {"width": 1280, "height": 720}
WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]

# Replacing the document, rather than loading it, saves starting axe again for every page.
SHOW = """async html => {
    const root = new DOMParser().parseFromString(html, "text/html").documentElement;
    root.querySelectorAll("noscript, script, [rel=icon]").forEach(each => each.remove());
    root.querySelectorAll("details").forEach(each => each.open = true);
    const sheets = [...root.querySelectorAll("link")].map(
        link => new Promise((loaded, failed) => { link.onload = loaded; link.onerror = failed; }));
    document.documentElement.replaceWith(root);
    await Promise.all(sheets);
    document.getAnimations().forEach(each => each.finish());
    scrollTo(0, 0);
}"""
FAULTS = """async tags => {
    const found = await axe.run({runOnly: tags, resultTypes: ["violations"]});
    const faults = found.violations.map(
        ({id, nodes}) => `${id} (${nodes.length}): ${nodes[0].html.slice(0, 120)}`);
    const {scrollWidth, clientWidth} = document.documentElement;
    return scrollWidth > clientWidth ? [...faults, `sideways: ${scrollWidth} px`] : faults;
}"""


class Audit:
    def __init__(self, routed):
        self.page, self.faults, self.seen = routed.page, [], set()
        routed.open(routed.visitor, "/static/site.js")
        self.page.evaluate(Axe().axe_script)

    def look(self, visitor, label="", viewport=NARROW):
        """Audit the page at which this visitor stands."""
        html = visitor.response.text if visitor.response.mimetype == "text/html" else ""
        if not html.lstrip().startswith("<!doctype"):
            return
        if (key := (visitor.text, viewport["width"])) in self.seen:
            return
        self.seen.add(key)
        self.page.set_viewport_size(viewport)
        self.page.evaluate(SHOW, html)
        faults = self.page.evaluate(FAULTS, WCAG_22_AA)
        self.faults += [f"{visitor.path} {label}: {fault}" for fault in faults]

    def expect_no_faults(self, at_least):
        assert not self.faults, "\n".join(self.faults)
        assert len(self.seen) >= at_least


@pytest.fixture
def audit(routed):
    return Audit(routed)


def speaking(language, visitor):
    visitor.client.environ_base["HTTP_ACCEPT_LANGUAGE"] = language
    return visitor


def test_the_audit_notices_faults(school, audit):
    visitor = school.browser().open("/")
    faulty = f"<input><pre>{'wide' * 50}</pre></main>"
    visitor.response.text = visitor.response.text.replace("</main>", faulty)
    audit.look(visitor)
    assert [fault.split()[2] for fault in audit.faults] == ["label", "sideways:"]


def test_every_route(school, audit):
    server = FullServer.in_school(school)
    teacher = school.teacher(OWNER)
    pupil = school.browser().open("/").press("Continue", code=server.codes["solving"])
    for _, url in server.pages():
        is_for = {"/teacher": teacher, "/play": pupil}
        visitor = next((who for start, who in is_for.items() if url.startswith(start)), None)
        audit.look((visitor or school.browser()).open(url))
    audit.look(school.teacher(VISITOR).open("/teacher"))
    audit.look(school.browser().open("/nowhere"))
    audit.look(school.browser().open("/").press("Continue", code="WRONG"), "refused")
    for code in server.codes.values():
        audit.look(school.browser().open("/").press("Continue", code=code))

    desk, wall = f"/teacher/contests/{server.ids.playing}", server.keys.projector
    wall = next(url for _, url in server.pages() if wall in url)
    for language in ("en", "de", "ar"):
        for url in ("/teacher", desk, wall):
            audit.look(speaking(language, teacher).open(url), language, WIDE)
    for language in ("de", "uk", "ar"):
        for url in ("/", "/practice", "/play/table", f"/play/rounds/{server.ids.closed_round}"):
            audit.look(speaking(language, pupil).open(url), language)
    audit.expect_no_faults(at_least=100)


def test_every_stage_of_a_contest(school, audit):
    contest = school.contest(players=3, rounds=2)
    pupil, teacher, stages = contest.pupil("P1"), school.teacher(), set()

    def look():
        for language in ("ar", "de", "en"):
            audit.look(speaking(language, pupil).open("/play"), language)
        stages.add(pupil.page.select_one("#stage")["data-stage"])
        audit.look(teacher.open(contest.url), viewport=WIDE)

    look()
    school.call(progress.start, contest.id, school.act())
    look()
    contest.wait_for_round()
    look()
    pupil.press("Start").press("Check")
    school.call(controls.announce, contest.id, "Quiet, please", school.act())
    look()
    school.call(controls.pause, contest.id, school.act())
    look()
    school.call(controls.resume, contest.id, school.act())
    school.wait(1000)
    pupil.reload().press("Check", **contest.answer("P1"))
    look()
    contest.wait_for_close()
    look()
    contest.wait_for_round()
    school.wait(contest.state.ms_left(school.now), worker=False)
    look()
    contest.wait_for_close()
    look()

    assert stages == {
        *("lobby", "waiting", "ready", "solving"),
        *("paused", "done", "time_up", "finished"),
    }
    audit.expect_no_faults(at_least=30)


def test_every_genre_in_play_and_in_review(school, audit):
    for key in GENRES:
        contest = round_of(school, key, age="13+")
        pupil = contest.pupil("P1")
        audit.look(pupil, key)
        audit.look(pupil.press("Start"), key)
        pupil.press("Check", c0="1", c1="1", c2="1")
        audit.look(speaking("ar", pupil).reload(), f"{key} ar", WIDE)
        contest.wait_for_close()
        audit.look(speaking("en", pupil).reload().follow("See the solution"), key)
    audit.expect_no_faults(at_least=4 * len(GENRES))


def test_the_heading_that_takes_the_focus_brings_the_result_along(school, routed):
    contest = school.contest(players=2, rounds=2).start()
    pupil = contest.pupil("P1").press("Start")
    school.wait(1000)
    pupil.press("Check", **contest.answer("P1"))
    heading = routed.open(pupil).locator("#live h1")
    for said in ("You won! Round 1: 2 points", "Your place: 1 of 2"):
        contest.wait_for_close()
        routed.poll()
        expect(heading).to_be_focused()
        expect(heading).to_have_accessible_description(said)
        if contest.state.contest.finished_at is None:
            contest.wait_for_round()
