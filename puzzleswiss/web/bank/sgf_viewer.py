"""One step of a Go game or problem, for the ``viewer`` macro."""

from dataclasses import dataclass
from itertools import islice

from flask import request
from flask_babel import gettext as _
from markupsafe import Markup

from puzzleswiss import go

JUMP = 10
MAX_VARIATIONS_SHOWN = 400


@dataclass(frozen=True)
class Step:
    node: go.Node
    svg: Markup
    #: What was played here, as a sentence.
    news: str
    #: The id of the node that each button leads to: first, jump_back, back, next, jump, last.
    ways: dict[str, str]
    #: The ids and names of the next nodes, where there is a choice.
    variations: list[tuple[str, str]]


def asked_step(games: go.Collection, first: go.Node | None = None) -> Step:
    """The step that this request's ``node`` names; or else ``first``, a hotspot or the root."""
    try:
        node = games.node(request.args.get("node", ""))
    except go.SgfError:
        hotspots = (each for each in games[0].root.walk() if "HO" in each.properties)
        node = first or next(hotspots, games[0].root)
    before = list(islice(node.ancestry(), JUMP + 1))
    after = [node]
    while after[-1].kids:
        after.append(after[-1].kids[0])
    ways = {
        "first": node.game.root,
        "jump_back": before[-1],
        "back": node.parent or node,
        "next": after[:2][-1],
        "jump": after[: JUMP + 1][-1],
        "last": after[-1],
    }
    kids = node.kids[:MAX_VARIATIONS_SHOWN] if len(node.kids) > 1 else []
    return Step(
        node,
        Markup(node.as_svg(title=_("Go board"))),
        " ".join(_news(node, move) for move in node.moves[:JUMP]),
        {name: target.id for name, target in ways.items()},
        [(kid.id, _name(kid) or str(number)) for number, kid in enumerate(kids, 1)],
    )


def _label(node: go.Node, move: go.Move) -> str | None:
    return move.point.label(node.game.size[1]) if move.point else None


def _name(node: go.Node) -> str:
    if node.moves:
        return _label(node, node.moves[0]) or str(_("Pass"))
    return node.properties.get("N", [""])[0][:30]


def _news(node: go.Node, move: go.Move) -> str:
    point = _label(node, move)
    if move.colour == "B":
        return str(_("Black played %(point)s.", point=point) if point else _("Black passed."))
    return str(_("White played %(point)s.", point=point) if point else _("White passed."))
