"""Go files in the puzzle bank: their problems and games, and the organiser's own answers."""

from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import undefer

from puzzleswiss.genres import PuzzleError
from puzzleswiss.genres.go import right_lines
from puzzleswiss.models.bank import BankItem, SgfFile
from puzzleswiss.models.base import db, writing
from puzzleswiss.services.bank import bank, go_files
from puzzleswiss.services.bank.bank_reading import ALREADY_THERE
from puzzleswiss.services.bank.go_files import GO, MAX_TITLE_LENGTH, GoFile, Start
from puzzleswiss.services.bank.sgf_viewer import Step, step_in_file
from puzzleswiss.services.bank.uploads import Say, item_of
from puzzleswiss.services.errors import FieldError, NotFound, required
from puzzleswiss.services.typed_text import plain_digits, tidy, tidy_line, tidy_name

MAX_AIM_LENGTH = 80


class Answer(NamedTuple):
    """The fields of the answer form."""

    title: str
    to_move: str
    lines: str
    aim: str


def step_of(item: BankItem, node_id: str, title: str) -> Step:
    return _file_of(item).ask(step_in_file, node_id, _start_of(item).node, title)


def positions_of(items: Iterable[BankItem], title: str) -> dict[int, str]:
    """A picture of each, by its id."""
    by_file: dict[GoFile, dict[int, Start]] = {}
    for item in items:
        by_file.setdefault(_file_of(item), {})[item.id] = _start_of(item)
    drawn: dict[int, str] = {}
    for file, starts in by_file.items():
        drawn |= zip(starts, file.ask(go_files.positions, [*starts.values()], title), strict=True)
    return drawn


def comments_of(item: BankItem) -> list[str]:
    return _file_of(item).ask(go_files.comments, _problem_start(item))


def answer_of(item: BankItem) -> Answer:
    start = _problem_start(item)
    if not item.has_answer:
        return Answer(item.title, *_file_of(item).ask(go_files.suggestion, start), "")
    puzzle = GO.parse(item.text)
    return Answer(item.title, puzzle.player, "\n".join(right_lines(puzzle)), puzzle.task.aim)


def set_answer(organiser_id: int, item_id: int, answer: Answer) -> None:
    """Raises FieldError."""
    title = tidy_name(answer.title, "title", MAX_TITLE_LENGTH) if tidy(answer.title) else ""
    aim = tidy_line(answer.aim, "aim", MAX_AIM_LENGTH)
    item = bank.owned(organiser_id, item_id)
    file, start = _file_of(item), _problem_start(item)
    lines = "\n".join(map(plain_digits, answer.lines.splitlines()))
    try:
        text, digest = file.ask(go_files.answered, start, answer.to_move, lines, aim)
    except PuzzleError as error:
        raise FieldError("lines", error.message.template, **error.message.values) from error
    with writing():
        item = bank.owned(organiser_id, item_id)
        if digest != item.digest and digest in bank.digests_of(organiser_id):
            raise FieldError("lines", ALREADY_THERE)
        item.title, item.text, item.digest = title, text, digest
        item.is_ticked = item.is_ticked or bool(item.doubt)
        item.has_answer, item.is_edited, item.doubt = True, True, ""


def problem_from(organiser_id: int, item_id: int, node_id: str, say: Say, now: int) -> int:
    """Make a problem of a position in the viewer. Returns its item, which waits in a preview."""
    source = bank.owned(organiser_id, item_id)
    item = item_of(_file_of(source).ask(go_files.draft_after, node_id), say)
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
        else:
            required(bank.find_upload(organiser_id, item.upload_id))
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
    file_id, again = file.id, GoFile(file.name, file.data, encoding)
    in_file = select(BankItem).filter_by(sgf_file_id=file_id)
    items = db.session.scalars(in_file).all()
    encoding, drafts = again.ask(go_files.read_again, {item.node for item in items})
    fresh = {draft.node: item_of(draft, say) for draft in drafts}
    # Before the write, for which every Check waits. Each holds while the old text stands.
    answers = [item for item in items if item.has_answer and not _follows_file(item, fresh)]
    kept = [(_start_of(item), *answer_of(item)[1:]) for item in answers]
    texts = again.ask(go_files.all_answered, kept)
    reworded = {(item.id, item.text): text for item, text in zip(answers, texts, strict=True)}
    with writing():
        for item in db.session.scalars(in_file.options(undefer(BankItem.text))).all():
            assert item.sgf_file is not None
            item.sgf_file.encoding = encoding
            if _follows_file(item, fresh):
                new = fresh[item.node]
                if item.is_game and new.title:  # It holds the players' names.
                    item.title = new.title
                if new.doubt != item.doubt:
                    item.is_ticked = new.is_ticked
                for name in ("text", "has_answer", "digest", "is_game", "doubt"):
                    setattr(item, name, getattr(new, name))
            else:
                item.text = reworded.get((item.id, item.text), item.text)


def _follows_file(item: BankItem, found: Container[str | None]) -> bool:
    is_own = item.starts_after_node or item.is_edited
    return item.upload_id is not None and not is_own and item.node in found


def _file_of(item: BankItem) -> GoFile:
    if item.sgf_file is None:
        raise NotFound
    return GoFile(item.sgf_file.name, item.sgf_file.data, item.sgf_file.encoding)


def _start_of(item: BankItem) -> Start:
    if item.node is None:
        raise NotFound
    return Start(item.node, item.is_game, item.starts_after_node)


def _problem_start(item: BankItem) -> Start:
    if item.is_game:
        raise NotFound
    return _start_of(item)
