"""The ``puzzleswiss`` command."""

import io
import sys
from importlib import import_module

import click

# A command's module is imported only when it runs, so `fide pair` does not wait for Flask.
COMMANDS = {
    "serve": "serve:serve",
    "worker": "worker:worker",
    "invite": "accounts:invite",
    "reset-password": "accounts:reset_password",
    "backup": "backup:backup",
    "restore": "backup:restore_backup",
    "simulate": "simulate:simulate",
    "puzzle": "puzzle:puzzle",
    "roster": "roster:roster",
    "sgf": "sgf:sgf",
    "fide": "fide:fide",
}


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module, attribute = COMMANDS[cmd_name].split(":")
        command: click.Command = getattr(import_module(f"{__name__}.{module}"), attribute)
        return command


@click.group(cls=LazyGroup)
@click.version_option(package_name="puzzleswiss")
def main() -> None:
    """Live Swiss-system puzzle contests for schools."""
    # On Windows a pipe or file defaults to a code page that cannot hold every name.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
