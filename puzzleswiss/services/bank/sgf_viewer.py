"""One step of a Go game or problem, for the ``viewer`` macro."""

from dataclasses import dataclass
from itertools import islice

from puzzleswiss import go
from puzzleswiss.messages import N_, Message
from puzzleswiss.services.bank.go_files import GoFile

JUMP = 10
MAX_VARIATIONS_SHOWN = 400
MAX_WARNINGS_SHOWN = 10


@dataclass(frozen=True)
class Step:
    id: str
    move_no: int
    svg: str
    as_text: str
    comments: list[str]
    captures: dict[str, int]
    warnings: list[Message]
    #: What was played here.
    news: list[Message]
    #: The id of the node that each button leads to: first, jump_back, back, next, jump, last.
    ways: dict[str, str]
    #: The ids and names of the next nodes, where there is a choice.
    variations: list[tuple[str, str | Message]]


def step_in_file(file: GoFile, wanted: str, first: str, title: str) -> Step:
    games = file.games()
    return step_at(games, wanted, title, games.node(first))


def step_at(games: go.Collection, wanted: str, title: str, first: go.Node | None = None) -> Step:
    """The step with the wanted id; or else ``first``, a hotspot or the root."""
    try:
        node = games.node(wanted)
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
        node.id,
        node.move_no,
        node.as_svg(title=title),
        node.as_text(),
        node.comments,
        node.captures,
        node.game.warnings[:MAX_WARNINGS_SHOWN],
        [_news(node, move) for move in node.moves[:JUMP]],
        {name: target.id for name, target in ways.items()},
        [(kid.id, _name(kid) or str(number)) for number, kid in enumerate(kids, 1)],
    )


def _label(node: go.Node, move: go.Move) -> str | None:
    return move.point.label(node.game.size[1]) if move.point else None


def _name(node: go.Node) -> str | Message:
    if node.moves:
        return _label(node, node.moves[0]) or Message(N_("Pass"))
    return node.properties.get("N", [""])[0][:30]


def _news(node: go.Node, move: go.Move) -> Message:
    point = _label(node, move)
    if move.colour == "B":
        return Message(N_("Black played %(point)s.") if point else N_("Black passed."), point=point)
    return Message(N_("White played %(point)s.") if point else N_("White passed."), point=point)
