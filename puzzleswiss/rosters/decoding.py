"""From a file's bytes to text, or to a message that says what kind of file it is instead."""

import codecs
import re

from puzzleswiss.messages import N_, Message
from puzzleswiss.rosters.headings import header_score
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
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
# What Excel's plain "CSV" means in each part of Europe, the likeliest first.
_CODE_PAGES = [*(f"Windows-{page}" for page in (1252, 1250, 1251, 1253, 1254, 1257)), "Macintosh"]
_CODE_PAGES += ["CP850"]
_GARBLED = re.compile(
    r"[^\w\s\x00-\x7f’–“”«»°€]|[²³¹¼½¾ƒ]"  # signs that no name has
    r"|[a-z][À-ÞŠŽŸŒĆŚŹŤ]|[a-z][–“”«»][a-z]|\b[’–]\B"  # capitals or punctuation inside a word
    r"|[À-ž]{4}|[a-zA-Z][Ά-џ]|[Ά-џ][a-zA-Z]"  # another alphabet taken for Latin, or the reverse
)
_SAMPLE_BYTES = 20_000


def decode(data: bytes) -> tuple[str, tuple[Message, ...]]:
    """Return the text, and a notice if its encoding had to be guessed."""
    for signature, message in _SIGNATURES.items():
        if re.match(signature, data, re.DOTALL):
            raise RosterError(message)
    encoding = next((name for mark, name in _MARKS.items() if data.startswith(mark)), "utf-8")
    if encoding == "utf-8" and data.count(0) * 8 > len(data):
        encoding = "utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"
    notices: tuple[Message, ...] = ()
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        encoding = min(_CODE_PAGES, key=lambda page: _oddness(data[:_SAMPLE_BYTES], page))
        text = data.removeprefix(codecs.BOM_UTF8).decode(encoding, errors="replace")
        template = N_(
            "This file was read as %(encoding)s. If any letters look wrong, "
            "save it as “CSV UTF-8” or .xlsx and try again."
        )
        notices = (Message(template, encoding=encoding),)
    sample = text.rstrip("\0")[:_SAMPLE_BYTES]
    if len(re.findall(r"[\x00-\x08]", sample)) > 2 + len(sample) // 100:
        raise RosterError(N_("This file is not a class list. Choose an .xlsx, CSV or text file."))
    return text, notices


def _oddness(data: bytes, code_page: str) -> int:
    # A general detector needs more text than a few names give, and often spoils Western ones.
    text = data.decode(code_page, errors="replace")
    headings = header_score(re.split(r"[,;\t\r\n]", text)[:40])
    return len(_GARBLED.findall(text)) - 3 * headings
