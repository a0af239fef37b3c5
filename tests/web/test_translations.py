import re
from pathlib import Path

import pytest
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_dir
from babel.messages.frontend import parse_mapping_cfg
from babel.messages.pofile import read_po

from puzzleswiss.messages import Nn_, UserError
from puzzleswiss.web.formatting import solve_time
from puzzleswiss.web.language import CATALOGUES, LANGUAGES, say

ROOT = Path(__file__).resolve().parents[2]
TRANSLATED = [language for language in LANGUAGES if language != "en"]
PLACE = re.compile(r"%\(\w+\)[.\d]*[a-z]|%.?")
COUNT = "%(num)d"
# A number that names something, as in "round 3", or that comes before a unit, counts nothing.
NAMING_NUMBER = re.compile(
    r"\b(round|row|line|column|number|player|board|move|this|marked|other|block of) %\(\w+\)d"
    r"|%\((digit|clue|other_clue)\)d",
    re.I,
)
COUNTED_WORD = re.compile(
    r"%\(\w+\)d (?!(ms|MB|megapixels)\b)(\w+ )?(?!(across|this)\b)(\w+s|are|more|deep)\b"
)


def is_source_folder(path):
    return Path(path).resolve().relative_to(ROOT).parts[0] in ("puzzleswiss", "templates")


@pytest.fixture(scope="module")
def marked():
    with (ROOT / "babel.cfg").open() as file:
        methods, options = parse_mapping_cfg(file)
    keywords = DEFAULT_KEYWORDS | {"_l": None, "Nn_": (1, 2)}
    found = extract_from_dir(ROOT, methods, options, keywords, directory_filter=is_source_folder)
    return {text if isinstance(text, str) else text[:2] for _, _, text, _, _ in found}


def catalogue(language):
    with (CATALOGUES / f"{language}.po").open("rb") as file:
        return read_po(file)


def forms(text):
    return [text] if isinstance(text, str) else list(text)


@pytest.mark.parametrize("language", TRANSLATED)
def test_every_marked_string_is_translated_and_no_other(marked, language):
    done = {
        message.id
        for message in catalogue(language)
        if message.id and not message.fuzzy and all(forms(message.string))
    }
    assert sorted(marked - done, key=str) == []
    assert sorted(done - marked, key=str) == []


def test_no_string_is_marked_only_inside_an_f_string(marked):
    """Before Python 3.12, Babel does not look there."""
    call = re.compile(r"""\{[^{}\n]*\b(?:N_|_l|_)\('([^']+)'""")
    sources = (path.read_text(encoding="utf-8") for path in (ROOT / "puzzleswiss").rglob("*.py"))
    assert {text for source in sources for text in call.findall(source)} - marked == set()


def test_a_string_that_counts_has_plural_forms(marked):
    counting = [
        text
        for text in marked
        if isinstance(text, str)
        and (COUNT in text or COUNTED_WORD.search(NAMING_NUMBER.sub("", text)))
    ]
    assert sorted(counting) == []
    assert all(COUNT in text[1] for text in marked if not isinstance(text, str))


@pytest.mark.parametrize("language", TRANSLATED)
def test_translations_keep_their_places_and_add_no_markup(language):
    for message in filter(lambda message: message.id, catalogue(language)):
        english = forms(message.id)[-1]
        # "One round" or an Arabic dual says its number in words.
        optional = {COUNT} if message.pluralizable else set()
        for text in forms(message.string):
            assert set(PLACE.findall(text)) | optional == set(PLACE.findall(english)) | optional
            # Templates trust translations, and put some of them in attributes.
            assert set(text) & set('<>"&') <= set(english), text


@pytest.mark.parametrize(
    ("accepted", "language", "direction"),
    [
        ("de-AT,de;q=0.9,en;q=0.5", "de", "ltr"),
        ("pl,uk;q=0.8,en;q=0.3", "uk", "ltr"),
        ("es-419", "es", "ltr"),
        ("ar-EG", "ar", "rtl"),
        ("fr-ZZ", "fr", "ltr"),
        ("ja, *;q=0.1, ;;-", "en", "ltr"),
    ],
)
def test_the_browser_chooses_the_language(school, accepted, language, direction):
    visitor = school.browser(HTTP_ACCEPT_LANGUAGE=accepted).open("/")
    assert (visitor.page.html["lang"], visitor.page.html["dir"]) == (language, direction)
    assert ("Ready to puzzle?" in visitor.text) == (language == "en")


def test_a_pupil_changes_the_language_and_stays_in_the_round(school):
    pupil = school.contest(players=2).start().pupil("P1").press("Start").press("العربية")
    assert (pupil.path, pupil.page.html["dir"]) == ("/play", "rtl")
    assert pupil.page.select_one("#grid .board")["dir"] == "ltr"
    assert "Check" not in pupil.text
    assert "Check" in pupil.press("English").text


@pytest.mark.parametrize(("accepted", "time"), [("en-US", "9:05:15 AM"), ("en-GB", "09:05:15")])
def test_times_are_written_as_the_readers_region_writes_them(school, accepted, time):
    pupil = school.contest(players=2).start().pupil("P1")
    pupil.client.environ_base["HTTP_ACCEPT_LANGUAGE"] = accepted
    assert f"Ends at {time}" in pupil.reload().text


@pytest.mark.parametrize(
    ("language", "number", "words"),
    [("en", 1, "1 pupil"), ("en", 2, "2 pupils"), ("uk", 21, "21 учень"), ("ar", 2, "تلميذان")],
)
def test_a_message_agrees_with_its_number(school, language, number, words):
    message = UserError(Nn_("%(num)d pupil", "%(num)d pupils"), num=number).message
    with school.app.test_request_context(headers={"Accept-Language": language}):
        assert say(message) == words
    assert str(message).endswith("s") == (number != 1)


@pytest.mark.parametrize(("accepted", "time"), [("en", "0:12.3"), ("fr", "0:12,3")])
def test_a_solving_time_has_the_readers_decimal_mark(school, accepted, time):
    with school.app.test_request_context(headers={"Accept-Language": accepted}):
        assert solve_time(12_345) == time


def test_no_label_is_marked_by_a_name_that_the_extractor_skips():
    sources = (ROOT / "puzzleswiss").rglob("*.py")
    assert [path.name for path in sources if "lazy_gettext(" in path.read_text("utf-8")] == []


def test_french_has_a_space_before_a_colon_that_a_template_writes(school):
    contest = school.contest(players=2, rounds=2).start()
    contest.wait_for_close()
    assert "Ronde 1\u00a0: <b>" in contest.pupil("P1").press("Français").response.text
