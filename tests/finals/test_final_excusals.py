"""Excusing, withdrawing and readmitting a whole school."""

import re
from itertools import repeat

import pytest

from puzzleswiss.rules import standings_from_record
from puzzleswiss.services.attempts import play
from puzzleswiss.services.contests import contests, puzzles
from puzzleswiss.services.contests.record import record_of
from puzzleswiss.services.desk import corrections
from tests.finals.helpers import TestFinal, pairs_in, seated_in
from tests.seats import progress_of_round

OAK, ELM = {"Ada", "Abe", "Amy"}, {"Bea", "Ben", "Bo"}


@pytest.fixture
def final(school):
    """Every pair of round 1 has a pupil of each school."""
    final = TestFinal(school)
    final.host.press("Save", apart="on")
    final.oak = final.visitor("Oak", *OAK, check_in=True)
    final.visitor("Elm", *ELM, check_in=True)
    return final


def points(division):
    record = record_of(division.state)
    assert standings_from_record(record) == record["standings"]
    return {name: points for _, name, points, _ in division.table()}


def test_excused_from_the_next_round_only(final):
    juniors = final.start()
    final.manage("Oak").press("Excuse from the next round")
    assert "Excused from round 2" in final.host.open(final.url).row("Oak").text
    stale = final.manage("Oak").page
    juniors.play_round({})
    assert seated_in(juniors) == ELM
    assert "too late" in final.host.press("Cancel the excuse", within=stale).text
    juniors.play_round({})
    assert seated_in(juniors) == OAK | ELM


def test_a_round_that_is_paired_but_not_open_is_paired_again(final):
    juniors = final.start()
    juniors.wait_for_close()
    final.manage("Oak").press("Excuse from the next round")
    assert seated_in(juniors) == ELM
    final.host.press("Cancel the excuse")
    assert seated_in(juniors) == OAK | ELM
    assert "Cancelled a school’s excuse" in final.host.open(f"{juniors.url}/log").text


def test_in_the_round_in_play_stranded_opponents_meet_each_other(school, final):
    juniors = final.start()
    [adas_pair] = [pair for pair in pairs_in(juniors) if "Ada" in pair]
    quick, slow = stranded = ELM - adas_pair
    school.call(play.start, juniors.turn("Ada"))
    school.call(play.check, juniors.turn("Ada"), juniors.answer("Ada"))
    abe, page = juniors.pupil("Abe"), final.manage("Oak").page
    for _ in range(2):
        final.host.press("Excuse from the latest round", within=page)
    assert pairs_in(juniors) == {adas_pair, frozenset(stranded)}
    assert "You sit out round 1" in abe.reload().text
    juniors.play_round({quick: 5, slow: 9})
    assert points(juniors) == dict.fromkeys(OAK | ELM, 0) | {"Ada": 2, quick: 2, slow: 1}
    assert seated_in(juniors) == OAK | ELM


def test_in_the_break_the_round_just_played_is_scored_again(school, final):
    juniors = final.start()
    for name in sorted(ELM):
        school.call(play.start, juniors.turn(name))
    for name in sorted(ELM):
        school.wait(1000)
        school.call(play.check, juniors.turn(name), juniors.answer(name))
    juniors.wait_for_close()
    before = points(juniors)
    final.manage("Oak").press("Excuse from the latest round")
    assert sorted(points(juniors)[name] for name in ELM) == [1, 2, 2]
    final.host.press("Cancel the excuse")
    assert points(juniors) == before == dict.fromkeys(OAK, 0) | dict.fromkeys(ELM, 2)


@pytest.mark.parametrize("order", [("Oak", "Ash"), ("Ash", "Oak")])
def test_undoing_in_any_order_restores_the_pairs_and_the_work(school, final, order):
    final.visitor("Ash", "Cy", "Cal", "Col", check_in=True)
    juniors = final.start()
    school.call(play.start, juniors.turn("Ada"))

    def round_as_stored():
        round_ = juniors.state.latest
        ada = juniors.player("Ada").id  # a copy that nobody has seen may change
        seats = {n: s if n == ada else s._replace(copy_number=0) for n, s in round_.seats.items()}
        return seats, round_.pairs, round_.bye, school.call(progress_of_round, round_.id)

    before = round_as_stored()
    for name in ("Oak", "Ash"):
        final.manage(name).press("Excuse from the latest round")
    assert seated_in(juniors) == ELM
    for name in order:
        final.manage(name).press("Cancel the excuse")
    assert round_as_stored() == before


def test_an_excuse_outlasts_a_replay_and_can_still_be_cancelled(school, final):
    juniors = final.start()
    drawn = juniors.state.latest.pairs
    final.manage("Oak").press("Excuse from the latest round")
    mended = juniors.state.latest.pairs
    school.call(corrections.replay, juniors.id, juniors.state.latest.id, school.act())
    juniors.wait_for_round()
    assert seated_in(juniors) == ELM and juniors.state.latest.pairs == mended
    final.manage("Oak").press("Cancel the excuse")
    assert juniors.state.latest.pairs == drawn
    juniors.play_round({"Ada": 5})
    assert points(juniors)["Ada"] == 2


def test_a_withdrawn_school_comes_back_as_it_was(final):
    final.oak.press("Check out", within=final.oak.row("Amy"))
    juniors = final.start()
    juniors.play_round({"Ada": 5})
    final.manage("Oak").follow("Withdraw the school").press("Withdraw the school")
    assert "withdrawn" in final.oak.post(f"{final.urls['Oak']}/check-in", who="all").text
    juniors.wait_for_close()
    assert seated_in(juniors) == ELM and points(juniors)["Ada"] == 2
    final.host.press("Readmit the school")
    assert seated_in(juniors) == OAK - {"Amy"} | ELM


