from sqlalchemy.orm import Mapped, mapped_column

from puzzleswiss.models.base import NEVER_REUSE_IDS, Expiring, Millis, Row, belongs_to
from puzzleswiss.rules.timeline import NORMAL_TIME_PERCENT


class SchoolClass(Expiring):
    __tablename__ = "school_class"
    __table_args__ = NEVER_REUSE_IDS

    organiser_id: Mapped[int] = belongs_to("organiser")
    name: Mapped[str]
    school: Mapped[str] = mapped_column(default="")
    created_at: Mapped[Millis]
    used_at: Mapped[Millis]


class Pupil(Row):
    """A member of a class, who lasts from contest to contest."""

    __tablename__ = "pupil"
    __table_args__ = NEVER_REUSE_IDS

    class_id: Mapped[int] = belongs_to("school_class")
    name: Mapped[str]
    given_name: Mapped[str] = mapped_column(default="")
    #: As last imported, so that importing again finds a pupil whom the teacher has renamed.
    listed_name: Mapped[str] = mapped_column(default="")
    #: On the login card.
    code: Mapped[str] = mapped_column(unique=True)
    time_percent: Mapped[int] = mapped_column(default=NORMAL_TIME_PERCENT)
