"""Set up PuzzleSwiss in its own .venv folder, and run it.

  python run.py [--host H] [--port P] [--data DIR]   start the server
  python run.py test [pytest options]                run the tests
  python run.py COMMAND ...                          any other command, such as: roster show FILE

Only the first run needs the internet.
"""

# Standard library only, and no syntax newer than Python 3.6, so that an old Python gets as far as
# the message below. Python 2 stops at the next annotation and prints that line, comment included.
# ruff: noqa: E402
import sys

OLDEST: "tuple[int, int]" = (3, 11)  # PuzzleSwiss needs Python 3.11+. Try: python3 run.py

if sys.version_info < OLDEST:
    sys.exit(
        f"PuzzleSwiss needs Python 3.11 or newer, but this is Python {sys.version.split()[0]}.\n"
        "Get a newer one from https://www.python.org/downloads/ and try again."
    )

import hashlib
import importlib.util
import os
import shutil
import signal
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent
BROWSER_VARIABLE = "PUZZLESWISS_BROWSER"
BROWSER_COMMANDS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"]
MAC_BROWSERS = [
    "Google Chrome.app/Contents/MacOS/Google Chrome",
    "Chromium.app/Contents/MacOS/Chromium",
]
WINDOWS_BROWSERS = [
    "Google/Chrome/Application/chrome.exe",
    "Chromium/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
]
LAUNCH_PLAYWRIGHTS_BROWSER = """
from playwright.sync_api import sync_playwright
with sync_playwright() as playwright:
    playwright.chromium.launch().close()
"""
NO_BROWSER = (
    "The browser tests need Chromium or Google Chrome, and neither could be found or downloaded.\n"
    f"Install one (Debian: sudo apt install chromium), or set {BROWSER_VARIABLE} to its path."
)


