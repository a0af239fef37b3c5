"""Solving puzzles through a page, and doing the worker's share, for tests."""

from puzzleswiss.genres import GENRES
from puzzleswiss.services.contests import supply


def solve(browser, genre, puzzle):
    """Enter the solution by the board's own controls, and press Check."""
    solution = genre.solution(puzzle)
    if not browser.page.select("[name=move]"):
        return browser.press("Check", **{f"c{cell}": value for cell, value in enumerate(solution)})
    for point in solution.split()[::2]:
        browser.press("Undo", move=point)  # every point is a button of this form and this name
    return browser.press("Check")


def pooled(school, kind):
    shelf = sorted(school.call(supply._texts, kind).items())
    return [GENRES[kind.genre].parse(text) for _, text in shelf if text]


def work_off(school, job):
    while due := school.call(job.due, school.now):
        for subject in due:
            school.call(job.run, subject)
