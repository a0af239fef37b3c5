"""How many short, made-up class lists in old encodings are decoded rightly, with no hint.

Run: python benchmarks/list_encodings.py
"""

from random import Random

from puzzleswiss.decoding import decode

LISTS_EACH = 30
# Language, encodings, heading, given names, family names.
SAMPLES = """
German|cp1252 mac_roman cp850|Name|Jörg Mia Lena Jürgen Paul Sören Emma Käthe|Müller Weiß Koch Schäfer Braun Groß Wolf Köhler
French|cp1252 mac_roman|Nom|Zoé Léa Hugo Inès Noël Chloé Jules Anaïs|Lefèvre Martin Roux Bézier Petit François Girard Côté
Spanish|cp1252|Nombre|José María Lucía Pablo Iñigo Sofía Hugo Álvaro|García Muñoz Ruiz Pérez Núñez Díaz Torres Gómez
Portuguese|cp1252|Nome|João Inês Tomás Ana Luís Beatriz Simão Rita|Gonçalves Silva Araújo Simões Costa Magalhães Lopes Brandão
Danish|cp1252|Navn|Søren Freja Bjørn Ida Åse Emil Asbjørn Clara|Jørgensen Nielsen Kjær Møller Holm Østergård Lund Bæk
English|cp1252|Name|Zoë Tom Amy Seán Mia Leo Ava Chloé|O’Neill Brown Clark Davis Green Hall Jones Peña
Polish|cp1250|Uczeń|Michał Zofia Łucja Jan Paweł Maja Błażej Ola|Wójcik Nowak Dąbrowski Zając Król Mazur Woźniak Żak
Czech|cp1250|Jméno|Jiří Eliška Tomáš Anna Matěj Tereza Ondřej Jan|Novák Dvořák Černý Svoboda Kučera Veselý Němec Marek
Hungarian|cp1250|Név|Bence Zsófia Gergő Anna Máté Réka Lőrinc Dóra|Kovács Tóth Szűcs Nagy Szőke Varga Molnár Fehér
Lithuanian|cp1257|Vardas|Ugnė Lukas Gabrielė Matas Rūta Jokūbas Austėja Ąžuolas|Žukauskas Petraitė Šimkus Butkus Vaičiūnas Rimkutė Urbonas Kazlauskaitė
Turkish|cp1254|Ad Soyad|Ayşe Mehmet Çağrı Elif Ömer Zeynep İpek Barış|Yılmaz Kaya Şahin Çelik Yıldız Aydın Öztürk Doğan
Greek|cp1253|Όνομα|Νίκος Μαρία Ελένη Γιώργος Σοφία Κώστας Άννα Πέτρος|Παππάς Νικολάου Γεωργίου Βλάχος Ιωάννου Μακρής Δήμου Οικονόμου
Ukrainian|cp1251|ПІБ|Олена Іван Софія Андрій Марія Тарас Юлія Богдан|Шевченко Коваль Бойко Мельник Ткачук Кравець Олійник Лисенко
Arabic|cp1256|الاسم|محمد فاطمة أحمد مريم عمر ليلى يوسف نور|علي حسن خالد سعيد محمود إبراهيم منصور صالح
Hebrew|cp1255|שם|נועה דוד תמר יוסף מאיה איתי שירה אורי|כהן לוי מזרחי פרץ ביטון אברהם פרידמן דהן
Thai|cp874|ชื่อ|สมชาย มาลี อนันต์ สุดา วิชัย นภา กิตติ อรุณ|ใจดี สุขสม ทองคำ ศรีสุข บุญมา แก้วใส มีชัย รักไทย
Chinese|gbk|姓名|小明 华 雨 子涵 欣怡 浩然 伟 芳|王 李 张 刘 陈 杨 赵 黄
Chinese|big5|姓名|志明 怡君 家豪 雅婷 冠宇 淑芬 俊傑 美玲|陳 林 黃 張 李 王 吳 劉
Japanese|cp932|氏名|太郎 花子 健 美咲 翔 さくら 大輝 結衣|佐藤 鈴木 高橋 田中 伊藤 渡辺 山本 中村
Korean|cp949|이름|민준 서연 지훈 하은 도윤 지우 서준 수아|김 이 박 최 정 강 조 윤
"""  # noqa: E501


def main() -> None:
    rng, right, total = Random(1), 0, 0
    for line in SAMPLES.strip().splitlines():
        language, encodings, heading, given, family = line.split("|")
        form = "{1}{0}" if language in ("Chinese", "Korean") else "{0} {1}"
        for encoding in encodings.split():
            read = 0
            for _ in range(LISTS_EACH):
                names = [
                    form.format(rng.choice(given.split()), rng.choice(family.split()))
                    for _ in range(rng.randint(8, 20))
                ]
                text = "\r\n".join([heading, *names][rng.randrange(2) :])
                read += decode(text.encode(encoding)).text == text
            print(f"{language:11}{encoding:10}{read:3} of {LISTS_EACH}")
            right, total = right + read, total + LISTS_EACH
    print(f"In all: {right} of {total}")


if __name__ == "__main__":
    main()
