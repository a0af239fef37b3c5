"""A school's teacher entering, checking in and swapping their pupils."""

import io

import pytest

from puzzleswiss.models.base import db, writing
from puzzleswiss.models.school_class import Pupil, SchoolClass
from puzzleswiss.services.contests import contests
from puzzleswiss.services.people import classes
from tests.class_lists import codes, import_class
from tests.finals.helpers import TestFinal, enter, seated_in


@pytest.fixture
def final(school):
    return TestFinal(school)


def names_in(final):
    return sorted(player.name for player in final.divisions[0].state.players.values())


def box(preview, index):
    return preview.page.select(".ticks input")[index]["name"]


def test_two_schools_may_have_the_same_name_and_neither_is_told(final):
    final.visitor("Oak", "Ada Smith", "Ben Booth")
    elm = final.visitor("Elm").follow("Enter pupils").press("Preview", text="Ada Smith\nCy Cole")
    assert "Already" not in elm.text
    assert "2 pupils are entered" in elm.press("Enter those ticked").text
    elm.follow("Cy Cole").press("Save", name="Ben Booth")
    assert names_in(final) == ["Ada Smith", "Ada Smith", "Ben Booth", "Ben Booth"]
    assert "(2)" not in elm.text + elm.follow("Login cards").text
    assert len({each.shown_name for each in final.divisions[0].state.players.values()}) == 4


def test_namesakes_are_both_entered_and_a_second_press_adds_nobody(final):
    oak = final.visitor("Oak").follow("Enter pupils").press("Preview", text="Mo Ali\nMo Ali")
    preview = oak.page
    oak.press("Enter those ticked").press("Enter those ticked", within=preview)
    assert names_in(final) == ["Mo Ali (1)", "Mo Ali (2)"]
    oak.follow("Enter pupils").press("Preview", text="Mo Ali\nMo Ali")
    assert oak.text.count("Already in Juniors") == 2


def test_a_file_as_excel_saves_it(final):
    file = io.BytesIO("Surname;First name\r\nMüller;Zoë\r\nDay;Al\r\n".encode("cp1252"))
    oak = final.visitor("Oak").follow("Enter pupils").press("Preview", file=(file, "team.csv"))
    oak.press("Enter those ticked", **{box(oak, 1): None})
    assert names_in(final) == ["Zoë Müller"]
    assert final.divisions[0].player("Zoë Müller").shown_name == "Zoë M."


@pytest.mark.parametrize(
    ("text", "message"),
    [(" ", "Paste the names"), ("1\n2", "No pupils"), ("Al Day\n" * 1001, "at most 1000")],
    ids=["empty", "numbers", "too long"],
)
def test_a_list_that_cannot_be_used_is_explained_and_kept(final, text, message):
    oak = final.visitor("Oak").follow("Enter pupils").press("Preview", text=text)
    assert message in oak.text and oak.page.textarea.text.strip() == text.strip()


def test_entering_from_a_class_of_ones_own(school, final):
    oak, elm = final.visitor("Oak"), final.visitor("Elm")
    teacher_id = school.organiser("Oak teacher")
    with school.app.app_context(), writing():
        class_ = SchoolClass(organiser_id=teacher_id, name="5B", created_at=0, used_at=0)
        db.session.add(class_)
        db.session.flush()
        class_id = class_.id
        classes.add_pupils(class_id, [Pupil(name=each) for each in "ABC"], 0)
    oak.follow("Enter pupils").press("Preview", class_id=class_id)
    oak.press("Enter those ticked", **{box(oak, 1): "on"})
    assert names_in(final) == ["B"]
    assert (
        "Nearly in"
        in school.browser().open("/").press("Continue", code=codes(school, class_id)["B"]).text
    )
    oak.follow("Enter pupils").press("Preview", class_id=class_id).press("Enter everyone")
    assert names_in(final) == ["A", "B", "C"]
    assert elm.follow("Enter pupils").press("Preview", class_id=class_id).status == 404


def test_a_class_brings_its_extra_time_and_pasted_names_stay_beside_it(school, final):
    oak = final.visitor("Oak")
    own = school.teacher("Oak teacher")
    class_id = import_class(own, "Ada Smith\nBen Booth")
    ada = own.row("Ada Smith").select("a")[-1]["href"]
    own.open(ada).press("Save changes", time_percent=150)
    oak.follow("Enter pupils").press("Preview", class_id=class_id, text="Cy Cole\nada smith")
    oak.press("Enter those ticked")
    assert names_in(final) == ["Ada Smith", "Cy Cole"]
    assert final.divisions[0].player("Ada Smith").time_percent == 150
    own.open(ada).press("Save changes", time_percent=200)
    assert final.divisions[0].player("Ada Smith").time_percent == 200


