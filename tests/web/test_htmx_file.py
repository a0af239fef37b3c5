from hashlib import sha256
from importlib.resources import files

HTMX_1_9_10 = "b3bdcf5c741897a53648b1207fff0469a0d61901429ba1f6e88f98ebd84e669e"


def test_pupils_get_the_released_htmx_byte_for_byte(school):
    htmx = (files("js_lib_htmx") / "static/htmx/htmx.min.js").read_bytes()
    assert sha256(htmx).hexdigest() == HTMX_1_9_10
    pupil = school.contest(players=1).pupil("P1")
    scripts = [pupil.client.get(tag["src"]).data for tag in pupil.page.select("script[src]")]
    assert any(htmx.strip() in script for script in scripts)
