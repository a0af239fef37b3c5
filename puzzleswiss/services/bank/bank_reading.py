"""Reading pasted text and files into drafts, within limits of size, count and time."""

import io
import re
import time
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import PurePosixPath

from puzzleswiss.genres.formats import Budget, Found, read_puzzles, verify
from puzzleswiss.genres.kinds import fingerprint
from puzzleswiss.messages import N_, Message, Nn_, UserError
from puzzleswiss.services.bank.go_files import Draft, GoFile, drafts_in
from puzzleswiss.services.typed_text import tidy

MAX_PUZZLES = 1000
MAX_REFUSALS = 200
MAX_FILES_IN_A_ZIP = 1000
MAX_UNPACKED_BYTES = 20_000_000
#: An upload answers before a proxy gives up on it.
SECONDS_FOR_ALL = 20
#: Processor time, so that a busy machine does not refuse a puzzle that a quiet one takes.
SECONDS_FOR_ONE = 4
MAX_NAME_LENGTH = 80
ALREADY_THERE = N_("This is already in your puzzle bank.")

_SGF_START = re.compile(rb"\(\s*;?\s*[A-Z][A-Za-z]{0,12}\s*\[")
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, OSError, EOFError, ValueError)
_NOT_UNPACKED = N_("This could not be unpacked. Unzip it on your computer, then add its files.")
_STOPPED = N_("That is as much as can be read in one go. Save these, then add the rest.")

#: The file, the line and the reason.
Refusal = tuple[str, int | None, Message]


def read(
    files: Sequence[tuple[str, bytes, str]], genre: str | None, saved: set[str]
) -> tuple[list[Draft], list[Refusal]]:
    """``saved`` has the digests of what the bank holds."""
    reading = _Reading(genre, saved)
    for file in files:
        reading.add(*file)
    return reading.items, reading.refusals


