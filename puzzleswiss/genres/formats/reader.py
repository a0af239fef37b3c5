"""Finding every puzzle in a text, whatever mix of formats it holds."""

import re
import unicodedata
from dataclasses import replace
from typing import Any

from puzzleswiss.decoding import decode
from puzzleswiss.genres.formats import links, opensudoku, sudoku_text
from puzzleswiss.genres.formats.results import Found, Refused
from puzzleswiss.genres.grid import GridGenre
from puzzleswiss.genres.protocol import PuzzleError
from puzzleswiss.messages import N_, Nn_

MAX_BYTES = 2_000_000
MAX_LINES = 50_000
MAX_LINE_LENGTH = 5_000

_COMMENT = re.compile(r"[\s\"]*(#|//|```)")
_SECTION = re.compile(r"\s*\[([A-Za-z ]{3,})\]\s*")
_TABLE_HEADER = re.compile(
    r"(^|[,;\t])[\"' ]*(puzzles?|quizzes|game_id|url)[\"' ]*([,;\t]|$)", re.I
)
_WORDS_BEFORE = re.compile(r"\W*(.{0,80}?\w[)!?]?)\W*?[\s(<\[\"'][!-'*-;=-~]{16}")
# What Excel, Simple Sudoku and QQWing write beside their puzzles.
_PROGRAM_NOTE = re.compile(
    r"sep=.$|.*Simple Sudoku|v(ersion)? ?\d+\.\d|Number of [\w /]+: \d|Difficulty: |Time: "
    r"|The solution to the puzzle|\d+ puzzles? (generated|solved)",
    re.I,
)


def read_puzzles(
    source: str | bytes, genre: str | None = None, *, encoding: str | None = None
) -> list[Found | Refused]:
    """Every puzzle in the text, or the reason that it cannot be read, in the order of its lines.

    ``genre`` is the key of the genre of bare game IDs. Nothing is solved here: see ``verify``.
    Raises PuzzleError only for the text as a whole: too large, not text, or an unknown genre.
    """
    id_genre = links.genre_named(genre) if genre else None
    if genre and id_genre is None:
        raise links.unknown_kind(genre)
    reader = _Reader(id_genre)
    for line, text in enumerate(_lines(source, encoding), 1):
        reader.read(line, text)
    return reader.finish()


def _lines(source: str | bytes, encoding: str | None) -> list[str]:
    if len(source) > MAX_BYTES:
        raise _too_large()
    if isinstance(source, bytes):
        source = decode(source, encoding).text
    source = source.rstrip("\0\x1a")
    if "\0" in source or source.startswith(("%PDF", "{\\rtf")):
        raise PuzzleError(N_("This is not a text file. Copy the puzzles and paste them instead."))
    lines = re.split(r"\r{0,2}\n|[\r\x85\u2028\u2029]", source)
    if len(lines) > MAX_LINES:
        raise _too_large()
    return lines


def _too_large() -> PuzzleError:
    return PuzzleError(
        Nn_(
            "This is more than %(megabytes)d MB or %(num)d line. Split it into smaller parts.",
            "This is more than %(megabytes)d MB or %(num)d lines. Split it into smaller parts.",
        ),
        megabytes=MAX_BYTES // 1_000_000,
        num=MAX_LINES,
    )


def _plain(text: str) -> str:
    """Undo what word processors and other keyboards do, such as joining three dots into one."""
    if text.isascii():
        return text
    return "".join(
        "-" if unicodedata.category(char) == "Pd" else str(unicodedata.digit(char, char))
        for char in unicodedata.normalize("NFKC", text)
        if unicodedata.category(char) != "Cf"
    )


