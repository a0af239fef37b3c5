"""A chess or Go tournament, played at real boards. Scores and places are never stored."""

from typing import Any, Literal

from sqlalchemy import JSON, ForeignKey, String, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from puzzleswiss.models.base import NEVER_REUSE_IDS, Expiring, Millis, Row, belongs_to, refers_to

Game = Literal["chess", "go"]


class BoardTournament(Expiring):
    __tablename__ = "board_tournament"
    __table_args__ = NEVER_REUSE_IDS

    organiser_id: Mapped[int] = belongs_to("organiser")
    name: Mapped[str]
    #: What pupils type, and the secret in the address that it leads to.
    code: Mapped[str] = mapped_column(unique=True)
    public_key: Mapped[str] = mapped_column(unique=True)
    created_at: Mapped[Millis]
    #: Stands still once it is over, and so dates its certificates.
    changed_at: Mapped[Millis]
    #: Raised by every change, so that open pages catch up.
    revision: Mapped[int] = mapped_column(default=0)

    game: Mapped[Game] = mapped_column(String, default="chess")
    rounds: Mapped[int]
    shows_full_names: Mapped[bool] = mapped_column(default=False)
    #: The lot for round 1, as a ``fide.Colour``.
    initial_colour: Mapped[str]
    #: Players are numbered in order of entry, as in the file that they came from.
    keeps_order: Mapped[bool] = mapped_column(default=False)
    #: A TRF file's ``points``, ``forbidden`` groups and ``details``. It holds no player's name.
    imported: Mapped[dict[str, Any]] = mapped_column(JSON, default=dict)

    #: The round that the worker is to pair.
    round_to_pair: Mapped[int | None] = mapped_column(index=True)
    allows_repeats: Mapped[bool] = mapped_column(default=False)
    #: The next round has no legal pairing.
    is_stuck: Mapped[bool] = mapped_column(default=False)
    is_cut_short: Mapped[bool] = mapped_column(default=False)


class Entrant(Row):
    """A player. Others' scores rest on their games, so one who has played is never deleted."""

    __tablename__ = "entrant"
    __table_args__ = NEVER_REUSE_IDS

    tournament_id: Mapped[int] = belongs_to("board_tournament")
    pupil_id: Mapped[int | None] = refers_to("pupil")
    #: As a player's.
    former_codes: Mapped[str] = mapped_column(default="")
    #: For the organiser. Pupils see it shortened, or the name that the organiser chose.
    name: Mapped[str]
    given_name: Mapped[str] = mapped_column(default="")
    chosen_name: Mapped[str] = mapped_column(default="")
    rating: Mapped[int | None]
    title: Mapped[str] = mapped_column(default="")
    #: Sex, federation, FIDE id and birth date from a TRF file, kept only to write them back.
    details: Mapped[dict[str, str]] = mapped_column(JSON, default=dict)
    #: Virtual points for rounds 1, 2, 3 and so on.
    acceleration: Mapped[list[float]] = mapped_column(JSON, default=list)
    first_round: Mapped[int] = mapped_column(default=1)
    #: Set by a withdrawal.
    last_round: Mapped[int | None]
    is_erased: Mapped[bool] = mapped_column(default=False)


class BoardCard(Row):
    """A game or, without ``black_id``, a bye or an absence. White is whoever moves first."""

    __tablename__ = "board_card"
    __table_args__ = (
        UniqueConstraint("white_id", "round_number"),
        UniqueConstraint("black_id", "round_number"),
        NEVER_REUSE_IDS,
    )

    tournament_id: Mapped[int] = belongs_to("board_tournament")
    round_number: Mapped[int]
    #: Stored, so that correcting an earlier round moves nobody. Only games have one.
    board_number: Mapped[int | None]
    white_id: Mapped[int] = mapped_column(ForeignKey("entrant.id", ondelete="CASCADE"))
    black_id: Mapped[int | None] = mapped_column(ForeignKey("entrant.id", ondelete="CASCADE"))
    #: A ``fide.Result``.
    result: Mapped[str | None]
    is_rated: Mapped[bool] = mapped_column(default=True)
    is_coloured: Mapped[bool] = mapped_column(default=True)
    is_by_hand: Mapped[bool] = mapped_column(default=False)
