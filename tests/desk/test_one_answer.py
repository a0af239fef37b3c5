"""A puzzle whose answer is alike in every copy is never a round's."""

from tests.bank.test_bank import paste

CENTRE = "(;SZ[5]AB[ba]AW[da](;B[cc]C[Correct])(;B[aa]))"


def choose(school, contest):
    teacher = school.teacher()
    paste(teacher, CENTRE).press("Save")
    item = teacher.open(f"{contest.url}/puzzles/1").page.select_one("[name=item]")["value"]
    return teacher.post(teacher.path, item=item)


def test_it_cannot_be_chosen(school):
    contest = school.contest(players=2)
    text = choose(school, contest).text
    assert "fine for worksheets and homework" in text and "has a new puzzle" not in text
    assert contest.start().state.latest.genre.key == "sudoku"


def test_one_that_a_contest_already_has_gives_way_to_the_usual_puzzle(school):
    contest = school.contest(players=2, own_copies=False)
    teacher = choose(school, contest)
    assert "has a new puzzle" in teacher.text
    teacher.open(f"{contest.url}/settings").press("Save changes", own_copies="y")
    assert "this round gets the usual puzzle" in teacher.open(f"{contest.url}/puzzles").text
    assert contest.start().state.latest.genre.key == "sudoku"
