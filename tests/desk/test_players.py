import pytest

from puzzleswiss.services.codes import spaced
from tests.browser import form_fields


@pytest.fixture
def teacher(school):
    return school.teacher()


def join(school, contest, name):
    return school.browser().open(f"/join/{contest.state.contest.code}").press("Join", name=name)


def press(teacher, contest, name, label):
    teacher.open(f"{contest.url}/players")
    # By the name's own cell, since a random code can contain a name like "P3".
    [cell] = [each for each in teacher.page.select("tbody th bdi") if each.text == name]
    return teacher.press(label, within=cell.find_parent("tr"))


def page_of(teacher, contest, name):
    return teacher.open(f"{contest.url}/players/{contest.player(name).id}")


def remove(teacher, contest, name):
    return page_of(teacher, contest, name).follow("Remove").press("Remove")


def points(contest):
    return {name: points for _, name, points, _ in contest.table()}


@pytest.mark.parametrize("naming", ["initial", "nickname"])
def test_real_names_stay_with_the_teacher(school, teacher, naming):
    contest = school.contest(naming=naming)
    names = ["Ada Lovelace", "Ada Lovelace", "Ada Laurent"]
    pupils = [join(school, contest, name) for name in names]
    assert len({player.shown_name for player in contest.state.players.values()}) == 3
    contest.start().play_round({"Ada Laurent": 5})
    for pupil in pupils:
        for text in (pupil.reload().text, pupil.open("/play/table").text):
            assert pupil.status == 200 and "Lovelace" not in text and "Laurent" not in text
    row = teacher.open(f"{contest.url}/players").row("Ada Laurent").text
    player = contest.player("Ada Laurent")
    assert player.shown_name in row and spaced(player.code) in row


def test_pressing_join_twice_makes_one_player(school):
    contest = school.contest(naming="nickname")
    pupil = school.browser().open(f"/join/{contest.state.contest.code}")
    path, form = pupil.path, form_fields(pupil.page.main.form) | {"name": "Ada"}
    cookie = pupil.client.get_cookie("puzzleswiss").value
    for _ in range(2):
        pupil.client.set_cookie("puzzleswiss", cookie)  # the first answer never arrived
        assert "You are in" in pupil.post(path, **form).text
    assert len(contest.state.players) == 1


def test_a_rude_name_is_renamed(school, teacher):
    contest = school.contest(players=1)
    pupil = join(school, contest, "Stinky")
    assert (
        "p1 is already taken"
        in page_of(teacher, contest, "Stinky").press("Save changes", name="p1").text
    )
    teacher.press("Save changes", name="Sam")
    assert "You are in, Sam" in pupil.reload().text and "Stinky" not in pupil.text


def test_a_removed_name_vanishes_and_the_results_stay_right(school, teacher):
    contest = school.contest(players=3)
    stinky = join(school, contest, "Stinky")
    contest.start().play_round({"Stinky": 5, "P1": 6, "P2": 7, "P3": 8})
    before = contest.table()
    remove(teacher, contest, "Stinky")
    assert contest.table() == before
    for name in ("P1", "P2", "P3"):
        pupil = contest.pupil(name)
        assert "Stinky" not in pupil.text + pupil.open("/play/table").text
    assert "You are not in this contest" in stinky.reload().text
    contest.play_round({})
    assert contest.player("Stinky").id not in contest.state.latest.seats
    press(teacher, contest, "Stinky", "Readmit")
    player = contest.player("Stinky")
    assert (player.status, player.shown_name) == ("playing", "Stinky")


def test_a_removed_player_cannot_wipe_the_removal_by_leaving(school, teacher):
    contest = school.contest()
    stinky = join(school, contest, "Stinky")
    remove(teacher, contest, "Stinky")
    stinky.post("/unregister")
    assert "You are not in this contest" in contest.pupil("Stinky").text


def test_a_readmitted_player_has_their_nickname_back(school, teacher):
    contest = school.contest(players=2, naming="nickname")
    nickname = contest.player("P2").shown_name
    remove(teacher, contest, "P2")
    press(teacher, contest, "P2", "Readmit")
    assert contest.player("P2").shown_name == nickname


def test_a_latecomer_plays_from_the_next_round_with_nothing_for_those_missed(school, teacher):
    contest = school.contest(players=3).start()
    join(school, contest, "Late")
    admit = f"{contest.url}/players/{contest.player('Late').id}/admit"
    for _ in range(2):
        assert teacher.post(admit, back="live").path == contest.url
    assert contest.player("Late").id not in contest.state.latest.seats
    contest.play_round({"P1": 5})
    assert points(contest)["Late"] == 0
    contest.play_round({"Late": 5})
    assert points(contest)["Late"] == 2


