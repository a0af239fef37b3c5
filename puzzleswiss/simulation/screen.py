"""What a simulated player can read on the play page."""

import re
from dataclasses import dataclass
from functools import lru_cache
from html import unescape

from puzzleswiss.genres import GENRES
from puzzleswiss.genres.sudoku import Sudoku
from puzzleswiss.simulation.browser import Reply
from puzzleswiss.simulation.report import SimulationError

STAGE = re.compile(r'data-stage="([\w-]+)"')
NEXT_STAGE = re.compile(r'id="next-stage" hidden data-html="([^"]*)"')
POLL = re.compile(
    r'id="countdown"[^>]*?hx-get="([^"]+)"[^>]*?every (\d+)ms, due(?:, load delay:(\d+))?'
    r'[^>]*?wait=(\d+)[^>]*?data-spread-ms="(\d+)"[^>]*?data-ms-left="(\d*)"'
)
ROUND_NUMBER = re.compile(r"<b>Round (\d+) of")
HIDDEN_FIELD = re.compile(r'type="hidden" name="(csrf_token|round|player|ticket)" value="([^"]+)"')
SAVE_MS = re.compile(r'data-save-ms="(\d+)"')
OWN_TIME = re.compile(r'id="own-time">(\d+):(\d+\.\d+)')
LOADED_AT_ONCE = re.compile(r'hx-get="([^"]+)" hx-trigger="load"')
GRID_FORM = re.compile(r'id="grid".*?</table>', re.DOTALL)
CELL = re.compile(r'data-digit="(\d)"|<input type="text" name="(\w+)"')
ENTITIES = (("&lt;", "<"), ("&gt;", ">"), ("&#34;", '"'), ("&#39;", "'"), ("&amp;", "&"))


@dataclass
class Screen:
    """The page as it stands after every swap. Instants are seconds on the monotonic clock."""

    stage: str = ""
    stage_html: str = ""
    round_number: int = 0
    poll_path: str = ""
    pace: float = 1.0
    first_poll: float = 1.0
    hold: int = 0
    spread: float = 0.5
    #: When the countdown reaches zero, if it is running.
    zero_at: float | None = None
    #: What the page's script then shows by itself.
    next_stage: Reply | None = None
    #: A stage in brief takes it from the page around it.
    _token: str = ""

    def show(self, reply: Reply, now: float) -> None:
        ms_left = reply.headers.get("x-ms-left")
        if poll := POLL.search(reply.text):
            self.poll_path, ms_left = unescape(poll[1]), ms_left or poll[6]
            self.pace, self.spread = int(poll[2]) / 1000, int(poll[5]) / 1000
            self.hold = int(poll[4])
            self.first_poll = int(poll[3] or poll[2]) / 1000
            self.zero_at = None
            if number := ROUND_NUMBER.search(reply.text):
                self.round_number = int(number[1])
        if stage := STAGE.search(reply.text):
            self.stage, self.stage_html = stage[1], reply.text
            self._token = self._token or self.hidden_fields.get("csrf_token", "")
            coming = NEXT_STAGE.search(reply.text) if self.stage.endswith("waiting") else None
            self.next_stage = Reply(200, {}, _unescaped(coming[1])) if coming else None
        if ms_left and int(ms_left) and self.stage != "paused":
            self.zero_at = now + int(ms_left) / 1000

    @property
    def hidden_fields(self) -> dict[str, str]:
        return {"csrf_token": self._token} | hidden_fields(self.stage_html)

    @property
    def button(self) -> str | None:
        return {"ready": "start", "brief-ready": "start", "solving": "check"}.get(self.stage)

    @property
    def save_delay(self) -> float:
        return int(_find(SAVE_MS, self.stage_html)[1]) / 1000

    @property
    def extra_paths(self) -> list[str]:
        """What the page fetches by itself, such as an early finisher's extra puzzle."""
        return [unescape(path) for path in LOADED_AT_ONCE.findall(self.stage_html)]

    @property
    def own_time_ms(self) -> int:
        minutes, seconds = _find(OWN_TIME, self.stage_html).groups()
        return int(minutes) * 60_000 + round(float(seconds) * 1000)

    def solve(self) -> dict[str, str]:
        """The right digit for each empty cell of the sudoku, by the name of its input."""
        cells = CELL.findall(_find(GRID_FORM, self.stage_html)[0])
        # Solved with its digits renamed in order of appearance, which many copies share.
        digits = list(dict.fromkeys(given for given, _ in cells if given))
        renamed = tuple(digits.index(given) + 1 if given else 0 for given, _ in cells)
        digits += sorted(set("123456789") - set(digits))
        return {
            name: digits[int(digit) - 1]
            for (_, name), digit in zip(cells, _solution(renamed), strict=True)
            if name
        }


def hidden_fields(html: str) -> dict[str, str]:
    return dict(HIDDEN_FIELD.findall(html))


def csrf_token(html: str) -> str:
    return hidden_fields(html)["csrf_token"]


def _unescaped(attribute: str) -> str:
    """As ``html.unescape`` would, which takes longer than the server took to draw the page."""
    for entity, character in ENTITIES:
        attribute = attribute.replace(entity, character)
    return attribute


@lru_cache(maxsize=1024)
def _solution(givens: tuple[int, ...]) -> str:
    sudoku = GENRES["sudoku"]
    assert isinstance(sudoku, Sudoku)
    return sudoku.solution(sudoku.from_digits(givens))


def _find(pattern: re.Pattern[str], html: str) -> re.Match[str]:
    found = pattern.search(html)
    if found is None:
        raise SimulationError(f"The page has nothing that matches {pattern.pattern}")
    return found
