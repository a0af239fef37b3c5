"""A lesson in which everything goes wrong, lived through the real pages.

Whoever is to be slower presses Start before the other, and Check after.
"""

import csv

from playwright.sync_api import expect

from e2e.people import PROJECTOR, fill_digits, press_start, solve
from e2e.server import wait_until
from e2e.steering import close_round, draw_in_joining_order, open_round
from tests.seats import progress_of_round

CLASS_LIST = """Class 6B, autumn term

Surname;First name;Date of birth
Lovelace;Ada;10/12/2015
Dubois;Chloé;03/04/2016
Ali;Mohammed;17/01/2016
Ali;Mohammed;29/06/2016
"""
ADA, CHLOE, MO, LATE_MO = "Ada Lovelace", "Chloé Dubois", "Mohammed Ali", "Mohammed Ali (2)"
ZOE = "Zoë Quinn"
MOST_CLICKS = 5


def press(page, name):
    """A button, or a link that looks like one."""
    wanted = {"name": name, "exact": True}
    page.get_by_role("button", **wanted).or_(page.get_by_role("link", **wanted)).first.click()


def import_the_class(teacher):
    press(teacher, "Classes")
    press(teacher, "Add a class")
    as_excel_saves_it = CLASS_LIST.replace("\n", "\r\n").encode("cp1252")
    teacher.get_by_label("Or choose a file").set_input_files(
        {"name": "6B.csv", "mimeType": "text/csv", "buffer": as_excel_saves_it}
    )
    teacher.get_by_label("Name of the class").fill("6B")
    press(teacher, "Preview")
    expect(teacher.locator(".listed")).to_have_text([ADA, CHLOE, MO, LATE_MO])
    press(teacher, "Save the list")


def read_the_cards(teacher):
    press(teacher, "Login cards")
    cards = teacher.locator(".login-cards li")
    expect(cards.get_by_role("img", name="QR code")).to_have_count(4)
    return {
        card.locator(".holder").inner_text(): card.locator(".own-code").inner_text()
        for card in cards.all()
    }


def open_the_lobby(teacher):
    press(teacher, "Contests")
    press(teacher, "New contest")
    teacher.get_by_label("Who plays").select_option(label="6B")
    teacher.get_by_text("Size and level").click()
    teacher.get_by_label("4×4").check()
    teacher.get_by_label("Rounds", exact=True).fill("5")
    # However busy the machine is, no round or break ends before the test is ready.
    teacher.get_by_label("Minutes per round").fill("20")
    teacher.get_by_text("More options").click()
    teacher.get_by_label("Break, in seconds").fill("600")
    press(teacher, "Open the lobby")


def open_the_projector(people, teacher):
    """On the classroom's computer, where nobody is signed in."""
    wall = people.device(viewport=PROJECTOR)
    wall.goto("/projector")
    wall.get_by_label("projector code").fill(teacher.locator("#projector-code").inner_text())
    press(wall, "Continue")
    return wall


def fill_and_wait_for_the_save(page, server, name):
    fill_digits(page, server, name)
    state = server.state()
    [player_id] = [player.id for player in state.players.values() if player.name == name]
    round_ = state.latest

    def is_saved():
        entries = server.call(progress_of_round, round_.id)[player_id].entries
        return round_.genre.check(round_.puzzle_of(player_id), entries)

    wait_until(is_saved)


def check(page):
    page.locator("#check").click()
    expect(page.get_by_text("Your answer counted")).to_be_visible()


def solve_alone(page, server, name):
    press_start(page)
    solve(page, server, name)


