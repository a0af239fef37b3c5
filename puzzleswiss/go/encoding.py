"""SGF bytes to text. This comes before tokenising: half of a character may look like ``]``."""

import re

from puzzleswiss import decoding
from puzzleswiss.go.errors import SgfError
from puzzleswiss.messages import UserError

_DECLARED = re.compile(rb"(?<![A-Z])C[a-z]{0,9}A[a-z]{0,9}\s{0,9}\[\s{0,9}([\w -]{1,30})\]")
# Accents stand alone or in twos among plain letters; other scripts come in longer runs.
_NOT_LATIN = re.compile(rb"[\x80-\xff]{3}|(?:[\x81-\x9f].){2}|\0")


def decode(data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text and the encoding used. Bad bytes become U+FFFD."""
    try:
        named = encoding or _declared(data) or decoding.if_plain(data)
        return decoding.decode(data, named, language="")[:2]
    except UserError as error:
        raise SgfError(error.message.template, **error.message.values) from None


def _declared(data: bytes) -> str | None:
    """The file's ``CA``, unless its bytes belie it, as they do after many an editor."""
    match = _DECLARED.search(data)
    declared = decoding.codec_named(match[1].decode()) if match else None
    as_utf8 = data.decode("utf-8", "ignore")
    bad_bytes = len(data) - len(as_utf8.encode())
    if declared and not declared.startswith("utf"):
        return declared if bad_bytes or (data.isascii() and b"\x1b" in data) else "utf-8"
    if bad_bytes and not _NOT_LATIN.search(data):
        return "iso-8859-1"  # the format's default
    # Some servers cut a UTF-8 name in the middle of a character.
    wide_characters = len(as_utf8) - len(as_utf8.encode("ascii", "ignore"))
    return "utf-8" if declared and wide_characters >= bad_bytes else None
