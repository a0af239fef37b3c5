from math import exp
from random import Random

import pytest

from puzzleswiss.rules.levels import Observation, Speed, growth

MINUTE = 60_000


def solved(pace, estimate=MINUTE, genre="sudoku", **more):
    return Observation(genre, estimate, pace * estimate, True, **more)


def pace_after(*seen, genre="sudoku"):
    return exp(Speed.of(seen, 2).at(genre).mean)


@pytest.mark.parametrize("pace", [0.5, 2, 7])
@pytest.mark.parametrize("is_timed", [True, False])
def test_steady_times_give_their_pace(pace, is_timed):
    assert pace_after(*[solved(pace, is_timed=is_timed)] * 15) == pytest.approx(pace, rel=0.1)


def test_unsolved_means_slower_than_this():
    assert pace_after(Observation("sudoku", MINUTE, 5 * MINUTE, False)) > pace_after(solved(5))
    assert pace_after(Observation("sudoku", MINUTE, 0, False)) == pytest.approx(2, rel=0.01)


def test_hints_count_for_less_and_never_make_a_pupil_quick():
    assert 2 < pace_after(solved(5, had_hints=True)) < pace_after(solved(5))
    assert pace_after(*[solved(0.1, had_hints=True)] * 20) >= 2


def test_supper_in_the_middle_of_practice_changes_little():
    usual = [solved(1)] * 5
    after = pace_after(*usual, solved(60, is_timed=False))
    assert after == pytest.approx(pace_after(*usual), rel=0.02)


def test_genres_differ_and_a_new_one_starts_from_the_others():
    seen = [solved(0.5), solved(1, genre="akari")] * 10
    paces = [pace_after(*seen, genre=genre) for genre in ("sudoku", "tents", "akari")]
    assert 0.45 < paces[0] < paces[1] < paces[2] < 1.1


@pytest.mark.parametrize("pace", [0.7, 2, 6])
def test_the_trend_does_not_fall_with_a_larger_size_or_for_being_slow(pace):
    assert growth([solved(pace)] * 6 + [solved(pace, 4 * MINUTE)] * 9, 2).trend().change == 0


def test_a_trend_covers_its_period():
    grown = growth([solved(4 if day < 10 else 2, at=day) for day in range(40)], 2)
    assert (grown.trend(until=9).change, grown.trend(since=10).change) == (0, 3)
    assert grown.trend(until=3).change is None
    assert grown.trend(since=40) is None


def test_slow_pupils_earn_stars_as_quick_ones_do_and_keep_them():
    quick, slow = ([solved(pace)] * 5 + [solved(pace / 2)] * 20 for pace in (1, 6))
    # Halving one's time is 3.8 levels. The first solve and growing certainty bring the rest.
    earned = growth(slow, 2).stars
    assert {growth(quick, 2).stars["sudoku"], earned["sudoku"]} <= {5, 6}
    assert growth(slow + [solved(12)] * 10, 2).stars == earned
    assert growth([solved(5)._replace(is_solved=False)], 2).stars == {}


def test_no_attempt_takes_a_star_away():
    rng = Random(1)
    for _ in range(50):
        seen = [solved(rng.lognormvariate(1, 1), had_hints=rng.random() < 0.2) for _ in range(12)]
        stars = [growth(seen[:count], 2).stars["sudoku"] for count in range(1, 13)]
        assert stars == sorted(stars)
