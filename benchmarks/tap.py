"""How soon a tap shows on a board, on a phone-sized screen with the CPU slowed six times.

It is the time from the finger's event to the end of the frame that draws it, in a contest round
with saving switched on, at the preset for age 13+. In Go it is the pupil's own stone.

Run: python -m benchmarks.tap [GENRE ...]
"""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

import run
from e2e.routed import RoutedPage, round_of
from e2e.slow_device import CPU_SLOWDOWN
from puzzleswiss.app import create_migrated_app
from puzzleswiss.config import Config
from puzzleswiss.genres import GENRES
from puzzleswiss.models.base import db
from tests.school import School, TestClock

TARGET_MS = 50
TAPS = 20
# A message posted from an animation frame arrives when that frame has been painted.
WATCH = """() => {
    window.delays = [];
    // A digit, stone or line shows when the finger lifts, and shading when it lands.
    const has = name => document.querySelector(".board").classList.contains(name);
    const type = has("by-type") || has("by-move") || has("b-lines") ? "pointerup" : "pointerdown";
    addEventListener(type, event => {
        const channel = new MessageChannel();
        channel.port1.onmessage = () => delays.push(performance.now() - event.timeStamp);
        requestAnimationFrame(() => channel.port2.postMessage(0));
    }, true);
}"""


def delays_ms(browser, school, key):
    page = browser.new_page(viewport={"width": 360, "height": 640}, has_touch=True)
    RoutedPage(page, None).open(round_of(school, key, age="13+").pupil("P1").press("Start"))
    open_cells = page.locator(".board td:has(input, button:text-is('.'))")
    cells = [cell.bounding_box() for cell in open_cells.all()[:TAPS]]
    keys = [key.bounding_box() for key in page.locator(".b-pad button").all()[:1]]
    session = page.context.new_cdp_session(page)
    session.send("Emulation.setCPUThrottlingRate", {"rate": CPU_SLOWDOWN})
    page.evaluate(WATCH)
    delays = []
    for box in (box for cell in cells for box in (cell, *keys)):
        page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        page.wait_for_timeout(200)
        delays.append(max(page.evaluate("delays.splice(0)")))
        if key == "go":
            take_back(page)
    page.unroute_all(behavior="ignoreErrors")
    page.close()
    return sorted(delays)


def take_back(page):
    """Once the server has answered a Go move, so that the next point is still empty."""
    page.wait_for_selector(".board td > svg[opacity]", state="detached")
    page.keyboard.press("Control+z")
    page.wait_for_selector("form:not(.htmx-request) [data-moves='']")
    page.wait_for_timeout(200)


def main():
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        app = create_migrated_app(replace(Config.for_folder(Path(folder)), clock=TestClock()))
        browser = playwright.chromium.launch(executable_path=run.find_browser())
        print(f"{'ms':12} median    95%  worst")
        for key in sys.argv[1:] or GENRES:
            delays = delays_ms(browser, School(app), key)
            high = delays[round(0.95 * (len(delays) - 1))]
            verdict = "met" if high <= TARGET_MS else "MISSED"
            print(f"{key:12} {median(delays):6.0f} {high:6.0f} {delays[-1]:6.0f}  {verdict}")
        with app.app_context():
            db.engine.dispose()


if __name__ == "__main__":
    main()
