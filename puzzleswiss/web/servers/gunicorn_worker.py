"""For gunicorn: ``worker_class = "puzzleswiss.web.servers.gunicorn_worker.Worker"``."""

import sys

from gunicorn.workers import base

from puzzleswiss.web.servers import one_core
from puzzleswiss.web.servers.server import make_server


class Worker(base.Worker):
    """The built-in server, on gunicorn's sockets."""

    def run(self) -> None:
        async def show_life() -> None:
            self.notify()

        # Every second. Uvicorn times a rest by the wall clock, so one set back would silence it.
        server = make_server(self.wsgi, callback_notify=show_life, timeout_notify=-sys.maxsize)
        one_core.start(self.wsgi)
        server.run([listener.sock for listener in self.sockets])
