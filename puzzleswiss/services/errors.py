from typing import TypeVar

from puzzleswiss.messages import N_, UserError

TRY_AGAIN = N_("The server could not do that just now. Nothing is lost. Please try again.")

T = TypeVar("T")


class NotFound(LookupError):
    """The thing is gone, or is somebody else's. People are not told which."""


def required(found: T | None) -> T:
    if found is None:
        raise NotFound
    return found


class FieldError(UserError):
    """A refusal that belongs beside one field of a form."""

    def __init__(self, field: str, template: str, /, **values: object) -> None:
        super().__init__(template, **values)
        self.field = field
