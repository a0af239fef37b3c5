"""For gunicorn: ``worker_class = "puzzleswiss.web.servers.gunicorn_worker.Worker"``."""

from uvicorn_worker import UvicornWorker

from puzzleswiss.web.servers.front import Front, prepare_to_serve
from puzzleswiss.web.servers.server import CONNECTIONS, SETTINGS, allow_open_files


class Worker(UvicornWorker):
    CONFIG_KWARGS = SETTINGS

    def run(self) -> None:
        allow_open_files(CONNECTIONS)
        prepare_to_serve(self.app.wsgi())
        self.wsgi = Front(self.app.wsgi())
        super().run()
