"""A board tournament, run through the teacher's pages."""

from io import BytesIO

from puzzleswiss import fide, rosters
from puzzleswiss.rosters.ratings import with_ratings
from puzzleswiss.services.boards import entry_list
from puzzleswiss.worker.jobs import board_pairing
from tests.browser import form_fields, words

PLAYERS = [
    "Ana Silva 1500",
    "Ben Okoro 1400",
    "Cara Jones 1300",
    "Dev Patel 1200",
    "Eli Cohen 1100",
    "Fay Wong 1000",
]


def read_entry_list(source):
    """The players of a list, and all that its preview says."""
    table, layout = with_ratings(rosters.read_table(source))
    roster = rosters.apply_layout(table, layout)
    notices = (*roster.notices, *entry_list.rating_doubts(table, layout))
    return entry_list.newcomers(roster.pupils), notices


class Club:
    def __init__(self, school, players=PLAYERS, file=None, **settings):
        self.school = school
        self.teacher = school.teacher().open("/teacher/boards").follow("New tournament")
        if file is not None:
            settings["file"] = (BytesIO(file), "players.txt")
        settings = {"rounds": 3, "players": "\n".join(players)} | settings
        self.teacher.press("Make the tournament", **settings)
        if self.teacher.page.select(".list-preview [name=save]"):
            self.teacher.press("Make the tournament")
        self.url = self.teacher.path

    def add(self, players):
        return self.open("/players").press("Add players", players=players).press("Add those ticked")

    def open(self, path=""):
        return self.teacher.open(self.url + path)

    def work(self):
        for tournament_id in self.school.call(board_pairing.due, self.school.now):
            self.school.call(board_pairing.run, tournament_id)
        return self.open()

    def start(self):
        self.open().press("Pair round 1")
        self.work()
        return self

    def games(self, path=""):
        """The first names at each board."""
        rows = [row for row in self.open(path).page.select(".games tr") if row.select_one("select")]
        return [tuple(words(name).split()[0] for name in row.select("bdi")) for row in rows]

    def pairs(self):
        return {frozenset(game) for game in self.games()}

    def fields(self):
        """The names of the result lists on the page that is open."""
        return [choice["name"] for choice in self.teacher.page.select(".games select")]

    def play(self, *results, button=None):
        """Enter a round's results and pair the next. By default the earlier name wins."""
        results = results or ["1-0" if one < other else "0-1" for one, other in self.games()]
        form = self.open().page.select_one("#results")
        button = button or words(form.select("button")[-1])
        self.teacher.press(button, **dict(zip(self.fields(), results, strict=False)))
        return self.work() if "pair" in button else self.teacher

    def player(self, name):
        return self.open("/players").follow(name)

    def swap(self, one, other):
        options = self.open().follow("Swap players").page.select("#one option")
        places = {words(option).split()[0]: option["value"] for option in options}
        self.swapped = form_fields(self.teacher.page.select_one("main form"))
        self.swapped |= {"one": places[one], "other": places[other]}
        return self.teacher.press("Swap", **self.swapped)

    def points(self):
        rows = self.open("/table").page.select("tbody tr")
        return {words(row.th).split()[0]: words(row.select("td")[1]) for row in rows}

    def exported(self):
        return fide.read_trf(self.open("/table").follow("TRF").response.data)

    def pupil(self, door="/boards"):
        code = words(self.open("/rounds/1/sheet").page.select_one("#board-code"))
        return self.school.browser().open(door).press("Continue", code=code.lower())
