"""Any board as HTML: a table of labelled form controls, laid over a picture of its lines.

A slot with choices is three radio buttons, stacked unseen. board.css puts the one after the
checked button on top, so that each tap moves on one choice with no script. Script adds the rest.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from html import escape
from zlib import crc32

from puzzleswiss.genres.board import art, places
from puzzleswiss.genres.board.model import BLANK, Board, Choice, Clue, Mark, Marks, Slot, Words
from puzzleswiss.genres.board.sheet import CELL, NUMBER, Sheet
from puzzleswiss.genres.geometry import Spot
from puzzleswiss.messages import N_, Message

#: The least size of a cell on a playable board. A board that is then too wide scrolls.
LEAST_CELL_PX = 24

_MARK_NAMES: dict[Mark, str] = {
    "look": N_("look here"),
    "decided": N_("decided"),
    "clash": N_("breaks a rule"),
    "wrong": N_("different"),
}
_TOOLS = (N_("Undo"), N_("Redo"), N_("Pencil"), N_("Eraser"))
_KEYS = {
    "type": N_("Keys: arrows move, Space is the pencil."),
    "move": N_("Keys: arrows move, Space plays a stone."),
    "trace": N_("Keys: arrows move, Space changes a line, Shift with an arrow draws."),
    "span": N_("Keys: arrows move, Space changes a line, Shift with an arrow draws."),
    "frame": N_("Keys: arrows move, Space changes a line."),
}


def render(
    board: Board,
    say: Callable[[Words], str] = str,
    *,
    playable: bool = False,
    notes: str = "",
    marks: Marks | None = None,
) -> str:
    """``say`` translates. A board that is not playable has no controls and no ids."""
    return "".join(_Drawing(board, say, playable, marks or {}).whole(notes))


def thumbnail(board: Board) -> str:
    """The board as an SVG file, which needs no stylesheet."""
    drawing = _Drawing(board, str, False, {})
    sheet, cells, y = drawing.sheet, "", 0
    for row, down in sheet.rows.items():
        x = 0
        for column, across in sheet.columns.items():
            html = "".join(drawing.place(Spot(row, column), across, down))
            if art.SHADED.picture in html:
                html = re.sub(r'(<text [^>]*fill=")[^"]*', r"\1#fff", html)
            for classes, picture in re.findall(r'<svg [^>]*class="(.*?)"[^>]*>(.*?)</svg>', html):
                anchor = ' text-anchor="start"' if "b-corner" in classes else ""
                middle = f"{x + across / 2:g} {y + down / 2:g}"
                cells += f'<g transform="translate({middle})"{anchor}>{picture}</g>'
            x += across
        y += down
    fitted = f'<svg \\1 width="{sheet.width}" height="{sheet.height}" overflow="visible">'
    layers = re.sub(
        r'<svg [^>]*(viewBox=".*?")[^>]*>', fitted, sheet.under() + cells + sheet.over()
    )
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" font-family="sans-serif" font-weight="700"'
        ' text-anchor="middle" stroke-linecap="round" stroke-linejoin="round"'
        f' viewBox="-2 -2 {sheet.width + 4} {sheet.height + 4}">{layers}</svg>'
    )


class _Drawing:
    def __init__(self, board: Board, say: Callable[[Words], str], live: bool, marks: Marks) -> None:
        self.board, self.translate, self.live = board, say, live
        self.sheet = Sheet(board)
        self.slots = {slot.spot: index for index, slot in enumerate(board.slots)}
        self.marks = {
            board.slots[at].spot if isinstance(at, int) else at: mark for at, mark in marks.items()
        }
        self.clues: dict[Spot, list[Clue]] = defaultdict(list)
        for clue in board.clues:
            self.clues[clue.spot].append(clue)
        groups = zip(
            places.cells(board.width, board.height), board.cages or board.regions, strict=False
        )
        self.letters = {spot: places.letter(group) for spot, group in groups}
        self.choices = next((slot.choices for slot in board.slots if slot.choices), ())
        self.tallies = 0

    def say(self, *sentences: Words) -> str:
        return escape(" ".join(self.translate(words) for words in sentences if words))

    def whole(self, notes: str) -> Iterator[str]:
        board, sheet = self.board, self.sheet
        classes = {
            "live": self.live,
            "b-few": sheet.width < 7 * CELL,
            "b-wide": board.width > 14 and not board.backdrop,
            "b-tall": sheet.height > 1.15 * sheet.width,
            "b-fleet": bool(board.pieces),
            "b-lines": sheet.gap == CELL // 2,
            "b-cornered": any(clue.kind == "corner" for clue in board.clues),
            "b-shades": art.SHADED in self.choices,
        }
        yield f'<div class="board by-{board.gesture} {_chosen(classes)}" dir="ltr"'
        if self.live:
            # The script keeps its undo history for as long as the puzzle stays the same.
            same = board.start or (board.regions, board.cages, [clue[:3] for clue in board.clues])
            yield f' data-puzzle="{crc32(repr(same).encode())}" data-gesture="{board.gesture}"'
            yield f' data-tools="{"|".join(map(self.say, _TOOLS))}"'
            yield f' data-moves="{escape(board.moves)}"' if board.gesture == "move" else ""
        yield ">"
        if board.task:
            badge = _svg(board.badge, CELL, CELL) if board.badge else ""
            task = " ".join(f"<bdi>{self.say(words)}</bdi>" for words in board.task)
            yield f'<p class="b-task" dir="auto">{badge}{task}</p>'
        if legend := self.legend():
            yield f'<p class="stand-in" dir="auto">{legend}</p>'
        yield f'<div class="b-pan"><div class="b-sheet">{sheet.under()}'
        if self.live:
            least = sheet.width * LEAST_CELL_PX // CELL
            yield f'<svg class="b-strut" width="{least}" height="0" aria-hidden="true"></svg>'
        yield from self.table()
        yield f'{sheet.over()}{sheet.marks(self.marks)}</div></div><div class="b-side">'
        yield from self.side(notes)
        yield "</div></div>"

    def legend(self) -> str:
        if self.live and self.board.gesture not in ("type", "move") and len(self.choices) == 2:
            words = N_("Each place has three buttons: blank, %(second)s, %(third)s.")
            second, third = (self.translate(choice.name) for choice in self.choices)
            return self.say(Message(words, second=second, third=third))
        return self.say(*self.board.legend)

    def table(self) -> Iterator[str]:
        """Its roles are spelt out because CSS lays it out, and some browsers then drop them."""
        sheet = self.sheet
        # Text browsers draw lines from the border attribute. In a grid, a screen reader leaves
        # the arrow keys to the page.
        yield f'<table border="{0 if sheet.gap or self.board.backdrop else 1}"'
        yield f' role="{"grid" if self.live else "table"}" aria-label="{self.say(self.board.name)}"'
        if self.live:
            yield f' data-tracks="{min(sheet.rows)} {min(sheet.columns)} {1 if sheet.gap else 2}"'
        yield ">"
        usual = CELL - sheet.gap
        for row, down in sheet.rows.items():
            yield '<tr role="row"'
            yield ">" if down == usual else f' height="{100 * down / sheet.height:.3f}%">'
            for column, across in sheet.columns.items():
                yield f'<td role="{"gridcell" if self.live else "cell"}"'
                yield "" if across == usual else f' width="{100 * across / sheet.width:.3f}%"'
                yield from self.place(Spot(row, column), across, down)
            yield "</tr>"
        yield "</table>"

    def place(self, spot: Spot, across: int, down: int) -> Iterator[str]:
        """The rest of a ``<td>``."""
        index, clues = self.slots.get(spot), self.clues.get(spot, [])
        slot = Slot(spot) if index is None else self.board.slots[index]
        if self.live and not slot.choices:
            kinds = {clue.kind for clue in clues}
            is_cell = index is not None and self.board.gesture != "type"
            if kinds & {"tally", "given"} or is_cell or self.sheet.gap == CELL // 2:
                yield ' tabindex="-1"'  # The arrow keys stop here.
            if "given" in kinds:
                yield f' data-digit="{escape(clues[0].text)}"'
            if slot.follows is not None:
                yield f' data-follows="c{slot.follows}"'
        if self.live and self.marks.get(spot) == "decided":
            yield " data-next"  # The pad writes here until a cell is chosen.
        yield ">"
        if spot in self.letters:
            yield _stand_in(self.letters[spot] + " ")
        mark = f" ({self.say(_MARK_NAMES[self.marks[spot]])})" if spot in self.marks else ""
        printed = "".join(self.clue(clue, across, down) for clue in clues)
        if index is None or not (slot.choices or slot.given):
            is_dot = self.board.ruling == "dots" and spot.row % 2 == spot.column % 2 == 0
            yield printed + _stand_in("+" if is_dot else mark)
        elif self.live and not slot.given:
            yield self.control(index, slot, mark, printed, across, down)
        else:
            yield self.value(index, slot, printed, across, down) + _stand_in(mark)
        yield "</td>"

    def chosen(self, index: int, slot: Slot) -> Choice | None:
        entry = self.board.entries[index : index + 1]
        return next((choice for choice in slot.choices if choice.symbol == entry), None)

    def value(self, index: int, slot: Slot, printed: str, across: int, down: int) -> str:
        choice, entries = slot.given or self.chosen(index, slot), self.board.entries
        if choice is None or (choice.is_aid and entries and BLANK not in entries):
            return printed or _stand_in("" if self.sheet.gap == CELL // 2 else BLANK)
        if self.board.gesture == "type":
            digit = art.number(choice.symbol, art.PEN, 0.6 * across)
            return printed + _svg(choice.picture + digit, across, down, "b-digit")
        order = "b-first" if choice.symbol == self.choices[0].symbol else ""
        picture = _svg(choice.still or choice.picture, across, down, order)
        return picture + printed + _stand_in(" " + self.say(choice.name))

    def control(
        self, index: int, slot: Slot, mark: str, printed: str, across: int, down: int
    ) -> str:
        label, chosen = f'aria-label="{self.say(*slot.label)}{mark}"', self.chosen(index, slot)
        if self.board.gesture == "move":
            move, sign = slot.choices[0].symbol, escape(self.clues[slot.spot][0].text)
            return f"<button {_move(move)} {label}>{sign}</button>"
        if self.board.gesture == "type":
            return (
                f'{printed}<div><input type="text" name="c{index}" inputmode="numeric" size="1"'
                f' value="{chosen.symbol if chosen else ""}" autocomplete="off" {label}></div>'
            )
        blank = Choice(BLANK, N_("blank"))
        # A space lets a text browser wrap the buttons of a board too wide for its screen.
        buttons = (" " if len(self.sheet.columns) > 8 else "").join(
            f'<input type="radio" name="c{index}" value="{choice.symbol}"'
            f' aria-label="{self.say(choice.name)}"{" checked" * (choice == (chosen or blank))}>'
            for choice in (blank, *slot.choices)
        )
        pictures = "".join(f"<g>{choice.picture}</g>" for choice in slot.choices)
        drawn = _svg(pictures, across, down, "b-choices")
        return f'<div role="radiogroup" {label}>{buttons}{drawn}<i></i>{printed}</div>'

    def clue(self, clue: Clue, across: int, down: int) -> str:
        if clue.picture is not None:
            parts = [clue.picture] if clue.picture else []
        elif clue.kind == "corner":
            # It has a white ground, since a dash of a ring or cage would turn − into =.
            size = 6.4 if self.board.width > 6 else 5.2  # small cells need a larger share
            wide, high = 0.58 * size * len(clue.text) + 1.4, size + 0.4
            ground = f'<path d="M-9-9h{wide:.1f}v{high:g}H-9z" fill="#fff"/>'
            parts = [ground + art.number(clue.text + " ", size=size, x=-8.4, y=size / 2 - 8.5)]
        elif max(across, down) > CELL:
            parts = list(_numbers(clue, across, down))
        else:
            parts = [art.number(clue.text, size=10.5 if across == CELL // 2 else 0.6 * across)]
        if self.live and clue.kind == "tally":
            for at, part in enumerate(parts):
                parts[at] = f'<g data-note="x{self.tallies + at}">{part}</g>'
            self.tallies += len(parts)
        drawn = " ".join(parts)
        text = "" if "<text" in drawn else escape(clue.text)
        words = _stand_in(text + (f" {self.say(clue.words)} " if clue.words else ""))
        return (_svg(drawn, across, down, f"b-clue b-{clue.kind}") if drawn else "") + words

    def side(self, notes: str) -> Iterator[str]:
        board = self.board
        if board.pieces:
            yield f'<p class="b-pieces">{" ".join(self.pieces())}</p>'
        if not self.live:
            yield f"<p>{self.numbered_moves()}</p>" if board.moves else ""
            return
        if board.gesture == "move":
            yield f'<p class="b-news" dir="auto" data-say>{self.say(*board.news)}</p>'
            yield '<p class="b-actions">'
            for move, name, *_ in board.actions:
                yield f'<button class="plain" {_move(move)}>{self.say(name)}</button> '
            yield "</p>"
        else:
            yield f'<input type="hidden" name="notes" value="{escape(notes)}">'
        if board.gesture == "type":
            keys = (f'<g data-key="{key.symbol}">{key.picture}</g>' for key in self.choices)
            yield _svg("".join(keys), CELL, CELL, "b-keys")
        keys_help = self.say(
            _KEYS.get(board.gesture, N_("Keys: arrows move, Space changes a cell."))
        )
        yield f'<p class="b-help" dir="auto" data-keys="{keys_help}">'
        if any(slot.given for slot in board.slots):  # they look like entries, but ignore taps
            yield "<b>" + self.say(N_("Part of it is done for you.")) + "</b> "
        yield self.say(board.help)
        if board.drag_help:
            yield f' <bdi data-drags="{self.say(board.drag_help)}"></bdi>'
        if board.gesture not in ("type", "move"):
            yield " <span>" + self.say(N_("Keys: Tab moves, arrows change a cell.")) + "</span>"
        yield "</p>"

    def numbered_moves(self) -> str:
        moves = self.board.moves.removesuffix(" pass").split()
        names = (self.say(N_("Pass")) if move == "pass" else move for move in moves)
        return ", ".join(f"<b>{number}</b>&nbsp;{name}" for number, name in enumerate(names, 1))

    def pieces(self) -> Iterator[str]:
        for at, piece in enumerate(self.board.pieces):
            box = f'viewBox="-10 -10 {CELL * piece.length} {CELL}" width="{CELL * piece.length}"'
            tick = f'<input type="checkbox" data-note="f{at}">' if self.live else ""
            picture = f'<svg {box} height="{CELL}" aria-hidden="true">{piece.picture}</svg>'
            yield f"<label>{tick}{picture}{_stand_in(self.say(piece.name))}</label>"


def _numbers(clue: Clue, across: int, down: int) -> Iterable[str]:
    """A margin's numbers, the last one nearest to the grid."""
    numbers = clue.text.split()
    for at, text in enumerate(numbers):
        offset = max(across, down) / 2 - 2 - NUMBER * (len(numbers) - at - 0.5)
        x, y = (offset, 0.0) if across > down else (0.0, offset)
        yield art.number(text, size=10.5 if len(text) == 1 else 8.5, x=x, y=y)


def _svg(picture: str, across: int, down: int, classes: str = "") -> str:
    """Numbers in a picture are its text too, for screen readers and text browsers."""
    box = f"{-across / 2:g} {-down / 2:g} {across} {down}"
    hidden = "" if "<text" in picture else ' aria-hidden="true"'
    return f'<svg viewBox="{box}" class="{classes}"{hidden}>{picture}</svg>'


def _move(move: str) -> str:
    return f'type="submit" name="move" value="{move}" id="go-{move}"'


def _stand_in(words: str) -> str:
    return f'<span class="stand-in">{words}</span>' if words else ""


def _chosen(classes: dict[str, bool]) -> str:
    return " ".join(name for name, applies in classes.items() if applies)