def test_a_whole_lesson(people, server):
    teacher = people.teacher()
    import_the_class(teacher)
    cards = read_the_cards(teacher)
    assert list(cards) == [ADA, CHLOE, MO, LATE_MO]
    open_the_lobby(teacher)
    wall = open_the_projector(people, teacher)
    ada, chloe, mo = (people.pupil(cards[name]) for name in (ADA, CHLOE, MO))
    expect(teacher.locator("#missing bdi").first).to_have_text(LATE_MO)

    # A visitor has no card and types a rude name. It never reaches the wall.
    zoe = people.device()
    zoe.goto("/")
    zoe.get_by_label("Type your code").fill(wall.locator("#join-code").inner_text())
    press(zoe, "Continue")
    zoe.get_by_text("I have no card").click()
    zoe.get_by_label("What is your name?").fill("Stinky Pants")
    press(zoe, "Join")
    expect(zoe.get_by_text("Nearly in!")).to_be_visible()
    expect(zoe.locator("#countdown")).to_be_hidden()  # it is not her time that runs
    wall.reload()
    expect(wall.locator(".wall-names bdi")).to_have_text(["Ada L.", "Chloé D.", "Mohammed A."])
    press(teacher.locator("#late li", has_text="Stinky Pants"), "Edit")
    teacher.get_by_label("Name", exact=True).fill(ZOE)
    press(teacher, "Save changes")
    press(teacher.get_by_role("row", name=ZOE), "Let in")
    expect(zoe.get_by_text("You are in, Zoë Q.!")).to_be_visible()
    expect(wall.locator(".wall-names bdi").last).to_have_text("Zoë Q.")
    draw_in_joining_order(server)
    press(teacher, "Live")
    press(teacher, "Start the contest")

    # Round 1. Chloé's battery dies, and her work is there on a spare. Zoë never starts.
    open_round(server)
    press_start(chloe)
    solve_alone(ada, server, ADA)
    fill_and_wait_for_the_save(chloe, server, CHLOE)
    chloe.close()
    chloe = people.pupil(cards[CHLOE])
    check(chloe)
    solve_alone(mo, server, MO)
    expect(wall.locator("#solve-rate")).to_have_text("3 of 4 solved")
    expect(wall.locator(".board")).to_have_count(0)

    # The other Mohammed comes late.
    late_mo = people.pupil(cards[LATE_MO])
    press(teacher.locator("#late li", has_text=LATE_MO), "Let in")
    expect(late_mo.get_by_text("You sit out round 1")).to_be_visible()
    press(teacher, "End the round now")
    expect(teacher.get_by_text("End round 1 now?")).to_be_visible()
    press(teacher, "End the round now")
    expect(ada.locator("#result")).to_contain_text("You won!")

    # Round 2. The fire alarm stops the clocks and hides the grids.
    open_round(server)
    press_start(ada)
    fill_and_wait_for_the_save(ada, server, ADA)
    press(teacher, "Pause")
    expect(ada.get_by_role("heading", name="Paused")).to_be_visible()
    expect(ada.locator("#grid")).to_have_count(0)
    expect(wall.locator(".wall-sign")).to_have_text("Paused")
    stopped_at = wall.get_by_role("timer").inner_text()
    for _ in range(2):
        wall.wait_for_event("response")
    wall.reload()
    expect(wall.get_by_role("timer")).to_have_text(stopped_at)
    press(teacher, "Resume")
    check(ada)
    close_round(server)
    expect(wall.locator(".wall-top li").first).to_contain_text("Ada L. 4 points")

    # They talked in the playground, so the round is voided afterwards.
    press(teacher, "Rounds")
    press(teacher, "Round 2")
    press(teacher, "Void round 2")
    teacher.get_by_label("Reason").fill("Fire alarm")
    press(teacher, "Void it")
    expect(wall.locator(".wall-top li").first).to_contain_text("2 points")

    # Round 3. The bell is near.
    open_round(server)
    press(teacher, "Live")
    press(teacher, "Make this the last round")
    expect(wall.get_by_role("heading", name="Round 3 of 3")).to_be_visible()
    press_start(ada)
    solve_alone(mo, server, MO)
    solve(ada, server, ADA)
    solve_alone(zoe, server, ZOE)
    solve_alone(late_mo, server, LATE_MO)
    close_round(server)
    expect(wall.locator(".podium bdi")).to_have_text(["Mohammed A.", "Ada L.", "Zoë Q."])
    expect(wall.locator("body")).not_to_contain_text("Chloé")
    expect(chloe.locator("#own-place")).to_have_text("Your place: 5 of 5")

    press(teacher, "See the results")
    expect(teacher.locator(".explained tbody tr")).to_have_count(5)
    assert table_on_screen(teacher) == [
        ["1", MO, "4", "5 = 2 + 3"],
        ["2", ADA, "3", "5 = 1 + 4"],
        ["3", ZOE, "2", "5 = 4 + 1"],
        ["4", LATE_MO, "2", "0"],
        ["5", CHLOE, "1", "5 = 3 + 2"],
    ]
    headings, *rows = downloaded_csv(teacher)
    assert headings == ["Place", "Name", "Points", "Buchholz", "Solved"] + [
        f"Round {number}: {what}" for number in (1, 3) for what in ("points", "seconds", "opponent")
    ]
    first, third = (seconds_in(server, number) for number in (1, 3))
    for row in rows:
        row[6::3] = [float(seconds) if seconds else "" for seconds in row[6::3]]
    assert rows == [
        ["1", MO, "4", "5", "2", "2", first[MO], ZOE, "2", third[MO], ADA],
        ["2", ADA, "3", "5", "2", "2", first[ADA], CHLOE, "1", third[ADA], MO],
        ["3", ZOE, "2", "5", "1", "0", "", MO, "2", third[ZOE], CHLOE],
        ["4", LATE_MO, "2", "0", "1", "", "", "did not play", "2", third[LATE_MO], "no opponent"],
        ["5", CHLOE, "1", "5", "1", "1", first[CHLOE], ADA, "0", "", ZOE],
    ]

    press(teacher, "Sign everyone out")
    teacher.get_by_role("button", name="Sign everyone out").click()
    press(teacher, "Log")
    expect(teacher.get_by_role("row", name="Fire alarm")).to_contain_text("Teacher")
    ada.goto("/play")
    expect(ada.get_by_label("Type your code")).to_be_visible()


