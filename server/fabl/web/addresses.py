"""Where the server listens, and the addresses at which people reach it."""

import errno
import ipaddress
import socket
from urllib.parse import SplitResult, urlsplit

import psutil

from fabl.errors import InputError

DEFAULT_PORT = 8000
_PORTS_TRIED = 50
_LOOPBACK_FOR = {"0.0.0.0": "127.0.0.1", "::": "::1"}
# Adapters for containers, virtual machines and tunnels, which a classroom's network does not reach.
_VIRTUAL = ("br-", "bridge", "docker", "tailscale", "tap", "tun", "utun", "vbox", "veth", "virbr", "vmnet", "wg")


def listen(host: str, port: int | None) -> socket.socket:
    """A listening socket on `port` or, if none is given, on the first free port from the default up."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in range(DEFAULT_PORT, DEFAULT_PORT + _PORTS_TRIED) if port is None else [port]:
        try:
            return socket.create_server((host, candidate), family=family, backlog=1024, dualstack_ipv6=host == "::")
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise InputError(f"Cannot listen on {host}, port {candidate}: {error.strerror}") from None
    raise InputError(f"Port {candidate} is in use. Choose another with --port, or 0 for any that is free.")


def own_url(listener: socket.socket) -> str:
    """For a browser on this computer."""
    address, port = listener.getsockname()[:2]
    return _url(_LOOPBACK_FOR.get(address, address), port)


def join_urls(listener: socket.socket) -> list[str]:
    """For other people, the likeliest first. Empty if they cannot reach it."""
    address, port = listener.getsockname()[:2]
    addresses = _network_addresses() if address in _LOOPBACK_FOR else [address]
    return [_url(found, port) for found in addresses if not ipaddress.ip_address(found).is_loopback]


def read_public_url(text: str) -> SplitResult:
    try:
        url = urlsplit(text)
    except ValueError:
        url = urlsplit("")
    if url.scheme not in ("http", "https") or not url.hostname:
        raise InputError(f"--public-url needs a whole address, such as https://example.edu/lab/, but it is {text!r}.")
    return url._replace(path=url.path.rstrip("/") + "/", query="", fragment="")


def _network_addresses() -> list[str]:
    states = psutil.net_if_stats()
    found = [
        (name.lower().startswith(_VIRTUAL) or entry.address.startswith("169.254."), entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if entry.family == socket.AF_INET and name in states and states[name].isup
    ]
    return [address for _, address in sorted(found, key=lambda pair: pair[0])]


def _url(address: str, port: int) -> str:
    return f"http://{f'[{address}]' if ':' in address else address}:{port}/"