def test_checking_in_after_the_start_admits_from_the_next_round(school, final):
    oak = final.visitor("Oak", "Ada", "Ben", "Cy", "Di", check_in=True)
    oak.press("Check out", within=oak.row("Di"))
    juniors = final.start()
    assert "Nearly in" in juniors.pupil("Di").text
    assert "online" in oak.reload().row("Di").text and "not signed in" in oak.row("Ada").text
    oak.press("Check in", within=oak.row("Di")).press("Check out", within=oak.row("Ada"))
    assert seated_in(juniors) == {"Ada", "Ben", "Cy"}
    juniors.play_round({})
    assert seated_in(juniors) == {"Ben", "Cy", "Di"}
    assert "offline" in oak.reload().row("Di").text and "Withdrawn" in oak.row("Ada").text


def test_substitutes(school, final):
    oak = final.visitor("Oak", "Ada", "Ben", "Cy", check_in=True)
    old_code = final.divisions[0].player("Ada").code
    assert "already a Ben" in oak.follow("Ada").press("Enter the substitute", substitute="Ben").text
    path = oak.path
    oak.press("Enter the substitute", substitute="Di").post(path, substitute="Di")
    assert names_in(final) == ["Ben", "Cy", "Di"]
    assert school.browser().open("/").press("Continue", code=old_code).status == 422

    juniors = final.start()
    juniors.play_round({"Ben": 5})
    oak.follow("Ben").press("Enter the substitute", substitute="Ed")
    juniors.play_round({})
    assert seated_in(juniors) == {"Cy", "Di", "Ed"}
    assert juniors.table()[0][1:3] == ("Ben", 2)


def test_a_new_code_and_taking_a_pupil_off(final):
    oak = final.visitor("Oak", "Ada", "Ben")
    pupil = final.divisions[0].pupil("Ada")
    oak.follow("Ada").press("Make a new code").follow("Ben").press("Remove Ben")
    assert names_in(final) == ["Ada"] and pupil.reload().path == "/"
    assert final.divisions[0].player("Ada").code in oak.follow("Login cards").text.replace(" ", "")


def test_the_host_acts_for_a_school_and_keeps_their_place_in_a_long_list(final):
    final.invite("Oak")
    host = enter(final.host, *(f"Al {a}{b}x" for a in "BCDFGHJK" for b in "aeiouyrl"))
    assert len(host.page.select(".entrants li")) == 50
    host.follow("Next").press("Check in", within=host.row("Al Kyx"))
    assert "Page 2 of 2" in host.text and "1 of 64 checked in" in host.text
    assert len(host.press("Search", q="al k").page.select(".entrants li")) == 8


@pytest.mark.parametrize("button", ["Enter the substitute", "Save", "Check in", "Check out"])
def test_a_stale_page_is_told_that_its_pupil_is_gone(final, button):
    oak = final.visitor("Oak", "Ada", check_in=button == "Check out")
    home = oak.path
    if not button.startswith("Check"):
        oak.follow("Ada")
    path, stale = oak.path, oak.page
    oak.open(home).follow("Ada").press("Remove Ada")
    oak.path = path
    oak.press(button, stale, **({"substitute": "Ben"} if "substitute" in button else {}))
    assert oak.status == 200 and "no longer on the list" in oak.text
    assert names_in(final) == []


def test_after_the_finish_a_name_can_be_corrected_for_its_certificate(school, final):
    school.call(contests.edit, final.divisions[0].id, {"rounds": 2}, school.now)
    oak = final.visitor("Oak", "Adda", "Ben", check_in=True)
    home, stale = oak.path, oak.page
    final.start().play_round({"Adda": 5})
    assert "places once" in oak.follow("Results").follow("Certificates").text
    final.divisions[0].play_round({})
    assert "has finished" in oak.open(home).press("Check out", stale).text and oak.status == 200
    assert "substitute" not in oak.follow("Adda").text
    oak.press("Save", name="Ada").follow("Results").follow("Certificates")
    assert "Ada Oak First place" in oak.text and "places once" not in oak.text


def test_an_erased_pupil_has_no_row_and_no_card(final):
    oak = final.visitor("Oak", "Ada", "Ben", "Cy", check_in=True)
    juniors = final.start()
    ada = juniors.player("Ada").id
    final.host.open(f"{juniors.url}/players/{ada}").follow("Erase").press("Erase")
    assert "2 of 2 checked in" in oak.reload().text
    assert len(oak.follow("Login cards").page.select(".holder")) == 2
    assert oak.open(f"{final.urls['Oak']}/pupils/{ada}").status == 404
