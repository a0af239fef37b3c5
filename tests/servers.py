"""Throwaway PostgreSQL, Redis and PuzzleSwiss processes, on loopback and free ports.

Each is a context manager, and can be stopped, killed and started again on the same port.
"""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import psutil
import pytest
import redis

ROOT = Path(__file__).parent.parent
SETTINGS = ("DATABASE_URL", "REDIS_URL", "SECRET_KEY", "PUZZLESWISS_URL", "PUZZLESWISS_PROXIES")
PUZZLESWISS = [sys.executable, "-m", "puzzleswiss"]
PATIENCE_SECONDS = 120


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition, seconds=PATIENCE_SECONDS):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.1)
    return result


def require(found, name):
    """Skip the test if a program is missing. CI installs them all, so there it is a failure."""
    if not found:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up(f"{name} is not installed")
    return found


def environment(**settings):
    """This process's environment, with these settings in place of the developer's own."""
    inherited = {name: value for name, value in os.environ.items() if name not in SETTINGS}
    return inherited | {name: str(value) for name, value in settings.items() if value is not None}


def fetch(url):
    """The body of a page, or None unless it answers 200."""
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with suppress(OSError), direct.open(url, timeout=10) as response:
        return response.read()
    return None


class Process:
    stop_signal = signal.SIGTERM

    def __init__(self, command, folder, **popen_options):
        self.command = [str(word) for word in command]
        self.log_path = folder / f"{type(self).__name__.lower()}-{secrets.token_hex(3)}.log"
        self.popen_options = popen_options
        self.process = None

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.close()
            raise

    def __exit__(self, *_):
        self.close()

    def launch(self):
        """Start without waiting, so that several can start together."""
        self._log_start = len(self.log) if self.process else 0
        with self.log_path.open("a") as log:
            self.process = subprocess.Popen(
                self.command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, **self.popen_options
            )
        return self

    def start(self):
        if not self.is_running:
            self.launch()

        def is_ready():
            assert self.is_running, self.log
            return self.is_ready()

        wait_until(is_ready)
        return self

    def stop(self):
        """Ask it to end, and return its exit status."""
        self.process.send_signal(self.stop_signal)
        return self.process.wait(PATIENCE_SECONDS)

    def kill(self):
        family = self.family
        for member in family:
            with suppress(psutil.NoSuchProcess):
                member.kill()
        if self.process:
            self.process.wait()
        wait_until(lambda: not any(map(_is_alive, family)))

    def restart(self):
        self.stop()
        return self.start()

    def close(self):
        self.kill()

    def limit_file_size(self, limit):
        """With 0, every write to a file fails, as on a full disk. "unlimited" ends that."""
        program = require(shutil.which("prlimit"), "prlimit")
        for member in self.family:
            command = [program, f"--pid={member.pid}", f"--fsize={limit}:"]
            done = subprocess.run(command, capture_output=True, **self.popen_options)
            assert done.returncode == 0 or not _is_alive(member), done.stderr

    def is_ready(self):
        raise NotImplementedError

    @property
    def is_running(self):
        return self.process is not None and self.process.poll() is None

    @property
    def family(self):
        """The process and its children, as psutil sees them."""
        if not self.is_running:
            return []
        parent = psutil.Process(self.process.pid)
        return [parent, *parent.children(recursive=True)]

    @property
    def log(self):
        return self.log_path.read_text(encoding="utf-8", errors="replace")

    def has_said(self, words):
        """Whether the log holds this since the latest start."""
        return words in self.log[self._log_start :]


def _is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


class Redis(Process):
    """It keeps nothing on disk, so a restart empties it."""

    def __init__(self):
        program = require(shutil.which("redis-server"), "redis-server")
        self.folder = Path(tempfile.mkdtemp(prefix="puzzleswiss-redis-"))
        port = free_port()
        self.url = f"redis://127.0.0.1:{port}/0"
        self.client = redis.Redis.from_url(self.url)
        options = ["--bind", "127.0.0.1", "--port", port, "--save", "", "--dir", self.folder]
        super().__init__([program, *options], self.folder)

    def is_ready(self):
        return self.has_said("Ready to accept connections")

    def flush(self):
        self.client.flushall()

    def close(self):
        self.kill()
        shutil.rmtree(self.folder)


