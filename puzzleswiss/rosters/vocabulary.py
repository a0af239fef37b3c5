"""The words of class lists, in many languages. Case, accents and spaces do not matter."""

import re
import unicodedata

# Ukrainian's apostrophe counts as a letter, and Arabic words may be stretched or left undotted.
_SPELLINGS = str.maketrans({"ı": "i", "ʼ": "'", "\N{ARABIC TATWEEL}": "", "ى": "ي", "ة": "ه"})


def words_of(text: str) -> list[str]:
    """The words of a text, in lower case and without accents."""
    letters = unicodedata.normalize("NFKD", text.casefold().translate(_SPELLINGS))
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))


def fold(text: str) -> str:
    return "".join(words_of(text))


def _terms(text: str) -> frozenset[str]:
    return frozenset(fold(term) for term in text.split(","))


GIVEN = _terms("""
    first name, first names, first, fname, forename, forenames, given name, given names, given,
    christian name, enw cyntaf, céadainm, vorname, vornamen, prénom, prénoms, nombres,
    nombre de pila, primer nombre, primeiro nome, nome próprio, voornaam, voornamen, roepnaam,
    förnamn, fornavn, fornafn, etunimi, etunimet, eesnimi, imię, imiona, křestní jméno, krstné meno,
    keresztnév, utónév, prenume, prenumele, όνομα, имя, собствено име,
    الاسم الأول, الاسم الشخصي,
    名, 下の名前, שם פרטי
""")
FAMILY = _terms("""
    last name, last names, last, lname, surname, surnames, family name, family, second name,
    long name, cyfenw, sloinne, nachname, familienname, zuname, langname, nom de famille, apellido,
    apellidos, primer apellido, apellido 1, 1er apellido, apellido paterno, cognom, cognoms,
    primer cognom, abizenak, apelido, apelidos, sobrenome, último nome, cognome, achternaam,
    familienaam, efternamn, efternavn, etternavn, eftirnafn, sukunimi, perekonnanimi, perenimi,
    uzvārds, pavardė, nazwisko, příjmení, priezvisko, vezetéknév, családnév, nume de familie,
    priimek, prezime, mbiemri, soyad, soyadı, soyisim, επώνυμο, επίθετο, фамилия, прізвище, презиме,
    اسم العائلة, العائلة, الاسم العائلي, الاسم الأخير, اسم الأسرة, اللقب, النسب, الكنية, الشهرة,
    姓, 氏, 姓氏, 名字, 苗字, 성, שם משפחה
""")
SECOND_FAMILY = _terms("""
    segundo apellido, apellido 2, 2o apellido, apellido materno, segon cognom, cognom 2,
    second family name, second nom de famille, zweiter nachname, друге прізвище,
    اسم العائلة الثاني
""")
FAMILY_PREFIX = _terms("""
    tussenvoegsel, tussenvoegsels, voorvoegsel, voorvoegsels, start of the family name,
    partícula del apellido, particule, particule du nom, namenszusatz, anfang des nachnamens,
    початок прізвища,
    بادئة اسم العائلة
""")
# A whole name when alone, and otherwise whichever half of it the other columns lack.
NAME = _terms("""
    name, names, namen, enw, ainm, nom, noms, nombre, nome, izena, naam, namn, navn, nafn, nimi,
    vārds, vardas, jméno, meno, név, nume, numele, ime, emri, ad, adı, isim, име, ім'я, імена,
    الاسم, اسم, الأسماء, أسماء,
    名前, なまえ, 이름, שם, ชื่อ
""")
FULL = _terms("""
    full name, display name, complete name, vollständiger name, anzeigename, nom complet,
    nombre completo, nome completo, nominativo, volledige naam, fullständigt namn, fulde navn,
    fullt navn, koko nimi, celé jméno, teljes név, nume complet, ονοματεπώνυμο, фио, піб,
    vor- und nachname, повне ім'я, пі, прізвище ім'я по батькові, прізвище ім'я та по батькові,
    прізвище та ініціали,
    الاسم الكامل, الاسم بالكامل, الاسم الثلاثي, الاسم الرباعي, الاسم واللقب, الاسم والنسب,
    الاسم والشهرة, اللقب والاسم,
    姓名, 学生姓名, 學生姓名, 氏名, 生徒氏名, 児童氏名, 生徒名, 児童名, お名前, 성명, 학생명,
    학생 이름, 학생 성명, שם מלא, họ và tên, họ tên
""")
PUPIL = _terms("""
    pupil, pupils, student, students, child, children, learner, learners, player, players,
    participant, participants, attendee, schüler, schueler, schülerin, schülerinnen, schülers,
    schüler/in, schüler/innen, kind, kindes, teilnehmer, élève, élèves, étudiant, enfant, alumno,
    alumnos, alumna, alumno/a, alumnado, alumne, estudiante, estudiantes, aluno, alunos, alunno,
    alunni, studente, allievo, leerling, leerlingen, elev, elever, elevens, elevului, oppilas,
    oppilaan, õpilane, uczeń, ucznia, žák, žáka, žiak, tanuló, učenik, öğrenci, μαθητής, μαθητή,
    ученик, учень, jugador, jugadores, jugador/a, participante, participantes, joueur, joueurs,
    spieler, spieler/in, kinder, учня, учні, учнів, учениця, учениці, дитина, дитини, гравець,
    гравця, гравці, учасник, учасника, учасники,
    الطالب, الطالبة, الطلاب, الطالبات, الطلبة, التلميذ, التلميذة, التلاميذ, اللاعب, اللاعبون,
    اللاعبين, المشارك, المشاركون,
    学生, 學生, 选手, 選手, 生徒, 児童, 학생, 선수
""")
FILLER = PUPIL | _terms("""
    s, of, the, legal, official, de, l, du, del, dell, do, des, der, van, a
""")
PREFERRED = _terms("preferred, chosen, known, as, usage, usuel, d")
NICKNAME = _terms("nickname, known as, rufname")
AND = _terms("""
    and, und, et, y, e, i, en, och, og, ja, a, si, és, ve, и, і, й, та,
    و
""")

