"""Where every new puzzle comes from.

A round gets one that no pupil has seen. Practice and homework share theirs, in numbered places.
However often strangers ask, a kind's shelf gets at most ``SHELF`` puzzles a day.
"""

from collections.abc import Collection, Iterable
from contextlib import suppress
from random import Random

from sqlalchemy import bindparam, delete, exists, select, update
from sqlalchemy.exc import IntegrityError

from puzzleswiss.aside import aside_if
from puzzleswiss.genres import GENRES
from puzzleswiss.genres.kinds import KINDS, PuzzleKind, fingerprint
from puzzleswiss.models.attempt import Attempt
from puzzleswiss.models.base import db, writing
from puzzleswiss.models.contest import Contest, Puzzle
from puzzleswiss.models.homework import Homework
from puzzleswiss.models.place import Place
from puzzleswiss.services import access
from puzzleswiss.services.runtime import runtime

SHELF = 24

_TEXTS = select(Place.number, Puzzle.text).filter_by(kind=bindparam("kind")).outerjoin(Puzzle)
_ON_SHELF = _TEXTS.where(Place.homework_id.is_(None))
_IN_HOMEWORK = _TEXTS.where(Place.homework_id == bindparam("homework"))


def make(kind: PuzzleKind, avoid: Collection[str]) -> str:
    """The text of a new puzzle. ``avoid`` holds fingerprints. A slow kind can take seconds."""
    return aside_if(kind.is_slow, kind.generate, Random(), avoid)


def used_in(contest_id: int) -> set[str]:
    rows = db.session.execute(select(Puzzle.genre, Puzzle.text).filter_by(contest_id=contest_id))
    return {fingerprint(genre, text) for genre, text in rows}


def seen_by(contest_id: int, kind: PuzzleKind) -> set[str]:
    """What a round must avoid. Pictures are few, so the class's other contests count too."""
    seen = used_in(contest_id)
    if pictures := _pictures(kind):
        contest = db.session.get_one(Contest, contest_id)
        is_dealt = exists().where(Attempt.puzzle_id == Puzzle.id)
        taken = select(Puzzle.text).join(Contest).filter_by(class_id=contest.class_id)
        taken = taken.where(access.may(contest.organiser_id, "run", Contest))
        taken = taken.where(Puzzle.text.in_(pictures), is_dealt | Contest.finished_at.is_(None))
        seen |= _prints(kind, [*pictures[1::2], *db.session.scalars(taken)])
    return seen


def shared(kind: PuzzleKind, number: int, avoid: Collection[str] = ()) -> str | None:
    """The shelf's puzzle with this number, or None while the worker makes it.

    Past the end of the shelf, its puzzles come round again as copies.
    """
    for step in range(SHELF):
        # One ahead, so that "Another one" need not wait.
        places = [(number + step + ahead) % SHELF for ahead in range(1 + kind.is_slow)]
        if (text := _shelved(kind, places)[0]) is None:
            break
        genre, laps = GENRES[kind.genre], number // SHELF
        copy = genre.dump(genre.copy_for(genre.parse(text), laps)) if laps else text
        if _prints(kind, {text, copy}).isdisjoint(avoid):
            return copy
    return None


def several(kind: PuzzleKind, count: int) -> list[str]:
    """Different puzzles for a worksheet. There are fewer while the worker makes slow ones."""
    if kind.is_slow:  # past the end of the shelf, where practice does not reach
        return [text for text in _shelved(kind, range(SHELF, SHELF + count)) if text]
    texts: list[str] = []
    for _ in range(count):
        texts.append(make(kind, _prints(kind, [*texts, *_pictures(kind)[::2]])))
    return texts


def order(kind: str, numbers: Iterable[int], homework_id: int | None = None) -> None:
    with writing():
        for number in numbers:
            with suppress(IntegrityError), db.session.begin_nested():  # it was ordered before
                db.session.add(Place(homework_id=homework_id, kind=kind, number=number))


def first_empty() -> Place | None:
    """Homework comes before the shelf, and every first puzzle before any second."""
    empty = select(Place).filter_by(puzzle_id=None)
    return db.session.scalar(empty.order_by(Place.homework_id.is_(None), Place.number).limit(1))


def fill(place: Place) -> None:
    """Of two who fill a place at once, the first one's puzzle stays."""
    kind, homework_id = KINDS[place.kind or ""], place.homework_id
    same = {"homework_id": homework_id, "kind": kind.key, "number": place.number}
    # Anyone can meet the shelf's pictures, with their solutions.
    is_alone = db.session.scalar(select(~Homework.has_hints).filter_by(id=homework_id))
    taken = [*_texts(kind, homework_id).values(), *_pictures(kind)[:: 1 if is_alone else 2]]
    db.session.rollback()
    text = make(kind, _prints(kind, filter(None, taken)))
    with writing():
        db.session.add(puzzle := Puzzle(genre=kind.genre, level=kind.level, text=text))
        db.session.flush()
        empty = update(Place).filter_by(**same, puzzle_id=None)
        db.session.execute(empty.values(puzzle_id=puzzle.id))


def clear() -> None:
    """Empty the shelf, and drop the puzzles that nothing needs any more."""
    is_needed = (exists().where(table.puzzle_id == Puzzle.id) for table in (Attempt, Place))
    unused = delete(Puzzle).filter_by(contest_id=None).where(*(~each for each in is_needed))
    with writing():
        db.session.execute(delete(Place).filter_by(homework_id=None))
        db.session.execute(unused)


def _shelved(kind: PuzzleKind, numbers: Collection[int]) -> list[str | None]:
    texts = _texts(kind)
    if new := [number for number in numbers if number not in texts]:
        order(kind.key, new)
    for number in () if kind.is_slow else numbers:
        if not texts.get(number):
            fill(Place(kind=kind.key, number=number))
            texts = _texts(kind)
    return [texts.get(number) for number in numbers]


def _texts(kind: PuzzleKind, homework_id: int | None = None) -> dict[int, str | None]:
    places = _IN_HOMEWORK if homework_id else _ON_SHELF
    rows = runtime().direct.rows(places, {"kind": kind.key, "homework": homework_id})
    return {row[0]: row[1] for row in rows}


def _pictures(kind: PuzzleKind) -> list[str]:
    """Every other one, from the first, is kept for rounds."""
    return sorted(kind.pictures(Random()))


def _prints(kind: PuzzleKind, texts: Iterable[str]) -> set[str]:
    return {fingerprint(kind.genre, text) for text in texts}
