"""A board's measurements, and the lines that are drawn under and over its slots."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product

from puzzleswiss.genres.board import art, places
from puzzleswiss.genres.board.model import Board, Mark
from puzzleswiss.genres.geometry import Spot

CELL = 20
#: The room for each number of a margin that holds several.
NUMBER = 11

# Each mark has a shape of its own, for those who cannot tell the colours apart.
_MARKS: dict[Mark, tuple[str, str, str]] = {
    "look": ("M-8.5-4v-4.5H-4m8 0h4.5V-4m0 8v4.5H4m-8 0h-4.5V4", "#b96a00", ""),
    "decided": ("M-8.5-8.5h17v17h-17z", "#0f7347", ""),
    "clash": ("M0-9.5L9.5 0 0 9.5-9.5 0z", "#b4232c", ""),
    "wrong": ("M-8 0a8 8 0 1 0 16 0a8 8 0 1 0-16 0", "#b4232c", ' stroke-dasharray="2 3"'),
}


class Sheet:
    """``rows`` and ``columns`` give the size of each track of the table, by its half-cell place.

    Tracks between the cells exist only where slots or clues lie there.
    """

    def __init__(self, board: Board) -> None:
        self.board = board
        has_lines = any(slot.spot.row % 2 == 0 or slot.spot.column % 2 == 0 for slot in board.slots)
        self.gap = 6 if board.ruling == "tiles" else CELL // 2 if has_lines else 0
        self.rows = self._tracks(board.height, 0)
        self.columns = self._tracks(board.width, 1)
        self.width, self.height = sum(self.columns.values()), sum(self.rows.values())
        self.left = -self.columns.get(-1, 0) - self.gap / 2
        self.top = -self.rows.get(-1, 0) - self.gap / 2

    def _tracks(self, cells: int, axis: int) -> dict[int, int]:
        tracks = {at: CELL - self.gap if at % 2 else self.gap for at in range(2 * cells + 1)}
        for margin in (-1, 2 * cells + 1):
            if clues := [clue for clue in self.board.clues if clue.spot[axis] == margin]:
                most = max(len(clue.text.split()) for clue in clues)
                tracks[margin] = max(most * NUMBER + 3, 0 if most > 1 else CELL)
        return {at: size for at, size in sorted(tracks.items()) if size}

    def under(self) -> str:
        """It comes first in the page, and gives the board its proportions."""
        board = self.board
        if board.backdrop:
            return board.backdrop
        width, height = CELL * board.width, CELL * board.height
        cells = places.cells(board.width, board.height)
        if board.ruling == "tiles":
            tile = f'<rect x="-7" y="-7" width="14" height="14" rx="2" fill="{board.colour}"/>'
            picture = "".join(self._at(spot, tile) for spot in cells)
        else:
            picture = f'<rect width="{width}" height="{height}" fill="{board.colour}"/>'
        # Regions are told apart at a glance by pale colours, except where tints mark digits.
        coloured = () if board.gesture == "type" else board.regions
        for spot, region in zip(cells, coloured, strict=False):
            picture += self._at(spot, art.fill(f"hsl({(250 + 137 * region) % 360},85%,93%)"))
        half = (CELL - self.gap) / 2
        givens = [*board.tinted, *(clue.spot for clue in board.clues if clue.kind == "given")]
        givens += (slot.spot for slot in board.slots if slot.given and not self.gap)
        tints = "".join(
            f"M{10 * x - half:g} {10 * y - half:g}h{2 * half:g}v{2 * half:g}h-{2 * half:g}z"
            for y, x in givens
        )
        picture += f'<path d="{tints}" fill="{art.TINT}"/>' if tints else ""
        if board.ruling == "faint":
            picture += art.stroke(self._grid(1, 1), "#c3c1dc", 0.5) + art.stroke(self._rim())
        elif board.ruling == "dots":
            corners = product(range(0, width + 1, CELL), range(0, height + 1, CELL))
            picture += art.stroke(self._grid(1, 1) + self._rim(), "#e4e3f0", 0.5)
            picture += art.stroke("".join(f"M{x} {y}h.01" for x, y in corners), art.INK, 2.6)
        return self._svg(picture, 'class="b-ground"')

    def over(self) -> str:
        board, picture = self.board, ""
        if board.ruling == "tiles":
            tile = f'<rect x="-7" y="-7" width="14" height="14" rx="2" stroke="{art.INK}"/>'
            tiles = (self._at(spot, tile) for spot in places.cells(board.width, board.height))
            picture = f'<g fill="none" stroke-width=".6">{"".join(tiles)}</g>'
        elif board.ruling == "grid":
            thick = self._rim() + (self._grid(*board.boxes) if board.boxes else "")
            thick += "".join(self._borders(board.regions))
            # Lines keep their weight on the screen, however many cells share it.
            weight = min(1.5, 0.4 + self.width / 200)
            picture = art.stroke(self._grid(1, 1), art.RULE, weight * 0.4)
            picture += art.stroke(thick, art.INK, weight * 1.2)
        if board.cages:
            outlines = "".join(self._outlines(board.cages))
            picture += art.stroke(outlines, art.MUTED, 0.5, ' stroke-dasharray="1.2 1.4"')
        return self._svg(picture, 'class="b-ruling"')

    def marks(self, marks: Mapping[Spot, Mark]) -> str:
        """A mark fits its track: it is smaller on a line, and as long as a margin's clue."""
        drawn = ""
        for (row, column), mark in marks.items():
            path, colour, dashes = _MARKS[mark]
            (x, across), (y, down) = self._middle(column, 1), self._middle(row, 0)
            if self.board.ruling != "tiles" and self.gap:
                in_cell = CELL if mark == "look" else 14  # corners must clear an island or a pearl
                across = down = in_cell if row % 2 and column % 2 else 11
            scale = f"scale({across / CELL:g} {down / CELL:g})"
            weight = 1.1 * CELL / min(across, down)  # a small mark is drawn as boldly
            if self.board.backdrop and mark == "look":  # orange is lost on wood
                colour, weight = art.PEN, 2
            # A white edge shows it on a shaded cell too.
            shape = art.stroke(path, "#fff", round(1.8 * weight, 1), dashes)
            shape += art.stroke(path, colour, round(weight, 1), dashes)
            drawn += f'<g class="is-{mark}" transform="translate({x:g} {y:g}){scale}">{shape}</g>'
        return self._svg(drawn, 'class="b-marks"') if drawn else ""

    def _middle(self, at: int, axis: int) -> tuple[float, int]:
        size = (self.rows, self.columns)[axis].get(at, CELL // 2)
        return (-(size + self.gap) / 2 if at < 0 else 10 * at), size

    def _svg(self, picture: str, more: str) -> str:
        box = f"{self.left:g} {self.top:g} {self.width} {self.height}"
        return f'<svg viewBox="{box}" {more} aria-hidden="true">{picture}</svg>'

    def _at(self, spot: Spot, picture: str) -> str:
        return f'<g transform="translate({10 * spot.column} {10 * spot.row})">{picture}</g>'

    def _rim(self) -> str:
        return f"M0 0H{CELL * self.board.width}V{CELL * self.board.height}H0z"

    def _grid(self, across: int, down: int) -> str:
        width, height = CELL * self.board.width, CELL * self.board.height
        upright = (f"M{x} 0V{height}" for x in range(CELL * across, width, CELL * across))
        level = (f"M0 {y}H{width}" for y in range(CELL * down, height, CELL * down))
        return "".join([*upright, *level])

    def _alike(self, groups: Sequence[int], cell: int) -> Callable[[int, int], bool]:
        """Whether the cell so far to the right and down is in this cell's group."""
        width, height = self.board.width, self.board.height
        y, x = divmod(cell, width)
        return lambda dx, dy: (
            0 <= x + dx < width
            and 0 <= y + dy < height
            and groups[cell + dy * width + dx] == groups[cell]
        )

    def _borders(self, regions: Sequence[int]) -> Iterator[str]:
        for cell in range(len(regions)):
            y, x = divmod(cell, self.board.width)
            alike = self._alike(regions, cell)
            if x and not alike(-1, 0):
                yield f"M{CELL * x} {CELL * y}v{CELL}"
            if y and not alike(0, -1):
                yield f"M{CELL * x} {CELL * y}h{CELL}"

    def _outlines(self, cages: Sequence[int]) -> Iterator[str]:
        """Just inside each cage. A line ends short at a corner, and runs on round a bend."""
        for cell, (row, column) in enumerate(places.cells(self.board.width, self.board.height)):
            alike = self._alike(cages, cell)
            for dx, dy in ((0, -1), (0, 1), (-1, 0), (1, 0)):
                if not alike(dx, dy):
                    yield "M"
                    for ex, ey in ((dy, dx), (-dy, -dx)):
                        reach = 8 if not alike(ex, ey) else 12 if alike(ex + dx, ey + dy) else 10
                        x, y = 10 * column + 8 * dx + reach * ex, 10 * row + 8 * dy + reach * ey
                        yield f"{x} {y} "
