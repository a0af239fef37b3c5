"""Waitress and gunicorn, fitted for a hall full of players."""
