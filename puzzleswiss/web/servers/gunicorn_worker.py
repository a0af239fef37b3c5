"""For gunicorn: ``worker_class = "puzzleswiss.web.servers.gunicorn_worker.Worker"``."""

from gunicorn.workers import base

from puzzleswiss.web.servers.server import make_server


class Worker(base.Worker):
    """The built-in server, on gunicorn's sockets."""

    def run(self) -> None:
        async def show_life() -> None:
            self.notify()

        server = make_server(self.wsgi, callback_notify=show_life, timeout_notify=1)
        server.run([listener.sock for listener in self.sockets])
