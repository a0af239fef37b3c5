"""Go problems behind the genre protocol."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import reduce
from random import Random

from puzzleswiss.genres.board import Board
from puzzleswiss.genres.go import generator, storage
from puzzleswiss.genres.go.drawing import UNDO, draw
from puzzleswiss.genres.go.position import IllegalMove, Position
from puzzleswiss.genres.go.puzzle import PASS, GoPuzzle
from puzzleswiss.genres.go.replies import reply
from puzzleswiss.genres.go.review import review_sgf
from puzzleswiss.genres.protocol import LEVELS, AgeGroup, Entered, Level, PuzzleError, Review
from puzzleswiss.go.conventions import Line
from puzzleswiss.go.problems import MAX_LINE_MOVES
from puzzleswiss.messages import N_, Message

#: Before a whole line of moves to return to, as Redo posts it. ``check`` tests its replies.
RETURN_TO = "="


class Go:
    key = "go"
    name = N_("Go")
    family = "other"
    rules = (
        N_("Place a stone where the lines cross, and the other side will answer."),
        N_("Stones are captured when no line leads from them to an empty point (a liberty)."),
        N_("Capture a marked stone, or play the best moves if none is marked, then press Check."),
    )
    paper_rules: tuple[str, ...] = (
        N_("Write 1 where you would play, 2 where the other side would answer, and so on."),
        rules[1],
    )
    example = (
        '{"board":"...../..X../.XOX./.XO../..X..","to_move":"B","view":"aaee",'
        '"right":["dd"],"targets":"cccd"}'
    )
    example_hint = N_("White’s stones on C2 and C3 had one liberty left, so D2 captured them.")
    default_size = generator.SIZE
    offers: Mapping[int, tuple[Level, ...]] = {generator.SIZE: LEVELS}
    presets: Mapping[AgeGroup, tuple[int, Level]] = {
        "7-9": (generator.SIZE, "easy"),
        "10-12": (generator.SIZE, "easy"),
        "13+": (generator.SIZE, "medium"),
    }

    def generate(self, size: int, level: Level, rng: Random) -> GoPuzzle:
        if level not in self.offers.get(size, ()):
            fault = N_("Go problems are made at size %(size)d only, and easy, medium or hard.")
            raise PuzzleError(fault, size=generator.SIZE)
        return GoPuzzle(generator.generate(rng.choice(generator.THEMES[level]), rng))

    def head_start(self, puzzle: GoPuzzle, rng: Random) -> GoPuzzle:
        """A generated problem, played up to the move that captures."""
        *moves, last = rng.choice(puzzle.task.right_lines)
        board = reduce(Position.play, moves, puzzle.task.start).board
        return GoPuzzle(replace(puzzle.task, board=board, right_lines=((last,),)))

    def dump(self, puzzle: GoPuzzle) -> str:
        return storage.dump(puzzle)

    def parse(self, text: str) -> GoPuzzle:
        return storage.parse(text)

    def size(self, puzzle: GoPuzzle) -> int:
        return max(puzzle.size)

    def copy_for(self, puzzle: GoPuzzle, number: int) -> GoPuzzle:
        copies = puzzle.copies()
        return copies[number % len(copies)]

    def rules_for(self, puzzle: GoPuzzle) -> tuple[Message | str, ...]:
        return self.rules

    def board(self, puzzle: GoPuzzle, entries: str = "") -> Board:
        return draw(puzzle, entries)

    def enter(self, puzzle: GoPuzzle, entries: str, form: Mapping[str, str]) -> Entered:
        line, positions = puzzle.replay(entries)
        unchanged = puzzle.labels(line)
        move = form.get("move", "").strip()
        if not move:
            return Entered(unchanged)
        if move.startswith(RETURN_TO):
            line = puzzle.replay(move.removeprefix(RETURN_TO)).line
        line = line[: len(line) // 2 * 2]  # A solution may end without a reply.
        if move.startswith(RETURN_TO):
            return Entered(puzzle.labels(line))
        if move == UNDO:
            return Entered(puzzle.labels(line[:-2]))
        point = puzzle.task_point(move)
        if point is None and move != PASS:
            return Entered(unchanged, Message(N_("That point is not on the board.")))
        if len(line) >= MAX_LINE_MOVES:
            return Entered(unchanged, Message(N_("That is too many moves. Press Undo or Clear.")))
        try:
            position = positions[len(line)].play(point)
        except IllegalMove as illegal:
            return Entered(unchanged, illegal.explained(puzzle.label(point)))
        line = (*line, point)
        return Entered(puzzle.labels((*line, reply(puzzle.task, line, position))))

    def check(self, puzzle: GoPuzzle, entries: str) -> bool:
        """Moves played after a win do not spoil it, since nothing tells the player to stop."""
        task = puzzle.task
        line, positions = puzzle.replay(entries)
        if puzzle.labels(line) != entries:
            return False
        right_lines = set(task.right_lines)
        for length in range(1, len(line) + 1):
            played: Line = line[:length]
            if length % 2 == 0 and played[-1] != reply(task, played[:-1], positions[length - 1]):
                return False
            if played in right_lines or task.has_lost_a_target(positions[length].board):
                return True
        return False

    def solution(self, puzzle: GoPuzzle) -> str:
        # The first right line is the one that the replies follow.
        return puzzle.labels(puzzle.task.right_lines[0])

    def review(self, puzzle: GoPuzzle, entries: str, translate: Callable[[str], str]) -> Review:
        return Review(entries, self.solution(puzzle), sgf=review_sgf(puzzle, entries, translate))
