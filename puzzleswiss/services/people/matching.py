"""Who the names on a list are, among a teacher's pupils. What is not sure is asked."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from puzzleswiss.models.school_class import Membership, Pupil
from puzzleswiss.rules.short_names import without_number
from puzzleswiss.services.typed_text import name_key

MAX_OFFERED = 8
#: Beyond this many pairs, only the index finds near names.
MAX_COMPARED = 2500
NEAR_RATIO = 0.75
_ACCENTS_AND_APOSTROPHES = re.compile("[\u0300-\u036f'’.]")


@dataclass
class Match:
    #: None for a new pupil. Where others are ``offered``, only a proposal.
    pupil: Pupil | None = None
    offered: Sequence[Pupil] = ()
    #: Nothing is proposed, since a wrong guess would give one child another's card.
    is_open: bool = False


def loose_key(name: str) -> str:
    """Equal whatever the accents, the order of the words and the number of a namesake."""
    plain = unicodedata.normalize("NFD", name_key(without_number(name)))
    return " ".join(sorted(_ACCENTS_AND_APOSTROPHES.sub("", plain).replace("-", " ").split()))


class Index:
    """Finds a name that is the same, or differs by a slip of one letter or by one word."""

    def __init__(self, names: Sequence[tuple[str, Pupil]]) -> None:
        self._same: dict[str, list[Pupil]] = defaultdict(list)
        self._near: dict[str, list[Pupil]] = defaultdict(list)
        for key, pupil in dict.fromkeys((loose_key(name), pupil) for name, pupil in names if name):
            self._same[key].append(pupil)
            for variant in _variants(key):
                self._near[variant].append(pupil)

    def same(self, name: str) -> list[Pupil]:
        return self._same.get(loose_key(name), [])[: 2 * MAX_OFFERED]

    def near(self, name: str) -> list[Pupil]:
        key = loose_key(name)
        found = [*self.same(name), *self._near.get(key, [])[:MAX_OFFERED]]
        for variant in _variants(key):
            found += self._same.get(variant, [])[:MAX_OFFERED]
            if variant.count(" ") == key.count(" "):  # not two names that each lack a word
                found += self._near.get(variant, [])[:MAX_OFFERED]
        return list(dict.fromkeys(found))


def match(names: Sequence[str], members: Mapping[Pupil, Membership], known: Index) -> list[Match]:
    """``members`` are the class that the list updates, and ``known`` all the teacher's pupils."""
    found, spare = _by_name(names, members)
    rest = [at for at in range(len(names)) if at not in found]
    same = {at: [p for p in known.same(names[at]) if p not in members] for at in rest}
    # A club or next year's class. Otherwise a name that another class has is as likely chance.
    is_regrouping = sum(map(bool, same.values())) >= max(2, len(names) / 2)
    is_small, left = len(rest) * len(spare) <= MAX_COMPARED, set(spare)
    proposed: dict[Pupil, list[Match]] = defaultdict(list)
    for at in rest:
        name, near = names[at], known.near(names[at])
        close, related = [p for p in near if p in left], []
        if is_small:
            close += [p for p in spare if p not in close and _is_close(name, p.name)]
            related = [p for p in spare if _words(name) & _words(p.name)]
        others = [p for p in near if p not in members]
        offered = list(dict.fromkeys([*same[at], *close, *others, *related]))[:MAX_OFFERED]
        each = found[at] = Match(None, offered)
        if len(likely := [*same[at], *close]) == 1 and (close or is_regrouping):
            each.pupil = likely[0]
            proposed[each.pupil].append(each)
        else:
            each.is_open = bool(likely or (others and is_regrouping))
    for rivals in proposed.values():
        for each in rivals if len(rivals) > 1 else ():
            each.pupil, each.is_open = None, True
    return [found[at] for at in range(len(names))]


def _by_name(
    names: Sequence[str], members: Mapping[Pupil, Membership]
) -> tuple[dict[int, Match], list[Pupil]]:
    """The lines that bear a member's name, and the members whose name no line bears."""
    found: dict[int, Match] = {}
    spare = dict.fromkeys(members)

    def listed(pupil: Pupil) -> str:
        return members[pupil].listed_name or without_number(pupil.name)

    def numbered(pupil: Pupil) -> str:
        return pupil.name if pupil.name != without_number(pupil.name) else ""

    def own(pupil: Pupil) -> str:
        return pupil.name

    # Exact spellings go first, so that Zoe does not take the place of Zoé.
    steps: list[tuple[Callable[[str], str], Callable[[Pupil], str]]] = [(name_key, numbered)]
    steps += [(key, name_of) for key in (name_key, loose_key) for name_of in (listed, own)]
    for key, name_of in steps:
        pupils, lines = defaultdict(list), defaultdict(list)
        for pupil in spare:
            pupils[key(name_of(pupil))].append(pupil)
        for at, name in enumerate(names if spare else ()):
            if at not in found and key(name) in pupils:
                lines[key(name)].append(at)
        for shared, places in lines.items():
            alike = pupils[shared]
            # Equal lines cannot be swapped. With too few of them, only the teacher knows who left.
            if len(places) >= len(alike) and len({name_key(names[at]) for at in places}) == 1:
                found |= {at: Match(pupil) for at, pupil in zip(places, alike, strict=False)}
            else:
                found |= {at: Match(None, alike[: 2 * MAX_OFFERED], True) for at in places}
            for pupil in alike:
                del spare[pupil]
    return found, list(spare)


def _variants(key: str) -> Iterator[str]:
    """Without one letter, or without one of several words."""
    words = key.split()
    for at, word in enumerate(words[:6]):
        others = words[:at] + words[at + 1 :]
        if len(others) > 1:
            yield " ".join(others)
        for cut in range(len(word) if 2 < len(word) < 20 else 0):
            yield " ".join(sorted([*others, word[:cut] + word[cut + 1 :]]))


def _words(name: str) -> set[str]:
    return set(loose_key(name).split())


def _is_close(one: str, other: str) -> bool:
    if _words(one) <= _words(other) or _words(other) <= _words(one):
        return True
    return SequenceMatcher(None, name_key(one), name_key(other)).ratio() >= NEAR_RATIO
