"""A full server that forgets each request, so that thousands can be sent to the same data."""

from functools import cached_property
from typing import NamedTuple

from sqlalchemy import event, select

from puzzleswiss import fide
from puzzleswiss.genres.kinds import KINDS
from puzzleswiss.models.base import db, writing
from puzzleswiss.models.board import BoardCard
from puzzleswiss.models.final import Final
from puzzleswiss.models.final import School as FinalSchool
from puzzleswiss.services.boards import event as board_event
from puzzleswiss.services.boards import pairing, rounds
from puzzleswiss.services.contests import contests, puzzles
from puzzleswiss.services.contests.state import load_state
from puzzleswiss.services.desk import controls, corrections, lineup, projector, walk
from puzzleswiss.services.finals import entries, finals, schools
from puzzleswiss.services.people import classes, moving
from tests.full_server import COLLEAGUE, FORMER, OWNER, QUICK, RIVAL, VISITOR, FullServer
from tests.school import School

STRANGER, PUPIL, OTHER_PUPIL = "stranger", "pupil", "another contest's pupil"
#: Ends every name on the server, so that any page that forgets to escape one is caught.
MARKUP = "\"'><x-y>&lt;%s{{"
ROLES = (STRANGER, PUPIL, OTHER_PUPIL, RIVAL, VISITOR, FORMER, COLLEAGUE, OWNER)


def spell(name):
    """As a spreadsheet's formula would begin, and as a page's tag would."""
    return f"={name} {MARKUP}"


def reader_of(url):
    if url.startswith(("/play", "/me")):
        return PUPIL
    return OWNER if url.startswith("/teacher") else STRANGER


class Scene(NamedTuple):
    rows: dict
    now: int


