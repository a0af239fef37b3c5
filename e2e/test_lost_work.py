"""Work outlasts a cut network, a reload, a second device and a browser without script."""

import threading

import pytest
from playwright.sync_api import expect
from werkzeug.serving import make_server

from e2e.line import Line
from e2e.people import People, press_start
from e2e.routed import POLL
from puzzleswiss.genres.plan import PuzzlePlan
from puzzleswiss.services.contests import puzzles
from puzzleswiss.services.contests.changes import changing
from puzzleswiss.services.desk import players
from tests.seats import progress_of_round

VALUES = "form => [...form.querySelectorAll('.board input[name^=c]')].map(input => input.value)"
NO_STORAGE = "() => { Storage.prototype.setItem = () => { throw new Error('full'); }; }"


@pytest.fixture
def device(browser, school):
    """Makes a page that has a line of its own to the server."""
    server = make_server("127.0.0.1", 0, school.app, threaded=True)
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    made = []

    def new(player=None, **options):
        people = People(browser, Line(server.port))
        made.append(people)
        page = people.device(**options)
        page.line = people.server
        page.sign_in = lambda player: people.join(page, player.code)
        return page.sign_in(player) if player else page

    yield new
    for people in made:
        people.leave()
        people.server.close()
    server.shutdown()
    server.server_close()
    assert [error for people in made for error in people.page_errors] == []


@pytest.fixture
def contest(school):
    plan = PuzzlePlan(size=9, level="medium").as_data()
    return school.contest(players=2, rounds=2, puzzle_plan=plan).start()


def solving(device, contest, **options):
    page = device(contest.player("P1"), **options)
    if page.locator("#start").count():
        press_start(page)
    return page


def write(page, digit, places):
    for place in places:
        page.locator("[data-attempt] .board input[name^=c]").nth(place).focus()
        page.keyboard.type(digit)


def shown(page):
    return "".join(page.locator("[data-attempt]").evaluate(VALUES))


def stored(contest, name="P1"):
    found = contest.school.call(progress_of_round, contest.state.rounds[0].id)
    return found[contest.player(name).id].entries.replace(".", "")


def until(page, condition):
    for _ in range(600):
        if condition():
            return
        page.wait_for_timeout(50)
    raise AssertionError("waited in vain")


def test_a_device_that_comes_back_does_not_overwrite_newer_work(school, contest, device):
    first = solving(device, contest)
    write(first, "1", range(4))
    until(first, lambda: stored(contest) == "1111")
    first.line.is_cut = True
    write(first, "1", [4, 5, 6, 7, 27])
    school.wait(100_000)
    second = solving(device, contest)
    write(second, "2", range(2, 27))
    until(second, lambda: stored(contest) == "11" + "2" * 25)

    first.line.is_cut = False

    merged = "11" + "2" * 25 + "1"
    until(first, lambda: stored(contest) == shown(first) == merged)
    second.evaluate(POLL)
    until(second, lambda: shown(second) == merged)


def test_a_reload_straight_after_typing_keeps_the_digits(contest, device):
    page = solving(device, contest)
    write(page, "5", range(3))
    assert shown(page.reload() and page) == "555"
    until(page, lambda: stored(contest) == "555")


def test_a_check_does_the_work_of_a_save(contest, device):
    page = solving(device, contest)
    page.route("**/play/save", lambda route: route.abort())
    write(page, "5", range(3))
    page.locator("#check").click()
    until(page, lambda: page.evaluate("localStorage.length") == 0)
    assert stored(contest) == "555"
    expect(page.locator("#trouble")).to_be_empty()


def test_a_verdict_goes_with_the_entries_that_it_judged(contest, device):
    page = solving(device, contest)
    page.locator("#check").click()
    expect(page.locator("#feedback")).to_contain_text("still empty")
    write(page, "5", range(1))
    expect(page.locator("#feedback")).to_be_empty()


