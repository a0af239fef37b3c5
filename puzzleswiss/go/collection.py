"""Reading a file into a collection of games."""

import logging
import re
import sys
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any

from puzzleswiss.go import plain, syntax, writer
from puzzleswiss.go.builder import Builder, log
from puzzleswiss.go.encoding import decode
from puzzleswiss.go.errors import SgfError
from puzzleswiss.go.syntax import MAX_BYTES, RawTree
from puzzleswiss.go.tree import Game, Node, unknown_id
from puzzleswiss.messages import N_


class Collection:
    """The games of one file. ``encoding`` is None if it was given as text."""

    def __init__(self, text: str, encoding: str | None) -> None:
        self._text = text
        self.encoding = encoding
        self.games = Builder(text).games()
        log.info("read %d games from %d characters (%s)", len(self), len(text), encoding or "text")
        if log.isEnabledFor(logging.DEBUG):
            nodes = [node for game in self for node in game.root.walk()]
            texts = sum(sys.getsizeof(node.text) for node in nodes)
            links = sum(sys.getsizeof(node) + sys.getsizeof(node.kids) for node in nodes)
            log.debug("%d nodes: %d bytes of parsed text, %d of tree", len(nodes), texts, links)

    def __iter__(self) -> Iterator[Game]:
        return iter(self.games)

    def __len__(self) -> int:
        return len(self.games)

    def __getitem__(self, index: int) -> Game:
        return self.games[index]

    def find(self, wanted: str) -> Game | Node:
        """The game or node with an id such as ``game #1``, ``1-root``, ``2-5`` or ``3.2-5``."""
        if match := re.fullmatch(r"game ?#([0-9]{1,9})", wanted.strip()):
            return self._game(int(match[1]), wanted)
        match = re.match(r"([0-9]{1,9})\.", wanted.strip())
        return self._game(int(match[1]) if match else 1, wanted).node(wanted)

    def node(self, wanted: str) -> Node:
        """As ``find``, but a game's id stands for the end of its main line."""
        found = self.find(wanted)
        return found if isinstance(found, Node) else found.main_line()[-1]

    def node_list(self) -> dict[str, list[list[str | None]]]:
        return {game.id: game.node_list() for game in self}

    def as_data(self, wanted: str | None = None) -> Any:
        """Lists and dicts: every game, or the one game or node with the given id."""
        if wanted is None:
            return [plain.game_data(game) for game in self]
        found = self.find(wanted)
        return plain.tree_data(found) if isinstance(found, Node) else plain.game_data(found)

    def as_text(self, wanted: str) -> str:
        return self.node(wanted).as_text()

    def as_sgf(self) -> str:
        """SGF that reads back as the same games. Save it as UTF-8."""
        return "".join(map(writer.game_sgf, self))

    def parse_tree(self) -> list[RawTree]:
        """The brackets as written, one tree for each game."""
        return syntax.parse_trees(self._text)

    def _game(self, number: int, wanted: str) -> Game:
        if not 1 <= number <= len(self.games):
            raise unknown_id(wanted)
        return self.games[number - 1]


def parse(source: bytes | str, *, encoding: str | None = None) -> Collection:
    """Read SGF bytes or text. ``encoding`` overrides detection. Raises only SgfError."""
    if len(source) > MAX_BYTES:
        raise SgfError(N_("The file is larger than %(limit)d MB."), limit=MAX_BYTES // 1_000_000)
    if isinstance(source, str):
        return Collection(source, None)
    return Collection(*decode(bytes(source), encoding))


def read(path: str | PathLike[str], *, encoding: str | None = None) -> Collection:
    """Read an SGF file. Raises SgfError, or OSError if it cannot be opened."""
    with Path(path).open("rb") as file:
        return parse(file.read(MAX_BYTES + 1), encoding=encoding)
