import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from puzzleswiss.genres import GENRES, PuzzleError, codecs
from puzzleswiss.genres.formats import MAX_BYTES, Budget, Found, Refused, read_puzzles, verify

LINE = "5......24...7.3.....85.916..9..356.11....42.......8..36..192....5...671242.35.896"
ANSWER = "579861324216743958348529167894235671135674289762918543687192435953486712421357896"
SMALL_ID = "2x2:1_2a4b1b1b4b1"
SMALL = "12.4..1..1..4..1"


def rows_of(cells, size=9):
    return [cells[at : at + size] for at in range(0, len(cells), size)]


def boxed(cells, bar, rule, gap="", edge=""):
    rows = [
        edge + bar.join(gap.join(box) for box in rows_of(row, 3)) + edge for row in rows_of(cells)
    ]
    return "\n".join([*rows[:3], rule, *rows[3:6], rule, *rows[6:]])


def starred(cells):
    return f" *-----------*\n{boxed(cells, '|', '|---+---+---|', edge='|')}\n *-----------*\n\n"


def spreadsheet(cells, separator, size=9):
    return "\n".join(separator.join(row).replace(".", "") for row in rows_of(cells, size))


def cells_of(results):
    return ["".join(str(digit or ".") for digit in found.puzzle.givens) for found in results]


