from puzzleswiss.rules import standings_from_record


def test_a_class_of_31_plays_five_rounds_to_a_final_table(school):
    contest = school.contest(players=31).start()
    for _ in range(5):
        contest.play_round({f"P{number}": 10 + number for number in range(1, 29)})

    assert {name: points for _, name, points, _ in contest.table()}["P1"] == 10
    record = school.teacher().open(contest.url + "/record.json").response.json
    assert len(record["rounds"]) == 5
    assert record["standings"] == standings_from_record(record)
    assert "Final table" in contest.pupil("P1").text
