"""Wrong values in every field, query and address: never a 500, and text stays text."""

import csv
import io
import json
import re
from collections import defaultdict
from functools import partial
from html import unescape
from urllib.parse import quote, urlencode

import openpyxl
import pytest
from flask import request, request_finished
from wtforms import BooleanField
from wtforms.fields.core import UnboundField

from puzzleswiss.config import PACKAGE
from puzzleswiss.web.arrival import FORM_BYTES
from puzzleswiss.web.forms import Form
from tests.web.access.forms import shape_of
from tests.web.access.replayed_site import MARKUP, PUPIL, reader_of, spell

BAD_VALUES = {
    "empty": "",
    "missing": None,
    "overlong": "9" * 5000,
    "negative": "-1",
    "zero": "0",
    "no such id": "999999999",
    "huge": "9" * 25,
    "not a number": "NaN",
    "other scripts' digits": "٣²",
    "control characters": "a\0\ufffe\u202e\r\nX-Mark: 1",
    "markup": spell("Zed"),
}
#: A file's bytes, and its name.
BAD_FILES = {
    "empty": (b"", "empty.csv"),
    "binary": (bytes(range(256)) * 4, "list.xlsx"),
    "broken zip": (b"PK\3\4" + bytes(60), "a.zip"),
    "markup": (spell("Zed").encode(), f"../{MARKUP}\0.sgf"),
    "overlong": (b"(;C[" + b"9" * 20_000, "9" * 5000),
}
#: ``MARKUP`` that was not escaped, or was escaped twice.
NOT_TEXT = re.compile(r"<x-y|\"'>|&amp;(lt;x-y|#34;|amp;lt;)", re.IGNORECASE)


def unpacked(page):
    """With the next stage, which a break's page carries in an attribute, as it will be shown."""
    return re.sub('data-html="([^"]*)"', lambda carried: unescape(carried[1]), page)


def faults_in(send):
    """What is wrong with a reply, and with the next page if that has news to show."""
    try:
        reply = send()
        has_news = reply.has_written or "Set-Cookie" in reply.response.headers
        for each in dict.fromkeys([reply, reply.followed() if has_news else reply]):
            if each.status >= 500:
                yield f"answered {each.status}"
            if "X-Mark" in each.response.headers:
                yield "set a header"
            if each.is_page and (found := NOT_TEXT.search(html := unpacked(each.response.text))):
                yield f"wrote {html[found.start() - 40 : found.end() + 10]!r}"
    except Exception as error:  # so that one run names every fault
        yield f"raised {error!r:.200}"


def fields_of(forms):
    """Each field of each form. One cell, game or pupil stands for those that a page repeats."""
    for form in forms:
        names = {shape_of(name): name for name in reversed(form.names)}
        yield from ((form, name) for name in names.values())


def in_turn(forms, turn):
    """Where a route takes one field from several buttons or pages, they take turns."""
    alike = defaultdict(list)
    for form, name in fields_of(forms):
        # No view reads this one.
        alike[name if name == "press" else (form.rule, shape_of(name))].append((form, name))
    return [each[turn % len(each)] for each in alike.values()]


@pytest.mark.parametrize("kind", BAD_VALUES)
def test_a_bad_value_in_any_field(site, forms, kind):
    faults = [
        f"{form} {name}: {fault}"
        for form, name in in_turn(forms, list(BAD_VALUES).index(kind))
        for fault in faults_in(partial(form.send, site, edits={name: BAD_VALUES[kind]}))
    ]
    assert not faults, "\n".join(faults)


def posts_of(forms):
    return {form.rule: form for form in forms if form.method == "POST" and form.names}.values()


def test_every_post_is_tried(site, forms):
    posts = {rule.rule for rule in site.server.rules if "POST" in rule.methods}
    assert {form.rule for form in forms if form.method == "POST"} == posts


def test_every_field_that_a_view_reads_is_tried(site, forms):
    """A new form on an old route fails here, until a scene or ``RARE_FIELDS`` offers it."""
    tried = {name for form in forms for name in form.names}
    tried |= {re.split("[-_.:]", name)[0] for name in tried}  # one field for many rows
    classes, read = [Form], set()
    for each in classes:
        classes += [
            sub for sub in each.__subclasses__() if sub.__module__.startswith("puzzleswiss")
        ]
        fields = {name: it for name, it in vars(each).items() if isinstance(it, UnboundField)}
        # No value is wrong for a tick.
        read |= {name for name, field in fields.items() if field.field_class is not BooleanField}
    assert len(read) > 60
    assert sorted(read - tried) == []


def test_a_post_with_no_fields_or_with_files_for_them(site, forms):
    faults = []
    for form in posts_of(forms):
        files = {name: (io.BytesIO(b"1"), "a.txt") for name in form.fields}
        for edits in (dict.fromkeys(form.fields), files):
            faults += [f"{form}: {f}" for f in faults_in(partial(form.send, site, edits=edits))]
    assert not faults, "\n".join(faults)


