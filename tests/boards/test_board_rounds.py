from puzzleswiss import fide
from puzzleswiss.config import DAY_MS
from puzzleswiss.worker.jobs import board_pairing
from tests.boards.club import PLAYERS, Club
from tests.browser import words
from tests.school import PASSWORD


def pairs(*games):
    return {frozenset(game.split()) for game in games}


def test_a_whole_tournament_follows_the_rules(school):
    club = Club(school).start()
    assert club.pairs() == pairs("Ana Dev", "Ben Eli", "Cara Fay")
    assert "the top half of the list meets the bottom half" in club.teacher.text
    assert "Cara Jones (on 1) moves down to meet" in club.play().text
    club.play()
    assert "The tournament has finished" in club.play().text
    assert club.points()["Ana"] == "3"
    assert club.exported().rounds_finished == 3
    assert list(fide.differences(club.exported())) == []
    assert "First place" in club.open("/table").follow("Certificates").text
    assert "1,Ana Silva,1500,3" in club.open("/table").follow("CSV").response.text
    assert "Finished" in club.teacher.open("/teacher/boards").text


def test_the_page_waits_for_the_job_and_two_presses_pair_once(school):
    club = Club(school)
    assert school.call(board_pairing.due, school.now) == {}
    page = club.open().press("Pair round 1")
    assert "Pairing round 1" in page.text
    assert page.page.select_one("noscript meta[http-equiv=refresh]")
    assert page.client.get(club.url + "/poll").status_code == 204
    page.post(club.url + "/pair", pair=1)
    (tournament_id,) = school.call(board_pairing.due, school.now)
    school.call(board_pairing.run, tournament_id)
    school.call(board_pairing.run, tournament_id)
    page.post(club.url + "/pair", pair=1)
    assert school.call(board_pairing.due, school.now) == {}
    assert len(club.exported().cards) == 3
    poll = page.client.get(club.url + "/poll", headers={"HX-Request": "true"})
    assert poll.headers["HX-Redirect"] == club.url


def test_a_player_who_enters_while_the_job_works_is_paired_too(school, monkeypatch):
    club = Club(school, PLAYERS[:5])
    club.open().press("Pair round 1")
    pair = fide.Tournament.pair

    def interrupted(swiss, **options):
        monkeypatch.undo()
        club.add(PLAYERS[5])
        return pair(swiss, **options)

    monkeypatch.setattr(fide.Tournament, "pair", interrupted)
    assert "Pairing round 1" in club.work().text
    club.work()
    assert len(club.games()) == 3


def test_a_missing_result_stops_the_next_round_and_loses_nothing(school):
    club = Club(school).start()
    club.teacher.press("Save and pair round 2", **{club.fields()[0]: "1-0"})
    assert "Round 1 still needs results. Boards: 2, 3." in club.teacher.text
    assert club.teacher.page.select_one("option[selected]")["value"] == "1-0"
    assert club.teacher.page.select_one("[autofocus]")["name"] == club.fields()[1]


def test_two_devices_do_not_undo_each_others_results(school):
    club = Club(school).start()
    first, second, third = club.fields()
    other = school.teacher().open(club.url)
    club.teacher.press("Save results", **{first: "1/2-1/2", second: "1/2-1/2"})
    other.press("Save results", **{third: "1/2-1/2"})
    assert set(club.points().values()) == {"½"}


def test_a_result_typed_over_another_devices_is_kept_on_the_page_until_confirmed(school):
    club = Club(school).start()
    first, second, _ = club.fields()
    stale = school.teacher().open(club.url)
    club.teacher.press("Save results", **{first: "1/2-1/2"})
    stale.press("Save and pair round 2", **{first: "1-0", second: "0-1"})
    states = [words(state) for state in stale.page.select(".choice .state")]
    assert states[0].startswith("Not saved: another device entered “Draw”")
    assert states[1:] == ["Saved", ""]
    assert [card.result for card in club.exported().tables(1)] == ["1/2-1/2", "0-1", None]
    assert "The results are saved" in stale.press("Save results").text
    assert club.exported().tables(1)[0].result == "1-0"


def test_the_podium_has_everyone_who_shares_a_place(school):
    club = Club(school, [f"Kim {chr(65 + n)}ee" for n in range(26)], rounds=1).start()
    assert len(club.play(*["1-0"] * 13).page.select(".podium bdi")) == 13


def test_forfeits_stay_apart_from_played_games(school):
    club = Club(school).start()
    club.play("1-0", "+-", "--")
    results = sorted(card.result for card in club.exported().cards if card.round == 1)
    assert results == ["+-", "--", "1-0"]
    text = club.open("/cross-table").text
    assert (text.count("Won by forfeit"), text.count("Lost by forfeit")) == (1, 3)