class _Reading:
    """One upload. What cannot be used is noted with its reason, and the rest is kept."""

    def __init__(self, genre: str | None, saved: set[str]) -> None:
        self.items: list[Draft] = []
        self.refusals: list[Refusal] = []
        self._genre, self._saved, self._new = genre, saved, set[str]()
        self._deadline = time.monotonic() + SECONDS_FOR_ALL
        self._bytes_left = MAX_UNPACKED_BYTES
        self._has_stopped = False

    def add(self, name: str, data: bytes, encoding: str = "", *, may_be_zip: bool = True) -> None:
        """Read one file. Pasted text has no name."""
        name = tidy(name)[-MAX_NAME_LENGTH:]
        if self._must_stop(name):
            return
        before = len(self.items), len(self.refusals)
        try:
            if may_be_zip and data.startswith(b"PK") and data[2:4] in (b"\3\4", b"\5\6"):
                self._add_zip(name, data, encoding)
            elif name.lower().endswith(".sgf") or _SGF_START.search(
                data[:4000].replace(b"\0", b"")
            ):
                self._add_sgf(name, data, encoding)
            else:
                self._add_text(name, data, encoding)
        except UserError as error:
            self._refuse(name, None, error.message)
        if (len(self.items), len(self.refusals)) == before:
            self._refuse(name, None, Message(N_("No puzzles were found in this.")))

    def _add_text(self, name: str, data: bytes, encoding: str) -> None:
        for result in read_puzzles(data, self._genre, encoding=encoding):
            if self._must_stop(name, result.line):
                return
            if not isinstance(result, Found):
                self._refuse(name, result.line, result.error.message)
                continue
            try:
                self._add_puzzle(name, result)
            except UserError as error:
                self._refuse(name, result.line, error.message)

    def _add_puzzle(self, name: str, found: Found) -> None:
        genre, text = found.genre, found.genre.dump(found.puzzle)
        shape = "{}×{}".format(*genre.shape(found.puzzle))
        item = Draft(name, genre.key, shape, fingerprint(genre.key, text), text, found.line)
        if self._is_new(item):
            give_up = time.thread_time() + SECONDS_FOR_ONE
            budget = Budget(expired=lambda: time.thread_time() > give_up)
            item.level = verify(genre, found.puzzle, budget)
            if (title := tidy(found.title)[:MAX_NAME_LENGTH]) or not name:
                item.title, item.line = title, None
            self._keep(item)

    def _add_sgf(self, name: str, data: bytes, encoding: str) -> None:
        for item in drafts_in(GoFile(name, data, encoding)):
            if self._must_stop(item.title):
                return
            if self._is_new(item):
                self._keep(item)

    def _add_zip(self, name: str, data: bytes, encoding: str) -> None:
        try:
            archive = zipfile.ZipFile(io.BytesIO(data))
        except (*_ZIP_FAULTS, NotImplementedError):
            raise UserError(_NOT_UNPACKED) from None
        members = [member for member in archive.infolist() if not _is_clutter(member)]
        self._bytes_left -= sum(member.file_size for member in members)
        if len(members) > MAX_FILES_IN_A_ZIP or self._bytes_left < 0:
            raise UserError(
                Nn_(
                    "A zip may hold up to %(num)d file and %(megabytes)d MB. Split this one up.",
                    "A zip may hold up to %(num)d files and %(megabytes)d MB. Split this one up.",
                ),
                num=MAX_FILES_IN_A_ZIP,
                megabytes=MAX_UNPACKED_BYTES // 1_000_000,
            )
        if any(member.filename in ("[Content_Types].xml", "mimetype") for member in members):
            self._add_text(name, data, encoding)  # an office document, which is refused with advice
            return
        for member in sorted(members, key=_counting_order):
            if self._must_stop(name):
                return
            try:
                self.add(member.filename, _unpack(archive, member), encoding, may_be_zip=False)
            except UserError as error:
                self._refuse(tidy(member.filename)[-MAX_NAME_LENGTH:], None, error.message)

    def _is_new(self, item: Draft) -> bool:
        if item.digest in self._saved:
            self._refuse(item.title, item.line, Message(ALREADY_THERE))
        elif item.digest in self._new:
            self._refuse(item.title, item.line, Message(N_("This repeats an earlier puzzle.")))
        else:
            return True
        return False

    def _keep(self, item: Draft) -> None:
        self._new.add(item.digest)
        self.items.append(item)

    def _must_stop(self, name: str, line: int | None = None) -> bool:
        # On a busy machine, parsing a file may take all the time. That must not be for nothing.
        is_late = time.monotonic() > self._deadline and bool(self.items or self.refusals)
        is_full = is_late or len(self.items) >= MAX_PUZZLES
        if is_full and not self._has_stopped:
            self.refusals.insert(0, (name, line, Message(_STOPPED)))
            self._has_stopped = True
        return self._has_stopped

    def _refuse(self, name: str, line: int | None, why: Message) -> None:
        if len(self.refusals) == MAX_REFUSALS:
            why = Message(N_("From here on, what cannot be used is not listed."))
        if len(self.refusals) <= MAX_REFUSALS:
            self.refusals.append((name, line, why))


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    # With other methods, zipfile unpacks without a bound whatever size the member claims.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UserError(_NOT_UNPACKED)
    try:
        with archive.open(member) as packed:
            return packed.read(member.file_size)
    except (*_ZIP_FAULTS, RuntimeError):  # RuntimeError: it needs a password
        raise UserError(_NOT_UNPACKED) from None


def _is_clutter(member: zipfile.ZipInfo) -> bool:
    path = PurePosixPath(member.filename)
    is_hidden = path.name.startswith(".") or path.name.lower() in ("thumbs.db", "desktop.ini")
    return member.filename.endswith("/") or is_hidden or "__MACOSX" in path.parts


def _counting_order(member: zipfile.ZipInfo) -> str:
    """Puts 2.sgf before 10.sgf."""
    return re.sub(r"[0-9]+", lambda number: number[0].zfill(9), member.filename.lower())
