"""The host's side of a final, and what each role may see."""

import csv
import io
from urllib.parse import urlsplit

import pytest

from puzzleswiss.services.attempts import play
from puzzleswiss.services.contests import contests, naming
from puzzleswiss.services.contests.changes import changing
from tests.browser import words
from tests.finals.helpers import TestFinal, enter, invitation_in, pairs_in, seated_in
from tests.school import PASSWORD

OAK = ("Ada Archer", "Ben Booth")
ELM = ("Cleo Carver", "Dev Dalal")


@pytest.fixture
def final(school):
    return TestFinal(school)


def cells(browser, selector):
    return [[words(cell) for cell in row.select("th, td")] for row in browser.page.select(selector)]


def downloaded(browser):
    return list(csv.reader(io.StringIO(browser.follow("CSV").response.data.decode("utf-8-sig"))))


def play_out(division, seconds):
    while division.state.contest.finished_at is None:
        division.play_round(seconds)


def test_a_whole_final(school):
    final = TestFinal(school, ("Juniors", "Seniors"))
    juniors, seniors = final.divisions
    oak, elm = final.visitor("Oak", *OAK, "Absent Abbot"), final.visitor("Elm", *ELM)
    enter(oak, "Eve Ennis", division=seniors.id)
    enter(elm, "Finn Frost", division=seniors.id).press("Check in everyone")
    for name in OAK:
        juniors.pupil(name)
    seniors.pupil("Eve Ennis")
    assert "3 of 4 checked in" in oak.reload().press("Check in those signed in").text
    final.host.open(f"{final.url}/setup").press("Save", counted="2", apart="on")
    assert cells(final.host.follow("Live"), ".overview tbody tr") == [
        ["Everyone", "5 / 4 / 2 !", "2 / 2 / 1 !", ""],
        ["Elm", "2 / 2 / 0 !", "1 / 1 / 0 !", "Manage"],
        ["Oak", "3 / 2 / 2", "1 / 1 / 1", "Manage"],
    ]

    final.start()
    assert juniors.state.contest.started_at == seniors.state.contest.started_at
    assert seated_in(juniors) == {*OAK, *ELM}
    assert all(len(pair & set(OAK)) == 1 for pair in pairs_in(juniors))
    school.call(play.start, seniors.turn("Finn Frost"))
    school.call(play.check, seniors.turn("Finn Frost"), seniors.answer("Finn Frost"))
    play_out(juniors, {"Ada Archer": 10, "Cleo Carver": 20, "Ben Booth": 30})

    assert cells(final.host.follow("Results"), ".school-table tbody tr") == [
        ["1", "Oak", "10", "22", "10", "0"],
        ["2", "Elm", "7", "25", "5", "2"],
        ["1", "Oak", "10", "20", "6 + 4"],
        ["2", "Elm", "5", "25", "5 + 0"],
        ["1", "Elm", "2", "0", "2"],
        ["–", "Oak", "0", "2", "0"],
    ]
    assert [row[0] for row in downloaded(final.host)] == ["School", *["Elm"] * 3, *["Oak"] * 3]
    rows = downloaded(oak.follow("Results"))
    assert [row[:5] for row in rows[1:]] == [
        ["Oak", "Juniors", "1", "Ada Archer", "6"],
        ["Oak", "Juniors", "3", "Ben Booth", "4"],
        ["Oak", "Seniors", "", "Eve Ennis", "0"],
    ]
    assert "Cleo C." in rows[1] and "Carver" not in str(rows)
    oak.open(f"{final.urls['Oak']}/results").follow("Certificates")
    assert [words(name) for name in oak.page.select(".certificate h2")] == [*OAK, "Eve Ennis"]

    final.host.open(f"{final.url}/setup").follow("Delete the final").press("Delete the final")
    assert final.host.open(juniors.url).status == oak.reload().status == 404


def test_a_visiting_teacher_reaches_only_their_own_school(school, final):
    oak = final.visitor("Oak", *OAK, check_in=True)
    final.visitor("Elm", *ELM, check_in=True)
    juniors = final.start()
    juniors.play_round({"Cleo Carver": 5})
    cleo, stranger = juniors.player("Cleo Carver"), school.browser()
    own, other = (int(final.urls[name].rpartition("/")[2]) for name in ("Oak", "Elm"))
    values = {"final_id": final.id, "player_id": cleo.id, "kind": "csv"}
    paths = school.app.url_map.bind("localhost")
    rules = [
        rule
        for rule in school.app.url_map.iter_rules()
        if rule.arguments & {"final_id", "school_id"}
    ]
    assert len(rules) > 25
    for rule in rules:
        is_forbidden = "final_id" in rule.arguments or rule.endpoint.startswith("school_hosting")
        for school_id in (own, other):
            known = values | {"school_id": school_id}
            path = paths.build(rule.endpoint, {name: known[name] for name in rule.arguments})
            oak.open(path) if "GET" in rule.methods else oak.post(path, who=cleo.id)
            assert oak.status == 404 or not (is_forbidden or school_id == other), path
            shown = oak.response.text
            assert "Carver" not in shown and cleo.code not in shown.replace(" ", ""), path
        stranger.open(path) if "GET" in rule.methods else stranger.post(path)
        assert stranger.path.startswith("/sign-in"), path
    oak.post(f"{final.urls['Oak']}/pupils/{cleo.id}", take_off="1")
    assert juniors.player("Cleo Carver") == cleo
    assert oak.open(juniors.url).status == 404


def test_nobody_joins_a_division_by_typing_a_name(school, final):
    [juniors] = final.divisions
    school.browser().post(f"/join/{juniors.state.contest.code}", name="Gatecrasher")
    assert not juniors.state.players


