"""The time zone of whatever has none of its own yet."""

from functools import cache
from zoneinfo import available_timezones

from flask import request
from tzlocal import get_localzone_name

from puzzleswiss.services.contests import contests
from puzzleswiss.web.identity import organiser

#: Set by ``teacher/time-zone.js``.
COOKIE = "time_zone"


@cache
def time_zones() -> list[str]:
    return ["UTC", *sorted(zone for zone in available_timezones() if "/" in zone)]


def own_time_zone() -> str:
    """That of the teacher's last contest, or else of their browser, or else of the server."""
    if chosen := contests.last_time_zone(organiser().id):
        return chosen
    if (name := request.cookies.get(COOKIE, "")) not in time_zones():
        try:
            name = get_localzone_name()
        except (LookupError, ValueError):  # the machine's settings are missing or disagree
            return "UTC"
    return name if name in time_zones() and name != "Etc/UTC" else "UTC"
