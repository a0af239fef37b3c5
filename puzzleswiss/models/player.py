from typing import Literal

from sqlalchemy import Index, String, select
from sqlalchemy.orm import Mapped, column_property, mapped_column

from puzzleswiss.models.base import NEVER_REUSE_IDS, Millis, Row, belongs_to, refers_to
from puzzleswiss.models.final import School
from puzzleswiss.rules.timeline import NORMAL_TIME_PERCENT

#: ``expected``: entered from a list, not yet here. ``late``: asks to be let in.
Status = Literal["expected", "late", "playing", "withdrawn", "removed"]


class Player(Row):
    __tablename__ = "player"
    __table_args__ = (
        # Every join looks these up.
        Index("ix_player_name_key", "contest_id", "name_key"),
        Index("ix_player_shown_name", "contest_id", "shown_name"),
        Index("ix_player_session_key", "contest_id", "session_key"),
        Index("ix_player_browser", "contest_id", "browser"),
        NEVER_REUSE_IDS,
    )

    contest_id: Mapped[int] = belongs_to("contest")
    pupil_id: Mapped[int | None] = refers_to("pupil")
    school_id: Mapped[int | None] = refers_to("school")
    #: For the organiser only. Every screen that pupils see uses ``shown_name``.
    name: Mapped[str]
    #: No two players of one school, or of none, have the same.
    name_key: Mapped[str]
    #: Empty unless a list said which part of the name it is.
    given_name: Mapped[str] = mapped_column(default="")
    shown_name: Mapped[str]
    #: A shown name that the organiser typed.
    chosen_name: Mapped[str] = mapped_column(default="")
    #: A pupil has the code on their card in every contest of their class.
    code: Mapped[str] = mapped_column(index=True)
    #: Of their deleted pupil, with spaces between. By them an erasure finds it in a backup.
    former_codes: Mapped[str] = mapped_column(default="")
    #: Kept in the player's cookie. Replacing it signs out all their devices.
    session_key: Mapped[str]
    #: A cookie has a mark of its own after the key. These are signed out, with spaces between.
    void_marks: Mapped[str] = mapped_column(default="")
    status: Mapped[Status] = mapped_column(String, default="playing")
    status_before_removal: Mapped[Status | None] = mapped_column(String)
    #: The row stays, without a name, for the sake of others' results.
    is_erased: Mapped[bool] = mapped_column(default=False)
    #: A random mark that players have in common if they have used one browser in this contest.
    browser: Mapped[str | None]
    #: A random number: the order of round 1, and the last tiebreak of every seeding.
    draw: Mapped[int]
    time_percent: Mapped[int] = mapped_column(default=NORMAL_TIME_PERCENT)
    #: Checked in when their school was withdrawn, and so to come back with it.
    is_returning: Mapped[bool] = mapped_column(default=False)
    #: False once a finalist has a new code. Their class card is not the host's to replace.
    takes_class_card: Mapped[bool] = mapped_column(default=True)
    is_computer: Mapped[bool] = mapped_column(default=False)
    joined_at: Mapped[Millis]

    school_name: Mapped[str | None] = column_property(
        select(School.name).where(School.id == school_id).scalar_subquery(), deferred=True
    )
