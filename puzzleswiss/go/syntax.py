"""The brackets and values of SGF. Nothing here knows about Go."""

import re
from dataclasses import dataclass, field

from puzzleswiss.go.errors import SgfError, error_at
from puzzleswiss.messages import N_, Nn_

MAX_BYTES = 8_000_000
MAX_NODES = 250_000
MAX_NESTING = 20_000
MAX_VALUES = 1_000_000

_GAP = r"[\0- \x85\xa0\u2000-\u200b\u2028\u2029\u3000\ufeff]*+"
# A group under "*+" is atomic, or Python before 3.11.5 keeps part of a repeat that failed.
_INSIDE = r"[^\]\\]*+(?>\\.[^\]\\]*+)*+"
_NAME = r"[A-Za-z][A-Za-z0-9]*+"
_PROPERTY = rf"{_GAP}{_NAME}(?>{_GAP}\[{_INSIDE}\])++"
# The groups are a node, "(", ")", and a node whose ";" was left out.
_OPEN, _CLOSE = 2, 3
_TOKEN = re.compile(rf"{_GAP}(?:;{_GAP}((?>{_PROPERTY})*+)|(\()|(\))|((?>{_PROPERTY})++))", re.S)
_VALUE = re.compile(rf"({_NAME})?{_GAP}\[({_INSIDE})\]", re.S)
_GAME_START = re.compile(rf"\({_GAP}(?:;{_GAP}(?:[;()]|\Z|{_NAME}{_GAP}\[)|[A-Z]\w*+{_GAP}\[)")
_STRAY_MOVE = re.compile(r";\s*+[BW]\s*+\[")
_SPACE = re.compile(_GAP)
_UNCLOSED_VALUE = re.compile(rf"(?:{_NAME}{_GAP})?\[{_INSIDE}\\?\Z", re.S)
# A value of these properties is text, and real sites leave a "]" in it unescaped.
_TEXT_NAME = "(?<![A-Za-z])(?:C|N|AN|AP|[BW][RT]|CP|DT|EV|G[CN]|O[NT]|P[BCW]|R[EOU]|SO|US|LB)"
_SGF_GOES_ON = (
    r"\s*+\[[^\]\[]*+\]\s*+(?:[\[;()]|[A-Z]++\[)|[\s;()]*+(?:[A-Z]++\s*+\[|[A-Z][A-Za-z]*+\[|\Z)"
    r"|[\s;]*+\)[^\]]*+\Z"
)
_LOOSE_TEXT = re.compile(
    rf"({_TEXT_NAME}\[{_INSIDE}\](?>(?!{_SGF_GOES_ON}){_INSIDE}\])++)|\[{_INSIDE}\]?", re.S
)
_ESCAPE = re.compile(r"\\(?:\n|(.))", re.S)
_LINE_END = re.compile(r"\r\n|\n\r|\r")
_TWO_PARTS = re.compile(r"((?>[^:\\]|\\.)*+):(.*)", re.S)


@dataclass(slots=True, eq=False, repr=False)
class RawTree:
    """One pair of round brackets: the text of its nodes, then its sub-trees."""

    parent: "RawTree | None"
    texts: list[str] = field(default_factory=list)
    offsets: list[int] = field(default_factory=list)
    children: "list[RawTree]" = field(default_factory=list)

    @property
    def nodes(self) -> list[list[tuple[str, str]]]:
        """Each node as (name, value) pairs, one for each value, with escapes left in."""
        return [pairs(text) for text in self.texts]


def parse_trees(text: str) -> list[RawTree]:
    """One tree for each game. Text before, between and after the games is skipped."""
    try:
        return _parse_trees(text)
    except SgfError:
        mended = _LOOSE_TEXT.sub(_escape_brackets, text)
        if mended == text:
            raise
        return _parse_trees(mended)


def _escape_brackets(value: re.Match[str]) -> str:
    """Text that would swallow a move is some other fault, and is left to be reported."""
    if value[1] is None or _STRAY_MOVE.search(value[0]):
        return value[0]
    return re.sub(r"(\\.)|\]", lambda found: found[1] or "\\]", value[0][:-1], flags=re.S) + "]"


