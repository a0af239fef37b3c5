"""One card and one record: moving, archiving, merging, linking, and importing again."""

import pytest

from puzzleswiss.config import DAY_MS
from puzzleswiss.services.codes import spaced
from puzzleswiss.services.contests import cards
from puzzleswiss.services.people import classes, reports
from puzzleswiss.services.privacy import retention
from tests.attempts.test_practice import first_cell, practise
from tests.browser import form_fields, words
from tests.class_lists import FOUR, codes, import_class, preview
from tests.contests.test_transitions import together
from tests.people.test_classes import ADA, ALAN, Lesson, statuses
from tests.results import played, tables_holding

NAMES = FOUR.split("\n")


@pytest.fixture
def lesson(school):
    return Lesson(school)


def shown_id(teacher):
    return int(teacher.path.rpartition("/")[2])


def id_of(school, class_id, name):
    return next(p.id for p in school.call(classes.pupils_of, class_id) if p.name == name)


def league(school, class_id):
    def points():
        outings = reports.outings_of_class(classes.owned(owner, class_id))
        return {row.pupil.name: row.points for row in reports.league(class_id, outings)}

    owner = school.organiser()
    return school.call(points)


def move(lesson, name, **fields):
    pupil = id_of(lesson.school, lesson.id, name)
    lesson.teacher.open(lesson.url).follow("Move pupils").press(
        "Move pupils", pupil=pupil, **fields
    )
    return shown_id(lesson.teacher)


def merge(lesson, name, other_id):
    lesson.edit(name).follow("Merge two records").press("Continue", other=other_id)
    return lesson.teacher.press("Merge them")


def questions(teacher):
    """Each question's control and what it proposes."""
    return [
        (each["name"], words(each.select_one("[selected]") or each.option).partition(" ·")[0])
        for each in teacher.page.select(".same-pupil select")
    ]


def test_moving_up_keeps_cards_and_records_and_starts_a_new_league(school, lesson):
    played(school, NAMES, class_id=lesson.id, name="Last year")
    teacher = lesson.teacher.open(lesson.url).follow("Move up a year").press("Move up a year")
    new_id = shown_id(teacher)
    assert teacher.page.h1.bdi.text == "6B" and codes(school, new_id) == lesson.codes
    assert (league(school, lesson.id)[ADA], league(school, new_id)[ADA]) == (6, 0)
    report = f"/teacher/pupils/{id_of(school, new_id, ADA)}/report"
    assert "Last year" in teacher.open(report).text
    assert "5B" not in teacher.open("/teacher/contests/new").text
    assert "is archived" in teacher.post(f"{lesson.url}/move-up", class_name="6C").text
    assert import_class(teacher, "Tom Berg", "5B") != lesson.id
    assert "Rename this" in teacher.open(lesson.url).press("Take it out of the archive").text


def test_archiving_is_undone_and_keeps_a_contests_class(lesson):
    contest = lesson.contest()
    teacher = lesson.teacher.open(lesson.url).press("Archive this class")
    assert "5B" in words(teacher.open("/teacher/classes").page.details)
    assert teacher.open(f"{contest.url}/settings").press("Save changes", name="New").status == 200
    assert contest.state.contest.class_id == lesson.id
    teacher.open(lesson.url).press("Take it out of the archive")
    assert not teacher.open("/teacher/classes").page.select("main details")


def test_an_archived_class_expires_with_its_leavers_while_the_others_play_on(school, lesson):
    club_id = move(lesson, ADA, class_name="Club", stay="y")
    lesson.teacher.open(lesson.url).press("Archive this class")
    school.wait(401 * DAY_MS)
    school.contest(class_id=club_id)
    owner = school.organiser()
    keys = school.call(lambda: [kept.key for kept in retention.expired(owner, school.now)])
    assert school.call(retention.delete_now, owner, keys, school.now) == 1
    assert tables_holding(school, ALAN) == set()
    assert codes(school, club_id) == {ADA: lesson.codes[ADA]}


