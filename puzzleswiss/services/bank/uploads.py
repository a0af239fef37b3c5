"""From pasted text and files to the bank's rows. The reading is done aside."""

from collections.abc import Callable, Sequence
from itertools import count

from puzzleswiss.aside import Unfinished, aside
from puzzleswiss.messages import N_, Message
from puzzleswiss.models.bank import BankItem, SgfFile
from puzzleswiss.services.bank import bank, bank_reading
from puzzleswiss.services.bank.go_files import Draft

Say = Callable[[Message], str]


def read(
    organiser_id: int, files: Sequence[tuple[str, bytes, str]], genre: str | None, say: Say
) -> tuple[list[BankItem], list[list[str]]]:
    """Takes each file's name, data and encoding. Returns new items, and what was left out."""
    try:
        drafts, refusals = aside(bank_reading.read, files, genre, bank.digests_of(organiser_id))
    except Unfinished as error:
        return [], [["", say(error.message)]]
    taken = bank.titles_of(organiser_id)
    numbered = (say(Message(N_("Puzzle %(number)d"), number=n)) for n in count(1))
    free_titles = (title for title in numbered if title not in taken)
    go_files = {draft.file for draft in drafts if draft.file}
    rows = {file: SgfFile(organiser_id=organiser_id, **file._asdict()) for file in go_files}
    items = [item_of(draft, say) for draft in drafts]
    for item, draft in zip(items, drafts, strict=True):
        item.title = item.title or next(free_titles)
        if draft.file:
            item.sgf_file = rows[draft.file]

    def place(name: str, line: int | None) -> str:
        row = say(Message(N_("Line %(line)d"), line=line)) if line else ""
        return " · ".join(filter(None, (name, row)))

    return items, [[place(name, line), say(why)] for name, line, why in refusals]


def item_of(draft: Draft, say: Say) -> BankItem:
    """Not yet tied to a file."""
    same = {name: value for name, value in vars(draft).items() if name not in ("doubts", "file")}
    return BankItem(
        **same,
        has_answer=bool(draft.text),
        doubt=" ".join(map(say, draft.doubts)),
        is_ticked=not (draft.text and draft.doubts),
    )
