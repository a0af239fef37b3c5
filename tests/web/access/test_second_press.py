"""Every form, sent twice."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import func, select

from puzzleswiss.models.base import db
from puzzleswiss.models.contest import Contest
from puzzleswiss.services.attempts import work
from tests.browser import form_fields


@pytest.mark.parametrize("got_reply", [False, True], ids=["double click", "reload"])
def test_a_form_sent_again_changes_nothing_and_answers_alike(site, forms, got_reply):
    faults = []
    for form in forms:
        if form.method != "POST" or not form.changes or "press" not in form.fields:
            continue
        first = form.send(site)
        rows, client = site.rows(), first.client
        cookie = client.get_cookie("puzzleswiss").value
        if not got_reply:
            client.set_cookie("puzzleswiss", site.cookies[form.role])
        fields = {"csrf_token": site.tokens[form.role]} | form.fields
        second = client.post(form.action, data=fields)
        changed = [table.name for table, now in site.rows().items() if now != rows[table]]
        is_check = form.endpoint.endswith(".check") and work.is_check(form.fields)
        if is_check or form.endpoint == "play.check":  # every Check is counted, and is free
            changed = [name for name in changed if name != "attempt"]
        faults += [f"{form} changed {name}" for name in changed]
        if (second.status_code, second.location) != (first.status, first.location):
            faults.append(f"{form} answered {second.status_code} {second.location}")
        read = site.app.session_interface.read
        after = read(client.get_cookie("puzzleswiss").value)
        if any(after.get(who) != read(cookie).get(who) for who in ("_user_id", "pupil", "player")):
            faults.append(f"{form} signed someone else in")
    assert not faults, "\n".join(faults)


def test_only_the_saving_script_posts_without_a_press(forms):
    unmarked = {form.endpoint for form in forms if form.changes and "press" not in form.fields}
    assert unmarked <= {"play.save"}


def test_two_presses_at_once_open_one_lobby(site):
    site.go_to("usual")
    teacher = site.school.teacher().follow("New contest")
    fields = form_fields(teacher.page.select_one("main form")) | {"name": "Twice"}
    cookie = teacher.client.get_cookie("puzzleswiss").value

    def press(_):
        client = site.app.test_client()
        client.set_cookie("puzzleswiss", cookie)
        return client.post(teacher.path, data=fields).location

    with ThreadPoolExecutor(2) as pool:
        [lobby] = set(pool.map(press, range(2)))
    made = select(func.count()).select_from(Contest).filter_by(name="Twice")
    assert lobby.startswith("/teacher/contests/")
    assert site.school.call(lambda: db.session.scalar(made)) == 1
