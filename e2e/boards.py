"""A board by itself in the browser, worked by places in half cells, as ``Spot`` counts them."""

from puzzleswiss.genres.board import render
from puzzleswiss.web import assets

PIXEL = """([row, column]) => {
    const picture = document.querySelector(".b-ruling");
    const {x, y} = new DOMPoint(10 * column, 10 * row).matrixTransform(picture.getScreenCTM());
    return [x, y];
}"""
FIELDS = "() => Object.fromEntries(new FormData(document.forms[0]))"


class Bench:
    def __init__(self, page):
        self.page = page

    def show(self, board, script=True, **options):
        self.board = board
        self.page.set_content(
            f'<!doctype html><meta name="viewport" content="width=device-width">'
            f"<style>{assets.load('site.css').body.decode()}</style>"
            f"<form>{render(board, playable=True, **options)}"
            '<button data-board="clear" id="clear">Clear</button></form><p>' + "<br>" * 60
        )
        if script:
            self.page.add_script_tag(content=assets.load("site.js").body.decode())
        return self

    def pixel(self, place):
        return self.page.evaluate(PIXEL, list(place))

    def tap(self, *places, button="left"):
        for place in places:
            self.page.mouse.click(*self.pixel(place), button=button)

    def touch(self, *places):
        for place in places:
            self.page.touchscreen.tap(*self.pixel(place))

    def drag(self, first, *rest, button="left"):
        self.page.mouse.move(*self.pixel(first))
        self.page.mouse.down(button=button)
        for place in rest:
            self.page.mouse.move(*self.pixel(place))
        self.page.mouse.up(button=button)

    def swipe(self, *places):
        """With a finger."""
        session = self.page.context.new_cdp_session(self.page)
        for at, (x, y) in enumerate(map(self.pixel, places)):
            event = {"type": "touchMove" if at else "touchStart", "touchPoints": [{"x": x, "y": y}]}
            session.send("Input.dispatchTouchEvent", event)
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def button(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    @property
    def work(self):
        """What the form would post, by each slot's place."""
        fields = self.page.evaluate(FIELDS)
        values = ((slot.spot, fields.get(f"c{at}")) for at, slot in enumerate(self.board.slots))
        return {spot: value for spot, value in values if value and value != "."}

    @property
    def notes(self):
        return set(filter(None, self.page.evaluate(FIELDS)["notes"].split(",")))
