"""Made-up names, in each language of the pages. All but English are model-translated.

No word may be one that a class could turn into an insult: nothing about size, looks, colour or
wits. Where adjectives agree with nouns, every animal is grammatically masculine.
"""

from collections.abc import Iterator
from typing import NamedTuple

#: A contest's naming is this for English nicknames, and "nickname-fr" for French ones.
NICKNAME = "nickname"


class Words(NamedTuple):
    order: str
    adjectives: list[str]
    animals: list[str]


def _words(order: str, adjectives: str, animals: str) -> Words:
    return Words(order, adjectives.split(), animals.split())


WORDS = {
    "en": _words(
        "{adjective} {animal}",
        """Bold Brave Breezy Bright Calm Cheery Cosmic Curious Daring Dashing Eager Epic Friendly
        Gentle Grand Happy Jolly Keen Kind Lively Loyal Lucky Magic Merry Mighty Nimble Noble Polar
        Sunny Swift""",
        """Alpaca Badger Bear Cheetah Comet Crane Dolphin Dragon Eagle Falcon Finch Fox Gecko
        Griffin Hare Hawk Heron Ibis Jaguar Koala Lark Leopard Lion Llama Lynx Meerkat Orca Otter
        Owl Panda Panther Penguin Phoenix Puffin Puma Raven Robin Tiger Toucan Wolf""",
    ),
    "es": _words(
        "{animal} {adjective}",
        """Ágil Alegre Amable Audaz Aventurero Cósmico Curioso Épico Estelar Feliz Fiel Gentil
        Intrépido Leal Lunar Mágico Noble Polar Sereno Solar Tenaz Valiente Veloz Viajero""",
        """Albatros Bisonte Búho Canguro Castor Cisne Colibrí Cóndor Delfín Dragón Erizo Fénix
        Guepardo Halcón Jaguar Koala León Leopardo Lince Lobo Panda Pingüino Puma Tigre
        Tucán""",
    ),
    "fr": _words(
        "{animal} {adjective}",
        """Agile Aimable Astral Audacieux Calme Cosmique Courageux Curieux Épique Fidèle Heureux
        Intrépide Joyeux Loyal Magique Noble Paisible Polaire Rapide Serein Solaire Tenace Vaillant
        Voyageur""",
        """Aigle Albatros Bison Castor Colibri Condor Cygne Dauphin Dragon Écureuil Faucon Guépard
        Hérisson Hibou Jaguar Koala Léopard Lion Loup Lynx Panda Phénix Puma Renard Tigre""",
    ),
    "de": _words(
        "{adjective} {animal}",
        """Edler Eifriger Fairer Findiger Flinker Flotter Freundlicher Froher Fröhlicher Gelassener
        Glücklicher Heiterer Kosmischer Kühner Magischer Munterer Mutiger Neugieriger Ruhiger
        Sanfter Schneller Sonniger Tapferer Treuer""",
        """Adler Bär Bison Dachs Delfin Drache Falke Fuchs Gecko Gepard Igel Jaguar Koala Kolibri
        Kranich Leopard Löwe Luchs Otter Panda Panther Phönix Pinguin Tiger Wolf""",
    ),
    "uk": _words(
        "{adjective} {animal}",
        """Бадьорий Веселий Відважний Вільний Вірний Добрий Допитливий Дружній Жвавий Завзятий
        Зоряний Казковий Космічний Могутній Полярний Привітний Прудкий Сміливий Сонячний Спокійний
        Спритний Хоробрий Чарівний Щасливий""",
        """Альбатрос Барс Беркут Бобер Борсук Ведмідь Вовк Гепард Грифон Дельфін Дракон Єнот
        Жайворонок Журавель Їжак Лебідь Лев Леопард Лис Орел Пінгвін Сокіл Тигр Фенікс Ягуар""",
    ),
    "ar": _words(
        "{animal} {adjective}",
        """أمين باسل بشوش جريء حر رحّال سريع سعيد شجاع صبور طموح فضائي
        قطبي كريم لطيف مبتسم مثابر مرح مغامر مقدام نبيل نشيط هادئ وفي""",
        """أرنب أسد باز باندا بطريق بلبل تنين جواد حصان دلفين ذئب سنجاب
        شاهين صقر ظبي عقاب عندليب غزال فهد كنغر نسر نمر نورس هدهد وشق""",
    ),
}


def naming_in(language: str) -> str:
    """The naming that gives nicknames in this language, or else in English."""
    return f"{NICKNAME}-{language}" if language in WORDS and language != "en" else NICKNAME


def uses_nicknames(naming: str) -> bool:
    return naming.partition("-")[0] == NICKNAME


def candidates(naming: str, draw: int) -> Iterator[str]:
    """They follow from the player's draw, so someone who is readmitted gets theirs back."""
    order, adjectives, animals = WORDS.get(naming.partition("-")[2], WORDS["en"])
    for number in range(draw, draw + 7 * len(animals), 7):
        row, column = divmod(number, len(animals))
        yield order.format(adjective=adjectives[row % len(adjectives)], animal=animals[column])
