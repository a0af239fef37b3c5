"""``puzzleswiss sgf``: look inside Go records."""

import json
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from puzzleswiss import go
from puzzleswiss.cli.encoding import encoding_option
from puzzleswiss.go.builder import TRACE
from puzzleswiss.go.plain import node_data
from puzzleswiss.go.summary import summarise

_LEXICAL_DEBUG = 31

file_argument = click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))


@click.group()
def sgf() -> None:
    """Read SGF records of Go games and problems.

    Set DEBUG to 1 for a trace, 2 for more, or 31 for every node.
    """
    setting = os.environ.get("DEBUG", "").strip().lower()
    if setting in ("", "0", "false", "no", "off"):
        return
    detail = int(setting) if setting.isdecimal() else 1
    level = TRACE if detail >= _LEXICAL_DEBUG else logging.DEBUG if detail > 1 else logging.INFO
    logging.basicConfig(format="%(name)s: %(message)s")
    logging.getLogger("puzzleswiss.go").setLevel(level)


@sgf.command()
@file_argument
@click.option("--node", "node_id", metavar="ID", help="Such as 1-root, 2-5 or 'game #2'.")
@click.option("--json", "as_json", is_flag=True, help="Print the facts of each game as JSON.")
@click.option("--svg", "as_svg", is_flag=True, help="Print one position as an SVG picture.")
@encoding_option
def show(
    file: Path, node_id: str | None, as_json: bool, as_svg: bool, encoding: str | None
) -> None:
    """Print the board and captures, at the end of each game or at one node."""
    if as_json and as_svg:
        raise click.UsageError("Choose --json or --svg, not both.")
    with _explained(file):
        games = go.read(file, encoding=encoding)
        chosen = games.node(node_id) if node_id is not None else None
    if as_json:
        extra = {"node": node_data(chosen)} if chosen else {}
        facts = {"encoding": games.encoding, "games": summarise(games.games), **extra}
        click.echo(json.dumps(facts, ensure_ascii=False, indent=1))
    elif as_svg:
        click.echo((chosen or games.node("game #1")).as_svg())
    else:
        shown = [chosen] if chosen else [game.main_line()[-1] for game in games]
        for node in shown:
            if len(shown) > 1:
                click.echo(node.game.id)
            captures = node.captures
            click.echo(f"{node.as_text()}Captures: Black-{captures['B']} / White-{captures['W']}")
            for warning in node.game.warnings:
                click.echo(f"Warning: {warning}", err=True)


@sgf.command()
@file_argument
@encoding_option
def nodes(file: Path, encoding: str | None) -> None:
    """Print the id of every game and node, one variation to a line."""
    with _explained(file):
        games = go.read(file, encoding=encoding)
    for game_id, rows in games.node_list().items():
        click.echo(game_id)
        for row in rows:
            click.echo("  " + " ".join(filter(None, row)))


@contextmanager
def _explained(file: Path) -> Iterator[None]:
    try:
        yield
    except (go.SgfError, OSError) as error:
        raise click.ClickException(f"{file}: {error}") from error
