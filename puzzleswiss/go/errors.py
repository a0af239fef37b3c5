"""The library's one error type."""

import re

from puzzleswiss.messages import N_, Message, UserError

_LINE_END = re.compile(r"\r\n?|\n")


class SgfError(UserError):
    """A file cannot be read, or has no such node. ``line`` and ``column`` count from 1."""

    line: int | None = None
    column: int | None = None


def error_at(text: str, offset: int, template: str, /, **values: object) -> SgfError:
    before = text[:offset]
    line = _LINE_END.subn("", before)[1] + 1
    column = offset - max(before.rfind("\n"), before.rfind("\r"))
    error = SgfError(
        N_("Line %(line)d, column %(column)d: %(fault)s"),
        line=line,
        column=column,
        fault=Message(template, **values),
    )
    error.line, error.column = line, column
    return error
