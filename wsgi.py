"""The entry for other WSGI servers: ``gunicorn wsgi:app``. Settings come from the environment."""

from puzzleswiss.app import create_running_app
from puzzleswiss.config import Config

app = application = create_running_app(Config.from_environment())
