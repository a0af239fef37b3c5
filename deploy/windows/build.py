"""Build dist/PuzzleSwiss-VERSION-windows.zip, which needs no Python, administrator or internet.

  python deploy/windows/build.py

Run it with the Python in .venv, on any system, with micromamba on the PATH.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).resolve().parents[2]
PYTHON = "3.11"  # later ones do not start under Wine 8, where the zip is tried
WINDOWS = {
    "sys_platform": "win32",
    "platform_system": "Windows",
    "platform_machine": "AMD64",
    "os_name": "nt",
    "python_version": PYTHON,
    "extra": "",
}
#: These have no build for Windows, and work without their compiled part.
TAKEN_FROM_HERE = ("rcssmin", "rjsmin")
#: Windows unzips slowly, file by file.
UNUSED = shutil.ignore_patterns(
    *("__pycache__", "test", "tests", "*.pyi", "*.pdb", "*.lib", "api-ms-*", "site-packages"),
    *("idlelib", "tkinter", "_tkinter.pyd", "turtledemo", "ensurepip", "lib2to3", "t[ck]*86t.dll"),
)
LAUNCHER = r"""@echo off
title PuzzleSwiss
if not exist "%~dp0program\python.exe" (
  echo Unzip first: right-click the zip, choose Extract All, and start PuzzleSwiss from there.
  pause
  exit /b 1
)
if not "%~1"=="" goto command
echo Starting PuzzleSwiss. The first time can take a minute.
"%~dp0program\python.exe" -X utf8 -m puzzleswiss serve
if errorlevel 1 pause
exit /b
:command
"%~dp0program\python.exe" -X utf8 -m puzzleswiss %*
"""


def add_python(program: Path, scratch: Path) -> None:
    source = scratch / "python"
    create = ["micromamba", "create", "--yes", "--quiet", "--prefix", source, f"python={PYTHON}"]
    where = ["--platform", "win-64", "--override-channels", "--channel", "conda-forge"]
    subprocess.run([*create, *where], check=True, env=os.environ | {"CONDA_OVERRIDE_WIN": "10"})
    for folder in "Lib", "DLLs":
        shutil.copytree(source / folder, program / folder, ignore=UNUSED)
    files = [source / "python.exe", *source.glob("*.dll"), *source.glob("Library/bin/*.dll")]
    unused = UNUSED("", [file.name for file in files])
    for file in files:
        if file.name not in unused:
            shutil.copy(file, program)
    for record in source.glob("conda-meta/*.json"):
        package = json.loads(record.read_bytes())
        if (licences := Path(package["extracted_package_dir"], "info/licenses")).is_dir():
            shutil.copytree(licences, program / "licences" / package["name"])
    # With this file Python ignores the registry, the environment and any other Python.
    (program / f"python{PYTHON.replace('.', '')}._pth").write_text("DLLs\nLib\npackages\n")


def add_packages(program: Path, scratch: Path) -> None:
    """pip would judge "only on Windows" by this computer, so requirements are followed here."""
    target, pip = scratch / "packages", [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", scratch, ROOT], check=True)
    install = [*pip, "install", "--no-deps", "--no-compile", "--only-binary", ":all:"]
    install += ["--platform", "win_amd64", "--python-version", PYTHON, "--target", str(target)]
    for name in TAKEN_FROM_HERE:
        for file in metadata.files(name) or []:
            if file.suffix not in (".so", ".pyd", ".pyc"):
                (target / file).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(file.locate(), target / file)
    wanted = [str(wheel) for wheel in scratch.glob("*.whl")]
    while wanted:
        subprocess.run([*install, "-c", ROOT / "constraints.txt", *wanted], check=True)
        shutil.rmtree(target / "bin", ignore_errors=True)
        wanted = missing(metadata.distributions(path=[str(target)]))
        os.utime(target)  # importlib remembers a folder's list until its date changes
    shutil.copytree(target, program / "packages", ignore=UNUSED)


def missing(installed: Iterable[metadata.Distribution]) -> list[str]:
    present = {canonicalize_name(each.name): each for each in installed}
    needed = [Requirement(line) for each in present.values() for line in each.requires or []]
    return [
        f"{each.name}{each.specifier}"
        for each in needed
        if canonicalize_name(each.name) not in present
        and (each.marker is None or each.marker.evaluate(WINDOWS))
    ]


def main() -> None:
    if not shutil.which("micromamba"):
        sys.exit("This needs micromamba on the PATH, to fetch Python for Windows.")
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    with tempfile.TemporaryDirectory() as scratch:
        top = Path(scratch, "zip")
        add_python(top / "program", Path(scratch))
        add_packages(top / "program", Path(scratch))
        (top / "PuzzleSwiss.cmd").write_text(LAUNCHER, newline="\r\n")
        shutil.copy(ROOT / "LICENSE", top / "program")
        print(shutil.make_archive(str(ROOT / f"dist/PuzzleSwiss-{version}-windows"), "zip", top))


if __name__ == "__main__":
    main()
