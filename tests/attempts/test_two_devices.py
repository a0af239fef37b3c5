"""Two devices, reloads, and requests that are lost, late or doubled, mixed by a seed."""

from random import Random

import pytest

from puzzleswiss.genres.plan import PuzzlePlan
from tests.browser import form_fields
from tests.seats import progress_of_round

NOTES = ("p1d1", "p1d2", "x3")


class Device:
    """Sends what the page's script would. ``unsent`` maps a name to its value and its time."""

    def __init__(self, contest):
        self.school, self.browser, self.unsent = contest.school, contest.pupil("P1"), {}
        self.load()

    def load(self):
        self.fields = form_fields(self.browser.reload().page.select_one("#grid"))
        self.slots = [name for name in self.fields if name[1:].isdigit()][:4]

    def edit(self, name, value):
        self.unsent[name] = value, self.school.now
        return self.unsent[name]

    def request(self):
        hidden = {name: self.fields[name] for name in ("csrf_token", "round", "player")}
        values = {name: value for name, (value, _) in self.unsent.items()}
        notes = ",".join(name[1:] for name in values if name[0] == "n" and values[name])
        times = ",".join(f"{name}:{at}" for name, (_, at) in self.unsent.items())
        return self, dict(self.unsent), hidden | values | {"notes": notes, "edits": times}

    def acknowledge(self, sent):
        self.unsent = {name: edit for name, edit in self.unsent.items() if sent.get(name) != edit}


def value_in(work, name):
    if name[0] == "n":
        return "on" if name[1:] in work["notes"].split(",") else ""
    return work["entries"][int(name[1:]) :][:1].strip(".")


@pytest.mark.parametrize("seed", range(3))
def test_no_acknowledged_edit_is_lost_to_an_older_one(school, seed):
    rng, contest = Random(seed), school.contest(players=2).start()
    contest.pupil("P1").press("Start")
    devices, under_way, made, received = [Device(contest), Device(contest)], [], {}, {}

    def deliver(device, sent, form, is_answered=True):
        work = device.browser.client.post("/play/save", data=form).json
        for name, edit in sent.items():
            received[name] = max(edit, received.get(name, edit), key=lambda edit: edit[1])
        assert {name: value_in(work, name) for name in received} == {
            name: value for name, (value, _) in received.items()
        }
        if is_answered:
            device.acknowledge(sent)
        return work

    for _ in range(150):
        school.wait(rng.randrange(1, 20), worker=False)
        device, dice = rng.choice(devices), rng.random()
        if dice < 0.3:
            name = rng.choice(device.slots)
            made[name] = device.edit(name, rng.choice(["", *"1234"]))
        elif dice < 0.4:
            name = "n" + rng.choice(NOTES)
            made[name] = device.edit(name, rng.choice(["", "on"]))
        elif dice < 0.65:
            under_way += [device.request()] * rng.choice([0, 1, 1, 2])
        elif dice < 0.7:
            device.load()
        elif under_way:
            deliver(*under_way.pop(rng.randrange(len(under_way))), rng.random() < 0.7)

    for request in [device.request() for device in devices] + under_way:
        deliver(*request)
    first, second = (deliver(*device.request()) for device in devices)
    assert first == second
    assert received == made


@pytest.fixture
def contest(school):
    return school.contest(players=2).start()


def stored(contest, name="P1"):
    found = contest.school.call(progress_of_round, contest.state.latest.id)
    return found[contest.player(name).id].entries.replace(".", "")


def cells(browser):
    return [cell["name"] for cell in browser.page.select("#grid .board input[name^=c]")]


def test_a_stale_page_without_script_adds_its_entries_but_overwrites_none(school, contest):
    stale = contest.pupil("P1").press("Start")
    a, b, c = cells(stale)[:3]
    school.wait(1000)
    contest.pupil("P1").press("Save", **{a: "1", b: "1"})
    stale.press("Save", **{b: "2", c: "2"})
    assert stored(contest) == "112"


def test_clear_spares_what_its_page_never_showed(school, contest):
    stale = contest.pupil("P1").press("Start")
    a, b = cells(stale)[:2]
    stale.press("Save", **{a: "1"})
    contest.pupil("P1").press("Save", **{b: "2"})
    stale.press("Clear")
    assert stored(contest) == "2"


@pytest.mark.parametrize("button", ["clear", "undo"])
def test_a_second_press_does_not_spoil_undo(contest, button):
    pupil = contest.pupil("P1").press("Start")
    a, b = cells(pupil)[:2]
    pupil.press("Save", **{a: "1"}).press("Save", **{b: "2"})
    form = form_fields(pupil.page.select_one("#grid")) | {button: "1"}
    for _ in range(2):
        pupil.client.post("/play/check", data=form)
    assert stored(contest) == ("" if button == "clear" else "1")
    pupil.reload().press("Undo")
    assert stored(contest) == "12"


def test_a_board_that_is_right_on_its_page_counts(school, contest):
    pupil, answer = contest.pupil("P1").press("Start"), contest.answer("P1")
    cell = cells(pupil)[0]
    school.wait(1000)
    contest.pupil("P1").press("Save", **{cell: "1" if answer[cell] != "1" else "2"})
    assert "Your answer counted" in pupil.press("Check", **answer).text


def test_a_page_left_open_does_not_write_into_the_next_pupils_grid(contest):
    device = contest.pupil("P1").press("Start")
    left_open = form_fields(device.page.select_one("#grid")) | contest.answer("P1")
    device.open("/").press("Continue", code=contest.player("P2").code).press("Start")
    assert device.client.post("/play/save", data=left_open).status_code == 404
    device.client.post("/play/check", data=left_open)
    assert stored(contest, "P2") == ""


def test_a_go_move_is_played_once_and_clear_can_be_undone(school):
    contest = school.contest(players=2, puzzle_plan=PuzzlePlan(("go",)).as_data()).start()
    pupil = contest.pupil("P1").press("Start")
    round_ = contest.state.latest
    move = round_.genre.solution(round_.puzzle_of(contest.player("P1").id)).split()[0]
    form = form_fields(pupil.page.select_one("#grid"))
    for _press in range(2):
        pupil.client.post("/play/check", data=form | {"move": move})
    assert "out of date" not in pupil.reload().text
    pupil.client.post("/play/check", data=form | {"move": "undo"})
    played = stored(contest)
    assert played.split()[0] == move
    assert "out of date" in pupil.reload().text
    pupil.press("Clear")
    assert stored(contest) == ""
    pupil.press("Bring my moves back")
    assert stored(contest) == played


def test_a_go_line_that_is_right_counts_though_another_device_took_it_back(school):
    contest = school.contest(players=2, puzzle_plan=PuzzlePlan(("go",)).as_data()).start()
    pupil, round_ = contest.pupil("P1").press("Start"), contest.state.latest
    for move in round_.genre.solution(round_.puzzle_of(contest.player("P1").id)).split()[::2]:
        pupil.press("Undo", move=move)
    contest.pupil("P1").press("Undo")
    assert "Your answer counted" in pupil.press("Check").text


def test_endless_notes_are_refused(contest):
    pupil = contest.pupil("P1").press("Start")
    edits = ",".join(f"n{number}:1" for number in range(300))
    form = form_fields(pupil.page.select_one("#grid")) | {"edits": edits}
    assert pupil.client.post("/play/save", data=form).status_code == 409
