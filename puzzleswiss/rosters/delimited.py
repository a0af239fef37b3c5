"""Splitting text into cells, whichever separator it uses."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

from puzzleswiss.messages import N_
from puzzleswiss.rosters import names
from puzzleswiss.rosters.headings import HEADER_SEARCH_ROWS, header_score
from puzzleswiss.rosters.table import MAX_COLUMNS, MAX_ROWS, RosterError, Table, too_many_rows

_SEPARATORS = "\t;,|"
_OTHER_SEPARATORS = str.maketrans("،؛，；、", ",;,;,")
_GAP = re.compile(r"(?<=\S) {2,}")  # Between columns that are lined up with spaces.
_LONGEST_LINE = 100_000


def split_text(text: str, prose: bool = False) -> Table:
    text = text.lstrip("\ufeff").translate({} if prose else _OTHER_SEPARATORS)
    if re.match(r"\s*(<[!?a-zA-Z]|\{\s*\"|\[\s*[{\[\"])", text):
        raise RosterError(
            N_(
                "This is a web page or a program’s data, not a list. Open it in a spreadsheet and"
                " save it as .xlsx, or copy the names and paste them."
            )
        )
    if text.startswith("{\\rtf"):
        raise RosterError(N_("This is a rich text (.rtf) document. Copy the names and paste them."))
    if len(re.findall(r"(?:^|[\r\n])001 [ \d]{3}\d ", text)) > 1:
        raise RosterError(N_("This is a TRF file, not a list. It opens under Board tournaments."))
    # Excel's way to name the separator. It becomes an empty line, so that row numbers stay true.
    text = re.sub(r'\A"?sep=."?[,;\t]*(?=[\r\n])', "", text, flags=re.IGNORECASE)
    text = re.sub(r"(?m)^```\w*(?=\r?$)", "", text)  # around a list copied from a chat
    lines = text.rstrip(" \r\n\t;,\x1a\0").splitlines()
    if len(lines) > MAX_ROWS:
        raise too_many_rows()
    if any(len(line) > _LONGEST_LINE for line in lines):
        raise RosterError(N_("A line of this list is far too long. Put one pupil on each line."))
    if prose:  # Sentences are full of commas, so the separator is the one that splits most rows.
        ways = (_parse(lines, separator) for separator in "\t;,")
        return Table.from_rows(max(ways, key=lambda way: sum(len(row) > 1 for row in way)), prose)
    sample = list(islice(filter(str.strip, lines), HEADER_SEARCH_ROWS))

    if separator := _by_headings(sample):
        rows = _parse(lines, separator)
    elif _by_headings([_GAP.sub("\t", line) for line in sample]) == "\t":
        rows = _parse([_GAP.sub("\t", line) for line in lines], "\t")
    else:
        rows = _parse(lines, _by_counting(sample))
    if len(sample) == 1 and _is_row_of_names(cells := max(rows, key=len)):
        rows = [[cell] for cell in cells]
    return Table(Table.from_rows(rows).rows, text=text)


def _parse(lines: list[str], separator: str) -> list[list[str]]:
    def read(part: list[str], strict: bool) -> Iterator[list[str]]:
        ended = (f"{line}\n" for line in part)
        return csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=strict)

    try:
        return list(read(lines, strict=True))
    except csv.Error:
        # A stray quotation mark must not swallow the pupils on the lines after it.
        return [
            next(read([line.replace('"', "") if line.count('"') % 2 else line], strict=False))
            for line in lines
        ]


def _by_headings(sample: list[str]) -> str | None:
    scores = {
        separator: max(header_score(row[:MAX_COLUMNS]) for row in _parse(sample, separator))
        for separator in _SEPARATORS
        if any(separator in line for line in sample)
    }
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best and scores[best] > 1 else None


def _by_counting(sample: list[str]) -> str:
    """The separator that splits many of the lines. A tab also stands for "none"."""
    for separator in _SEPARATORS:
        split = [row for row in _parse(sample, separator) if len(row) > 1]
        if 3 * len(split) >= len(sample) and not (separator == "," and _commas_in_names(sample)):
            return separator
    return "\t"


def _commas_in_names(sample: list[str]) -> bool:
    """Whether the commas are those of "Family, Given", which has a space after the comma."""
    if len(sample) == 1 and _is_row_of_names(sample[0].split(",")):
        return False
    halves = [line.split(",") for line in sample if "," in line]
    inverted = sum(
        len(parts) == 2 and parts[1].startswith(" ") and all(map(names.looks_like_name, parts))
        for parts in halves
    )
    return 2 * inverted > len(halves) and all(header_score(parts[:2]) == 0 for parts in halves)


def _is_row_of_names(cells: list[str]) -> bool:
    """A whole class on one line, as in the "To" field of an e-mail."""
    cells = [cell.strip() for cell in cells if cell.strip()]
    several = len(cells) > 2 or all(" " in cell for cell in cells)
    return several and all(map(names.looks_like_name, cells)) and header_score(cells[:20]) < 2
