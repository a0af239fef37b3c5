import pytest

from puzzleswiss.services.contests import enrolment
from puzzleswiss.services.contests.changes import changing
from puzzleswiss.services.contests.nicknames import naming_in
from puzzleswiss.web.language import LANGUAGES


def shown_names(school, naming, draws):
    contest = school.contest(naming=naming)
    with school.app.app_context(), changing(contest.id, school.now) as held:
        enrolment.add_players(held, [{"name": "Mo Ali", "draw": n} for n in draws], school.now)
    return [player.shown_name for player in contest.state.players.values()]


@pytest.mark.parametrize("naming", ["typed", "initial", "nickname", "nickname-ar"])
def test_no_two_shown_names_are_alike(school, naming):
    assert len(set(shown_names(school, naming, [0, 7] * 60))) == 120


def test_each_language_has_nicknames_of_its_own_for_a_whole_year_group(school):
    everyone = []
    for language in LANGUAGES:
        everyone += shown_names(school, naming_in(language), range(0, 200 * 37, 37))
    assert len(set(everyone)) == len(everyone)
    assert not any("(" in nickname for nickname in everyone)
