"""The event loop on Windows. Unlike select(), completion ports take any number of connections."""

import asyncio
import socket
import sys
from collections.abc import Awaitable, Callable
from typing import Any

#: The name is gone, the connection was aborted, or it was reset.
CALLER_LEFT = (64, 1236, 10053, 10054)


async def next_caller(accept: Callable[[], Awaitable[Any]]) -> Any:
    """asyncio stops listening for good if a device hangs up while it is being accepted."""
    while True:
        try:
            return await accept()
        except OSError as error:
            if getattr(error, "winerror", None) not in CALLER_LEFT:
                raise


if sys.platform == "win32":

    class PatientProactor(asyncio.IocpProactor):
        def accept(self, listener: socket.socket) -> "asyncio.Future[Any]":
            accept = super().accept
            return self._loop.create_task(next_caller(lambda: accept(listener)))

    def new_loop() -> asyncio.AbstractEventLoop:
        return asyncio.ProactorEventLoop(PatientProactor())
