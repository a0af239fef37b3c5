"""docs/limits.md says what the code does."""

import pkgutil
import re
from pathlib import Path

import pytest
from limits import RateLimitItem

ROOT = Path(__file__).parent.parent
UNITS = {"": 1, "kB": 10**3, "MB": 10**6, "GB": 10**9}
NAMED_LIKE_A_LIMIT = re.compile(
    r"^((?:MAX|MOST|LARGEST|LONGEST)_\w+|\w+_BYTES|\w*PER_\w+(?= = parse))\b.* = ", re.MULTILINE
)
#: These tune a generator, a cache or a page's layout, and refuse nothing.
NOT_LIMITS = {
    "genres.cages.MOST_COMBINATIONS",
    "genres.calcudoku.LARGEST_PRODUCT",
    "genres.kinds.MAX_TRIES_FOR_A_NEW_PUZZLE",
    "genres.nonogram.MOST_BLOCKS",
    "services.boards.entry_list.LONGEST_TYPED_LINE",
    "services.contest.state.MAX_CACHED_CONTESTS",
    "web.assets.WORTH_COMPRESSING_BYTES",
    "web.presenters.board_forms.MAX_NOTICES",
    "web.downloads.MAX_COLUMN_WIDTH",
    "web.fragments.MAX_FRAGMENTS",
    "web.servers.gunicorn_worker.PEEK_BYTES",
    "web.pages.bank.MAX_PICTURES",
    "web.pages.projector.MOST_NAMES",
    "web.pages.projector.MOST_PAIRS",
    "web.sessions.LONGEST_REMEMBERED_COOKIE",
    "web.presenters.sgf_viewer.MAX_VARIATIONS_SHOWN",
}


def table_rows():
    lines = (ROOT / "docs" / "limits.md").read_text("utf-8").splitlines()
    cells = [line.split("|")[1:-1] for line in lines if line.startswith("| ")][1:]
    return [(limit, re.findall("`(.+?)`", places)) for _, limit, places in cells if limit.strip()]


def numbers_in(limit):
    found = re.findall(r"(\d+(?:,\d{3})*(?:\.\d+)?)(?: ([kMG]B))?", limit)
    return [round(float(digits.replace(",", "")) * UNITS[unit], 3) for digits, unit in found]


def numbers_of(name):
    value = pkgutil.resolve_name(f"puzzleswiss.{name}")
    if isinstance(value, RateLimitItem):
        return [value.amount, value.get_expiry() / 60]
    return list(value) if isinstance(value, tuple) else [value]


@pytest.mark.parametrize(("limit", "places"), table_rows(), ids=lambda each: f"{each}".strip())
def test_a_row_has_the_numbers_of_the_code(limit, places):
    stated = numbers_in(limit)
    assert stated
    if places[0].endswith(".py"):
        source = (ROOT / places[0]).read_text("utf-8").replace("_", "")
        assert set(stated) <= set(map(int, re.findall(r"\b\d+\b", source)))
    else:
        assert stated == [number for name in places for number in numbers_of(name)]


def test_every_limit_in_the_code_has_a_row():
    package = ROOT / "puzzleswiss"
    in_code = {
        ".".join([*path.relative_to(package).with_suffix("").parts, name])
        for path in package.rglob("*.py")
        for name in NAMED_LIKE_A_LIMIT.findall(path.read_text("utf-8"))
        if not name.startswith("_")
    }
    assert len(in_code) > 50
    assert in_code - NOT_LIMITS - {name for _, places in table_rows() for name in places} == set()
