"""``puzzleswiss serve``: the whole app in one process."""

import os
import sys
import webbrowser
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import click
from flask import Flask

from puzzleswiss.app import create_running_app
from puzzleswiss.cli.options import data_option, explaining_storage_errors, prepare_to_run_for_long
from puzzleswiss.config import Config
from puzzleswiss.network import local_addresses, url_of
from puzzleswiss.services.people import accounts
from puzzleswiss.storage import local_disk
from puzzleswiss.web.servers import one_core
from puzzleswiss.web.servers.server import CannotListen, listen, make_server

EVERY_NETWORK = "0.0.0.0"


@click.command()
@click.option("--host", default=EVERY_NETWORK, help="The address to listen on [every network].")
@click.option("--port", default=8000, type=click.IntRange(0, 65535), show_default=True)
@data_option
@click.option("--no-browser", is_flag=True, help="Do not open the teacher's page.")
def serve(host: str, port: int, data_dir: Path | None, no_browser: bool) -> None:
    """Run PuzzleSwiss on this computer."""
    prepare_to_run_for_long()
    try:
        listener = listen(host, port)
    except CannotListen as error:
        raise click.ClickException(str(error)) from error
    port = listener.getsockname()[1]
    with explaining_storage_errors():
        config = Config.from_environment(data_dir)
        config = replace(config, listens_everywhere=host == EVERY_NETWORK)
        if config.database_url.startswith("sqlite"):
            local_disk.insist_on(config.data_dir)
        app = create_running_app(config)
    server = make_server(app)
    one_core.start(app)

    teacher_url = _greet(app, config, host, port)
    if not no_browser and _has_desktop():
        webbrowser.open(teacher_url)
    with suppress(KeyboardInterrupt, SystemExit):
        server.run([listener])
    click.echo("\nStopped. Everything is saved.")


def _greet(app: Flask, config: Config, host: str, port: int) -> str:
    here = url_of("127.0.0.1" if config.listens_everywhere else host, port)
    reachable = [each.ip for each in local_addresses()] if config.listens_everywhere else [host]
    for_pupils = [config.public_url] if config.public_url else [url_of(a, port) for a in reachable]
    with app.app_context():
        is_new = not accounts.has_organisers()
        path = f"/welcome/{accounts.first_account_token()}" if is_new else "/teacher"

    lines = ["", "PuzzleSwiss is running. Keep this window open; Ctrl-C stops it.", ""]
    if is_new:
        lines += ["  Make your teacher's account with this one-time link:", f"    {here}{path}"]
    else:
        lines += [f"  Teacher's page:  {here}{path}"]
    if for_pupils:
        lines += ["", "  Pupils type:     " + "\n               or  ".join(for_pupils)]
    else:
        lines += ["", "  This computer is on no network yet, so pupils cannot reach it."]
    lines += ["", f"  Your data is in: {config.data_dir}", ""]
    if config.redis_url:
        lines += ["REDIS_URL is set, so rounds need `puzzleswiss worker` running as well.", ""]
    click.echo("\n".join(lines))
    return here + path


def _has_desktop() -> bool:
    # Without one, webbrowser would start a text browser in this very terminal.
    has_display = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ)
    return sys.platform == "win32" or (sys.stdout.isatty() and bool(has_display))
