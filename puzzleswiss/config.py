"""Settings, from the environment and the data folder."""

import os
import secrets
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar
from urllib.parse import parse_qsl, urlencode, urlsplit

from platformdirs import user_data_path
from redis.connection import parse_url
from sqlalchemy import make_url
from sqlalchemy.exc import ArgumentError

PACKAGE = Path(__file__).parent
# A wheel carries the templates and static files inside the package; a checkout, beside it.
RESOURCES = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

SECRET_FILE = "secret-key"
MIN_SECRET_LENGTH = 16
#: A page never waits longer than this for a Redis that has stopped answering.
REDIS_TIMEOUTS = {"socket_connect_timeout": "1", "socket_timeout": "1"}
DAY_MS = 86_400_000

T = TypeVar("T")


class SetupError(Exception):
    """Something that whoever runs the server has to put right. The text says what."""


def wall_clock() -> int:
    return time.time_ns() // 1_000_000


@dataclass(frozen=True)
class Config:
    data_dir: Path
    database_url: str
    secret_key: str
    redis_url: str | None = None
    #: The address that pupils type, where it is not the one that the teacher's browser uses.
    public_url: str | None = None
    #: How many reverse proxies stand in front, whose X-Forwarded headers are believed.
    proxies: int = 0
    #: Whether `serve` listens on every network that this machine is on.
    listens_everywhere: bool = False
    #: Milliseconds since 1970. Tests pass their own.
    clock: Callable[[], int] = wall_clock

    @classmethod
    def for_folder(cls, data_dir: Path) -> "Config":
        """Everything in one folder, whatever the environment says."""
        return cls(data_dir, _sqlite_url(data_dir), _stored_secret(data_dir))

    @classmethod
    def from_environment(cls, data_dir: Path | None = None) -> "Config":
        """Raises SetupError for a malformed setting, without repeating any password in it."""
        usual = os.environ.get("PUZZLESWISS_DATA") or user_data_path("puzzleswiss", appauthor=False)
        folder = (data_dir or Path(usual)).expanduser()
        return cls(
            data_dir=folder,
            redis_url=_setting("REDIS_URL", _redis_url),
            public_url=_setting("PUZZLESWISS_URL", _public_url),
            proxies=_setting("PUZZLESWISS_PROXIES", _proxies) or 0,
            database_url=_setting("DATABASE_URL", _database_url) or _sqlite_url(folder),
            secret_key=_setting("SECRET_KEY", _secret_key) or _stored_secret(folder),
        )


def adopt_secret(config: Config, secret_key: str) -> bool:
    """Use this key from the next start. False if SECRET_KEY insists on another."""
    if _setting("SECRET_KEY", str):
        return secret_key == config.secret_key
    _private_draft(config.data_dir, secret_key).replace(config.data_dir / SECRET_FILE)
    return True


def _setting(name: str, read: Callable[[str], T]) -> T | None:
    text = os.environ.get(name, "").strip()
    return read(text) if text else None


def _database_url(text: str) -> str:
    advice = "DATABASE_URL must look like postgresql://user:password@host/database"
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        raise SetupError(advice) from None
    if url.drivername == "sqlite" and url.database not in (None, "", ":memory:"):
        url = url.set(database=str(Path(url.database or "").resolve()))
    elif url.get_backend_name() not in ("postgres", "postgresql"):
        raise SetupError(advice)
    elif "@" in (url.host or ""):
        raise SetupError(f"{advice}. Write an @ in the password as %40.")
    elif find_spec("psycopg") is None:
        raise SetupError(
            "DATABASE_URL names PostgreSQL, but its driver is not installed. "
            'Install it with: pip install "psycopg[binary]"'
        )
    else:
        url = url.set(drivername="postgresql+psycopg", query={"connect_timeout": "3", **url.query})
    return url.render_as_string(hide_password=False)


def _redis_url(text: str) -> str:
    try:
        parse_url(text)
    except ValueError:
        raise SetupError("REDIS_URL must look like redis://host:6379/0") from None
    address, _, query = text.partition("?")
    return f"{address}?{urlencode(REDIS_TIMEOUTS | dict(parse_qsl(query)))}"


def _public_url(text: str) -> str:
    with suppress(ValueError):
        url = urlsplit(text.rstrip("/"))
        is_site = url.scheme in ("http", "https") and url.hostname and url.port != 0
        if is_site and not (url.path or url.query or url.fragment):
            return url.geturl()
    raise SetupError("PUZZLESWISS_URL must look like https://puzzles.example.org, with no path.")


def _proxies(text: str) -> int:
    if len(text) > 1 or not text.isdecimal():
        raise SetupError("PUZZLESWISS_PROXIES must be the number of proxies in front, from 0 to 9.")
    return int(text)


def _secret_key(text: str) -> str:
    if len(text) < MIN_SECRET_LENGTH:
        raise SetupError(f"SECRET_KEY needs at least {MIN_SECRET_LENGTH} random characters.")
    return text


def _sqlite_url(data_dir: Path) -> str:
    data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = (data_dir.resolve() / "puzzleswiss.sqlite3").as_posix()
    return "sqlite:///" + path.replace("%", "%25").replace("?", "%3F")


def _stored_secret(data_dir: Path) -> str:
    data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = data_dir / SECRET_FILE
    if not path.exists():
        draft = _private_draft(data_dir, secrets.token_hex(32))
        try:
            # Of several processes that start together, the first link wins.
            os.link(draft, path)
        except FileExistsError:
            pass
        except OSError:  # a file system without links, such as a USB stick's
            draft.replace(path)
        draft.unlink(missing_ok=True)
    if not (secret := path.read_text(encoding="utf-8", errors="replace").strip()):
        raise SetupError(f"{path} is empty. Delete it, and a new key will be made.")
    return secret


def _private_draft(folder: Path, text: str) -> Path:
    handle, name = tempfile.mkstemp(dir=folder)
    with os.fdopen(handle, "w", encoding="utf-8") as file:
        file.write(text)
        file.flush()
        os.fsync(handle)
    return Path(name)
