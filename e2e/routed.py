"""Chromium in front of the application in this process, whose time moves only when told."""

from urllib.parse import urlsplit

from puzzleswiss.genres.plan import PuzzlePlan

ORIGIN = "http://127.0.0.1"
POLL = """() => new Promise(done => {
    document.addEventListener("htmx:afterRequest", () => setTimeout(done), {once: true});
    htmx.trigger(document.querySelector(".poll"), "due");
})"""


class RoutedPage:
    """A page whose every request is answered by the test client of whoever is ``visitor``."""

    def __init__(self, page, visitor):
        self.page, self.visitor = page, visitor
        page.route("**/*", self._answer)

    def open(self, visitor, path="/play"):
        self.visitor = visitor
        self.page.goto(ORIGIN + path)
        return self.page

    def poll(self):
        self.page.evaluate(POLL)

    def _answer(self, route):
        request, url = route.request, urlsplit(route.request.url)
        response = self.visitor.client.open(
            url.path,
            query_string=url.query,
            method=request.method,
            data=request.post_data_buffer,
            headers={
                name: value
                for name, value in request.headers.items()
                if name.startswith(("hx-", "content-type"))
            },
            follow_redirects=True,
        )
        route.fulfill(
            status=response.status_code, headers=dict(response.headers), body=response.data
        )


def round_of(school, genre_key, age="7-9"):
    """A contest of two whose only round, in this genre, has just opened."""
    plan = PuzzlePlan(genres=(genre_key,), age=age).as_data()
    return school.contest(players=2, rounds=1, puzzle_plan=plan).start()
