"""A chess club's tournament, with a bye, a forfeit and a late entry."""

from pathlib import Path

from playwright.sync_api import expect

from puzzleswiss import fide

PLAYERS = "Ana Silva 1500\nBen Okoro 1400\nCara Jones 1300\nDev Patel 1200\nEli Cohen 1100"


def type_results(teacher, round_number, keys):
    expect(teacher.get_by_role("heading", name=f"Round {round_number} of 3")).to_be_visible()
    teacher.wait_for_load_state()
    expect(teacher.locator(".games select").first).to_be_focused()
    teacher.keyboard.type(keys)


def test_a_board_tournament(people):
    teacher = people.teacher()
    teacher.get_by_role("link", name="Board tournaments").click()
    teacher.get_by_role("link", name="New tournament").click()
    teacher.get_by_label("Rounds").fill("3")
    teacher.get_by_label("Names, one on each line").fill(PLAYERS)
    teacher.get_by_role("button", name="Make the tournament").click()
    teacher.get_by_role("heading", name="Check the list").wait_for()
    teacher.get_by_role("button", name="Make the tournament").first.click()
    url, code = teacher.url, teacher.locator("#board-code").inner_text()

    pupil = people.device()
    pupil.goto("/boards")
    pupil.get_by_label("Type your code").fill(code)
    pupil.get_by_role("button", name="Continue").click()
    pupil.get_by_role("link", name="Eli C.").click()
    teacher.get_by_role("button", name="Pair round 1").click()

    # A win and a forfeit, saved as they are typed. Eli has the bye.
    with teacher.expect_response("**/rounds/1"):
        type_results(teacher, 1, "1+")
    expect(pupil.get_by_text("so Eli C. has the bye")).to_be_visible()
    teacher.get_by_role("link", name="Players", exact=True).click()
    teacher.get_by_label("Names, one on each line").fill("Fay Wong 1450")
    teacher.get_by_role("button", name="Add players").click()
    teacher.get_by_role("button", name="Add those ticked").first.click()
    teacher.get_by_role("link", name="Rounds").click()
    teacher.get_by_role("button", name="Save and pair round 2").click()

    type_results(teacher, 2, "0=1")
    teacher.keyboard.press("Enter")
    expect(teacher.get_by_text("The results are saved.")).to_be_visible()

    # The last round is paired and entered without script, still by keyboard.
    plain = people.device(script=False, storage_state=teacher.context.storage_state())
    plain.goto(url)
    plain.get_by_role("button", name="Save and pair round 3").click()
    type_results(plain, 3, "1")
    for key in ("Tab", "=", "Tab", "0", "Tab", "Enter"):
        plain.keyboard.press(key)
    expect(plain.get_by_text("The tournament has finished.")).to_be_visible()

    teacher.get_by_role("link", name="Cross table").click()
    expect(teacher.get_by_role("row", name="Fay Wong")).to_contain_text("Not yet entered")
    expect(teacher.get_by_role("row", name="Eli Cohen")).to_contain_text("Bye")
    expect(teacher.get_by_text("Won by forfeit")).to_have_count(1)
    teacher.get_by_role("link", name="Table", exact=True).click()
    with teacher.expect_download() as download:
        teacher.get_by_role("link", name="TRF").click()
    exported = fide.read_trf(Path(download.value.path()).read_bytes())
    assert [[card.result for card in exported.tables(number)] for number in (1, 2, 3)] == [
        ["1-0", "+-", "bye"],
        ["0-1", "1/2-1/2", "1-0"],
        ["1-0", "1/2-1/2", "0-1"],
    ]
    assert list(fide.differences(exported)) == []
