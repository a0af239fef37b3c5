"""A class checks steadily while a teacher uploads files near the limits, and goes on with them.

Run: python -m benchmarks.uploads [JOB ...]   Exits with 1 if a target is missed.
"""

import asyncio
import sys
import time
import zipfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from io import BytesIO
from itertools import count, islice, product
from multiprocessing import get_context
from pathlib import Path
from random import Random

import psutil
from flask import Flask
from openpyxl import Workbook
from PIL import Image
from werkzeug import Request, Response

from puzzleswiss import fide
from puzzleswiss.aside import IDLE_SECONDS
from puzzleswiss.services.people import accounts
from puzzleswiss.simulation import Host
from puzzleswiss.simulation.player import Habits, Player
from puzzleswiss.simulation.report import Report
from puzzleswiss.simulation.throwaway import throwaway_server
from tests.browser import Browser

PUPILS, CHECKS_A_SECOND, QUIET_SECONDS, LONGEST_SECONDS = 30, 30, 5, 900
MOST_P99_MS = 250
#: Python keeps some of what the teacher's long pages took, and uses it again.
MOST_MEGABYTES_KEPT = 100
HARD_SUDOKU = "800000000003600000070090200050007000000045700000100030001000068008500010090000400"
rng = Random(1)


def name():
    words = ("".join(rng.choices("bdgklmnrst", k=4)) for _ in range(2))
    return " ".join("".join(c + rng.choice("aeiou") for c in word).title() for word in words)


def trf_file():
    """1,000 players after 9 rounds of 11, in which nobody met twice."""
    cards = [
        fide.Card(round_, *(at, 501 + (at + round_) % 500)[:: (-1) ** round_], result)
        for round_, at in product(range(1, 10), range(1, 501))
        for result in [rng.choice([fide.Result.WHITE_WINS, fide.Result.BLACK_WINS])]
    ]
    players = [fide.Player(number, name(), 2600 - number) for number in range(1, 1001)]
    return fide.write_trf(fide.Tournament(players, 11, cards)).encode()


def go_game():
    points = rng.sample(list(map("".join, product("abcdefghijklmnopqrs", repeat=2))), 240)
    moves = (f";{'BW'[at % 2]}[{point}]C[{name()}]" for at, point in enumerate(points))
    return f"(;GM[1]SZ[19]PB[{name()}]PW[{name()}]{''.join(moves)})".encode()


