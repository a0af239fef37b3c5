"""A player's copy and their moves, as a board whose points are buttons."""

from collections.abc import Iterator

from puzzleswiss.genres.board import Board, Choice, Clue, Slot, art
from puzzleswiss.genres.geometry import Spot
from puzzleswiss.genres.go.position import Position
from puzzleswiss.genres.go.puzzle import PASS, GoPuzzle
from puzzleswiss.go.conventions import Line
from puzzleswiss.go.points import Point
from puzzleswiss.go.svg import board_svg
from puzzleswiss.go.values import Mark
from puzzleswiss.messages import N_, Message, Nn_

UNDO = "undo"

#: A point's sign and name, by its stone and whether that is a target.
_POINTS = {
    (None, False): (".", "%(point)s"),
    ("B", False): ("X", N_("%(point)s, black stone")),
    ("B", True): ("X*", N_("%(point)s, marked black stone")),
    ("W", False): ("O", N_("%(point)s, white stone")),
    ("W", True): ("O*", N_("%(point)s, marked white stone")),
}


def draw(puzzle: GoPuzzle, entries: str) -> Board:
    line, positions = puzzle.replay(entries)
    task, view, is_black = puzzle.task, puzzle.view, puzzle.player == "B"
    board = puzzle.shown_board(positions[-1].board)
    targets = {
        puzzle.shown_point(target)
        for target in task.targets
        if all(position.board.at(target) for position in positions)
    }
    numbers = {puzzle.shown_point(point): n for n, point in enumerate(line, 1) if point}
    marks = [Mark("TR", *point, point.sgf) for point in sorted(targets)]
    marks += [Mark("LB", *p, p.sgf, str(n)) for p, n in numbers.items() if board.at(p)]

    slots, signs = [], {}
    for y, row in enumerate(view.rows):
        for x, column in enumerate(view.columns):
            point, spot = Point(column, row), Spot.of_cell(y, x)
            label = point.label(board.height)
            signs[spot], name = _POINTS[board.at(point), point in targets]
            signs[Spot.of_cell(-1, x)] = label.rstrip("0123456789")
            signs[Spot.of_cell(y, -1)] = str(board.height - row)
            slots.append(Slot(spot, [Choice(label, "")], [Message(name, point=label)]))

    aim = (
        N_("Capture a stone marked with a triangle.")
        if task.targets
        else N_("Play the best moves.")
    )
    legend = N_("X is a black stone and O is a white stone."), N_("A star stands for a triangle.")
    actions = Choice(UNDO, N_("Undo")), Choice(PASS, N_("Pass"))
    return Board(
        len(view.columns),
        len(view.rows),
        N_("Go board"),
        slots,
        [Clue(spot, sign, "", kind="plain") for spot, sign in signs.items()],
        gesture="move",
        ruling="none",
        task=[
            N_("You are Black.") if is_black else N_("You are White."),
            Message("%(aim)s", aim=task.aim) if task.aim else aim,
        ],
        badge=art.disc(9, art.INK if is_black else "#fff"),
        backdrop=board_svg(board, marks=marks, view=view),
        legend=legend if task.targets else legend[:1],
        news=list(_news(puzzle, line, positions)),
        actions=actions[:1] if task.targets else actions,
        moves=puzzle.labels(line),
        start="/".join(puzzle.shown_board(task.board).rows()),
    )


def _news(puzzle: GoPuzzle, line: Line, positions: list[Position]) -> Iterator[Message | str]:
    if len(line) < 2:
        yield N_("Choose a point. Press Check when you have finished.")
        return
    (own, answer), is_black = line[-2:], puzzle.player == "B"
    if own:  # by its colour, since a lesson or a hint may have played it
        words = N_("Black played %(point)s.") if is_black else N_("White played %(point)s.")
        yield Message(words, point=puzzle.label(own))
    else:
        yield N_("Black passed.") if is_black else N_("White passed.")
    is_won = any(puzzle.task.has_lost_a_target(position.board) for position in positions)
    if answer:
        words = (
            N_("White answered at %(point)s.") if is_black else N_("Black answered at %(point)s.")
        )
        yield Message(words, point=puzzle.label(answer))
    elif not is_won:
        yield N_("White passed.") if is_black else N_("Black passed.")
    captures = [
        before.board.play(before.to_move, point)[1] if point else 0
        for point, before in zip(line, positions, strict=False)
    ]
    if taken := sum(captures[::2]):
        yield Message(
            Nn_("You have captured %(num)d stone.", "You have captured %(num)d stones."), num=taken
        )
    if lost := sum(captures[1::2]):
        yield Message(
            Nn_("You have lost %(num)d stone.", "You have lost %(num)d stones."), num=lost
        )
    if is_won:  # it looks finished, but counts only once it is checked
        yield N_("Now press Check!")