class Postgres(Process):
    """``durable=False`` skips fsync: a kill still loses nothing, but timings flatter it."""

    stop_signal = signal.SIGINT  # SIGTERM would wait for every client to leave

    def __init__(self, durable=True):
        programs = require(_postgres_programs(), "PostgreSQL")
        require(find_spec("psycopg"), "psycopg")
        self.folder = Path(tempfile.mkdtemp(prefix="puzzleswiss-postgres-"))
        self.port = free_port()
        self._password = secrets.token_hex(8)
        self.url = self._url_of("postgres")
        password_file, data = self.folder / "password", self.folder / "data"
        password_file.write_text(self._password)
        self.account = {"cwd": self.folder}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            shutil.chown(self.folder, "nobody")
            shutil.chown(password_file, "nobody")
            self.account |= {"user": "nobody", "extra_groups": []}
        initdb = [programs / "initdb", data, "--username=puzzleswiss", "--auth=password"]
        initdb += [f"--pwfile={password_file}", "--encoding=UTF8", "--no-locale", "--no-sync"]
        subprocess.run(initdb, check=True, stdout=subprocess.DEVNULL, **self.account)
        command = [programs / "postgres", "-D", data, "-h", "127.0.0.1", "-p", self.port, "-k", ""]
        super().__init__([*command, *([] if durable else ["-F"])], self.folder, **self.account)

    def is_ready(self):
        return self.has_said("ready to accept connections")

    def new_database(self):
        """The URL of a new, empty database."""
        import psycopg

        name = f"test_{secrets.token_hex(4)}"
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self._url_of(name)

    def close(self):
        if self.is_running:  # unlike a kill, this gives its shared memory back
            self.process.send_signal(signal.SIGQUIT)
            self.process.wait(PATIENCE_SECONDS)
        shutil.rmtree(self.folder)

    def _url_of(self, database):
        return f"postgresql://puzzleswiss:{self._password}@127.0.0.1:{self.port}/{database}"


def _postgres_programs():
    if sys.platform == "win32":
        return None
    on_debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    found = on_debian[-1] if on_debian else shutil.which("initdb")
    return found and Path(found).resolve().parent


class AppProcess(Process):
    """Keeps its data in ``folder``/data. Settings are environment variables: REDIS_URL=..."""

    def __init__(self, command, folder, **settings):
        self.data_dir = folder / "data"
        variables = environment(PUZZLESWISS_DATA=self.data_dir, PYTHONUNBUFFERED=1, **settings)
        super().__init__(command, folder, cwd=ROOT, env=variables)


class Worker(AppProcess):
    def __init__(self, folder, program=PUZZLESWISS, **settings):
        super().__init__([*program, "worker"], folder, **settings)

    def is_ready(self):
        return self.has_said("The worker is running")


class WebProcess(AppProcess):
    def __init__(self, command, folder, port, **settings):
        self.port = port
        self.url = f"http://127.0.0.1:{port}"
        super().__init__(command, folder, **settings)

    def is_ready(self):
        return fetch(self.url + "/rules") is not None

    def is_healthy(self):
        return fetch(self.url + "/healthz") is not None


class Serve(WebProcess):
    def __init__(self, folder, program=PUZZLESWISS, **settings):
        port = free_port()
        command = [*program, "serve", "--host", "127.0.0.1", "--port", port]
        super().__init__(command, folder, port, **settings)


class Gunicorn(WebProcess):
    """With the configuration in deploy/. ``options`` override it: "--workers", 3."""

    def __init__(self, folder, *options, app="wsgi:app", **settings):
        require(find_spec("gunicorn"), "gunicorn")
        port = free_port()
        command = [sys.executable, "-m", "gunicorn", "--config", "deploy/gunicorn.conf.py"]
        command += ["--bind", f"127.0.0.1:{port}", *options, app]
        super().__init__(command, folder, port, **settings)
