from functools import partial

from puzzleswiss.models.base import db, writing
from puzzleswiss.models.school_class import Pupil, SchoolClass
from puzzleswiss.services.boards import players
from puzzleswiss.services.boards.event import entrants_of
from puzzleswiss.services.contests.changes import Act
from puzzleswiss.services.people import classes
from puzzleswiss.services.privacy import erasure, personal_data
from tests import results
from tests.boards.club import PLAYERS, Club
from tests.browser import words


def add_class(school, names, teacher="Teacher"):
    organiser_id = school.organiser(teacher)
    with school.app.app_context(), writing():
        row = SchoolClass(organiser_id=organiser_id, name="5B", created_at=0, used_at=0)
        db.session.add(row)
        db.session.flush()
        classes.add_pupils(row.id, [Pupil(name=name) for name in names], school.now)
        return row.id


def test_players_come_from_a_class_whole_or_ticked(school):
    class_id = add_class(school, ["Ana Silva", "Ben Okoro", "Cara Jones"])
    assert "3 players are here" in Club(school, [], class_id=class_id).teacher.text
    club = Club(school, [])
    page = club.open("/players").press("5B")
    ticked = page.page.select_one("[name=pupil]")["value"]
    assert "1 player was added" in page.press("Add those ticked", pupil=ticked).text
    assert "2 players were added" in page.press("5B").press("Add everyone").text
    others = add_class(school, ["Zoe"], "Other")
    assert club.open(f"/players/class/{others}").status == 404


def test_a_class_gets_the_ratings_listed_with_it(school):
    class_id = add_class(school, ["Ana Silva", "Ben Okoro"])
    page = Club(school, ["Ana Silva 1850", "Gus Berg 1200"], class_id=class_id).teacher
    assert "3 players are here" in page.text and "Ana Silva 1850" in page.text


def test_adding_a_list_twice_adds_nobody_twice(school):
    page = Club(school).open("/players").press("Add players", players="ana silva\nGus Berg")
    assert "ana silva Already entered" in page.text
    assert "1 player was added" in page.press("Add those ticked").text


def test_a_faulty_rating_is_mended_in_the_preview(school):
    page = Club(school, ["Name,Rating", "Ana,good"]).teacher
    assert "Ana has the rating “good”" in page.text
    assert "Ana,good" in page.page.textarea.text
    assert "Ana 900" in page.press("Update the preview", players="Name,Rating\nAna,900").text
    assert "1 player" in page.press("Make the tournament").follow("Players").text


def test_an_unreadable_file_makes_no_tournament(school):
    page = Club(school, file=b"%PDF-1.7").teacher
    assert "This is a PDF" in page.text and "Ana Silva" in page.page.textarea.text
    assert "Club tournament" not in page.open("/teacher/boards").text


def test_rating_and_title_columns_can_be_chosen_but_are_not_saved_unseen(school):
    club = Club(school, [])
    page = club.open("/players").press("Add players", players="Name;X;Y\nAna Silva;1850;WCM")
    page.press("Add those ticked", column_1="rating", column_2="title")
    assert "Ana Silva WCM 1850" in page.text and "The list has changed" in page.text
    assert (
        "Ana Silva WCM Shown as Ana S. 1850"
        in page.press("Add those ticked").follow("Players").text
    )


def test_late_entry_absence_and_withdrawal_are_each_shown_as_such(school):
    club = Club(school, PLAYERS[1:], rounds=4).start()
    page = club.add(PLAYERS[0])
    page.press("Save", **{page.row("Cara").select_one("select")["name"]: "half-bye"})
    club.player("Dev Patel").press("Withdraw")
    assert "set by hand" not in club.open().text
    club.play()
    assert {name for game in club.games() for name in game} == {"Ana", "Ben", "Eli", "Fay"}
    club.play(*["1-0"] * 2, button="Save results")
    table = club.open("/cross-table")
    assert "Not yet entered" in words(table.row("Ana"))
    assert "Half-point bye" in words(table.row("Cara"))
    assert "Withdrawn" in words(table.row("Dev"))
    assert "1 Bye" in words(table.row("Fay"))

    club.player("Dev Patel").press("Bring back")
    assert "0 Absent" in words(club.open("/cross-table").row("Dev"))
    club.player("Ana Silva").press("Save", round1="half-bye")
    assert "½ Half-point bye" in words(club.open("/cross-table").row("Ana"))
    club.play()
    assert len(club.games()) == 3