def _parse_trees(text: str) -> list[RawTree]:
    if text.count("[") > MAX_VALUES:
        raise error_at(
            text,
            0,
            Nn_("The file has more than %(num)d value.", "The file has more than %(num)d values."),
            num=MAX_VALUES,
        )
    trees: list[RawTree] = []
    end = node_count = 0
    while True:
        start = _GAME_START.search(text, end)
        stray = _STRAY_MOVE.search(text, end, start.start() if start else len(text))
        if stray:
            fault = N_("This move is outside any game. Check the round brackets before it.")
            raise error_at(text, stray.start(), fault)
        if not start:
            break
        tree, end, node_count = _parse_game(text, start.start() + 1, node_count)
        trees.append(tree)
    if not trees:
        raise error_at(text, 0, N_("There is no game here. An SGF game starts with “(;”."))
    return trees


def _parse_game(text: str, at: int, node_count: int) -> tuple[RawTree, int, int]:
    tree = RawTree(None)
    depth = 1
    match_token = _TOKEN.match
    while token := match_token(text, at):
        kind = token.lastindex or 0
        if kind == _CLOSE:
            if tree.parent is None:
                return tree, token.end(), node_count
            tree = tree.parent
            depth -= 1
            node_count += not tree.children[-1].texts  # Empty brackets cost memory too.
        elif kind == _OPEN:
            depth += 1
            if depth > MAX_NESTING:
                fault = Nn_(
                    "Variations are nested more than %(num)d deep.",
                    "Variations are nested more than %(num)d deep.",
                )
                raise error_at(text, token.start(kind), fault, num=MAX_NESTING)
            tree.children.append(RawTree(tree))
            tree = tree.children[-1]
        elif tree.children:
            fault = N_("A node follows a closed variation. It needs round brackets of its own.")
            raise error_at(text, _after_space(text, at), fault)
        else:
            node_count += 1
            tree.texts.append(token[kind])
            tree.offsets.append(token.start(kind))
        if node_count > MAX_NODES:
            raise error_at(
                text,
                at,
                Nn_(
                    "The file has more than %(num)d node.", "The file has more than %(num)d nodes."
                ),
                num=MAX_NODES,
            )
        at = token.end()

    at = _after_space(text, at)
    if at == len(text):
        fault = N_("The file ends before the game’s closing “)”. It may have been cut short.")
        raise error_at(text, at, fault)
    if _UNCLOSED_VALUE.match(text, at):
        raise error_at(text, at, N_("This value has no closing “]”."))
    fault = N_("“%(text)s” is not a property such as B[pd]. Inside a text, write ] as \\].")
    raise error_at(text, at, fault, text=text[at : at + 12].splitlines()[0])


def _after_space(text: str, at: int) -> int:
    space = _SPACE.match(text, at)
    return space.end() if space else at


def pairs(node_text: str) -> list[tuple[str, str]]:
    found = []
    name = ""
    for written, value in _VALUE.findall(node_text):
        if written.isupper():
            name = written
        elif written:  # Before FF[4], "SiZe" meant SZ.
            name = "".join(filter(str.isupper, written)) or written.upper()
        found.append((name, value))
    return found


def properties(node_text: str) -> dict[str, list[str]]:
    """A node's values by name. A repeated property's values are joined."""
    found: dict[str, list[str]] = {}
    for name, value in pairs(node_text):
        found.setdefault(name, []).append(value)
    return found


def unescape(value: str, *, keep_lines: bool = False) -> str:
    text = _ESCAPE.sub(r"\1", _LINE_END.sub("\n", value))
    return re.sub(r"[\t\v\f]" if keep_lines else r"[\t\v\f\n]", " ", text)


def escape(text: str) -> str:
    return text.replace("\\", "\\\\").replace("]", "\\]")


def split_value(value: str) -> tuple[str, str]:
    """The two sides of the first unescaped colon, still escaped."""
    match = _TWO_PARTS.match(value)
    return (match[1], match[2]) if match else (value, "")
