"""What the commands that open the database share."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from puzzleswiss.environment import SetupError
from puzzleswiss.logs import start_logging
from puzzleswiss.storage import errors

data_option = click.option(
    "--data",
    "data_dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder that holds the database and the secret key.",
)


@contextmanager
def explaining_storage_errors() -> Iterator[None]:
    try:
        with errors.explaining_storage_errors():
            yield
    except SetupError as error:
        raise click.ClickException(str(error)) from error


def prepare_to_run_for_long() -> None:
    start_logging()
    # SIGINT too, since a process started in the background inherits it as ignored.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: sys.exit(0))