def test_unsent_work_waits_on_the_device_for_its_owner_alone(contest, device):
    page = solving(device, contest)
    page.line.is_cut = True
    write(page, "7", range(8))
    expect(page.locator("#trouble")).to_have_text("Reconnecting… Your work is safe.")
    page.goto("about:blank")
    page.wait_for_timeout(300)  # for the leaving page's last post to fail
    page.line.is_cut = False

    press_start(page.sign_in(contest.player("P2")))
    assert (shown(page), stored(contest), stored(contest, "P2")) == ("", "", "")

    assert shown(page.sign_in(contest.player("P1"))) == "7" * 8
    until(page, lambda: stored(contest) == "7" * 8)
    until(page, lambda: page.evaluate("localStorage.length") == 0)


def test_work_is_not_called_safe_where_the_device_cannot_keep_it(contest, device):
    page = solving(device, contest)
    page.evaluate(NO_STORAGE)
    page.line.is_cut = True
    write(page, "7", [0])
    expect(page.locator("#trouble")).to_contain_text("not saved yet")
    page.line.is_cut = False
    until(page, lambda: stored(contest) == "7")
    expect(page.locator("#trouble")).to_be_empty()


@pytest.mark.parametrize("status", [200, 413])
def test_only_the_servers_own_reply_is_taken_for_a_save(contest, device, status):
    page = solving(device, contest)
    page.route("**/play/save", lambda route: route.fulfill(status=status, body="A school's filter"))
    write(page, "7", [0])
    expect(page.locator("#trouble")).not_to_be_empty()
    page.goto("about:blank")
    page.unroute("**/play/save")
    assert shown(page.goto("/play") and page) == "7"


def test_a_large_nonogram_is_saved(school, device):
    contest = school.contest(players=2, own_copies=False)  # all its copies are alike
    with school.app.app_context(), changing(contest.id, school.now) as held:
        text = "30x30:" + "/".join(["30"] * 60)
        puzzles.put(held, 1, "nonogram", None, text)
    page = solving(device, contest.start())
    page.evaluate("""() => {
        const filled = document.querySelectorAll("#grid [type=radio][value='1']");
        filled.forEach(radio => radio.checked = true);
        document.getElementById("grid").dispatchEvent(new Event("change", {bubbles: true}));
    }""")
    until(page, lambda: stored(contest) == "1" * 900)
    page.locator("#check").click()
    expect(page.get_by_text("Your answer counted")).to_be_visible()


def test_without_script_work_is_saved_undone_and_told_when_late(school, contest, device):
    page = solving(device, contest, script=False)
    assert "This page does not update itself" in page.inner_text("main")
    write(page, "3", range(2))
    school.wait(28_000)
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".note.good")).to_have_text("Saved. Time left: 4:32")
    assert shown(page.reload() and page) == "33"

    write(page, "4", [2])
    page.get_by_role("button", name="Clear").click()
    until(page, lambda: stored(contest) == "")
    page.get_by_role("button", name="Undo").click()
    until(page, lambda: stored(contest) == "334")

    contest.wait_for_close()
    contest.wait_for_round()
    page.locator("#check").click()
    expect(page.locator(".note.bad")).to_contain_text("Round 1 is over. Your answer came too late")


@pytest.mark.parametrize("script", [True, False])
def test_a_visitors_practice_outlasts_a_reload(device, script):
    page = device(script=script)
    page.goto("/practice/sudoku?size=6&level=easy")
    first = page.locator("[data-attempt]").get_attribute("data-attempt")
    page.get_by_role("button", name="Another one").click()
    expect(page.locator("[data-attempt]")).not_to_have_attribute("data-attempt", first)
    givens = page.locator("#practice table").inner_text()
    write(page, "2", range(3))
    if not script:
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_text("Saved.")).to_be_visible()

    page.reload()

    assert (page.locator("#practice table").inner_text(), shown(page)) == (givens, "222")


def test_a_page_that_will_not_reconnect_asks_for_another_try(device):
    page = device()
    page.goto("/learn/sudoku/1")
    page.context.set_offline(True)
    page.locator("#check").click()
    expect(page.locator("#trouble")).to_have_text("That did not get through. Please try again.")

    page.context.set_offline(False)
    page.locator("#check").click()
    expect(page.locator("#trouble")).to_be_empty()


def test_a_renamed_pupil_sees_the_new_name_above_their_grid(school, contest, device):
    page = solving(device, contest)
    school.call(players.rename, contest.id, contest.player("P1").id, "Ada", school.act())
    page.evaluate(POLL)
    expect(page.locator(".whoami bdi")).to_have_text("Ada")
