"""What has no time zone of its own follows the teacher, and not the server."""

import pytest

from tests.finals.helpers import TestFinal
from tests.school import TestContest


@pytest.mark.parametrize(
    ("cookie", "chosen", "zone"),
    [
        ("Pacific/Auckland", None, "Pacific/Auckland"),
        ("Pacific/Auckland", "America/Lima", "America/Lima"),
        ("Nowhere/Else", None, "Asia/Tokyo"),
    ],
)
def test_the_last_contest_decides_then_the_browser(school, monkeypatch, cookie, chosen, zone):
    monkeypatch.setattr("puzzleswiss.web.time_zones.get_localzone_name", lambda: "Asia/Tokyo")
    if chosen:
        school.contest(organiser="Host", time_zone=chosen)
    host = TestFinal(school, divisions=()).host
    host.client.set_cookie("time_zone", cookie)
    host.press("Add a division", division="Juniors").follow("Juniors")
    paths = host.path, host.open("/teacher").press("Rehearse with computer players").path
    made = [TestContest(school, int(path.rpartition("/")[2])) for path in paths]
    assert [each.state.contest.time_zone for each in made] == [zone, zone]