def test_letting_in_during_a_break_pairs_the_coming_round_again(school, teacher):
    contest = school.contest(players=3).start()
    contest.wait_for_close()
    teacher.open(f"{contest.url}/players").press("Add", name="Ivy")
    assert spaced(contest.player("Ivy").code) in teacher.page.select_one(".note.good").text
    assert len(contest.state.latest.pairs) == 2 and contest.state.latest.bye is None
    assert teacher.press("Add", name="Ivy").status == 422


def test_withdrawing_and_returning_gains_nothing(school, teacher):
    contest = school.contest(players=4).start()
    pairs = contest.state.latest.pairs
    press(teacher, contest, "P1", "Withdraw")
    assert contest.state.latest.pairs == pairs
    contest.play_round({"P2": 5})
    assert contest.player("P1").id not in contest.state.latest.seats
    press(teacher, contest, "P1", "Bring back")
    contest.wait_for_close()
    pairs = contest.state.latest.pairs
    press(teacher, contest, "P1", "Withdraw")
    press(teacher, contest, "P1", "Bring back")
    assert contest.state.latest.pairs == pairs and len(pairs) == 2
    assert points(contest)["P1"] == 0


def test_a_contest_finishes_even_if_everyone_is_withdrawn(school, teacher):
    contest = school.contest(players=3).start()
    contest.wait_for_close()
    for name in ("P1", "P2", "P3"):
        press(teacher, contest, name, "Withdraw")
    school.wait(3_600_000)
    assert contest.state.contest.finished_at
    teacher.post(f"{contest.url}/players/{contest.player('P1').id}/admit")
    assert "This contest has finished" in teacher.text


def test_a_locked_lobby_takes_no_new_names_but_lets_players_back(school, teacher):
    contest = school.contest(players=1)
    teacher.open(f"{contest.url}/players").press("Lock the lobby")
    assert "closed to new players" in join(school, contest, "Ivy").text
    assert "You are in" in contest.pupil("P1").text
    assert teacher.post(f"{contest.url}/players/lock", locked=0, back="live").path == contest.url
    assert "You are in" in join(school, contest, "Ivy").text


def test_extra_time_applies_to_the_open_round_and_is_not_announced(school, teacher):
    contest = school.contest(players=2).start()
    assert page_of(teacher, contest, "P1").press("Save changes", time_percent="7").status == 422
    assert "50% more time" in teacher.press("Save changes", time_percent="150").text
    assert "more time" not in contest.pupil("P2").text
    contest.play_round({"P2": 280, "P1": 390})
    assert points(contest) == {"P1": 2, "P2": 1}


def test_a_players_lost_code_is_replaced(school, teacher):
    contest = school.contest(players=2)
    old_device, old_code = contest.pupil("P1"), contest.player("P1").code
    page_of(teacher, contest, "P1").follow("New code").press("Make a new code")
    assert "We do not know" in old_device.reload().press("Continue", code=old_code).text
    cards = teacher.open(f"{contest.url}/players").follow("Login cards").text
    assert spaced(contest.player("P1").code) in cards and "You are in" in contest.pupil("P1").text


def test_a_long_list_is_paged_and_an_action_keeps_the_search(school, teacher):
    contest = school.contest(players=52).start()
    assert len(teacher.open(f"{contest.url}/players").follow("Next").page.select("tbody tr")) == 2
    teacher.press("Search", q="p37").press("Withdraw")
    assert [row.th.text for row in teacher.page.select("tbody tr")] == ["P37"]
    assert contest.player("P37").status == "withdrawn"


def test_only_the_contests_own_teacher_handles_its_players(school):
    contest, other = school.contest(players=1), school.teacher("Other")
    own = school.contest(organiser="Other")
    ends = ("", "/admit", "/withdraw", "/return", "/remove", "/readmit", "/new-code")
    for url in (contest.url, own.url):
        player = f"{url}/players/{contest.player('P1').id}"
        assert {other.post(player + end).status for end in ends} == {404}
    assert {other.open(f"{contest.url}/players{end}").status for end in ("", "/cards")} == {404}
    assert other.post(f"{contest.url}/players/lock", locked=1).status == 404


def test_a_player_who_is_called_a_dash_is_not_taken_for_erased(school, teacher):
    contest = school.contest(players=2)
    join(school, contest, "—")
    remove(teacher, contest, "—")
    press(teacher, contest, "—", "Readmit")
    assert contest.player("—").status == "playing"
