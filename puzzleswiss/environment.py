"""The environment's variables. A field's description is the advice for a malformed value."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated
from urllib.parse import parse_qsl, urlencode

from pydantic import AfterValidator, Field, HttpUrl, ValidationError
from pydantic_settings import BaseSettings
from redis.connection import parse_url
from sqlalchemy import make_url

#: A page never waits longer than this for a Redis that has stopped answering.
REDIS_TIMEOUTS = {"socket_connect_timeout": "1", "socket_timeout": "1"}


class SetupError(Exception):
    """Something that whoever runs the server has to put right. The text says what."""


def _with_driver(text: str) -> str:
    url = make_url(text)
    if url.drivername == "sqlite":
        url = url.set(database=str(Path(url.database or "").resolve()))
    elif "@" in (url.host or ""):
        raise ValueError
    elif find_spec("psycopg") is None:
        raise SetupError(
            "DATABASE_URL names PostgreSQL, but its driver is not installed. "
            'Install it with: pip install "psycopg[binary]"'
        )
    else:
        url = url.set(drivername="postgresql+psycopg", query={"connect_timeout": "3", **url.query})
    return url.render_as_string(hide_password=False)


def _with_timeouts(text: str) -> str:
    parse_url(text)
    address, _, query = text.partition("?")
    return f"{address}?{urlencode(REDIS_TIMEOUTS | dict(parse_qsl(query)))}"


def _origin(text: str) -> str:
    return str(HttpUrl(text)).rstrip("/")


DatabaseUrl = Annotated[
    str, Field(pattern=r"^(postgres(ql)?(\+\w+)?://|sqlite:///[^:])"), AfterValidator(_with_driver)
]
RedisUrl = Annotated[str, AfterValidator(_with_timeouts)]
SiteUrl = Annotated[str, Field(pattern=r"^\w+://[^/?#]+/*$"), AfterValidator(_origin)]


class Environment(BaseSettings, env_ignore_empty=True, str_strip_whitespace=True):
    puzzleswiss_data: Path | None = None
    database_url: DatabaseUrl | None = Field(
        default=None,
        description="must look like postgresql://user:password@host/database. "
        "Write an @ in the password as %40.",
    )
    redis_url: RedisUrl | None = Field(
        default=None, description="must look like redis://host:6379/0"
    )
    puzzleswiss_url: SiteUrl | None = Field(
        default=None, description="must look like https://puzzles.example.org, with no path."
    )
    puzzleswiss_proxies: int = Field(
        default=0, ge=0, le=9, description="must be the number of proxies in front, from 0 to 9."
    )
    secret_key: str | None = Field(
        default=None, min_length=16, description="needs at least 16 random characters."
    )


def read_environment() -> Environment:
    """Raises SetupError for a malformed variable, without repeating any password in it."""
    try:
        return Environment()
    except ValidationError as error:
        name = str(error.errors()[0]["loc"][0])
        raise SetupError(f"{name.upper()} {Environment.model_fields[name].description}") from None
