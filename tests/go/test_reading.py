import subprocess
import sys
from xml.etree import ElementTree

import pytest

from puzzleswiss import go
from puzzleswiss.go import builder, effort, syntax


def last(text):
    return go.parse(text).node("game #1")


def test_node_holds_moves_edits_marks_comments_and_the_rest():
    root = go.parse(
        "(;SZ[3]PB[Ann\nLee]B[bc]AW[aa:ba]AW[ca]CR[bc]LB[ab:x\\:y:z]C[one\\\r\ntwo\r\n[3\\]]ST[2])"
    )[0].root
    assert root.moves == (("B", 1, 2, "bc"),)
    assert root.edits == [("W", 0, 0, "aa"), ("W", 1, 0, "ba"), ("W", 2, 0, "ca")]
    assert root.marks == [("CR", 1, 2, "bc", ""), ("LB", 0, 1, "ab", "x:y:z")]
    assert root.comments == ["onetwo\n[3]"]
    assert root.other == {"ST": ["2"]}
    assert root.game.properties == {"GM": 1, "FF": 1, "SZ": 3, "PB": "Ann Lee"}
    assert list(root.board) == ["WWW", "   ", " B "]


@pytest.mark.parametrize(
    ("text", "rows", "captures"),
    [
        ("AW[aa]AB[ba];B[ab]", [".X.", "X..", "..."], {"B": 1, "W": 0}),
        ("AW[ba][ab];B[aa]", [".O.", "O..", "..."], {"B": 0, "W": 1}),
        ("AW[aa]AB[ba][ab]", ["OX.", "X..", "..."], {"B": 0, "W": 0}),
        (";B[aa];W[aa];B[tt];W[];B[zz]", ["O..", "...", "..."], {"B": 0, "W": 0}),
        ("AB[aa,cc];AE[aa]AddWhite[b b]", ["...", ".O.", "..X"], {"B": 0, "W": 0}),
    ],
)
def test_replay(text, rows, captures):
    node = last(f"(;SZ[3]{text})")
    assert (node.board.rows(), node.captures) == (rows, captures)


def test_tt_is_a_point_on_a_big_board():
    assert last("(;SZ[52:20];B[tt];W[Za])").board.stones() == {(19, 19): "B", (51, 0): "W"}


def test_every_node_has_its_own_id():
    games = go.parse("(;;;B[aa];C[x](;W[bb](;B[cc])(;B[dd]))(;C[y];W[ee]))(;B[aa])")
    assert games.node_list() == {
        "game #1": [
            ["1-root", "1-root-2", "1-1", "1-1-2", "1-2", "1-3"],
            [None, None, None, "2-3"],
            [None, "3-1", "3-2"],
        ],
        "game #2": [[None, "2.1-1"]],
    }
    assert all(games.find(node.id) is node for game in games for node in game.root.walk())
    assert games.find("1.2-3") is games.find("2-3")
    for unknown in ("9-9", "game #0", "game #3", "3.1-1", ""):
        with pytest.raises(go.SgfError, match="no game or node"):
            games.find(unknown)


@pytest.mark.parametrize(
    ("text", "line", "column", "words"),
    [
        ("just (some) words", 1, 1, "no game"),
        ("(;B[aa]\r\n;C[open", 2, 2, "no closing"),
        ("(;B[aa]\r;W[bb]", 2, 7, "cut short"),
        ("(;B[aa]\n ;W[q16])", 2, 4, "not a point"),
        ("(;B[aa](;W[bb])\n;W[cc])", 2, 1, "closed variation"),
        ("(;B[aa]);W[bb])", 1, 9, "outside any game"),
        ("(;B[aa] ? )", 1, 9, "not a property"),
        ("(;FF[4]SZ[53])", 1, 8, "from 1 to 52"),
        ("(;GM[3])", 1, 3, "another game"),
    ],
)
def test_errors_give_line_and_column(text, line, column, words):
    with pytest.raises(go.SgfError, match=words) as caught:
        go.parse(text)
    assert (caught.value.line, caught.value.column) == (line, column)


def test_deep_nesting_needs_no_recursion():
    games = go.parse("(;SZ[2]" + "(;B[aa](;W[aa]" * 1500 + ")" * 3001)
    assert games.node("1-3000").board.rows() == ["O.", ".."]
    assert games.as_data()[0]["variations"] == 1
    assert go.parse(games.as_sgf()).node_list() == games.node_list()
    assert go.find_problems(games)[0].right_lines == ()


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: b" " * (syntax.MAX_BYTES + 1), "larger than"),
        (lambda: "(;" * (syntax.MAX_NESTING + 1), "nested"),
        (lambda: "(" + ";" * (syntax.MAX_NODES + 1) + ")", "nodes"),
        (lambda: "(;C" + "[]" * (syntax.MAX_VALUES + 1) + ")", "values"),
        (lambda: "(;SZ[52]" + ";" * 40_000 + ")", "board of this size"),
        (lambda: "(;)" * (builder.MAX_GAMES + 1), "games"),
        (lambda: "(;SZ[52]" + ";AB[aa:ZZ]" * 800 + ")", "points"),
        (lambda: "(;" + "B[]" * (builder.MAX_MOVES_IN_LINE + 1) + ")", "moves"),
        (lambda: "(;" + f"(;{'B[]' * 19_000})" * 14 + ")", "nodes"),
        (lambda: "(;" + "(;AB[aa])" * (effort.MAX_SETUPS + 1) + ")", "too long"),
    ],
)
def test_limits(make, words):
    with pytest.raises(go.SgfError, match=words):
        go.parse(make())


