import gzip
import html
import re

import pytest

from puzzleswiss.services.contests import enrolment
from puzzleswiss.services.desk import publishing


@pytest.fixture
def contest(school):
    return school.contest(players=2, rounds=2)


def poll(pupil):
    url = html.unescape(pupil.page.select_one("#countdown")["hx-get"])
    return pupil.client.get(url, headers={"HX-Request": "true"})


def refreshes_itself(pupil):
    return 'http-equiv="refresh"' in pupil.response.text


def test_a_pupil_turns_the_refresh_off_for_the_whole_contest(school, contest):
    pupil = contest.pupil("P1")
    assert pupil.page.select_one("a, button").text == "Turn off automatic refresh"
    assert not refreshes_itself(pupil.press("Turn off automatic refresh"))
    contest.start()
    pupil.follow("Refresh").press("Start")
    school.wait(1000)
    assert "Your answer counted" in pupil.press("Check", **contest.answer("P1")).text
    assert not refreshes_itself(pupil)
    assert refreshes_itself(pupil.press("Turn on automatic refresh"))


def test_the_next_pupil_at_a_device_gets_the_refresh_back(contest):
    device = contest.pupil("P1").press("Turn off automatic refresh").press("Not you?")
    device.press("Yes, sign out")
    assert refreshes_itself(device.press("Continue", code=contest.player("P2").code))


def test_a_round_without_script(school, contest):
    pupil = contest.pupil("P1")
    assert refreshes_itself(pupil)
    contest.start()
    assert "P2" in pupil.reload().text
    assert "Ends at 9:05:15" in pupil.text
    assert not refreshes_itself(pupil.press("Start"))
    assert "still empty" in pupil.press("Check").text
    school.wait(61_500)
    assert "Your time 1:01.5" in pupil.press("Check", **contest.answer("P1")).text
    contest.wait_for_close()
    assert "You won!" in pupil.reload().text
    own_row = pupil.page.select_one("tr[aria-current]")
    assert own_row.get_text(" ").split() == ["1", "P1", "you", "2", "0", "2", "1:01.5"]


def test_an_answer_after_the_deadline_is_told_so(school, contest):
    pupil = contest.start().pupil("P1").press("Start")
    answer = contest.answer("P1")
    contest.wait_for_close()
    assert "too late" in pupil.press("Check", **answer).text


def test_another_device_gets_the_same_grid_entries_and_timer(school, contest):
    first = contest.start().pupil("P1").press("Start")
    cell = first.page.select_one("#grid .board td input")["name"]
    first.press("Check", **{cell: "3"})
    school.wait(5000)
    second = contest.pupil("P1")
    assert second.page.select_one("#grid .board") == first.page.select_one("#grid .board")
    assert second.page.select_one(f"[name={cell}]")["value"] == "3"
    assert "0:05.0" in second.press("Check", **contest.answer("P1")).text


def test_clear_empties_the_grid(contest):
    pupil = contest.start().pupil("P1").press("Start")
    pupil.press("Clear", **contest.answer("P1"))
    assert not any(cell.get("value") for cell in pupil.page.select("#grid .board td input"))


def test_no_page_shows_the_grid_before_start(school, contest):
    pupil = contest.start().pupil("P1")
    contest.pupil("P2").press("Start")
    round_ = contest.state.latest
    pupil.post("/play/check", round=round_.id, move="x")
    for path in ("/play", "/play/poll", "/play/table", f"/play/review/{round_.id}"):
        boards = pupil.open(path).page.select(".board")
        assert all(board.find_parent("figure") for board in boards), path  # the worked example
        assert round_.puzzle_text not in pupil.response.text


def test_a_routine_poll_brings_only_the_countdown(school, contest):
    pupil = contest.start().pupil("P1").press("Start")
    school.wait(28_000)
    revision = contest.state.contest.revision
    response = poll(pupil)
    assert (response.text, response.headers["X-Ms-Left"]) == ("4:32", "272000")
    assert "Set-Cookie" not in response.headers
    assert contest.state.contest.revision == revision


def test_a_poll_never_replaces_a_grid_in_use(school, contest):
    pupil = contest.start().pupil("P1").press("Start")
    school.call(enrolment.join, contest.id, "Latecomer", school.now)
    contest.pupil("P1").press("Check")
    response = poll(pupil)
    assert response.headers["HX-Retarget"] == "#bar"
    assert "still empty" in response.text
    assert "board" not in response.text


def test_a_poll_brings_the_table_when_the_round_closes(contest):
    pupil = contest.start().pupil("P1").press("Start")
    contest.wait_for_close()
    response = poll(pupil)
    assert response.headers["HX-Retarget"] == "#live"
    assert "Opponents’ <br>points" in response.text and "Buchholz" not in response.text


def test_the_page_is_right_while_the_worker_is_late(school, contest):
    pupil = contest.start().pupil("P1").press("Start")
    school.wait(400_000, worker=False)
    assert "Time is up" in pupil.reload().text


def test_a_poll_of_a_deleted_contest_moves_the_whole_page(school, contest):
    pupil = contest.pupil("P1")
    school.teacher().post(contest.url + "/delete")
    response = poll(pupil)
    assert (response.status_code, response.headers["HX-Redirect"]) == (401, "/")


def test_a_long_table_shows_the_top_and_the_pupils_neighbours(school):
    contest = school.contest(players=60).start()
    contest.wait_for_close()
    school.call(publishing.set_table_whole, contest.id, True, school.now)
    state = contest.state
    name = state.players[state.table[30].player].name
    pupil = contest.pupil(name)
    assert len(pupil.page.select("#table tbody th")) == 10 + 7
    assert len(pupil.follow("See the whole table").page.select("tbody th")) == 50
    assert len(pupil.follow("Next").page.select("tbody th")) == 10
    assert len(pupil.press("Search", q="p59").page.select("tbody th")) == 1


def test_the_first_load_is_light(contest):
    pupil = contest.start().pupil("P1").press("Start")
    urls = set(re.findall(r'"(/static/[^"]+)"', pupil.response.text))
    responses = {url: pupil.client.get(url, headers={"Accept-Encoding": "gzip"}) for url in urls}
    sizes = {url: len(response.data) for url, response in responses.items()}
    assert len(sizes) == 4
    assert 0 < sum(size for url, size in sizes.items() if "site.js" in url) <= 10_000
    assert sum(sizes.values()) + len(gzip.compress(pupil.response.data)) <= 40_000
    for url, response in responses.items():
        assert gzip.decompress(response.data) == pupil.client.get(url).data
        assert list(response.vary) == ["Accept-Encoding"]  # so a new cookie fetches none again


def test_while_nobody_has_points_the_table_puts_nobody_above_a_pupil(school):
    contest = school.contest(players=4, rounds=2).start()
    contest.wait_for_close()
    for name in ("P1", "P2", "P3", "P4"):
        assert len(contest.pupil(name).page.select("#table tbody tr")) == 1
