"""Questions from a spreadsheet: a row for each, with or without headings."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from puzzleswiss.aside import aside_if
from puzzleswiss.genres.question import Question
from puzzleswiss.messages import N_, Message, UserError
from puzzleswiss.models.bank import BankItem
from puzzleswiss.rosters import RosterError, Table
from puzzleswiss.rosters.reading import read_all
from puzzleswiss.services.bank import bank, questions
from puzzleswiss.services.bank.bank_reading import ALREADY_THERE
from puzzleswiss.services.people.list_reading import is_heavy

MAX_ROWS = 1000
HEADING_ROWS = 10
HEADINGS = {
    "text": "questions?|q|text|problem|fragen?|aufgaben?|preguntas?|énoncé|(за)?питання|(ال)?سؤال",
    "answers": "answers?|a|solutions?|antwort(en)?|lösung(en)?|respuestas?|solución|réponses?"
    "|відповід[ьі]|(ال)?[إا]جاب(ة|ات)|(ال)?جواب",
    "explanation": "explanations?|erklärung|explicación|explication|пояснення|(ال)?شرح",
}
#: Words that a heading may have besides.
FILLERS = re.compile(
    r"\b(accepted|correct[ae]?s?|right|other|optional|richtige|bonne|правильна|الصحيحة)\b|[\W\d_]"
)
#: What spreadsheets make of 3/4 or 1.5: 2027-03-04, 3/4/2027, 4-Mar, 04. Mrz or Mar-04.
_MONTH = (
    "(jan|ene|f[eé][bv]|m[aä]r|mrz|a[pbv]r|ma[yi]|ju[nli]|a[ugo][goû]|sep|o[ck]t|nov|d[eéi][cz]"
    r"|січ|лют|бер|кві|тра|чер|лип|сер|вер|жов|лис|гру)\w?\.?"
)
DATE = re.compile(
    rf"(\d{{4}}-\d\d-\d\d|\d\d?([-./])\d\d?\2\d{{2,4}})( [\d:]+)?"
    rf"|\d\d?(-|\. ?){_MONTH}|{_MONTH}[- ]\d\d",
    re.IGNORECASE,
)
MAYBE_A_DATE = N_("This answer looks like a date. A spreadsheet may have made it from a fraction.")
UNREADABLE = N_(
    "No table was found. Choose an .xlsx or CSV file of up to 5 MB, or paste the cells."
)


@dataclass
class QuestionReading:
    organiser_id: int
    say: Callable[[Message], str]
    #: The mark that groups thousands in the teacher's language.
    thousands: str
    items: list[BankItem] = field(default_factory=list)
    refusals: list[list[str]] = field(default_factory=list)
    #: About a text file's letters.
    doubts: list[str] = field(default_factory=list)

    def add(self, source: bytes | str, encoding: str = "", language: str = "en") -> None:
        try:
            sheets = aside_if(is_heavy(source), read_all, source, encoding, language, True)
        except UserError as error:
            why = Message(UNREADABLE) if isinstance(error, RosterError) else error.message
            self.refusals.append(["", self.say(why)])
            return
        saved, read = bank.digests_of(self.organiser_id), {item.digest for item in self.items}
        for title, table in sheets.items():
            if table.encoding:
                self.doubts += map(self.say, table.notices)
            else:
                self.refusals += [[title, self.say(notice)] for notice in table.notices]
            for number, cells in _rows(table):
                line = self.say(Message(N_("Line %(line)d"), line=number))
                place = f"{title} · {line}" if len(sheets) > 1 else line
                if len(self.items) + len(self.refusals) >= MAX_ROWS:
                    stop = Message(N_("Reading stopped here. Put the rest in another file."))
                    self.refusals.append([place, self.say(stop)])
                    return
                try:
                    item = self._item(cells, is_workbook=bool(title))
                    if item.digest in saved:
                        raise UserError(ALREADY_THERE)
                    if item.digest in read:
                        raise UserError(N_("This repeats an earlier puzzle."))
                except UserError as error:
                    self.refusals.append([place, self.say(error.message)])
                else:
                    read.add(item.digest)
                    self.items.append(item)
        if not (self.items or self.refusals):
            self.refusals.append(["", self.say(Message(N_("This list is empty.")))])

    def _item(self, cells: dict[str, list[str]], is_workbook: bool) -> BankItem:
        answers = re.split(r"\n| \| ", "\n".join(cells["answers"]))
        if is_workbook:
            answers = [self._as_shown(each) for each in answers]
        text, explanation = "\n".join(cells["text"]), "\n".join(cells["explanation"])
        question = Question(text, tuple(answers), explanation, thousands=self.thousands)
        item = questions.item_of(question)
        if any(DATE.fullmatch(each.strip()) for each in answers):
            item.is_ticked, item.doubt = False, self.say(Message(MAYBE_A_DATE))
        return item

    def _as_shown(self, answer: str) -> str:
        """A workbook's numbers come with a decimal point, and with a float's stray last digits."""
        if not re.fullmatch(r"-?\d{1,9}\.\d*[1-9]", answer):
            return answer
        shown = f"{float(answer):.15f}" if abs(float(answer)) < 1 else f"{float(answer):.15g}"
        shown = shown.rstrip("0").rstrip(".") if "." in shown else shown
        return shown.replace(".", ",") if self.thousands == "." else shown


def _rows(table: Table) -> Iterator[tuple[int, dict[str, list[str]]]]:
    """Each row's number, and its cells by what they hold."""
    for start, row in enumerate(table.rows[:HEADING_ROWS], 1):  # noqa: B007
        roles = [_role(cell) for cell in row]
        if {"text", "answers"} <= set(roles):
            break
    else:
        start, roles = 0, _by_position(table)
    for number, row in enumerate(table.rows[start:], start + 1):
        columns = list(zip(roles, row, strict=False))
        cells = {name: [cell for role, cell in columns if role == name] for name in HEADINGS}
        if any(map(any, cells.values())) and (not start or row != table.rows[start - 1]):
            yield number, cells


def _role(heading: str) -> str:
    word = FILLERS.sub("", heading.casefold())
    return next((name for name, words in HEADINGS.items() if re.fullmatch(words, word)), "")


def _by_position(table: Table) -> list[str]:
    """Question, answer, explanation, after any columns that are empty or only number the rows."""
    has_words = (
        any(cell and not cell.rstrip(".)").isdigit() for cell in column)
        for column in zip(*table.rows, strict=True)
    )
    return [""] * next((place for place, has in enumerate(has_words) if has), 0) + list(HEADINGS)
