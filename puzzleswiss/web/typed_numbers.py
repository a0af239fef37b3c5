"""Numbers as people type them: in any script's digits, with a decimal point or comma."""

import re

from puzzleswiss.messages import N_
from puzzleswiss.services.errors import FieldError
from puzzleswiss.services.typed_text import plain_digits

DECIMAL_MARK = re.compile("[,٫،]")
THOUSANDS = re.compile(r"[1-9]\d{0,2}[. '’٬]\d{3}")


def typed_number(text: str, field: str, least: float, most: float, *, whole: bool = False) -> float:
    text = DECIMAL_MARK.sub(".", plain_digits(text[:30]))
    if whole and THOUSANDS.fullmatch(text):
        text = re.sub(r"\D", "", text)
    try:
        number = float(text)
    except ValueError:
        number = float("nan")
    if least <= number <= most and (number.is_integer() or not whole):
        return number
    template = (
        N_("Type a whole number from %(least)s to %(most)s.")
        if whole
        else N_("Type a number from %(least)s to %(most)s.")
    )
    raise FieldError(field, template, least=least, most=most)