def test_a_substitution_made_while_withdrawn_outlasts_readmitting(final):
    juniors = final.start()
    juniors.play_round({"Ada": 5})
    final.manage("Oak").follow("Withdraw the school").press("Withdraw the school")
    final.oak.reload().follow("Ada").press("Enter the substitute", substitute="Al")
    final.oak.follow("Abe").press("Remove Abe")
    final.host.press("Readmit the school")
    juniors.wait_for_close()
    assert seated_in(juniors) == {"Al", "Amy"} | ELM


def test_a_division_with_one_pupil_left_waits_and_asks(school):
    final = TestFinal(school)
    final.visitor("Oak", *OAK, check_in=True)
    final.visitor("Elm", "Bo", check_in=True)
    juniors = final.start()
    final.manage("Oak").follow("Withdraw the school").press("Withdraw the school")
    juniors.wait_for_close()
    school.wait(3_600_000)
    assert juniors.state.phase(school.now) == "waiting"
    for url in (final.url, juniors.url, f"{final.urls['Oak']}/manage"):
        assert "Juniors waits: fewer than two pupils can play round 2" in final.host.open(url).text
    assert "Get ready for round 2" in juniors.pupil("Bo").text
    final.host.press("Readmit the school")
    assert seated_in(juniors.wait_for_round()) == OAK | {"Bo"}

    juniors.wait_for_close()
    final.manage("Oak").follow("Withdraw the school").press("Withdraw the school")
    final.host.follow("Finish now")
    final.host.post(final.host.path)
    assert (juniors.state.phase(school.now), len(juniors.state.rounds)) == ("finished", 2)


def test_no_round_is_played_with_every_school_excused(school, final):
    juniors = final.start()
    final.manage("Oak").press("Excuse from the latest round")
    assert "nobody would be left" in final.manage("Elm").press("Excuse from the latest round").text
    assert seated_in(juniors) == ELM
    for name in ("Oak", "Elm"):
        final.manage(name).press("Excuse from the next round")
    juniors.wait_for_close()
    final.host.open(juniors.url).press("Hold the next round").press("Start round 2")
    school.wait(3_600_000)
    assert (juniors.state.phase(school.now), juniors.state.latest.number) == ("waiting", 2)
    final.manage("Elm").press("Cancel the excuse")
    assert seated_in(juniors.wait_for_round()) == ELM


def test_host_and_school_see_an_excuse_through_its_round(final):
    def shown():
        pages = (final.host.open(final.url).text, final.manage("Oak").text, final.oak.reload().text)
        return {tuple(re.findall(r"Excused from round (\d)", page)) for page in pages}

    juniors = final.start()
    final.manage("Oak").press("Excuse from the latest round")
    assert shown() == {("1",)}
    final.host.press("Cancel the excuse").press("Excuse from the next round")
    juniors.play_round({})
    assert shown() == {("2",)} and "Cancel the excuse" not in final.host.text
    final.host.press("Excuse from the next round")
    assert shown() == {("2", "3")}
    juniors.play_round({})
    assert shown() == {("3",)}


def test_opponents_who_are_left_over_get_different_answers(school, final, monkeypatch):
    monkeypatch.setattr(puzzles, "copy_pairs", lambda *_: repeat((5, 5)))
    juniors = final.start()
    final.manage("Oak").press("Excuse from the latest round")
    round_ = juniors.state.latest
    [(one, other)] = [map(round_.puzzle_of, pair) for pair in round_.pairs]
    assert not round_.genre.check(other, round_.genre.solution(one))


def all_started_on(school, final, monkeypatch, copies):
    """Elm's pupils, in seeding order, have started on these copies."""
    monkeypatch.setattr(puzzles, "copy_pairs", lambda *_: ((each, each) for each in copies))
    juniors = final.start()
    for name in ELM:
        school.call(play.start, juniors.turn(name))
    return juniors


def test_two_who_have_started_on_one_answer_are_not_paired(school, final, monkeypatch):
    juniors = all_started_on(school, final, monkeypatch, [0, 0, *range(1, 9)])
    final.manage("Oak").press("Excuse from the latest round")
    round_ = juniors.state.latest
    [(one, other)] = [map(round_.puzzle_of, pair) for pair in round_.pairs]
    assert seated_in(juniors) == ELM and not round_.genre.check(other, round_.genre.solution(one))


def test_if_they_must_be_the_excuse_waits_for_the_end_even_of_the_last_round(
    school, final, monkeypatch
):
    school.call(contests.edit, final.divisions[0].id, {"rounds": 1}, school.now)
    juniors = all_started_on(school, final, monkeypatch, repeat(5))
    drawn = pairs_in(juniors)
    assert "the same answer" in final.manage("Oak").press("Excuse from the latest round").text
    assert pairs_in(juniors) == drawn and "Excused from" not in final.host.text
    for name in sorted(ELM):
        school.wait(1000)
        school.call(play.check, juniors.turn(name), juniors.answer(name))
    juniors.wait_for_close()
    assert juniors.state.phase(school.now) == "finished"
    final.manage("Oak").press("Excuse from the latest round")
    assert sorted(points(juniors)[name] for name in ELM) == [1, 2, 2]
    final.host.press("Cancel the excuse")
    assert pairs_in(juniors) == drawn
