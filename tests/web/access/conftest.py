import pytest

from puzzleswiss.services.people import accounts
from tests.school import CHEAP_HASH
from tests.web.access.forms import find_forms
from tests.web.access.replayed_site import Site


@pytest.fixture(autouse=True)
def cheap_passwords(monkeypatch):
    """Hashing is slow on purpose, and hundreds of passwords are posted here."""
    monkeypatch.setattr(accounts, "generate_password_hash", lambda _password: CHEAP_HASH)


@pytest.fixture(scope="package")
def site(app):
    made = Site(app)
    yield made
    made.close()


@pytest.fixture(scope="package")
def forms(site):
    return find_forms(site)