def test_a_game_cannot_be_replaced_by_an_absence(school):
    club = Club(school).start()
    page = club.player("Ana Silva")
    url = page.path
    assert "Something changed" in page.press("Save", round1="absent").text
    assert "can only be withdrawn" in page.post(url + "/remove").text
    assert len(club.games()) == 3


def test_editing_and_removing_before_the_start(school):
    club = Club(school)
    assert "has that name" in club.player("Fay Wong").press("Save", name="ana silva").text
    club.player("Fay Wong").press("Save", name="Faye Wong", rating="2100", title="WFM")
    club.player("Eli Cohen").follow("Remove").press("Remove")
    top, *others = club.exported().players
    assert (top.name, top.rating, top.title, len(others)) == ("Faye Wong", 2100, "WFM", 4)


def test_no_button_throws_away_what_was_chosen_beside_it(school):
    add_class(school, ["Hal Moss"])
    club = Club(school).start()

    def choose(name, result, button, **typed):
        page = club.open("/players")
        return page.press(button, **{page.row(name).select_one("select")["name"]: result}, **typed)

    assert (
        "Gus Berg"
        in choose("Ana", "half-bye", "Add players", players="Gus Berg")
        .press("Add those ticked")
        .text
    )
    assert "Ida Lund" in choose("Ben", "absent", "Save", players="Ida Lund").text
    assert "Hal Moss" in choose("Cara", "full-bye", "5B").text
    club.player("Dev Patel").press("Save", round2="absent", rating="1201")
    club.player("Eli Cohen").press("Withdraw", name="Eli Kohn")
    club.player("Eli Kohn").press("Bring back", round3="absent")
    exported = club.exported()
    names = {player.id: player.name for player in exported.players}
    assert {names[card.white]: card.result for card in exported.cards if card.round == 2} == {
        "Ana Silva": "half-bye",
        "Ben Okoro": "absent",
        "Cara Jones": "full-bye",
        "Dev Patel": "absent",
    }
    assert (exported.player(4).rating, names[5]) == (1201, "Eli Kohn")


def test_a_stale_page_undoes_nothing(school):
    club = Club(school)
    player, listed, settings = (
        school.teacher().open(path)
        for path in (club.player("Ana Silva").path, club.url + "/players", club.url + "/settings")
    )
    club.player("Ana Silva").press("Save", rating="1600", round1="absent")
    club.open("/settings").press("Save", rounds=4)
    player.press("Save", title="WCM")
    listed.press("Save")
    settings.press("Save", name="Spring cup")
    exported = club.exported()
    assert (exported.players[0].rating, exported.players[0].title) == (1600, "WCM")
    assert (exported.rounds, exported.details["name"]) == (4, "Spring cup")
    assert "5 players are here" in club.open().text


def test_a_refusal_keeps_the_rounds_that_were_chosen(school):
    page = Club(school).player("Fay Wong").press("Save", rating="high", round2="absent")
    assert page.status == 422
    assert page.page.select_one("[name=round2] [selected]")["value"] == "absent"


def test_the_teacher_chooses_the_name_that_pupils_see(school):
    club = Club(school).start()
    club.player("Ana Silva").press("Save", shown_name="Annie")
    assert "Annie" in club.pupil().text


def test_a_latecomer_in_the_last_round_is_promised_no_game_and_gets_no_place(school):
    club = Club(school, rounds=1).start()
    assert "plays from the next round" not in club.open("/players").text
    club.teacher.press("Add players", players="Gus Berg").press("Add those ticked")
    club.play()
    assert "Gus" not in club.points()
    assert "Place" not in club.pupil().follow("Gus B.").text


