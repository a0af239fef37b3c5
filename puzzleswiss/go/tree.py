"""Games and their nodes."""

from collections.abc import Iterator
from functools import cached_property

from puzzleswiss.go import syntax, values
from puzzleswiss.go.board import CELL_OF, Board, place
from puzzleswiss.go.errors import SgfError
from puzzleswiss.go.points import Area
from puzzleswiss.go.svg import board_svg
from puzzleswiss.go.values import Edit, Mark, Move
from puzzleswiss.messages import N_, Message


class Node:
    """One node. To stay small it keeps its SGF text, and reads properties from it when asked."""

    __slots__ = (
        "_captures",
        "_cells",
        "game",
        "has_edits",
        "kids",
        "move_no",
        "moves",
        "parent",
        "repeat",
        "text",
        "variation",
    )

    def __init__(
        self,
        game: "Game",
        parent: "Node | None",
        text: str,
        moves: tuple[Move, ...],
        has_edits: bool,
    ) -> None:
        self.game = game
        self.parent = parent
        self.kids: list[Node] = []
        self.text = text
        self.moves = moves
        self.has_edits = has_edits
        self.variation = 1
        self.move_no: int = len(moves)
        #: 2 for the second node with this variation and move number, and so on.
        self.repeat: int = 1
        self._cells = b""
        self._captures = (0, 0)
        if parent:
            self.move_no += parent.move_no
            if parent.kids:  # Nodes are made depth first.
                game.variations += 1
                parent.kids.append(self)
            else:
                parent.kids = [self]  # Smaller than a list that has grown.
                if not moves:
                    self.repeat = parent.repeat + 1
            self.variation = game.variations

    def __repr__(self) -> str:
        return f"<Node {self.id}>"

    @property
    def id(self) -> str:
        """Such as ``1-root`` or ``2-5``; ``2-5-2`` for a repeat; ``3.2-5`` in the third game."""
        game = f"{self.game.number}." if self.game.number > 1 else ""
        repeat = f"-{self.repeat}" if self.repeat > 1 else ""
        return f"{game}{self.variation}-{self.move_no or 'root'}{repeat}"

    @property
    def properties(self) -> dict[str, list[str]]:
        """Every property of this node, with escapes removed."""
        return {
            name: [syntax.unescape(value, keep_lines=name in ("C", "GC")) for value in found]
            for name, found in syntax.properties(self.text).items()
        }

    @property
    def edits(self) -> list[Edit]:
        if not self.has_edits:
            return []
        edited = values.edited_points(syntax.properties(self.text), self.game.empty_board.area)
        return [Edit(kind, *point, point.sgf) for kind, point in edited]

    @property
    def marks(self) -> list[Mark]:
        return values.read_marks(syntax.properties(self.text), self.game.empty_board.area)

    @property
    def comments(self) -> list[str]:
        return self.properties.get("C", [])

    @property
    def other(self) -> dict[str, list[str]]:
        """The properties that are not moves, edits, marks, comments or the game's own."""
        is_leading = self.move_no == len(self.moves)
        return {
            name: found
            for name, found in self.properties.items()
            if name not in values.HANDLED and not (is_leading and name in self.game.properties)
        }

    @property
    def view(self) -> Area | None:
        """The part of the board that the latest ``VW`` shows."""
        for node in self.ancestry():
            if "V" in node.text and (found := syntax.properties(node.text).get("VW")):
                points = list(values.points_in(found, self.game.empty_board.area))
                return Area.around(points) if points else None
        return None

    @property
    def board(self) -> Board:
        """The position after this node's edits and moves."""
        if not self._cells:
            self._replay()
        empty = self.game.empty_board
        return Board(empty.width, empty.height, self._cells)

    @property
    def board_before_moves(self) -> Board:
        before = self.parent.board if self.parent else self.game.empty_board
        cells = bytearray(before.cells)
        apply_edits(self, cells)
        return Board(before.width, before.height, bytes(cells))

    @property
    def captures(self) -> dict[str, int]:
        """Running totals of the stones taken by ``B`` and by ``W``."""
        if not self._cells:
            self._replay()
        return {"B": self._captures[0], "W": self._captures[1]}

    def ancestry(self) -> "Iterator[Node]":
        """This node, its parent, and so on up to the root."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    def walk(self) -> "Iterator[Node]":
        """This node and all below it, depth first."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack += node.kids[::-1]

    def as_text(self) -> str:
        return self.board.as_text()

    def as_svg(self, *, view: Area | None = None, title: str | None = None) -> str:
        """The position with its marks and last move, cropped to ``view`` or else to ``VW``."""
        return board_svg(
            self.board,
            marks=self.marks,
            last_move=self.moves[-1].point if self.moves else None,
            view=view or self.view,
            title=title or self.id,
        )

    def _replay(self) -> None:
        pending = [self]
        known = self.parent
        while known and not known._cells:
            pending.append(known)
            known = known.parent
        empty = self.game.empty_board
        cells = bytearray(known._cells if known else empty.cells)
        captures = known._captures if known else (0, 0)
        stride = empty.width + 1
        for node in reversed(pending):
            if node.has_edits:
                apply_edits(node, cells)
            for colour, column, row, _ in node.moves:
                if column is None or row is None:
                    continue
                taken, lost, _ = place(cells, stride, (row + 1) * stride + column, CELL_OF[colour])
                if taken or lost:
                    black, white = (taken, lost) if colour == "B" else (lost, taken)
                    captures = (captures[0] + black, captures[1] + white)
            node._captures = captures
            node._cells = bytes(cells)


class Game:
    """One game tree."""

    root: Node

    def __init__(self, number: int, properties: dict[str, str | int], board: Board) -> None:
        self.number = number
        #: Players, result and so on. ``GM``, ``FF`` and a square ``SZ`` are numbers.
        self.properties = properties
        self.empty_board = board
        self.variations = 1
        #: What was odd but readable, such as a move off the board.
        self.warnings: list[Message] = []

    def __repr__(self) -> str:
        return f"<Game {self.id}>"

    @property
    def id(self) -> str:
        return f"game #{self.number}"

    @property
    def size(self) -> tuple[int, int]:
        """Width and height."""
        return self.empty_board.width, self.empty_board.height

    @property
    def kids(self) -> list[Node]:
        return [self.root]

    def main_line(self) -> list[Node]:
        line = [self.root]
        while line[-1].kids:
            line.append(line[-1].kids[0])
        return line

    def node(self, node_id: str) -> Node:
        """The node with this id, with or without the game's number in front."""
        found = self._nodes_by_id.get(node_id.strip().removeprefix(f"{self.number}."))
        if found is None:
            raise unknown_id(node_id)
        return found

    def node_list(self) -> list[list[str | None]]:
        """The ids of each variation, after one None for each move before its first node."""
        rows: list[list[str | None]] = []
        for node in self.root.walk():
            if node.variation > len(rows):
                rows.append([None] * node.move_no)
            rows[-1].append(node.id)
        return rows

    @cached_property
    def _nodes_by_id(self) -> dict[str, Node]:
        return {node.id.rpartition(".")[2]: node for node in self.root.walk()}


def apply_edits(node: Node, cells: bytearray) -> None:
    """Add and remove a node's set-up stones, in place."""
    empty = node.game.empty_board
    stride = empty.width + 1
    for kind, (column, row) in values.edited_points(syntax.properties(node.text), empty.area):
        cells[(row + 1) * stride + column] = CELL_OF[kind]


def unknown_id(wanted: str) -> SgfError:
    return SgfError(N_("This file has no game or node called “%(id)s”."), id=wanted[:40])
