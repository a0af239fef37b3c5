import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from puzzleswiss import aside as module
from puzzleswiss import fide
from puzzleswiss.aside import Unfinished, aside, aside_if
from puzzleswiss.config import PACKAGE
from puzzleswiss.services.errors import FieldError
from puzzleswiss.services.typed_text import tidy_line


def test_one_child_of_low_priority_serves_call_after_call():
    child = aside(os.getpid)
    assert aside(print, "stray words") is None
    assert os.getpid() != child == aside_if(True, os.getpid)
    assert aside_if(False, os.getpid) == os.getpid()
    low = psutil.BELOW_NORMAL_PRIORITY_CLASS if psutil.WINDOWS else min(19, os.nice(0) + 5)
    assert psutil.Process(child).nice() == low


@pytest.mark.parametrize(
    ("kind", "call"),
    [
        (FieldError, (tidy_line, "100% long", "aim", 3)),
        (fide.TrfError, (fide.read_trf, "001 %s")),
        (ValueError, (int, "x")),
    ],
)
def test_an_error_comes_back_as_it_was_raised(kind, call):
    with pytest.raises(kind) as here:
        call[0](*call[1:])
    with pytest.raises(kind) as there:
        aside(*call)
    vars(there.value).pop("__notes__", None)
    assert (str(there.value), repr(vars(there.value))) == (str(here.value), repr(vars(here.value)))
    if kind is FieldError:
        assert there.value.message.template.plural == here.value.message.template.plural


def test_threads_get_their_own_answers():
    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(lambda n: aside(abs, -n), range(40))) == list(range(40))


def test_a_child_that_dies_or_takes_too_long_is_explained_and_replaced(monkeypatch):
    with pytest.raises(Unfinished, match="could not finish"):
        aside(os._exit, 1)
    child = aside(os.getpid)
    with monkeypatch.context() as patch, pytest.raises(Unfinished, match="too long"):
        patch.setattr(module, "PATIENCE_SECONDS", 0.05)
        aside(time.sleep, 60)
    assert not psutil.pid_exists(child)
    assert aside(abs, -1) == 1


def test_an_idle_child_ends(monkeypatch):
    monkeypatch.setattr(module, "IDLE_SECONDS", 0.2)
    psutil.Process(aside(os.getpid)).wait(30)
    assert aside(abs, -1) == 1


def test_a_busy_child_ends_when_its_parent_is_killed():
    work = "import os; print(os.getpid(), flush=True)\nwhile True: pass"
    program = f"from puzzleswiss.aside import aside; aside(exec, {work!r})"
    command = [sys.executable, "-c", program]
    with subprocess.Popen(command, cwd=PACKAGE.parent, stderr=subprocess.PIPE) as parent:
        assert int(parent.stderr.readline()) != parent.pid
        parent.kill()
        parent.wait()
        assert parent.communicate(timeout=30)[1] == b""  # the child holds the pipe while it lives
