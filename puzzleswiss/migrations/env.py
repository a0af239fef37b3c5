"""Alembic's entry point. ``flask --app puzzleswiss.app db migrate`` drafts a new version."""

from contextlib import nullcontext

from alembic import context

from puzzleswiss.models.base import db
from puzzleswiss.storage.schema import changing_schema

given = context.config.attributes.get("connection")
with nullcontext(given) if given else changing_schema(db.engine) as connection:
    context.configure(connection, target_metadata=db.metadata, render_as_batch=True)
    context.run_migrations()
