from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import make_url

from puzzleswiss import environment
from puzzleswiss.config import Config
from tests.command import puzzleswiss
from tests.servers import SETTINGS, free_port


@pytest.fixture
def read(monkeypatch, tmp_path):
    def read(**settings):
        for name in SETTINGS:
            monkeypatch.setenv(name, settings.get(name, ""))
        return Config.from_environment(tmp_path)

    return read


@pytest.mark.parametrize("scheme", ["postgres", "postgresql", "postgresql+psycopg2"])
def test_every_spelling_of_postgresql_gets_the_installed_driver(read, scheme):
    given = f" {scheme}://ann:p%40ss@localhost/cup?sslmode=require\n"
    url = make_url(read(DATABASE_URL=given).database_url)
    assert (url.drivername, url.password) == ("postgresql+psycopg", "p@ss")
    assert url.query == {"sslmode": "require", "connect_timeout": "3"}


def test_redis_gets_timeouts_unless_it_has_its_own(read):
    url = read(REDIS_URL="unix:///run/redis.sock?db=2&socket_timeout=9").redis_url
    assert url == "unix:///run/redis.sock?socket_connect_timeout=1&socket_timeout=9&db=2"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "hunter2"),
        ("DATABASE_URL", "mysql://ann:hunter2@localhost/cup"),
        ("DATABASE_URL", "postgres://ann:hunter2@localhost:port/cup"),
        ("DATABASE_URL", "postgres://ann:x@hunter2@localhost/cup"),
        ("DATABASE_URL", "sqlite://"),
        ("REDIS_URL", "localhost:6379"),
        ("REDIS_URL", "redis://:hunter2@localhost:port"),
        ("PUZZLESWISS_URL", "puzzles.example.org"),
        ("PUZZLESWISS_URL", "https://example.org/puzzles"),
        ("PUZZLESWISS_URL", "https://example.org:port"),
        ("PUZZLESWISS_PROXIES", "yes"),
        ("PUZZLESWISS_PROXIES", "-1"),
        ("SECRET_KEY", "hunter2"),
    ],
)
def test_a_malformed_setting_is_named_but_not_repeated(tmp_path, name, value):
    result = puzzleswiss("invite", "--data", tmp_path, **{name: value})
    assert result.exit_code == 1
    assert result.output.startswith(f"Error: {name}")
    assert "hunter2" not in result.output


def test_a_missing_driver_is_explained(tmp_path, monkeypatch):
    monkeypatch.setattr(environment, "find_spec", lambda name: None)
    result = puzzleswiss("invite", "--data", tmp_path, DATABASE_URL="postgres://localhost/cup")
    assert 'pip install "psycopg[binary]"' in result.output


def test_a_database_that_is_down_is_explained(tmp_path):
    url = f"postgres://ann:hunter2@127.0.0.1:{free_port()}/cup"
    output = puzzleswiss("invite", "--data", tmp_path, DATABASE_URL=url).output
    assert "Cannot use the database: connection" in output and "hunter2" not in output


def test_a_data_folder_that_cannot_be_made_is_explained(tmp_path):
    (tmp_path / "file").touch()
    result = puzzleswiss("invite", "--data", tmp_path / "file" / "data")
    assert "Cannot use the data folder" in result.output


def test_those_who_start_together_agree_on_the_secret(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        assert len({each.secret_key for each in pool.map(Config.for_folder, [tmp_path] * 8)}) == 1