def test_a_correction_changes_the_table_but_moves_nobody(school):
    club = Club(school).start()
    club.play()
    boards = club.games()
    club.open().follow("Round 1").press("Save results", **{club.fields()[0]: "1/2-1/2"})
    assert (club.points()["Ana"], club.points()["Dev"]) == ("½", "½")
    assert club.games() == boards


def test_taking_back_lets_a_latecomer_into_the_round(school):
    club = Club(school, PLAYERS[:5]).start()
    club.add(PLAYERS[5])
    club.open().follow("Take back").press("Take back")
    assert "6 players are here" in club.teacher.post(club.url + "/rounds/1/take-back").text
    assert club.start().pairs() == pairs("Ana Dev", "Ben Eli", "Cara Fay")
    club.play("1-0", button="Save results")
    assert "before it has results" in club.teacher.post(club.url + "/rounds/1/take-back").text


def test_swapping_players_colours_and_the_bye(school):
    club = Club(school, PLAYERS[:5]).start()
    assert "arranged this by hand" in club.swap("Cara", "Dev").text
    stale = club.swapped | {"press": "another"}
    assert "Something changed" in club.teacher.post(club.url + "/swap", **stale).text
    assert club.pairs() == pairs("Ana Dev", "Ben Cara")
    first = club.games()[0]
    club.swap("Ana", "Dev")
    assert club.games()[0] == first[::-1]
    assert "Bye" in words(club.swap("Eli", "Ben").row("Ben Okoro"))
    club.add(PLAYERS[5])
    club.swap("Fay", "Ben")
    assert club.pairs() == pairs("Ana Dev", "Eli Cara", "Fay Ben")
    assert "Round 2 of 3" in club.play().text


def test_a_result_for_a_pair_that_was_swapped_is_refused(school):
    club = Club(school).start()
    stale, field = school.teacher().open(club.url), club.fields()[0]
    club.swap("Ana", "Ben")
    assert "not saved" in stale.press("Save results", **{field: "1-0"}).text
    assert not any(card.result for card in club.exported().cards)


def test_a_dead_end_offers_repeats_or_finishing(school):
    club = Club(school, PLAYERS[:2])
    assert "too many rounds" in club.teacher.text
    assert "Round 2 cannot be paired by the rules" in club.start().play().text
    assert "has finished" in club.teacher.press("Finish the tournament now").text
    club.teacher.press("Carry on after all")
    club.play().press("Pair with the fewest repeats")
    assert "this game is a repeat" in club.work().text


def test_the_table_shows_each_deciding_tiebreak_with_its_sum(school):
    club = Club(school, rounds=2).start()
    club.play()
    assert club.pairs() == pairs("Ana Ben", "Cara Dev", "Eli Fay")
    club.play()
    table = club.open("/table")
    # Ben and Eli met, and have 1. Ana has 2, and Fay has none.
    assert "Buchholz Cut-1: (1) + 2 = 2" in words(table.row("Ben Okoro"))
    assert "Buchholz Cut-1: 1 + (0) = 1" in words(table.row("Eli Cohen"))
    assert "Round 2, Ana Silva : 2" in table.follow("Ben Okoro").text


def test_in_go_black_moves_first(school):
    page = Club(school, game="go").start().teacher
    assert "Board ● Black ○ White Result" in page.text
    assert "1 Black won" in page.text


def test_results_posted_without_script_after_a_sign_out_need_not_be_typed_again(school):
    club = Club(school).start()
    other_tab = school.browser()
    other_tab.client = club.teacher.client
    other_tab.post("/sign-out")
    held = club.teacher.press("Save results", **dict.fromkeys(club.fields(), "1-0"))
    assert "not saved yet" in held.press("Try again").text
    other_tab.open("/sign-in").press("Sign in", name="Teacher", password=PASSWORD)
    assert "The results are saved" in held.press("Try again").text
    assert sorted(club.points().values()) == [*"000111"]


def test_one_number_is_no_sum_and_a_certificate_has_the_last_day_of_play_and_no_number(school):
    club = Club(school, ["Ana Silva (2)", *PLAYERS[1:4]], rounds=1).start()
    school.sleep(DAY_MS)
    club.play(button="Save results")
    school.sleep(DAY_MS)
    club.player("Ben Okoro").press("Save", name="Ben Okoroh")
    workings = [words(each) for each in club.player("Ana Silva (2)").page.select("summary")]
    assert "Buchholz: 0" in workings and not any("0 = 0" in each for each in workings)
    text = club.open("/certificates").text
    assert "Ana Silva First place" in text and "Ben Okoroh" in text and "Jan 12, 2027" in text
