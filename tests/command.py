"""Running the ``puzzleswiss`` command inside the test's process."""

from click.testing import CliRunner

from puzzleswiss.cli import main
from tests.servers import SETTINGS


def puzzleswiss(*arguments, typed=None, **settings):
    env = dict.fromkeys(SETTINGS) | settings
    words = [str(argument) for argument in arguments]
    return CliRunner().invoke(main, words, input=typed, env=env, catch_exceptions=False)


def on_config(config, *arguments, **options):
    """Run it on the data of an application that a test has made."""
    where = ["--data", config.data_dir]
    return puzzleswiss(*arguments, *where, DATABASE_URL=config.database_url, **options)
