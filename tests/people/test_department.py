"""Sharing and handing over, and what an owner does to accounts."""

from urllib.parse import urlsplit

import pytest
from sqlalchemy import func, select

from puzzleswiss.config import DAY_MS
from puzzleswiss.models.base import GRACE_DAYS, db
from puzzleswiss.services.people import accounts, classes, merging, moving, staff
from puzzleswiss.services.privacy import retention
from tests import questions
from tests.class_lists import codes, import_class
from tests.full_server import COLLEAGUE, OWNER, RIVAL, VISITOR, FullServer
from tests.school import PASSWORD

NEW_PASSWORD = "quite another one"


class Department:
    """The owner's 5B is shared with Kim."""

    def __init__(self, school):
        self.school, self.main, self.kim = school, school.teacher(), school.teacher("Kim")
        self.main_id, self.kim_id = school.organiser(), school.organiser("Kim")
        self.class_id = import_class(self.main)
        self.url = self.main.path
        self.main.follow("Share or hand over").press("Share this class", teacher=self.kim_id)

    def kims_page(self):
        return self.main.open("/teacher/account").follow("Kim")

    def reset_link(self):
        return urlsplit(self.kims_page().press("Make a reset link").page.find(id="reset").text).path

    def withdraw(self):
        self.main.open(f"{self.url}/teachers").press("Withdraw access")


@pytest.fixture
def staffroom(school):
    return Department(school)


def test_a_teacher_alone_is_offered_nothing_of_this(school):
    teacher = school.teacher()
    import_class(teacher)
    pages = teacher.text + teacher.open(f"{school.contest().url}/settings").text
    pages += teacher.open("/teacher/account").text
    assert [word for word in ("Share or", "Hand over", "Owner") if word in pages] == []


def test_a_co_teacher_uses_the_class_but_deletes_only_their_own(school, staffroom):
    kim, class_id = staffroom.kim, staffroom.class_id
    mains, kims = (school.contest(0, who, class_id=class_id) for who in ("Teacher", "Kim"))
    assert "5B" in kim.open("/teacher/boards/new").text
    assert "Delete this class" not in kim.open(staffroom.url).text
    assert [kim.post(f"{url}/delete").status for url in (staffroom.url, mains.url)] == [404, 404]
    assert kim.open(f"{kims.url}/delete").status == 200
    assert staffroom.main.open(f"{kims.url}/delete").status == 200

    kim.open(f"{mains.url}/settings").press("Save changes", name="Renamed")
    assert kim.open(f"{mains.url}/settings").press("Save changes", class_id="").status == 422
    assert (mains.state.contest.name, mains.state.contest.class_id) == ("Renamed", class_id)


def test_withdrawing_keeps_their_contests_and_voids_their_open_pages(school, staffroom):
    contest = school.contest(0, "Kim", class_id=staffroom.class_id)
    settings = staffroom.kim.open(f"{contest.url}/settings")
    new = school.teacher("Kim").open(staffroom.url).follow("New contest")
    staffroom.withdraw()
    assert settings.press("Save changes", name="Mine").status == 404
    assert "shared with you" in settings.text
    assert new.press(new.page.select_one("main form button.big").text).status == 422
    assert contest.state.contest.organiser_id == staffroom.main_id
    assert "Ada" not in staffroom.kim.open("/teacher/privacy/find?q=Lovelace").text


def test_co_teachers_move_up_with_the_class_and_can_leave(staffroom):
    kim = staffroom.kim.open(staffroom.url).follow("Move up a year").press("Move up a year")
    assert "6B" in staffroom.main.open("/teacher/classes").text
    assert "6B" not in kim.follow("Teachers").press("Leave this class").text


