"""The addresses at which other devices can reach this machine. No host is contacted."""

from ipaddress import IPv4Address

import ifaddr

# Adapters of containers, virtual machines and VPNs, which the classroom cannot reach.
VIRTUAL = ("docker", "br-", "veth", "vir", "vbox", "vmnet", "vmware", "hyper-v", "tun", "tailscale")


def local_addresses() -> list[str]:
    """The likeliest first."""
    found: list[tuple[bool, bool, str]] = []
    for adapter in ifaddr.get_adapters():
        is_virtual = any(word in adapter.nice_name.lower() for word in VIRTUAL)
        for address in (IPv4Address(ip.ip) for ip in adapter.ips if ip.is_IPv4):
            if not (address.is_loopback or address.is_link_local):
                found.append((is_virtual, not address.is_private, str(address)))
    return [address for *_, address in sorted(found)]


def url_of(host: str, port: int) -> str:
    name = f"[{host}]" if ":" in host else host
    return f"http://{name}" if port == 80 else f"http://{name}:{port}"
