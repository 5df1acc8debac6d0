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
# A browser runs no module or worker from a file. This stands before the policy, which would forbid it.
_IF_OPENED_AS_A_FILE = b"""<script>if (location.protocol === "file:") {
  stop();
  document.documentElement.innerHTML = `<title>FABL Lab</title>
  <p style="font: 1.3em/1.5 system-ui, sans-serif; max-width: 34em; margin: 3em auto; padding: 0 1em">This site needs a
  web server: in its folder, run <code>python3 -m http.server --bind 127.0.0.1 8080</code> and open
  <a href="http://127.0.0.1:8080/">http://127.0.0.1:8080/</a>.`;
}</script>"""


def render_pages(config: Config) -> Files:
    return asyncio.run(_render(create_lab(config)))


async def _render(app: ASGIApp) -> Files:
    files: Files = {}
    pages: Files = {}
    for page in PAGES.values():
        text, headers = await _get(app, page)
        # A static host sets no headers. Of ours, only this one matters where no server holds anything.
        policy = html.escape(headers[b"content-security-policy"].decode())
        first = b'<meta charset="utf-8">'
        meta = f'<meta http-equiv="Content-Security-Policy" content="{policy}">'.encode()
        pages[f"{page or 'index'}.html"] = text.replace(first, first + _IF_OPENED_AS_A_FILE + meta, 1)
        if page:
            pages[f"{page}/index.html"] = _SIGNPOST.format(page=page).encode()
        for address in sorted(set(_NAMED_FILE.findall(text.decode())) - files.keys()):
            files[address] = (await _get(app, address))[0]
    return files | pages  # in this order, no page is written before what it needs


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
