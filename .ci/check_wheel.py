"""Install a wheel into a fresh environment outside the checkout, and serve pages from it.

With an argument, such as a git+file:// URL, that is installed in place of a new wheel.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from tests.servers import ROOT, Serve, fetch, wait_until


def run(*command):
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def build_wheel(folder):
    run(sys.executable, "-m", "build", "--outdir", folder, ROOT)  # by way of the sdist
    return next(folder.glob("*.whl"))


def check_pages(server):
    wait_until(server.is_healthy)
    welcome = wait_until(lambda: re.search(r"/welcome/\S+", server.log))[0]
    pages = "".join(fetch(server.url + path).decode() for path in ("/", "/rules", welcome))
    assets = set(re.findall(r'<(?:link|script|img)\b[^>]*?(?:href|src)="(/[^"]+)"', pages))
    assert {".css", ".js", ".svg"} <= {Path(path.partition("?")[0]).suffix for path in assets}
    for path in assets:
        assert len(fetch(server.url + path) or "") > 100, f"{path} is missing or empty"
    print(f"Served three pages and {len(assets)} assets.")


with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    package = sys.argv[1] if len(sys.argv) > 1 else build_wheel(folder)
    programs = folder / "venv" / "bin"
    run(sys.executable, "-m", "venv", programs.parent)
    # -I, so that nothing is found through PYTHONPATH or the current folder.
    pip = [programs / "python", "-I", "-m", "pip", "install", "--quiet", "--no-compile"]
    run(*pip, "-c", ROOT / "constraints.txt", package)
    command = [programs / "python", "-I", programs / "puzzleswiss"]
    run(*command, "--help")  # imports every command's module
    with Serve(folder, command) as server:
        check_pages(server)
        assert server.stop() == 0, server.log
