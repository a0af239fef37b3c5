"""A teacher uploads a Go problem, and two pupils play it as a round and review it."""

from playwright.sync_api import expect

from e2e.people import open_lobby
from e2e.server import wait_until
from e2e.solving import play, solve
from puzzleswiss.genres import GENRES
from puzzleswiss.go import Point

PROBLEM = (
    b"(;SZ[9]AW[bb]AB[ab][cb][bc][ca]"
    b"(;B[aa];W[ba];B[dd]C[This is a decoy])"
    b"(;B[ba]C[Correct. The stone had one liberty.]))"
)


def test_an_uploaded_problem_is_played_and_reviewed(people, server):
    teacher = people.teacher()
    teacher.goto("/teacher/bank/add")
    file = {"name": "atari.sgf", "mimeType": "application/x-go-sgf", "buffer": PROBLEM}
    teacher.get_by_label("Or choose files").set_input_files(file)
    teacher.get_by_role("button", name="Preview").click()
    expect(teacher.locator(".lines span")).to_have_text("B9")
    teacher.get_by_role("button", name="Edit the answer").click()
    teacher.get_by_label("Aim, for pupils").fill("Black to capture")
    teacher.get_by_role("button", name="Confirm the answer").click()
    teacher.get_by_role("button", name="Save").click()
    expect(teacher.get_by_text("1 puzzle was saved.")).to_be_visible()

    code = open_lobby(teacher, rounds=1, round_minutes=30, break_seconds=1, ends_when_solved=True)
    lobby = teacher.url
    teacher.goto(lobby + "/puzzles/1")
    teacher.get_by_role("button", name="Choose").click()
    expect(teacher.locator("#round-1")).to_contain_text("Go")
    pupils = {"Ada": people.pupil(code, "Ada"), "Ben": people.pupil(code, "Ben", script=False)}
    teacher.goto(lobby)
    teacher.get_by_role("button", name="Start").click()
    wait_until(lambda: server.state().latest)

    state = server.state()
    for player in state.players.values():
        page, puzzle = pupils[player.name], state.latest.puzzle_of(player.id)
        page.locator("#start").click()
        expect(page.get_by_text("Black to capture")).to_be_visible()
        assert "one liberty." not in page.content()
        page.locator(f"#go-{puzzle.label(Point(1, 1))}").click()
        expect(page.locator(".note.bad")).to_contain_text("already a stone")
        play(page, puzzle.label(Point(3, 3)))
        page.locator("#check").click()
        expect(page.get_by_text("Not right yet")).to_be_visible()
        page.get_by_role("button", name="Undo").click()
        expect(page.locator(".b-news")).to_contain_text("Choose a point.")
        solve(page, GENRES["go"], puzzle)
        expect(page.locator("#grid")).to_have_count(0)

    for page in pupils.values():
        page.get_by_role("link", name="See the solution").click()
        page.locator("#viewer").get_by_role("link", name="Next").click()
        expect(page.locator("#viewer")).to_contain_text("The stone had one liberty.")
        expect(page.locator("#viewer")).to_contain_text("Captured by Black: 1.")