def test_a_moved_pupil_is_expected_in_the_new_classs_contests_only(school, lesson):
    other_id = import_class(lesson.teacher, "Tom Berg", "6C")
    old, new = lesson.contest(), school.contest(class_id=other_id)
    move(lesson, ADA, to=other_id)
    assert ADA not in statuses(old) and ADA not in codes(school, lesson.id)
    assert "You are in" in lesson.types(ADA).text and statuses(new)[ADA] == "playing"


def test_leaving_a_club_twice_leaves_the_class_alone(school, lesson):
    move(lesson, ADA, class_name="Club", stay="y")
    question = lesson.teacher.follow("Edit").follow("Delete from the class").path
    assert "stay in their other classes" in lesson.teacher.text
    lesson.teacher.press("Delete from the class")
    assert "Nothing was changed" in lesson.teacher.post(question).text
    assert codes(school, lesson.id) == lesson.codes


def test_nobody_is_moved_or_merged_into_another_teachers_class(school, lesson):
    theirs = import_class(school.teacher("Other"), "Tom Berg")
    ada, tom = id_of(school, lesson.id, ADA), id_of(school, theirs, "Tom Berg")
    assert lesson.teacher.post(f"{lesson.url}/move", pupil=ada, to=theirs).status == 422
    merging = f"/teacher/classes/pupils/{ada}/merge"
    assert lesson.teacher.post(merging, other=tom, sure=1).status == 422


def test_merging_keeps_both_cards_all_results_and_practice_under_way(school, lesson):
    club_id = import_class(lesson.teacher, "Countess\nB\nC\nD", "Club")
    played(school, ["Countess", "B", "C", "D"], class_id=club_id)
    spare = codes(school, club_id)["Countess"]
    practise(lesson.types(ADA), "1")
    device = school.browser().open("/").press("Continue", code=spare)
    practise(device, "3")
    assert "now one" in merge(lesson, ADA, id_of(school, club_id, "Countess")).text
    assert league(school, club_id)[ADA] == 6
    device.open("/practice/sudoku?size=4").press("Save")
    assert first_cell(device)["value"] == "3"
    assert "Hello, Ada" in device.open("/").press("Continue", code=spare).text

    lesson.edit(ADA).follow("New code").press("Make a new code")
    assert "do not know" in device.open("/").press("Continue", code=spare).text


@pytest.mark.parametrize("is_kept", [False, True])
@pytest.mark.parametrize("has_begun", [False, True])
def test_a_practice_page_that_is_open_during_a_merge_goes_on(school, lesson, is_kept, has_begun):
    page, other = (lesson.types(name).open("/practice/sudoku?size=4") for name in (ADA, ALAN))
    cell, drawn = first_cell(page)["name"], page.page.select_one("[data-attempt]")
    if has_begun:
        page.press("Save", **{cell: "3"})
    other.press("Another one").press("Save")
    kept, gone = (ADA, ALAN) if is_kept else (ALAN, ADA)
    merge(lesson, kept, id_of(school, lesson.id, gone))
    classmate = lesson.types("Grace Hopper")
    fields = {name: value for name, value in form_fields(drawn).items() if name != "csrf_token"}
    assert "somebody else’s" in classmate.post("/practice/check", **fields).text
    for digit in "21":
        school.sleep(1000)
        assert first_cell(page.press("Save", **{cell: digit}))["value"] == digit
    assert page.page.select_one("[data-attempt]")["data-attempt"] == drawn["data-attempt"]


