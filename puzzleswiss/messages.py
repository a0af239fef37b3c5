"""Text meant for people, made where their language is not known. The web layer translates it."""


def N_(template: str) -> str:
    """Mark a string for translation, and return it as it is."""
    return template


class Counted(str):
    """A template whose words follow the number in its ``%(num)d``. As a string, the singular."""

    plural: str


def Nn_(singular: str, plural: str) -> str:
    """Mark both forms of a template that counts something. It goes wherever one from N_ does."""
    template = Counted(singular)
    template.plural = plural
    return template


class Message:
    """A marked template with the values of its ``%(name)s`` places. ``str()`` gives English.

    A value may itself be a Message.
    """

    def __init__(self, template: str, /, **values: object) -> None:
        self.template = template
        self.values = values

    def __str__(self) -> str:
        if isinstance(self.template, Counted) and self.values["num"] != 1:
            return self.template.plural % self.values
        return self.template % self.values

    def __repr__(self) -> str:
        return f"Message({str(self)!r})"


class UserError(ValueError):
    """Something that a person asked for cannot be done. ``message`` tells them why."""

    def __init__(self, template: str, /, **values: object) -> None:
        self.message = Message(template, **values)
        super().__init__(str(self.message))

    def __reduce__(self) -> tuple[object, ...]:
        """Unpickle without ``__init__``, whose arguments differ from one subclass to the next."""
        return ValueError.__new__, (type(self), *self.args), vars(self)