class Site:
    """``scenes`` are states of the server. Between them, their pages offer every form."""

    def __init__(self, app):
        self.app, self.school = app, School(app)
        self.server = FullServer.in_school(self.school, spell)
        self.ids, self.routes = self.server.ids, app.url_map.bind("localhost")
        self.projector_code = projector.code_for(self.server.keys.projector)
        self.cookies, self.tokens = {}, {}
        self.sign_in(STRANGER, self.school.browser())
        for name in self.server.teachers:
            self.sign_in(name, self.school.teacher(name))
        roles = {"solving": PUPIL, "lobby": OTHER_PUPIL}
        for stage, code in self.server.codes.items():
            browser = self.school.browser().open("/").press("Continue", code=code)
            self.sign_in(roles.get(stage, stage), browser)

        self.scenes, self._scene, self.has_written = {}, None, False
        self._engine = self.school.call(lambda: db.engine)
        event.listen(self._engine, "before_cursor_execute", self._note_statement)
        self._direct = self.school.call(lambda: self.school.runtime.direct)
        self._direct.changed = self._note_direct_change
        self.keep("usual")
        self._upset()
        self.keep("upset")
        self.school.call(controls.pause, self.ids.playing, self.school.act())
        self.keep("paused")
        self.school.call(walk.show, self.ids.playing, self.ids.closed_round, 1, self.school.act())
        self.keep("explaining")
        self.go_to("usual")
        self.school.call(self._ripen)
        self.keep("ripe")

    @cached_property
    def pages(self):
        """Each page's address, and the reply that its intended reader gets."""
        return {url: self.send(reader_of(url), "GET", url) for _, url in self.server.pages()}

    def close(self):
        event.remove(self._engine, "before_cursor_execute", self._note_statement)
        del self._direct.changed

    def _note_direct_change(self, *arguments):
        self.has_written = True
        return type(self._direct).changed(self._direct, *arguments)

    def sign_in(self, role, browser):
        self.tokens[role] = browser.open("/rules").page.select_one("[name=csrf_token]")["value"]
        self.cookies[role] = browser.client.get_cookie("puzzleswiss").value

    def keep(self, name):
        self.scenes[name] = Scene(self.rows(), self.school.now)
        self._scene, self.has_written = name, False

    def go_to(self, name):
        self.app.extensions["throttle"].storage.reset()
        self.school.runtime.redis.flushall()
        scene = self.scenes[name]
        self.school.clock.now = scene.now
        if name == self._scene and not self.has_written:
            return
        with self.app.app_context(), writing():
            connection = db.session.connection()
            for table in reversed(scene.rows):
                connection.execute(table.delete())
            for table, rows in scene.rows.items():
                if rows:
                    connection.execute(table.insert(), rows)
        # These caches trust that a revision is never used twice.
        self.school.runtime.states.clear()
        board_event._shared.cache_clear()
        self._scene, self.has_written = name, False

    def rows(self):
        with self._engine.connect() as connection:
            return {
                table: [row._asdict() for row in connection.execute(table.select().order_by("id"))]
                for table in db.metadata.sorted_tables
            }

    def changed_tables(self):
        """Since the scene was set. Whoever looks at practice may fill its shelf."""
        if not self.has_written:
            return []
        before, after = map(without_shelf, (self.scenes[self._scene].rows, self.rows()))
        return [name for name, rows in after.items() if rows != before[name]]

    def send(self, role, method, url, fields=None, scene="usual", **options):
        """A post carries the role's CSRF token, unless ``fields`` has its own or None."""
        self.go_to(scene)
        client = self.app.test_client()
        client.set_cookie("puzzleswiss", self.cookies[role])
        if method == "POST":
            fields = {"csrf_token": self.tokens[role]} | (fields or {})
            options["data"] = {name: value for name, value in fields.items() if value is not None}
        response = client.open(url, method=method, **options)
        return Reply(client, response, self.has_written)

    def rule_of(self, method, url):
        path = url.partition("#")[0].partition("?")[0]
        return self.routes.match(path, method, return_rule=True)

    def _note_statement(self, _connection, _cursor, statement, *_):
        self.has_written |= not statement.lstrip().startswith(("SELECT", "BEGIN", "PRAGMA"))

    def _upset(self):
        """A break after a void round, a withdrawn school, and a pairing that was taken back."""
        ids, call, act = self.ids, self.school.call, self.school.act(spell("Fire drill"))
        call(controls.end_round, ids.playing, ids.open_round, act)
        call(corrections.void, ids.playing, ids.closed_round, act)
        call(controls.announce, ids.playing, spell("Back in five minutes"), act)
        call(lambda: schools.withdraw(db.session.get_one(FinalSchool, ids.school), act))
        call(rounds.take_back, ids.tournament, 2, act.now)
        call(pairing.set_finished, ids.tournament, True, act.now)

    def _ripen(self):
        """A tournament that can finish, a division that can start, a puzzle that can be easier."""
        ids, act = self.ids, self.school.act()
        games = db.session.scalars(select(BoardCard.id).filter_by(tournament_id=ids.tournament))
        rounds.record(ids.tournament, dict.fromkeys(games, fide.Result.WHITE_WINS), act.now)

        finals.add_division(db.session.get_one(Final, ids.final), "Infants", "7-9", "UTC", act.now)
        division = max(finals.division_ids(ids.final))
        contests.edit(division, QUICK, act.now)
        school = db.session.get_one(FinalSchool, ids.school)
        entries.enter(school, division, [entries.Entry("Wyn"), entries.Entry("Xia")], act.now)
        entries.check_in(school, [each.id for each in schools.players_of(school, division)], act)
        puzzles.stock(division)

        contests.create(ids.owner, QUICK | {"name": spell("Long ago")}, act.now // 2)

        classes.add_pupil(ids.school_class, "Zz", act.now)  # has played nothing, so can be merged
        ids.archived_class = moving.move(ids.school_class, [ids.pupil], "Old", act.now, stay=True)
        moving.set_archived(ids.archived_class, True, act.now)

        contest = load_state(ids.playing).contest
        lineup.choose_kind(contest, 3, KINDS["sudoku-6-easy"], act)
        puzzles.stock(ids.playing)
        lineup.choose_kind(load_state(ids.lobby).contest, 7, KINDS["sudoku-4-easy"], act)


class Reply:
    def __init__(self, client, response, has_written=False):
        self.client, self.response, self.has_written = client, response, has_written
        self.status, self.location = response.status_code, response.location
        self.is_page = response.mimetype == "text/html"

    @cached_property
    def text(self):
        """The headers and the body."""
        headers = [f"{key}: {value}" for key, value in self.response.headers if key != "Set-Cookie"]
        return "\n".join([*headers, self.response.get_data().decode(errors="replace")])

    def followed(self):
        if self.location is None:
            return self
        return Reply(self.client, self.client.get(self.location, follow_redirects=True))


def without_shelf(tables):
    rows = {table.name: rows for table, rows in tables.items()}
    shelved = {row["puzzle_id"] for row in rows["place"] if row["homework_id"] is None}
    return rows | {
        "place": [row for row in rows["place"] if row["homework_id"]],
        "puzzle": [row for row in rows["puzzle"] if row["id"] not in shelved],
    }
