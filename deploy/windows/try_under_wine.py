"""Use the zip for Windows under Wine, as a teacher would, and play a contest from it.

  python deploy/windows/try_under_wine.py ZIP [PLAYERS]

On Debian 12 it needs the packages wine, wine64 and binutils-mingw-w64-x86-64.
"""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from http.client import HTTPConnection
from io import BytesIO
from pathlib import Path
from urllib.parse import urlencode, urlsplit
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

CONNECTIONS = 600  # more than select() can watch on Windows
PATIENCE_SECONDS = 180
#: Packages written in Rust need this DLL, which Windows has and Wine 8 lacks. It is not in the zip.
STAND_IN = "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"
UNUSED_BY_A_CONTEST = (
    "import PIL.Image, chardet, python_calamine, rustworkx, puzzleswiss.network as network; "
    "print([each.kind for each in network.local_addresses()])"
)

browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())


def run(*command: str | Path, cwd: Path | None = None) -> None:
    # Wine cannot hand Python a terminal that is not one, so its output goes through a pipe.
    done = subprocess.run(command, cwd=cwd, input=b"", capture_output=True, timeout=1800)
    print((done.stdout + done.stderr).decode(errors="replace"), end="")
    done.check_returncode()


def check(holds: object, what: str) -> None:
    if not holds:
        sys.exit(f"FAILED: {what}")
    print(f"ok: {what}", flush=True)


def set_up_wine(drive: Path) -> None:
    run("wine", "winecfg", "-v", "win10")
    (drive / "stand-in.def").write_text(STAND_IN)
    link = ["x86_64-w64-mingw32-ld", "--dll", "--entry", "0", "stand-in.def"]
    run(*link, "-o", "windows/system32/bcryptprimitives.dll", cwd=drive)
    # The "browser" of this Windows only notes the address that it is asked to open.
    (drive / "browser.cmd").write_text("@echo %1> C:\\opened.txt\r\n")
    run("wine", "reg", "delete", r"HKCR\http", "/f")
    note = r"cmd /c C:\browser.cmd %1"
    run("wine", "reg", "add", r"HKCR\http\shell\open\command", "/ve", "/d", note, "/f")


@contextmanager
def serving(folder: Path, drive: Path, port: int) -> Iterator[str]:
    """Gives the address that the browser was sent to. Ends abruptly, as closing the window does."""
    (opened := drive / "opened.txt").write_text("")
    command = f"wine cmd /c PuzzleSwiss.cmd serve --host 127.0.0.1 --port {port}".split()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=folder, **pipes) as server:
        try:
            deadline = time.monotonic() + PATIENCE_SECONDS
            while not opened.read_text() and server.poll() is None and time.monotonic() < deadline:
                time.sleep(0.5)
            check(opened.read_text(), "it starts and opens the browser")
            yield opened.read_text().strip()
        finally:
            subprocess.run(["wineserver", "--kill"])  # only what runs in our own WINEPREFIX
            print(server.communicate()[0].decode(errors="replace"))


def read(url: str | Request, data: bytes | None = None) -> bytes:
    with browser.open(url, data, PATIENCE_SECONDS) as reply:
        return reply.read()


def token_on(url: str) -> dict[str, str]:
    return {"csrf_token": re.findall(r'name="csrf_token" value="(.*?)"', read(url).decode())[0]}


def all_are_served_at_once(port: int) -> bool:
    with ExitStack() as stack:
        devices = [HTTPConnection("127.0.0.1", port, timeout=60) for _ in range(CONNECTIONS)]
        for device in devices * 2:  # the second time shows that each was kept open
            stack.callback(device.close)
            device.request("GET", "/rules")
            reply = device.getresponse()
            if not reply.read() or reply.status != 200 or reply.will_close:
                return False
    return True


def try_out(archive: Path, players: str, drive: Path) -> None:
    first, second = drive / "Łucja Ávila & Co (1)", drive / "next version"
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    site, backups = f"http://127.0.0.1:{port}", f"http://127.0.0.1:{port}/teacher/backups"
    shutil.unpack_archive(archive, first)
    with serving(first, drive, port) as welcome:
        account = token_on(welcome) | {"name": "Łucja", "password": "correct horse"}
        check(b"New contest" in read(welcome, urlencode(account).encode()), "an account is made")
        check(b"firewall" in read(f"{site}/teacher/network"), "the network page opens")
        check(all_are_served_at_once(port), f"{CONNECTIONS} connections are held at once")
        backup = read(f"{backups}/download")
        check(zipfile.is_zipfile(BytesIO(backup)), "a backup is downloaded")
    shutil.rmtree(first)
    shutil.unpack_archive(archive, second)
    with serving(second, drive, port) as page:
        is_kept = urlsplit(page).path == "/teacher" and b"New contest" in read(page)
        check(is_kept, "a zip unpacked elsewhere finds the data and the sign-in")
        fields = token_on(backups) | {"sure": "y", "file": FileStorage(BytesIO(backup), "a.zip")}
        boundary, body = encode_multipart(fields)
        kind = {"Content-Type": f'multipart/form-data; boundary="{boundary}"'}
        check(b"is restored" in read(Request(backups, body, kind)), "the backup is restored")
    run("wine", "program/python.exe", "-c", UNUSED_BY_A_CONTEST, cwd=second)
    print("ok: the other compiled packages load, and the adapters are listed")
    run("wine", "cmd", "/c", "PuzzleSwiss.cmd", "simulate", "--players", players, cwd=second)
    print("ok: a contest is played to the end, and no answer is lost")


def main(archive: str, players: str = "12") -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as prefix:
        # numpy needs functions that Wine's own C library lacks.
        overrides = "ucrtbase=n,b;mscoree,mshtml,winemenubuilder.exe="
        os.environ.update(
            WINEPREFIX=prefix, WINEDEBUG="-all", WINEDLLOVERRIDES=overrides, LC_ALL="C.UTF-8"
        )
        try:
            set_up_wine(Path(prefix, "drive_c"))
            try_out(Path(archive), players, Path(prefix, "drive_c"))
        finally:
            subprocess.run(["wineserver", "--kill"])


if __name__ == "__main__":
    main(*sys.argv[1:])
