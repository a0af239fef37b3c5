"""The tree as plain lists and dicts."""

from typing import Any

from puzzleswiss.go.tree import Game, Node


def game_data(game: Game) -> dict[str, Any]:
    return {
        "id": game.id,
        "variations": game.variations,
        "game_properties": dict(game.properties),
        "kids": [tree_data(game.root)],
    }


def tree_data(top: Node) -> dict[str, Any]:
    """A node with all below it in ``kids``."""
    made: dict[Node, dict[str, Any]] = {}
    for node in top.walk():
        made[node] = node_data(node) | {"kids": []}
        if node is not top and node.parent:
            made[node.parent]["kids"].append(made[node])
    return made[top]


def node_data(node: Node) -> dict[str, Any]:
    """One node. It names its parent and kids by id, so that the data has no cycles."""
    optional = {
        "moves": [
            list(move) if move.point else [move.colour, "PASS", "PASS", move.sgf]
            for move in node.moves
        ],
        "edits": [list(edit) for edit in node.edits],
        "marks": [list(mark if mark.kind == "LB" else mark[:4]) for mark in node.marks],
        "comments": node.comments,
        "other": node.other,
    }
    return {
        "id": node.id,
        "parent": (node.parent or node.game).id,
        "kids": [kid.id for kid in node.kids],
        "variation": node.variation,
        "move_no": node.move_no,
        "board": [list(row) for row in node.board],
        "captures": node.captures,
        **{name: value for name, value in optional.items() if value},
    }
