"""Long computations run in a child process, where they cannot hold up a Check.

A child has low priority and ends soon after its last call, which gives its memory back.
multiprocessing would run the main script again in it, and cannot stop a single call.
"""

import os
import pickle
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any, ParamSpec, TypeVar

import psutil

from puzzleswiss.messages import N_, UserError

PATIENCE_SECONDS = 120
#: Long enough to look at a preview and save it.
IDLE_SECONDS = 20
#: Text up to this size is read in less time than a child takes to start.
SMALL_BYTES = 20_000
TOO_SLOW = N_("That took too long and was stopped. Try again, or try a smaller file.")
DIED = N_("The server could not finish that. Try again, or try a smaller file.")
# Ctrl-C is for the parent, and the child imports from the very same places.
_PROGRAM = (
    "import signal, sys; signal.signal(signal.SIGINT, signal.SIG_IGN); sys.path[:] = sys.argv[2:]; "
    f"from {__name__} import _serve; _serve(int(sys.argv[1]))"
)
#: A crowded server keeps to one of them, and its child should not.
_CORES = os.sched_getaffinity(0) if sys.platform == "linux" else set()

P = ParamSpec("P")
T = TypeVar("T")


class Unfinished(UserError):
    """The child died or took too long."""


def aside(function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    """Call a pure function in a child, and return or raise what it does. All must be picklable.

    The child imports the function's module, so one without Flask or the models answers sooner.
    """
    call, child = pickle.dumps((function, args, kwargs)), _Child.take()
    try:
        result, error = child.answer(call)
    except BaseException:
        child.end()
        raise
    child.rest()
    if error:
        raise error
    return result  # type: ignore[no-any-return]


def aside_if(is_heavy: bool, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    return aside(function, *args, **kwargs) if is_heavy else function(*args, **kwargs)


class _Child:
    """It serves one thread at a time, so no call waits for another."""

    def __init__(self) -> None:
        command = [sys.executable, "-P", "-c", _PROGRAM, str(os.getpid()), *sys.path]
        pipe = subprocess.PIPE
        self._process: Any = subprocess.Popen(command, stdin=pipe, stdout=pipe)
        self._why = DIED
        if sys.platform == "linux":
            with suppress(OSError):
                os.sched_setaffinity(self._process.pid, _CORES)

    @classmethod
    def take(cls) -> "_Child":
        with suppress(KeyError):
            while True:
                child, retirement = _idle.popitem()  # the latest, whose caches are warm
                retirement.cancel()
                if child._process.poll() is None:
                    return child
                child.end()
        return cls()

    def answer(self, call: bytes) -> Any:
        alarm = _after(PATIENCE_SECONDS, self._stop)
        alarm.start()
        try:
            pickle.dump(call, self._process.stdin)
            self._process.stdin.flush()
            # Straight from the pipe, so that other threads get a turn between its pieces.
            return pickle.load(self._process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            raise Unfinished(self._why) from error
        finally:
            alarm.cancel()

    def rest(self) -> None:
        _idle[self] = retirement = _after(IDLE_SECONDS, self._retire)
        retirement.start()

    def end(self) -> None:
        with suppress(OSError), self._process:
            self._process.kill()

    def _retire(self) -> None:
        if _idle.pop(self, None):
            self.end()

    def _stop(self) -> None:
        self._why = TOO_SLOW
        self._process.kill()


#: Whoever removes a child from here owns it.
_idle: dict[_Child, threading.Timer] = {}


def _after(seconds: float, action: Callable[[], None]) -> threading.Timer:
    timer = threading.Timer(seconds, action)
    timer.daemon = True
    return timer


def _serve(parent_id: int) -> None:
    if sys.platform == "win32":
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(5)  # any lower, and a busy machine would hardly run it at all
    threading.Thread(target=_leave_with, args=(parent_id,), daemon=True).start()
    replies, sys.stdout = sys.stdout.buffer, sys.stderr
    with suppress(EOFError, OSError, pickle.UnpicklingError):  # the parent has gone
        while True:
            replies.write(_reply(pickle.load(sys.stdin.buffer)))
            replies.flush()
    os._exit(0)


def _reply(call: bytes) -> bytes:
    try:
        function, args, kwargs = pickle.loads(call)
        return pickle.dumps((function(*args, **kwargs), None))
    except MemoryError:
        return pickle.dumps((None, Unfinished(DIED)))
    except Exception as error:
        if not isinstance(error, UserError):
            error.add_note("".join(traceback.format_tb(error.__traceback__)))
        return pickle.dumps((None, error))


def _leave_with(parent_id: int) -> None:
    """On Windows, a thread that waited on the pipe would block the loading of libraries."""
    with suppress(psutil.NoSuchProcess):
        psutil.Process(parent_id).wait()
    os._exit(0)
