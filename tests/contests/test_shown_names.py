"""What strangers, classmates and the teacher see of a name, and what is left after erasing it."""

import pytest
from sqlalchemy import update

from puzzleswiss.models.base import db, writing
from puzzleswiss.models.player import Player
from puzzleswiss.models.school_class import Pupil, SchoolClass
from puzzleswiss.rosters import read_roster
from puzzleswiss.rules.short_names import short_names
from puzzleswiss.services.contests import enrolment
from puzzleswiss.services.desk import controls, players
from puzzleswiss.services.people import classes
from tests.browser import words
from tests.class_lists import import_class
from tests.school import TestContest

NAMES = ["Ana Silva", "Ana Santos", "Bradshaw, Boris", "DUPONT Marie", "王小明", "김민준"]
SHORT = ["Ana Si.", "Ana Sa.", "Boris B.", "Marie D.", "小明", "민준"]


def contest_of(school, names, **settings):
    contest = school.contest(rounds=1, **settings)
    for name in names:
        school.call(enrolment.join, contest.id, name, school.now)
    return contest


def class_contest(school, teacher, *names):
    with school.app.app_context(), writing():
        made = SchoolClass(organiser_id=school.organiser(), name="5B", created_at=0, used_at=0)
        db.session.add(made)
        db.session.flush()
        classes.add_pupils(class_id := made.id, [Pupil(name=name) for name in names], school.now)
    teacher.open("/teacher/contests/new").press("Open the lobby", class_id=class_id, rounds=1)
    return TestContest(school, int(teacher.path.split("/")[-1]))


def shown(contest):
    return [player.shown_name for player in contest.state.players.values()]


def edit(teacher, contest, player, **fields):
    page = teacher.open(f"{contest.url}/players/{contest.player(player).id}")
    return page.press("Save changes", **fields)


def public_page(school, teacher, contest):
    teacher.open(f"{contest.url}/results").press("Show the whole table").press("Make a link")
    return school.browser().open(f"/results/{contest.state.contest.results_key}")


@pytest.mark.parametrize("naming", ["typed", "initial"])
def test_a_public_link_has_short_names_whatever_is_set_or_stored(school, naming):
    contest = contest_of(school, NAMES, naming=naming)
    with school.app.app_context(), writing():
        db.session.execute(update(Player).values(shown_name=Player.name))
    contest.start().play_round(dict.fromkeys(NAMES, 20))
    page = public_page(school, school.teacher(), contest)
    assert sorted(map(words, page.page.select("tbody th"))) == sorted(SHORT)
    for family in ("Silva", "Santos", "Bradshaw", "DUPONT", "王", "김"):
        assert family not in page.response.text
    assert "Nobody has that name" in page.open(f"{page.path}?q=Bradshaw").text


def test_a_class_has_short_names_and_a_mended_one_lasts(school):
    teacher = school.teacher()
    contest = class_contest(school, teacher, *NAMES, "Bartos Péter")
    assert shown(contest) == [*SHORT, "Bartos P."]
    assert "already taken" in edit(teacher, contest, "Bartos Péter", shown_name="ana si.").text
    refused = edit(teacher, contest, "Bartos Péter", name="Bartos Pál", shown_name="Pál Bartos")
    assert "Leave out the family name" in refused.text
    edit(teacher, contest, "Bartos Péter", shown_name="Péter B.")
    assert shown(contest)[-1] == "Péter B."
    assert shown(school.contest(class_id=contest.state.contest.class_id))[-1] == "Péter B."
    edit(teacher, contest, "Bartos Péter", shown_name="")
    edit(teacher, contest, "Ana Santos", name="Bea Santos")
    assert shown(contest) == ["Ana S.", "Bea S.", *SHORT[2:], "Bartos P."]


def test_choosing_a_class_later_shortens_the_names(school):
    teacher = school.teacher()
    class_id = class_contest(school, teacher, "Ada King").state.contest.class_id
    contest = contest_of(school, ["Ben Okri"])
    assert shown(contest) == ["Ben Okri"]
    teacher.open(f"{contest.url}/settings").press("Save changes", class_id=class_id)
    assert shown(contest) == ["Ben O.", "Ada K."]


def test_readmitting_an_absent_pupil_leaves_them_absent(school):
    teacher = school.teacher()
    contest = class_contest(school, teacher, "Ada King")
    teacher.open(f"{contest.url}/players").follow("Edit").follow("Remove")
    teacher.press("Remove").press("Readmit")
    assert "Ada K. Not here yet" in words(teacher.row("Ada King"))


