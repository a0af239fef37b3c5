import json
import re
import signal
import sys

import pytest

from tests.command import puzzleswiss
from tests.servers import Serve, fetch, wait_until


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Serve(tmp_path_factory.mktemp("serve")) as running:
        wait_until(running.is_healthy)
        yield running


def test_it_prints_the_addresses_and_is_healthy(server):
    assert f"Pupils type:     {server.url}" in server.log
    assert fetch(re.search(r"http://\S+/welcome/\S+", server.log)[0])
    assert json.loads(fetch(server.url + "/healthz")) == {"database": True, "worker": True}


def test_the_idle_worker_does_not_spin(server):
    # A new server first compiles templates and makes a backup. One that spins never rests.
    process = server.family[0]
    assert any(process.cpu_percent(interval=1) < 10 for _ in range(20))


def test_a_taken_port_is_explained(server, tmp_path, monkeypatch):
    monkeypatch.setattr("puzzleswiss.cli.serve.prepare_to_run_for_long", lambda: None)
    result = puzzleswiss("serve", "--host", "127.0.0.1", "--port", server.port, "--data", tmp_path)
    assert result.exit_code == 1
    assert f"Port {server.port} is already in use" in result.output


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_stops_it_cleanly_and_the_secret_is_kept(server):
    secret = (server.data_dir / "secret-key").read_text()
    server.process.send_signal(signal.SIGINT)
    assert server.process.wait(60) == 0
    assert server.log.endswith("Stopped. Everything is saved.\n")
    assert "Traceback" not in server.log

    server.start()
    assert (server.data_dir / "secret-key").read_text() == secret
    first_link, second_link = re.findall(r"/welcome/\S+", server.log)
    assert first_link == second_link


def test_a_worker_without_redis_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr("puzzleswiss.cli.worker.prepare_to_run_for_long", lambda: None)
    assert "REDIS_URL is not set" in puzzleswiss("worker", "--data", tmp_path).output
