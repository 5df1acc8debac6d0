"""Serves the lab under a sub-path, for a proxy that passes that path on."""

from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Receive, Scope, Send


class Prefix:
    def __init__(self, app: ASGIApp, prefix: str) -> None:
        self._app, self._prefix = app, prefix

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope.get("path", "")
        if scope["type"] == "http" and path == self._prefix:
            await RedirectResponse(f"{path}/")(scope, receive, send)
        else:
            inside = path.startswith(f"{self._prefix}/")
            await self._app({**scope, "root_path": self._prefix} if inside else scope, receive, send)
