"""Class lists, as teachers really have them: pasted text, CSV, TSV or a workbook.

``read_roster`` does everything. A preview takes its three steps one at a time: ``read_table``,
``guess_layout`` and, once the teacher has corrected the layout, ``apply_layout``.
"""

from puzzleswiss.rosters.layout import Layout, guess_layout
from puzzleswiss.rosters.pupils import Pupil, Roster, apply_layout, tell_apart
from puzzleswiss.rosters.reading import read_roster, read_table
from puzzleswiss.rosters.table import MAX_BYTES, RosterError, Table

__all__ = [
    "MAX_BYTES",
    "Layout",
    "Pupil",
    "Roster",
    "RosterError",
    "Table",
    "apply_layout",
    "guess_layout",
    "read_roster",
    "read_table",
    "tell_apart",
]
