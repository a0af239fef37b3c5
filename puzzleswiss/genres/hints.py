"""What a page can tell a pupil about their own work, in any genre.

All but ``rule_breakers`` give the solution away, so they are not for a classic round that is open.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from puzzleswiss.genres.board.model import BLANK
from puzzleswiss.genres.go import steps as go_steps
from puzzleswiss.genres.grid import GridGenre
from puzzleswiss.genres.protocol import Genre
from puzzleswiss.genres.solver import OFF, Budget, Cells, OutOfBudget
from puzzleswiss.genres.steps import ANY_VALUE, Hint, Reasoner, Step, Walkthrough
from puzzleswiss.messages import N_, Message

#: Uses of a technique. On a huge imported grid, a hint gives the move without a reason instead.
HINT_BUDGET = 20_000

_BREAKS_A_RULE = N_("Look at the marks. Something there breaks a rule.")
_LEADS_NOWHERE = N_(
    "What you put here breaks no rule yet, but the puzzle cannot be finished with it."
)
_TRIAL = N_("No simple step is left. Trying out each choice here shows that only this one works.")


def rule_breakers(genre: Genre[Any], puzzle: Any, entries: str) -> frozenset[int]:
    """The pupil's entries that already break a rule. It never looks at the solution."""
    if not isinstance(genre, GridGenre):
        return frozenset()
    return (
        frozenset().union(*_breaches(genre, puzzle, entries)) & _own(genre, puzzle, entries).keys()
    )


def hint(genre: Genre[Any], puzzle: Any, entries: str) -> Hint | None:
    """A mistake if there is one, or else the next move. None if the work is already right."""
    if genre.check(puzzle, entries):
        return None
    if not isinstance(genre, GridGenre):
        return go_steps.hint(puzzle, entries)
    work = _Work(genre, puzzle, entries, Budget(HINT_BUDGET))
    if work.wrong:
        # One at a time, and first one that the pupil can see for themselves.
        wrong = work.wrong
        slot = min(wrong & rule_breakers(genre, puzzle, entries) or wrong)
        leader = genre.followers(puzzle).get
        slots = {other for other in wrong if leader(other, other) == leader(slot, slot)}
        mended = _with(entries, dict.fromkeys(slots, BLANK))
        return Hint((work.mistake(slots),), mended, is_mistake=True)
    # Where marking a slot as empty is optional, it is a reason on the way and not yet a move.
    marks_are_optional = genre.check(puzzle, work.solution.replace("0", BLANK))
    steps = work.advance(~OFF if marks_are_optional else ANY_VALUE)
    return Hint(tuple(steps), work.boards(steps)[-1])


def walkthrough(genre: Genre[Any], puzzle: Any, entries: str = "") -> Walkthrough:
    """The steps to the solution from what is right in the entries."""
    if not isinstance(genre, GridGenre):
        return go_steps.walkthrough(puzzle, entries)
    work = _Work(genre, puzzle, entries, Budget(10 * HINT_BUDGET))
    steps: list[Step] = []
    if not genre.check(puzzle, entries):
        while any(mask & (mask - 1) for mask in work.cells):
            steps += work.advance(ANY_VALUE)
    mistake = work.mistake(work.wrong) if work.wrong else None
    return Walkthrough(mistake, tuple(steps), work.boards(steps))


class _Work:
    """A pupil's entries, and the position that the right ones among them give."""

    def __init__(self, genre: GridGenre[Any], puzzle: Any, entries: str, budget: Budget) -> None:
        self.genre, self.puzzle, self.entries = genre, puzzle, entries
        self.solution = genre.solution(puzzle)
        own = _own(genre, puzzle, entries)
        unlike = {slot for slot, value in own.items() if str(value) != self.solution[slot]}
        begun = {slot for slot in unlike if (own[slot], int(self.solution[slot])) in genre.growths}
        self.wrong = unlike - begun
        self.right = {slot: value for slot, value in own.items() if slot not in self.wrong}
        logic = genre.logic(puzzle)
        self.reasoner = Reasoner(logic, budget)
        known = {slot: 1 << value for slot, value in self.right.items()}
        known |= {slot: known[slot] | 1 << int(self.solution[slot]) for slot in begun}
        self.cells: Cells = self.reasoner.after(logic.start, known)

    def mistake(self, slots: set[int]) -> Step:
        broken = [b for b in _breaches(self.genre, self.puzzle, self.entries) if slots & set(b)]
        text = Message(_BREAKS_A_RULE if broken else _LEADS_NOWHERE)
        rules_out = {slot: self.entries[slot] for slot in sorted(slots)}
        return Step(
            N_("Mistake"), text, slots=tuple(sorted(slots.union(*broken))), rules_out=rules_out
        )

    def advance(self, wanted: int) -> list[Step]:
        """Make the next move that puts a ``wanted`` value in a slot."""
        with suppress(OutOfBudget):
            if move := self.reasoner.next_move(self.cells, wanted):
                self.cells = move[-1][1]
                return [step for step, _ in move]
        slots = [
            slot
            for slot, mask in enumerate(self.cells)
            if mask & (mask - 1) and wanted >> int(self.solution[slot]) & 1
        ]
        slot = min(slots, key=lambda slot: self.cells[slot].bit_count())
        self.cells = self.reasoner.after(self.cells, {slot: 1 << int(self.solution[slot])})
        return [Step(N_("Trial"), Message(_TRIAL), decides={slot: self.solution[slot]})]

    def boards(self, steps: Sequence[Step]) -> tuple[str, ...]:
        right = {slot: str(value) for slot, value in self.right.items()}
        boards = [_with(BLANK * len(self.solution), right)]
        for step in steps:
            boards.append(_with(boards[-1], step.decides))
        return tuple(boards)


def _own(genre: GridGenre[Any], puzzle: Any, entries: str) -> dict[int, int]:
    fixed, symbols = genre.fixed(puzzle), genre.symbols(puzzle)
    entered = enumerate(entries[: len(genre.spots(puzzle))])
    return {
        slot: int(symbol) for slot, symbol in entered if symbol in symbols and slot not in fixed
    }


def _breaches(genre: GridGenre[Any], puzzle: Any, entries: str) -> list[Sequence[int]]:
    known = {**_own(genre, puzzle, entries), **genre.fixed(puzzle)}
    return list(genre.breaches(puzzle, [*map(known.get, range(len(genre.spots(puzzle))))]))


def _with(entries: str, changes: Mapping[int, str]) -> str:
    return "".join(changes.get(slot, symbol) for slot, symbol in enumerate(entries))
