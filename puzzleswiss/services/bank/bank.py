"""Keeping an organiser's own puzzles. An upload waits in a preview until it is saved."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from sqlalchemy import ColumnElement, delete, select

from puzzleswiss.config import DAY_MS
from puzzleswiss.messages import Nn_, UserError
from puzzleswiss.models.bank import BankItem, BankUpload, SgfFile
from puzzleswiss.models.base import db, writing
from puzzleswiss.models.organiser import Organiser
from puzzleswiss.services import access
from puzzleswiss.services.bank.go_files import MAX_TITLE_LENGTH
from puzzleswiss.services.errors import NotFound
from puzzleswiss.services.typed_text import tidy_name

MAX_ITEMS = 10_000
PREVIEW_KEPT_MS = 7 * DAY_MS


def items_of(organiser_id: int, upload_id: int | None = None) -> list[BankItem]:
    """Those that are saved or, given an upload, those in its preview. The oldest come first."""
    items = select(BankItem).where(_of(organiser_id)).filter_by(upload_id=upload_id)
    return list(db.session.scalars(items.order_by(BankItem.id)))


def owned(organiser_id: int, item_id: int) -> BankItem:
    return access.get(organiser_id, "run", BankItem, item_id)


def still_there(organiser_id: int, item_ids: Sequence[int]) -> list[BankItem]:
    """Of those ticked on a page, since another page may have deleted some."""
    items = []
    for item_id in item_ids:
        with suppress(NotFound):
            items.append(owned(organiser_id, item_id))
    return items


def playable(organiser_id: int, item_id: int) -> BankItem:
    item = owned(organiser_id, item_id)
    if item.upload_id is not None or not item.has_answer:
        raise NotFound
    return item


def digests_of(organiser_id: int) -> set[str]:
    saved = select(BankItem.digest).where(_of(organiser_id)).filter_by(upload_id=None)
    return set(db.session.scalars(saved))


def titles_of(organiser_id: int) -> set[str]:
    return set(db.session.scalars(select(BankItem.title).where(_of(organiser_id))))


def uploads_of(organiser_id: int) -> list[BankUpload]:
    uploads = select(BankUpload).where(_of(organiser_id, BankUpload))
    return list(db.session.scalars(uploads.order_by(BankUpload.id)))


def find_upload(organiser_id: int, upload_id: int) -> BankUpload | None:
    return db.session.scalar(
        select(BankUpload).where(_of(organiser_id, BankUpload)).filter_by(id=upload_id)
    )


def hold(organiser_id: int, items: Sequence[BankItem], refusals: list[list[str]], now: int) -> int:
    """Put new items in a preview, and return its id."""
    with writing():
        forgotten = BankUpload.created_at < now - PREVIEW_KEPT_MS
        db.session.execute(delete(BankUpload).where(_of(organiser_id, BankUpload), forgotten))
        upload = BankUpload(organiser_id=organiser_id, created_at=now, refusals=refusals)
        db.session.add(upload)
        db.session.flush()
        for item in items:
            item.organiser_id, item.upload_id = organiser_id, upload.id
        db.session.add_all(items)
        _drop_unused_files(organiser_id)
        return upload.id


def tick(organiser_id: int, upload_id: int, ticked: Collection[int], last_id: int) -> None:
    """Set the preview's ticks, as far as the item ``last_id``."""
    with writing():
        for item in items_of(organiser_id, upload_id):
            if item.id <= last_id:
                item.is_ticked = item.id in ticked


def save(organiser_id: int, upload_id: int, *, discard: bool = False) -> int:
    """Close the preview, keeping the ticked items that are not doubles. Returns how many."""
    with writing():
        db.session.get(Organiser, organiser_id, with_for_update={"key_share": True})
        digests, kept = digests_of(organiser_id), 0
        for item in items_of(organiser_id, upload_id):
            if item.is_ticked and not discard and item.digest not in digests:
                digests.add(item.digest)
                item.upload_id, item.doubt = None, ""
                kept += 1
        if kept and len(digests) > MAX_ITEMS:
            fault = Nn_(
                "A puzzle bank holds up to %(num)d puzzle. Delete some first.",
                "A puzzle bank holds up to %(num)d puzzles. Delete some first.",
            )
            raise UserError(fault, num=MAX_ITEMS)
        db.session.flush()
        db.session.execute(
            delete(BankUpload).where(_of(organiser_id, BankUpload)).filter_by(id=upload_id)
        )
        _drop_unused_files(organiser_id)
        return kept


def rename(organiser_id: int, item_id: int, title: str) -> None:
    with writing():
        item = owned(organiser_id, item_id)
        item.title, item.line = tidy_name(title, "title", MAX_TITLE_LENGTH), None
        item.is_edited |= item.is_game  # Reading the file again would undo the name.


def remove(organiser_id: int, item_ids: Collection[int]) -> None:
    """Contests keep their own copy of a puzzle, so they lose nothing."""
    with writing():
        own = delete(BankItem).where(_of(organiser_id))
        db.session.execute(own.where(BankItem.id.in_(item_ids)))
        _drop_unused_files(organiser_id)


def _of(organiser_id: int, kind: type[BankItem | BankUpload] = BankItem) -> ColumnElement[bool]:
    return access.may(organiser_id, "keep", kind)


def _drop_unused_files(organiser_id: int) -> None:
    db.session.flush()
    is_used = select(BankItem.id).where(BankItem.sgf_file_id == SgfFile.id).exists()
    unused = delete(SgfFile).where(SgfFile.organiser_id == organiser_id, ~is_used)
    db.session.execute(unused, execution_options={"synchronize_session": False})