def test_withdrawing_reaches_last_years_class_and_names_what_is_left(school, staffroom):
    main, kim, old = staffroom.main, staffroom.kim, staffroom.url
    ada, ben = school.call(lambda: [each.id for each in classes.pupils_of(staffroom.class_id)[:2]])
    school.call(moving.move, staffroom.class_id, [ada], "Club", school.now, stay=True)
    staffroom.url = main.open(old).follow("Move up a year").press("Move up a year").path
    staffroom.withdraw()
    assert "still sees some of these pupils in: Club." in main.text
    pages = (f"{old}/cards", f"/teacher/pupils/{ben}/report", f"/teacher/pupils/{ada}/report")
    assert [kim.open(page).status for page in pages] == [404, 404, 200]


def test_withdrawing_from_a_club_leaves_the_past_of_a_class_that_they_teach(school, staffroom):
    main, old = staffroom.main, staffroom.url
    ada = school.call(lambda: classes.pupils_of(staffroom.class_id)[0].id)
    club = school.call(moving.move, staffroom.class_id, [ada], "Club", school.now, stay=True)
    main.open(old).follow("Move up a year").press("Move up a year")
    staffroom.url = f"/teacher/classes/{club}"
    staffroom.withdraw()
    assert staffroom.kim.open(old).status == 200


def test_a_link_to_a_colleagues_pupil_is_shown_and_kept(school, staffroom):
    contest = school.contest(2, "Lou")
    ada = school.call(lambda: classes.pupils_of(staffroom.class_id)[0].id)
    guest = min(contest.state.players)
    school.call(merging.link_guest, contest.id, guest, ada, school.act())
    lou = school.teacher("Lou").open(f"{contest.url}/players/{guest}/link")
    assert lou.page.select_one("option[selected]").text == "A colleague’s pupil"
    assert lou.press("Save changes").status == 200
    assert contest.state.players[guest].pupil_id == ada


def test_nobody_gets_two_classes_of_one_name(school, staffroom):
    import_class(staffroom.kim, "Zoe Quist", "6B")
    staffroom.main.open(staffroom.url).press("Rename", class_name="6b")
    assert "Kim already has a class called 6b" in staffroom.main.text
    import_class(staffroom.main, "Yan Roth", "6B")
    staffroom.main.follow("Share or hand over").press("Share this class", teacher=staffroom.kim_id)
    assert "Kim already has a class called 6B" in staffroom.main.text
    school.call(staff.close, staffroom.main_id, staffroom.kim_id, staffroom.main_id)
    names = school.call(lambda: [each.name for each, _ in classes.owned_by(staffroom.main_id)])
    assert names == ["5B", "6B", "6B (Kim)"]


@pytest.mark.parametrize("stay", ["y", None])
def test_a_class_is_handed_over_with_its_contests_and_cards(school, staffroom, stay):
    main, cards = staffroom.main, codes(school, staffroom.class_id)
    contest = school.contest(class_id=staffroom.class_id)
    club_id = import_class(main, "Zoe Quist", "Club")

    def join_club():
        with classes.editing(club_id, school.now):
            classes.add_pupils(club_id, classes.pupils_of(staffroom.class_id)[:1], school.now)

    school.call(join_club)
    main.open(f"{staffroom.url}/hand-over").press("Hand over", teacher=staffroom.kim_id, stay=stay)
    assert "5B now belongs to Kim" in main.text
    seen = [main.open(url).status for url in (staffroom.url, contest.url)]
    assert seen == [200 if stay else 404] * 2
    assert codes(school, staffroom.class_id) == cards
    staffroom.kim.open(f"{staffroom.url}/delete").press("Delete it")
    assert staffroom.kim.open(contest.url).status == 200
    assert codes(school, club_id)["Ada Lovelace"] == cards["Ada Lovelace"]


def test_a_contest_is_handed_over_with_its_class_and_bank_puzzle(school, staffroom):
    main, contest = staffroom.main, school.contest(class_id=staffroom.class_id)
    questions.choose(questions.add(main), contest)
    main.open(f"{contest.url}/settings").follow("Hand over")
    assert "Choose a colleague" in main.press("Hand over").text
    main.press("Hand over", teacher=school.organiser("Lou"))
    lou = school.teacher("Lou").open(f"{contest.url}/settings").press("Save changes", name="Cover")
    saved = contest.state.contest
    assert (saved.name, saved.class_id) == ("Cover", staffroom.class_id)
    assert "is left?" in lou.open(f"{contest.url}/puzzles").text
    assert lou.open(staffroom.url).status == 404


