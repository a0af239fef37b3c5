"""``puzzleswiss roster``: see what a class list holds before importing it."""

import json
from typing import BinaryIO

import click

from puzzleswiss.cli.encoding import encoding_option
from puzzleswiss.rosters import MAX_BYTES, RosterError, read_roster, tell_apart


@click.group()
def roster() -> None:
    """Read class lists."""


@roster.command()
@click.argument("file", type=click.File("rb"))
@click.option("--json", "as_json", is_flag=True, help="Print a JSON list of pupils.")
@click.option("--sheet", metavar="NAME", help="Read only this sheet of a workbook.")
@encoding_option
def show(file: BinaryIO, as_json: bool, sheet: str | None, encoding: str | None) -> None:
    """Print the pupils found in FILE: xlsx, CSV, TSV or plain text. Use - for standard input."""
    try:
        found = read_roster(file.read(MAX_BYTES + 1), sheet=sheet, encoding=encoding)
    except RosterError as error:
        raise click.ClickException(str(error)) from error
    labelled = list(zip(tell_apart(found.pupils), found.pupils, strict=True))
    if as_json:
        records = [
            {
                "name": pupil.name,
                "given": pupil.given,
                "class": pupil.class_name,
                "school": pupil.school,
                "label": label,
            }
            for label, pupil in labelled
        ]
        click.echo(json.dumps(records, ensure_ascii=False, indent=2))
    else:
        width = max(len(label) for label, _ in labelled)
        for label, pupil in labelled:
            details = "  ".join(filter(None, [pupil.class_name, pupil.school]))
            click.echo(f"{label:{width}}  {details}".rstrip())
        click.echo(f"Pupils: {len(labelled)}")
    for notice in found.notices:
        click.echo(f"Note: {notice}", err=True)
