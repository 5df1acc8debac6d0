"""Asks the lab's own routes for each page, and for every file that a page names."""

import asyncio
import html
import re

from starlette.types import ASGIApp, Message

from fabl.site.packages import Files
from fabl.web.config import Config
from fabl.web.lab import create_lab
from fabl.web.pages import PAGES

_NAMED_FILE = re.compile(r'"(?:\./)?((?:static|vendor|lessons)/[^"?]+\.(?:css|svg|toml|(?:alias|bundle|min)\.js))[?"]')
# `/lab/othello` is a page on a server. A static host looks for a folder, and this file in it leads to the page.
_SIGNPOST = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>FABL Lab</title>
<script>location.replace("../{page}.html" + location.search + location.hash)</script>
<a href="../{page}.html">Open this page of FABL Lab</a>
"""


def render_pages(config: Config) -> Files:
    return asyncio.run(_render(create_lab(config)))


async def _render(app: ASGIApp) -> Files:
    files: Files = {}
    for page in PAGES.values():
        text, headers = await _get(app, page)
        # A static host sets no headers. Of ours, only this one matters where no server holds anything.
        policy = html.escape(headers[b"content-security-policy"].decode())
        first = b'<meta charset="utf-8">'
        meta = f'<meta http-equiv="Content-Security-Policy" content="{policy}">'.encode()
        files[f"{page or 'index'}.html"] = text.replace(first, first + meta, 1)
        if page:
            files[f"{page}/index.html"] = _SIGNPOST.format(page=page).encode()
        for address in set(_NAMED_FILE.findall(text.decode())) - files.keys():
            files[address] = (await _get(app, address))[0]
    return files


async def _get(app: ASGIApp, address: str) -> tuple[bytes, dict[bytes, bytes]]:
    events: list[Message] = []

    async def receive() -> Message:
        return {"type": "http.request"}

    async def send(event: Message) -> None:
        events.append(event)

    await app(
        {"type": "http", "method": "GET", "path": f"/{address}", "query_string": b"", "headers": []}, receive, send
    )
    start, *parts = events
    assert start["status"] == 200, address
    return b"".join(part["body"] for part in parts), dict(start["headers"])