def test_a_bye_asked_for_a_round_that_is_never_played_counts_nowhere(school):
    club = Club(school).start()
    club.play(button="Save results")
    assert "First place" not in club.open("/certificates").text
    club.player("Ana Silva").press("Save", round2="half-bye")
    club.open("/settings").press("Finish the tournament now", name="Short cup")
    assert "First place Short cup" in club.open("/certificates").text
    (line,) = [
        each for each in club.open("/tournament.trf").response.text.splitlines() if "Ana" in each
    ]
    assert (club.points()["Ana"], line[80:84], club.exported().rounds) == ("1", " 1.0", 1)
    club.open().press("Carry on after all")
    assert club.exported().card(2, 1).result == "half-bye"


def test_rounds_cannot_be_fewer_than_those_paired(school):
    club = Club(school).start()
    club.player("Ana Silva").press("Save", round3="absent")
    club.play()
    assert "Round 2 is already paired" in club.open("/settings").press("Save", rounds=1).text
    assert "Round 2 of 2" in club.teacher.press("Save", rounds=2).text
    club.open("/settings").follow("Delete this tournament").press("Delete")
    assert club.open().status == 404


def test_every_page_is_the_owners_alone_and_survives_nonsense(school):
    club = Club(school).start()
    values = {"tournament_id": club.url.split("/")[-1], "number": 1, "class_id": 1, "kind": "csv"}
    values["entrant_id"] = club.player("Ana Silva").path.split("/")[-1]
    fields = [
        "name",
        "rounds",
        "pair",
        "finished",
        "one",
        "other",
        "withdrawn",
        "rating",
        "players",
    ]
    club.open()
    fields += [club.fields()[0], "round0", "round999", "player1"]
    stranger = school.teacher("Other")
    rules = [r for r in school.app.url_map.iter_rules() if "/boards/<int:" in r.rule]
    assert len(rules) > 20
    for rule in rules:
        path = rule.build({name: values[name] for name in rule.arguments})[1]
        if "GET" in rule.methods:
            assert stranger.open(path).status == 404, path
        if "POST" in rule.methods:
            assert stranger.post(path).status == 404, path
            if "delete" not in path:
                for junk in ("\0²", "absent"):
                    assert club.teacher.post(path, **dict.fromkeys(fields, junk)).status < 500


def test_erasing_a_player_pairs_the_others_as_a_withdrawal_does(school):
    def later_games(leave):
        club = Club(school, [*PLAYERS, "Gus Bell 900"]).start()
        tournament_id = int(club.url.split("/")[-1])
        ana = school.call(lambda: entrants_of(tournament_id)[0].id)
        club.play(button="Save results")
        school.call(leave, tournament_id, ana)
        club.open().press("Save and pair round 2")
        return club.work() and club.pairs()

    def erase(_, ana):
        erasure.erase(personal_data.as_entrant(school.organiser(), ana), school.act())

    assert later_games(erase) == later_games(partial(players.withdraw, now=school.now)) != set()


def test_an_erased_player_gets_no_name_no_game_and_no_certificate(school):
    club = Club(school).start()
    club.play(button="Save results")
    ana = school.call(lambda: entrants_of(int(club.url.split("/")[-1]))[0].id)
    url = f"{club.url}/players/{ana}"
    stale = school.teacher().open(url)
    club.teacher.open(url).follow("Erase").press("Erase")
    assert "Something changed" in stale.press("Save", name="Ana Sylva").text
    assert "Something changed" in stale.open(url).press("Bring back").text
    entrants = words(club.open("/players").row("—"))
    assert "Withdrawn" in entrants and "Sylva" not in club.teacher.text
    certificates = club.open("/certificates").text
    assert "Ben Okoro" in certificates and "—" not in certificates


def test_an_open_tournament_follows_its_class_and_a_finished_one_does_not(school):
    class_id, pupils = results.add_class(school)
    over, club = (Club(school, [], class_id=class_id, rounds=n).start() for n in (1, 3))
    over.play(button="Save results")
    club.add("Zoe King")
    school.call(classes.edit_pupil, pupils["Zoë Quist"], school.act(), name="Zoe King")
    school.call(classes.dismiss, class_id, [pupils["Ben Okafor"]], Act(school.now))
    assert "Zoe King (2)" in club.open("/players").text and "Quist" not in club.teacher.text
    club.play()
    assert sorted(name for pair in club.games() for name in pair) == ["Cara", "Dev", "Zoe", "Zoe"]
    assert "Zoë Quist" in over.open("/players").text and "Withdrawn" not in over.teacher.text
