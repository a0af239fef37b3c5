"""Choosing which rows of a long table to show."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Generic, TypeVar

from flask import request

from puzzleswiss.rules.table import Standing
from puzzleswiss.services.contests.state import ContestState
from puzzleswiss.services.typed_text import is_found

PAGE_LENGTH = 50
TOP_ROWS = 10
NEIGHBOURS = 3

T = TypeVar("T")


@dataclass(frozen=True)
class Page(Generic[T]):
    """For the ``pager`` and ``search`` macros."""

    rows: Sequence[T]
    number: int
    pages: int
    query: str


def page_of(rows: Sequence[T], name_of: Callable[[T], str]) -> Page[T]:
    """The rows that this request's ``q`` and ``page`` ask for."""
    query = request.args.get("q", "")[:100]
    if query:
        rows = [row for row in rows if is_found(query, name_of(row))]
    pages = max(1, -(-len(rows) // PAGE_LENGTH))
    number = min(pages, max(1, request.args.get("page", 1, type=int)))
    return Page(rows[(number - 1) * PAGE_LENGTH : number * PAGE_LENGTH], number, pages, query)


def rows_for(state: ContestState, player_id: int, most: int | None = None) -> list[Standing[int]]:
    """All that this pupil may see of the table."""
    if state.contest.hides_table:
        return []
    own = None if player_id in state.named_rows else state.standing_of(player_id)
    return [*islice(state.named_rows.values(), most), *([own] if own else [])]


def rows_around(state: ContestState, player_id: int) -> list[Standing[int] | None]:
    """Of a long table, only the top and the player's neighbours. None is a gap."""
    rows, own = rows_for(state, player_id, PAGE_LENGTH + 1), state.positions.get(player_id, 0)
    if len(rows) > PAGE_LENGTH:
        rows = rows[:TOP_ROWS] + [
            row
            for row in state.table[max(TOP_ROWS, own - NEIGHBOURS) : own + NEIGHBOURS + 1]
            if row.player == player_id or row.player in state.named_rows
        ]
    shown: list[Standing[int] | None] = []
    expected = 0
    for row in rows:
        shown += [None, row] if shown and state.positions[row.player] != expected else [row]
        expected = state.positions[row.player] + 1
    return shown