def test_merging_a_double_in_one_class_leaves_one_entry_and_erasing_leaves_none(school, lesson):
    lesson.teacher.open(lesson.url).press("Add", name="Countess")
    contest, spare = lesson.contest(), codes(school, lesson.id)["Countess"]
    device = school.browser().open("/").press("Continue", code=spare)
    merge(lesson, ADA, id_of(school, lesson.id, "Countess"))
    assert len(statuses(contest)) == 4 and statuses(contest)[ADA] == "playing"
    assert "You are in, Ada" in device.reload().text
    assert lesson.teacher.follow("Export").response.json["pupil"]["other_codes"] == [spare]
    lesson.edit(ADA).follow("Erase").press("Erase")
    assert tables_holding(school, spare) == tables_holding(school, "Countess") == set()


@pytest.mark.both_databases
def test_a_replaced_card_stays_void_through_a_merge_and_two_presses_at_once(school, lesson):
    alan = id_of(school, lesson.id, ALAN)
    press = cards.reissue_for_pupil, alan, lesson.codes[ALAN], school.act()
    together(school, press, press)
    spare = codes(school, lesson.id)[ALAN]
    page = merge(lesson, ADA, alan).text
    assert spaced(spare) in page and spaced(lesson.codes[ALAN]) not in page
    assert school.call(cards.by_code, spare) and not school.call(cards.by_code, lesson.codes[ALAN])
    exported = lesson.teacher.follow("Export").response.json["pupil"]
    assert (exported["other_codes"], exported["replaced_codes"]) == ([spare], [lesson.codes[ALAN]])
    lesson.edit(ADA).follow("Erase").press("Erase")
    assert not tables_holding(school, lesson.codes[ALAN])


def test_two_who_played_in_one_contest_are_not_merged(school, lesson):
    lesson.started()
    assert "Both took part" in merge(lesson, ADA, id_of(school, lesson.id, ALAN)).text
    assert codes(school, lesson.id) == lesson.codes


def test_a_guests_results_can_be_linked_afterwards_and_unlinked(school, lesson):
    contest = played(school, ["Speedy", "B", "C", "D"])
    ada = id_of(school, lesson.id, ADA)

    def link(guest, label, pupil):
        lesson.teacher.open(f"{contest.url}/players/{contest.player(guest).id}").follow(label)
        return lesson.teacher.press("Save changes", other=pupil)

    link("Speedy", "Link to a pupil", ada)
    assert league(school, lesson.id)[ADA] == 6
    assert "Your place: 1" in lesson.types(ADA).press("See my last contest").text
    assert contest.pupil("Speedy").open("/me").path == "/"
    assert "Both took part" in link("B", "Link to a pupil", ada).text
    link("Speedy", "Change the linked pupil", "")
    assert league(school, lesson.id)[ADA] == 0


def test_a_linked_guest_gets_the_pupils_extra_time(school, lesson):
    lesson.edit(ADA).press("Save changes", time_percent=150)
    contest = school.contest(players=1)
    lesson.teacher.open(f"{contest.url}/players/{contest.player('P1').id}/link")
    lesson.teacher.press("Save changes", other=id_of(school, lesson.id, ADA))
    assert contest.player("P1").time_percent == 150


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Jon Smith", "John Smith"),
        ("Jon Smith", "Jonathan Smith"),
        ("Ana Ruiz", "Ana Maria Ruiz"),
        ("Kathy Lee", "Cathy Lee"),
        ("Марія Шевченко", "Мария Шевченко"),
    ],
)
def test_a_corrected_name_is_proposed_as_the_same_pupil(school, old, new):
    teacher = school.teacher()
    class_id = import_class(teacher, f"{old}\nMia Roy")
    before = codes(school, class_id)
    assert [name for _, name in questions(preview(teacher, f"{new}\nMia Roy"))] == [old]
    teacher.press("Save the list")
    assert codes(school, class_id) == {new: before[old], "Mia Roy": before["Mia Roy"]}
    assert questions(preview(teacher, f"{new}\nMia Roy")) == []


def test_a_proposal_can_be_turned_down(school):
    teacher = school.teacher()
    class_id = import_class(teacher, "Mia Roy")
    [(control, _)] = questions(preview(teacher, "Tia Roy"))
    teacher.press("Save the list", **{control: "new"})
    assert list(codes(school, class_id)) == ["Mia Roy", "Tia Roy"]


