"""``puzzleswiss worker``: the jobs, in a process of their own."""

import time
from pathlib import Path

import click

from puzzleswiss.app import create_migrated_app
from puzzleswiss.cli.options import data_option, explaining_storage_errors, prepare_to_run_for_long
from puzzleswiss.config import Config
from puzzleswiss.worker.threads import start_background


@click.command()
@data_option
def worker(data_dir: Path | None) -> None:
    """Close rounds and run the other jobs, on the Redis at REDIS_URL."""
    prepare_to_run_for_long()
    with explaining_storage_errors():
        config = Config.from_environment(data_dir)
        if config.redis_url is None:
            raise click.ClickException(
                "REDIS_URL is not set. Without it, `puzzleswiss serve` runs the jobs by itself."
            )
        app = create_migrated_app(config)
    app.extensions["puzzleswiss"].serves_pages = False
    start_background(app, with_workers=True)
    click.echo("The worker is running. Ctrl-C stops it.")
    while True:
        time.sleep(3600)
