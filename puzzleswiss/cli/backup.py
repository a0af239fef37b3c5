"""``puzzleswiss backup`` and ``restore``: everything in one file."""

import os
from pathlib import Path

import click
from sqlalchemy import Engine

from puzzleswiss.app import create_app
from puzzleswiss.cli.options import data_option, explaining_storage_errors
from puzzleswiss.config import Config, adopt_secret
from puzzleswiss.models.base import db
from puzzleswiss.services.privacy import kept_copies
from puzzleswiss.storage import sqlite_files
from puzzleswiss.storage.backup import back_up
from puzzleswiss.storage.restore import opened, restore


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@data_option
@click.option("--overwrite", is_flag=True, help="Replace FILE if it exists.")
def backup(file: Path, data_dir: Path | None, overwrite: bool) -> None:
    """Save everything in FILE. This is safe during a contest."""
    with explaining_storage_errors():
        config = Config.from_environment(data_dir)
        engine = _engine(config)
        if file.resolve() == sqlite_files.file_of(engine):
            raise click.ClickException(f"{file} is the database itself. Choose another name.")
        # Path.exists raises in a forbidden folder, which the backup itself explains better.
        if os.path.exists(file) and not overwrite:  # noqa: PTH110
            raise click.ClickException(f"{file} exists. Choose another name, or add --overwrite.")
        back_up(engine, config.secret_key, file)
    click.echo(f"Saved {file}. It holds pupils' names and codes, so keep it private.")


@click.command("restore")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@data_option
@click.option("--overwrite", is_flag=True, help="Replace the data that is there now.")
def restore_backup(file: Path, data_dir: Path | None, overwrite: bool) -> None:
    """Bring back everything that `backup` saved in FILE."""
    with explaining_storage_errors(), opened(file) as saved:
        config = Config.from_environment(data_dir)
        kept_copies.before_restoring(saved, config)
        kept = restore(saved, _engine(config), overwrite=overwrite)
        has_old_key = saved.secret_key is None or adopt_secret(config, saved.secret_key)
    click.echo("Restored. Start PuzzleSwiss again.")
    if kept:
        click.echo(f"The data that was here is kept in {kept}")
    if not has_old_key:
        click.echo("SECRET_KEY differs from the backup's key, so everyone must sign in again.")


def _engine(config: Config) -> Engine:
    with create_app(config).app_context():
        return db.engine