def test_a_bad_file_in_any_upload(site, forms):
    uploads = [(form, name) for form, name in fields_of(forms) if name in form.files]
    assert len(uploads) >= 6
    faults = []
    for form, name in uploads:
        no_text = {each: "" for each in ("text", "pasted", "players") if each in form.fields}
        for kind, (data, file_name) in BAD_FILES.items():
            edits = no_text | {name: (io.BytesIO(data), file_name)}
            found = faults_in(partial(form.send, site, edits=edits))
            faults += [f"{form} {kind}: {fault}" for fault in found]
    assert not faults, "\n".join(faults)


def test_a_post_past_its_size_is_refused_unread(site, forms):
    for form in {form.rule: form for form in forms if form.method == "POST"}.values():
        limit = getattr(site.app.view_functions[form.endpoint], "max_bytes", FORM_BYTES)
        reply = form.send(site, environ_overrides={"CONTENT_LENGTH": str(limit + 1)})
        assert (reply.status, site.has_written) == (413, False), form


def test_bad_values_in_the_query_of_any_page(site):
    """Every name that the code looks for, sent to every page that reads its query."""
    source = "".join(path.read_text("utf-8") for path in (PACKAGE / "web").rglob("*.py"))
    names = set(re.findall(r'request\.(?:args|values)(?:\.get\(|\[)"(\w+)"', source))
    assert names >= {"q", "page", "seen", "node", "next"}
    reading = []

    def note(_app, response):
        if "args" in vars(request._get_current_object()):
            reading.append(request.full_path.rstrip("?"))

    with request_finished.connected_to(note, site.app):
        for rule in site.server.rules:
            if "GET" in rule.methods and rule.endpoint != "info.healthz":
                site.send(reader_of(rule.rule), "GET", site.server.url(rule))
    assert len(reading) > 25
    faults = []
    for url in reading:
        for kind, value in BAD_VALUES.items():
            if value is not None:
                query = "?&"["?" in url] + urlencode(dict.fromkeys(names, value))
                send = partial(site.send, reader_of(url), "GET", url + query)
                faults += [f"{url} {kind}: {fault}" for fault in faults_in(send)]
    assert not faults, "\n".join(faults)


def test_bad_values_in_any_part_of_an_address(site, forms):
    fields = {form.rule: form.fields for form in forms if form.method == "POST"}
    texts = [BAD_VALUES[kind] for kind in ("overlong", "other scripts' digits", "markup")] + ["a\0"]
    faults = []
    for rule in site.server.rules:
        for place, (is_number, name) in enumerate(re.findall(r"<(int:)?(\w+)>", rule.rule)):
            # A first id that is not one's own is refused, as the test of access shows.
            numbers = (0, 999_999_999) if place else ()
            for value in numbers if is_number else texts:
                url = site.server.url(rule, **{name: value})
                for method in rule.methods & {"GET", "POST"}:
                    send = partial(site.send, reader_of(url), method, url, fields.get(rule.rule))
                    faults += [f"{method} {url:.80}: {fault}" for fault in faults_in(send)]
    for number in ("9" * 25, "-1", quote("٣")):
        url = f"/teacher/contests/{number}"
        assert site.send(reader_of(url), "GET", url).status == 404
    assert not faults, "\n".join(faults)


def test_names_stay_text_on_every_page(site):
    replies = dict(site.pages)
    for scene in ("usual", "upset", "paused"):
        for role in (PUPIL, "ready", "done", "outside", "finished"):
            replies[scene, role] = site.send(role, "GET", "/play", scene=scene)
    for endpoint, url in site.server.pages():
        if endpoint.startswith(("desk.", "projector.", "rounds.log", "school_hosting.index")):
            replies["upset", url] = site.send(reader_of(url), "GET", url, scene="upset")
    del replies["/healthz"]
    assert sum("&lt;x-y&gt;" in reply.text for reply in replies.values()) > 100
    faults = [
        f"{url}: {fault}"
        for url, reply in replies.items()
        if reply.location is None
        for fault in faults_in(partial(lambda reply: reply, reply))
    ]
    assert not faults, "\n".join(faults)


def test_names_stay_text_in_every_download(site):
    files = {url: reply for url, reply in site.pages.items() if "attachment" in reply.text[:300]}
    sheets = [url for url in files if url.endswith(".csv")]
    assert len(sheets) >= 5
    for url, reply in files.items():
        named = reply.response.headers["Content-Disposition"]
        assert re.fullmatch(r"attachment; filename=[\w-]+\.\w+", named), url
        assert not reply.is_page
        if url.endswith(".json"):
            assert json.loads(reply.response.data)
    with_names = 0
    for url in sheets:
        rows = csv.reader(io.StringIO(files[url].response.data.decode("utf-8-sig")))
        assert not any(cell.startswith("=") for row in rows for cell in row), url
        book = site.send(reader_of(url), "GET", url.replace(".csv", ".xlsx")).response.data
        cells = [cell for row in openpyxl.load_workbook(io.BytesIO(book)).active for cell in row]
        assert not any(cell.data_type == "f" for cell in cells), url
        with_names += any(str(cell.value).endswith(MARKUP) for cell in cells)
    assert with_names >= 5
