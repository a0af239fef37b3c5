from puzzleswiss.rules.schools import school_standings
from puzzleswiss.rules.table import Standing


def standings(*divisions, best):
    """Each division maps a player to (points, Buchholz). A name's first letter is its school."""
    tables = [
        [Standing(name, 0, *score, 0, ()) for name, score in division.items()]
        for division in divisions
    ]
    school_of = {name: name[0] for division in divisions for name in division if name[0] != "?"}
    return [
        (row.place, row.school, row.points, row.counted)
        for row in school_standings(tables, school_of, best)
    ]


def test_only_the_best_few_count_so_a_big_team_does_not_win_by_size():
    division = {"a1": (1, 0), "a2": (4, 0), "a3": (3, 0), "a4": (3, 0), "b1": (8, 0), "?": (9, 0)}
    assert standings(division, best=2) == [(1, "b", 8, ((8,),)), (2, "a", 7, ((4, 3),))]


def test_buchholz_decides_and_level_schools_share_a_place():
    division = {"a": (4, 1), "b": (4, 5), "c": (4, 1), "d": (2, 9)}
    places = [row[:2] for row in standings(division, best=3)]
    assert places == [(1, "b"), (2, "a"), (2, "c"), (4, "d")]


def test_overall_takes_the_best_few_of_each_division():
    younger, older = {"a1": (6, 0), "a2": (6, 0), "b1": (2, 0)}, {"b2": (5, 0)}
    assert standings(younger, older, best=1) == [(1, "b", 7, ((2,), (5,))), (2, "a", 6, ((6,), ()))]