def test_erasing_a_pupil_reaches_the_guest_that_they_were_and_spares_their_twin(school):
    teacher = school.teacher()
    contest = class_contest(school, teacher, "Ana Silva", "Bea Silva")
    stranger = contest_of(school, ["Ana"])
    contest.pupil("Bea Silva")
    school.call(players.add, contest.id, "ana", school.act())
    school.call(controls.announce, contest.id, "Ana Silva beat Bea Silva; go Ana!", school.act())
    contest.start().play_round({"ana": 20})
    teacher.open(f"/teacher/pupils/{contest.player('Ana Silva').pupil_id}/erase")
    assert [box.has_attr("checked") for box in teacher.page.select("[name=player]")] in (
        [True, False],
        [False, True],
    )
    teacher.press("Erase")
    assert contest.state.contest.announcement == "— beat Bea Silva; go —!"
    assert list(map(words, public_page(school, teacher, contest).page.select("tbody th"))) == [
        "—",
        "Bea S.",
    ]
    assert shown(stranger) == ["Ana"]


def test_the_search_finds_a_pupil_by_a_name_given_on_the_players_tab(school):
    teacher = school.teacher()
    contest = class_contest(school, teacher, "Alexander King")
    edit(teacher, contest, "Alexander King", name="Sacha Reyes", shown_name="Zoë")
    for query in ("reyes", "zoe", "king"):
        [row] = teacher.open(f"/teacher/privacy/find?q={query}").page.select("main th")
        assert words(row) == "Alexander King 5B"


@pytest.mark.parametrize(
    ("row", "shown"),
    [
        ("Nagy Péter,Nagy", "Péter N."),
        ("Jo Ann Lee,Lee", "Jo Ann L."),
        ("Lina Li,Li", "Lina L."),
    ],
)
def test_a_surname_column_beside_the_whole_name_says_what_to_shorten(row, shown):
    [pupil] = read_roster(f"Full name,Surname\n{row}".encode()).pupils
    assert short_names([(pupil.name, pupil.given, "")]) == [shown]


def public_names(page):
    return sorted(map(words, page.reload().page.select("tbody th")))


def test_the_teacher_sees_what_strangers_see_and_swaps_a_name_with_one_press(school):
    names = ["Ada", "Berg Tom", "Kim Lee", "Nagy Péter"]
    contest, teacher = contest_of(school, names), school.teacher()
    contest.start().play_round(dict.fromkeys(names, 20))
    page = public_page(school, teacher, contest)
    on_card = list(map(words, teacher.page.select(".name-order .name")))
    assert public_names(page) == on_card == ["Ada", "Berg T.", "K. L.", "Péter N."]

    second_device = school.teacher().open(teacher.path)
    for device in (teacher, second_device):
        device.press("Berg T.")
        assert public_names(page) == ["Ada", "K. L.", "Péter N.", "Tom B."]
    assert "Lee K." in teacher.press("K. L.").press("Kim L.").text


def test_a_class_is_swapped_with_one_press_and_stays_so(school):
    teacher = school.teacher()
    contest = class_contest(school, teacher, "Berg Tom", "Lind Eva")
    teacher.open(f"{contest.url}/results").press("Make a link").press("Swap them all")
    later = school.contest(class_id=contest.state.contest.class_id).state.public
    assert [player.name for player in later.players.values()] == ["Tom B.", "Eva L."]
    teacher.press("Swap them all")
    assert shown(contest) == ["Berg T.", "Lind E."]


def test_swapping_all_spares_what_a_comma_has_settled(school):
    teacher = school.teacher()
    contest = school.contest(class_id=import_class(teacher, "Berg Tom\nLind, Eva\nRoy Mia"))
    teacher.open(f"{contest.url}/results").press("Make a link")
    for others in (["Mia R.", "Tom B."], ["Berg T.", "Roy M."], ["Mia R.", "Tom B."]):
        teacher.press("Swap them all")
        assert sorted(shown(contest)) == sorted(["Eva L.", *others])


@pytest.mark.parametrize(
    ("text", "public"),
    [
        ("Nagy;Péter\nTóth;Eva", ["Péter N.", "Eva T."]),
        ("Surname;First name\nBerg;Tom\nLind;Eva", ["Tom B.", "Eva L."]),
        ("BERG Tom\nLIND Eva", ["Tom B.", "Eva L."]),
        ("First name\nTom\nEva", ["Tom", "Eva"]),
    ],
)
def test_only_what_a_list_shows_counts_as_known(text, public):
    people = [(each.name, each.sure_given, "") for each in read_roster(text.encode()).pupils]
    assert short_names(people) == public
