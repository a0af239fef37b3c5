"""gunicorn --config deploy/gunicorn.conf.py wsgi:app"""

import os

bind = "127.0.0.1:8000"
worker_class = "puzzleswiss.web.servers.gunicorn_worker.Worker"  # uvicorn, with our lanes
# Without Redis, each process would have its own idea of who is online and who is guessing.
workers = min(os.cpu_count() or 1, 4) if os.environ.get("REDIS_URL") else 1
graceful_timeout = 5
# The processes share the loaded code, and one that dies is replaced at once.
preload_app = True
# Paths hold codes and secret links.
accesslog = None
control_socket_disable = True


def post_worker_init(worker):
    """Start the clock now, not at this process's first request."""
    worker.wsgi.extensions["background"].start()
