from random import Random

from hypothesis import given
from hypothesis import strategies as st
from sgfmill import boards

from puzzleswiss import go
from puzzleswiss.genres import PuzzleError
from puzzleswiss.genres.go import Go, puzzle_from_problem, review_sgf
from puzzleswiss.go.summary import summarise

SEED = (
    "(;GM[1]FF[4]CA[gb2312]SZ[5:4]AB[aa:ba]AW[cc]PL[B]VW[aa:dd]C[黑先\\]]"
    "(;N[正解];B[bb]TE[1]LB[aa:x](;W[]C[RIGHT])(;W[dd];B[cd]GB[1]))(;B[ca]WV[]TR[ca];W[tt]))"
).encode("gbk")
PIECES = [
    *(bytes([byte]) for byte in b"()[];\\:,\0\xff\x81 \n9"),
    *b"(; ;B[ab] ;W[ba] W[zz] AE[aa] SZ[1] SZ[] CA[idna] CA[utf-16] L[aa] C[+] BM[1] ()".split(),
]


def use_everything(data):
    """Whether the data was readable. Any error but the library's own fails the test."""
    try:
        games = go.parse(data)
    except go.SgfError:
        return False
    assert summarise(go.parse(games.as_sgf()).games) == summarise(games.games)
    games.as_data()
    games.node("game #1").as_svg()
    for problem in go.find_problems(games):
        try:
            puzzle = puzzle_from_problem(problem)
        except PuzzleError:
            continue
        genre = Go()
        assert genre.parse(genre.dump(puzzle)) == puzzle
        assert genre.check(puzzle, genre.solution(puzzle))
        go.parse(review_sgf(puzzle))
    return True


def test_damaged_files_raise_only_the_librarys_error():
    rng = Random(5)
    readable = 0
    for _ in range(2500):
        data = bytearray(SEED)
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(data))
            data[at : at + rng.choice((0, 0, 1, 5))] = rng.choice(PIECES)
        readable += use_everything(bytes(data))
    assert 250 < readable < 2250


@given(st.binary() | st.text(), st.sampled_from(["", "(;C["]))
def test_noise_raises_only_the_librarys_error(noise, start):
    use_everything((start if isinstance(noise, str) else start.encode()) + noise)


def test_random_games_agree_with_sgfmill():
    rng = Random(2)
    for _ in range(30):
        ours, theirs = go.Board.empty(5, 5), boards.Board(5)
        for _ in range(80):
            colour = rng.choice("BW")
            point = rng.choice([point for point in ours.area.points() if not ours.at(point)])
            ours = ours.play(colour, point)[0]
            theirs.play(point.row, point.column, colour.lower())
            stones = {(c, r): stone.upper() for stone, (r, c) in theirs.list_occupied_points()}
            assert ours.stones() == stones
