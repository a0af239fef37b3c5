"""Retakes the pictures in docs/images: ``python -m docs.take_screenshots``.

It plays a lesson for 31 made-up pupils on a server of its own. It needs the browser tests'
dependencies and Chromium.
"""

import base64
import re
import tempfile
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from random import Random
from urllib.parse import urlsplit

from PIL import Image
from playwright.sync_api import expect, sync_playwright

import run
from e2e.conftest import QUIET
from e2e.people import PASSWORD, PROJECTOR, People, press_start
from e2e.server import Server
from e2e.steering import close_round, open_round
from puzzleswiss.clock import wall_clock
from puzzleswiss.services.attempts import play
from puzzleswiss.services.contests.changes import changing

IMAGES = Path(__file__).parent / "images"
#: Only shown on the pages. Every request goes to the server's loopback address.
SHOWN_ADDRESS = "http://192.168.1.20:8000"
NAMES = """
    Aisha Alfie Amara Arjun Bea Callum Chloé Daria Dylan Elif Emeka Freya Hana Hugo Imogen Isaac
    Jun Kofi Leila Luca Maya Mohammed Niamh Noah Olena Oscar Priya Rosa Tariq Yusuf Zoë
""".split()  # noqa: SIM905
DESK = {"width": 1100, "height": 720}
STOP_CLOCK = "(clock, face) => { clock.classList.add('still'); clock.textContent = face; }"
MONTAGE = """
<body style="margin:0;width:1400px;height:680px;background:#e9e5ff">
<img src="{wall}" style="position:absolute;left:36px;top:52px;width:980px;
  border:12px solid #20243a;border-radius:18px">
<img src="{phone}" style="position:absolute;left:1072px;top:36px;width:272px;
  border:solid #20243a;border-width:26px 10px;border-radius:36px">
"""


