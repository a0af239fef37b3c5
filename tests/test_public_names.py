"""The promise to programs covers what the user docs show, and nothing else.

It may be broken where users gain: change the docs, and put the step in CHANGELOG.md.
The docs' examples are run by test_docs.py.
"""

import re
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
CODE = {
    page.name: "\n".join(re.findall(r"```.*?```|`[^`]+`", page.read_text("utf-8"), re.DOTALL))
    for page in PAGES
    if page.name != "architecture.md"  # for those who work on PuzzleSwiss itself
}
LIBRARIES = ["fide", "genres", "genres.formats", "go", "rosters", "rules"]


def names_shown(code):
    yield from re.findall(r"(?<![/\w])puzzleswiss(?:\.\w+)+", code)
    for module, names in re.findall(r"from (puzzleswiss\S*) import ([\w, ]+)", code):
        yield from (f"{module}.{name.strip()}" for name in names.split(","))


def code_about(library):
    return "\n".join(code for code in CODE.values() if f"puzzleswiss.{library}" in code)


@pytest.mark.parametrize(
    "name",
    sorted(
        {name for code in CODE.values() for name in names_shown(code)}
        - {"puzzleswiss.env", "puzzleswiss.sqlite3"}
    ),
)
def test_a_name_that_the_docs_show_in_full_exists(name):
    assert resolve_name(name) is not None


@pytest.mark.parametrize("library", LIBRARIES)
def test_a_library_offers_just_what_the_docs_show_of_it(library):
    module = import_module(f"puzzleswiss.{library}")
    shown = set(re.findall(r"\w+", code_about(library)))
    assert [name for name in module.__all__ if name not in shown or not hasattr(module, name)] == []


@pytest.mark.parametrize("library", ["fide", "go", "rosters"])
def test_a_class_that_a_librarys_page_names_is_offered(library):
    named = set(re.findall(r"`([A-Z][a-z]+(?:[A-Z][a-z]+)*)[`(.]", CODE[f"{library}.md"]))
    assert named - set(import_module(f"puzzleswiss.{library}").__all__) <= {"None"}