CLASS = _terms("""
    class, classes, class name, form, form group, reg, reg group, registration group, tutor group,
    homeroom, section, dosbarth, rang, klasse, klassen, klasse.name, classe, division,
    classe de rattachement, clase, unidad, turma, klas, stamgroep, klass, bekkur, luokka, klase,
    klasa, oddział, třída, trieda, osztály, clasa, razred, sınıf, sınıfı, şube, τμήμα, класс, клас,
    разред, назва класу,
    الفصل, فصل, اسم الفصل, الشعبة, شعبة, القسم,
    班级, 班級, 班, 班别, 班別, 組, クラス, 学級, 반, 학급, כיתה, lớp
""")
GROUP = _terms("""
    group, groups, gruppe, gruppen, groupe, groupes, grupo, grup, gruppo, groep, grupp, група,
    المجموعة, الفوج
""")
YEAR = _terms("""
    year, year group, grade, grades, grade level, jahrgang, stufe, niveau, curso, ano, anno,
    leerjaar, årskurs, trinn, ročník, évfolyam, τάξη, паралель, рік навчання,
    الصف, صف, الصف الدراسي, المستوى,
    年级, 年級, 学年, 年, 학년
""")
SCHOOL = _terms("""
    school, school name, institution, ysgol, scoil, schule, schulname, école, établissement,
    escuela, colegio, centro, escola, scuola, istituto, skola, skole, skóli, koulu, kool, mokykla,
    szkoła, iskola, școala, šola, okul, σχολείο, школа, училище, назва школи, заклад, заклад освіти,
    навчальний заклад,
    المدرسة, مدرسة, اسم المدرسة, المؤسسة,
    学校, 學校, 学校名, 학교, 학교명
""")
ROLE = _terms("""
    role, roles, user type, rolle, rol, ruolo, função, roll, rooli, rola, роль,
    الدور, الصفة
""")
STATUS = _terms("""
    status, statut, estado, stato, статус, стан,
    الحالة
""")
OTHER = _terms("""
    no, nr, number, id, id number, email, email address, e-mail-adresse, adresse e-mail, mail,
    correo, username, user name, login, password, phone, address, dob, date of birth, birthdate,
    geburtsdatum, né(e) le, date de naissance, age, gender, sex, sexe, sexo, geschlecht, upn, adno,
    date, notes, comment, teacher, parent, tutor, house, score, points, middle name, title,
    sourcedId, userSourcedId, orgSourcedId, classSourcedId, sessionSourcedId, SIS ID, place, puesto,
    puntos, platz, punkte, з/п, п/п, номер, дата народження, стать, по батькові, телефон, адреса,
    електронна пошта, примітки, місце, бали,
    م, الرقم, رقم, رقم الطالب, رقم الهوية, رقم الجلوس, تاريخ الميلاد, الجنس, الجنسية, العمر, الهاتف,
    البريد الإلكتروني, اسم الأب, ولي الأمر, اسم ولي الأمر, ملاحظات, المركز, النقاط,
    s.no, sıra no, öğrenci no, cinsiyet, cinsiyeti, fed, fide id, club, verein,
    序号, 序號, 学号, 學號, 座號, 编号, 性别, 性別, 出生日期, 备注, 備註, 番号, 出席番号, 生年月日,
    ふりがな, フリガナ, よみがな, 備考, 번호, 학번, 성별, 생년월일, 비고
""")

