"""Numbers as people type them: in any script's digits, with a decimal point or comma."""

from puzzleswiss.messages import N_
from puzzleswiss.services.errors import FieldError


def typed_number(text: str, field: str, least: float, most: float, *, whole: bool = False) -> float:
    try:
        number = float(text[:30].replace(",", ".").replace("٫", "."))
    except ValueError:
        number = float("nan")
    if least <= number <= most and (number.is_integer() or not whole):
        return number
    template = (
        N_("Type a whole number from %(least)s to %(most)s.")
        if whole
        else N_("Type a number from %(least)s to %(most)s.")
    )
    raise FieldError(field, template, least=f"{least:g}", most=f"{most:g}")