class Lesson:
    """One pupil has a browser. The others sign in without one and move through the services."""

    def __init__(self, playwright, people):
        self.playwright, self.people, self.server = playwright, people, people.server
        self.teacher = people.device(viewport=DESK)
        self.classmates = []
        self.dice = Random(6)

    def press(self, name):
        self.teacher.locator("a, button").get_by_text(name, exact=True).first.click()
        self.teacher.wait_for_load_state()

    def make_account(self):
        self.teacher.goto(urlsplit(self.server.welcome_url).path)
        self.teacher.get_by_label("Your name").fill("Teacher")
        self.teacher.get_by_label("Password").fill(PASSWORD)
        self.press("Make my account")

    def import_class(self):
        for name in ("Classes", "Add a class"):
            self.press(name)
        self.teacher.get_by_label("Paste the names").fill("\n".join(NAMES))
        self.teacher.get_by_label("Name of the class").fill("6B")
        for name in ("Preview", "Save the list", "Login cards"):
            self.press(name)
        codes = self.teacher.locator(".login-cards .own-code").all_inner_texts()
        holders = self.teacher.locator(".login-cards .holder").all_inner_texts()
        self.cards = dict(zip(holders, codes, strict=True))

    def fill_in_contest(self):
        for name in ("Classes", "New contest"):
            self.press(name)
        self.teacher.get_by_label("Name of the contest").fill("6B Puzzle Cup")

    def open_lobby(self):
        self.press("Open the lobby")
        self.wall = self.people.device(viewport=PROJECTOR)
        self.wall.goto(self.teacher.get_by_text("Open the projector page").get_attribute("href"))

    def sign_in(self, names):
        for name in names:
            device = self.playwright.request.new_context(base_url=self.server.url)
            home = device.get("/").text()
            action = re.search(r'<form method="post" action="([^"]+)"', home)[1]
            token = re.search(r'name="csrf_token" value="([^"]+)"', home)[1]
            assert device.post(action, form={"csrf_token": token, "code": self.cards[name]}).ok
            self.classmates.append(device)

    def refresh(self):
        for device in self.classmates:
            device.get("/play")  # or the teacher would see them as offline
        self.teacher.reload()
        self.wall.reload()

    def play_for(self, seconds, but=None):
        """Open the next round, and make it look as it would after this long."""
        open_round(self.server)
        self.server.call(self._play_for, self.server.state(), seconds * 1000, but)

    def _play_for(self, state, ms, but):
        now, round_ = wall_clock(), state.latest
        with changing(state.contest.id, now) as contest:
            contest.started_at -= ms
        for player in state.playing:
            if player.name == but:
                continue
            started = now - ms + self.dice.randint(1000, 6000)
            solved = started + self.dice.randint(55_000, 310_000)
            play.start(play.Turn(state.contest.id, player.id, round_.id, started))
            solution = round_.genre.solution(round_.puzzle_of(player.id))
            filled = len(solution) * (now - started) // (solved - started)
            form = {f"c{cell}": digit for cell, digit in enumerate(solution[:filled])}
            turn = play.Turn(state.contest.id, player.id, round_.id, min(solved, now))
            (play.check if solved < now else play.save)(turn, form)

    def play_whole_rounds(self, count):
        for _ in range(count):
            self.play_for(285)
            close_round(self.server)

    def half_solve(self, name):
        phone = self.people.pupil(
            self.cards[name], viewport={"width": 360, "height": 736}, device_scale_factor=2
        )
        press_start(phone)
        state = self.server.state()
        [player] = [each for each in state.playing if each.name == name]
        solution = state.latest.genre.solution(state.latest.puzzle_of(player.id))
        cells = phone.locator("#grid .board td input").all()
        for cell in cells[: len(cells) // 2]:
            cell.fill(solution[int(cell.get_attribute("name")[1:])])
        cells[len(cells) // 2].focus()
        return phone


def save(name, picture):
    Image.open(BytesIO(picture)).convert("RGB").quantize(256, Image.Quantize.FASTOCTREE).save(
        IMAGES / f"{name}.png", optimize=True
    )


def shoot(name, page, height=720):
    page.mouse.move(0, 0)
    clip = {"x": 0, "y": 0, "width": page.viewport_size["width"], "height": height}
    save(name, page.screenshot(full_page=True, clip=clip))


def shoot_side_by_side(people, wall, phone):
    time_left = phone.get_by_role("timer").inner_text()

    def address(page):
        # The two pictures are taken moments apart, so both clocks are stopped at one time.
        page.route("**/poll*", lambda route: None)
        page.get_by_role("timer").evaluate(STOP_CLOCK, time_left)
        return "data:image/png;base64," + base64.b64encode(page.screenshot()).decode()

    canvas = people.device(viewport={"width": 1400, "height": 680})
    canvas.set_content(MONTAGE.format(wall=address(wall), phone=address(phone)))
    save("contest", canvas.screenshot())


@contextmanager
def a_lesson():
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        server = Server(Path(folder), PUZZLESWISS_URL=SHOWN_ADDRESS).start()
        try:
            browser = playwright.chromium.launch(executable_path=run.find_browser(), args=QUIET)
            yield Lesson(playwright, People(browser, server))
        finally:
            server.kill()


def take_all(lesson):
    teacher = lesson.teacher
    lesson.make_account()
    lesson.import_class()
    shoot("cards", teacher, 520)
    lesson.fill_in_contest()
    shoot("new-contest", teacher)
    lesson.open_lobby()
    lesson.sign_in(NAMES)
    lesson.refresh()
    shoot("projector-lobby", lesson.wall)

    lesson.press("Start the contest")
    lesson.play_whole_rounds(2)
    lesson.play_for(140, but="Maya")
    phone = lesson.half_solve("Maya")
    lesson.refresh()
    shoot("live", teacher)
    shoot_side_by_side(lesson.people, lesson.wall, phone)
    phone.close()
    lesson.wall.unroute_all(behavior="ignoreErrors")
    close_round(lesson.server)

    lesson.play_whole_rounds(2)
    lesson.wall.reload()
    expect(lesson.wall.locator(".podium")).to_be_visible()
    shoot("podium", lesson.wall)
    lesson.press("Results")
    shoot("results", teacher)


if __name__ == "__main__":
    with a_lesson() as lesson:
        take_all(lesson)
