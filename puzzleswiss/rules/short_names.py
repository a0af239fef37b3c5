"""Names that strangers may see: a given name, and as little of the family name as will do."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import takewhile

from puzzleswiss.rules import family_names

#: Shown for a removed or erased player. It is stored, so it reads the same in every language.
NO_NAME = "—"
MOST_FAMILY_LETTERS = 3

_LABEL = re.compile(r"\(.*?\)|(?<=\w)@\S+|(?<=\w),? (?i:jr|sr|ii|iii|iv)\.?(?!\w)")
_GAP = re.compile(r"[\s,._/・·]+")
_RUN_TOGETHER = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z]{2})")
_PARTICLE = re.compile(
    r"(?i)v[ao]n|d[aeiou]|de[lnrs]|d[ao]s|della|l[aeo]s?|te[nr]?|zu|[ae]l|bint?|binti|ben|ibn|st|y"
    r"|بن|بنت|ابن|آل"
)
_ARTICLE = re.compile(r"^(?:(?i:[ae]l-)|[dl]['’]|ال)(?=\w)")
#: Half of a given name, as in Abd Allah.
_NEEDS_NEXT_WORD = ("عبد", "أبو", "ابو", "abd", "abu")
_SLAVIC_FAMILY = re.compile(r"\w{3}(?:енко|[ую]к|[сц]ь?к(?:ий|ая?)|[оеєё]ва?)$")
_PATRONYMIC = re.compile(r"(?:[оеє]вич|[оеії]вна)$")
_HAN = "\u3005\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_HANGUL, _HIRAGANA, _KATAKANA = "\uac00-\ud7a3", "\u3041-\u309f", "\u30a1-\u30ff"
_EAST_ASIAN = re.compile(f"[{_HAN}{_HANGUL}{_HIRAGANA}][{_HAN}{_HANGUL}{_HIRAGANA}{_KATAKANA}]+")
#: The family name at the start of a name without spaces.
_EAST_ASIAN_FAMILY = re.compile(
    f"[{_HAN}]+(?=[{_HIRAGANA}{_KATAKANA}]{{2}})|[{_HAN}]々[{_HAN}](?=.)|..(?=..)"
    "|(?:[欧歐][阳陽]|司[马馬徒]|[诸諸]葛|上官|남궁|황보|제갈|.[藤田本村川井野崎])(?=.)|."
)
#: Family names common enough to be known when they come last.
_COMMON_FAMILY = "王李张張刘劉陈陳杨楊黄黃赵趙吴吳周徐孙孫朱胡郭何林김이박최정강조장임"


class Names:
    """Hands out names that nobody has yet, numbering a name that is taken."""

    def __init__(self, taken: Iterable[str] = (), key: Callable[[str], str] = str.casefold):
        """``taken`` holds keys."""
        self._taken = set(taken)
        self._key = key
        self._last_number: dict[str, int] = {}

    def __contains__(self, name: str) -> bool:
        return self._key(name) in self._taken

    def take(self, wanted: str) -> str:
        name = wanted
        while name in self:
            stem = without_number(wanted)
            self._last_number[stem] = self._last_number.get(stem, 1) + 1
            name = f"{stem} ({self._last_number[stem]})"
        self._taken.add(self._key(name))
        return name


def without_number(name: str) -> str:
    return re.sub(r" \(\d+\)$", "", name)


def short_names(people: Sequence[tuple[str, str, str]]) -> list[str]:
    """No two alike. A person is a name, the given name if known, and any name chosen for them."""
    chosen = ["" if own and gives_away(own, name) else own for name, _, own in people]
    ladders = [
        ("", (own,)) if own else shortenings(name, given)
        for (name, _, _), given, own in zip(people, given_names(people), chosen, strict=True)
    ]
    claims = Counter(form.casefold() for _, forms in set(ladders) for form in forms)
    names = Names(map(str.casefold, filter(None, chosen)))
    firsts: dict[str, str] = {}
    shown = []
    for own, (whole, forms) in zip(chosen, ladders, strict=True):
        if own or forms == (NO_NAME,):
            shown.append(own or NO_NAME)
            continue
        free = [form for form in forms if form not in names] or forms
        best = next((form for form in free if claims[form.casefold()] == 1), free[0])
        # More letters would not tell true namesakes apart, so they get a number.
        shown.append(names.take(firsts.setdefault(whole, best)))
    return shown


def given_names(people: Sequence[tuple[str, str, str]]) -> list[str]:
    """A doubtful name follows the list, if at least two others show an order and all agree."""
    orders = [written_order(name) for name, _, _ in people]
    votes = [order for order in orders if order in ("family", "given")]
    if len(votes) < 2 or len(set(votes)) > 1:
        return [given for _, given, _ in people]
    end = -1 if votes[0] == "family" else 0
    return [
        given or (_lettered(name)[end] if order == "doubtful" else "")
        for (name, given, _), order in zip(people, orders, strict=True)
    ]


def gives_away(shown: str, name: str) -> bool:
    """Whether it holds both ends of a name that has a family name."""
    words = [word.casefold() for word in _words(name)]
    if len(whole := "".join(words)) > 1 and _EAST_ASIAN.fullmatch(whole):
        return set(whole) <= set(shown)
    ends = {word for word in words[:1] + words[-1:] if word[0].isalpha() and len(word) > 1}
    return len(ends) == 2 and ends <= {word.casefold() for word in _words(shown)}


@lru_cache(20_000)  # every join names everyone afresh
def shortenings(name: str, given_name: str) -> tuple[str, tuple[str, ...]]:
    """The name in one spelling, and its short forms, shortest first."""
    given_words, family = _halves(name, given_name)
    given = " ".join(given_words)
    whole = " ".join(given_words + family).casefold()
    if not given_words and family:  # either end may be the family name
        return whole, (" ".join(f"{_letters(word)[0].upper()}." for word in family),)
    lettered = [word for word in family if word[0].isalpha()]
    if not lettered:  # "Player 12"
        return whole, (" ".join([given, *(w for w in family if len(w) < 5)]).strip() or NO_NAME,)
    if _EAST_ASIAN.fullmatch(lettered[0] + given):
        # An initial would be the whole family name. Masking part of the given name is the custom.
        return whole, (given, f"{lettered[0][0]}*{given[1:]}")
    main = [word for word in lettered if not _PARTICLE.fullmatch(word)] or lettered[-1:]
    main = [_ARTICLE.sub("", w) for w in [word for word in main if not word.islower()] or main]
    first, *others = [_letters(word) for word in main]
    cuts = range(1, max(1, min(MOST_FAMILY_LETTERS, len(first) - 1)) + 1)
    starts = ["".join(first[:cut]).capitalize() for cut in cuts]
    if others:
        starts.insert(2, f"{starts[0]}. {others[-1][0].upper()}")
    return whole, tuple(f"{given} {start}." for start in starts)


@lru_cache(20_000)
def written_order(name: str) -> family_names.Order:
    """What the way of writing shows, or else the names themselves."""
    words = _lettered(name)
    if len(words) < 2:
        return ""
    if _marked_halves(name, "") or _marked_family(words):
        return "family"
    if _is_in_capitals(words[-1:]) and not words[0].isupper():
        return "given"
    return family_names.order(words)


def other_given(name: str, given_name: str) -> str:
    """The given name if the name is read from its other end. Empty if it has only one."""
    if len(words := _lettered(name)) < 2:
        return ""
    return words[-1] if _halves(name, given_name)[0][:1] == words[:1] else words[0]


def is_an_end(word: str, name: str) -> bool:
    return word in _lettered(name)[:1] + _lettered(name)[-1:]


def _lettered(name: str) -> list[str]:
    return [word for word in _words(name) if any(map(str.isalpha, word)) and not word[0].isdigit()]


def _halves(name: str, given_name: str) -> tuple[list[str], list[str]]:
    """The words of the given name, and those of the family name. In doubt, both ends are that."""
    if marked := _marked_halves(name, given_name):
        return marked
    words = _words(name)
    if _EAST_ASIAN.fullmatch("".join(words)):
        return _east_asian(words, "".join(_words(given_name)))
    order, lettered = written_order(name), _lettered(name)
    if order == "doubtful":
        return [], [lettered[0], lettered[-1]]
    if order == "family" and (cut := _marked_family(lettered)):
        return _given_first(lettered[cut:])[0], lettered[:cut]
    if order == "family":
        return family_names.given_after_family(lettered), lettered[:1]
    return _given_first(words)


def _marked_halves(name: str, given_name: str) -> tuple[list[str], list[str]] | None:
    """Where a list, a teacher or a comma has said which is which."""
    words, given = _words(name), _words(given_name)
    for at in (0, len(words) - len(given)):
        if given and given != words and words[at : at + len(given)] == given:
            return given, words[:at] + words[at + len(given) :]
    before, _, after = _LABEL.sub("", name).partition(",")
    if _words(before) and any(map(str.isalpha, after)):
        return _given_first(_words(after))[0], _words(before)
    return None


def _given_first(words: list[str]) -> tuple[list[str], list[str]]:
    cut = 2 if len(words) > 2 and words[0].casefold() in _NEEDS_NEXT_WORD else 1
    return words[:cut], words[cut:]


def _is_in_capitals(words: list[str]) -> bool:
    """As a family name is in "LI Wei", and initials are not in "AJ Smith"."""
    letters = "".join(word for word in words if len(word) > 1 and word.removeprefix("Mc").isupper())
    return bool(re.search("...|.[AEIOU]|NG", letters))


def _marked_family(words: list[str]) -> int:
    """How many words come before the given name, to judge by capitals and endings."""
    capitals = list(takewhile(lambda w: w.removeprefix("Mc").isupper() or w.islower(), words))
    if len(capitals) < len(words) and _is_in_capitals(capitals):
        return len(capitals)
    has_patronymic = len(words) == 3 and _PATRONYMIC.search(words[2])
    return 1 if has_patronymic or _SLAVIC_FAMILY.search(words[0]) else 0


def _east_asian(words: list[str], given: str) -> tuple[list[str], list[str]]:
    if len(words) == 2:
        is_turned = len(words[0]) > len(words[1]) == 1 and words[1] in _COMMON_FAMILY
        return (words[:1], words[1:]) if is_turned else (words[1:], words[:1])
    name = "".join(words)
    if given and given != name and (name.startswith(given) or name.endswith(given)):
        return [given], [name.replace(given, "", 1)]
    if re.fullmatch(f"[{_HIRAGANA}{_KATAKANA}]{{1,4}}", name):
        return [name], []
    family = _EAST_ASIAN_FAMILY.findall(name)[0]
    return [name[len(family) :]], [family]


def _words(name: str) -> list[str]:
    words = [word for word in _GAP.split(_LABEL.sub(" ", name)) if word] or name.split()
    return _RUN_TOGETHER.split(words[0]) if len(words) == 1 else words


def _letters(word: str) -> list[str]:
    """An accent or a vowel sign belongs to its letter."""
    letters = [word[0]]
    for char in word[1:]:
        if unicodedata.category(char).startswith("M"):
            letters[-1] += char
        elif char.isalpha():
            letters.append(char)
    return letters
