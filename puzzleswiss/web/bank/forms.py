"""The forms of the bank, worksheets and a contest's Puzzles tab."""

from flask_babel import lazy_gettext as _
from wtforms import BooleanField, MultipleFileField, SelectField
from wtforms.fields import SelectChoice

from puzzleswiss.genres.formats import grid_genres
from puzzleswiss.web.encoding_field import EncodingField
from puzzleswiss.web.forms import EditForm, Form, Id, Ids, LongText, Query, Text
from puzzleswiss.web.language import say
from puzzleswiss.web.picker import Picker


def _genres() -> list[SelectChoice]:
    named = (SelectChoice(key, say(genre.name)) for key, genre in grid_genres().items())
    return [SelectChoice("", _("Automatic")), *named]


class Ticked(Query):
    item = Ids()


class Worksheet(Picker, Query):
    count = SelectField(_("How many"), choices=["1", "2", "4", "8", "12"], default="4")


class Upload(Form):
    text = LongText(_("Paste puzzles here"))
    files = MultipleFileField(_("Or choose files"))
    genre = SelectField(
        _("Puzzle"), choices=_genres, description=_("Only needed for a game ID without its link.")
    )
    encoding = EncodingField()


class Encoding(EditForm):
    encoding = EncodingField()


class Preview(Encoding):
    item = Ids()
    #: The last item that the page showed. It has no say over those that were added since.
    last = Id(optional=True)
    # The buttons. Each posts the ticks, so that they are there on the way back.
    edit = Id(optional=True)
    view = Id(optional=True)
    all = BooleanField()
    reread = BooleanField()
    discard = BooleanField()


class Rename(Form):
    title = Text(_("Name of the puzzle"))


class Answer(Rename):
    to_move = SelectField(
        _("Who plays first"), choices=[SelectChoice("B", _("Black")), SelectChoice("W", _("White"))]
    )
    lines = LongText(
        _("Right lines"),
        description=_("One right line to a row, with the sides taking turns, such as D4 E5 C3."),
    )
    aim = Text(
        _("Aim, for pupils (optional)"),
        description=_(
            "Such as “Black to live”. Their boards are turned, so do not name a point or a corner."
        ),
    )


class Choice(Picker):
    """A round's puzzle: a kind, an item of the bank, or the planned one again."""

    item = Id(optional=True)
    planned = BooleanField()
