"""Pieces of text format that several genres share."""

import re
from collections.abc import Container, Iterable, Sequence

from puzzleswiss.genres.geometry import Spot
from puzzleswiss.genres.protocol import PuzzleError
from puzzleswiss.messages import N_, Nn_

#: Stands for puzz.link's question mark in a number list.
QUESTION_MARK = -1
NOT_ITS_ID = N_("This is not a game ID for this kind of puzzle.")
LONGEST_SHIP, MOST_SHIPS = 10, 99
#: By puzz.link's letters.
NAMED_FLEETS = {
    "c": (3, 2, 2, 1, 1, 1),
    "d": (4, 3, 3, 2, 2, 2, 1, 1, 1, 1),
    "e": (5, 4, 4, 3, 3, 3, 2, 2, 2, 2, 1, 1, 1, 1, 1),
}
#: puzz.link's character for each sum, from none up to 45.
_SUM_SIGNS = "-123456789abcdefghijABCDEFGHIJKLMNOPQRSTUVWXYZ"

#: By the spot where a sum is printed, and whether its run goes down.
RunSums = dict[tuple[Spot, bool], int]


def damaged() -> PuzzleError:
    return PuzzleError(N_("Part of this puzzle is missing or mistyped. Copy it again."))


def unsupported_variant() -> PuzzleError:
    return PuzzleError(N_("This puzzle has variant rules, which are not supported."))


def require_size(width: int, height: int, smallest: int, largest: int) -> None:
    if not smallest <= min(width, height) <= max(width, height) <= largest:
        raise PuzzleError(
            Nn_(
                "This kind of puzzle must be from %(smallest)d to %(num)d cell wide and high.",
                "This kind of puzzle must be from %(smallest)d to %(num)d cells wide and high.",
            ),
            smallest=smallest,
            num=largest,
        )


def split_id(game_id: str, params_pattern: str) -> tuple[re.Match[str], str]:
    """A Tatham game ID's parameters, matched whole against the pattern, and its description."""
    params, colon, description = game_id.strip().partition(":")
    if "#" in params:
        raise PuzzleError(N_("This is a random seed, not a puzzle. Copy the game ID instead."))
    # The length bound keeps numbers small enough to convert.
    match = re.fullmatch(params_pattern, params, re.ASCII) if len(params) <= 40 else None
    if not colon or match is None:
        raise PuzzleError(NOT_ITS_ID)
    return match, description


def read_number(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,18}", text):
        raise damaged()
    return int(text)


def read_number_grid(
    text: str, area: int, allowed: Container[int], unknown: str = ""
) -> tuple[int | None, ...]:
    """Tatham's letters for gaps and numbers for clues. A sign for an ``unknown`` one is ours."""
    numbers: list[int | None] = []
    for token in re.finditer(r"[0-9]+|[^_]", text):
        if "a" <= token[0] <= "z":
            numbers += [None] * (ord(token[0]) - ord("a") + 1)
        elif token[0] == unknown:
            numbers.append(QUESTION_MARK)
        elif (number := read_number(token[0])) in allowed:
            numbers.append(number)
        else:
            raise damaged()
        if len(numbers) > area:
            break
    if len(numbers) != area:
        raise damaged()
    return tuple(numbers)


def read_digit_grid(text: str, size: int, largest: int = 0) -> tuple[int, ...]:
    """The same for a square of givens, in which an empty cell is 0."""
    numbers = read_number_grid(text, size * size, range(1, (largest or size) + 1))
    return tuple(number or 0 for number in numbers)


def shown(number: object) -> str:
    return "?" if number == QUESTION_MARK else str(number)


def write_digit_grid(digits: Sequence[int | None]) -> str:
    text = "_".join(shown(digit or ".") for digit in digits)
    return write_gaps(re.sub(r"_?\._?", ".", text))


def write_gaps(cells: str) -> str:
    """Each run of full stops as Tatham's letter for its length."""
    return re.sub(r"\.{1,26}", lambda gap: chr(ord("a") + len(gap[0]) - 1), cells)


def read_gaps(text: str, symbols: str, area: int) -> str:
    """The reverse of ``write_gaps``. ``symbols`` are the other characters, as in a pattern."""
    if len(text) > area or not re.fullmatch(f"[a-z{symbols}]+", text):
        raise damaged()
    cells = re.sub("[a-z]", lambda gap: "." * (ord(gap[0]) - ord("a") + 1), text)
    if len(cells) != area:
        raise damaged()
    return cells


def read_small_numbers(body: str, area: int, unknown: str) -> str:
    """puzz.link's numbers from 0 to 4, a character a cell, with a full stop for an empty one."""
    cells = ""
    for symbol in body:
        if len(cells) >= area or not re.fullmatch("[0-9a-eg-z.]", symbol):
            raise damaged()
        if symbol == ".":
            cells += unknown
        elif symbol >= "g":
            cells += "." * (ord(symbol) - ord("f"))
        else:
            gaps, number = divmod(int(symbol, 16), 5)
            cells += str(number) + "." * gaps
    # A last number takes two empty cells with it, even past the end.
    if not area <= len(cells) <= area + 2:
        raise damaged()
    return cells[:area]


def read_number_list(body: str, slots: int) -> tuple[list[int | None], str]:
    """A puzz.link number list, with None for an empty slot, and the rest of the body."""
    numbers: list[int | None] = []
    at = 0
    while len(numbers) < slots:
        match = _NUMBER_TOKEN.match(body, at)
        if match is None:
            raise damaged()
        token, at = match[0], match.end()
        if token == ".":
            numbers.append(QUESTION_MARK)
        elif token >= "g":
            numbers += [None] * (ord(token) - ord("f"))
        else:
            numbers.append(int(token.lstrip("-"), 16))
    if len(numbers) > slots:
        raise damaged()
    return numbers, body[at:]


