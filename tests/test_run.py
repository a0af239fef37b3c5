"""The decisions of run.py. The programs that it would start are recorded, not run."""

import ast
import os
import shutil
import sys
import tomllib
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

import run

PROJECT = run.ROOT
SOURCE = (PROJECT / "run.py").read_text(encoding="utf-8")


class Computer:
    """Stands in for ``run.succeeds``. A command fails if it holds one of the ``failing`` texts."""

    def __init__(self):
        self.commands = []
        self.failing = []
        self.programs = {}

    def __call__(self, *command, quiet=False):
        line = " ".join(map(str, command))
        self.commands.append(line)
        if any(text in line for text in self.failing):
            return False
        if "-m venv" in line:
            shutil.rmtree(command[-1], ignore_errors=True)
            run.venv_python().parent.mkdir(parents=True)
            run.venv_python().touch()
        if "apt-get install" in line:
            self.programs["chromium"] = "/usr/bin/chromium"
        return "import pip" not in line or run.venv_python().exists()

    def ran(self, text):
        return [line for line in self.commands if text in line]


@pytest.fixture
def computer(tmp_path, monkeypatch):
    for name in "pyproject.toml", "constraints.txt":
        (tmp_path / name).write_text("first")
    computer = Computer()
    monkeypatch.setattr(run, "ROOT", tmp_path)
    monkeypatch.setattr(run, "succeeds", computer)
    monkeypatch.setattr(run.shutil, "which", computer.programs.get)
    monkeypatch.setattr(run.os, "environ", {})
    monkeypatch.setattr(run.sys, "platform", "linux")
    monkeypatch.setattr(run, "can_use_apt", lambda: False)
    return computer


def test_an_old_python_gets_a_message(monkeypatch):
    ast.parse(SOURCE, feature_version=(3, 6))
    monkeypatch.setattr(sys, "version_info", (3, 9, 0))
    with pytest.raises(SystemExit, match=r"needs Python 3\.11"):
        exec(SOURCE, {})


def test_only_the_standard_library_is_imported():
    nodes = list(ast.walk(ast.parse(SOURCE)))
    modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    modules += [name.name for node in nodes if isinstance(node, ast.Import) for name in node.names]
    assert {module.split(".")[0] for module in modules} <= sys.stdlib_module_names


def test_every_dependency_is_pinned_within_its_range():
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    lines = (PROJECT / "constraints.txt").read_text(encoding="utf-8").splitlines()
    pins = dict(line.split(";")[0].split("==") for line in lines if line[:1].isalpha())
    for group in project["dependencies"], *project["optional-dependencies"].values():
        for wanted in map(Requirement, group):
            if wanted.name != "tzdata":
                assert pins[canonicalize_name(wanted.name)] in wanted.specifier


def test_the_product_allows_nothing_older_than_what_is_tested_and_has_upper_bounds():
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    pins = (PROJECT / "constraints.txt").read_text(encoding="utf-8")
    needed = project["dependencies"] + project["optional-dependencies"]["server"]
    for wanted in map(Requirement, needed):
        bounds = {each.operator: each.version for each in wanted.specifier}
        if wanted.name != "tzdata" and "==" not in bounds:
            assert bounds.keys() == {">=", "<"}, wanted
            assert f"\n{wanted.name}=={bounds['>=']}" in pins, wanted


@pytest.mark.parametrize("python", ["3.11.2", "3.12.3", "3.13.5", "3.14.1"])
def test_the_pins_suit_other_pythons(python):
    """One pin that does not would cost all the others. Debian 12 has Python 3.11.2."""
    there = {"python_full_version": python, "python_version": python.rpartition(".")[0]}
    installed = {canonicalize_name(each.name): each for each in metadata.distributions()}
    lines = (PROJECT / "constraints.txt").read_text(encoding="utf-8").splitlines()
    for pin in (Requirement(line) for line in lines if line[:1].isalpha()):
        package = installed.get(pin.name)
        applies = pin.marker is None or pin.marker.evaluate(there)
        if applies and package and package.version in pin.specifier:
            assert python in SpecifierSet(package.metadata.get("Requires-Python", "")), pin


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("", "-m puzzleswiss serve"),
        ("--port 9000", "-m puzzleswiss serve --port 9000"),
        ("--version", "-m puzzleswiss --version"),
        ("roster show a.csv", "-m puzzleswiss roster show a.csv"),
        ("test -x", "-m pytest -n 3 --dist loadfile -x"),
    ],
)
def test_the_first_word_chooses_the_command(arguments, expected):
    assert run.command_for(arguments.split()) == expected.split()