def test_when_a_namesake_leaves_the_teacher_is_asked_which(school):
    teacher = school.teacher()
    class_id = import_class(teacher, "Mo Ali\nMo Ali\nTom Berg")
    before, first = codes(school, class_id), id_of(school, class_id, "Mo Ali")
    [(control, _)] = questions(preview(teacher, "Mo Ali\nTom Berg"))
    assert "Say who Mo Ali is" in teacher.press("Save the list", leaver=first).text
    teacher.press("Save the list", **{control: id_of(school, class_id, "Mo Ali (2)")})
    del before["Mo Ali"]
    assert codes(school, class_id) == before
    assert questions(preview(teacher, "Mo Ali\nTom Berg")) == []


def test_two_names_cannot_be_one_pupil(school):
    teacher = school.teacher()
    jon = id_of(school, import_class(teacher, "Jon Smith"), "Jon Smith")
    asked = dict.fromkeys(dict(questions(preview(teacher, "John Smith\nJoan Smith"))), jon)
    assert len(asked) == 2 and "Only one name" in teacher.press("Save the list", **asked).text


def test_a_clubs_list_finds_pupils_of_other_classes(school, lesson):
    club_id = import_class(lesson.teacher, f"{ALAN}\nLovelace, Ada\nTom Berg", "Club")
    found = codes(school, club_id)
    assert list(found) == [ALAN, ADA, "Tom Berg"] and found[ADA] == lesson.codes[ADA]


def test_a_lone_namesake_in_another_class_is_never_assumed(school, lesson):
    teacher = preview(lesson.teacher, f"{ADA}\nTom Berg\nMia Roy", "6C")
    assert [name for _, name in questions(teacher)] == ["Choose a pupil."]
    assert teacher.press("Save the list").status == 422
    assert questions(preview(school.teacher("Other"), FOUR)) == []


def test_one_file_can_move_pupils_out_of_one_class_and_into_another(school, lesson):
    source = f"Name,Class\nEmmy Noether,5B\n{ADA},6B\n{ALAN},6B"
    leavers = [id_of(school, lesson.id, name) for name in NAMES[:3]]
    preview(lesson.teacher, source, "").press("Save the list", leaver=leavers)
    assert codes(school, lesson.id + 1) == {name: lesson.codes[name] for name in (ADA, ALAN)}
    assert tables_holding(school, "Grace") == set()


def test_a_leavers_card_stops_though_the_archive_keeps_their_record(school, lesson):
    played(school, NAMES, class_id=lesson.id, name="Last year")
    teacher = lesson.teacher.open(lesson.url).follow("Move up a year").press("Move up a year")
    new_id, card = shown_id(teacher), f"/card/{lesson.codes[ADA]}"
    ada = id_of(school, new_id, ADA)
    device = school.browser().post(card)
    assert "Hello" in device.text
    assert "card stops working" in teacher.open(f"/teacher/classes/pupils/{ada}/delete").text
    teacher.press("Delete from the class")
    assert "Hello" not in device.reload().text and school.browser().open(card).status == 404
    assert league(school, lesson.id)[ADA] == 6

    # Deleting the new class is how moving up is undone, so the others keep their cards.
    teacher.open(f"/teacher/classes/{new_id}/delete").press("Delete it")
    assert codes(school, lesson.id).items() ^ lesson.codes.items() == {
        (ADA, codes(school, lesson.id)[ADA]),
        (ADA, lesson.codes[ADA]),
    }


def test_a_stale_page_moves_nobody_and_says_why(school, lesson):
    ticked = [id_of(school, lesson.id, name) for name in (ADA, ALAN)]
    stale = school.teacher().open(f"{lesson.url}/move")
    move(lesson, ADA, class_name="Club")
    assert (
        "no longer in this class" in stale.press("Move pupils", pupil=ticked, class_name="X").text
    )
    assert ALAN in codes(school, lesson.id)


