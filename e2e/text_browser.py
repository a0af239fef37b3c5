"""w3m on a pseudo-terminal, worked by its keys."""

import os
import re
import subprocess
import threading
from contextlib import suppress

from e2e.server import wait_until

NEXT_CONTROL, ENTER, TOP, RELOAD, CLEAR_LINE = "\t", "\r", "g", "R", "\x15"
PAGE_HAS_LOADED = re.compile(rb"Waiting.*Viewing <", re.DOTALL)


class TextBrowser:
    def __init__(self, url, folder):
        import pty

        self.saved_page = folder / "page.txt"
        self.terminal, far_end = pty.openpty()
        environment = {"HOME": str(folder), "TERM": "xterm", "LANG": "C.UTF-8"}
        environment |= {"PATH": os.environ["PATH"], "COLUMNS": "100", "LINES": "60"}
        self.process = subprocess.Popen(
            ["w3m", "-cookie", "-no-mouse", "-o", "accept_cookie=1", url],
            stdin=far_end,
            stdout=far_end,
            stderr=far_end,
            env=environment,
            start_new_session=True,
        )
        os.close(far_end)
        self.drawn = b""
        threading.Thread(target=self._drain, daemon=True).start()
        wait_until(lambda: b"Viewing <" in self.drawn)

    @property
    def text(self):
        """The page as w3m has laid it out."""
        self.saved_page.unlink(missing_ok=True)
        self._keys(f"S{CLEAR_LINE}{self.saved_page}{ENTER}")
        wait_until(lambda: self.saved_page.exists() and self.saved_page.stat().st_size)
        return self.saved_page.read_text(encoding="utf-8")

    def reload(self):
        return self._load(RELOAD)

    def find(self, words):
        self._keys(f"{TOP}/{words}{ENTER}")

    def fill_next(self, value):
        self._keys(f"{NEXT_CONTROL}{ENTER}{CLEAR_LINE}{value}{ENTER}")

    def press_next(self):
        return self._load(NEXT_CONTROL + ENTER)

    def find_button(self, label):
        self.find(f"^{label} *$")

    def press(self, label):
        self.find_button(label)
        return self._load(ENTER)

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self.terminal)

    def _load(self, keys):
        # w3m drops keys that are typed while it loads.
        self.drawn = b""
        self._keys(keys)
        wait_until(lambda: PAGE_HAS_LOADED.search(self.drawn), seconds=30)
        return self.text

    def _keys(self, keys):
        os.write(self.terminal, keys.encode())

    def _drain(self):
        with suppress(OSError):
            while screen := os.read(self.terminal, 65536):
                self.drawn += screen
