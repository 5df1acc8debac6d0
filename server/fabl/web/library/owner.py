"""Tells whoever started the lab from its visitors, with no account and no secret in any address."""

import contextlib
import ipaddress

import psutil
from starlette.requests import Request

_PROXY_HEADERS = ("forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-real-ip")

# The browser that asked last is nearly always the next to ask, and looking at every process takes a while.
_last_asker: list[psutil.Process] = []


def is_owner(request: Request) -> bool:
    """Whether it comes straight from a program that the server's own user runs on this computer."""
    if request.app.state.config.behind_proxy or any(name in request.headers for name in _PROXY_HEADERS):
        return False
    if not (request.client and _is_loopback(request.client.host) and _is_loopback(request.url.hostname or "")):
        return False
    ends = (request.client.port, request.scope["server"][1])
    user = psutil.Process().username()
    for process in (*_last_asker, *psutil.process_iter()):
        if _holds(process, user, ends):
            _last_asker[:] = [process]
            return True
    return False


def _holds(process: psutil.Process, user: str, ports: tuple[int, int]) -> bool:
    with contextlib.suppress(psutil.Error):
        return process.username() == user and any(
            (link.laddr.port, link.raddr.port) == ports and _is_loopback(link.raddr.ip)
            for link in process.net_connections("tcp")
            if link.laddr and link.raddr
        )
    return False


def _is_loopback(host: str) -> bool:
    try:
        # A server that listens on both kinds of address sees 127.0.0.1 behind this prefix.
        return ipaddress.ip_address(host.removeprefix("::ffff:")).is_loopback
    except ValueError:
        return host == "localhost"
