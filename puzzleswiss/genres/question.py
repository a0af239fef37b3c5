"""A teacher's own question behind the genre protocol. It has one slot, for the whole answer."""

import json
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from random import Random

from puzzleswiss.genres.answers import MAX_ANSWER_LENGTH, is_accepted
from puzzleswiss.genres.board import BLANK, Board
from puzzleswiss.genres.protocol import AgeGroup, Entered, Level, PuzzleError, Review
from puzzleswiss.messages import N_, Message

SLOT = "c0"


@dataclass(frozen=True)
class Question:
    text: str = ""
    answers: tuple[str, ...] = ()
    explanation: str = ""
    #: A data: URL. So the picture has no address to guess, and goes wherever the text goes.
    picture: str = ""
    description: str = ""
    #: The mark that groups thousands in its author's language.
    thousands: str = ","


class OwnQuestion:
    key = "question"
    name = N_("Question")
    family = "other"
    rules = (
        N_("Read your teacher’s question."),
        N_("Type your answer, then press Check."),
        N_("Capital letters and spaces do not matter."),
    )
    paper_rules: tuple[str, ...] = ()
    example = example_hint = ""
    default_size = 1
    offers: Mapping[int, tuple[Level, ...]] = {}
    presets: Mapping[AgeGroup, tuple[int, Level]] = {}

    def generate(self, size: int, level: Level, rng: Random) -> Question:
        raise TypeError("Only a teacher writes questions.")

    def dump(self, puzzle: Question) -> str:
        return json.dumps(asdict(puzzle), ensure_ascii=False)

    def parse(self, text: str) -> Question:
        try:
            stored = json.loads(text)
            return Question(**stored | {"answers": tuple(stored["answers"])})
        except (ValueError, TypeError, KeyError) as error:
            raise PuzzleError(N_("This is not a question.")) from error

    def size(self, puzzle: Question) -> int:
        return 1

    def copy_for(self, puzzle: Question, number: int) -> Question:
        return puzzle

    def rules_for(self, puzzle: Question) -> tuple[Message | str, ...]:
        return self.rules

    def board(self, puzzle: Question, entries: str = "") -> Board:
        raise TypeError("A question is drawn by its template.")

    def enter(self, puzzle: Question, entries: str, form: Mapping[str, str]) -> Entered:
        """Kept as typed, since the page shows what was saved while the pupil types on."""
        typed = form.get(SLOT, entries)[:MAX_ANSWER_LENGTH]
        typed = "".join(char for char in typed if char >= " ")
        return Entered("" if typed == BLANK else typed)

    def check(self, puzzle: Question, entries: str) -> bool:
        return any(is_accepted(entries, each, puzzle.thousands) for each in puzzle.answers)

    def solution(self, puzzle: Question) -> str:
        return puzzle.answers[0]

    def review(self, puzzle: Question, entries: str, translate: Callable[[str], str]) -> Review:
        return Review(entries, self.solution(puzzle))


QUESTION = OwnQuestion()
