"""Bytes to text. This comes before tokenising: half of a character may look like ``]``."""

import codecs
import re

from puzzleswiss.go.errors import SgfError
from puzzleswiss.messages import N_

#: Encodings worth offering to a person whose file looks garbled, with their names.
ENCODINGS = {
    "utf-8": N_("Unicode (UTF-8)"),
    "utf-16": N_("Unicode (UTF-16)"),
    "gb18030": N_("Simplified Chinese"),
    "cp950": N_("Traditional Chinese"),
    "cp932": N_("Japanese"),
    "cp949": N_("Korean"),
    "cp1252": N_("Western European"),
    "cp1250": N_("Central European"),
    "cp1251": N_("Cyrillic"),
}

# Programs name the narrow standard and then write its wider Windows form.
_WIDER = {
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
    "big5": "cp950",
    "iso8859-1": "cp1252",
}
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DECLARED = re.compile(rb"(?<![A-Z])C[a-z]{0,9}A[a-z]{0,9}\s{0,9}\[\s{0,9}([\w -]{1,30})\]")
_ASCII_PROBE = "(;C[+A-\\u0041~{])"
_SAMPLE_BYTES = 20_000

# General detectors fail on the few words that a problem holds. These favour Go's own words, and
# then the encoding in which the text uses only everyday characters (known by their first byte).
_GO_WORDS = re.compile("[黑黒白]先|正解|失[败敗]|[变變変]化|[初二三四五六七八九]段|[흑백]|[0-9]단")
_EVERYDAY_FIRST_BYTES = {
    "gb18030": ("gb2312", {*range(0xA1, 0xA4), *range(0xB0, 0xD8)}),
    "cp932": ("shift_jis", set(range(0x81, 0x99))),
    "cp949": ("euc_kr", {0xA1, *range(0xB0, 0xC9)}),
    "cp950": ("big5", set(range(0xA1, 0xC7))),
}


def decode(data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text and the encoding used. Bad bytes become U+FFFD."""
    chosen = _codec(encoding) if encoding else _detect(data)
    if chosen is None:
        raise SgfError(N_("“%(name)s” is not a known text encoding."), name=encoding)
    if chosen == "utf-16" and not data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        chosen = "utf-16-be" if data.startswith(b"\0") else "utf-16-le"
    return data.decode(chosen, "replace"), chosen


def _codec(name: str) -> str | None:
    try:
        found = codecs.lookup(name.strip()).name
        # Python also has codecs that are no character sets, such as rot13 and unicode_escape.
        if found.startswith(("utf-16", "utf-32")) or (
            _ASCII_PROBE.encode().decode(found, "replace") == _ASCII_PROBE
        ):
            return _WIDER.get(found, found)
    except (LookupError, ValueError):
        pass
    return None


def _detect(data: bytes) -> str:
    for mark, name in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return name
    if data[:40].count(0) > len(data[:40]) // 3:
        return "utf-16"
    if data.isascii() and b"\x1b" not in data:
        return "utf-8"
    as_utf8 = data.decode("utf-8", "ignore")
    bad_bytes = len(data) - len(as_utf8.encode())
    if not bad_bytes and not data.isascii():
        return "utf-8"
    match = _DECLARED.search(data)
    declared = _codec(match[1].decode()) if match else None
    if declared and not declared.startswith(("utf", "ascii")):
        return declared
    # Some servers cut a UTF-8 name in the middle of a character.
    wide_characters = len(as_utf8) - len(as_utf8.encode("ascii", "ignore"))
    if wide_characters >= bad_bytes * (1 if declared == "utf-8" else 2):
        return "utf-8"
    return _guess(data)


def _guess(data: bytes) -> str:
    pieces = (piece for piece in data.split(b"[") if not piece.isascii())
    sample = b" ".join(pieces)[:_SAMPLE_BYTES]
    scores = {name: _east_asian_score(sample, name) for name in _EVERYDAY_FIRST_BYTES}
    best = max(scores, key=scores.__getitem__)
    # Accents stand alone or in twos among plain letters; other scripts come in longer runs.
    has_runs = re.search(rb"[\x80-\xff]{3}|(?:[\x81-\x9f].){2}", sample)
    if scores[best] > 1 or (has_runs and scores[best] >= 0.75):
        # Hangul shares its bytes with the first half of the everyday Chinese characters.
        # A longer Chinese text would use the second half too.
        is_hangul = scores["cp949"] == scores[best] and re.search(rb"[\x80-\xff]{6}", sample)
        return "cp949" if is_hangul else best
    if not has_runs:
        return "cp1252"
    from charset_normalizer import from_bytes  # Slow to import, and seldom needed.

    found = from_bytes(sample, cp_isolation=[*ENCODINGS, "euc_jp", "koi8_r"][2:]).best()
    return found.encoding if found else "cp1252"


def _east_asian_score(sample: bytes, name: str) -> float:
    """The share of everyday characters, plus one if there is a Go word."""
    narrow, first_bytes = _EVERYDAY_FIRST_BYTES[name]
    text = sample.decode(name, "replace")
    codes = [char.encode(narrow, "replace") for char in text if not char.isascii()]
    everyday = sum(len(code) == 2 and code[0] in first_bytes for code in codes)
    share = everyday / max(len(codes), 1)
    return share + (share > 0.5 and bool(_GO_WORDS.search(text)))