class _Reader:
    def __init__(self, id_genre: GridGenre[Any] | None) -> None:
        self.id_genre = id_genre
        self.results: list[Found | Refused] = []
        #: Rows not yet made into grids, split at blank lines.
        self.blocks: list[list[sudoku_text.Row]] = [[]]
        #: Lines of words: a title if a grid or a table follows, and otherwise a mistake.
        self.wordy_lines: list[int] = []
        self.last_words = self.grid_title = ""
        #: The number of the first line of an XML document, and its lines so far.
        self.xml: tuple[int, list[str]] | None = None
        #: After an .sdk file's [Puzzle], further sections hold a solver's progress, row by row.
        self.has_puzzle_section = False
        self.progress_rows_left = 0
        #: The rows came in the starred frame of Simple Sudoku's clipboard.
        self.from_clipboard = False

    def read(self, line: int, text: str) -> None:
        if self.xml or opensudoku.START.match(text.lstrip()):
            self.xml = self.xml or (line, [])
            self.xml[1].append(text)
            if "</opensudoku" in text:
                self._end_xml()
            return
        if len(text) > MAX_LINE_LENGTH:
            error = PuzzleError(N_("This line is too long to be a puzzle."))
            self._add([Refused(line, error)])
            return
        text = _plain(text)
        if _COMMENT.match(text):
            self._read_sudoku(line, "")
        elif section := _SECTION.fullmatch(text):
            self._end_grids()
            is_puzzle = section[1].lower() == "puzzle"
            self.has_puzzle_section |= is_puzzle
            self.progress_rows_left = 9 if self.has_puzzle_section and not is_puzzle else 0
        elif found := links.read_links_and_ids(line, text, self.id_genre):
            self._add(_titled(found, text))
        elif self.progress_rows_left and text.strip():
            self.progress_rows_left -= 1
        else:
            self._read_sudoku(line, text)

    def finish(self) -> list[Found | Refused]:
        self._end_xml()
        self._add([])
        return self.results

    def _end_xml(self) -> None:
        if self.xml:
            self._add(list(opensudoku.read_games(self.xml[0], "\n".join(self.xml[1]))))
        self.xml = None

    def _read_sudoku(self, line: int, text: str) -> None:
        if _PROGRAM_NOTE.match(text.strip()):
            self._end_grids()
        elif whole := sudoku_text.read_one_line(line, text):
            self._add(_titled([whole], text))
        elif row := sudoku_text.read_row(line, text):
            self.blocks[-1].append(row)
            if self.wordy_lines and not row.maybe_divider:
                self.grid_title = self.last_words
                self.wordy_lines.clear()
        elif sudoku_text.is_frame(text):
            self.from_clipboard |= text.strip().startswith("*--")
        elif not text.strip(' \t,;"\f'):
            if self.blocks[-1]:
                self.blocks.append([])
        else:
            self._end_grids()
            self.wordy_lines.append(line)
            self.last_words = text.strip(' \t,;:"')
            if _TABLE_HEADER.search(text):
                self.wordy_lines.clear()

    def _add(self, results: list[Found | Refused]) -> None:
        self._end_grids()
        error = PuzzleError(N_("This line is not a puzzle in any format that can be read."))
        self.results += [Refused(line, error) for line in self.wordy_lines]
        self.wordy_lines.clear()
        self.results += results

    def _end_grids(self) -> None:
        blocks = self.blocks
        if self.from_clipboard:
            blocks = [block for block in blocks if not sudoku_text.is_pencil_marks(block)]
        previous = None
        for result in sudoku_text.read_grids(blocks):
            if previous is None and isinstance(result, Found):
                result = replace(result, title=self.grid_title)
            if not (self.from_clipboard and _continues(previous, result)):
                self.results.append(result)
                previous = result
        self.blocks, self.from_clipboard, self.grid_title = [[]], False, ""


def _titled(results: list[Found | Refused], text: str) -> list[Found | Refused]:
    """A puzzle that is alone on its line takes the words before it as its title."""
    first, words = results[0], _WORDS_BEFORE.match(text)
    if len(results) > 1 or isinstance(first, Refused) or words is None:
        return results
    is_title = re.search(r"[^\W\d_x]", words[1]) and not re.search(r"[!-~]{16}|://", words[1])
    return [replace(first, title=words[1])] if is_title else results


def _continues(first: Found | Refused | None, second: Found | Refused) -> bool:
    """Whether the second grid is the first one, partly solved."""
    if not isinstance(first, Found) or not isinstance(second, Found):
        return False
    pairs = zip(first.puzzle.givens, second.puzzle.givens, strict=False)
    return any(first.puzzle.givens) and all(given in (0, later) for given, later in pairs)
