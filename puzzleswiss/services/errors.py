from puzzleswiss.messages import UserError


class NotFound(LookupError):
    """The thing is gone, or is somebody else's. People are not told which."""


class FieldError(UserError):
    """A refusal that belongs beside one field of a form."""

    def __init__(self, field: str, template: str, /, **values: object) -> None:
        super().__init__(template, **values)
        self.field = field
