"""Where the server listens, and the addresses at which people reach it."""

import errno
import ipaddress
import re
import socket

import psutil

from fabl.errors import InputError
from fabl.lab.urls import DEFAULT_PORT

_PORTS_TRIED = 50
_LOOPBACK_FOR = {"0.0.0.0": "127.0.0.1", "::": "::1"}
# Windows reserves ports by the hundred, and refuses them with EACCES or its own number for it.
_TAKEN = (errno.EADDRINUSE, errno.EACCES, 10013)
# Adapters for containers, virtual machines and tunnels, which a classroom's network does not reach.
_VIRTUAL_NAME = re.compile(
    r"br-|bridge|docker|tailscale|tap|tun|utun|vbox|veth|virbr|vmnet|vnic|wg|zt"
    r"|.*(virtualbox|vmware|vpn|wireguard|zerotier)",
    re.IGNORECASE,
)
# Windows may call such an adapter just "Ethernet 2". VirtualBox's and VMware's hardware addresses still show it.
_VIRTUAL_HARDWARE = re.compile(r"0a.00.27|00.50.56.c0", re.IGNORECASE)


def listen(host: str, port: int | None) -> socket.socket:
    """A listening socket on `port` or, if none is given, on the first free port from the default up, or else on any."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in [*range(DEFAULT_PORT, DEFAULT_PORT + _PORTS_TRIED), 0] if port is None else [port]:
        try:
            return socket.create_server((host, candidate), family=family, backlog=1024, dualstack_ipv6=host == "::")
        except OSError as error:
            if error.errno not in _TAKEN or not candidate:
                raise InputError(f"Cannot listen on {host}, port {candidate}: {error.strerror}") from None
            state = "in use" if error.errno == errno.EADDRINUSE else "reserved by the system"
    raise InputError(f"Port {candidate} is {state}. Choose another with --port, or 0 for any that is free.")


def own_url(listener: socket.socket) -> str:
    """For a browser on this computer."""
    address, port = listener.getsockname()[:2]
    return _url(_LOOPBACK_FOR.get(address, address), port)


def join_urls(listener: socket.socket) -> list[str]:
    """For other people, the likeliest first. Empty if they cannot reach it."""
    address, port = listener.getsockname()[:2]
    addresses = _network_addresses() if address in _LOOPBACK_FOR else [address]
    return [_url(found, port) for found in addresses if not ipaddress.ip_address(found).is_loopback]


def _network_addresses() -> list[str]:
    states, doubts = psutil.net_if_stats(), {}
    for name, entries in psutil.net_if_addrs().items():
        hardware = next((entry.address for entry in entries if entry.family == psutil.AF_LINK), "")
        virtual = bool(_VIRTUAL_NAME.match(name) or _VIRTUAL_HARDWARE.match(hardware))
        for entry in entries:
            if entry.family == socket.AF_INET and name in states and states[name].isup:
                # Hyper-V makes the real adapter a virtual one too, but only on its private networks is the host ".1".
                private = virtual and entry.address.endswith(".1")
                doubts[entry.address] = (entry.address.startswith("169.254."), virtual, private)
    return sorted(doubts, key=doubts.__getitem__)


def _url(address: str, port: int) -> str:
    return f"http://{f'[{address}]' if ':' in address else address}:{port}/"
