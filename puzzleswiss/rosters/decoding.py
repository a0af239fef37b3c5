"""From a file's bytes to text, or to a message that says what kind of file it is instead."""

import re

from puzzleswiss import decoding
from puzzleswiss.messages import N_, Message
from puzzleswiss.rosters.table import RosterError

_PICTURE = N_("This is a picture. Type or paste the names instead, or choose an .xlsx or CSV file.")
_SIGNATURES = {
    rb"\xd0\xcf\x11\xe0": N_(
        "This is an old Office file (.xls or .doc), or has a password. "
        "Save it as .xlsx or CSV without a password, or copy the names and paste them."
    ),
    rb"%PDF": N_("This is a PDF. Copy the names and paste them, or choose an .xlsx or CSV file."),
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|....ftyp|BM....\0\0": _PICTURE,
    rb"\{\\rtf": N_("This is a rich text (.rtf) document. Copy the names and paste them."),
}
_SAMPLE_BYTES = 20_000


def decode(data: bytes, encoding: str | None = None) -> tuple[str, tuple[Message, ...]]:
    """Return the text, and a notice if its encoding had to be guessed."""
    for signature, message in _SIGNATURES.items():
        if re.match(signature, data, re.DOTALL):
            raise RosterError(message)
    text, used, _ = decoding.decode(data, encoding)
    notices: tuple[Message, ...] = ()
    if not (encoding or used.startswith("utf")):
        template = N_(
            "This file was read as %(encoding)s. If any letters look wrong, "
            "save it as “CSV UTF-8” or .xlsx and try again."
        )
        notices = (Message(template, encoding=used),)
    sample = text.rstrip("\0")[:_SAMPLE_BYTES]
    if len(re.findall(r"[\x00-\x08]", sample)) > 2 + len(sample) // 100:
        raise RosterError(N_("This file is not a class list. Choose an .xlsx, CSV or text file."))
    return text, notices
