"""Every route, asked for by everyone."""

import re
from urllib.parse import urlsplit

import pytest

from puzzleswiss.models.base import db, writing
from puzzleswiss.models.final import Final
from puzzleswiss.services.boards import tournaments
from puzzleswiss.services.codes import spaced
from puzzleswiss.services.contests import contests
from puzzleswiss.services.finals import finals, schools
from puzzleswiss.services.people import class_import
from tests.full_server import CHESS_CLUB, CLASS, COLLEAGUE, OWNER, QUICK, RIVAL, TEAMS, VISITOR
from tests.web.access.replayed_site import OTHER_PUPIL, PUPIL, ROLES, STRANGER, reader_of
from tests.web.access.who_may import (
    AUDIENCES,
    ITS_PUPILS,
    LINK_HOLDERS,
    STORES_NOTHING,
    audience_of,
)

A_GRID = re.compile(r'class="(\w+ )*board[ "]')
A_CELL = re.compile(r'name="c\d')
NEIGHBOUR = "Neighbour"


@pytest.fixture(scope="module")
def secrets(site):
    """Each name, code and key on the server, with the roles that may see it unasked."""
    surnames = [name.split()[1] for name in (*CLASS, *CHESS_CLUB)]
    others = ["Brandt", "Rahman", "Otters", "Autumn cup", " ladder", "homemade", "West School"]
    known = dict.fromkeys([*surnames, *others, *vars(site.server.keys).values()], ())
    known |= {"Winter cup": (PUPIL,), "County final": (VISITOR, RIVAL)}
    known |= dict.fromkeys(["Friday puzzles", "Whitlock", "Quill"], (OTHER_PUPIL,))
    shared = [name.split()[1] for name in CLASS] + ["Brandt", "Rahman", "Otters", "Autumn cup"]
    for each in (*shared, "Winter cup", site.server.keys.projector, site.server.keys.results):
        known[each] += (COLLEAGUE,)
    for teacher, (_school, *team) in TEAMS.items():
        known |= {name.split()[1]: (teacher,) for name in team}
    own = {site.server.codes["solving"]: PUPIL, site.server.codes["lobby"]: OTHER_PUPIL}
    teacher_of = {site.ids.school: VISITOR, site.ids.rival_school: RIVAL}
    for row in site.scenes["usual"].rows[db.metadata.tables["player"]]:
        code = row["code"]
        holders = (own.get(code), teacher_of.get(row["school_id"]))
        holders += (COLLEAGUE,) if row["contest_id"] in shared_contests(site) else ()
        known |= {code: holders, spaced(code): holders, row["session_key"]: ()}
    return known


def shared_contests(site):
    return site.ids.playing, site.ids.finished


def is_within_reach(site, role, values, fields):
    """A visitor has one of the schools. A colleague has the class, and none of the bank."""
    ids = site.ids
    if role == COLLEAGUE:
        has_contest = values.get("contest_id", ids.playing) in shared_contests(site)
        return has_contest and not ("contest_id" in values and "item" in fields)
    return role != VISITOR or values.get("school_id", ids.school) == ids.school


def leaks(secrets, reply, role, url):
    """What the reply gives away. A page may repeat its own address."""
    shown = (each for each, holders in secrets.items() if role not in holders and each not in url)
    # This one of the owner's questions was set in the class's contest.
    text = reply.text.replace("homemade stool", "") if role == COLLEAGUE else reply.text
    return [each for each in shown if each in text]


def is_refusal(reply, url):
    place = urlsplit(reply.location or "").path
    is_sent_away = (url.startswith("/teacher") and place == "/sign-in") or (
        url.startswith(("/play", "/unregister", "/me")) and place == "/" and "not-me" not in url
    )
    return is_sent_away or reply.status in (401, 403, 404)


def faults_in_refusal(site, secrets, reply, role, url):
    if changed := site.changed_tables():
        yield f"changed {changed}"
    for each in (reply, reply.followed()):
        if shown := leaks(secrets, each, role, url):
            yield f"showed {shown}"
        # A pupil's own lobby draws an example, but none that can be filled in.
        if A_GRID.search(each.text) and (role != OTHER_PUPIL or A_CELL.search(each.text)):
            yield "showed a grid"


def test_the_table_names_every_route_and_no_other(site):
    assert {rule.endpoint for rule in site.server.rules} == set(AUDIENCES)
    methods = {method for rule in site.server.rules for method in rule.methods}
    assert methods == {"GET", "HEAD", "OPTIONS", "POST"}


def test_the_search_for_secrets_finds_them_where_they_belong(site, secrets):
    """Otherwise a renamed pupil or class would let every test here pass unread."""
    seen = "".join(reply.text for reply in site.pages.values())
    seen += site.send(RIVAL, "GET", f"/teacher/schools/{site.ids.rival_school}").text
    typed = [each for each in secrets if re.fullmatch("[A-Z ]?[a-z]+( [A-Za-z]+)?", each)]
    assert len(typed) > 25
    assert [each for each in typed if each not in seen] == []
    assert spaced(site.server.codes["ready"]) in seen
    assert A_GRID.search(site.pages["/play"].text)
    assert A_CELL.search(site.pages["/play"].text)


