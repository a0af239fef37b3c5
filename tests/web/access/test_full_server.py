from puzzleswiss.web.identity import situation
from tests.full_server import OWNER, FullServer


def test_every_page_has_a_working_address(school):
    server = FullServer.in_school(school)
    browser = school.teacher(OWNER).open("/").press("Go", code=server.codes["solving"])
    statuses = {url: browser.client.get(url).status_code for _, url in server.pages()}
    del statuses["/healthz"]  # no worker runs here
    assert {url: status for url, status in statuses.items() if status >= 400} == {}


def test_there_is_a_pupil_at_each_stage(school):
    server = FullServer.in_school(school)
    for stage, code in server.codes.items():
        browser = school.browser().open("/").press("Go", code=code)
        with browser.client:
            browser.client.get("/play")
            assert situation().stage == stage
