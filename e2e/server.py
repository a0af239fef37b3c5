"""A real ``puzzleswiss serve`` on loopback, with a data folder of its own."""

import os
import re
import socket
import subprocess
import sys
import time
import urllib.request

from puzzleswiss.app import create_app
from puzzleswiss.config import Config
from puzzleswiss.services.contests.state import load_state

SETTINGS = ("DATABASE_URL", "REDIS_URL", "SECRET_KEY", "PUZZLESWISS_URL", "PUZZLESWISS_PROXIES")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.1)
    return result


class Server:
    def __init__(self, folder, **environment):
        self.data_dir = folder / "data"
        self.log_path = folder / "server.log"
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        inherited = {name: value for name, value in os.environ.items() if name not in SETTINGS}
        self.environment = inherited | environment
        self._reader = None

    def start(self):
        command = [sys.executable, "-m", "puzzleswiss", "serve", "--host", "127.0.0.1"]
        command += ["--port", str(self.port), "--data", str(self.data_dir)]
        with self.log_path.open("a") as log:
            self.process = subprocess.Popen(command, stdout=log, stderr=log, env=self.environment)
        wait_until(self._is_healthy)
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    @property
    def log(self):
        return self.log_path.read_text(encoding="utf-8")

    @property
    def welcome_url(self):
        return wait_until(lambda: re.search(r"http://\S+/welcome/\S+", self.log))[0]

    def call(self, service, *args, **kwargs):
        """Call a service on the server's database, from the test's own process."""
        self._reader = self._reader or create_app(Config.for_folder(self.data_dir))
        with self._reader.app_context():
            return service(*args, **kwargs)

    def state(self, contest_id=1):
        return self.call(load_state, contest_id)

    def _is_healthy(self):
        assert self.process.poll() is None, self.log
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            return direct.open(self.url + "/healthz", timeout=5).status == 200
        except OSError:
            return False
