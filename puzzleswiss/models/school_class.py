from sqlalchemy import Select, UniqueConstraint, select
from sqlalchemy.orm import Mapped, mapped_column

from puzzleswiss.models.base import NEVER_REUSE_IDS, Expiring, Millis, Row, belongs_to, refers_to
from puzzleswiss.rules.timeline import NORMAL_TIME_PERCENT


class SchoolClass(Expiring):
    __tablename__ = "school_class"
    __table_args__ = NEVER_REUSE_IDS

    organiser_id: Mapped[int] = belongs_to("organiser")
    name: Mapped[str]
    school: Mapped[str] = mapped_column(default="")
    created_at: Mapped[Millis]
    used_at: Mapped[Millis]
    archived_at: Mapped[Millis | None]


class CoTeacher(Row):
    """A colleague with whom a class is shared."""

    __tablename__ = "co_teacher"
    __table_args__ = (UniqueConstraint("class_id", "organiser_id"),)

    class_id: Mapped[int] = belongs_to("school_class")
    organiser_id: Mapped[int] = belongs_to("organiser")


class Pupil(Row):
    """One child, in one class or more. Leaving the last one deletes them."""

    __tablename__ = "pupil"
    __table_args__ = NEVER_REUSE_IDS

    name: Mapped[str]
    given_name: Mapped[str] = mapped_column(default="")
    #: On the login card.
    code: Mapped[str] = mapped_column(unique=True)
    time_percent: Mapped[int] = mapped_column(default=NORMAL_TIME_PERCENT)


class Membership(Row):
    """A pupil's place in a class. The ids are in the order of the teacher's list."""

    __tablename__ = "membership"
    __table_args__ = (UniqueConstraint("class_id", "pupil_id"),)

    class_id: Mapped[int] = belongs_to("school_class")
    pupil_id: Mapped[int] = belongs_to("pupil")
    #: As last imported, so that importing again finds a pupil whom the teacher has renamed.
    listed_name: Mapped[str] = mapped_column(default="")
    #: When they came from another class. What they played before is not in this one's league.
    counts_from: Mapped[Millis | None]


class SpareCard(Row):
    """The card of a record that was merged into this pupil's, or one that has been replaced."""

    __tablename__ = "spare_card"

    pupil_id: Mapped[int] = belongs_to("pupil")
    code: Mapped[str] = mapped_column(unique=True)
    #: It opens nothing, but lets an erasure find the pupil in a backup.
    is_void: Mapped[bool] = mapped_column(default=False)


class PupilSignIn(Row):
    """One browser in which a pupil is signed in. Its cookie is void once this row is gone."""

    __tablename__ = "pupil_sign_in"

    pupil_id: Mapped[int] = belongs_to("pupil")
    key_hash: Mapped[str] = mapped_column(unique=True)
    signed_in_at: Mapped[Millis]
    #: The last one entered there, whose teacher can sign the browser out.
    contest_id: Mapped[int | None] = refers_to("contest")


def pupil_ids_of(class_id: int | None) -> Select[int]:
    return select(Membership.pupil_id).filter_by(class_id=class_id)
