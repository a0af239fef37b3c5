"""Template filters and globals for times, codes, addresses and genres."""

from datetime import datetime
from functools import lru_cache
from zoneinfo import ZoneInfo

import segno
from babel import Locale, dates
from flask import Flask
from flask_babel import get_locale
from markupsafe import Markup

from puzzleswiss.genres import AGE_GROUPS, ALL_GENRES, GENRES
from puzzleswiss.genres.families import by_family
from puzzleswiss.messages import N_
from puzzleswiss.services.codes import spaced
from puzzleswiss.web.address import public_url
from puzzleswiss.web.language import decimal_mark
from puzzleswiss.web.tables import rows_around

LEVEL_NAMES = {
    "started": N_("Easy, with a head start"),
    "easy": N_("Easy"),
    "medium": N_("Medium"),
    "hard": N_("Hard"),
}


def init_app(app: Flask) -> None:
    app.add_template_filter(isolated)
    for template_filter in (clock_face, solve_time, time_of_day, day, day_and_time, spaced):
        app.add_template_filter(template_filter)
    for template_global in (by_family, public_url, qr_code, rows_around):
        app.add_template_global(template_global)
    app.jinja_env.globals.update(
        AGE_GROUPS=AGE_GROUPS, ALL_GENRES=ALL_GENRES, GENRES=GENRES, LEVEL_NAMES=LEVEL_NAMES
    )


def isolated(name: str) -> Markup:
    """For a name inside a sentence: in Arabic, the dot of "Mia K." would change sides."""
    return Markup("<bdi>%s</bdi>") % name


def clock_face(ms: int | None) -> str:
    """Time left, rounded up so that 0:00 means over."""
    if ms is None:
        return ""
    minutes, seconds = divmod(-(-ms // 1000), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


def solve_time(ms: int | None, digits: int = 1) -> str:
    if ms is None:
        return "–"
    minutes, seconds = divmod(ms // 1000, 60)
    return f"{minutes}:{seconds:02}{decimal_mark()}" + f"{ms % 1000:03}"[:digits]


def local_time(at: int, time_zone: str) -> datetime:
    return datetime.fromtimestamp(at / 1000, ZoneInfo(time_zone))


def time_of_day(at: int, time_zone: str, length: str = "short") -> str:
    return _time_of_day(at // 1000, time_zone, length, get_locale())


@lru_cache(maxsize=256)  # a round has one deadline, on every page
def _time_of_day(second: int, time_zone: str, length: str, locale: Locale) -> str:
    return dates.format_time(local_time(second * 1000, time_zone), length, locale=locale)


def day(at: int, time_zone: str) -> str:
    return dates.format_date(local_time(at, time_zone), "medium", locale=get_locale())


def day_and_time(at: int, time_zone: str) -> str:
    pattern = str(dates.get_datetime_format("medium", locale=get_locale())).replace("'", "")
    return pattern.format(time_of_day(at, time_zone), day(at, time_zone))


def qr_code(text: str, label: str) -> Markup:
    picture = segno.make(text, micro=False).svg_data_uri(border=2, light="#fff", omitsize=True)
    return Markup('<img class="qr" src="{}" alt="{}">').format(picture, label)