def test_an_invitation_makes_one_account_once(school, final):
    link = final.invite("Oak")
    teacher = school.browser().open(link).press("Make my account", name="host", password=PASSWORD)
    assert "That name is taken" in teacher.text
    assert (
        teacher.press("Make my account", name="Oona", password=PASSWORD).path == final.urls["Oak"]
    )
    assert "County cup Oak" in teacher.follow("Finals").text
    assert school.browser().open(link).status == 404


def test_a_new_link_ends_the_old_one_and_hands_the_school_over(school, final):
    first = final.visitor("Oak")
    unused = invitation_in(final.manage("Oak").press("New invitation link"))
    link = invitation_in(final.host.press("New invitation link"))
    assert school.browser().open(unused).status == 404
    school.organiser("Second")
    second = school.browser().open(link).follow("I already have an account")
    second.press("Sign in", name="Second", password=PASSWORD).press("Accept")
    assert (second.path, first.reload().status) == (final.urls["Oak"], 404)


def test_an_invitation_runs_out(school, final):
    link = final.invite("Oak")
    school.sleep(30 * 86_400_000)
    assert school.browser().open(link).status == 404


def test_only_the_owners_invitations_make_accounts(school):
    school.organiser("Owner")
    link = TestFinal(school).invite("Oak")
    assert "needs an account first" in school.browser().open(link).text
    assert school.browser().post(link, name="New", password=PASSWORD).status == 404
    assert "Enter your pupils" in school.teacher("Owner").open(link).press("Accept").text


def test_the_host_starts_pauses_and_announces_everywhere(school):
    final = TestFinal(school, ("Juniors", "Seniors", "Empty"))
    oak = final.visitor("Oak", *OAK)
    enter(oak, *ELM, division=final.divisions[1].id).press("Check in everyone")
    final.start()
    assert "Empty did not start" in final.host.text

    def paused():
        return [each.state.timeline.is_paused(school.now) for each in final.divisions]

    final.host.press("Pause all").press("Send", text="Stay <b>seated</b>")
    school.wait(1000)
    assert paused() == [True, True, False]
    assert "Stay <b>seated</b>" in oak.reload().text
    assert "Stay <b>seated</b>" in final.divisions[1].pupil("Dev Dalal").text
    final.host.press("Resume all").press("Take the announcement down")
    assert not any(paused()) and "seated" not in oak.reload().text
    assert "too long" in final.host.press("Send", text="x" * 201).text


def test_hidden_tables_and_the_public_page(school, final):
    oak = final.visitor("Oak", *OAK, check_in=True)
    juniors = final.start()
    with school.app.app_context(), changing(juniors.id, school.now) as contest:
        contest.naming = "typed"
        naming.start_afresh(contest)
    final.host.press("Hide all tables")
    play_out(juniors, {"Ben Booth": 5})
    final.host.follow("Results").press("Make a link")
    link = urlsplit(words(final.host.page.select_one("#public-link"))).path
    assert final.host.page.select(".school-table")

    public = school.browser()
    assert not public.open(link).page.select("table")
    assert "secret" in public.follow("Juniors").text and "Ben" not in public.text
    assert [row[:2] for row in cells(oak.follow("Results"), "tbody tr")] == [["?", n] for n in OAK]
    for path in ("results.csv", "certificates"):
        assert oak.open(f"{final.urls['Oak']}/{path}").status == 409

    final.host.follow("Live").press("Show all tables")
    assert cells(public.open(link), "tbody tr") == [["1", "Oak", "2", "2", "2 + 0"]]
    assert "Ben B." in public.follow("Juniors").text and "Booth" not in public.response.text
    assert len(public.page.select("tbody th")) == 1
    assert not any(name.split()[0] in public.text for name in OAK if name != "Ben Booth")
    assert not public.open(f"{public.path}?q=Booth").page.select("tbody tr")
    assert public.open(f"{link}/{school.contest(2).id}").status == 404
    final.host.follow("Results").press("Withdraw the link")
    assert public.open(link).status == 404


@pytest.mark.parametrize(
    ("button", "typed", "message"),
    [
        ("Add a division", {"division": " JUNIORS "}, "That name is taken"),
        ("Add a division", {"division": ""}, "Please type a name"),
        ("Invite a school", {"school": "x" * 61}, "too long"),
        ("Save", {"counted": "0"}, "whole number from 1 to 100"),
    ],
)
def test_bad_settings_are_explained(final, button, typed, message):
    final.host.press(button, **typed)
    assert final.host.status == 422 and message in words(final.host.page.select_one(".problem"))


def test_a_school_is_deleted_only_before_it_plays(final):
    final.visitor("Oak", *OAK, check_in=True)
    final.visitor("Elm", *ELM, check_in=True)
    final.manage("Elm").follow("Delete the school").press("Delete the school")
    assert seated_in(final.start()) == set(OAK)
    assert "Delete the school" not in final.manage("Oak").text
    final.host.open(f"{final.urls['Oak']}/delete").press("Delete the school")
    assert "Withdraw the school instead" in final.host.text and final.host.status == 200
    assert "playing it right now" in final.host.open(f"{final.url}/delete").text


@pytest.mark.parametrize("rule", ["closest", "dutch"])
def test_either_rule_keeps_schoolmates_apart(school, rule):
    final = TestFinal(school)
    school.call(contests.edit, final.divisions[0].id, {"pairing_rule": rule}, school.now)
    final.host.open(f"{final.url}/setup").press("Save", apart="on")
    for name in "AB":
        final.visitor(name, *(f"{name}{letter} Lee" for letter in "aeiouy"), check_in=True)
    assert all({name[0] for name in pair} == {"A", "B"} for pair in pairs_in(final.start()))
