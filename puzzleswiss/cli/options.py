"""What the commands that open the database share."""

import logging
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from sqlalchemy.exc import DBAPIError

data_option = click.option(
    "--data",
    "data_dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder that holds the database and the secret key.",
)


@contextmanager
def explaining_storage_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise click.ClickException(
            f"Cannot use the data folder: {error}. Choose another with --data."
        ) from error
    except DBAPIError as error:
        raise click.ClickException(f"Cannot open the database: {error.orig}") from error


def prepare_to_run_for_long() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    # SIGINT too, since a process started in the background inherits it as ignored.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: sys.exit(0))
