from hypothesis import given
from hypothesis import strategies as st

from puzzleswiss.rules.timeline import RoundTimes, Timeline, comparable_ms


def test_the_clock_stands_still_in_a_pause():
    timeline = Timeline(1000, ((1100, 1400), (1500, None)))
    assert [timeline.reading(at) for at in (1050, 1100, 1399, 1450, 9999)] == [
        50,
        100,
        100,
        150,
        200,
    ]
    assert [timeline.instant(reading) for reading in (100, 101, 200, 201)] == [
        1100,
        1401,
        1500,
        None,
    ]
    assert [timeline.is_paused(at) for at in (1099, 1100, 1400, 9999)] == [False, True, False, True]


@given(st.lists(st.integers(0, 200), max_size=8), st.integers(1, 300))
def test_instant_is_the_first_time_that_a_reading_shows(edges, reading):
    edges.sort()
    timeline = Timeline(0, tuple(zip(edges[::2], edges[1::2], strict=False)))
    at = timeline.instant(reading)
    assert (timeline.reading(at - 1), timeline.reading(at)) == (reading - 1, reading)


def test_extra_time_moves_the_deadline_unless_the_round_is_cut_short():
    assert RoundTimes(10, 100).deadline(150) == 160
    assert RoundTimes(10, 100, cut_ms=50).deadline(150) == 50
    assert RoundTimes(None, 100).deadline() is None
    assert comparable_ms(150, 150) == 100
