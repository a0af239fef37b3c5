import pytest
from bs4 import BeautifulSoup

from tests.browser import words


def verdicts(page):
    return {words(row.b): words(row.span) for row in page.select(".verdicts li:not(.if-narrow)")}


def test_without_script(school):
    browser = school.browser().open("/check").press("Test this device")
    assert "This device can play" in browser.text
    assert verdicts(browser.page) == {
        "Cookies": "Good",
        "Forms": "Good",
        "Screen": "Good",
        "JavaScript": "Warning",
        "Live updates": "Warning",
        "Delay": "Good",
    }


def test_a_device_that_drops_cookies(school):
    browser = school.browser()
    browser.client = school.app.test_client(use_cookies=False)
    found = verdicts(browser.open("/check").press("Test this device").page)
    assert (found["Cookies"], found["Forms"]) == ("Problem", "Good")
    assert "cannot play yet" in browser.text


def test_a_filter_that_alters_forms(school):
    browser = school.browser().open("/check").press("Test this device", sample="Zo & 123")
    assert verdicts(browser.page)["Forms"] == "Problem"


@pytest.mark.parametrize(("ms", "verdict"), [(40, "Good"), (900, "Warning"), (4000, "Problem")])
def test_polling_measures_the_slowest_round_trip(school, ms, verdict):
    browser = school.browser().open("/check").press("Test this device")
    page = browser.page
    for delay in (9000, 5, ms, 5, 5, 5):
        school.sleep(delay)
        url = page.select_one("[hx-get]")["hx-get"]
        page = BeautifulSoup(
            browser.client.get(url, headers={"HX-Request": "true"}).text, "html.parser"
        )
    assert not page.select("[hx-get]") and f"{ms} ms" in page.text
    assert verdicts(page) == {"JavaScript": "Good", "Live updates": "Good", "Delay": verdict}
