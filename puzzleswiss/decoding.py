"""From a file's bytes to text, for every reader."""

import codecs
import re
from contextlib import suppress
from typing import NamedTuple

from puzzleswiss.messages import N_, UserError

#: What a person whose file looks garbled can choose from.
ENCODINGS = {
    "utf-8": N_("Unicode (UTF-8)"),
    "utf-16": N_("Unicode (UTF-16)"),
    "cp1252": N_("Western European"),
    "mac-roman": N_("Western European (Mac)"),
    "cp850": N_("Western European (DOS)"),
    "cp1250": N_("Central European"),
    "cp1257": N_("Baltic"),
    "cp1254": N_("Turkish"),
    "cp1253": N_("Greek"),
    "cp1251": N_("Cyrillic"),
    "cp1256": N_("Arabic"),
    "cp1255": N_("Hebrew"),
    "cp874": N_("Thai"),
    "gb18030": N_("Simplified Chinese"),
    "cp950": N_("Traditional Chinese"),
    "cp932": N_("Japanese"),
    "cp949": N_("Korean"),
}
_UNICODE = ["ascii", "utf-8-sig", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]
_CANDIDATES = [*(ENCODINGS.keys() - {"cp950"}), *_UNICODE, "big5", "euc_jp", "koi8-r"]
# Programs name the narrow standard and then write its wider Windows form.
_WIDER = {
    "ascii": "utf-8",
    "utf-8-sig": "utf-8",
    "iso8859-1": "cp1252",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "big5": "cp950",
    "big5hkscs": "cp950",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
}
_CODE_PAGE_OF = {"": None, "uk": "cp1251", "ar": "cp1256"}
_NEAR_TIE = 2
# Plain ASCII reads alike in every code page, and would drown the few letters that tell them apart.
_PLAIN_STRETCH = re.compile(rb"(?<=[ -~\r\n\t]{2})[ -~\r\n\t]+(?=[ -~\r\n\t]{2})")
_PLAIN = re.compile(rb"[ -~\r\n\t]*")
_ASCII_PROBE = "(;C[+A-\\u0041~{])"


class Decoded(NamedTuple):
    text: str
    encoding: str
    #: What the bytes are: "text/plain", or for instance "image/png".
    media_type: str = "text/plain"


def decode(data: bytes, encoding: str | None = None, language: str = "en") -> Decoded:
    """Bad bytes become U+FFFD. Raises UserError if ``encoding`` is unknown.

    Without ``encoding`` it is detected, and a near tie goes to the code page of ``language``,
    unless that is "".
    """
    media_type = "text/plain"
    if not encoding:
        import chardet  # its models take longer to load than a tournament takes to pair

        usual = _CODE_PAGE_OF.get(language, "cp1252")
        guesses = chardet.detect_all(
            data[:16] + _PLAIN_STRETCH.sub(b"", data[16:].rstrip(b"\x1a")),
            ignore_threshold=True,
            include_encodings=_CANDIDATES,
            compat_names=False,
        )
        best = max(guesses, key=lambda g: g["confidence"] * _NEAR_TIE ** (g["encoding"] == usual))
        encoding, media_type = best["encoding"] or "utf-8", best["mime_type"] or media_type
    name = codec_named(encoding)
    if name is None:
        raise UserError(N_("“%(name)s” is not a known text encoding."), name=encoding)
    if name == "utf-16" and not data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        name = "utf-16-be" if data.startswith(b"\0") else "utf-16-le"
    return Decoded(data.decode(name, "replace").removeprefix("\ufeff"), name, media_type)


def if_plain(data: bytes) -> str | None:
    """For SGF and TRF, whose own alphabet is ASCII: the encoding of a file that keeps to it."""
    return "ascii" if _PLAIN.fullmatch(data) else None


def codec_named(name: str) -> str | None:
    """Python also has codecs that are no character sets, such as rot13. For those, None."""
    with suppress(LookupError, ValueError):
        found = codecs.lookup(name.strip()).name
        if found.startswith("utf-") and found != "utf-7":
            return _WIDER.get(found, found)
        if _ASCII_PROBE.encode().decode(found, "replace") == _ASCII_PROBE:
            return _WIDER.get(found, found)
    return None
