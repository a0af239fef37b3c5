import io

from openpyxl import load_workbook

from puzzleswiss.services.desk import corrections
from tests.browser import words
from tests.results import NAMES, csv_rows, lobby, played


def results(school, contest):
    return school.teacher().open(f"{contest.url}/results")


def test_each_place_is_explained(school):
    contest = played(school)
    row = words(results(school, contest).row("Zoë Quist"))
    points = {name: points for _, name, points, _ in contest.table()}
    state = contest.state
    met = [points[state.players[game.opponent].name] for game in state.table[0].games]
    assert sorted(met) == [0, 4, 5]
    assert row.startswith(f"1 Zoë Quist 6 9 = {met[0]} + {met[1]} + {met[2]} Points decide.")


def test_shared_places_and_buchholz_are_told_apart(school):
    contest = school.contest(players=6, rounds=1).start()
    state = contest.state
    (a, b), (c, _), (e, _) = [[state.players[id_].name for id_ in p] for p in state.latest.pairs]
    contest.play_round({a: 10, b: 20, c: 10, e: 15})
    rows = [words(row) for row in results(school, contest).page.select("tbody tr")]
    assert rows[0].startswith(f"1 {a} 2 1 Same points as 2 other players, so opponents’ points")
    assert rows[1].startswith(f"2 {c} 2 0 Shared with 1 other player")
    assert rows[2].startswith(f"2 {e} 2 0 Shared with 1 other player")


def test_downloads_hold_the_table_and_no_formula(school):
    contest = played(school, ["=Zoë()", *NAMES[1:]])
    rows = csv_rows(results(school, contest).follow("CSV"))
    assert rows[0][:6] == ["Place", "Name", "Points", "Buchholz", "Solved", "Round 1: points"]
    assert rows[1][:7] == ["1", "'=Zoë()", "6", "9", "3", "2", "10.0"]
    assert rows[4][:7] == ["", "Dev Rao", "0", "15", "0", "0", ""]
    data = results(school, contest).follow("Excel").response.data
    table = list(load_workbook(io.BytesIO(data)).active.values)
    assert [row[:4] for row in table[1:]] == [*contest.table()[:3], (None, "Dev Rao", 0, 15)]
    record = results(school, contest).follow("Download the contest record").response.json
    assert [row["points"] for row in record["standings"]] == [6, 5, 4, 0]


def test_a_void_round_is_left_out_of_downloads(school):
    contest = played(school)
    school.call(corrections.void, contest.id, contest.state.rounds[0].id, school.act())
    headings = csv_rows(results(school, contest).follow("CSV"))[0]
    assert len(headings) == 5 + 2 * 3


def test_certificates_go_to_the_top_three_or_to_everyone(school):
    teacher = results(school, played(school)).follow("Certificates")
    assert [words(name) for name in teacher.page.select(".certificate h2")] == NAMES[:3]
    assert "Zoë Quist First place Class cup 6 points" in teacher.text
    last = words(teacher.follow("Everyone").page.select(".certificate")[3])
    assert "Dev Rao Well played! Class cup" in last
    assert "Place" not in last


def test_a_long_table_is_paged_but_printed_whole(school):
    contest = school.contest(players=52, rounds=1).start()
    contest.play_round({})
    teacher = results(school, contest)
    assert len(teacher.page.select("tbody tr")) == 50
    teacher.press("Show the whole table")
    link = teacher.press("Make a link").page.select_one("#public-link")["href"]
    assert len(teacher.follow("Print").page.select("tbody tr")) == 52
    visitor = school.browser().open(link)
    assert len(visitor.follow("Next").page.select("tbody tr")) == 2
    assert [words(th) for th in visitor.press("Search", q="p52").page.select("tbody th")] == ["P52"]


def test_the_public_link_keeps_names_and_a_hidden_table_secret(school):
    contest = played(school, naming="nickname")
    teacher = results(school, contest).press("Show the whole table").press("Make a link")
    link = teacher.page.select_one("#public-link")["href"]
    teacher.post(f"{contest.url}/results/link")
    visitor, nickname = school.browser().open(link), contest.player("Zoë Quist").shown_name
    assert nickname in visitor.text
    assert "Quist" not in visitor.response.text
    assert "Nobody has that name" in visitor.open(f"{link}?q=Quist").text

    teacher.press("Hide the table")
    assert "Zoë Quist" in teacher.text
    assert "secret" in visitor.open(link).text
    assert nickname not in visitor.response.text
    teacher.press("Show the table")
    assert nickname in visitor.reload().text

    teacher.follow("Withdraw the link").press("Withdraw the link")
    assert visitor.reload().status == 404


def test_pages_work_before_any_round_and_only_for_the_owner(school):
    contest = lobby(school)
    teacher, other = school.teacher(), school.teacher("Other")
    for page in ("results", "results/print", "results.csv", "results.xlsx", "certificates"):
        assert teacher.open(f"{contest.url}/{page}").status == 200
        assert other.open(f"{contest.url}/{page}").status == 404
    for action in ("results/hide", "results/link", "results/link/withdraw", "sign-out"):
        assert other.post(f"{contest.url}/{action}", hidden=1).status == 404


def test_no_certificate_has_a_place_before_the_end(school):
    contest = school.contest(players=4, rounds=2).start()
    contest.play_round({"P1": 20})
    teacher = school.teacher()
    assert "Certificates" not in teacher.open(f"{contest.url}/results").text
    assert not teacher.open(f"{contest.url}/certificates").page.select(".certificate")
    assert "First place" not in teacher.follow("Everyone").text
    contest.play_round({"P1": 20})
    assert "First place" in teacher.open(f"{contest.url}/results").follow("Certificates").text


def test_a_namesakes_number_is_not_on_their_certificate(school):
    teacher = results(school, played(school, ["Zoë Quist (2)", *NAMES[1:]])).follow("Certificates")
    assert words(teacher.page.select_one(".certificate h2")) == "Zoë Quist"
