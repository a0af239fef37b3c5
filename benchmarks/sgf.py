"""The SGF reader beside sgfmill: CPU to parse and replay, and memory for a 300-move game.

Run: python benchmarks/sgf.py [FOLDER_OF_SGF_FILES]
"""

import gc
import sys
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from random import Random

from sgfmill import sgf, sgf_grammar, sgf_moves

from puzzleswiss import go

REFERENCE = Path(__file__).resolve().parents[2] / "shared" / "data" / "sgf"
REPEATS = 15


def ours(data: bytes) -> None:
    for game in go.parse(data):
        game.main_line()[-1].board.rows()


def peer(data: bytes) -> None:
    for tree in sgf_grammar.parse_sgf_collection(data):
        board, moves = sgf_moves.get_setup_and_moves(sgf.Sgf_game.from_coarse_game_tree(tree))
        for colour, point in moves:
            if point:
                board.play(*point, colour)


def both_read(data: bytes) -> bool:
    try:
        ours(data)
        peer(data)
    except (ValueError, IndexError):
        return False
    return True


def random_game(rng: Random) -> bytes:
    """300 legal moves with clock times, as a server would save them."""
    board = go.Board.empty(19, 19)
    nodes: list[str] = []
    while len(nodes) < 300:
        colour, point = "BW"[len(nodes) % 2], go.Point(rng.randrange(19), rng.randrange(19))
        after, _, lost = board.play(colour, point)
        if not board.at(point) and not lost:
            board = after
            nodes.append(f";{colour}[{point.sgf}]{colour}L[{rng.uniform(0, 900):.2f}]")
    return f"(;GM[1]FF[4]SZ[19]{''.join(nodes)})".encode()


def cpu_seconds(reader: Callable[[bytes], None], files: list[bytes]) -> float:
    gc.collect()
    started = time.process_time()
    for data in files:
        reader(data)
    return time.process_time() - started


def compare(title: str, files: list[bytes]) -> bool:
    runs = [(cpu_seconds(ours, files), cpu_seconds(peer, files)) for _ in range(REPEATS)]
    mine, theirs = map(min, zip(*runs, strict=True))
    print(
        f"{title}: {mine * 1000:.0f} ms, sgfmill {theirs * 1000:.0f} ms, ratio {mine / theirs:.2f}"
    )
    return mine <= theirs / 2


def kilobytes_held(data: bytes) -> float:
    gc.collect()
    tracemalloc.start()
    games = go.parse(data)
    boards = [node.board for node in games[0].root.walk()]
    gc.collect()
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(boards) == 301
    return held / 1000


def main() -> int:
    rng = Random(1)
    held = kilobytes_held(random_game(rng))
    print(f"300 moves with every position: {held:.0f} kB (target: at most 300)")
    print("CPU to parse and replay the main line (target: ratio at most 0.50)")
    met = compare("20 random games", [random_game(rng) for _ in range(20)]) and held <= 300
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else REFERENCE
    files = [path.read_bytes() for path in sorted(folder.rglob("*.sgf"))]
    if readable := list(filter(both_read, files)):
        met &= compare(f"{len(readable)} of {len(files)} real files (those both read)", readable)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
