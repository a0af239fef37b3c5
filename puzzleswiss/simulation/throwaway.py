"""The default server in a process and a folder of its own, both gone afterwards."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from puzzleswiss.app import create_running_app
from puzzleswiss.config import PACKAGE, Config
from puzzleswiss.simulation.report import SimulationError
from puzzleswiss.web.servers.server import listen, make_server

# The child finds this very package, wherever it is installed and whatever folder it starts in.
CHILD = (
    "import sys; sys.path.append(sys.argv[1]); "
    f"from {__name__} import serve_until_orphaned; serve_until_orphaned(sys.argv[2])"
)


class Throwaway(NamedTuple):
    url: str
    config: Config
    process: "subprocess.Popen[bytes]"


@contextmanager
def throwaway_server() -> Iterator[Throwaway]:
    """It listens on loopback, and ignores DATABASE_URL, REDIS_URL and the other settings."""
    with tempfile.TemporaryDirectory(prefix="puzzleswiss-", ignore_cleanup_errors=True) as folder:
        config = Config.for_folder(Path(folder))
        command = [sys.executable, "-P", "-c", CHILD, str(PACKAGE.parent), folder]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            try:
                assert process.stdout is not None
                port = process.stdout.readline().strip().decode()
                if not port:
                    raise SimulationError("The server did not start.")
                yield Throwaway(f"http://127.0.0.1:{port}", config, process)
            finally:
                process.kill()


def serve_until_orphaned(folder: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which then ends us
    listener = listen("127.0.0.1", 0)
    server = make_server(create_running_app(Config.for_folder(Path(folder))))
    # Only now: on Windows, a thread that waits on a pipe blocks the loading of libraries.
    threading.Thread(target=_leave_with_parent, args=(folder,), daemon=True).start()
    print(listener.getsockname()[1], flush=True)
    server.run([listener])


def _leave_with_parent(folder: str) -> None:
    """The pipe closes however the parent ends, even if it is killed and cannot tidy up."""
    os.read(sys.stdin.fileno(), 1)
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(0)