class NoBrowserError(Exception):
    pass


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def succeeds(*command: str | Path, quiet: bool = False) -> bool:
    """Run a step of the set-up. It leaves standard input and output to the command asked for."""
    output = subprocess.DEVNULL if quiet else sys.stderr
    try:
        step = subprocess.run(
            command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
    except OSError:
        return False
    return step.returncode == 0


def venv_python() -> Path:
    return ROOT / ".venv" / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def fingerprint() -> str:
    """Changes when an install is due. An editable install also depends on where the folder is."""
    files = [(ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")]
    return hashlib.sha256(b"\0".join([os.fsencode(ROOT), *files])).hexdigest()


def prepare(extras: Iterable[str] = ()) -> Path:
    """Make sure that .venv holds the project with these extras, and return its Python."""
    python = venv_python()
    # The stamp is empty during the first install, and then holds a fingerprint and the extras.
    stamp = ROOT / ".venv" / "puzzleswiss-installed"
    recorded = stamp.read_text(encoding="utf-8").split() if stamp.exists() else None
    if recorded == [] or not succeeds(python, "-c", "import pip", quiet=True):
        make_venv()
        stamp.write_text("", encoding="utf-8")
        recorded = None
    installed_from, *installed = recorded or [""]
    wanted = sorted({*installed, *extras})
    if installed_from == fingerprint() and wanted == installed:
        return python
    if install(wanted):
        make_path_relative()
        stamp.write_text(" ".join([fingerprint(), *wanted]), encoding="utf-8")
    elif installed_from and not extras:
        say("The update failed, so PuzzleSwiss starts with the packages that it already has.")
    else:
        sys.exit(
            "PuzzleSwiss could not install its packages; the cause is above.\n"
            "If it is the internet and your school uses a proxy, set HTTPS_PROXY to its address.\n"
            "If a package could not be built on Windows, use the zip for Windows instead."
        )
    return python


def make_path_relative() -> None:
    """pip notes this folder in UTF-8. Windows reads that in a code page, and dies of an Á or Ł."""
    for packages in ("Lib/site-packages", "lib/*/site-packages"):
        for note in (ROOT / ".venv").glob(f"{packages}/*puzzleswiss.pth"):
            note.write_text(os.path.relpath(ROOT, note.parent) + "\n", encoding="ascii")


def make_venv() -> None:
    if not importlib.util.find_spec("ensurepip"):
        sys.exit(
            "This Python cannot make virtual environments. On Debian or Ubuntu, run\n"
            f"    sudo apt install python3.{sys.version_info[1]}-venv\n"
            "and try again."
        )
    say("Setting up PuzzleSwiss in the folder .venv ...")
    # When .venv is active, sys.executable is one of the files about to be replaced.
    base_python = getattr(sys, "_base_executable", sys.executable)
    if not succeeds(base_python, "-m", "venv", "--clear", ROOT / ".venv"):
        sys.exit(
            f"PuzzleSwiss could not make {ROOT / '.venv'}.\n"
            "Move PuzzleSwiss to a folder that you may write to, such as Documents, and try again."
        )


def install(extras: Sequence[str]) -> bool:
    say("Installing packages. This needs the internet, and takes a minute or two ...")
    project = f".[{','.join(extras)}]" if extras else "."
    options = ["--quiet", "--disable-pip-version-check", "--prefer-binary", "--retries", "2"]
    pip = [str(venv_python()), "-m", "pip", "install", *options, "--editable", project]
    if succeeds(*pip, "-c", "constraints.txt"):
        return True
    # A pinned release may have no build for this computer when another release has.
    say("The tested versions could not be installed. Trying others ...")
    return succeeds(*pip)


def find_browser() -> str | None:
    """The path of an installed Chromium or Chrome. None means: use Playwright's own."""
    chosen = os.environ.get(BROWSER_VARIABLE)
    if chosen:
        return shutil.which(chosen) or chosen
    if sys.platform == "win32":
        variables = ["PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"]
        folders = [os.environ[name] for name in variables if name in os.environ]
        paths = [Path(folder, name) for name in WINDOWS_BROWSERS for folder in folders]
        return next((str(path) for path in paths if path.is_file()), None)
    candidates = BROWSER_COMMANDS.copy()
    if sys.platform == "darwin":
        candidates += [
            f"{top}/Applications/{app}" for app in MAC_BROWSERS for top in ("", Path.home())
        ]
    found = filter(None, map(shutil.which, candidates))
    # Ubuntu's chromium-browser can be a stub that only says how to install the real one.
    return next((path for path in found if succeeds(path, "--version", quiet=True)), None)


def can_use_apt() -> bool:
    return sys.platform == "linux" and os.geteuid() == 0 and bool(shutil.which("apt-get"))


def get_browser(python: Path) -> str | None:
    """Like ``find_browser``, but install a browser if there is none, or raise NoBrowserError."""
    browser = find_browser()
    if browser and not Path(browser).is_file():
        sys.exit(f"{BROWSER_VARIABLE} is set to {browser}, but there is no such program.")
    if browser or succeeds(python, "-c", LAUNCH_PLAYWRIGHTS_BROWSER, quiet=True):
        return browser
    say("The tests need a browser. Downloading Playwright's Chromium ...")
    if succeeds(python, "-m", "playwright", "install", "chromium") and succeeds(
        python, "-c", LAUNCH_PLAYWRIGHTS_BROWSER, quiet=True
    ):
        return None
    if can_use_apt():
        say("That did not work. Installing the system's Chromium ...")
        succeeds("apt-get", "update", "-qq")
        apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "install", "-qq", "-y"]
        succeeds(*apt, "--no-install-recommends", "chromium")
        browser = find_browser()
        if browser:
            return browser
    raise NoBrowserError


def needs_browser(pytest_arguments: Sequence[str]) -> bool:
    """Browser tests are in e2e/, and run unless only parts of tests/ are named."""
    tops = {top for argument in pytest_arguments for top in Path(argument).parts[:1]}
    return "e2e" in tops or "tests" not in tops


def command_for(arguments: Sequence[str]) -> list[str]:
    """What to ask of the Python in .venv."""
    first = arguments[0] if arguments else "-"
    if first == "test":
        # A file's tests share servers and browsers, so each file stays in one process.
        # Much of their time is waiting, so even two cores have room for three.
        parallel = ["-n", "3", "--dist", "loadfile"]
        return ["-m", "pytest", *parallel, *arguments[1:]]
    if first.startswith("-") and first != "--version":
        return ["-m", "puzzleswiss", "serve", *arguments]
    return ["-m", "puzzleswiss", *arguments]


def hand_over(command: list[str]) -> int:
    """Run the command so that it alone deals with Ctrl-C, and its exit status is ours."""
    if sys.platform != "win32":
        os.execv(command[0], command)
    return wait_for(command)  # Windows cannot replace a process.


def wait_for(command: list[str]) -> int:
    # Ctrl-C goes to both processes.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command)


def run_other_tests(command: list[str]) -> int:
    """Run the other tests. The run still fails, so that nobody takes it for a whole one."""
    say(f"{NO_BROWSER}\nRunning the other tests ...")
    status = wait_for([*command, "--deselect", "e2e/"])
    say(f"\nThe browser tests did not run.\n{NO_BROWSER}")
    return status or 1


def main(arguments: Sequence[str]) -> int:
    if arguments and arguments[0] in ("-h", "--help"):
        print(__doc__)
        return 0
    if not (ROOT / "pyproject.toml").is_file():
        sys.exit("run.py needs the rest of PuzzleSwiss beside it. Unpack the whole download first.")
    testing = bool(arguments) and arguments[0] == "test"
    try:
        python = prepare(["server", "test"] if testing else [])
        if testing:
            os.chdir(ROOT)
            browser = get_browser(python) if needs_browser(arguments[1:]) else find_browser()
            if browser:
                os.environ[BROWSER_VARIABLE] = browser
    except NoBrowserError:
        return run_other_tests([str(python), *command_for(arguments)])
    except KeyboardInterrupt:
        say("\nStopped. Run the same command to try again.")
        return 130
    return hand_over([str(python), *command_for(arguments)])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
