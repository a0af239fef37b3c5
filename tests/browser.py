"""A browser without script, over Flask's test client. It sends only what a page's forms hold."""

import re
from urllib.parse import urljoin

from bs4 import BeautifulSoup


def words(element):
    """Tags part words, but not a name in <bdi> from the mark that ends its sentence."""
    parts = (text if text in ("!", "?") else f" {text}" for text in element.strings)
    return " ".join("".join(parts).split())


class Browser:
    def __init__(self, app, **client_environ):
        self.client = app.test_client()
        self.client.environ_base.update(client_environ)

    def open(self, path):
        return self._show(self.client.get(path, follow_redirects=True))

    def reload(self):
        return self.open(self.path)

    def follow(self, label):
        links = [link for link in self.page.find_all("a") if words(link) == label]
        assert links, f"no link {label!r} in: {self.text}"
        return self.open(urljoin(self.path, links[0]["href"]))

    def press(self, label, within=None, **typed):
        """Fill in the form that has this button, and press it. A value of None unticks a box."""
        area = within or self.page
        buttons = [button for button in area.find_all("button") if words(button) == label]
        assert buttons, f"no button {label!r} in: {self.text}"
        form = buttons[0].find_parent("form")
        fields = form_fields(form)
        if buttons[0].get("name"):
            fields[buttons[0]["name"]] = buttons[0].get("value", "")
        fields = {name: value for name, value in (fields | typed).items() if value is not None}
        action = urljoin(self.path, buttons[0].get("formaction") or form.get("action", ""))
        if form.get("method") != "post":
            url = action.partition("?")[0]
            return self._show(self.client.get(url, query_string=fields, follow_redirects=True))
        return self._show(self.client.post(action, data=fields, follow_redirects=True))

    def post(self, path, **fields):
        """A post that no page offers, with a valid CSRF token."""
        page = BeautifulSoup(self.client.get("/").text, "html.parser")
        token = page.select_one("[name=csrf_token]")["value"]
        fields = {"csrf_token": token} | fields
        return self._show(self.client.post(path, data=fields, follow_redirects=True))

    def row(self, text):
        """The first table row or list item that mentions this, for ``press(within=)``."""
        rows = [row for row in self.page.select("main tr, main li") if text in words(row)]
        assert rows, f"no row {text!r} in: {self.text}"
        # "P3" must not find the row whose random code happens to hold "P3X".
        whole = [row for row in rows if re.search(rf"(?<!\w){re.escape(text)}(?!\w)", words(row))]
        return (whole or rows)[0]

    @property
    def text(self):
        return words(self.page.body or self.page)

    def _show(self, response):
        self.response = response
        self.status = response.status_code
        self.path = response.request.full_path.rstrip("?")
        is_page = response.mimetype == "text/html"
        self.page = BeautifulSoup(response.text if is_page else "", "html.parser")
        return self


def form_fields(form):
    fields = {}
    for control in form.select("input[name], select[name], textarea[name]"):
        name, kind = control["name"], control.get("type")
        if control.name == "select":
            option = control.select_one("option[selected]") or control.option
            if option is not None:
                fields[name] = option.get("value", option.text)
        elif control.name == "textarea":
            fields[name] = control.text
        elif kind in ("checkbox", "radio"):
            if control.has_attr("checked"):
                value, others = control.get("value", "on"), fields.get(name, [])
                others = [others] if isinstance(others, str) else others
                fields[name] = [*others, value] if others else value
        elif kind != "file":
            fields[name] = control.get("value", "")
    return fields
