"""The address that pupils type."""

from urllib.parse import urlsplit

from flask import request

from puzzleswiss.network import Address, local_addresses, url_of
from puzzleswiss.services.runtime import runtime

#: In the data folder, and not the database: it belongs to this computer, so no backup carries it.
CHOICE_FILE = "address"


def public_url(path: str = "") -> str:
    """An address that works from other devices, even if this browser says "localhost"."""
    if addresses := choices():
        return url_of(addresses[0].ip, urlsplit(request.host_url).port or 80) + path
    return (runtime().config.public_url or request.host_url.rstrip("/")) + path


def choices() -> list[Address]:
    """Those to choose from, with the one in use first. Elsewhere, this browser's is proven."""
    config = runtime().config
    if config.public_url or not (config.listens_everywhere and is_local(request.host_url)):
        return []
    file = config.data_dir / CHOICE_FILE
    chosen = file.read_text("latin-1") if file.exists() else ""
    return sorted(local_addresses(), key=lambda each: each.ip != chosen)


def is_local(url: str) -> bool:
    return urlsplit(url).hostname in ("localhost", "127.0.0.1", "0.0.0.0", "::1")
