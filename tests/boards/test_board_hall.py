from tests.boards.club import PLAYERS, Club
from tests.browser import words


def test_a_pupil_finds_their_board_and_the_reason(school):
    page = Club(school).start().pupil().press("Search", q="eli")
    (row,) = page.page.select("tbody tr")
    assert words(row).endswith("2 Ben O.")
    assert "Board 2" in page.follow("Eli C.").text
    assert "the top half of the list" in page.text


def test_pupils_see_no_family_name_or_rating_unless_the_teacher_chooses(school):
    club = Club(school, [*PLAYERS, "Ana Smith"]).start()
    club.play()
    page = club.pupil()
    start = page.path
    assert "Ana Sm." in page.text
    texts = [page.text, page.follow("Ana Si.").text, page.follow("Table").text]
    texts += [page.open(start.replace("players", "projector")).text]
    texts += [club.open("/rounds/2/sheet").text]
    for text in texts:
        assert "Ana Si." in text
        assert "Silva" not in text
        assert "1500" not in text
    club.open("/settings").press("Save", naming="full")
    assert "Silva" not in page.open(start).text
    assert "Ana Silva" in club.teacher.open(start).text


def test_an_open_page_follows_the_rounds(school):
    club = Club(school).start()
    page = club.pupil()
    seen = {"seen": page.page.select_one("[name=seen]")["value"]}

    def poll():
        return page.client.get(page.path, query_string=seen, headers={"HX-Request": "true"})

    assert poll().status_code == 204
    club.play()
    assert "Round 2 of 3" in poll().text
    assert "Set-Cookie" not in poll().headers


def test_guessing_codes_is_slowed_down(school):
    page = school.browser()
    assert "do not know that code" in page.open("/boards/CCCCCCC").text
    assert [page.open("/boards/CCCCCCC").status for _ in range(10)][-2:] == [404, 429]


def test_the_code_also_works_at_the_front_door(school):
    assert "Eli C." in Club(school).start().pupil(door="/").text


def test_a_search_needs_no_accents_or_punctuation(school):
    names = ["Zoë Petit", "Łucja Nowak", "Işıl Kaya", "D’Arcy Hill", "Anne-Marie Roy", "أحمد علي"]
    page = Club(school, names).start().pupil()
    queries = ["Zoe", "lucja", "isil", "d'arcy", "anne marie", "احمد"]
    for name, query in zip(names, queries, strict=True):
        (row,) = page.press("Search", q=query).page.select("tbody th")
        assert words(row).startswith(name.split()[0])


def test_the_hall_shows_first_names_and_swapping_all_spares_the_evident(school):
    club = Club(school, ["Berg Tom", "Wang Xiaoming"], rounds=1).start()
    page = club.pupil()
    assert "Berg T." in page.text and "Xiaoming W." in page.text
    club.open().press("Swap them all")
    assert "Xiaoming W." in page.reload().text and "Wang" not in page.response.text
    assert "Tom B." in page.text
