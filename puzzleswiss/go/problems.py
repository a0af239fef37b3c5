"""Finding the problems in a file: the position, the side to move and the right lines."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from puzzleswiss.go.board import Board, Colour
from puzzleswiss.go.conventions import WRONG_MARKED, Line, Step, likeliest_end, marked_ends
from puzzleswiss.go.points import Point
from puzzleswiss.go.tree import Game, Node
from puzzleswiss.messages import N_, Message

MAX_LINE_MOVES = 200
MAX_LINES = 2_000
_LONGEST_UNMARKED_PROBLEM = 100
_PLAYERS: dict[str, Colour] = {"B": "B", "1": "B", "W": "W", "2": "W"}
_SAYS_WHO_STARTS: dict[Colour, re.Pattern[str]] = {
    "B": re.compile(r"[黑黒]先|흑선|\bblack to (?:play|move|live|kill)", re.I),
    "W": re.compile(r"白先|백선|\bwhite to (?:play|move|live|kill)", re.I),
}


@dataclass(eq=False)
class Problem:
    """A position, with what the file says of its answer. A person should confirm it."""

    #: The node that sets up the position.
    node: Node
    board: Board
    to_move: Colour | None
    #: The recorded moves, from the position on.
    start: Step = field(repr=False)
    convention: str = "no_solution"
    #: Empty when the file does not settle the answer.
    right_lines: tuple[Line, ...] = ()
    #: What to offer for confirming: the right lines, or else the likeliest line.
    suggested_lines: tuple[Line, ...] = ()
    warnings: list[Message] = field(default_factory=list)

    @property
    def game(self) -> Game:
        return self.node.game

    @property
    def first_moves(self) -> list[str]:
        """Every recorded first move, as an SGF point or ``pass``."""
        return _sgf_points(step.point for step in self.start.kids)

    @property
    def correct_first_moves(self) -> list[str] | None:
        if self.convention == "unmarked_variations" and len(self.first_moves) == 1:
            return self.first_moves
        return _sgf_points(line[0] for line in self.right_lines) or None


def find_problems(games: Iterable[Game]) -> list[Problem]:
    """Every position that could be set as a problem. A book in one game gives many.

    Pass a whole collection: where it marks only wrong moves, a game without marks is all right.
    """
    problems = [_problem(node, own_moves=True) for game in games for node in _setups(game)]
    used = Counter(problem.convention for problem in problems if problem.right_lines)
    del used["single_line"]
    if used[WRONG_MARKED] * 2 > used.total():
        for problem in problems:
            if problem.convention in ("single_line", "unmarked_variations"):
                problem.warnings.clear()
                _settle(problem, WRONG_MARKED, _all_ends(problem.start))
    return problems


def problem_after(node: Node) -> Problem:
    """The problem that starts once ``node`` has been played, as after a demonstration."""
    return _problem(node, own_moves=False)


def looks_like_problem(problem: Problem) -> bool:
    """False for what seems to be the record of a played game."""
    colours = set(problem.board.stones().values())
    has_result = str(problem.game.properties.get("RE", "")).strip() != ""
    if problem.convention.endswith("_comment") or problem.convention == "seikai":
        return len(colours) == 2 or not has_result
    longest = max(step.depth for step in problem.start.walk())
    return len(colours) == 2 and not has_result and longest <= _LONGEST_UNMARKED_PROBLEM


def _sgf_points(points: Iterable[Point | None]) -> list[str]:
    return sorted({point.sgf if point else "pass" for point in points})


def _setups(game: Game) -> Iterator[Node]:
    """The nodes that complete a position before any move is played."""
    heads = [game.root]
    while heads:
        head = heads.pop()
        later_heads = []
        has_moves = bool(head.moves)
        stack = [] if has_moves else head.kids[::-1]
        while stack:
            node = stack.pop()
            if node.has_edits:
                later_heads.append(node)
            elif node.moves:
                has_moves = True
            else:
                stack += node.kids[::-1]
        if has_moves or not later_heads:
            yield head
        heads += later_heads[::-1]


def _problem(node: Node, *, own_moves: bool) -> Problem:
    own_moves = own_moves and bool(node.moves)
    start, solver = _steps(node, own_moves)
    board = node.board_before_moves if own_moves else node.board
    problem = Problem(node, board, solver or _stated_player(start), start)
    if solver is None:
        problem.warnings.append(Message(N_("The file gives no answer. Please enter one.")))
    elif marked := marked_ends(start, solver):
        _settle(problem, *marked)
    elif len(ends := _all_ends(start)) == 1 and not any(s.is_failure for s in ends[0].path()):
        _settle(problem, "single_line", ends)
    else:
        _settle(problem, "unmarked_variations", [])
    return problem


def _steps(top: Node, own_moves: bool) -> tuple[Step, Colour | None]:
    """The moves below ``top`` in strict turns, and the colour that plays first."""
    start = Step(None, None, 0)
    solver: Colour | None = None
    if not own_moves:
        _attach(start, [top])
    # The third item is the moveless nodes that open a branch: they describe its first move.
    stack: list[tuple[Node, Step, tuple[Node, ...]]]
    stack = [(node, start, ()) for node in ([top] if own_moves else top.kids[::-1])]
    while stack:
        node, step, waiting = stack.pop()
        if node is not top and node.has_edits and (step is start or _changes_position(node)):
            continue  # A new diagram, which no play can reach.
        if not node.moves:
            opens_branch = (
                waiting or step is start or len(node.parent.kids if node.parent else ()) > 1
            )
            if opens_branch and node.kids:
                waiting = (*waiting[-9:], node)
            else:
                _attach(step, [*waiting, node])
        for move in node.moves:
            solver = solver or move.colour
            if (move.colour == solver) == step.by_solver:
                if not step.by_solver:
                    break  # The opponent moves first, or twice running.
                step = _add_step(step, None)  # The opponent's pass was left out.
            step = _add_step(step, move.point)
            step.is_off_board = move.is_off_board
        else:
            if node.moves:
                _attach(step, [*waiting, node])
                waiting = ()
            stack += [(kid, step, waiting) for kid in node.kids[::-1]]
    return start, solver


def _changes_position(node: Node) -> bool:
    return node.parent is None or node.board_before_moves != node.parent.board


def _add_step(parent: Step, point: Point | None) -> Step:
    parent.kids.append(Step(parent, point, parent.depth + 1))
    return parent.kids[-1]


def _attach(step: Step, nodes: list[Node]) -> None:
    step.nodes += nodes
    for node in nodes:
        for name, found in node.properties.items():
            if node.moves or name != "TE":  # Elsewhere, some programs keep a title in TE.
                step.properties.setdefault(name, []).extend(found)


def _stated_player(start: Step) -> Colour | None:
    nearby = [start.properties, *(n.properties for n in islice(start.nodes[0].ancestry(), 1, 4))]
    for properties in nearby:
        for value in properties.get("PL", []):
            if player := _PLAYERS.get(value.strip().upper()[:1]):
                return player
    words = " ".join(text for name in ("C", "N", "GN") for text in start.properties.get(name, []))
    named = [colour for colour, pattern in _SAYS_WHO_STARTS.items() if pattern.search(words)]
    return named[0] if len(named) == 1 else None


def _all_ends(start: Step) -> list[Step]:
    return [step for step in start.walk() if not step.kids]


def _settle(problem: Problem, convention: str, ends: list[Step]) -> None:
    problem.convention = convention
    if not ends:
        doubt = N_("The file does not say which line is right. Please check the one offered.")
    elif len(ends) > MAX_LINES or any(end.depth > MAX_LINE_MOVES for end in ends):
        doubt = N_("The answer in the file is too long for a problem. Please enter a shorter one.")
    elif any(step.is_off_board for end in ends for step in end.path()):
        problem.convention = "two_problems_in_one_line"
        doubt = N_("A move is off the board, so this may be two problems. Please check the line.")
    elif convention == "correct_comment" and _is_demonstration(problem.start, ends):
        problem.to_move = None
        doubt = N_("The file seems to play some moves before its question. Please check the line.")
    else:
        lines = tuple(dict.fromkeys(end.line() for end in ends))
        problem.right_lines = problem.suggested_lines = lines
        return
    problem.warnings.append(Message(doubt))
    likeliest = []
    for step in (ends[0] if ends else likeliest_end(problem.start)).path()[:MAX_LINE_MOVES]:
        if step.is_off_board:
            break
        likeliest.append(step.point)
    problem.suggested_lines = (tuple(likeliest),) if likeliest else ()


def _is_demonstration(start: Step, ends: list[Step]) -> bool:
    """Whether the only choice is the second player's, after a long stem, and is what is marked."""
    fork = start
    while len(fork.kids) == 1:
        fork = fork.kids[0]
    is_choice = len(ends) < len(fork.kids) and all(end.parent is fork for end in ends)
    return fork.by_solver and fork.depth >= 3 and is_choice