def test_only_the_main_teachers_period_counts_and_an_heir_is_warned_afresh(school, staffroom):
    school.call(retention.set_days, staffroom.kim_id, 7)
    school.call(retention.count_day, school.now + 401 * DAY_MS)
    assert school.call(retention.schedule, staffroom.kim_id) == []
    staffroom.main.open(f"{staffroom.url}/hand-over").press("Hand over", teacher=staffroom.kim_id)
    left = school.call(lambda: [each.days_left for each in retention.schedule(staffroom.kim_id)])
    assert left == [GRACE_DAYS]


def test_export_and_erasure_name_all_who_teach_the_pupil(staffroom):
    kim = staffroom.kim.open("/teacher/privacy/find?q=Lovelace")
    export, erase = (link["href"] for link in kim.page.select("td a")[-2:])
    [place] = kim.open(export).response.json["pupil"]["classes"]
    assert place["teachers"] == ["Teacher", "Kim"]
    assert "These colleagues teach them too: Teacher" in kim.open(erase).text


def test_there_is_always_an_owner(staffroom):
    main = staffroom.main.open("/teacher/account").follow("Teacher")
    assert "The server needs an owner" in main.press("Make an ordinary teacher").text
    assert main.open(f"/teacher/account/teachers/{staffroom.main_id}/close").status == 404
    link = staffroom.reset_link()
    staffroom.kims_page().press("Make an owner").follow("Kim")
    staffroom.kim.open("/teacher/account").follow("Teacher").press("Make an ordinary teacher")
    assert main.press("Make an ordinary teacher").status == 403
    assert main.open(link).status == 404


def test_a_reset_link_works_once_and_signs_out_everywhere(school, staffroom):
    older, link = staffroom.reset_link(), staffroom.reset_link()
    first, second = school.browser().open(link), school.browser().open(link)
    assert school.browser().open(older).status == 404
    assert school.call(staff.by_reset_token, link[7:], school.now + 2 * DAY_MS) is None
    assert first.press("Change password", password="short").status == 422
    assert first.press("Change password", password=NEW_PASSWORD).path == "/teacher"
    assert second.press("Change password", password=PASSWORD).status == 404
    assert staffroom.kim.open("/teacher").path.startswith("/sign-in")
    assert school.call(lambda: accounts.authenticate("Kim", NEW_PASSWORD).name) == "Kim"


@pytest.mark.both_databases
def test_closing_accounts_loses_nothing(school):
    server = FullServer.in_school(school)
    ids, gone = server.teachers, ("organiser", "sign_in", "invitation", "co_teacher")

    def counts():
        kept = [table for table in db.metadata.sorted_tables if table.name not in gone]
        return {each.name: db.session.scalar(select(func.count(each.c.id))) for each in kept}

    school.call(staff.set_owner, ids[OWNER], ids[RIVAL], True)
    before, old, heir = school.call(counts), school.teacher(), school.teacher(COLLEAGUE)
    rival = school.teacher(RIVAL)
    for name in (VISITOR, OWNER):
        rival.open("/teacher/account").follow(name).follow("Close this account")
        assert "is closed" in rival.press("Hand over and close", teacher=ids[COLLEAGUE]).text
    assert school.call(counts) == before
    assert old.open("/teacher").path.startswith("/sign-in")
    held = school.call(staff.holdings, ids[COLLEAGUE])
    assert held == {name: before[name] for name in held} | {"school": 1}
    assert heir.open(f"/teacher/classes/{server.ids.school_class}/teachers").text.count("Main") == 1
    assert "Withdraw access" not in heir.text
