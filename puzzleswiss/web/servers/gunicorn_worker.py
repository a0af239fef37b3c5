"""For gunicorn: ``worker_class = "puzzleswiss.web.servers.gunicorn_worker.Worker"``."""

import uvicorn
from uvicorn_worker import UvicornWorker

from puzzleswiss.web.servers.front import Front, prepare_to_serve
from puzzleswiss.web.servers.server import CONNECTIONS, SETTINGS, allow_open_files


class Worker(UvicornWorker):
    CONFIG_KWARGS = SETTINGS

    def run(self) -> None:
        allow_open_files(CONNECTIONS)
        prepare_to_serve(self.wsgi)
        super().run()

    async def _serve(self) -> None:
        """The inherited one hides its server, so held polls would not hear of a stop."""
        server = uvicorn.Server(self.config)
        self.config.app = Front(self.wsgi, is_stopping=lambda: server.should_exit)
        self._install_sigquit_handler()
        # Bare sockets: gunicorn's wrappers would be closed twice, and log an error.
        await server.serve([listener.sock for listener in self.sockets])
