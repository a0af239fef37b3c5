"""From bracket trees to games. Everything that can be wrong with a file is found here."""

import logging
import re

from puzzleswiss.go import syntax, values
from puzzleswiss.go.board import Board
from puzzleswiss.go.effort import refuse_if_slow
from puzzleswiss.go.errors import error_at
from puzzleswiss.go.points import MAX_SIDE, POINTS, Area, areas
from puzzleswiss.go.syntax import RawTree
from puzzleswiss.go.tree import Game, Node
from puzzleswiss.go.values import Move
from puzzleswiss.messages import N_, Message, Nn_

MAX_GAMES = 20_000
MAX_MOVES_IN_LINE = 20_000
MAX_LISTED_POINTS = 2_000_000
# Every node's position may be kept, so bigger boards allow fewer nodes than 19 by 19 does.
_MAX_BOARD_POINTS = syntax.MAX_NODES * 19 * 19
_MAX_WARNINGS = 20
_SIZE = re.compile(r"([0-9]{1,3})(?:\s*[:xX]\s*([0-9]{1,3}))?")
# Most nodes are a move and then nothing that needs checking.
_only_remarks = re.compile(r"(?>\s*+(?:[BW]L|C|N|O[BW]|LB)\[[^\]\\]*+\])++").fullmatch

#: The logging level, below DEBUG, at which every node's text is traced.
TRACE = 5
log = logging.getLogger("puzzleswiss.go")


