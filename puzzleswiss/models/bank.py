"""An organiser's own puzzles."""

from sqlalchemy import JSON, ForeignKey, true
from sqlalchemy.orm import Mapped, mapped_column, relationship

from puzzleswiss.models.base import NEVER_REUSE_IDS, Millis, Row, belongs_to, refers_to


class BankUpload(Row):
    """Puzzles that have been read, and wait in a preview to be saved."""

    __tablename__ = "bank_upload"
    __table_args__ = NEVER_REUSE_IDS

    organiser_id: Mapped[int] = belongs_to("organiser")
    created_at: Mapped[Millis]
    #: What could not be used: pairs of where and why, in the organiser's language.
    refusals: Mapped[list[list[str]]] = mapped_column(JSON, default=list)


class SgfFile(Row):
    """A Go file as it was uploaded. It lasts as long as an item refers to it."""

    __tablename__ = "sgf_file"
    __table_args__ = NEVER_REUSE_IDS

    organiser_id: Mapped[int] = belongs_to("organiser")
    name: Mapped[str]
    data: Mapped[bytes] = mapped_column(deferred=True)
    encoding: Mapped[str]


class BankItem(Row):
    """A puzzle, a Go problem that still needs its answer, or the record of a Go game."""

    __tablename__ = "bank_item"
    __table_args__ = NEVER_REUSE_IDS

    organiser_id: Mapped[int] = belongs_to("organiser")
    #: Set until the preview is saved.
    upload_id: Mapped[int | None] = mapped_column(
        ForeignKey("bank_upload.id", ondelete="CASCADE"), index=True
    )
    #: Whether the preview will save it.
    is_ticked: Mapped[bool] = mapped_column(default=True, server_default=true())
    title: Mapped[str]
    line: Mapped[int | None]
    genre: Mapped[str]
    #: Such as "9×9".
    shape: Mapped[str]
    level: Mapped[str | None]
    #: The puzzle as its genre stores it; empty without an answer.
    text: Mapped[str] = mapped_column(default="", deferred=True)
    has_answer: Mapped[bool]
    #: Equal for doubles.
    digest: Mapped[str]

    sgf_file_id: Mapped[int | None] = refers_to("sgf_file")
    #: The node of the file at which the problem or the game starts.
    node: Mapped[str | None]
    is_game: Mapped[bool] = mapped_column(default=False)
    #: The organiser picked the node in the viewer, so the problem starts after its move.
    starts_after_node: Mapped[bool] = mapped_column(default=False)
    #: The organiser has been through the answer, so reading the file again leaves it alone.
    is_edited: Mapped[bool] = mapped_column(default=False)
    #: Why the detected answer needs checking, in the organiser's language.
    doubt: Mapped[str] = mapped_column(default="")

    sgf_file: Mapped[SgfFile | None] = relationship()
