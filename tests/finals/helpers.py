"""A final set up through its pages."""

from urllib.parse import urlsplit

from puzzleswiss.services.contests import contests
from puzzleswiss.services.finals import finals
from tests.browser import words
from tests.school import SMALL_SUDOKU, TestContest


class TestFinal:
    __test__ = False

    def __init__(self, school, divisions=("Juniors",), host="Host"):
        self.school = school
        self.host = school.teacher(host).follow("Finals").press("Make the final", name="County cup")
        self.url = self.host.path.removesuffix("/setup")
        self.id = int(self.url.rpartition("/")[2])
        for name in divisions:
            self.host.press("Add a division", division=name)
        self.divisions = [
            TestContest(school, each) for each in school.call(finals.division_ids, self.id)
        ]
        for division in self.divisions:
            school.call(contests.edit, division.id, {"puzzle_plan": SMALL_SUDOKU}, school.now)
        self.urls = {}

    def invite(self, name):
        """Add a school, and return the path of its invitation."""
        self.host.open(f"{self.url}/setup").press("Invite a school", school=name)
        link = invitation_in(self.host)
        self.urls[name] = self.host.follow(name).path.removesuffix("/manage")
        return link

    def visitor(self, name, *pupils, check_in=False):
        """The browser of a new school's teacher, who has entered these in the first division."""
        link = self.invite(name)
        teacher = self.school.teacher(f"{name} teacher").open(link).press("Accept")
        if pupils:
            enter(teacher, *pupils)
        return teacher.press("Check in everyone") if check_in else teacher

    def manage(self, name):
        return self.host.open(f"{self.urls[name]}/manage")

    def start(self):
        self.host.open(self.url).follow("Start all divisions").press("Start")
        return self.divisions[0].wait_for_round()


def invitation_in(browser):
    return urlsplit(words(browser.page.select_one("#invitation"))).path


def enter(teacher, *names, **fields):
    teacher.follow("Enter pupils").press("Preview", text="\n".join(["Name", *names]), **fields)
    return teacher.press("Enter those ticked")


def pairs_in(division, round_index=-1):
    """As sets of names. The bye is a set of one."""
    state = division.state
    round_ = state.rounds[round_index]
    return {
        frozenset(state.players[each].name for each in (player_id, seat.opponent) if each)
        for player_id, seat in round_.seats.items()
    }


def seated_in(division, round_index=-1):
    return set().union(*pairs_in(division, round_index))
