import pytest
from itsdangerous import URLSafeTimedSerializer
from werkzeug.exceptions import BadRequest
from wtforms import BooleanField

from puzzleswiss.services.errors import FieldError
from puzzleswiss.web.forms import EditForm, Form, Id, Ids, Number, Text


class Pupil(EditForm):
    name = Text()
    rating = Number(least=0, most=4000, optional=True)
    is_away = BooleanField()


class Choice(Form):
    round = Id()
    players = Ids()


def posted(school, **fields):
    return school.app.test_request_context(method="POST", data=fields)


@pytest.mark.parametrize(("typed", "rating"), [("١٥٠٠", 1500), ("1.500", 1500), (" ", None)])
def test_a_number_is_read_as_people_type_it(school, typed, rating):
    with posted(school, rating=typed):
        form = Pupil()
        assert form.validate()
        assert form.rating.data == rating


def test_a_refused_number_is_explained_and_kept(school):
    with posted(school, rating="strong"):
        form = Pupil()
        assert not form.validate()
        assert form.rating.errors == ["Type a whole number from 0 to 4000."]
        assert 'value="strong"' in form.rating()


def test_a_stale_page_changes_only_what_was_edited_on_it(school):
    with school.app.test_request_context():
        shown = Pupil(name="Ana", rating=1500, is_away=True).shown.data
    with posted(school, shown=shown, name="Anna", rating="1500"):
        form = Pupil(name="Ana", rating=1600, is_away=True)
        assert form.validate()
        assert form.changes() == {"name": "Anna", "is_away": False}


def test_a_refusal_goes_to_its_field_or_else_to_the_form(school):
    with posted(school):
        form = Pupil()
        for field in ("name", "elsewhere"):
            with form.refusals():
                raise FieldError(field, f"Bad {field}")
        assert (form.name.errors, form.form_errors) == (["Bad name"], ["Bad elsewhere"])
        assert form.status == 422


def test_ids_are_whole_numbers_or_the_form_is_broken(school):
    with posted(school, round="7", players=["3", "1", "3"]):
        assert Choice().data == {"round": 7, "players": [3, 1]}
    for fields in ({}, {"round": "9" * 10}, {"round": "1", "players": "x"}):
        with posted(school, **fields), pytest.raises(BadRequest):
            Choice()


def test_a_page_that_was_drawn_with_a_signed_token_still_posts_but_only_from_its_browser(school):
    own, other = school.teacher().follow("New contest"), school.teacher().follow("New contest")
    secret = own.page.select_one("[name=csrf_token]")["value"]
    signed = URLSafeTimedSerializer(school.app.secret_key, "wtf-csrf-token").dumps(secret)
    assert other.press("Open the lobby", csrf_token=signed).status == 400
    assert "Start the contest" in own.press("Open the lobby", csrf_token=signed).text