def test_a_moved_pupils_open_pages_still_save_but_delete_nothing(school, lesson):
    address = f"/teacher/classes/pupils/{id_of(school, lesson.id, ADA)}?class_id={lesson.id}"
    editing = school.teacher().open(address)
    deleting = school.teacher().open(address).follow("Delete from the class")
    club = move(lesson, ADA, class_name="Club")
    editing.press("Save changes", name="Ada King")
    assert "Nothing was changed" in deleting.press("Delete from the class").text
    assert list(codes(school, club)) == ["Ada King"]


@pytest.mark.parametrize("first", ["Delete from the class", "Erase"])
@pytest.mark.parametrize("second", ["Delete from the class", "Erase"])
def test_a_second_tab_is_told_that_the_pupil_has_gone(school, lesson, first, second):
    address = lesson.edit(ADA).path
    one, other = (school.teacher().open(address).follow(link) for link in (first, second))
    for tab in (one, other):
        tab.press(words(tab.page.select_one("main button.danger")))
    assert "no longer on the list. Nothing was changed" in other.text
    assert other.page.select_one("[action$='/find']" if second == "Erase" else "[name=name]")


def test_a_page_that_promised_to_keep_their_card_asks_again_before_it_goes(school, lesson):
    address = lesson.edit(ADA).path
    move(lesson, ADA, class_name="Club", stay="y")
    stale = school.teacher().open(address).follow("Delete from the class")
    lesson.teacher.follow("Edit").follow("Delete from the class").press("Delete from the class")
    assert "for good" in stale.press("Delete from the class").text
    assert ADA in codes(school, lesson.id)
    stale.press("Delete from the class")
    assert ADA not in codes(school, lesson.id)


@pytest.mark.parametrize("link", ["Delete from the class", "New code", "Merge two records"])
def test_cancel_leads_back_to_the_same_class(lesson, link):
    move(lesson, ADA, class_name="Club", stay="y")
    page = lesson.teacher.follow("Edit").follow(link).follow("Cancel")
    assert "Delete Ada Lovelace" in page.follow("Delete from the class").text
    assert words(page.page.h1) == "Club"


@pytest.mark.parametrize(
    ("path", "button"),
    [
        ("contests", "Open the lobby"),
        ("homework", "Set homework"),
        ("boards", "Make the tournament"),
    ],
)
def test_a_form_outlives_the_class_chosen_in_it(school, lesson, path, button):
    move(lesson, ADA, class_name="Club")
    stale = school.teacher().open(f"/teacher/{path}/new")
    school.call(classes.remove, lesson.id, school.now)
    assert "no longer on the list" in stale.press(button, class_id=lesson.id, name="Cup").text
    assert stale.page.select_one("[name=name]")["value"] == "Cup"


def test_a_class_stays_while_its_pupil_is_in_a_paused_contest_of_their_old_class(lesson):
    lesson.teacher.open(lesson.started().url).press("Pause")
    move(lesson, ADA, class_name="Club")
    assert "need their cards" in lesson.teacher.follow("Delete this class").press("Delete it").text
    assert lesson.types(ADA).path == "/play"


def test_a_pupil_deleted_by_mistake_is_let_in_again_without_a_number(school, lesson):
    contest = lesson.started()
    ada = contest.player(ADA).id
    lesson.edit(ADA).follow("Delete from the class").press("Delete from the class")
    lesson.teacher.press("Add", name=ADA)
    assert "Teacher" in words(lesson.teacher.open(f"{contest.url}/log").row("Withdrew"))
    page = lesson.teacher.open(f"{contest.url}/players/{ada}")
    page.press("Let in as this pupil", as_player=contest.player(f"{ADA} (2)").id)
    assert statuses(contest)[ADA] == "playing"
    lesson.codes = codes(school, lesson.id)
    assert lesson.types(ADA).path == "/play"
