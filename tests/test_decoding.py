import pytest

from puzzleswiss.decoding import ENCODINGS, decode
from puzzleswiss.messages import UserError


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Nachname;Vorname\nLefèvre;Zoé\nMüller;Jürgen\nNúñez;José\x1a", "cp1252"),
        ("Dvořák;Jiří\nČerná;Eliška", "cp1250"),
        ("محمد حسن\nليلى خالد", "cp1256"),
        ("王芳\n李伟\n张欣怡", "gbk"),
        ("Name\n" + "Al Day\n" * 40_000 + "Олена Коваль\nІван Бойко", "cp1251"),
    ],
    ids=lambda value: value[:8],
)
def test_a_few_letters_tell_the_code_page(text, encoding):
    assert decode(text.encode(encoding)).text == text


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_each_encoding_on_offer_can_be_named(encoding):
    assert decode("Al Day".encode(encoding), encoding).text == "Al Day"


@pytest.mark.parametrize("name", ["rot13", "unicode_escape", "utf-7", "nonsense", "\0"])
def test_other_names_are_refused(name):
    with pytest.raises(UserError, match="not a known"):
        decode(b"Al Day", name)
