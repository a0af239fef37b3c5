import re

import pytest

from puzzleswiss import fide
from puzzleswiss.fide import Card, Forbidden, Player, Points, Result, Tournament
from puzzleswiss.models.base import db, writing
from puzzleswiss.models.school_class import Pupil, SchoolClass
from tests.boards.club import PLAYERS, Club
from tests.browser import words


def add_class(school, names, teacher="Teacher"):
    organiser_id = school.organiser(teacher)
    with school.app.app_context(), writing():
        row = SchoolClass(organiser_id=organiser_id, name="5B", created_at=0, used_at=0)
        db.session.add(row)
        db.session.flush()
        db.session.add_all(Pupil(class_id=row.id, name=name, code=name) for name in names)
        return row.id


def test_players_come_from_a_class_whole_or_ticked(school):
    class_id = add_class(school, ["Ana Silva", "Ben Okoro", "Cara Jones"])
    assert "3 players are here" in Club(school, [], class_id=class_id).teacher.text
    club = Club(school, [])
    page = club.open("/players").follow("5B")
    ticked = page.page.select_one("[name=pupil]")["value"]
    assert "1 player was added" in page.press("Add those ticked", pupil=ticked).text
    assert "2 players were added" in page.follow("5B").press("Add everyone").text
    others = add_class(school, ["Zoe"], "Other")
    assert club.open(f"/players/class/{others}").status == 404


def test_adding_a_list_twice_adds_nobody_twice(school):
    page = Club(school).open("/players").press("Add players", players="ana silva\nGus Berg")
    assert "1 player was added" in page.text
    assert "Already entered, so left out: ana silva." in page.text


def test_a_faulty_list_is_kept_and_makes_no_tournament(school):
    page = Club(school, ["Name,Rating", "Ana,good"]).teacher
    assert "Ana has the rating “good”" in page.text
    assert "Ana,good" in page.page.textarea.text
    assert "Club tournament" not in page.open("/teacher/boards").text


def test_late_entry_absence_and_withdrawal_are_each_shown_as_such(school):
    club = Club(school, PLAYERS[1:], rounds=4).start()
    page = club.open("/players").press("Add players", players=PLAYERS[0])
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
    club.player("Ana Silva").press("Save rounds", round1="half-bye")
    assert "½ Half-point bye" in words(club.open("/cross-table").row("Ana"))
    club.play()
    assert len(club.games()) == 3


def test_a_game_cannot_be_replaced_by_an_absence(school):
    club = Club(school).start()
    page = club.player("Ana Silva")
    url = page.path
    assert "Something changed" in page.post(url + "/rounds", round1="absent").text
    assert "can only be withdrawn" in page.post(url + "/remove").text
    assert len(club.games()) == 3


def test_editing_and_removing_before_the_start(school):
    club = Club(school)
    assert "has that name" in club.player("Fay Wong").press("Save", name="ana silva").text
    club.player("Fay Wong").press("Save", name="Faye Wong", rating="2100", title="WFM")
    club.player("Eli Cohen").follow("Remove").press("Remove")
    top, *others = club.exported().players
    assert (top.name, top.rating, top.title, len(others)) == ("Faye Wong", 2100, "WFM", 4)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_trf_file_carries_on_with_its_own_rules(school, encoding):
    original = Tournament(
        [Player(n, f"Family{n}, Zoë{n}", 1000 + n, fide_id=str(n)) for n in range(1, 9)],
        5,
        [Card(2, 8, None, Result.HALF_BYE)],
        points=Points(win=3, draw=1),
        keep_order=True,
        forbidden=[Forbidden((1, 3))],
        acceleration={1: [3, 3], 2: [3, 3]},
        details={"name": "Club tournament", "city": "Leeds", "tiebreaks": "SB,WIN"},
    )
    original.collect(card.with_result("1-0") for card in original.pair())
    club = Club(school, [], file=fide.write_trf(original).encode(encoding))
    assert "Buchholz" not in club.open("/table").text
    club.open().press("Save and pair round 2")
    club.work()
    original.publish(original.pair())
    exported = club.open("/tournament.trf").response.text
    assert exported == fide.write_trf(original, [fide.Tiebreak("SB"), fide.Tiebreak("WIN")])
    assert "Zoë1 F." in club.pupil().text


def test_a_faulty_trf_file_names_its_line(school):
    text = fide.write_trf(Tournament([Player(1, "Ana", 1500), Player(2, "Ben")], 1))
    assert re.search(
        r"Line \d", Club(school, [], file=text.replace("1500", "15x0").encode()).teacher.text
    )


def test_rounds_cannot_be_fewer_than_those_paired(school):
    club = Club(school).start()
    club.player("Ana Silva").press("Save rounds", round3="absent")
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
