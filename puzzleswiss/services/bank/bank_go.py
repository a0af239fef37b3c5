"""Go files in the puzzle bank: their problems and games, and the organiser's own answers."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

from sqlalchemy import select

from puzzleswiss import go
from puzzleswiss.genres import PuzzleError
from puzzleswiss.genres.go import Go, GoPuzzle, puzzle_from_problem, right_lines, suggested_lines
from puzzleswiss.messages import N_, Message, UserError
from puzzleswiss.models.bank import BankItem, SgfFile
from puzzleswiss.models.base import db, writing
from puzzleswiss.services.bank import bank
from puzzleswiss.services.errors import FieldError, NotFound
from puzzleswiss.services.typed_text import plain_digits, tidy, tidy_line, tidy_name

MAX_AIM_LENGTH = 80
GO = Go()

Say = Callable[[Message], str]


class Answer(NamedTuple):
    """The fields of the answer form."""

    title: str
    to_move: str
    lines: str
    aim: str


def games_in(file: SgfFile) -> go.Collection:
    return _parse(file.data, file.encoding)


def items_in(file: SgfFile, say: Say) -> Iterator[BankItem]:
    """An item for each problem and each game, not yet tied to the file. Raises SgfError."""
    games = games_in(file)
    file.encoding = file.encoding or games.encoding or ""
    problems = go.find_problems(games)
    recorded = set()
    for number, problem in enumerate(problems, 1):
        name = f"{file.name} #{number}" if len(problems) > 1 and file.name else file.name
        if go.looks_like_problem(problem):
            yield _problem_item(problem, name, say)
        elif problem.game.number not in recorded:
            recorded.add(problem.game.number)
            yield _game_item(problem.game, name)


def start_of(item: BankItem) -> go.Node:
    if item.sgf_file is None or item.node is None:
        raise NotFound
    return games_in(item.sgf_file).node(item.node)


def problem_of(item: BankItem) -> go.Problem:
    node = start_of(item)
    if item.is_game or item.sgf_file is None:
        raise NotFound
    if item.starts_after_node:
        return go.problem_after(node)
    found = (each for each in go.find_problems(games_in(item.sgf_file)) if each.node.id == node.id)
    return next(found, None) or go.problem_after(node)


def answer_of(item: BankItem) -> Answer:
    if not item.has_answer:
        problem = problem_of(item)
        return Answer(item.title, problem.to_move or "", "\n".join(suggested_lines(problem)), "")
    puzzle = GO.parse(item.text)
    return Answer(item.title, puzzle.player, "\n".join(right_lines(puzzle)), puzzle.task.aim)


def set_answer(organiser_id: int, item_id: int, answer: Answer) -> None:
    """Raises FieldError."""
    title = tidy_name(answer.title, "title", bank.MAX_TITLE_LENGTH) if tidy(answer.title) else ""
    aim = tidy_line(answer.aim, "aim", MAX_AIM_LENGTH)
    problem = problem_of(bank.owned(organiser_id, item_id))
    lines = "\n".join(map(plain_digits, answer.lines.splitlines()))
    try:
        puzzle = puzzle_from_problem(problem, to_move=answer.to_move, lines=lines, aim=aim)
    except PuzzleError as error:
        raise FieldError("lines", error.message.template, **error.message.values) from error
    with writing():
        item = bank.owned(organiser_id, item_id)
        digest = _position_digest(problem.board, puzzle.player)
        if digest != item.digest and digest in bank.digests_of(organiser_id):
            raise FieldError("lines", bank.ALREADY_THERE)
        item.title, item.text, item.digest = title, GO.dump(puzzle), digest
        item.is_ticked = item.is_ticked or bool(item.doubt)
        item.has_answer, item.is_edited, item.doubt = True, True, ""


def problem_from(organiser_id: int, item_id: int, node_id: str, say: Say, now: int) -> int:
    """Make a problem of a position in the viewer. Returns its item, which waits in a preview."""
    source = bank.owned(organiser_id, item_id)
    if source.sgf_file is None:
        raise NotFound
    node = games_in(source.sgf_file).node(node_id)
    title = f"{source.sgf_file.name} {node.id}".strip()
    item = _problem_item(go.problem_after(node), title, say)
    item.organiser_id, item.upload_id = organiser_id, source.upload_id
    item.sgf_file_id, item.starts_after_node = source.sgf_file_id, True
    with writing():
        same = select(BankItem.id).filter_by(
            sgf_file_id=item.sgf_file_id, node=item.node, starts_after_node=True
        )
        if made := db.session.scalar(same):
            return made
        if item.upload_id is None:
            bank.hold(organiser_id, [item], [], now)
        elif bank.find_upload(organiser_id, item.upload_id) is None:
            raise NotFound
        db.session.add(item)
        db.session.flush()
        return item.id


def files_in_a_code_page(items: Sequence[BankItem]) -> list[SgfFile]:
    """Those whose words may be garbled. A file that is sound Unicode needs no guess."""
    files = dict.fromkeys(item.sgf_file for item in items if item.sgf_file)
    return [
        file
        for file in files
        if not file.encoding.startswith(("utf-16", "utf-32"))
        and file.data.decode("utf-8", "ignore").encode() != file.data
    ]


def set_encoding(file: SgfFile, encoding: str, say: Say) -> None:
    """Read a file again; "" detects. Its comments, and the answers found in them, may change."""
    file_id, again = file.id, SgfFile(name=file.name, data=file.data, encoding=encoding)
    games = games_in(again)
    wanted = set(db.session.scalars(select(BankItem.node).filter_by(sgf_file_id=file_id)))
    known = {node.id for game in games for node in game.root.walk()}
    if not wanted <= known:
        raise UserError(N_("The file does not read properly in that encoding."))
    fresh = {item.node: item for item in items_in(again, say) if item.node in wanted}
    with writing():
        for item in db.session.scalars(select(BankItem).filter_by(sgf_file_id=file_id)).all():
            assert item.sgf_file is not None
            item.sgf_file.encoding = again.encoding
            new = None if item.starts_after_node else fresh.get(item.node)
            if new and item.upload_id is not None and not item.is_edited:
                if item.is_game and new.title:  # It holds the players' names.
                    item.title = new.title
                if new.doubt != item.doubt:
                    item.is_ticked = new.is_ticked
                for name in ("text", "has_answer", "digest", "is_game", "doubt"):
                    setattr(item, name, getattr(new, name))
            elif item.has_answer:
                item.text = GO.dump(_with_same_answer(item))


def _with_same_answer(item: BankItem) -> GoPuzzle:
    kept = answer_of(item)
    problem = problem_of(item)
    return puzzle_from_problem(problem, to_move=kept.to_move, lines=kept.lines, aim=kept.aim)


# The viewer asks for the same file at every step.
@lru_cache(maxsize=4)
def _parse(data: bytes, encoding: str) -> go.Collection:
    return go.parse(data, encoding=encoding or None)


def _problem_item(problem: go.Problem, name: str, say: Say) -> BankItem:
    doubts = list(problem.warnings)
    lines = None if problem.right_lines else "\n".join(suggested_lines(problem))
    try:
        text = GO.dump(puzzle_from_problem(problem, lines=lines))
    except PuzzleError as error:
        text, doubts = "", doubts or [error.message]
    item = _item(problem.node, name, _position_digest(problem.board, problem.to_move))
    item.text, item.has_answer, item.doubt = text, bool(text), " ".join(map(say, doubts))
    item.is_ticked = not (text and doubts)
    return item


def _game_item(game: go.Game, name: str) -> BankItem:
    players = " – ".join(
        str(game.properties[key]) for key in ("PB", "PW") if key in game.properties
    )
    record = [(node.moves, node.edits, len(node.kids)) for node in game.root.walk()]
    item = _item(game.root, " · ".join(filter(None, (name, players))), _digest(game.size, record))
    item.is_game = True
    return item


def _item(node: go.Node, title: str, digest: str) -> BankItem:
    return BankItem(
        title=tidy(title)[: bank.MAX_TITLE_LENGTH],
        genre=GO.key,
        shape="{}×{}".format(*node.game.size),
        text="",
        has_answer=False,
        digest=digest,
        node=node.id,
        is_game=False,
        is_ticked=True,
        doubt="",
    )


def _position_digest(board: go.Board, to_move: str | None) -> str:
    return _digest(board.rows(), to_move)


def _digest(*parts: object) -> str:
    return blake2b(repr(parts).encode(), digest_size=16).hexdigest()
