"""Settings, from the environment and the data folder."""

import os
import secrets
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

PACKAGE = Path(__file__).parent
# A wheel carries the templates and static files inside the package; a checkout, beside it.
RESOURCES = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent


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
        env = os.environ
        usual = env.get("PUZZLESWISS_DATA") or user_data_path("puzzleswiss", appauthor=False)
        folder = data_dir or Path(usual)
        return cls(
            data_dir=folder,
            database_url=env.get("DATABASE_URL") or _sqlite_url(folder),
            secret_key=env.get("SECRET_KEY") or _stored_secret(folder),
            redis_url=env.get("REDIS_URL") or None,
            public_url=env.get("PUZZLESWISS_URL", "").rstrip("/") or None,
            proxies=int(env.get("PUZZLESWISS_PROXIES") or 0),
        )


def _sqlite_url(data_dir: Path) -> str:
    data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = (data_dir.resolve() / "puzzleswiss.sqlite3").as_posix()
    return "sqlite:///" + path.replace("%", "%25").replace("?", "%3F")


def _stored_secret(data_dir: Path) -> str:
    data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = data_dir / "secret-key"
    if not path.exists():
        handle, draft = tempfile.mkstemp(dir=data_dir)
        with os.fdopen(handle, "w") as file:
            file.write(secrets.token_hex(32))
            file.flush()
            os.fsync(handle)
        try:
            # Of several processes that start together, the first link wins.
            os.link(draft, path)
        except FileExistsError:
            pass
        except OSError:  # a file system without links, such as a USB stick's
            Path(draft).replace(path)
        Path(draft).unlink(missing_ok=True)
    return path.read_text().strip()
