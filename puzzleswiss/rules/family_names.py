"""What the words of a name in Latin letters say about which end is the family name."""

import re
import unicodedata
from typing import Literal, NamedTuple

#: Which comes first. Empty where the words say nothing.
Order = Literal["family", "given", "doubtful", ""]


class Language(NamedTuple):
    """One that writes the family name first. All is in small letters, without accents."""

    family: str
    #: These are usual first names too, so the rest of the name has to settle it.
    either: str = ""
    #: The shape of its given names, with their words run together.
    given: str = "(?!)"


_VIETNAMESE = Language(
    "nguyen tran le pham huynh phan vo dang bui ngo dinh truong luong doan",
    "hoang vu duong ho ly lam dao do trinh",
    "((ngh?|[ctnkpg]h|tr|qu|[bcdghklmnpstvx])[aeiouy]{1,3}(n[gh]?|ch?|[mpt])?|anh?|yen){1,3}",
)
_LANGUAGES = (
    _VIETNAMESE,
    Language(  # Hungarian
        "nagy kovacs toth szabo horvath varga kiss molnar nemeth farkas balogh papp takacs juhasz "
        "lakatos meszaros olah racz fekete szilagyi torok feher kis szucs kocsis orsos pinter "
        "fodor szalai sipos magyar lukacs gulyas biro kiraly katona boros fazekas somogyi hegedus"
    ),
    Language(  # Chinese, in pinyin
        "wang zhang liu huang zhao wu zhou xu zhu hu guo he gao luo zheng xie tang deng cao zeng "
        "pan jiang du yao cui zhong liao qiu xiong qin ouyang",
        "li chen yang lin sun ma han yu wei lu jin song liang feng peng dong tian yuan cheng shen "
        "xiao cai ye su ren tan",
        "(?!.*(sen|man)$)(([zcs]h|[bpmfdtnlgkhjqxrzcsyw])[iu]?(a[io]?|ei?|ou?|i|u)(ng?)?){1,2}",
    ),
    Language(  # Korean
        "park choi choe kang jang lim hwang ahn kwon oh bae baek jeon",
        "kim lee yi jung jeong cho jo han seo song hong yoo moon young yoon shin ryu",
        "(min|j[iu]|jun|joon|jin|jae|jo?o|jung|jeong|seo|seong|seung|sung|sang|s[iou]|soo|sun|h[ao]"
        "|hee|hye|hy[ou]n?|hyeon|hoon|hun|woo|won|y[eu]|yeon|yo?un|yoon?|young|yeong|eun|d[ao]|dong"
        "|tae|chae|bin|na|mi|rin|ah|kyung|gyu){1,2}",
    ),
    Language(  # Japanese
        "sato suzuki takahashi tanaka watanabe ito yamamoto nakamura kobayashi yoshida yamada "
        "sasaki yamaguchi matsumoto inoue kimura hayashi shimizu saito yamazaki ikeda hashimoto "
        "yamashita ishikawa nakajima maeda fujita ogawa goto okada hasegawa murakami kondo ishii "
        "sakamoto endo aoki fujii nishimura fukuda miura fujiwara okamoto matsuda nakagawa ono",
        "kato abe mori",
        "(([kgnhmr]y?|[sc]h|ts|[sztdbfjyw])?[aiueo]){2,4}|ren",
    ),
)
_NAMES = {each: set(f"{each.family} {each.either}".split()) for each in _LANGUAGES}
_WEIGHTS = {name: 1 for each in _LANGUAGES for name in each.either.split()} | {
    name: 2 for each in _LANGUAGES for name in each.family.split()
}


def order(words: list[str]) -> Order:
    """Of two or more words."""
    first, last = (_WEIGHTS.get(_plain(word), 0) for word in (words[0], words[-1]))
    if _has_vietnamese_middle(words) or (len(words) > 2 and _fits(words)):
        return "family"
    if last > first:
        return "given"
    if first == last > 0:
        return "doubtful"
    return "family" if first == 2 or (first and _fits(words)) else ""


def given_after_family(words: list[str]) -> list[str]:
    if _has_vietnamese_middle(words) or _plain(words[0]) in _NAMES[_VIETNAMESE]:
        return words[-1:]
    return words[1:] if _fits(words) else words[1:2]


def _fits(words: list[str]) -> bool:
    """Whether a family name is followed by a given name of its own language."""
    family, *rest = map(_plain, words)
    return any(
        family in names and rest[-1] not in names and re.fullmatch(each.given, "".join(rest))
        for each, names in _NAMES.items()
    )


def _has_vietnamese_middle(words: list[str]) -> bool:
    return len(words) > 2 and words[1].casefold() in ("thị", "thi", "văn")


def _plain(word: str) -> str:
    letters = unicodedata.normalize("NFD", word.casefold().replace("đ", "d"))
    return "".join(filter(str.isalpha, letters))
