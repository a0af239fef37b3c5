"""A server that holds one of everything, and a working address for each of its routes.

With the ``school`` fixture: ``FullServer.in_school(school)``. On a real server that has no account
yet: ``FullServer(server.call)``, which takes a few seconds, since rounds open in real time.
"""

import time
from datetime import date
from types import SimpleNamespace

from flask import current_app
from sqlalchemy import select

from puzzleswiss import fide, rosters
from puzzleswiss.genres.kinds import KINDS
from puzzleswiss.genres.question import Question
from puzzleswiss.models.base import db
from puzzleswiss.models.board import BoardCard, BoardTournament, Entrant
from puzzleswiss.models.contest import Contest
from puzzleswiss.models.final import Final
from puzzleswiss.services.attempts import play
from puzzleswiss.services.bank import bank, questions, uploads
from puzzleswiss.services.boards import entering, pairing, rounds, tournaments
from puzzleswiss.services.contests import contests, enrolment, progress, puzzles
from puzzleswiss.services.contests.changes import Act
from puzzleswiss.services.contests.state import load_state
from puzzleswiss.services.desk import controls, lineup, players, publishing
from puzzleswiss.services.finals import entries, finals, schools
from puzzleswiss.services.homework import setting
from puzzleswiss.services.people import accounts, class_import, classes, sharing, staff
from tests.school import CHEAP_HASH, SMALL_SUDOKU

#: Their password is ``tests.school.PASSWORD``. The owner also hosts the final and has all the rest.
OWNER, VISITOR, RIVAL = "Teacher", "Visitor", "Rival"
#: One teaches the owner's class too. The other did, and made the contest that is in play.
COLLEAGUE, FORMER = "Colleague", "Former"
CLASS = ("Ada Lovelace", "Ben Okafor", "Cleo Marsh", "Dev Patel", "Elif Kaya", "Finn Walsh")
CHESS_CLUB = ("Hana Sato", "Ivo Novak", "Jade Moreau", "Kofi Mensah", "Lena Fischer")
TEAMS = {
    VISITOR: ("North School", "Mira Castell", "Noor Haddad", "Omar Farouk"),
    RIVAL: ("South School", "Pia Lindgren", "Quinn Doyle", "Rosa Ibarra"),
}
QUICK = {"puzzle_plan": SMALL_SUDOKU, "round_ms": 3_600_000, "break_ms": 1000}
SMALL_KIND = next(key for key, kind in KINDS.items() if (kind.genre, kind.size) == ("sudoku", 4))
SUDOKU = "12.434.2.1434.21"
GO_PROBLEM = "(;SZ[5]AW[aa]AB[ba](;B[ab]C[Correct])(;B[cc];W[ab]C[It gets out]))"
UNMARKED_GO_PROBLEM = "(;SZ[5]AW[ee]AB[de](;B[ed])(;B[cc]))"
GO_GAME = "(;SZ[9]PB[Black]PW[White]RE[B+R];B[ba];W[aa];B[ab]C[A capture];W[ee];B[])"


