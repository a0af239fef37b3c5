import pytest

from puzzleswiss.simulation import Answer, Report, SimulationError, percentile, play


@pytest.mark.parametrize("url", ["not an address", "http://"])
def test_players_visit_only_loopback(url):
    with pytest.raises(SimulationError, match="on this computer"):
        play(url, "ABCDE", 2)


def test_an_answer_is_lost_if_the_record_lacks_it_or_has_it_slower():
    names = ["kept", "missing", "slower", "unknown"]
    report = Report(counted=[Answer(name, 1, 4200, 4200, 0) for name in names])
    record = {
        "players": [{"id": f"id-{name}", "name": name} for name in names[:3]],
        "rounds": [
            {"number": 1, "solve_ms": {"id-kept": 4299, "id-missing": None, "id-slower": 4300}}
        ],
    }
    assert [answer.player for answer in report.lost(record)] == names[1:]


def test_a_percentile_is_one_of_the_values():
    assert [percentile(range(200, 0, -1), share) for share in (50, 99, 100)] == [100, 198, 200]
