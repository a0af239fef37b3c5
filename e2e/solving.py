"""Solving any genre's board by clicks and keys, as a pupil would."""

from playwright.sync_api import expect

MIDDLES = """board => {
    board.querySelector("table").scrollIntoView({block: "center"});
    return [...board.querySelectorAll("td input:first-child")].map(input => {
        const box = input.closest("td").getBoundingClientRect();
        return [input.name, box.x + box.width / 2, box.y + box.height / 2];
    });
}"""


def solve(page, genre, puzzle, area="#grid"):
    """Enter the solution, leaving cells blank where the rules allow it, and press Check."""
    board = page.locator(f"{area} .board")
    # Check comes after the board, which a page that is still loading may hold only in part.
    page.locator(f"{area} #check").wait_for()
    solution = genre.solution(puzzle)
    if board.locator("[name=move]").count():
        for point in solution.split()[::2]:
            play(page, point)
    elif board.locator("[type=radio]").count():
        blank_is_zero = genre.check(puzzle, solution.replace("0", "."))
        _click_cells(
            board, solution, {"0": 0, "1": 1, "2": 2} if blank_is_zero else {"0": 1, "1": 2}
        )
    else:
        board.locator("td input").first.focus()
        cells = _open_cells(board)
        for cell in cells:
            page.keyboard.type(solution[cell])
            page.keyboard.press("Tab")
    page.locator(f"{area} #check").click()


def play(page, point):
    page.locator(f"#go-{point}").click()
    expect(page.locator(".b-news")).to_contain_text(f" played {point}.")


def _click_cells(board, solution, clicks):
    """By their places on the screen, since finding each cell again costs more than its click."""
    for name, x, y in board.evaluate(MIDDLES):
        if count := clicks[solution[int(name[1:])]]:
            board.page.mouse.click(x, y, click_count=count)


def _open_cells(board):
    names = board.locator("td input").evaluate_all("inputs => inputs.map(input => input.name)")
    return [int(name[1:]) for name in dict.fromkeys(names)]