def test_every_page_opens_in_every_state(site):
    failures = {url: reply.status for url, reply in site.pages.items() if reply.status >= 400}
    assert failures == {"/healthz": 503}  # no worker runs here


@pytest.mark.parametrize("role", ROLES)
def test_each_page_is_shown_to_its_audience_alone_and_changes_nothing(site, secrets, role):
    faults = []
    for rule in site.server.rules:
        if "GET" not in rule.methods:
            continue
        url, audience = site.server.url(rule), audience_of(rule)
        reply = site.send(role, "GET", url)
        if role not in audience.roles:
            found = list(faults_in_refusal(site, secrets, reply, role, url))
            found += [] if is_refusal(reply, url) else [f"answered {reply.status}"]
        else:
            found = [f"changed {name}" for name in site.changed_tables()]
            if is_refusal(reply, url) or (reply.status >= 400 and url != "/healthz"):
                found.append(f"refused with {reply.status}")
            if role in audience.to_their_own:
                found += [f"showed {each}" for each in leaks(secrets, reply.followed(), role, url)]
        faults += [f"{url} {fault}" for fault in found]
    assert not faults, "\n".join(faults)


def test_every_post_has_a_form_that_works(site, forms):
    posts = {rule.rule: rule.endpoint for rule in site.server.rules if "POST" in rule.methods}
    assert {form.rule for form in forms if form.method == "POST"} == set(posts)
    working = {form.rule for form in forms if form.changes}
    assert {posts[rule] for rule in posts.keys() - working} == STORES_NOTHING


@pytest.mark.parametrize("role", ROLES)
def test_each_post_is_taken_from_its_audience_alone(site, forms, secrets, role):
    """These are the very posts that change the data when the right person sends them."""
    faults = []
    for form in forms:
        if form.method != "POST":
            continue
        rule, values = site.rule_of("POST", form.action)
        audience, url = audience_of(rule), form.action
        if role == form.role and form.changes:  # finding the form has shown that already
            assert role in audience.roles, url
            continue
        reply = form.send(site, role)
        if role not in audience.roles or not is_within_reach(site, role, values, form.fields):
            found = list(faults_in_refusal(site, secrets, reply, role, url))
            # A pupil's post for a round that is not theirs leads back to their own page.
            if not is_refusal(reply, url) and (audience, reply.location) != (ITS_PUPILS, "/play"):
                found.append(f"answered {reply.status}")
        else:
            found = [f"refused with {reply.status}"] if is_refusal(reply, url) else []
            # These take the sender on to whatever they have shown the secret of.
            leads_on = form.fields.keys() & {"code", "back", "ticket", "password"}
            if role in audience.to_their_own and role != form.role and not leads_on:
                found += [f"showed {each}" for each in leaks(secrets, reply.followed(), role, url)]
        faults += [f"{url} {fault}" for fault in found]
    assert not faults, "\n".join(faults)


def test_every_post_needs_its_own_csrf_token(site, forms):
    faults = []
    for form in {form.rule: form for form in forms if form.method == "POST"}.values():
        for token in (None, site.tokens[RIVAL]):
            reply = form.send(site, edits={"csrf_token": token})
            # The device check stores nothing, and is there to explain a missing cookie.
            expected = 303 if form.endpoint == "device_check.send" else 400
            if reply.status != expected or site.has_written:
                faults.append(f"{form} answered {reply.status}")
    assert not faults, "\n".join(faults)


def test_a_link_with_a_wrong_secret_is_refused(site, forms, secrets):
    faults = []
    fields = {form.rule: form.fields for form in forms if form.method == "POST"}
    for rule in site.server.rules:
        if audience_of(rule) is LINK_HOLDERS:
            [secret] = rule.arguments & {"key", "token", "code"}
            right = site.rule_of("GET", site.server.url(rule))[1][secret]
            url = site.server.url(rule, **{secret: right[:-1] + "34"[right[-1] == "3"]})
            for method in rule.methods & {"GET", "POST"}:
                reply = site.send(STRANGER, method, url, fields.get(rule.rule))
                found = list(faults_in_refusal(site, secrets, reply, STRANGER, url))
                found += [] if reply.status == 404 else [f"answered {reply.status}"]
                faults += [f"{method} {url} {fault}" for fault in found]
    assert not faults, "\n".join(faults)


def test_shared_screens_show_no_code_and_no_name_that_was_to_be_shortened(site, secrets):
    codes = [each for each in secrets if each.isupper() and each != site.server.keys.lobby_code]
    codes.remove(site.server.keys.boards_code)
    surnames = [name.split()[1] for name in (*CLASS, *CHESS_CLUB)]
    for url, reply in site.pages.items():
        if url.startswith(("/projector/", "/boards/", "/results/", "/final/")):
            # The finished contest shows names as they were typed.
            hidden = codes if url.startswith("/results/") else codes + surnames
            assert [each for each in hidden if each in reply.text] == [], url