def test_moves_are_refused_by_the_searching_that_they_cost(monkeypatch):
    monkeypatch.setattr(effort, "MAX_SEARCHED_STONES", 100_000)
    with pytest.raises(go.SgfError, match="too long"):
        go.parse("(;SZ[52]AB[aa:ZZ]AE[bb][ZZ](;W[aa])(" + ";W[bb]" * 20 + "))")
    games = go.parse("(;AB[ba][ab]" + ";W[aa]" * 5000 + ")")
    assert games.node("game #1").captures == {"B": 5000, "W": 0}


def test_a_range_is_cut_to_the_board():
    assert last("(;SZ[2]AB[dd:ba][ca:dd][ac])").board.rows() == [".X", ".X"]


@pytest.mark.parametrize(
    ("comment", "encoding", "declared"),
    [
        ("表示と能力", "cp932", "Shift_JIS"),  # Second bytes that look like a backslash.
        ("許功蓋", "big5", "Big5"),
        ("喆", "gbk", "gb2312"),
        ("Zoë", "utf-8", "ISO-8859-1"),
        ("黑先", "gbk", "UTF-8"),
        ("黑先", "gbk", "unicode_escape"),
        ("黑先", "gbk", None),
        ("黒先で白を取る", "cp932", None),
        ("이세돌", "cp949", None),
        ("흑선", "cp949", None),
        ("黑先，這是正確的答案", "big5", None),
        ("Zoë a joué très tôt", "cp1252", None),
        ("Grüße, Jürgen’s Zug", "cp1252", None),
        ("Чёрные начинают и выигрывают", "cp1251", None),
        ("Zoë", "utf-16", None),
        ("Zoë", "utf-16-be", None),
        ("Zoë", "utf-8-sig", None),
    ],
)
def test_encodings(comment, encoding, declared):
    charset = f"CA[{declared}]" if declared else ""
    games = go.parse(f"(;{charset}C[{comment}];B[aa])".encode(encoding))
    assert games[0].root.comments == [comment]
    assert go.parse(games.as_sgf().encode())[0].root.comments == [comment]


def test_encoding_can_be_forced():
    data = "(;CA[latin1]C[Łódź])".encode("cp1250")
    assert go.parse(data, encoding="cp1250")[0].root.comments == ["Łódź"]
    with pytest.raises(go.SgfError, match="not a known"):
        go.parse(data, encoding="rot13")


def test_svg_is_cropped_marked_and_safe_to_inline():
    node = last("(;VW[aa:cb]AB[aa][ss];W[ba]LB[ca:<b>&\1]TR[aa])")
    picture = ElementTree.fromstring(node.as_svg())
    texts = [element.text for element in picture.iter() if element.tag.endswith("text")]
    radii = [element.get("r") for element in picture.iter() if element.get("fill")]
    assert texts == ["A", "B", "C", "19", "18", "<b>& "]
    assert (radii.count("18.5"), radii.count("6")) == (2, 1)
    assert not any({"style", "id"} & set(element.attrib) for element in picture.iter())
    assert last("(;VW[aa:cb];VW[])").view is None


def test_the_library_loads_no_web_framework():
    code = "import sys, puzzleswiss.go; sys.exit('flask' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(
    "text",
    [
        "Mori[2d]",
        "Ann [2d]: hi\nBo [3k]: gg",
        "[a][b]",
        "see [1] (or [2]); fine",
        "odd] one",
        ":-]",
    ],
)
@pytest.mark.parametrize("after", ["PB[Ann];B[cc];W[gg])", "\n(;B[cc];W[gg]))"])
def test_a_bracket_left_unescaped_in_text_is_kept(text, after):
    games = go.parse(f"(;SZ[9]C[{text}]{after}")
    assert games[0].root.comments == [text]
    assert [len(node.moves) for node in games[0].main_line()] == [0, 1, 1]
    assert go.parse(games.as_sgf()).as_data() == games.as_data()


def test_mending_brackets_never_swallows_a_move():
    with pytest.raises(go.SgfError, match=r"write \] as"):
        go.parse("(;SZ[9]C[hi] there ;B[cc];W[gg])")


def test_a_file_of_nothing_but_loose_brackets_is_refused():
    with pytest.raises(go.SgfError, match=r"cut short|not a property"):
        go.parse("(;" + "C[a]?" * 50_000)
