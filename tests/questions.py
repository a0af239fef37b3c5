"""A teacher's own question, added and set through the pages."""

import io

from PIL import Image

TEXT, ANSWER, WHY, SHOWS = "How much <b>pie</b> is left?", "0.8125", "Count slices.", "A plum pie"


def picture(image=None, kind="PNG", **options):
    (image or Image.new("RGB", (300, 200), "plum")).save(file := io.BytesIO(), kind, **options)
    return io.BytesIO(file.getvalue()), "pie.png"


def add(teacher, **fields):
    usual = {"text": TEXT, "answers": ANSWER, "explanation": WHY, "description": SHOWS}
    teacher.open("/teacher/bank").follow("Add a question")
    return teacher.press("Save", **usual | {"picture": picture()} | fields)


def choose(teacher, contest, number=1):
    teacher.open(f"{contest.url}/puzzles/{number}")
    return teacher.press("Choose", within=teacher.row("Question"))
