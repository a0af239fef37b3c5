"""``puzzleswiss invite`` and ``reset-password``: accounts, from the server's own keyboard."""

from pathlib import Path

import click

from puzzleswiss.app import create_migrated_app
from puzzleswiss.cli.options import data_option, explaining_storage_errors
from puzzleswiss.config import Config
from puzzleswiss.messages import UserError
from puzzleswiss.services.people import accounts


@click.command()
@data_option
def invite(data_dir: Path | None) -> None:
    """Print a one-time link that makes an organiser's account. The first is the owner's."""
    with explaining_storage_errors():
        config = Config.from_environment(data_dir)
        with create_migrated_app(config).app_context():
            is_first = not accounts.has_organisers()
            token = accounts.first_account_token() if is_first else accounts.invite(config.clock())
    click.echo(f"{config.public_url or 'http://127.0.0.1:8000'}/welcome/{token}")
    if not config.public_url:
        click.echo("If the server has another address, put that before /welcome.", err=True)


@click.command("reset-password")
@click.argument("name", required=False)
@data_option
def reset_password(name: str | None, data_dir: Path | None) -> None:
    """Give an organiser a new password. NAME is needed when there are several."""
    with explaining_storage_errors():
        app = create_migrated_app(Config.from_environment(data_dir))
    with app.app_context():
        everyone = accounts.organisers()
        if not everyone:
            raise click.ClickException("There is no account yet. `puzzleswiss serve` makes one.")
        organiser = everyone[0] if len(everyone) == 1 and not name else accounts.by_name(name or "")
        if organiser is None:
            names = ", ".join(each.name for each in everyone)
            raise click.ClickException(f"Name one of these organisers: {names}")
        prompt = f"New password for {organiser.name}"
        password = click.prompt(prompt, hide_input=True, confirmation_prompt=True)
        try:
            accounts.set_password(organiser, password)
        except UserError as error:
            raise click.ClickException(str(error)) from error
    click.echo("The password is changed.")