STAFF = _terms("""
    teacher, teachers, editingteacher, non-editing teacher, teaching assistant, teacherAssistant,
    staff, faculty, instructor, lecturer, professor, substitute, principal, counselor, aide,
    proctor, manager, owner, admin, administrator, districtAdministrator, siteAdministrator,
    systemAdministrator, parent, parents, guardian, relative, organizer, organiser, co-organizer,
    co-organiser, organisator, organisateur, organizador, organizzatore, organizator, lehrer,
    lehrerin, lehrkraft, lehrkräfte, trainer/in, eltern, enseignant, enseignante, enseignants,
    professeur, professeurs, profesor, profesora, profesores, docente, docenti, insegnante, docent,
    leraar, leerkracht, lärare, lærer, opettaja, nauczyciel, učitel, tanár, учитель, вчитель,
    вчителька, учителька, батьки,
    معلم, معلمة, المعلم, مدرس, أستاذ, أستاذة, ولي أمر
""")
GONE = _terms("""
    tobedeleted, deleted, inactive, left, leaver, withdrawn, archived, inaktiv, inactif, вибув,
    вибула, неактивний,
    منقول, منسحب, غير نشط
""")

SEX = _terms("male, female, boy, girl, männlich, weiblich, kız, erkek, 男, 女, 남, 여, 남자, 여자")
# Canvas adds its Student View to every course.
DUMMY = _terms("""
    test student, student test, testschüler, teststudent, étudiant test, test étudiant, élève test,
    estudiante de prueba, de prueba estudiante, prueba estudiante de
""")

# Nobody's name starts with one of these.
SUMMARY = _terms("""
    total, totals, subtotal, totale, totaal, totalt, gesamt, summe, anzahl, effectif, razem, celkem,
    итого, всего, count, average, averages, overall, moyenne, durchschnitt, exported, generated,
    printed, created, confidential, klassenliste, schülerliste, namensliste, klassenlijst,
    klasslista, classlist, разом, усього, всього,
    المجموع, الإجمالي,
    toplam, összesen, yhteensä, 合计, 合計, 共计, 합계
""")
# One of these may be a surname. Two, or one with a number, make a title.
TITLE = (
    CLASS
    | GROUP
    | SUMMARY
    | _terms("""
    list, liste, lista, lijst, listado, elenco, roster, register, report, export, page, seite,
    year, grade, term, school, primary, schuljahr, année, stand, room,
    pupils, students, children, names, élèves, schüler, alumnos, alunni, leerlingen, teacher,
    mr, mrs, ms, miss, my, our, maths, contest, points, possible, end, of, updated, source,
    список, учнів, класу, школа, рік, сторінка, вчитель, керівник, класний,
    قائمة, كشف, لائحة, الطلاب, الطالبات, التلاميذ, الصف, مدرسة, العام, الدراسي, صفحة
""")
)

# A word of the heading over a board player's rating or title.
RATING = _terms("""
    rating, ratings, rtg, irtg, nrtg, elo, dwz, gor, wertung, wertungszahl, classement, рейтинг,
    ело, التصنيف, تصنيف, إيلو,
    eloint, elonat, rtgi, rtgn, rtgint, rtgnat, fideelo, 等级分, レーティング, 레이팅
""")
# These name a rating only when they are the whole heading.
RATING_BODY = _terms("fide, ecf, uscf, egf, knsb")
INTERNATIONAL = _terms(
    "elo, eloint, elo i, rtgi, irtg, rtgint, fide, fide elo, fide rating, elo fide"
)
NOT_RATING = _terms("id, no, nr, code, k, date, change, diff, performance, type, avg, average")
CHESS_TITLE = _terms("""
    title, titel, schachtitel, titre, título, titolo, tytuł, звание, звання, титул, الشطرنج
""")
# A word of the line above a tournament's players. Further down, it may be a surname.
EVENT = _terms("""
    chess, club, tournament, championship, championships, cup, open, league, entries, entry,
    players, participants, ajedrez, torneo, campeonato, copa, jugadores, participantes, inscritos,
    échecs, tournoi, championnat, coupe, joueurs, inscrits, schach, schachturnier, schachklub,
    turnier, meisterschaft, schulmeisterschaft, pokal, teilnehmer, teilnehmerliste, meldeliste,
    шахи, шахів, шаховий, турнір, клуб, гурток, чемпіонат, кубок, учасники, учасників, гравці,
    الشطرنج, شطرنج, للشطرنج, بطولة, نادي, دوري, كأس, اللاعبين, اللاعبون, المشاركين, المشاركون
""")
