from dataclasses import replace

from puzzleswiss.network import Address
from puzzleswiss.services.contests import contests
from puzzleswiss.web import address


def test_the_teacher_chooses_another_address_for_as_long_as_it_exists(
    school, monkeypatch, tmp_path
):
    found = [Address("192.168.1.5", "wifi", "WLAN"), Address("10.0.0.7", "other", "Ethernet")]
    laptop = replace(school.runtime.config, listens_everywhere=True, data_dir=tmp_path)
    monkeypatch.setattr(school.runtime, "config", laptop)
    monkeypatch.setattr(address, "local_addresses", lambda: found)
    contest_id = school.call(contests.create, school.organiser(), {"name": "Cup"}, school.now)
    teacher = school.teacher().open(lobby := f"/teacher/contests/{contest_id}")

    def shown():
        return teacher.page.select_one("#address").text

    assert shown() == "192.168.1.5"
    teacher.follow("Nobody arrives? Try another address, and other help").press("Use 10.0.0.7")
    assert shown() == "10.0.0.7"
    assert "http://10.0.0.7/check" in teacher.open("/teacher/network/it").text
    found.pop()
    assert "no longer has" in teacher.post("/teacher/network", address="10.0.0.7").text
    teacher.open(lobby)
    assert shown() == "192.168.1.5"
    found.pop()
    assert "No other device can reach" in teacher.open("/teacher/network").text