class FullServer:
    """``call`` runs a service in an application context. ``spell`` may change every typed name.

    ``ids`` has the id of each thing, and ``codes`` the code of a pupil at each stage of play.
    """

    def __init__(self, call, clock=None, wait=None, spell=str):
        self.call, self.spell = call, spell
        self.now = clock or (lambda: time.time_ns() // 1_000_000)
        self.wait = wait or (lambda ms: time.sleep(ms / 1000))
        self.ids, self.keys, self.codes = SimpleNamespace(), SimpleNamespace(), {}
        steps = (self._accounts, self._class, self._bank, self._boards, self._final, self._contests)
        for step in steps:
            call(step)
        call(self._homework)
        self._play()
        call(self._note_keys)

    @classmethod
    def in_school(cls, school, spell=str):
        return cls(school.call, school.clock, school.wait, spell)

    @property
    def rules(self):
        return self.call(lambda: list(current_app.url_map.iter_rules()))

    def url(self, rule, **values):
        """An address for this rule. ``values`` replace the usual ids, as ``contest_id=`` does."""
        values = self._values(rule.endpoint) | values
        _, path = rule.build({name: values[name] for name in rule.arguments})
        return path + self._query(rule.endpoint)

    def pages(self):
        """Pairs of endpoint and address for every GET route, in each state that it can show.

        Those that begin /play need a pupil, and those that begin /teacher the owner.
        """
        ids, found = self.ids, []
        variants = [{}, {"contest_id": ids.lobby}, {"contest_id": ids.finished}]
        variants += [{"tournament_id": ids.new_tournament}, {"item_id": ids.sudoku}]
        variants += [{"item_id": ids.go_game}]
        for rule in self.rules:
            if "GET" in rule.methods:
                stands_alone = len(rule.arguments - {"kind"}) == 1
                usable = variants if stands_alone else [{}]
                if rule.endpoint == "questions.edit":
                    usable = [{}]
                if rule.endpoint == "bank.answer":
                    usable = [{}, {"item_id": ids.unmarked_go_problem}]
                urls = dict.fromkeys(self.url(rule, **values) for values in usable)
                found += [(rule.endpoint, url) for url in urls]
        return found

    def state(self, contest_id):
        return self.call(load_state, contest_id)

    def _values(self, endpoint):
        ids, keys = self.ids, self.keys
        usual = {
            "contest_id": ids.playing,
            "player_id": ids.player,
            "round_id": ids.closed_round,
            "class_id": ids.school_class,
            "pupil_id": ids.pupil,
            "tournament_id": ids.tournament,
            "entrant_id": ids.entrant,
            "number": 2,
            "final_id": ids.final,
            "school_id": ids.school,
            "item_id": ids.go_problem,
            "homework_id": ids.homework,
            "upload_id": ids.upload,
            "teacher_id": self.teachers[RIVAL],
            "kind": "csv",
            "genre_key": "sudoku",
        }
        special = {
            "asset": {"name": "site.css"},
            "accounts": {"token": keys.account_invitation},
            "board_hall": {"key": keys.boards, "code": keys.boards_code},
            "controls": {"round_id": ids.open_round},
            "entries": {"player_id": ids.finalist},
            "final_links": {
                "token": keys.school_invitation,
                "key": keys.final,
                "contest_id": ids.division,
            },
            "join.card": {"code": self.codes["solving"]},
            "join.name": {"code": keys.lobby_code},
            "projector": {"key": keys.projector},
            "public": {"key": keys.results},
            "puzzles": {"number": 3},
            "staff": {"token": keys.reset},
            "questions": {"item_id": ids.question},
        }
        return usual | special.get(endpoint.partition(".")[0], {}) | special.get(endpoint, {})

    def _query(self, endpoint):
        return {
            "bank.delete": f"?item={self.ids.sudoku}",
            "homework.from_bank": f"?item={self.ids.sudoku}",
            "privacy.find": "?q=Ada",
            "worksheets.fresh": f"?kind={SMALL_KIND}&count=2",
            "worksheets.from_bank": f"?item={self.ids.sudoku}&item={self.ids.go_problem}",
        }.get(endpoint, "")

    def _act(self):
        return Act(self.now(), OWNER)

    def _accounts(self):
        self.teachers = {
            name: accounts.add_organiser(name, CHEAP_HASH, self.now()).id
            for name in (OWNER, VISITOR, RIVAL, COLLEAGUE, FORMER)
        }
        self.ids.owner = self.teachers[OWNER]
        self.keys.account_invitation = accounts.invite(self.now())
        self.keys.reset = staff.make_reset_link(self.ids.owner, self.teachers[RIVAL], self.now())

    def _class(self):
        pupils = [rosters.Pupil(self.spell(name), name.split()[0]) for name in CLASS]
        listed = class_import.ClassList(self.spell("Otters"), self.spell("Hill School"), pupils)
        [self.ids.school_class] = class_import.save(self.ids.owner, [listed], [], self.now())
        self.ids.pupil = classes.pupils_of(self.ids.school_class)[0].id
        for name in (COLLEAGUE, FORMER):
            sharing.share(self.ids.owner, self.ids.school_class, self.teachers[name])

    def _bank(self):
        def hold(**texts):
            files = [(self.spell(f"homemade {n}"), text.encode(), "") for n, text in texts.items()]
            items, refusals = uploads.read(self.ids.owner, files, None, str)
            assert not refusals, refusals
            upload_id = bank.hold(self.ids.owner, items, [], self.now())
            made = dict(zip(texts, (item.id for item in items), strict=True))
            vars(self.ids).update(made)
            return upload_id

        bank.save(self.ids.owner, hold(sudoku=SUDOKU, go_problem=GO_PROBLEM, go_game=GO_GAME))
        question = Question(self.spell("Legs of a homemade stool?"), ("3",), self.spell("Count."))
        questions.add(self.ids.owner, question, self.now())
        self.ids.question = bank.items_of(self.ids.owner)[-1].id
        self.ids.upload = hold(unmarked_go_problem=UNMARKED_GO_PROBLEM)

    def _homework(self):
        ids, due = self.ids, date.fromtimestamp(self.now() / 1000 + 3 * 86_400)
        terms = setting.Terms(ids.school_class, self.spell("Weekend"), due, "UTC", True)
        items = [ids.question, ids.sudoku, ids.go_problem]
        ids.homework = setting.from_bank(terms, ids.owner, items, self.now())

    def _boards(self):
        """One tournament that has not begun, and one with round 1 played and round 2 paired."""
        ids, now = self.ids, self.now()
        club = [entering.Newcomer(self.spell(name)) for name in CHESS_CLUB]
        for label, name, game in (("new_tournament", "Go", "go"), ("tournament", "Chess", "chess")):
            settings = tournaments.Settings(self.spell(f"{name} ladder"), game, 3, False)
            setattr(ids, label, entering.create_with(ids.owner, settings, club, now))
        cards = select(BoardCard.id).filter_by(tournament_id=ids.tournament)
        for number in (1, 2):
            games = db.session.scalars(cards.where(BoardCard.black_id.is_not(None))).all()
            rounds.record(ids.tournament, dict.fromkeys(games, fide.Result.WHITE_WINS), now)
            pairing.ask_for(ids.tournament, number, now)
            pairing.pair(ids.tournament, now)
        entrants = select(Entrant.id).order_by(Entrant.id)
        ids.entrant = db.session.scalar(entrants.filter_by(tournament_id=ids.tournament))
        ids.new_entrant = db.session.scalar(entrants.filter_by(tournament_id=ids.new_tournament))

    def _final(self):
        """Two schools in one division, each with a pupil yet to come, and a third invited."""
        ids, now = self.ids, self.now()
        ids.final = finals.create(ids.owner, self.spell("County final"), now)
        final = db.session.get_one(Final, ids.final)
        finals.add_division(final, self.spell("Juniors"), "7-9", "UTC", now)
        finals.set_public(final, True)
        [ids.division] = finals.division_ids(ids.final)
        contests.edit(ids.division, QUICK | {"rounds": 3}, now)
        for teacher, labels in ((VISITOR, "school finalist"), (RIVAL, "rival_school rival_player")):
            name, *team = map(self.spell, TEAMS[teacher])
            school = schools.add(ids.final, name)
            schools.accept(schools.invite(school, now), self.teachers[teacher], now)
            entries.enter(school, ids.division, [entries.Entry(each) for each in team], now)
            entered = sorted(player.id for player in schools.players_of(school, ids.division))
            entries.check_in(school, entered[:2], self._act())
            vars(ids).update(zip(labels.split(), (school.id, entered[0]), strict=True))
        invited = schools.add(ids.final, self.spell("West School"))
        ids.invited_school, self.keys.school_invitation = invited.id, schools.invite(invited, now)

    def _contests(self):
        ids, now = self.ids, self.now()

        def create(name, by=ids.owner, **settings):
            return contests.create(by, QUICK | settings | {"name": self.spell(name)}, now)

        former = self.teachers[FORMER]
        ids.lobby = create("Friday puzzles")
        for name in ("Sam Whitlock", "Tara Quill"):
            self.codes["lobby"] = enrolment.join(ids.lobby, self.spell(name), now).code
        ids.finished = create("Autumn cup", rounds=1, class_id=ids.school_class)
        ids.playing = create(
            "Winter cup", former, rounds=3, class_id=ids.school_class, naming="initial"
        )
        sharing.withdraw(ids.owner, ids.school_class, former)
        guest_id = players.add(ids.finished, self.spell("Uma Brandt"), self._act())
        for contest_id in (ids.finished, ids.playing):
            for player_id in load_state(contest_id).players:
                enrolment.arrive(contest_id, player_id, now)
        ids.guest = guest_id
        self.codes["finished"] = load_state(ids.finished).players[guest_id].code
        lineup.choose_from_bank(ids.finished, 1, bank.owned(ids.owner, ids.question), self._act())
        publishing.make_link(ids.finished, now)
        for contest_id in (ids.lobby, ids.finished, ids.playing, ids.division):
            puzzles.stock(contest_id)

    def _play(self):
        ids = self.ids
        begun = (ids.finished, ids.playing, ids.division)
        for contest_id in begun:
            self.call(progress.start, contest_id, self._act())
        self.wait(2000)
        for contest_id in begun:
            state = self.state(contest_id)
            for player_id in sorted(state.latest.seats)[:3]:
                self._take_turn(state, player_id, solves=True)
            self.call(controls.end_round, contest_id, state.latest.id, self._act())
        self.wait(2000)

        state = self.state(ids.playing)
        ids.closed_round, ids.open_round = (each.id for each in state.rounds)
        solving, ready, done, _, withdrawn, removed = sorted(state.players)
        ids.player = solving
        self._take_turn(state, solving, solves=False)
        self._take_turn(state, done, solves=True)
        self.call(players.withdraw, ids.playing, withdrawn, self._act())
        self.call(players.remove, ids.playing, [removed], self._act())
        stages = {"solving": solving, "ready": ready, "done": done}
        self.codes |= {stage: state.players[each].code for stage, each in stages.items()}
        ids.late_player, self.codes["outside"] = self.call(self._come_late)
        ids.withdrawn_player, ids.removed_player = withdrawn, removed

    def _take_turn(self, state, player_id, solves):
        round_ = state.latest

        def turn():
            return play.Turn(state.contest.id, player_id, round_.id, self.now())

        self.call(play.start, turn())
        if solves:
            self.wait(100)
            if round_.genre.key == "question":
                self.call(play.check, turn(), {"c0": self.spell("Four")})
            solution = round_.genre.solution(round_.puzzle_of(player_id))
            self.call(play.check, turn(), {f"c{cell}": each for cell, each in enumerate(solution)})

    def _come_late(self):
        player = enrolment.join(self.ids.playing, self.spell("Vik Rahman"), self.now())
        return player.id, player.code

    def _note_keys(self):
        ids, keys, get = self.ids, self.keys, db.session.get_one
        keys.lobby_code = get(Contest, ids.lobby).code
        keys.projector = get(Contest, ids.playing).projector_key
        keys.results = get(Contest, ids.finished).results_key
        keys.final = get(Final, ids.final).results_key
        tournament = get(BoardTournament, ids.tournament)
        keys.boards, keys.boards_code = tournament.public_key, tournament.code
