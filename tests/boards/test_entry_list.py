import json

import pytest

from puzzleswiss.messages import UserError
from tests.boards.club import Club, read_entry_list
from tests.reference_data import DATA, needs_reference_data


def read(source):
    return [(player.name, player.rating, player.title) for player in read_entry_list(source)[0]]


@pytest.mark.parametrize(
    "text",
    [
        "Ana Silva 1850 WCM\nBen Okoro\nZoë Berg 900",
        "1. WCM Ana Silva (1850)\n2. Ben Okoro\n\n3. Zoë Berg - 900\n",
        "Ana Silva, 1850, WCM\nBen Okoro\nZoë Berg, 900",
        "Ana Silva\t1850\twcm\nBen Okoro\tunrated\t\nZoë Berg\t900\t",
        "Silva, Ana 1850 WCM\nOkoro, Ben\nBerg, Zoë 900",
        "Silva, Ana, 1850, WCM\nOkoro, Ben\nBerg, Zoë, 900",
        "Ana Silva,1850,WCM\nBen Okoro\nZoë Berg 900",
        'Name,Rating,Title\nAna Silva,"1,850",wcm\nBen Okoro,-,Mr\nZoë Berg,900.0,',
        "Chess club\n\nID;Vorname;Nachname;Titel;DWZ\n1001;Ana;Silva;WCM;1.850\n"
        "1002;Ben;Okoro;;0\n1003;Zoë;Berg;;900",
        "```csv\nAna Silva,1850,WCM\nBen Okoro\nZoë Berg,900\n```",
        "Name Rating Title\nAna Silva 1850 WCM\nBen Okoro\nZoë Berg 900",
        "Name\nAna Silva 1850 WCM\nBen Okoro\nZoë Berg 900",
    ],
)
def test_a_list_gives_the_same_players_however_it_is_typed(text):
    expected = [("Ana Silva", 1850, "WCM"), ("Ben Okoro", None, ""), ("Zoë Berg", 900, "")]
    assert read(text) == read(text.encode("utf-16")) == expected


def test_an_unrated_first_player_is_not_a_heading():
    players = read("Ana,Silva\nBen,Okoro,1200\nZoë,Berg,900\nDev,Patel,800")
    assert players[:2] == [("Ana Silva", None, ""), ("Ben Okoro", 1200, "")]


def test_a_player_may_be_called_elo():
    assert read("Elo,Tamm,1200\nBen,Okoro,900")[0] == ("Elo Tamm", 1200, "")


def test_a_number_under_another_heading_is_not_a_rating():
    assert read("Name,Pupil ID\nAna Silva,1234") == [("Ana Silva", None, "")]
    assert "No ratings were read" in str(read_entry_list("1234,Ana Silva\n1235,Ben Okoro")[1])


def test_one_late_entry_with_a_rating():
    assert read("Ana Silva, 1200") == read("Ana Silva 1200") == [("Ana Silva", 1200, "")]


def test_namesakes_are_told_apart():
    assert read("Ana 900\nAna 800") == [("Ana (1)", 900, ""), ("Ana (2)", 800, "")]


@pytest.mark.parametrize("rating", ["9000", "12k", "1200.5"])
def test_a_rating_that_is_not_one_is_refused(rating):
    with pytest.raises(UserError, match="Ana has the rating"):
        read(f"Name;Rating\nAna;{rating}")


@pytest.mark.parametrize("title", ["Chess club\n", "Spring Open 2026\n", "بطولة الربيع\n"])
@pytest.mark.parametrize("gap", [" ", ",", "\t"])
def test_a_title_line_is_left_out_with_a_note(title, gap):
    players, notices = read_entry_list(f"{title}Ana Silva{gap}1950\nBen Okoro\nZoë Berg{gap}900")
    assert [(player.name, player.rating) for player in players] == [
        ("Ana Silva", 1950),
        ("Ben Okoro", None),
        ("Zoë Berg", 900),
    ]
    assert [title.strip() in str(notice) for notice in notices] == [True]


@pytest.mark.parametrize(
    "first",
    ["Anna Schach 1200\n", "Ana Silva 1950\n\n", "Ana Silva\n", "Ana Silva\n\n", "1. Ana\n"],
)
def test_a_first_player_is_not_a_title_line(first):
    assert len(read(f"{first}Ben Okoro 900\nZoë Berg\nDev Club")) == 4


@pytest.mark.parametrize("rating", ["18S0", "12k", "1200.5", "18500"])
@pytest.mark.parametrize("gap", [" ", ",", ", ", "\t"])
def test_a_mistyped_rating_is_refused_without_headings_too(rating, gap):
    with pytest.raises(UserError, match=f"Ben Okoro has the rating “{rating}”"):
        read(f"Ana Silva{gap}1850\nBen Okoro{gap}{rating}\nZoë Berg{gap}900")


def test_ranks_alone_get_a_note_and_classes_are_not_ratings():
    assert "No ratings were read" in str(read_entry_list("Ana Silva,12k\nBen Okoro,5k")[1])
    assert read("Ana Silva,5B,900\nBen Okoro,6A,")[1] == ("Ben Okoro", None, "")


@pytest.mark.parametrize(
    "headings",
    ["DWZ;Elo", "EloNat;EloInt", "RtgN;RtgI", "EloN;EloI", "National rating;FIDE", "NRtg;IRtg"],
)
def test_a_national_rating_serves_those_with_no_international_one(headings):
    text = f"FIDE ID;;Name;Rtg +/-;{headings}\n77;WFM;Ana Silva;12;1700;1850\n;;Ben Okoro;;900;0"
    assert read(text) == [("Ana Silva", 1850, "WFM"), ("Ben Okoro", 900, "")]
    assert "or else from" in str(read_entry_list(text)[1])


def test_a_list_from_an_arabic_keyboard():
    assert read("ليلى حسن، ١٨٥٠\nعمر سعيد\nنور علي، ٩٠٠") == [
        ("ليلى حسن", 1850, ""),
        ("عمر سعيد", None, ""),
        ("نور علي", 900, ""),
    ]


@needs_reference_data
@pytest.mark.parametrize(
    "kind", ["second-rating-column", "unheaded-title-column", "chess-rating-headings"]
)
def test_reported_lists_of_players(school, kind):
    cases = json.loads((DATA / "reported" / "cases.json").read_text(encoding="utf-8"))
    case = next(case for case in cases if case["kind"] == kind)
    club = Club(school, [], file=(DATA / "reported" / case["file"]).read_bytes())
    entered = [[player.name, player.rating, player.title] for player in club.exported().players]
    assert sorted(entered) == sorted(case["expect"].get("any_of", [case["expect"]])[0]["players"])
