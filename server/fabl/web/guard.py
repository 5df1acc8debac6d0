"""Refuses requests that another site's page could make a visitor's browser send."""

import ipaddress
from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fabl.web.edition import EDITION

# Plotly needs inline styles, and blob images to save a figure. Any site may frame a page, as lessons are embedded.
POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "object-src 'none'; base-uri 'self'; form-action 'none'"
)
# A worker obeys the policy that came with its own script. A blob is a job's lease.
ENGINE_POLICY = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self' blob:"
_USUAL_HEADERS = {
    "Content-Security-Policy": POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    # Only an address that names its content may be kept unchecked, so an upgrade never meets an old script.
    "Cache-Control": "no-cache",
    "Fabl-Edition": EDITION,
}


class Guard:
    def __init__(self, app: ASGIApp, names: Collection[str]) -> None:
        """`names` are the host names that the server answers to, beside localhost and numeric addresses."""
        self._app, self._names = app, {"localhost", *(name.lower() for name in names)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _USUAL_HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        if scope["type"] == "lifespan" or not (objection := self._objection(Headers(scope=scope))):
            await self._app(scope, receive, send_with_headers if scope["type"] == "http" else send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            await PlainTextResponse(objection, 403)(scope, receive, send_with_headers)

    def _objection(self, headers: Headers) -> str | None:
        try:
            host, origin = urlsplit(f"//{headers.get('host', '')}"), urlsplit(headers.get("origin", ""))
        except ValueError:
            return "The Host or Origin header is malformed."
        name = host.hostname or ""
        # DNS rebinding needs a name, so a numeric address is always safe.
        if name not in self._names and not _is_address(name):
            return "This server does not answer to that host name. Start it with --allow-host and the name."
        # A proxy may rewrite Host, so a public name that was allowed also counts as our own origin.
        ours = origin.netloc.lower() == host.netloc.lower() or origin.hostname in self._names - {"localhost"}
        return "Requests from other sites' pages are refused." if "origin" in headers and not ours else None


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