def test_a_pupil_sees_no_grid_before_start_and_no_solution_before_the_close(site):
    for rule in site.server.rules:
        is_homework = rule.endpoint == "own_homework.puzzle"  # it has no Start
        if "GET" in rule.methods and reader_of(rule.rule) == PUPIL and not is_homework:
            url = site.server.url(rule, round_id=site.ids.open_round)
            for role in ("ready", "outside"):
                assert not A_CELL.search(site.send(role, "GET", url).text), url
    review = f"/play/rounds/{site.ids.open_round}"
    for role in (PUPIL, "ready", "done", "outside"):
        reply = site.send(role, "GET", review)
        assert reply.status == 409
        assert not A_GRID.search(reply.text)


def test_no_page_names_another_host(site):
    named = re.compile(r"""(?:\b[a-z]+:|["'(=])//([\w.-]+)""")
    assets = [f"/static/{name}" for name in ("teacher.css", "site.js", "htmx.js", "icon.svg")]
    replies = site.pages | {url: site.send(STRANGER, "GET", url) for url in assets}
    hosts = {}
    for url, reply in replies.items():
        # This names a kind of document, and is never fetched.
        for host in named.findall(reply.text.replace("http://www.w3.org/2000/svg", "")):
            hosts.setdefault(host, url)
        if reply.is_page:
            assert "default-src 'none'" in reply.response.headers["Content-Security-Policy"]
    assert set(hosts) == {"localhost"}, hosts


@pytest.fixture(scope="module")
def neighbour(site):
    """The ids of a teacher who has an empty one of each thing, in a scene of that name."""
    site.go_to("usual")
    site.sign_in(NEIGHBOUR, site.school.teacher(NEIGHBOUR))
    who, now = site.school.organiser(NEIGHBOUR), site.school.now

    def make():
        final_id = finals.create(who, "Ours", now)
        finals.add_division(db.session.get_one(Final, final_id), "Ours", "7-9", "UTC", now)
        [class_id] = class_import.save(who, [class_import.ClassList("Ours", "", [])], [], now)
        settings = tournaments.Settings("Ours", "chess", 3, False)
        return {
            "contest_id": contests.create(who, QUICK | {"name": "Ours"}, now),
            "class_id": class_id,
            "final_id": final_id,
            "school_id": schools.add(final_id, "Ours").id,
            "tournament_id": tournaments.create(who, settings, now),
        }

    ids = site.school.call(make)
    site.keep(NEIGHBOUR)
    return ids


def test_ones_own_contest_is_no_way_in_to_anothers_things(site, forms, secrets, neighbour):
    """The address begins with the sender's own id. All other ids in it and the form are not."""
    ids = site.ids
    borrowed = {"class_id": ids.school_class, "leaver": ids.pupil, "as_player": ids.player}
    requests = [("GET", site.server.url(rule), {}) for rule in site.server.rules]
    requests += [(form.method, form.action, form.fields) for form in forms]
    for form in forms:
        if lent := {name: borrowed[name] for name in form.names if name in borrowed}:
            requests.append((form.method, form.action, form.fields | lent))
    faults, owners_rows = [], site.scenes["usual"].rows
    for method, url, fields in requests:
        path, _, query = url.partition("?")
        if reader_of(url) != OWNER or method not in site.routes.allowed_methods(path):
            continue
        rule, values = site.rule_of(method, url)
        first = re.search(r"<int:(\w+)>", rule.rule)
        if first and first[1] in neighbour:
            if len(values) == 1 and not fields:
                continue
            url = f"{rule.build(values | {first[1]: neighbour[first[1]]})[1]}?{query}"
        elif first:
            continue
        options = {"query_string": fields} if method == "GET" and fields else {}
        reply = site.send(NEIGHBOUR, method, url.rstrip("?"), fields, NEIGHBOUR, **options)
        found = []
        if site.has_written:
            for table, rows in site.rows().items():
                added = [row for row in rows if row not in owners_rows[table]]
                if len(rows) - len(added) < len(owners_rows[table]):
                    found.append(f"changed {table.name}")
                found += [f"copied {each}" for each in secrets if each in f"{added}"]
        found += [f"showed {each}" for each in leaks(secrets, reply.followed(), NEIGHBOUR, url)]
        sent = f"{fields}"
        faults += [f"{method} {url} {each}" for each in found if each[7:] not in sent]
    assert not faults, "\n".join(faults)


def test_an_open_page_learns_that_its_subject_was_deleted(site):
    polls = {
        (reader_of(url), poll.replace("&amp;", "&"))
        for url, reply in site.pages.items()
        for poll in re.findall(r'hx-get="([^"]+)" hx-trigger="every', reply.text)
        # These are beside the page's own subject, or outlast every event.
        if not poll.startswith(("/check", "/play/call", "/me/poll"))
    }
    site.go_to("usual")
    with site.app.app_context(), writing():
        for table in ("contest", "final", "board_tournament"):
            db.session.execute(db.metadata.tables[table].delete())
    site.keep("deleted")
    assert len(polls) >= 6
    for role, url in polls:
        reply = site.send(role, "GET", url, scene="deleted", headers={"HX-Request": "true"})
        assert {"HX-Refresh", "HX-Redirect"} & set(reply.response.headers.keys()), url