def read_numbers(body: str, slots: int, allowed: Container[int]) -> tuple[int | None, ...]:
    """A number list that is the whole body."""
    numbers, rest = read_number_list(body, slots)
    if rest or not all(n in (None, QUESTION_MARK) or n in allowed for n in numbers):
        raise damaged()
    return tuple(numbers)


def read_counts(body: str, lines: int) -> tuple[tuple[int | None, ...], str]:
    """A number list for the margins, where a question mark is no count, and the rest."""
    numbers, rest = read_number_list(body, lines)
    return tuple(None if number == QUESTION_MARK else number for number in numbers), rest


def write_number_list(numbers: Iterable[int | None]) -> str:
    signs = {None: " ", QUESTION_MARK: "."}
    text = "".join(signs.get(n) or f"{n:x}".rjust(3 * (int(n or 0) > 15), "-") for n in numbers)
    return re.sub(" {1,20}", lambda gap: chr(ord("f") + len(gap[0])), text)


def read_bits(body: str, count: int) -> tuple[str, str]:
    """puzz.link's bits, five to a character, as 0s and 1s, and the rest of the body."""
    length = (count + 4) // 5
    if not re.fullmatch(f"[0-9a-v]{{{length}}}", body[:length]):
        raise damaged()
    return "".join(f"{int(symbol, 32):05b}" for symbol in body[:length])[:count], body[length:]


def write_bits(bits: str) -> str:
    fives = (int(five.ljust(5, "0"), 2) for five in re.findall(".{1,5}", bits))
    return "".join("0123456789abcdefghijklmnopqrstuv"[five] for five in fives)


def read_fleet(text: str) -> tuple[int, ...]:
    """The end of a puzz.link URL, as the lengths of straight ships, longest first."""
    if re.fullmatch("//[a-z]", text):
        if text[2] not in NAMED_FLEETS:
            raise unsupported_variant()
        return NAMED_FLEETS[text[2]]
    if not re.fullmatch("/[0-9]+(?:/[1-9a-z]{2}[0-9a-v]+)+", text):
        raise damaged()
    _, count, *ships = text.split("/")
    if read_number(count) != len(ships):
        raise damaged()
    lengths = []
    for ship in ships:
        narrow, length = sorted(int(side, 36) for side in ship[:2])
        cells, rest = read_bits(ship[2:], narrow * length)
        if rest:
            raise damaged()
        if narrow > 1 or "0" in cells or length > LONGEST_SHIP or len(ships) > MOST_SHIPS:
            raise unsupported_variant()
        lengths.append(length)
    return tuple(sorted(lengths, reverse=True))


def write_fleet(fleet: tuple[int, ...]) -> str:
    ships = "".join(f"/{length:x}1{write_bits('1' * length)}" for length in fleet)
    names = (f"//{name}" for name, named in NAMED_FLEETS.items() if named == fleet)
    return next(names, f"/{len(fleet)}{ships}")


def read_sum_grid(body: str, width: int, height: int) -> tuple[tuple[bool, ...], RunSums]:
    """A puzz.link kakuro: which cells are white, and the sums, with 0 for none."""
    white: list[bool] = []
    signs: dict[tuple[Spot, bool], str] = {}
    while len(white) < width * height:
        if not (token := re.match(r"[k-z.]|[-0-9a-jA-Z]{2}", body)):
            raise damaged()
        text, body = token[0], body[token.end() :]
        if len(text) == 2:
            spot = Spot.of_cell(*divmod(len(white), width))
            signs[spot, True], signs[spot, False] = text[0], text[1]
        white += [True] * (ord(text) - ord("j")) if text >= "k" else [False]
    margin = _margin_sums(white, width)
    if len(white) > width * height or not re.fullmatch(f"[-0-9a-jA-Z]{{{len(margin)}}}", body):
        raise damaged()
    signs.update(zip(margin, body, strict=True))
    return tuple(white), {run: max(_SUM_SIGNS.find(sign), 0) for run, sign in signs.items()}


def write_sum_grid(white: Sequence[bool], width: int, sums: RunSums) -> str:
    body = ""
    for cell, is_white in enumerate(white):
        spot = Spot.of_cell(*divmod(cell, width))
        signs = "".join(_SUM_SIGNS[sums.get((spot, is_down), 0)] for is_down in (True, False))
        body += " " if is_white else signs.replace("--", ".")
    body = re.sub(" {1,16}", lambda gap: chr(ord("j") + len(gap[0])), body)
    return body + "".join(_SUM_SIGNS[sums[run]] for run in _margin_sums(white, width))


def _margin_sums(white: Sequence[bool], width: int) -> list[tuple[Spot, bool]]:
    """Those along the top, then those down the left."""
    top = [(Spot.of_cell(-1, x), True) for x in range(width) if white[x]]
    return top + [(Spot.of_cell(y, -1), False) for y, is_run in enumerate(white[::width]) if is_run]


def write_link(kind: str, width: int, height: int, body: str) -> str:
    """The puzz.link URL, which stands in for a game ID where Tatham has no such genre."""
    return f"https://puzz.link/p?{kind}/{width}/{height}/{body}"


def split_link(link: str, kind: str) -> tuple[int, int, str]:
    """The reverse of ``write_link``. Links as people paste them are read by ``formats``."""
    match = re.fullmatch(rf"https://puzz\.link/p\?{kind}/([0-9]{{1,4}})/([0-9]{{1,4}})/(.*)", link)
    if match is None:
        raise PuzzleError(NOT_ITS_ID)
    return int(match[1]), int(match[2]), match[3]


_NUMBER_TOKEN = re.compile(r"-[0-9a-f]{2}|\+[0-9a-f]{3}|[0-9a-z.]")
