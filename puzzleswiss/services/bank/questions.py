"""Writing and editing a teacher's own questions."""

from collections.abc import Mapping
from dataclasses import replace
from textwrap import shorten
from typing import Any

from puzzleswiss.genres.answers import MAX_ANSWER_LENGTH, meaning
from puzzleswiss.genres.kinds import fingerprint
from puzzleswiss.genres.question import QUESTION, Question
from puzzleswiss.messages import N_
from puzzleswiss.models.bank import BankItem
from puzzleswiss.models.base import writing
from puzzleswiss.services.bank import bank
from puzzleswiss.services.bank.bank_reading import ALREADY_THERE
from puzzleswiss.services.errors import FieldError, NotFound
from puzzleswiss.services.typed_text import tidy, tidy_line

MAX_TEXT_LENGTH = 2000
MAX_DESCRIPTION_LENGTH = 500
MAX_ANSWERS = 20
TITLE_LENGTH = 50


def item_of(question: Question, item: BankItem | None = None) -> BankItem:
    """Tidy the question, and put it in this item or a new one. Raises FieldError."""
    question = _tidied(question)
    item = item or BankItem(genre=QUESTION.key, shape="", has_answer=True)
    title = shorten(question.text, TITLE_LENGTH, placeholder="…")
    item.title = question.text[:TITLE_LENGTH] if title == "…" else title
    item.text = QUESTION.dump(question)
    item.digest = fingerprint(QUESTION.key, item.text)
    return item


def question_of(item: BankItem) -> Question:
    if item.genre != QUESTION.key:
        raise NotFound
    return QUESTION.parse(item.text)


def add(organiser_id: int, question: Question, now: int) -> None:
    item = item_of(question)
    with writing():
        if not bank.save(organiser_id, bank.hold(organiser_id, [item], [], now)):
            raise FieldError("text", ALREADY_THERE)


def edit(organiser_id: int, item_id: int, changes: Mapping[str, Any]) -> tuple[str, str]:
    """Returns the stored text, before and after."""
    with writing():
        item = bank.owned(organiser_id, item_id)
        old, others = item.text, bank.digests_of(organiser_id) - {item.digest}
        item_of(replace(question_of(item), **changes), item)
        if item.digest in others:
            raise FieldError("text", ALREADY_THERE)
        item.is_ticked, item.doubt = item.is_ticked or bool(item.doubt), ""
        return old, item.text


def _tidied(question: Question) -> Question:
    text = _paragraphs(question.text, "text")
    if not text:
        raise FieldError("text", N_("The question is missing."))
    typed = (tidy_line(each, "answers", MAX_ANSWER_LENGTH) for each in question.answers)
    answers = tuple(dict.fromkeys(each for each in typed if meaning(each, "") != (None, "")))
    if not answers:
        raise FieldError("answers", N_("The answer is missing."))
    if len(answers) > MAX_ANSWERS:
        raise FieldError(
            "answers", N_("Too many answers. The limit is %(most)d."), most=MAX_ANSWERS
        )
    description = tidy_line(question.description, "description", MAX_DESCRIPTION_LENGTH)
    if question.picture and not description:
        raise FieldError("description", N_("Describe the picture for pupils who cannot see it."))
    return replace(
        question,
        text=text,
        answers=answers,
        explanation=_paragraphs(question.explanation, "explanation"),
        description=description if question.picture else "",
    )


def _paragraphs(typed: str, field: str) -> str:
    tidy_line(typed, field, MAX_TEXT_LENGTH)
    return "\n".join(filter(None, map(tidy, typed.splitlines())))
