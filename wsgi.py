"""The entry for other WSGI servers: ``gunicorn wsgi:app``. Settings come from the environment."""

from puzzleswiss.app import create_wsgi_app

app = application = create_wsgi_app()
