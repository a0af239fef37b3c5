"""Finding every form by reading the real pages, and filling each in as a person would."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from urllib.parse import parse_qsl, urlencode, urljoin

from bs4 import BeautifulSoup

from puzzleswiss import fide
from puzzleswiss.genres import GENRES
from tests.browser import form_fields
from tests.full_server import OWNER
from tests.school import PASSWORD
from tests.web.access.replayed_site import OTHER_PUPIL, STRANGER, reader_of

NAMES = "Wren Abbott\nYusuf Demir"
TRF = fide.write_trf(fide.Tournament([fide.Player(1, "Abbott, Wren")], 3))
TWO_CLASSES = "Name,Class\nWren Abbott,7A\nYusuf Demir,7B"
TAKE_TRF = ("boards.new", "board_lists.add")
#: What is typed, by a field's name or by its endpoint and name. A rating and the like stay empty.
TYPED = {
    "name": "Zara Newman",
    "class_name": "Herons",
    "division": "Seniors",
    "school": "East School",
    "substitute": "Zara Newman",
    "password": PASSWORD,
    "old_password": PASSWORD,
    "pasted": NAMES,
    "players": NAMES,
    "text": NAMES,
    "answers": "42",
    "questions.from_sheet text": "Two and two?\t4",
    "days": "7",
    "seconds": "50",
    "accounts.sign_in name": OWNER,
    "bank.add text": "(;SZ[5]AW[ea]AB[da](;B[eb]C[Correct])(;B[cc]))",
}
FORM_OR_LINK = re.compile(r'<form.*?</form>|<\w+ [^<>]*(?:href|hx-get)="[^"]*\?[^<>]*>', re.DOTALL)
#: In these lists, the option that is already chosen would change nothing.
LAST_OPTION = re.compile(r"game\d+|player\d+|other|teacher|encoding")
#: Fields that a page offers only in a state that no scene has. Each makes one more form.
RARE_FIELDS = {
    "board_rounds.pair": "repeats",
    "contests.copy": "same_puzzles",
    "play.check": "move",
    "players.admit": "as_player",
}


@dataclass
class Form:
    """One button of one form. A link with a query counts as a form too."""

    scene: str
    role: str
    method: str
    action: str
    endpoint: str
    rule: str
    fields: dict
    #: Every control's name, ticked or not, and then those that take a file.
    names: list
    files: list
    changes: bool = False

    def __str__(self):
        return f"{self.method} {self.action}"

    def send(self, site, role=None, edits=None, action=None, **options):
        """An edit to None leaves a field out."""
        fields, url = self.fields | (edits or {}), action or self.action
        if self.method == "GET":
            url += "?" + urlencode(
                {key: each for key, each in fields.items() if each is not None}, True
            )
        return site.send(role or self.role, self.method, url, fields, self.scene, **options)


def shape_of(name):
    """The same for the fields that a page repeats, one for each cell, game or pupil."""
    return re.sub(r"_[0-9a-f]{8}$|\d+", "#", name)


def find_forms(site):
    """Those on every page, and on the pages that posts answer with, such as previews.

    Of forms that look alike one is kept: if there is one, one that changes the data.
    """
    found, already_read = {}, defaultdict(set)

    def collect(scene, role, url, reply):
        for form in _forms_on(site, scene, role, url, reply, already_read[scene]):
            place = form.rule
            key = form.method, place, frozenset(map(shape_of, form.names))
            if form.method == "GET":
                found.setdefault(key, form)
            elif key not in found or _may_do_more(form, found[key]):
                is_new, answer = key not in found, form.send(site)
                form.changes = bool(site.changed_tables())
                if is_new or form.changes:
                    found[key] = form
                if answer.status == 200 and (is_new or form.endpoint == "merging.merge"):
                    collect(scene, role, form.action, answer)

    for url, reply in site.pages.items():
        collect("usual", reader_of(url), url, reply)
    for scene, role, url in _more_pages(site):
        collect(scene, role, url, site.send(role, "GET", url, scene=scene))
    for form in [form for form in found.values() if form.endpoint in TAKE_TRF]:
        collect(form.scene, form.role, form.action, form.send(site, edits={"players": TRF}))
    lists = next(f for f in found.values() if f.rule == "/teacher/classes/import" and f.files)
    collect(lists.scene, lists.role, lists.action, lists.send(site, edits={"pasted": TWO_CLASSES}))
    forms = list(found.values())
    # Only a laptop on two networks offers this one.
    place = "POST", "/teacher/network", "network.index", "/teacher/network"
    forms.append(Form("usual", OWNER, *place, {"address": "10.0.0.7"}, ["address"], []))
    for endpoint, name in RARE_FIELDS.items():
        form = next(form for form in forms if form.endpoint == endpoint and form.changes)
        value = site.ids.withdrawn_player if name == "as_player" else 1
        rare = replace(form, fields=form.fields | {name: value}, names=[name])
        rare.send(site)
        forms.append(replace(rare, changes=bool(site.changed_tables())))
    return forms


def _may_do_more(form, kept):
    return not kept.changes and (form.scene, form.action) != (kept.scene, kept.action)


def _more_pages(site):
    """Those that offer a form only to some, or only at some times."""
    ids = site.ids
    contest, boards = f"/teacher/contests/{ids.playing}", "/teacher/boards"
    yield from (("usual", STRANGER, f"/practice/{key}") for key in GENRES)
    yield "usual", OTHER_PUPIL, "/play"
    yield "usual", OTHER_PUPIL, "/unregister"
    yield "usual", OTHER_PUPIL, "/not-me"
    yield "ripe", "ready", "/not-me"  # with a card, so there is a sign-in to end
    yield "usual", OWNER, f"{contest}/players/remove?all=1"
    yield "usual", "ready", "/play"
    yield "usual", OWNER, f"{contest}/rounds/{ids.open_round}/replay"
    yield "usual", OWNER, f"/teacher/schools/{ids.invited_school}/delete"
    yield "usual", OWNER, f"{boards}/{ids.new_tournament}/players/{ids.new_entrant}/remove"
    yield "upset", OWNER, contest
    yield "upset", OWNER, f"/teacher/schools/{ids.school}/manage"
    yield "ripe", OWNER, "/teacher"
    yield "ripe", OWNER, f"/teacher/classes/{ids.archived_class}"
    yield "ripe", OWNER, f"/teacher/classes/{ids.archived_class}/delete"
    yield "ripe", OWNER, f"/teacher/classes/pupils/{ids.pupil}/merge"
    yield "ripe", OWNER, f"/teacher/contests/{ids.finished}/players/{ids.guest}/link"
    yield "ripe", OWNER, "/teacher/privacy/delete"
    yield "upset", OWNER, f"{boards}/{ids.tournament}"
    yield "paused", OWNER, contest
    yield "explaining", OWNER, f"{contest}/walk"
    yield "ripe", OWNER, contest
    yield "ripe", OWNER, f"/teacher/contests/{ids.lobby}"
    yield "ripe", OWNER, f"{contest}/puzzles/3"
    yield "ripe", OWNER, f"{boards}/{ids.tournament}/settings"
    yield "ripe", OWNER, f"/teacher/finals/{ids.final}/start"


def _unread_parts(reply, already_read):
    """Only the forms and links, and those that every page has only once: parsing is slow."""
    parts = FORM_OR_LINK.findall(reply.response.text) if reply.is_page else []
    unread = [
        part for part in parts if part not in already_read and 'action="/language"' not in part
    ]
    if reply.response.request.path == "/":
        unread = parts
    # A form without an action posts to its own page, so it is new on each.
    already_read.update(part for part in unread if " action=" in part.partition(">")[0])
    return "".join(unread)


def _forms_on(site, scene, role, url, reply, already_read):
    page = BeautifulSoup(_unread_parts(reply, already_read), "html.parser")

    def made(method, target, fields, names, files=()):
        action = urljoin(url, target).partition("#")[0]
        rule, _ = site.rule_of(method, action)
        if method == "GET":
            action = action.partition("?")[0]
        place = (scene, role, method, action, rule.endpoint, rule.rule)
        return Form(*place, fields, names, files)

    for form in page.find_all("form"):
        method = form.get("method", "get").upper()
        controls = form.select("input[name], select[name], textarea[name]")
        names = [each["name"] for each in controls if each["name"] != "csrf_token"]
        files = [each["name"] for each in controls if each.get("type") == "file"]
        buttons = {
            (each.get("formaction", form.get("action", "")), each.get("name")): each.get("value")
            for each in reversed(form.select("button:not([type=button])"))
        }
        if form.has_attr("data-save"):  # where the script sends it
            buttons[form["data-save"], None] = None
        for (target, name), value in buttons.items():
            pressed = {name: value or ""} if name else {}
            each = made(method, target, pressed, [*names, *pressed], files)
            each.fields = _filled_in(site, form, each.endpoint) | pressed
            yield each
    for link in page.select("a[href*='?'], [hx-get*='?']"):
        target = link.get("hx-get") or link["href"]
        if fields := dict(parse_qsl(target.partition("#")[0].partition("?")[2])):
            yield made("GET", target, fields, list(fields))


def _filled_in(site, form, endpoint):
    fields = form_fields(form)
    fields.pop("csrf_token", None)
    typed = TYPED | {
        "code": site.server.codes["ready"],
        "board_hall.enter code": site.server.keys.boards_code,
        "projector.enter_code code": site.projector_code,
    }
    for control in form.select("input[name]:not([type=hidden]), textarea[name]"):
        name = control["name"]
        if name in typed and control.get("type") not in ("checkbox", "radio", "file"):
            fields[name] = typed.get(f"{endpoint} {name}", typed[name])
    for control in form.find_all("select", attrs={"name": LAST_OPTION}):
        last = control.find_all("option")[-1]
        fields[control["name"]] = last.get("value", last.text)
    if endpoint == "moving.move":
        fields["pupil"] = site.ids.pupil
    if endpoint == "board_rounds.swap":
        fields["one"] = form.select("option")[1]["value"]
    if endpoint.startswith("play.") and (cells := [name for name in fields if name[0] == "c"]):
        fields[cells[0]] = "1"
    return fields