class Builder:
    """Builds the games of one file."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._listed_points = 0
        self._board_points = 0
        self._moves = 0
        self._setups: set[RawTree] = set()

    def games(self) -> list[Game]:
        trees = syntax.parse_trees(self._text)
        games = [self._game(number, tree) for number, tree in enumerate(trees, 1)]
        refuse_if_slow(games, self._moves, len(self._setups))
        return games

    def _game(self, number: int, tree: RawTree) -> Game:
        if number > MAX_GAMES:
            fault = Nn_(
                "The file has more than %(num)d game.", "The file has more than %(num)d games."
            )
            raise error_at(self._text, tree.offsets[0], fault, num=MAX_GAMES)
        game = self._empty_game(number, tree)
        tracing = log.isEnabledFor(TRACE)
        points = game.empty_board.width * game.empty_board.height
        usual_moves = values.USUAL_MOVES if min(game.size) >= 19 else {}
        stack: list[tuple[RawTree, Node | None]] = [(tree, None)]
        while stack:
            tree, parent = stack.pop()
            self._board_points += len(tree.texts) * points
            if self._board_points > _MAX_BOARD_POINTS:
                fault = N_("The file has too many nodes for a board of this size.")
                raise error_at(self._text, tree.offsets[0], fault)
            for text, offset in zip(tree.texts, tree.offsets, strict=True):
                moves, has_edits = usual_moves.get(text[:5]), False
                if moves is None or (len(text) > 5 and not _only_remarks(text, 5)):
                    moves, has_edits = self._read_node(game, text, offset)
                    if has_edits:
                        self._setups.add(tree)
                node = Node(game, parent, text, moves, has_edits)
                self._moves += len(moves)
                if self._moves > syntax.MAX_NODES:  # A node of many moves costs as many nodes.
                    fault = Nn_(
                        "The file has more than %(num)d node.",
                        "The file has more than %(num)d nodes.",
                    )
                    raise error_at(self._text, offset, fault, num=syntax.MAX_NODES)
                if node.move_no > MAX_MOVES_IN_LINE:
                    fault = Nn_(
                        "This line of play has more than %(num)d move.",
                        "This line of play has more than %(num)d moves.",
                    )
                    raise error_at(self._text, offset, fault, num=MAX_MOVES_IN_LINE)
                if parent is None:
                    game.root = node
                if tracing:
                    log.log(TRACE, "%s at offset %d: %r", node.id, offset, syntax.pairs(text))
                parent = node
            stack += [(child, parent) for child in reversed(tree.children)]
        log.debug("%s: size %s, %d variations", game.id, game.size, game.variations)
        return game

    def _empty_game(self, number: int, tree: RawTree) -> Game:
        found: dict[str, str] = {}
        offsets: dict[str, int] = {}
        # Some programs spread the game's properties over the nodes up to the first move.
        branch: RawTree | None = tree
        while branch:
            for text, offset in zip(branch.texts, branch.offsets, strict=True):
                pairs = syntax.pairs(text)
                for name, value in pairs:
                    if name in values.GAME_PROPERTIES and not found.get(name):
                        found[name] = syntax.unescape(value, keep_lines=name == "GC")
                        offsets[name] = offset + max(text.find(f"{name}["), 0)
                if any(name in ("B", "W") for name, _ in pairs):
                    branch = None
                    break
            branch = branch.children[0] if branch and branch.children else None

        if found.get("GM", "").strip() not in ("", "1"):
            fault = N_("This is a record of another game (GM[%(value)s]), not of Go.")
            raise error_at(self._text, offsets["GM"], fault, value=found["GM"][:12])
        size = _SIZE.fullmatch(found.get("SZ", "").strip() or "19")
        width, height = (int(size[1]), int(size[2] or size[1])) if size else (0, 0)
        if not (1 <= width <= MAX_SIDE and 1 <= height <= MAX_SIDE):
            fault = N_("The board size “%(value)s” must be from 1 to %(limit)d.")
            raise error_at(self._text, offsets["SZ"], fault, value=found["SZ"][:12], limit=MAX_SIDE)
        version = found.get("FF", "").strip()
        properties: dict[str, str | int] = {
            **found,
            "GM": 1,
            "FF": int(version) if re.fullmatch("[0-9]", version) else 1,
            "SZ": width if width == height else f"{width}:{height}",
        }
        return Game(number, properties, Board.empty(width, height))

    def _read_node(self, game: Game, text: str, offset: int) -> tuple[tuple[Move, ...], bool]:
        moves = []
        has_edits = False
        board = game.empty_board
        for name, value in syntax.pairs(text):
            if name in ("B", "W"):
                move = values.read_move(
                    "B" if name == "B" else "W", value, board.width, board.height
                )
                if move is None:
                    raise self._not_a_point(text, offset, name, value)
                if move.is_off_board:
                    fault = N_("The move %(move)s is off the board, and counts as a pass.")
                    _warn(game, Message(fault, move=f"{name}[{move.sgf}]"))
                moves.append(move)
            elif name in values.POINT_LISTS:
                point = POINTS.get(value)
                if point and point.column < board.width and point.row < board.height:
                    has_edits = has_edits or name in values.EDIT_KINDS
                    continue
                listed = areas(value)
                self._count_points(listed or [], offset)
                if name not in values.EDIT_KINDS:
                    continue
                if listed is None:
                    raise self._not_a_point(text, offset, name, value)
                has_edits = has_edits or bool(listed)
                if any(a.right >= board.width or a.bottom >= board.height for a in listed):
                    fault = N_("The stones %(stones)s are off the board, and are left out.")
                    _warn(game, Message(fault, stones=f"{name}[{value[:12]}]"))
        return tuple(moves), has_edits

    def _count_points(self, listed: list[Area], offset: int) -> None:
        for left, top, right, bottom in listed:
            self._listed_points += (right - left + 1) * (bottom - top + 1)
        if self._listed_points > MAX_LISTED_POINTS:
            fault = Nn_(
                "The file sets up or marks more than %(num)d point.",
                "The file sets up or marks more than %(num)d points.",
            )
            raise error_at(self._text, offset, fault, num=MAX_LISTED_POINTS)

    def _not_a_point(self, text: str, offset: int, name: str, value: str) -> Exception:
        fault = N_("%(property)s is not a point. A point is two letters, as in B[pd].")
        at = offset + text.find(f"[{value}]")
        return error_at(self._text, at, fault, property=f"{name}[{value[:12]}]")


def _warn(game: Game, warning: Message) -> None:
    if len(game.warnings) < _MAX_WARNINGS:
        log.info("%s: %s", game.id, warning)
        game.warnings.append(warning)
