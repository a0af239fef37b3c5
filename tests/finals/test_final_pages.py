"""What a final's pages say is so."""

from puzzleswiss.services.contests import contests
from puzzleswiss.services.desk import players
from tests.browser import words
from tests.finals.helpers import TestFinal, invitation_in
from tests.results import NAMES, add_class


def test_an_invitation_survives_a_second_press_a_reload_and_a_stale_page(school):
    final = TestFinal(school)
    host, setup = final.host, final.host.page
    links = {invitation_in(host.press("Invite a school", setup, school="Oak")) for _ in range(2)}
    links |= {invitation_in(host.reload()), invitation_in(host.follow("Oak"))}
    [first], stale = links, host.page

    second = invitation_in(host.press("New invitation link"))
    school.runtime.redis.flushall()
    assert invitation_in(host.reload()) == second
    assert invitation_in(host.press("New invitation link", stale)) == second
    assert [school.browser().open(link).status for link in (first, second)] == [404, 200]
    assert "replaced" in school.browser().open(first).text
    school.teacher("Visitor").open(second).press("Accept")
    assert host.reload().page.select("#invitation") == []


def test_a_new_code_stops_the_class_card_in_this_final_only(school):
    class_id, _ = add_class(school)
    lesson, final = school.contest(class_id=class_id), TestFinal(school)
    teacher = school.teacher().open(final.invite("Oak")).press("Accept")
    teacher.follow("Enter pupils").press("Preview", class_id=class_id).press("Enter everyone")
    card = f"/card/{lesson.player(NAMES[0]).code}"
    assert "Juniors" in school.browser().open(card).press(f"I am {NAMES[0]}").text
    teacher.follow(NAMES[0]).press("Make a new code")
    pupil = school.browser().open(card).press(f"I am {NAMES[0]}").follow("My page")
    assert [each["value"] for each in pupil.page.select("[name=contest]")] == [str(lesson.id)]
    assert final.divisions[0].pupil(NAMES[0]).path == "/play"


def test_a_division_offers_no_way_in_that_it_refuses(school):
    contest = TestFinal(school).divisions[0].state.contest
    wall = school.browser().open(f"/projector/{contest.projector_key}").text
    assert "on your card" in wall and "No card?" not in wall
    assert "I have no card" not in school.browser().open(f"/join/{contest.code}").text


def test_a_schools_teacher_finds_the_final_on_their_home_page(school):
    final = TestFinal(school)
    teacher = final.visitor("Oak").open("/teacher")
    assert teacher.follow("County cup").path == final.urls["Oak"]


def test_results_and_certificates_name_the_school_as_it_is_now_called(school):
    final = TestFinal(school)
    final.visitor("Oak", "Ada", check_in=True)
    final.visitor("Elm", "Bo", check_in=True)
    juniors = final.start()
    juniors.play_round({"Ada": 5})
    assert "Oak" in final.host.open(f"{juniors.url}/results").text
    final.manage("Oak").press("Save", school="Oakwood")
    for page in ("results", "results/print"):
        assert "Ada Oakwood" in words(final.host.open(f"{juniors.url}/{page}").page.table)
    assert "Ada Oakwood" in final.host.open(f"{juniors.url}/certificates?for=everyone").text
    assert "1,Ada,Oakwood,2" in final.host.open(f"{juniors.url}/results.csv").response.text
    public = final.host.open(f"{final.url}/results").press("Make a link").page
    final.host.open(public.select_one("#public-link")["href"])
    assert "Ada Oakwood" in final.host.follow("Juniors").text


def test_a_stale_settings_page_saves_only_what_it_changed(school):
    host = TestFinal(school).host
    stale = host.page
    refused = host.press("Add a division", division="").page
    assert refused.select_one("[name=name]")["value"] == "County cup"
    host.press("Save", apart="y", counted="3").press("Save", refused, name="Cup")
    host.press("Save", stale)
    assert host.page.select_one("[name=apart]").has_attr("checked")
    values = [host.page.find(attrs={"name": each})["value"] for each in ("name", "counted")]
    assert values == ["Cup", "3"]


def test_a_renamed_pupil_is_not_entered_twice(school):
    (class_id, pupils), final = add_class(school), TestFinal(school)
    teacher = school.teacher().open(final.invite("Oak")).press("Accept")
    own_page = teacher.path
    for name in ("Zoe King", "Zoey King"):
        teacher.open(own_page).follow("Enter pupils").press("Preview", class_id=class_id)
        teacher.press("Enter everyone")
        teacher.open(f"/teacher/classes/pupils/{pupils[NAMES[0]]}").press("Save changes", name=name)
    names = [player.name for player in final.divisions[0].state.players.values()]
    assert sorted(names) == sorted(["Zoey King", *NAMES[1:]])


def test_no_setting_shows_full_names_to_other_schools(school):
    final = TestFinal(school)
    final.visitor("Oak", "Ada Archer")
    [juniors] = final.divisions
    offered = final.host.open(f"{juniors.url}/settings").page.select("#naming option")
    assert [each["value"] for each in offered] == ["initial", "nickname"]
    for naming in ("", "typed"):
        school.call(contests.edit, juniors.id, {"naming": naming}, school.now)
        assert juniors.player("Ada Archer").shown_name == "Ada A."


def test_a_set_start_is_told_in_each_teachers_own_time_zone(school):
    final = TestFinal(school)
    oak, [juniors] = final.visitor("Oak", "Ada", check_in=True), final.divisions
    oak.client.set_cookie("time_zone", "America/New_York")
    # New York is on summer time by then, and Berlin is not.
    typed = {"starts": "2027-03-20 15:00", "time_zone": "Europe/Berlin"}
    lobby = final.host.open(f"{juniors.url}/settings").press("Save changes", **typed)
    assert not lobby.page.select(".countdown")
    assert juniors.pupil("Ada").page.select_one("#countdown").has_attr("hidden")
    assert "Mar 20, 2027, 10:00 AM (America/New_York)" in oak.reload().text
    assert "Starts by itself" in final.host.open(final.url).text

    school.call(contests.edit, juniors.id, {"starts_at": school.now + 1000}, school.now)
    school.wait(1000)
    assert "Juniors · It did not start" in final.host.reload().text


def test_the_home_page_names_a_divisions_final_and_does_not_call_it_open(school):
    host = TestFinal(school).host.open("/teacher")
    assert "Juniors County cup" in words(host.row("Juniors")) and "Open to join" not in host.text


def test_deleting_a_division_leads_back_to_its_final(school):
    final = TestFinal(school)
    final.host.follow("Settings").follow("Delete this contest").press("Delete it")
    assert final.host.path == f"{final.url}/setup" and "Juniors" not in final.host.text


def test_the_hosts_spreadsheet_has_a_player_without_a_school(school):
    final = TestFinal(school)
    final.visitor("Oak", "Ada Archer", check_in=True)
    school.call(players.add, final.divisions[0].id, "Ben Baker", school.act())
    lines = final.host.open(f"{final.url}/results.csv").response.text.splitlines()
    assert lines[1:] == ["Oak,Juniors,,Ada Archer,0,0,0", ",Juniors,,Ben Baker,0,0,0"]
