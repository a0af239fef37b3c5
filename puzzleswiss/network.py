"""The addresses at which other devices can reach this machine. No host is contacted."""

import re
from ipaddress import IPv4Address
from typing import Literal, NamedTuple, get_args

import ifaddr
import psutil
from cachetools.func import ttl_cache

#: The likeliest first. A hotspot is up only because somebody has turned it on.
Kind = Literal["hotspot", "wifi", "other", "virtual"]

#: The first that matches an adapter's names decides.
NAMES: dict[Kind, str] = {
    "hotspot": r"wi-fi direct|hosted network",
    "virtual": r"docker|virtual|vbox|vmnet|vmware|hyper-v|vpn|tunnel|wintun|wireguard|tailscale"
    r"|zerotier|anyconnect|pangp|fortinet|juniper|sonicwall|zscaler|bluetooth"
    r"|\b(br-|bridge\d|veth|virbr|u?tun|tap|wg\d|ppp|ipsec|zt)",
    "wifi": r"wi-?fi|wireless|802\.11|\bwl",
}


class Address(NamedTuple):
    ip: str
    kind: Kind
    adapter: str


@ttl_cache(ttl=3)  # every poll of a lobby asks
def local_addresses() -> list[Address]:
    """The likeliest first."""
    down = {name for name, state in psutil.net_if_stats().items() if not state.isup}
    found = [
        Address(str(ip.ip), _kind(f"{adapter.nice_name} {ip.nice_name}"), ip.nice_name)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if ip.is_IPv4 and ip.nice_name not in down
        if not str(ip.ip).startswith(("127.", "169.254.", "0."))
    ]
    return sorted(found, key=_rank)


def url_of(host: str, port: int) -> str:
    name = f"[{host}]" if ":" in host else host
    return f"http://{name}" if port == 80 else f"http://{name}:{port}"


def _kind(names: str) -> Kind:
    return next((kind for kind in NAMES if re.search(NAMES[kind], names.lower())), "other")


def _rank(address: Address) -> tuple[int, bool, IPv4Address]:
    ip = IPv4Address(address.ip)
    return get_args(Kind).index(address.kind), not ip.is_private, ip