GRID = "\n".join(rows_of(LINE))
PENCIL_MARKS = " *------------------*\n" + " | 12 345 6 | 7 89 12 | 345 67 8 |\n" * 9
FORMS = {
    "one line": LINE,
    "site's query": f"https://www.example.org/sudoku.htm?bd={LINE.replace('.', '0')}&x=1",
    "site's path": f"Try example.org/en/play/{LINE}.",
    "opensudoku": f'<?xml version="1.0"?>\n<opensudoku>\n<name>Club 7</name>\n<!-- <game -->'
    f'<game\n data="{LINE.replace(".", "0")}" />\n</opensudoku>',
    "opensudoku export": '<opensudoku version="2"><folder name="A"><game data="version: 1\n'
    + "".join(f"{cell}|-|{int(given == '.')}|" for given, cell in zip(LINE, ANSWER, strict=True))
    + '"/></folder></opensudoku>',
    "sdm": LINE.replace(".", "0") + "\r\n",
    "other blanks": LINE.replace(".", "X", 9).replace(".", "*", 9).replace(".", "_"),
    "rated": f"{LINE} # 1.2",
    "spaced line": " ".join(LINE),
    "autocorrected": LINE.replace("...", "…"),
    "other digits": LINE.translate(str.maketrans("123456789", "١٢٣٤٥٦٧٨٩")),
    "sdk": f"#AZoë\n#Dsee https://example.org/1\n{GRID}\n",
    "sdk with progress": f"[Puzzle]\n{GRID}\n[State]\n" + "\n".join(rows_of(ANSWER)),
    "ss": boxed(LINE, "|", "-" * 11),
    "old ss": GRID.replace(".", "X"),
    "ss clipboard": f"Simple Sudoku 4.2n\n{starred(LINE)}{starred(ANSWER)}{PENCIL_MARKS}",
    "qqwing csv": f"Puzzle,Solution,Givens,Difficulty,\n{LINE},{ANSWER},36,Simple,\n",
    "qqwing readable": boxed(LINE, " | ", "-------|-------|-------", " ") + "\nDifficulty: Easy",
    "bracketed title": f"[Easy]\n{GRID}",
    "decimal cells": re.sub(r"(\d)", r"\1.0", spreadsheet(LINE, ",")),
    "code fence": f"```\n{GRID}\n```",
    "titled": f"Grid 01\n{GRID}",
    "blank between bands": boxed(LINE, "  ", "", " "),
    "double spaced": GRID.replace("\n", "\n\n"),
    "dashes for blanks": boxed(LINE.replace(".", "-"), " ", "", " "),
    "nine-dash rules": boxed(LINE, "", "-" * 9),
    "box drawing": boxed(LINE, "│", "───┼───┼───"),
    "pasted cells": spreadsheet(LINE, "\t"),
    "csv cells": spreadsheet(LINE, ";") + "\n;;;;;;;;\n",
    "utf-16": GRID.encode("utf-16"),
    "bom and cr": GRID.replace("\n", "\r").encode("utf-8-sig"),
    "windows code page": f"#AZoë\n{GRID}".encode("cp1252"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_way_of_writing_a_sudoku_gives_the_same_puzzle(form):
    assert cells_of(read_puzzles(FORMS[form])) == [LINE]


def test_puzzles_after_a_progress_section_are_kept():
    assert cells_of(read_puzzles(f"{FORMS['sdk with progress']}\n{SMALL}")) == [LINE, SMALL]


def test_an_empty_row_is_not_taken_for_a_divider():
    cells = "." * 9 + LINE[9:]
    for text in (spreadsheet(cells, "\t"), "\n".join(rows_of(cells.replace(".", "-")))):
        assert cells_of(read_puzzles(text)) == [cells]


@pytest.mark.parametrize(
    "text",
    [
        SMALL,
        "\n".join(rows_of(SMALL, 4)),
        spreadsheet(SMALL, ",", 4),
        f"https://www.chiark.greenend.org.uk/~sgtatham/puzzles/js/solo.html#{SMALL_ID}",
        "solo.html#" + SMALL_ID.replace(":", "%3A"),
        f"solo:{SMALL_ID}",
        "https://puzz.link/p?sudoku/4/4/12g4h1h1h4h1",
        "Round 1, 12:30: <http://pzv.jp/p.html?sudoku_edit/4/4/12g4h1h1h4h1/>",
        "https://puzz.link/p?sudoku%2F4%2F4%2F12g4h1h1h4h1=&utm_source=mail",
        "https://example.org/edit/?m=solve&p=https://puzz.link/p?sudoku/4/4/12g4h1h1h4h1",
        "https://example.org/edit/#m=solve&p=https://puzz.link/p?sudoku/4/4/12g4h1h1h4h1&a=1",
        "https://example.org/?url=https%3A%2F%2Fpuzz.link%2Fp%3Fsudoku%2F4%2F4%2F12g4h1h1h4h1&d=1",
        "https://example.org/url?q=https://example.org/solo.html%232x2%253A1_2a4b1b1b4b1&sa=D",
        "https://example.org/v3/__https://puzz.link/p?sudoku/4/4/12g4h1h1h4h1__;!!abc$",
        "https://example.org/web/2024/http://pzv.jp/p.html?sudoku/4/4/12g4h1h1h4h1",
        "Try **https://puzz.link/p?sudoku/4/4/12g4h1h1h4h1**!",
        "Have you seen https://puzz.link/p?sudoku/4/4/12g4h1h1h4h1/?",
        "これhttps://puzz.link/p?sudoku/4/4/12g4h1h1h4h1です。",
        f"For Friday: solo:{SMALL_ID}.",
        f"See https://example.org/solo.html#{SMALL_ID}…",
    ],
)
def test_small_sudoku_and_links(text):
    assert cells_of(read_puzzles(text)) == [SMALL]


def test_a_last_dot_is_a_wall_if_the_grid_needs_one():
    link = "https://puzz.link/p?akari/3/3/n."
    bare, in_a_sentence = read_puzzles(f"{link}\nTry {link}.")
    assert bare.puzzle == in_a_sentence.puzzle == GENRES["akari"].read_id("3x3:hB")


def test_a_new_genre_needs_only_its_own_names(monkeypatch):
    class Cages(type(GENRES["sudoku"])):
        key, puzzlink_types, puzzlink_variants = "cages", ("cages",), ("f",)

        def read_id(self, game_id):
            return codecs.split_id(game_id, r"\dq")[1]

        def read_puzzlink(self, width, height, body):
            return body

    monkeypatch.setitem(GENRES, "cages", Cages())
    links = "puzz.link/p?cages/4/4/2/ab//c/\npuzz.link/p?cages/f/4/4/ab"
    *found, variant, damaged = read_puzzles(f"solo:4q:ab\nsolo.html#4q:cd\n{links}\nsolo:2x2:a")
    assert [each.puzzle for each in found] == ["ab", "cd", "2/ab//c"]
    assert "variant" in str(variant.error) and "missing" in str(damaged.error)


def test_words_before_a_puzzle_are_its_title():
    link = "https://puzz.link/p?sudoku/4/4/12g4h1h1h4h1"
    text = (
        f"Grid 01\n{GRID}\n{GRID}\nZoë’s best: {LINE}\n[Week 2]({link})\n3. {link}\n{LINE} {ANSWER}"
    )
    titles = [found.title for found in read_puzzles(text)]
    assert titles == ["Grid 01", "", "Zoë’s best", "Week 2", "", ""]


def test_formats_mix_and_a_bad_line_spoils_nothing_else():
    towers = GENRES["skyscrapers"].example
    text = "\n".join([LINE, "hello", f'"{towers}"', GRID, GRID, LINE[1:], f"solo.html#{SMALL_ID}"])
    results = read_puzzles(text, "skyscrapers")
    assert [(r.line, isinstance(r, Found) and r.genre.key) for r in results] == [
        (1, "sudoku"),
        (2, False),
        (3, "skyscrapers"),
        (4, "sudoku"),
        (13, "sudoku"),
        (22, False),
        (23, "sudoku"),
    ]


@pytest.mark.parametrize(
    ("text", "line", "reason"),
    [
        (SMALL_ID, 1, "Choose the kind"),
        ("solo.html#3x3db%23123", 1, "random seed"),
        ("https://puzz.link/p?sudoku/v:/4/4/v", 1, "variant"),
        ("https://puzz.link/p?heyawake/4/4/v", 1, "“heyawake” are not supported"),
        ("http://pzv.jp/p.html?yajilin/b/4/4/v.", 1, "“yajilin” are not supported"),
        ("https://puzz.link/p?nurikabe", 1, "“nurikabe” are not supported"),
        ("https://example.org/js/magnets.html#6x5:2.3,1", 1, "“magnets” are not supported"),
        ("galaxies:7x7:abc", 1, "“galaxies” are not supported"),
        (f"https://example.org/SudokuX.htm?bd={LINE}", 1, "variant"),
        ("https://example.org/news/2026/10/puzzle#2", 1, "does not hold a puzzle"),
        ('<opensudoku><game data="123"/></opensudoku>', 1, "missing"),
        ("https://puzz.link/p?sudoku/4/4/12g", 1, "missing"),
        ("https://puzz.link/p?sudoku/9999/9999/z", 1, "from 3 to 9"),
        ("https://example.org/puzzle", 1, "does not hold a puzzle"),
        (LINE + "1", 1, "has 82"),
        (LINE.replace(".", "o", 1), 1, "cannot hold “o”"),
        (GRID[:-10], 1, "9 by 8"),
        (GRID[:20] + GRID[21:], 3, "9 cells"),
        (SMALL.replace("4", "7"), 1, "1 to 4"),
        ("1" * 6000, 1, "too long"),
    ],
    ids=range(20),
)
def test_a_refusal_gives_the_line_and_the_reason(text, line, reason):
    refused, kept = read_puzzles(f"{text}\n\n{GRID}")
    assert isinstance(refused, Refused)
    assert (refused.line, reason in str(refused.error)) == (line, True)
    assert cells_of([kept]) == [LINE]


@pytest.mark.parametrize(
    "source", ["." * (MAX_BYTES + 1), "\n" * 60_000, b"PK\x03\x04\x14\0\0\0xl"], ids=range(3)
)
def test_a_huge_or_binary_file_is_refused_whole(source):
    with pytest.raises(PuzzleError):
        read_puzzles(source)


@given(
    st.lists(st.sampled_from([*"1.-|,\t\n\n *#:/?²[]", "....", "----", ",,,", "sudoku/4/4/", LINE]))
)
def test_no_text_crashes_the_reader(pieces):
    text = "".join(pieces)
    lines = [result.line for result in read_puzzles(text, "sudoku")]
    assert lines == sorted(lines)
    assert all(1 <= line <= text.count("\n") + 1 for line in lines)


def verified(text, budget=None):
    (found,) = read_puzzles(text)
    return verify(found.genre, found.puzzle, budget)


def test_a_sound_puzzle_gets_its_level():
    assert (verified(SMALL), verified(LINE)) == ("easy", "medium")


@pytest.mark.parametrize(
    ("text", "budget", "reason"),
    [
        ("11" + "." * 79, None, "no solution"),
        ("." * 81, None, "several"),
        (ANSWER, None, "nothing left"),
        (LINE, Budget(steps=2), "too long"),
        (LINE, Budget(expired=lambda: True), "too long"),
    ],
    ids=range(5),
)
def test_an_unfit_puzzle_is_refused(text, budget, reason):
    with pytest.raises(PuzzleError, match=reason):
        verified(text, budget)
