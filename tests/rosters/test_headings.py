import pytest
from babel.messages.pofile import read_po

from puzzleswiss.rosters import Pupil, read_roster
from puzzleswiss.services.boards.entry_list import Newcomer
from puzzleswiss.web.language import CATALOGUES, LANGUAGES
from tests.boards.club import read_entry_list


@pytest.fixture(scope="module", params=LANGUAGES)
def headed(request):
    """Puts headings over rows, in the words that the pages and downloads of a language use."""
    words = {}
    if request.param != "en":
        with (CATALOGUES / f"{request.param}.po").open("rb") as file:
            words = {message.id: message.string for message in read_po(file)}

    def headed(headings, *rows):
        cells = [words[cell] if words else cell for cell in headings.split(";")]
        return "\n".join([";".join(cells), *rows])

    return headed


@pytest.mark.parametrize("name", ["Name", "Full name", "Pupils", "Players"])
def test_our_own_headings_for_a_whole_name(headed, name):
    roster = read_roster(headed(f"School;Class;Place;{name};Points", "Elm;Owls;1;Ana Silva;4"))
    assert (roster.pupils, roster.notices) == ((Pupil("Ana Silva", None, "Owls", "Elm"),), ())


def test_our_own_headings_for_the_parts_of_a_name(headed):
    headings = "Family name;Second family name;Start of the family name;First name"
    roster = read_roster(headed(headings, "Silva;Ruiz;da;Ana"))
    assert (roster.pupils, roster.notices) == ((Pupil("Ana da Silva Ruiz", "Ana"),), ())


def test_our_own_headings_for_board_players(headed):
    text = headed("Place;Name;Chess title;Rating;Points", "1;Ana Silva;WCM;1850;4")
    assert read_entry_list(text) == ([Newcomer("Ana Silva", "", 1850, "WCM")], ())


@pytest.mark.parametrize(
    ("text", "name", "class_name"),
    [
        ("Список учнів 5-А класу\n№ з/п;Прізвище;Імʼя;Клас\n1;Коваль;Оля;5-А", "Оля Коваль", "5-А"),
        ("№;Прізвище та ім'я учня;Клас\n1;Коваль Оля;5-А\nУсього: 1", "Оля Коваль", "5-А"),
        ("كشف أسماء الطلاب\nم,اسم الطالب,الصف\n١,ليلى حسن,٥أ", "ليلى حسن", "٥أ"),
        ("اسم العائله؛الإســم الاول؛الفصل\nحسن؛ليلى؛٥أ", "ليلى حسن", "٥أ"),
        ("اللقب\tالاسم\tالقسم\nحسن\tليلى\t5", "ليلى حسن", "5"),
    ],
)
def test_ukrainian_and_arabic_lists_as_schools_write_them(text, name, class_name):
    assert [(pupil.name, pupil.class_name) for pupil in read_roster(text).pupils] == [
        (name, class_name)
    ]
