import pytest

from puzzleswiss.models.contest import LogEntry
from puzzleswiss.web.desk.log_wording import LOG_WORDING, describe
from tests.desk.helpers import logged, ms_left, phase, points, press_twice, solve, start


@pytest.fixture
def contest(school):
    """Round 1 is over, solved by P1 alone, and round 2 has just opened."""
    contest = school.contest(players=5).start()
    contest.play_round({"P1": 83.25})
    return contest


@pytest.fixture
def rounds(school, contest):
    return school.teacher().open(contest.url + "/rounds")


def test_a_round_shows_what_settles_a_dispute(rounds):
    row = rounds.follow("Round 1").row("P1")
    cells = [" ".join(cell.text.split()) for cell in row.select("td")]
    assert cells[:5] == ["2", "1:23.250", "9:00:15 AM", "9:01:38 AM", "1"]


def test_voiding_an_earlier_round_and_undoing_it(contest, rounds):
    table = contest.table()
    press_twice(rounds.follow("Round 1").follow("Void round 1"), "Void it", reason="Leaked")
    assert points(contest)["P1"] == 0 and "Round 1 does not count" in rounds.text

    press_twice(rounds.follow("Count it again"), "Count it again")
    assert contest.table() == table
    assert logged(contest) == ["void", "undo_void"]
    assert "Voided round 1 Leaked" in rounds.follow("Log").text


def test_voiding_the_round_in_play_while_paused(school, contest):
    solve(contest, "P2")
    desk = school.teacher().open(contest.url).press("Pause")
    press_twice(desk.follow("Void round 2"), "Void it")
    assert desk.path == contest.url

    desk.press("Resume")
    assert (contest.state.latest.number, ms_left(contest)) == (3, 60_000)
    assert points(contest)["P2"] == 0
    assert "Round 2 does not count" in contest.pupil("P2").text


@pytest.mark.parametrize("moment", ["playing", "paused", "break", "finished"])
def test_a_replay_has_the_same_pairs_and_a_new_puzzle(school, contest, rounds, moment):
    old = contest.state.latest
    solve(contest, "P2")
    if moment == "paused":
        rounds.post(contest.url + "/pause")
    if moment == "finished":
        rounds.post(contest.url + "/last-round", number=2)
    if moment in ("break", "finished"):
        contest.wait_for_close()
    press_twice(rounds.open(contest.url + "/rounds").follow("Replay round 2"), "Replay it")
    rounds.post(contest.url + "/resume")

    _, void, new = contest.state.rounds
    assert void.is_void and new.is_replay
    assert (new.number, new.pairs, new.bye) == (2, old.pairs, old.bye)
    assert new.puzzle_text != old.puzzle_text and new.level == old.level
    assert "Your choice" not in rounds.open(contest.url + "/puzzles").text
    contest.wait_for_round().play_round({"P3": 20})
    assert (points(contest)["P2"], points(contest)["P3"]) == (0, 2)
    assert phase(contest) == ("finished" if moment == "finished" else "playing")


def test_undoing_calls_off_a_replay_that_has_not_opened(contest, rounds):
    solve(contest, "P2")
    rounds.follow("Replay round 2").press("Replay it")
    press_twice(rounds.follow("Count it again"), "Count it again")
    assert [round_.number for round_ in contest.state.rounds] == [1, 2, 3]
    assert points(contest)["P2"] == 2


def test_a_round_and_its_replay_never_both_count(contest, rounds):
    solve(contest, "P2")
    rounds.follow("Replay round 2").press("Replay it")
    contest.wait_for_round().play_round({"P3": 20})
    assert (
        "can only count once"
        in rounds.reload().follow("Count it again").press("Count it again").text
    )

    rounds.follow("Round 2 (replay)").follow("Void round 2").press("Void it")
    rounds.follow("Round 2 (void)").follow("Count it again").press("Count it again")
    assert (points(contest)["P2"], points(contest)["P3"]) == (2, 0)


def test_an_older_round_cannot_be_replayed(contest, rounds):
    rounds.post(f"{contest.url}/rounds/{contest.state.rounds[0].id}/replay")
    assert "Only the latest round" in rounds.text and logged(contest) == []


def change(rounds, name):
    return rounds.open(
        rounds.follow("Rounds").follow("Round 1").row(name).select_one("a.button")["href"]
    )


def test_correcting_a_result(contest, rounds):
    change(rounds, "P1").press("Save")
    assert logged(contest) == []

    press_twice(change(rounds, "P1"), "Mark as not solved")
    press_twice(change(rounds, "P2"), "Save", minutes="", seconds="75,5", reason="On paper")
    assert (points(contest)["P1"], points(contest)["P2"]) == (0, 2)
    assert "corrected" in rounds.row("P2").text
    assert logged(contest) == ["correct", "correct"]
    rounds.follow("Log")
    assert "Corrected P1 in round 1 from 1:23.250 to not solved" in rounds.text
    assert "from not solved to 1:15.500 On paper" in rounds.text


@pytest.mark.parametrize("minutes, seconds", [("", ""), ("5", "1"), ("x", "1"), ("0", "nan")])
def test_an_impossible_time_is_refused(contest, rounds, minutes, seconds):
    change(rounds, "P2").press("Save", minutes=minutes, seconds=seconds, reason="Kept")
    assert rounds.status == 422 and rounds.page.select(".problem")
    assert rounds.page.select_one("#reason")["value"] == "Kept"
    assert logged(contest) == []


def test_a_correction_in_a_break_pairs_the_next_round_again(school):
    contest = school.contest(players=6).start()
    contest.wait_for_close()
    last = contest.table()[-1][1]
    change(school.teacher().open(contest.url), last).press("Save", seconds="30")
    assert contest.state.latest.pairs[0][0] == contest.player(last).id


def test_a_long_round_is_paged_and_searchable(school):
    contest = school.contest(players=104).start()
    start(contest, "P104")
    teacher = school.teacher().open(contest.url)
    assert len(teacher.page.select(".pairs li")) == 24
    assert "Page 1 of 2" in teacher.follow("See all 52 pairs").text
    assert len(teacher.press("Search", q="p104").page.select("tbody tr")) == 2


def test_every_log_line_can_be_worded_even_when_its_player_is_gone(school, contest):
    with school.app.test_request_context():
        for action in LOG_WORDING:
            line = describe(LogEntry(action=action, details={}), contest.state)
            assert line != action and "%" not in line
