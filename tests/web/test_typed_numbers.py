import pytest

from puzzleswiss.services.codes import read_code
from puzzleswiss.web.typed_numbers import typed_number


@pytest.mark.parametrize(
    "typed", ["1000", "1,000", "1.000", "1 000", "١٬٠٠٠", "１０００", "1000.0"]
)
def test_a_whole_number_may_have_its_thousands_marked(typed):
    assert typed_number(typed, "days", 1, 3650, whole=True) == 1000


@pytest.mark.parametrize("typed", ["1.5", "1,500", "١٫٥", "١،٥", "\u200f۱٫۵", "１．５"])
def test_any_decimal_mark_will_do(typed):
    assert typed_number(typed, "minutes", 0, 60) == 1.5


def test_a_code_may_be_typed_with_cyrillic_lookalikes():
    assert read_code("снк мр٣") == "CHKMP3"