def zip_file():
    with zipfile.ZipFile(content := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(1000):
            archive.writestr(f"{number}.sgf", go_game())
    return content.getvalue()


def workbook(heading, rows):
    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in (heading, *rows):
        sheet.append(row)
    book.save(content := BytesIO())
    return content.getvalue()


def class_list():
    rows = ([name(), f"{at // 25}a", *rng.choices(range(10**6), k=30)] for at in range(5000))
    return workbook(["Name", "Class", *(f"Mark {n}" for n in range(30))], rows)


def questions():
    rows = ([" ".join(name() for _ in range(20)), str(at)] for at in range(1000))
    return workbook(["Question", "Answer"], rows)


def hard_puzzles():
    orders = ("0" + "".join(rng.sample("123456789", 9)) for _ in count())
    lines = (HARD_SUDOKU.translate(str.maketrans("0123456789", order)) for order in orders)
    return "\n".join(islice(lines, 60)).encode()


def picture():
    Image.radial_gradient("L").resize((8000, 6400)).convert("RGB").save(file := BytesIO(), "png")
    return file.getvalue()


def import_tournament(teacher, data):
    teacher.open("/teacher/boards/new").press("Make the tournament", file=(data, "open.trf"))
    home = teacher.press("Make the tournament").path
    teacher.post(f"{home}/pair", pair=10)
    while "Pairing round" in teacher.text:
        time.sleep(0.5)
        teacher.open(home)
    assert "Round 10 of" in teacher.text
    for page in "table", "results.xlsx":
        assert teacher.client.get(f"{home}/{page}").status_code == 200


def add_to_bank(teacher, data):
    teacher.open("/teacher/bank/add").press("Preview", files=(data, "book"))
    assert "saved." in teacher.press("Save").text, teacher.text[:500]


def add_and_view(teacher, data):
    add_to_bank(teacher, data)
    assert "Move 1 " in teacher.follow("View or rename").follow("First").follow("Next").text


def import_classes(teacher, data):
    teacher.open("/teacher/classes/import").press("Preview", file=(data, "school.xlsx"))
    assert "5000 pupils are saved" in teacher.press("Save the list").text, teacher.text[:500]


def import_questions(teacher, data):
    teacher.open("/teacher/bank/questions/import").press("Preview", file=(data, "quiz.xlsx"))
    assert "saved." in teacher.press("Save").text, teacher.text[:500]


def add_question(teacher, data):
    typed = {"text": "What is it?", "answers": "A ball", "description": "Something round"}
    teacher.open("/teacher/bank/questions/new").press("Save", picture=(data, "ball.png"), **typed)
    assert "was saved" in teacher.text, teacher.text[:500]


def back_up(teacher, _data):
    assert teacher.client.get("/teacher/backups/download").data.startswith(b"PK")


#: What makes the file, and what the teacher does with it.
JOBS = {
    "trf": (trf_file, import_tournament),
    "sgf": (lambda: b"".join(go_game() for _ in range(1000)), add_and_view),
    "zip": (zip_file, add_to_bank),
    "xlsx": (class_list, import_classes),
    "puzzles": (hard_puzzles, add_to_bank),
    "questions": (questions, import_questions),
    "picture": (picture, add_question),
    "backup": (bytes, back_up),
}


async def check_steadily(url, code, folder):
    """When each Check was due, and the milliseconds from then until its answer."""
    pupils = [Player(url, name(), Random(n), Habits(), Report()) for n in range(PUPILS)]
    for pupil in pupils:
        await pupil.join(code)
    (folder / "joined").touch()
    checks = []

    async def work(pupil):
        browser, screen = pupil.browser, pupil.screen
        while screen.stage != "ready":
            await asyncio.sleep(0.2)
            screen.show(await browser.request("/play"), time.time())
        screen.show(await browser.request("/play/start", screen.hidden_fields, htmx=True), 0)
        fields, cell = screen.hidden_fields, next(iter(screen.solve()))
        (folder / "started").touch()
        due = time.time() + pupils.index(pupil) / CHECKS_A_SECOND
        for number in range(LONGEST_SECONDS * CHECKS_A_SECOND // PUPILS):
            await asyncio.sleep(due - time.time())
            if (folder / "done").exists():
                return
            form = fields | {cell: "12"[number % 2]}  # a change, so that each is written
            assert (await browser.request("/play/check", form, htmx=True)).status == 200
            checks.append((due, (time.time() - due) * 1000))
            due = max(time.time(), due + PUPILS / CHECKS_A_SECOND)

    await asyncio.gather(*map(work, pupils))
    return checks


def run_class(*arguments):
    return asyncio.run(check_steadily(*arguments))


def sign_up(url, host):
    """The tests' browser, whose requests are passed on to the real server."""

    @Request.application
    def pass_on(request):
        headers = dict(request.headers)
        with closing(HTTPConnection(url.removeprefix("http://"), timeout=300)) as server:
            server.request(request.method, request.full_path, request.get_data(), headers)
            reply = server.getresponse()
            return Response(reply.read(), reply.status, reply.getheaders())

    relay = Flask(__name__)
    relay.wsgi_app = pass_on
    with host.app.app_context():
        link = f"/welcome/{accounts.first_account_token()}"
    teacher = Browser(relay).open(link)
    return teacher.press(teacher.page.main.button.text, name="Teacher", password="long enough")


def megabytes(server):
    return sum(each.memory_info().rss for each in (server, *server.children())) / 1e6


def wait_for(file: Path, pupils):
    while not file.exists():
        assert not pupils.done(), pupils.result()
        time.sleep(0.1)


def measure(files):
    """The Checks, when each job ran, and the server's memory after each."""
    with throwaway_server() as served, ProcessPoolExecutor(1, get_context("spawn")) as pool:
        host, folder = Host(served.config), served.config.data_dir
        teacher, server = sign_up(served.url, host), psutil.Process(served.process.pid)
        contest = host.create_contest(rounds=1, round_ms=2 * LONGEST_SECONDS * 1000, break_ms=1000)
        pupils = pool.submit(run_class, served.url, contest.code, folder)
        spans = {}
        try:
            wait_for(folder / "joined", pupils)
            host.start(contest.id)
            wait_for(folder / "started", pupils)
            time.sleep(2)
            for job in "quiet", *files:
                began = time.time()
                if job == "quiet":
                    time.sleep(QUIET_SECONDS)
                else:
                    JOBS[job][1](teacher, BytesIO(files[job]))
                spans[job] = began, time.time(), server.memory_info().rss / 1e6
        finally:
            (folder / "done").touch()
        checks, give_up = pupils.result(), time.time() + IDLE_SECONDS + 5
        while server.children() and time.time() < give_up:
            time.sleep(0.5)
        host.close()
        return checks, spans, megabytes(server)


def main():
    files = {job: JOBS[job][0]() for job in sys.argv[1:] or JOBS}
    checks, spans, after = measure(files)
    print("job        file MB  seconds  Checks  p50 ms  p99 ms  p99/quiet  server MB")
    p99 = {}
    for job, (began, ended, memory) in spans.items():
        waits = sorted(wait for due, wait in checks if began <= due <= ended) or [0]
        p99[job] = waits[len(waits) * 99 // 100]
        print(
            f"{job:10} {len(files.get(job, '')) / 1e6:7.1f} {ended - began:8.1f} {len(waits):7}"
            f" {waits[len(waits) // 2]:7.0f} {p99[job]:7.0f} {p99[job] / p99['quiet']:10.1f}"
            f" {memory:10.0f}{'  MISSED' * (p99[job] > MOST_P99_MS)}"
        )
    before = spans["quiet"][2]
    keeps_memory = after > before + MOST_MEGABYTES_KEPT
    print(f"Memory with any children: {before:.0f} MB, then {after:.0f}{'  MISSED' * keeps_memory}")
    return int(keeps_memory or max(p99.values()) > MOST_P99_MS)


if __name__ == "__main__":
    sys.exit(main())
