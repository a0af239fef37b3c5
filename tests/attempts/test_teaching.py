import pytest
from sqlalchemy import select

from puzzleswiss.genres import GENRES, frames
from puzzleswiss.genres.kinds import KINDS
from puzzleswiss.genres.lessons import lesson
from puzzleswiss.genres.plan import PuzzlePlan
from puzzleswiss.models.attempt import Attempt
from puzzleswiss.models.base import db
from puzzleswiss.services.contests import puzzles
from puzzleswiss.services.contests.changes import changing
from tests.browser import form_fields, words
from tests.solving import pooled

SUDOKU = GENRES["sudoku"]
SMALL = "/practice/sudoku?size=4&level=easy"


def mixed(school, *genres, **settings):
    plan = PuzzlePlan(genres=genres, age="7-9").as_data()
    return school.contest(players=2, puzzle_plan=plan, **{"rounds": 3} | settings)


def hints_taken(school):
    return school.call(lambda: list(db.session.scalars(select(Attempt.hints))))


def cells(browser):
    return {each["name"]: each["value"] for each in browser.page.select(".live td input")}


def marks(browser, kind):
    return len(browser.page.select(f"#practice .is-{kind}"))


def wrong_entry(puzzle, names):
    """An open cell, and a digit that a given in its row already has."""
    digits = {name: max(puzzle.givens[int(name[1:]) // 4 * 4 :][:4]) for name in names}
    return next({name: str(digit)} for name, digit in digits.items() if digit)


@pytest.fixture
def visitor(school):
    return school.browser().open(SMALL)


@pytest.fixture
def puzzle(school, visitor):
    return pooled(school, KINDS["sudoku-4-easy"])[0]


def test_a_hint_says_where_then_why_then_moves_and_counts_once(school, visitor, puzzle):
    assert "Look at the marks" in visitor.press("Hint").text
    assert marks(visitor, "look") and not marks(visitor, "decided")
    assert "Look at the marks" in visitor.reload().text

    reason = frames.of_hint(SUDOKU, puzzle, "")[1].text
    assert str(reason) in visitor.press("Tell me more").text
    assert marks(visitor, "decided") == 1 and not any(cells(visitor).values())

    visitor.press("Do it for me")
    ((name, digit),) = [pair for pair in cells(visitor).items() if pair[1]]
    assert SUDOKU.solution(puzzle)[int(name[1:])] == digit
    assert hints_taken(school) == [1]
    assert "Look at the marks" in visitor.press("Hint").text
    assert hints_taken(school) == [2]


def test_a_second_press_gives_away_no_more(school, visitor):
    for label in ("Hint", "Tell me more", "Do it for me"):
        page = visitor.page
        first = visitor.press(label).text, cells(visitor)
        visitor.page = page
        assert (visitor.press(label).text, cells(visitor)) == first
    assert hints_taken(school) == [1]


def test_a_hint_goes_once_the_pupil_has_made_its_move(visitor, puzzle):
    after = frames.of_hint(SUDOKU, puzzle, "")[-1].entries
    move = {f"c{slot}": digit for slot, digit in enumerate(after) if digit != "."}
    assert visitor.press("Hint").press("Save", **move).page.select_one("#advice") is None


def test_a_clash_is_marked_and_a_hint_takes_it_out_first(visitor, puzzle):
    wrong = wrong_entry(puzzle, cells(visitor))
    fields = form_fields(visitor.page.select_one("#practice form")) | wrong
    assert "is-clash" in visitor.client.post("/practice/save", data=fields).json["coach"]
    assert "break a rule" in visitor.reload().text and marks(visitor, "clash") == 1

    assert "breaks a rule" in words(visitor.press("Hint").page.select_one("#advice"))
    (name,) = wrong
    visitor.press("Save", **{name: SUDOKU.solution(puzzle)[int(name[1:])]})
    assert visitor.page.select_one("#advice") is None

    visitor.press("Save", **wrong)
    assert not any(cells(visitor.press("Do it for me")).values())


def test_right_work_costs_no_hint(school, visitor, puzzle):
    answer = {f"c{slot}": digit for slot, digit in enumerate(SUDOKU.solution(puzzle))}
    assert "Press Check" in visitor.press("Hint", **answer).text
    assert hints_taken(school) == [0]


def test_go_hints_play_the_problem_out(school):
    visitor = school.browser().open("/practice/go")
    for _ in range(12):
        visitor.press("Hint")
    assert "You solved it!" in visitor.press("Check").text


def test_a_round_gives_no_hint_and_marks_no_clash(school):
    contest = mixed(school, "sudoku").start()
    pupil = contest.pupil("P1").press("Start")
    wrong = wrong_entry(contest.state.latest.puzzle_of(contest.player("P1").id), cells(pupil))
    assert pupil.page.select_one("[name=hint]") is None
    assert "A small example" in pupil.text

    pupil.press("Save", hint="0", **wrong)
    fields = form_fields(pupil.page.select_one("#grid")) | {"hint": "0"}
    assert "coach" not in pupil.client.post("/play/save", data=fields).json
    assert pupil.page.select_one("#advice, .b-marks") is None
    assert hints_taken(school) == [0, 0]


@pytest.mark.parametrize("label", ["Hint", "See the solution"])
def test_practice_gives_no_help_with_what_has_become_a_rounds_puzzle(school, label):
    contest = mixed(school, "sudoku")
    pupil = contest.pupil("P1").open(SMALL).press("Save")
    practised, before = pooled(school, KINDS["sudoku-4-easy"])[0], pupil.page

    def choose():
        with changing(contest.id, school.now) as row:
            puzzles.put(row, 1, "sudoku", "easy", SUDOKU.dump(practised), is_chosen=True)

    school.call(choose)
    contest.start()

    for page in (pupil.press(label).page, pupil.open(SMALL + "&n=0&solution=1").page):
        assert page.select_one("#advice, #steps") is None
        assert page.select_one(".live")["data-puzzle"] != before.select_one(".live")["data-puzzle"]


def test_a_lesson_guides_each_move_and_leads_on_to_practice(school):
    visitor = school.browser().open(SMALL).follow("Learn Sudoku")
    for part in lesson(SUDOKU):
        assert str(part.step.text) in visitor.text and marks(visitor, "decided") == 1
        assert "green frame" in visitor.text
        ((slot, digit),) = part.step.decides.items()
        visitor.press("Check", **{f"c{slot}": int(digit) % 4 + 1})
        assert marks(visitor, "wrong") == 1 and "green frame" not in visitor.text
        answer = {f"c{at}": each for at, each in enumerate(SUDOKU.solution(part.puzzle))}
        visitor.press("Check", **answer)
        visitor.follow("Play it" if part is lesson(SUDOKU)[-1] else "Next")
    assert visitor.path.startswith("/practice/sudoku")
    assert {visitor.open(f"/learn/{at}").status for at in ("sudoku/0", "go/4", "x/1")} == {404}


def test_the_lobby_offers_no_lesson_for_a_round_that_will_not_be_played(school):
    plan = PuzzlePlan(genres=("sudoku", "tents", "akari", "masyu")).as_data()
    for players, rounds, lessons in [(2, 2, 2), (4, None, 3), (9, None, 4)]:
        lobby = school.contest(players, rounds=rounds, puzzle_plan=plan).pupil("P1")
        assert len(lobby.page.select("a[href^='/learn']")) == lessons


def test_lessons_are_offered_before_their_round_and_give_way_to_it(school):
    contest = mixed(school, "sudoku", "tents")
    pupil = contest.pupil("P1")
    assert "Learn Sudoku" in pupil.text and "Learn Akari" not in pupil.text
    assert not pupil.follow("Learn Tents").page.select_one("meta[http-equiv=refresh]")
    poll = pupil.page.select_one(".poll")["hx-get"]
    assert "HX-Redirect" not in pupil.client.get(poll, headers={"HX-Request": "true"}).headers

    contest.start()
    assert pupil.client.get(poll, headers={"HX-Request": "true"}).headers["HX-Redirect"] == "/play"
    assert "Round 1 is open!" in pupil.press("Check").text and pupil.path == "/play"

    contest.wait_for_close()
    assert "Learn Tents" in pupil.reload().text and "Learn Sudoku" not in pupil.text
    refresh = pupil.follow("Learn Tents").page.select_one("noscript meta[http-equiv=refresh]")
    school.wait(1000 * int(refresh["content"]) - 2000)
    assert pupil.reload().path != "/play"
    school.wait(2000)
    assert pupil.reload().path == "/play"


def test_the_review_carries_on_from_where_the_pupil_got_stuck(school):
    contest = mixed(school, "sudoku").start()
    stuck, forgetful = (contest.pupil(name).press("Start") for name in ("P1", "P2"))
    *right, last = cells(stuck)
    answer = contest.answer("P1")
    stuck.press(
        "Save", **{name: answer[name] for name in right} | {last: int(answer[last]) % 4 + 1}
    )
    forgetful.press("Save", **contest.answer("P2"))
    contest.wait_for_close()

    assert "Your answer was right" not in stuck.open("/play").text
    assert "went wrong" in stuck.follow("See the solution").text
    assert "Your answer was right" not in stuck.text
    assert "Step 1 of 1" in stuck.follow("Next").text
    assert f"only the {answer[last]} is missing" in stuck.text
    assert "Your answer was right" in forgetful.open("/play").text
    assert "Your answer was right" in forgetful.follow("See the solution").text


def wall_of(school, contest):
    return school.browser().open(f"/projector/{contest.state.contest.projector_key}")


def test_the_wall_shows_the_rules_of_a_new_genre_only(school):
    contest = mixed(school, "sudoku", "tents").start()
    wall = wall_of(school, contest)
    assert wall.page.select_one(".board") is None
    contest.wait_for_close()
    assert "How to play Tents" in wall.reload().text
    contest.wait_for_round().wait_for_close()
    assert "How to play" not in wall.reload().text


def test_the_teacher_walks_through_a_closed_round_and_the_next_one_waits(school):
    contest = mixed(school, "sudoku").start()
    round_, wall = contest.state.latest, wall_of(school, contest)
    teacher, show = school.teacher(), f"{contest.url}/walk/show"
    assert "only between rounds" in teacher.post(show, round=round_.id, step=3).text
    assert wall.reload().page.select_one(".board") is None

    contest.wait_for_close()
    assert "only between" in teacher.post(show, round=contest.state.latest.id, step=3).text
    teacher.open(contest.url).press("Explain round 1")
    assert "Where would you start?" in wall.reload().text
    teacher.press("Next").press("Next").press("Previous")
    school.wait(contest.state.contest.break_ms + 1000)
    assert str(frames.of_solution(SUDOKU, round_.puzzle)[1].text) in wall.reload().text

    teacher.open(contest.url).press("Start round 2")
    assert wall.reload().page.select_one(".board") is None
    teacher.press("Hold the next round")
    assert wall.reload().page.select_one(".board") is None


def test_the_podium_comes_back_after_the_last_rounds_walk(school):
    contest = mixed(school, "sudoku", rounds=1).start()
    contest.wait_for_close()
    teacher = school.teacher().open(contest.url).press("Explain round 1")
    assert "Well played" not in wall_of(school, contest).text
    teacher.press("Take it down")
    assert "Well played" in wall_of(school, contest).text
