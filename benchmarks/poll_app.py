"""The real application with a bare Flask one beside it, at /bare, for benchmarks.poll."""

import sys

from flask import Flask

from puzzleswiss.web.servers.server import listen, make_server
from wsgi import app

bare = Flask("bare")
bare.get("/bare")(lambda: "4:59")
real = app.wsgi_app


def either(environ, start_response):
    return (bare if environ["PATH_INFO"] == "/bare" else real)(environ, start_response)


app.wsgi_app = either

if __name__ == "__main__":
    make_server(app).run([listen("127.0.0.1", int(sys.argv[1]))])
