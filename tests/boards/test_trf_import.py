from io import BytesIO

import pytest

from puzzleswiss import fide
from puzzleswiss.fide import (
    Card,
    Forbidden,
    Player,
    Points,
    Result,
    Tiebreak,
    Tournament,
    standings,
)
from puzzleswiss.services.privacy import erasure, personal_data
from tests.boards.club import Club
from tests.boards.test_board_players import add_class
from tests.browser import words
from tests.reference_data import DATA, needs_reference_data

NAMES = ["Lind, Tom", "Ruiz, Eva", "Okafor, Ada", "Berg, Mia", "Kaya, Can"]
ROUND_1 = [Card(1, 1, 3, "1-0"), Card(1, 4, 2, "0-1"), Card(1, 5)]


def trf(cards=ROUND_1, names=NAMES, **details):
    players = [Player(n, name, 1850 - 50 * n) for n, name in enumerate(names, 1)]
    return fide.write_trf(Tournament(players, 3, cards, details=details))


def previewed(school, text, **settings):
    data = text.encode() if isinstance(text, str) else text
    return Club(school, settings.pop("players", []), file=data, **settings)


def accepted(club):
    club.url = club.teacher.press("Make the tournament").path
    return club


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_carries_on_with_its_own_rules(school, encoding):
    original = Tournament(
        [Player(n, f"Family{n}, Zoë{n}", 1000 + n, fide_id=str(n)) for n in range(1, 9)],
        5,
        [Card(2, 8, None, Result.HALF_BYE)],
        points=Points(win=3, draw=1),
        keep_order=True,
        forbidden=[Forbidden((1, 3))],
        acceleration={1: [3, 3], 2: [3, 3]},
        details={"name": "Leeds Open", "city": "Leeds", "tiebreaks": "SB,WIN"},
    )
    original.collect(card.with_result("1-0") for card in original.pair())
    club = accepted(previewed(school, fide.write_trf(original).encode(encoding)))
    assert "Buchholz" not in club.open("/table").text
    club.open().press("Save and pair round 2")
    club.work()
    original.publish(original.pair())
    assert club.open("/tournament.trf").response.text == fide.write_trf(original)
    assert "Zoë1 F." in club.pupil().text


def test_nothing_is_saved_unseen_not_even_in_another_encoding(school):
    page = previewed(school, trf(names=["Çelik, Işıl", *NAMES[1:]]).encode("cp1254")).teacher
    assert "Iþýl" in page.press("Update the preview", encoding="cp1252").text
    assert "Çelik, Işıl" in page.press("Make the tournament", encoding="cp1254").text
    assert not school.teacher().open("/teacher/boards").page.select("tbody tr")
    assert "Çelik, Işıl" in page.press("Make the tournament").follow("Players").text


@pytest.mark.parametrize("stated", [{"system": "FIDE_DUBOV"}, {"type": "Round Robin"}])
def test_another_system_is_named_and_not_passed_off_as_ours(school, stated):
    (system,) = stated.values()
    club = previewed(school, trf(**stated))
    assert f"“{system}”, which is not supported" in club.teacher.text
    assert "top half" not in accepted(club).teacher.text
    assert system in club.open("/table").text
    club.open().press("Save and pair round 2")
    club.work()
    assert club.exported().details["system"] == "CUSTOM_SWISS"


def test_tiebreaks_are_kept_or_named_and_pupils_see_no_rating(school):
    club = previewed(school, trf() + "212 PTS,ARO,KS,PS,AOB")
    assert "left out: KS." in club.teacher.text
    assert "rating: 1700" in words(accepted(club).open("/table").row("Lind"))
    assert club.exported().details["tiebreaks"] == "ARO,PS,AOB"
    page = club.pupil().follow("Table")
    assert [words(place) for place in page.page.select("tbody td:first-child")] == [*"12345"]
    assert "1700" not in page.text + page.follow("Tom L.").text


def test_erasing_a_player_leaves_the_tiebreak_by_rating(school):
    club = accepted(previewed(school, trf() + "212 PTS,ARO"))

    def averages():
        table = standings(club.exported(), [Tiebreak.AVERAGE_RATING])
        return [(row.place, row.tiebreaks[Tiebreak.AVERAGE_RATING].value) for row in table]

    before, teacher = averages(), school.organiser()
    [found] = school.call(personal_data.search, teacher, "Lind")
    school.call(lambda: erasure.erase(personal_data.as_entrant(teacher, found.id), school.act()))
    assert "Lind" not in club.open("/table").text
    assert averages() == before and before[0][1] > 0


def test_a_bye_given_in_advance_is_shown_and_kept(school):
    club = accepted(previewed(school, trf([Card(1, 3)])))
    assert words(club.open("/players").row("Okafor").select_one("[selected]")) == "Bye"
    assert len(club.start().games()) == 2
    assert "Bye" in words(club.teacher.row("Okafor"))


def test_a_class_and_names_beside_the_file_are_not_lost(school):
    class_id = add_class(school, ["Ana Silva"])
    page = accepted(previewed(school, trf(), players=["Gus Berg"], class_id=class_id)).teacher
    assert "Gus Berg" in page.page.textarea.text
    assert "Ana Silva" in page.follow("Players").text


def test_a_tournament_with_players_says_beforehand_that_it_takes_no_games(school):
    club = Club(school)
    page = club.open("/players").press("Add players", file=(BytesIO(trf().encode()), "a.trf"))
    assert "games are left out" in page.text
    assert "11 players are here" in page.press("Add players").text
    assert "players were added" in page.text


def test_a_faulty_file_names_its_line_and_makes_nothing(school):
    page = previewed(school, trf().replace("1800", "18x0")).teacher
    assert (page.status, "“18x0” should be a whole number" in page.text) == (422, True)
    assert not page.open("/teacher/boards").page.select("tbody tr")


@needs_reference_data
@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("bye-given-before-round-1", "Round 1 is not paired yet"),
        ("round-2-in-play", "Round 2 is in play"),
        ("round-robin", "“BERGER_ROUNDROBIN”, which is not supported"),
        ("tiebreak-aro", "ARO"),
        ("league-bye", "This is a team tournament"),
    ],
)
def test_reported_files(school, name, said):
    assert said in previewed(school, (DATA / "reported" / f"{name}.trf").read_bytes()).teacher.text
