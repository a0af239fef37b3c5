"""A teacher and pupils, each in a browser context of their own."""

PATIENCE_MS = 60_000
PASSWORD = "correct horse"
PHONE = {"width": 360, "height": 640}
PROJECTOR = {"width": 1280, "height": 720}


class People:
    def __init__(self, browser, server):
        self.browser = browser
        self.server = server
        self.contexts = []
        #: Script errors, and anything that the Content-Security-Policy had to block.
        self.page_errors = []

    def device(self, script=True, viewport=PHONE, **options):
        context = self.browser.new_context(
            base_url=self.server.url, java_script_enabled=script, viewport=viewport, **options
        )
        context.set_default_timeout(PATIENCE_MS)
        self.contexts.append(context)
        page = context.new_page()
        page.on("pageerror", lambda error: self.page_errors.append(str(error)))
        page.on("console", self._watch_console)
        return page

    def teacher(self, **options):
        """Makes the first account, and stands on the dashboard."""
        page = self.device(viewport=PROJECTOR, **options)
        page.goto(self.server.welcome_url)
        page.get_by_label("Your name").fill("Teacher")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Make my account").click()
        page.wait_for_url("**/teacher")
        return page

    def pupil(self, code, name=None, **options):
        """Types a code on a new device, and a name if it is a contest's code."""
        return self.join(self.device(**options), code, name)

    def join(self, page, code, name=None):
        page.goto("/")
        page.get_by_label("Type your code").fill(code)
        page.get_by_role("button", name="Continue").click()
        if name:
            page.get_by_label("What is your name?").fill(name)
            page.get_by_role("button", name="Join").click()
        page.wait_for_url("**/play")
        return page

    def leave(self):
        for context in self.contexts:
            context.close()

    def _watch_console(self, message):
        if "Content Security Policy" in message.text:
            self.page_errors.append(message.text)


def open_lobby(teacher, **fields):
    """Make a contest through the form, and return its code. Fields go by their names."""
    teacher.goto("/teacher/contests/new")
    teacher.get_by_text("More options").click()
    teacher.get_by_text("Size and level").click()
    for name, value in fields.items():
        control = teacher.locator(f"[name={name}]")
        if name in ("genre", "size", "level"):
            pick(teacher, name, value)
        elif isinstance(value, bool):
            control.set_checked(value)
        elif control.evaluate("control => control.tagName") == "SELECT":
            control.select_option(str(value))
        else:
            control.fill(str(value))
    teacher.get_by_role("button", name="Open the lobby").click()
    return teacher.locator("#join-code").inner_text()


def pick(teacher, name, value):
    """Tick a picture, a size or a level. A list of genres is a mix."""
    is_mix = isinstance(value, list)
    for selector in ["#is_mix"] * is_mix + [f"#{name}-{v}" for v in (value if is_mix else [value])]:
        teacher.locator(selector).check()
        teacher.locator(".picker:not(.htmx-request)").wait_for()


def fill_digits(page, server, name, contest_id=1):
    """Type the solution of this player's grid of digits."""
    state = server.state(contest_id)
    player = next(player for player in state.players.values() if player.name == name)
    solution = state.latest.genre.solution(state.latest.puzzle_of(player.id))
    page.locator("#grid .board td input").first.wait_for()
    for cell in page.locator("#grid .board td input").all():
        cell.fill(solution[int(cell.get_attribute("name")[1:])])


def press_start(page):
    page.get_by_role("button", name="Start").click()
    page.locator("#grid").wait_for()


def solve(page, server, name):
    fill_digits(page, server, name)
    page.locator("#check").click()
    page.get_by_text("Your answer counted").wait_for()


def final_table(page):
    """Place, name, points and Buchholz, as a pupil sees them. No place is 0. Ties are by name."""
    page.get_by_role("heading", name="Final table").wait_for()
    rows = [row.locator("td, th").all_inner_texts() for row in page.locator("tbody tr").all()]
    return sorted(
        (
            0 if place == "–" else int(place),
            name.removesuffix("you").strip(),
            int(points),
            int(buchholz),
        )
        for place, name, points, buchholz, *_ in (row for row in rows if row != ["⋮"])
    )
