"""A typed answer to a teacher's own question is saved while it is typed."""

from playwright.sync_api import expect

from tests.questions import SHOWS, add, choose


def test_a_typed_answer_is_kept_whole_and_then_counts(school, routed):
    contest = school.contest(players=2, rounds=1)
    choose(add(school.teacher(), answers="Half a pie"), contest)
    page = routed.open(contest.start().pupil("P1"))
    page.locator("#start").click()
    answer = page.get_by_label("Your answer")
    expect(page.get_by_alt_text(SHOWS)).to_have_js_property("naturalWidth", 300)

    with page.expect_response("**/play/save"):
        answer.press_sequentially("half a ")
    page.wait_for_function("() => !localStorage.length")
    routed.poll()
    answer.press_sequentially("p")
    answer.press("Enter")
    expect(page.locator("#feedback")).to_contain_text("Not right yet")
    expect(answer).to_be_focused()

    routed.open(contest.pupil("P1"))
    expect(answer).to_have_value("half a p")
    answer.fill("half a pie")
    answer.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Correct!")
