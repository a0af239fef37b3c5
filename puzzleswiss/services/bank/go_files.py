"""What the bank wants from a Go file, as plain data. A large file is parsed only in a child."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

from puzzleswiss import go
from puzzleswiss.aside import SMALL_BYTES, aside_if
from puzzleswiss.genres import PuzzleError
from puzzleswiss.genres.go import Go, puzzle_from_problem, suggested_lines
from puzzleswiss.messages import N_, Message, UserError
from puzzleswiss.services.typed_text import tidy

MAX_TITLE_LENGTH = 160
GO = Go()

P = ParamSpec("P")
T = TypeVar("T")


class GoFile(NamedTuple):
    name: str
    data: bytes
    encoding: str

    def games(self) -> go.Collection:
        return _parse(self.data, self.encoding)

    def ask(
        self, question: "Callable[Concatenate[GoFile, P], T]", *args: P.args, **kwargs: P.kwargs
    ) -> T:
        return aside_if(len(self.data) > SMALL_BYTES, question, self, *args, **kwargs)


class Start(NamedTuple):
    """Where in its file an item starts."""

    node: str
    is_game: bool
    is_after_node: bool


@dataclass
class Draft:
    """A bank item that is not yet a row, nor in anybody's language."""

    title: str
    genre: str
    shape: str
    digest: str
    text: str = ""
    line: int | None = None
    level: str | None = None
    doubts: Sequence[Message] = ()
    file: GoFile | None = None
    node: str | None = None
    is_game: bool = False


def drafts_in(file: GoFile) -> Iterator[Draft]:
    """One for each problem and each game. Raises SgfError."""
    games = file.games()
    file = file._replace(encoding=file.encoding or games.encoding or "")
    problems = go.find_problems(games)
    recorded = set()
    for number, problem in enumerate(problems, 1):
        name = f"{file.name} #{number}" if len(problems) > 1 and file.name else file.name
        if go.looks_like_problem(problem):
            yield _problem_draft(file, problem, name)
        elif problem.game.number not in recorded:
            recorded.add(problem.game.number)
            yield _game_draft(file, problem.game, name)


def read_again(file: GoFile, nodes: Collection[str | None]) -> tuple[str, list[Draft]]:
    """The encoding that was used, and the drafts that start at these nodes."""
    if set(nodes) - {node.id for game in file.games() for node in game.root.walk()}:
        raise UserError(N_("The file does not read properly in that encoding."))
    drafts = [draft for draft in drafts_in(file) if draft.node in nodes]
    return file.encoding or file.games().encoding or "", drafts


def draft_after(file: GoFile, node_id: str) -> Draft:
    node = file.games().node(node_id)
    return _problem_draft(file, go.problem_after(node), f"{file.name} {node.id}".strip())


def suggestion(file: GoFile, start: Start) -> tuple[str, str]:
    """Who plays first, and the lines that may be right."""
    problem = _problem_at(file, start)
    return problem.to_move or "", "\n".join(suggested_lines(problem))


def comments(file: GoFile, start: Start) -> list[str]:
    return _problem_at(file, start).node.comments


def answered(file: GoFile, start: Start, to_move: str, lines: str, aim: str) -> tuple[str, str]:
    """The puzzle's text and digest. Raises PuzzleError."""
    problem = _problem_at(file, start)
    puzzle = puzzle_from_problem(problem, to_move=to_move, lines=lines, aim=aim)
    return GO.dump(puzzle), _digest(problem.board.rows(), puzzle.player)


def all_answered(file: GoFile, answers: Sequence[tuple[Start, str, str, str]]) -> list[str]:
    return [answered(file, *answer)[0] for answer in answers]


def positions(file: GoFile, starts: Sequence[Start], title: str) -> list[str]:
    """As SVG: a game's last position, or a problem's first."""

    def drawn(start: Start) -> str:
        node = file.games().node(start.node)
        if start.is_game:
            return node.game.main_line()[-1].as_svg(title=title)
        board = node.board if start.is_after_node else node.board_before_moves
        return go.board_svg(board, title=title)

    return [drawn(start) for start in starts]


# The viewer asks for the same file at every step.
@lru_cache(maxsize=4)
def _parse(data: bytes, encoding: str) -> go.Collection:
    return go.parse(data, encoding=encoding or None)


def _problem_at(file: GoFile, start: Start) -> go.Problem:
    games = file.games()
    node = games.node(start.node)
    problems = [] if start.is_after_node else go.find_problems(games)
    return next((each for each in problems if each.node is node), None) or go.problem_after(node)


def _problem_draft(file: GoFile, problem: go.Problem, name: str) -> Draft:
    doubts = list(problem.warnings)
    lines = None if problem.right_lines else "\n".join(suggested_lines(problem))
    try:
        text = GO.dump(puzzle_from_problem(problem, lines=lines))
    except PuzzleError as error:
        text, doubts = "", doubts or [error.message]
    digest = _digest(problem.board.rows(), problem.to_move)
    return _draft(file, problem.node, name, digest, text=text, doubts=doubts)


def _game_draft(file: GoFile, game: go.Game, name: str) -> Draft:
    players = " – ".join(
        str(game.properties[key]) for key in ("PB", "PW") if key in game.properties
    )
    record = [(node.moves, node.edits, len(node.kids)) for node in game.root.walk()]
    title = " · ".join(filter(None, (name, players)))
    return _draft(file, game.root, title, _digest(game.size, record), is_game=True)


def _draft(file: GoFile, node: go.Node, title: str, digest: str, **more: Any) -> Draft:
    title, shape = tidy(title)[:MAX_TITLE_LENGTH], "{}×{}".format(*node.game.size)
    return Draft(title, GO.key, shape, digest, file=file, node=node.id, **more)


def _digest(*parts: object) -> str:
    return blake2b(repr(parts).encode(), digest_size=16).hexdigest()
