"""The option of every command that reads a text file."""

import click

from puzzleswiss.decoding import codec_named


def _known(_context: click.Context, _option: click.Parameter, name: str | None) -> str | None:
    if name is not None and codec_named(name) is None:
        raise click.BadParameter(f"“{name}” is not a known text encoding.")
    return name


encoding_option = click.option(
    "--encoding",
    metavar="NAME",
    callback=_known,
    help="Read the file in this encoding, such as cp1250 or gb18030.",
)
