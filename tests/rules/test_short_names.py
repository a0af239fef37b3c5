from random import Random

import pytest

from puzzleswiss.rules.short_names import short_names

#: A name, with its given name after a slash where a list told it, and how it is shown.
SHORTENED = """
Ada = Ada | ada lovelace = ada L. | Mo Ali (2)/Mo = Mo A. | Ana Silva (5B) = Ana S.
Anna Maria Ruiz/Anna Maria = Anna Maria R. | Little Mo/Mohammed = Little M.
María García López = María G. | Anne-Zoé Petit-Roux = Anne-Zoé P. | Sean O'Neill = Sean O.
Jan van Dam = Jan D. | Jan Van Der Berg = Jan B. | Maria de la Cruz = Maria C.
Léa d'Arcy = Léa A. | Omar al-Rashid = Omar R. | Siti binti Hassan = Siti H. | Minh Le = Minh L.
Bradshaw, Boris = Boris B. | Bradshaw,Boris = Boris B. | van Dam, Jan = Jan D.
Martin King, Jr. = Martin K. | King Jr., Martin = Martin K. | Bradshaw, Boris J = Boris B.
DUPONT Marie = Marie D. | Marie DUPONT = Marie D. | MARIE DUPONT = MARIE D.
DE LA RIVE Anne-Zoé = Anne-Zoé R. | de la RIVE Anne = Anne R. | McDONALD Amy = Amy M.
LI Wei = Wei L. | AJ Smith = AJ S. | J. Smith = J S. | Nagy Péter/Péter = Péter N.
王小明 = 小明 | 王 小明 = 小明 | 小明 王 = 小明 | 王伟 = 伟 | 欧阳娜娜 = 娜娜 | 欧阳修 = 修
王小明/小明 = 小明 | 김민준 = 민준 | 김 민준 = 민준 | 남궁민수 = 민수 | 山田太郎 = 太郎
山田 太郎 = 太郎 | 佐藤翔 = 翔 | 佐々木健 = 健 | 山田さくら = さくら | さくら = さくら
マリー・デュポン = マリー デ. | Nguyễn Văn An = An N. | An Nguyen = An N.
Тарас Шевченко = Тарас Ш. | Шевченко Тарас = Тарас Ш. | Коваль Іван Петрович = Іван К.
محمد الأحمد = محمد أ. | عبد الله بن سالم = عبد الله س. | राम सिंह = राम सिं.
ada.lovelace@school.example = ada L. | Ada_Lovelace = Ada L. | AdaLovelace = Ada L.
Nagy Péter = Péter N. | Péter Nagy = Péter N. | Kovacs Anna Maria = Anna K. | Simon Ward = Simon W.
Nguyen Van An = An N. | Đỗ Minh Anh = Anh Đ. | Mai Thị Lan = Lan M. | Hoàng Minh = Minh H.
Hoang Nguyen = Hoang N. | Anh Tran = Anh T. | Tanaka Haruto = Haruto T. | Haruto Tanaka = Haruto T.
Abe Haruto = Haruto A. | Abe Miller = Abe M. | Wang Xiaoming = Xiaoming W. | Li Wang = Li W.
Wang Xiao Ming = Xiao Ming W. | Li Xiaoming = Xiaoming L. | Lin Hansen = Lin H. | Li Wei = L. W.
Kim Minjun = Minjun K. | Lee Min Ho = Min Ho L. | Park Ji-woo = Ji-woo P. | Minjun Kim = Minjun K.
Kim Smith = Kim S. | Lee Mason = Lee M. | Kim Lee = K. L. | Kim LEE = Kim L. | Kim Lee/Kim = Kim L.
Kim Min Su = Min Su K. | Wei Ming Zhang = Wei M. | Ren Tanaka = Ren T. | Do Yeon Kim = D. K.
DeShawn = DeShawn | Player 12 = Player 12 | Ada 20140312 = Ada | 🦊 = 🦊 | ... = ...
"""
CASES = [case.split(" = ") for line in SHORTENED.strip().split("\n") for case in line.split(" | ")]


def shown(*names):
    return short_names([(name, "", "") for name in names])


@pytest.mark.parametrize(("written", "short"), CASES)
def test_one_name(written, short):
    name, _, given = written.partition("/")
    assert short_names([(name, given, "")]) == [short]


@pytest.mark.parametrize(
    ("names", "short"),
    [
        (["Ana Silva", "Ana Santos", "Ana Ruiz"], ["Ana Si.", "Ana Sa.", "Ana R."]),
        (["Ana Silva Reis", "Ana Silva Costa"], ["Ana S. R.", "Ana S. C."]),
        (["Ana Silva", "Ana Silveira"], ["Ana S.", "Ana Si."]),
        (["Ana Silva", "Ana Silva (2)"], ["Ana S.", "Ana S. (2)"]),
        (["Mei Li", "Mei Lu"], ["Mei L.", "Mei L. (2)"]),
        (["王小明", "李小明"], ["王*明", "李*明"]),
        (["Li Wei", "Wang Fang", "Zhou Jie"], ["Wei L.", "Fang W.", "Jie Z."]),
        (["Li Wei", "Fang Wang", "Jie Zhou"], ["Li W.", "Fang W.", "Jie Z."]),
        (["Li Wei", "Wang Fang", "Jie Zhou"], ["L. W.", "Fang W.", "Jie Z."]),
        (["—", "—"], ["—", "—"]),
    ],
)
def test_names_are_told_apart_without_a_whole_family_name(names, short):
    assert shown(*names) == short


def test_a_chosen_name_is_kept_unless_it_is_the_whole_name():
    people = [("Ana Silva", "", ""), ("Bo Li", "", "Ana S."), ("Cy Young", "", "young, cy")]
    assert short_names([*people, ("王小明", "", "小明 王")]) == [
        "Ana Si.",
        "Ana S.",
        "Cy Y.",
        "小明",
    ]


def test_any_text_gets_a_name_of_its_own():
    random = Random(1)
    pieces = [*"王김さマ,.()-'@_ Aa1\u0301", "  ", "van ", "DU", "al-", "ال", " Jr", "Ana "]

    def text():
        return "".join(random.choices(pieces, k=random.randint(1, 6))).strip() or "x"

    names = short_names([(text(), text(), random.choice(["", "", text()])) for _ in range(3000)])
    assert all(names)
    names = shown(*(text() for _ in range(3000)))
    assert len(set(names)) == len(names)
