"""Writing SGF."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import TypeVar

from puzzleswiss.go import syntax
from puzzleswiss.go.tree import Game, Node

T = TypeVar("T")


def tree_sgf(root: T, kids: Callable[[T], Sequence[T]], text: Callable[[T], str]) -> str:
    """Any tree as one SGF game. ``text`` gives a node's properties."""
    parts = []
    stack: list[tuple[str, T | None]] = [(")\n", None), ("(", root)]
    while stack:
        bracket, node = stack.pop()
        parts.append(bracket)
        if node is None:
            continue
        parts.append(f";{text(node)}")
        below = kids(node)
        for kid in reversed(below):
            stack += [(")", None), ("\n(", kid)] if len(below) > 1 else [("", kid)]
    return "".join(parts)


def game_sgf(game: Game) -> str:
    is_ascii = all(node.text.isascii() for node in game.root.walk())

    def text(node: Node) -> str:
        pairs = syntax.pairs(node.text)
        if not is_ascii:  # The old CA would make other programs garble the UTF-8.
            pairs = [(name, "UTF-8" if name == "CA" else value) for name, value in pairs]
            if node is game.root and "CA" not in dict(pairs):
                pairs.insert(0, ("CA", "UTF-8"))
        return "".join(
            name + "".join(f"[{value}]" for _, value in group)
            for name, group in groupby(pairs, key=lambda pair: pair[0])
        )

    return tree_sgf(game.root, lambda node: node.kids, text)
