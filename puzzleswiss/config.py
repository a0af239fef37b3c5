"""Settings, from the environment and the data folder."""

import os
import secrets
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from platformdirs import user_data_path

from puzzleswiss.clock import SteadyClock
from puzzleswiss.environment import SetupError, read_environment

PACKAGE = Path(__file__).parent
# A wheel carries the templates and static files inside the package; a checkout, beside it.
RESOURCES = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

SECRET_FILE = "secret-key"
DAY_MS = 86_400_000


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
    clock: Callable[[], int] = field(default_factory=SteadyClock)

    @classmethod
    def for_folder(cls, data_dir: Path) -> "Config":
        """Everything in one folder, whatever the environment says."""
        return cls(data_dir, _sqlite_url(data_dir), _stored_secret(data_dir))

    @classmethod
    def from_environment(cls, data_dir: Path | None = None) -> "Config":
        """Raises SetupError for a malformed setting, without repeating any password in it."""
        given = read_environment()
        folder = (data_dir or given.puzzleswiss_data or usual_folder()).expanduser()
        with suppress(OSError):  # with the database and key elsewhere, only backups need it
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return cls(
            data_dir=folder,
            redis_url=given.redis_url,
            public_url=given.puzzleswiss_url,
            proxies=given.puzzleswiss_proxies,
            database_url=given.database_url or _sqlite_url(folder),
            secret_key=given.secret_key or _stored_secret(folder),
        )


def usual_folder() -> Path:
    """The same for every version, and wherever the program is."""
    usual = user_data_path("puzzleswiss", appauthor=False)
    if sys.platform != "win32":
        return usual
    # The Microsoft Store's Python gets a hidden AppData of its own, which is erased with it.
    in_the_open = Path.home() / "PuzzleSwiss data"
    if "WindowsApps" in sys.base_prefix and not in_the_open.exists():
        if usual.exists():
            usual.resolve().rename(in_the_open)
        return in_the_open
    return in_the_open if in_the_open.exists() else usual


def adopt_secret(config: Config, secret_key: str) -> bool:
    """Use this key from the next start. False if SECRET_KEY insists on another."""
    if read_environment().secret_key:
        return secret_key == config.secret_key
    _private_draft(config.data_dir, secret_key).replace(config.data_dir / SECRET_FILE)
    return True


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
