import pytest

from puzzleswiss.services.contests.naming import Screen, with_initial
from puzzleswiss.services.contests.nicknames import naming_in
from puzzleswiss.web.language import LANGUAGES


@pytest.mark.parametrize(
    ("name", "given_name", "shown"),
    [
        ("Ada", "", "Ada"),
        ("ada lovelace", "", "ada L."),
        ("Jan van Dam", "", "Jan D."),
        ("Anna Maria Ruiz", "Anna Maria", "Anna Maria R."),
        ("Little Mo", "Mohammed", "Little M."),
        ("Mo Ali (2)", "Mo", "Mo A."),
        ("राम सिंह", "", "राम सिं."),
    ],
)
def test_first_name_and_initial(name, given_name, shown):
    assert with_initial(name, given_name) == shown


@pytest.mark.parametrize("naming", ["typed", "initial", "nickname", "nickname-ar"])
def test_no_two_shown_names_are_alike(naming):
    screen = Screen(naming)
    assert len({screen.name_for("Mo Ali", "", draw % 700) for draw in range(1500)}) == 1500


def test_each_language_has_nicknames_of_its_own_for_a_whole_year_group():
    everyone = []
    for language in LANGUAGES:
        screen = Screen(naming_in(language))
        everyone += [screen.name_for("Mo Ali", "", draw * 37) for draw in range(200)]
    assert len(set(everyone)) == len(everyone)
    assert not any("(" in nickname for nickname in everyone)