def test_it_installs_only_for_new_extras_or_changed_files(computer):
    for extras in [], [], ["test"], [], ["test"]:
        run.prepare(extras)
    (run.ROOT / "constraints.txt").write_text("second")
    run.prepare()
    assert [line.split("--editable ")[1] for line in computer.ran("pip install")] == [
        ". -c constraints.txt",
        ".[test] -c constraints.txt",
        ".[test] -c constraints.txt",
    ]
    assert len(computer.ran("-m venv")) == 1


def test_a_half_made_or_broken_environment_is_made_again(computer):
    computer.failing = ["pip install"]
    with pytest.raises(SystemExit, match="internet"):
        run.prepare()
    computer.failing = []
    run.prepare().unlink()
    assert run.prepare().exists()
    assert len(computer.ran("-m venv")) == 3


def test_pins_that_do_not_suit_the_computer_are_dropped(computer):
    computer.failing = ["constraints.txt"]
    run.prepare()
    assert computer.ran("pip install")[-1].endswith("--editable .")


def test_a_failed_update_does_not_stop_the_lesson(computer, capsys):
    run.prepare()
    (run.ROOT / "pyproject.toml").write_text("second")
    computer.failing = ["pip install"]
    assert run.prepare().exists()
    assert "update failed" in capsys.readouterr().err


def test_debian_without_venv_is_told_what_to_install(computer, monkeypatch):
    monkeypatch.setitem(sys.modules, "ensurepip", None)
    with pytest.raises(SystemExit, match=r"apt install python3\.\d+-venv"):
        run.prepare()


def test_a_browser_that_does_not_start_is_passed_over(computer):
    computer.programs.update({"chromium-browser": "/stub", "google-chrome": "/chrome"})
    computer.failing = ["/stub"]
    assert run.find_browser() == "/chrome"


def test_the_variable_overrides_the_search_and_is_checked(computer):
    computer.programs["chromium"] = "/chromium"
    os.environ[run.BROWSER_VARIABLE] = "/mistyped"
    with pytest.raises(SystemExit, match="/mistyped"):
        run.get_browser(Path("python"))


def test_browsers_are_found_on_macos_and_windows(computer, monkeypatch, tmp_path):
    chrome = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"
    computer.programs[chrome] = chrome
    monkeypatch.setattr(sys, "platform", "darwin")
    assert run.find_browser() == chrome

    edge = tmp_path / "Microsoft/Edge/Application/msedge.exe"
    edge.parent.mkdir(parents=True)
    edge.touch()
    os.environ["PROGRAMFILES(X86)"] = str(tmp_path)
    monkeypatch.setattr(sys, "platform", "win32")
    assert run.find_browser() == str(edge)


def test_without_a_browser_it_tries_playwrights_then_debians(computer, monkeypatch):
    assert run.get_browser(Path("python")) is None
    assert not computer.ran("install")

    computer.failing = ["playwright"]
    with pytest.raises(run.NoBrowserError):
        run.get_browser(Path("python"))
    assert computer.ran("playwright install chromium")
    assert not computer.ran("apt-get")

    monkeypatch.setattr(run, "can_use_apt", lambda: True)
    assert run.get_browser(Path("python")) == "/usr/bin/chromium"


def test_with_no_browser_to_be_had_the_other_tests_run(computer, monkeypatch, capsys):
    monkeypatch.chdir(PROJECT)
    started = []
    monkeypatch.setattr(run, "wait_for", lambda command: started.append(command) or 0)
    computer.failing = ["playwright"]
    assert run.main(["test"]) == 1
    assert [command[-2:] for command in started] == [["--deselect", "e2e/"]]
    assert "sudo apt install chromium" in capsys.readouterr().err.partition("did not run")[2]


def test_a_browser_is_fetched_only_for_browser_tests():
    assert run.needs_browser([])
    assert run.needs_browser(["-k", "late"])
    assert run.needs_browser(["tests", "e2e/test_contest.py"])
    assert not run.needs_browser(["-x", "tests/rules"])


def test_the_tests_get_their_extras_the_browser_and_the_last_word(computer, monkeypatch):
    monkeypatch.chdir(PROJECT)
    monkeypatch.setattr(run, "hand_over", lambda command: 3)
    computer.programs["chromium"] = sys.executable
    assert run.main(["test"]) == 3
    assert computer.ran(".[server,test]")
    assert os.environ[run.BROWSER_VARIABLE] == sys.executable
