"""The names that programs may rely on. A release may add to these lists, but never take away."""

import re
from importlib import import_module
from pathlib import Path

import pytest

DOCS = Path(__file__).parent.parent / "docs"
PROMISED = {
    "rules": "Pairing automatic_rounds pair_closest standings_from_record",
    "genres": "AGE_GROUPS GENRES LEVELS AgeGroup Entered Genre Level PuzzleError",
    "genres.formats": "Budget Found Refused read_puzzles verify",
    "go": """Area Board Collection Edit Game Mark Move Node Point Problem SgfError
        find_problems parse problem_after read""",
    "fide": """DEFAULT_TIEBREAKS Card Colour Entry Float Forbidden MissingResultError
        NoLegalPairingError Outcome PairedTwiceError Player Points Result Standing Strength
        Tiebreak Tournament TournamentError TrfError differences explain read_trf standings
        too_many_rounds write_trf""",
    "rosters": """MAX_BYTES Layout Pupil Roster RosterError Table apply_layout guess_layout
        read_roster read_table tell_apart""",
}
PAGES = {
    "rules": ["rules", "pairing"],
    "genres": ["puzzles"],
    "genres.formats": ["puzzles"],
    "go": ["go"],
    "fide": ["fide"],
    "rosters": ["rosters"],
}


@pytest.mark.parametrize("library", PROMISED)
def test_a_library_offers_just_the_promised_names(library):
    module = import_module(f"puzzleswiss.{library}")
    assert set(module.__all__) == set(PROMISED[library].split())
    assert [name for name in module.__all__ if not hasattr(module, name)] == []


@pytest.mark.parametrize("library", PAGES)
def test_the_manual_has_every_promised_name(library):
    text = "".join((DOCS / f"{page}.md").read_text("utf-8") for page in PAGES[library])
    code = " ".join(re.findall(r"```.*?```|`[^`]+`", text, re.DOTALL))
    assert set(PROMISED[library].split()) - set(re.findall(r"\w+", code)) == set()
