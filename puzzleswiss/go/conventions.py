"""The ways in which problem files mark their answers. SGF has no standard for this."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from puzzleswiss.go.board import Colour
from puzzleswiss.go.points import Point
from puzzleswiss.go.tree import Node

#: Moves in turn, the solver's first. None is a pass.
Line = tuple[Point | None, ...]

WRONG_MARKED = "wrong_marked_wv_tr"

_RIGHT = re.compile(r"(?<!COPY)(?<!NOT )RIGHT")
_CORRECT = re.compile(r"\W{0,9}(?:(?:this is )?also )?correct\b(?!\?)", re.I)
_PLUS = re.compile(r"\+")
_SEIKAI = re.compile(r"\W{0,9}正解")
_SIDE_LINE = re.compile(r"\W{0,9}[变變変]化")
_OTHER_LANGUAGES = re.compile(
    r"\W{0,9}(?:正确|正確|正答|成功|정해|정답|right\s*(?:[.!]|$)|(?:right answer|good answer"
    r"|success|solved|well done|richtig|korrekt|correct[oae]|corretto|correto|giusto|bravo"
    r"|bonne réponse|juist|dobrze|správně|oikein|rätt|helyes|doğru|правильно|верно)\b)",
    re.I,
)
_FAILURE = re.compile(
    r"\W{0,9}(?:失[败敗]|错|錯|不正解|실패|오답|wrong|incorrect|fail|falsch|[eé]chec)", re.I
)


@dataclass(eq=False, repr=False)
class Step:
    """One move of a problem, with the properties of any moveless nodes around it."""

    parent: "Step | None"
    point: Point | None
    #: 0 for the start, odd for the solver's moves.
    depth: int
    nodes: list[Node] = field(default_factory=list)
    properties: dict[str, list[str]] = field(default_factory=dict)
    kids: "list[Step]" = field(default_factory=list)
    is_off_board: bool = False

    @property
    def by_solver(self) -> bool:
        return self.depth % 2 == 1

    @property
    def is_failure(self) -> bool:
        return "WV" in self.properties or self.says(_FAILURE)

    def says(self, pattern: re.Pattern[str]) -> bool:
        texts = self.properties.get("C", []) + self.properties.get("N", [])
        return any(pattern.match(text.strip()) for text in texts)

    def path(self) -> "list[Step]":
        steps = []
        step = self
        while step.parent:
            steps.append(step)
            step = step.parent
        return steps[::-1]

    def line(self) -> Line:
        return tuple(step.point for step in self.path())

    def walk(self, kids: "Callable[[Step], list[Step]]" = lambda s: s.kids) -> "Iterator[Step]":
        stack = [self]
        while stack:
            step = stack.pop()
            yield step
            stack += kids(step)[::-1]


def marked_ends(start: Step, solver: Colour) -> tuple[str, list[Step]] | None:
    """The convention that the problem uses, and the last step of each right line."""
    steps = list(start.walk())[1:]

    def says_right(step: Step) -> bool:
        return any(_RIGHT.search(comment) for comment in step.properties.get("C", []))

    if ends := _deepest(steps, says_right):
        return "right_comment", ends
    if ends := _deepest(steps, lambda step: step.says(_CORRECT)):
        return "correct_comment", ends
    if ends := _deepest(steps, lambda step: step.says(_PLUS)):
        return "plus_comment", ends
    if heads := _deepest(steps, lambda step: step.says(_SEIKAI)):
        return "seikai", _seikai_ends(steps, heads)
    if ends := _deepest(steps, lambda step: step.says(_OTHER_LANGUAGES)):
        return "other_language_comment", ends

    solver_marks = {name for step in steps if step.by_solver for name in step.properties}
    if "TE" in solver_marks:
        return "te_bm", _leaves(start, _well_judged)
    if ends := _deepest(steps, lambda step: f"G{solver}" in step.properties):
        return "gb_gw", ends
    if any("WV" in step.properties for step in steps):
        return WRONG_MARKED, _leaves(start, _without(lambda step: "WV" in step.properties))
    if "BM" in solver_marks:
        return "te_bm", _leaves(start, _well_judged)
    # Triangles that leave no line open are just triangles.
    if any(map(_has_triangle, steps)) and (ends := _leaves(start, _without(_has_triangle))):
        return WRONG_MARKED, ends
    return None


def likeliest_end(start: Step) -> Step:
    """The end of the first line that is not called a failure, or else of the first line."""
    ends = _leaves(start, _without(lambda step: step.is_failure))
    return ends[0] if ends else next(step for step in start.walk() if not step.kids)


def _deepest(steps: list[Step], is_marked: Callable[[Step], bool]) -> list[Step]:
    """The marked steps with no mark below them. ``steps`` is in depth-first order."""
    above_a_mark: set[Step | None] = set()
    found = []
    for step in reversed(steps):
        if step in above_a_mark:
            above_a_mark.add(step.parent)
        elif is_marked(step):
            found.append(step)
            above_a_mark.add(step.parent)
    return found[::-1]


def _leaves(start: Step, kids: Callable[[Step], list[Step]]) -> list[Step]:
    return [step for step in start.walk(kids) if not step.kids]


def _without(is_wrong: Callable[[Step], bool]) -> Callable[[Step], list[Step]]:
    return lambda step: [kid for kid in step.kids if not is_wrong(kid)]


def _has_triangle(step: Step) -> bool:
    return step.point is not None and step.point.sgf in step.properties.get("TR", [])


def _well_judged(step: Step) -> list[Step]:
    if step.by_solver:  # A bad move by the opponent is a weak defence, so it goes last.
        return sorted(step.kids, key=lambda kid: "BM" in kid.properties)
    allowed = [kid for kid in step.kids if "BM" not in kid.properties]
    return [kid for kid in allowed if "TE" in kid.properties] or allowed


def _seikai_ends(steps: list[Step], heads: list[Step]) -> list[Step]:
    """正解 names a whole diagram, often at its head, so the line is played out."""

    def played_on(step: Step) -> list[Step]:
        kids = [kid for kid in step.kids if not kid.is_failure]
        return kids if step.by_solver else [kid for kid in kids if not kid.says(_SIDE_LINE)][:1]

    def ends_below(head: Step) -> list[Step]:
        return [step for step in head.walk(played_on) if not played_on(step)]

    ends = [end for head in heads for end in ends_below(head)]
    on_right_line: set[Step] = set()
    for end in ends:
        above: Step | None = end
        while above and above not in on_right_line:
            on_right_line.add(above)
            above = above.parent
    for step in steps:  # A side line is right if it is the opponent who turns off.
        if not step.by_solver and step.parent in on_right_line and step not in on_right_line:
            below = list(step.walk(played_on))
            if not step.is_failure and any(each.says(_SIDE_LINE) for each in below):
                ends += [each for each in below if not each.kids]
    return ends
