import pytest

from puzzleswiss.genres.answers import is_accepted

SAME = {
    "0.75": ["0,75", "3/4", " 6 / 8 ", ".750", "¾", "٠٫٧٥", "٣/٤", "०.७५", "０．７５", "+0.75"],
    "1 1/2": ["1.5", "3/2", "1½", "1 ½", "1,500"],
    "-2 1/4": ["−2.25", "– 2,25", "-9/4"],
    "1,000": ["1000", "1 000", "1.000", "1'000", "١٬٠٠٠", "1\u202f000", "1,000.00", "1000."],
    "1.125": ["1,125", "9/8"],
    "1234567.5": ["1,234,567.5", "1.234.567,5", "12,34,567.5"],
    "0.5 kg": ["1/2KG"],
    "New York": ["newyork", " NEW  YORK. ", "\u200fnew york"],
    "Straße": ["STRASSE"],
    "it’s": ["It's"],
    "x^2": ["x²"],
    "A4": ["a ٤"],
    "1/0": ["1 / 0"],
}
DIFFERENT = {
    "0.75": ["-0.75", "75", "0.7500001", "4/3", "", "0.75 kg", "3/0"],
    "11/2": ["1 1/2", "1½"],
    "1,000": ["1", "1,00"],
    "3.142": ["3142"],
    "0.125": ["125"],
    "125": ["0,125"],
    "22": ["2²"],
    "1/3": ["0.3333333333333333"],
    "año": ["ano"],
    "1": ["1e0", "1e999999999", "9" * 1_000_000, "nan", "1_"],
}


@pytest.mark.parametrize("accepted", SAME)
def test_forgiven(accepted):
    assert [typed for typed in SAME[accepted] if not is_accepted(typed, accepted, ",")] == []


@pytest.mark.parametrize("accepted", DIFFERENT)
def test_not_forgiven(accepted):
    assert [typed for typed in DIFFERENT[accepted] if is_accepted(typed, accepted, ",")] == []


@pytest.mark.parametrize(
    ("thousands", "accepted", "value"),
    [(".", "1.500", "1500"), (".", "1,500", "1.5"), (" ", "1.500", "1.5"), (" ", "1,500", "1.5")],
)
def test_the_teachers_language_decides_what_their_own_mark_means(thousands, accepted, value):
    assert [typed for typed in ("1500", "1.5") if is_accepted(typed, accepted, thousands)] == [
        value
    ]