def table_on_screen(teacher):
    rows = teacher.locator(".explained tbody tr").all()
    cells = (row.locator("td, th").all_inner_texts()[:4] for row in rows)
    return [[" ".join(cell.split()) for cell in row] for row in cells]


def downloaded_csv(teacher):
    with teacher.expect_download() as download:
        press(teacher, "CSV")
    saved = download.value.path().read_bytes()
    assert saved.startswith(b"\xef\xbb\xbf"), "Excel needs this mark to read accents"
    return list(csv.reader(saved.decode("utf-8-sig").splitlines()))


def seconds_in(server, number):
    """The solving times that the server stored, by name."""
    state = server.state()
    [round_] = [each for each in state.rounds if each.number == number]
    return {
        state.players[player_id].name: done.solve_ms / 1000
        for player_id, done in server.call(progress_of_round, round_.id).items()
        if done.solve_ms is not None
    }


def test_five_clicks_or_fewer_lead_from_the_dashboard_to_a_running_round(people, server):
    teacher = people.teacher()
    clicks = []
    teacher.on("console", lambda message: message.text == "click" and clicks.append(message))
    teacher.add_init_script("addEventListener('click', () => console.log('click'), true)")
    teacher.reload()

    press(teacher, "New contest")
    press(teacher, "Open the lobby")
    code = teacher.locator("#join-code").inner_text()
    ada, _ben = (people.pupil(code, name) for name in ("Ada", "Ben"))
    press(teacher, "Start the contest")
    open_round(server)

    expect(ada.get_by_text("Round 1 is open!")).to_be_visible()
    expect(teacher.get_by_role("button", name="Add 1 minute")).to_be_visible()
    assert 0 < len(clicks) <= MOST_CLICKS
