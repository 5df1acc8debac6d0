"""`fabl`, or a site, whose pages note their errors from the start. WebKit's driver has no way to report them."""

import shutil

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response

from fabl.cli.main import main
from fabl.web import server

# Session storage carries them from one page to the next.
WATCH = """
const note = (text) => (sessionStorage.errors = `${sessionStorage.errors ?? ""}${text}\\n`);
addEventListener("error", (event) => note(event.message ?? `Not loaded: ${event.target.outerHTML}`), true);
addEventListener("unhandledrejection", ({ reason }) => note(reason));
addEventListener("securitypolicyviolation", ({ violatedDirective }) => note(`Refused: ${violatedDirective}`));
console.error = note;
"""
TAG = b'<script src="/watch.js"></script>'


def watched_site(site, root):
    """A copy of it in `root`, which is to be served."""
    (root / "watch.js").write_text(WATCH)
    copy = shutil.copytree(site, root / site.name)
    for page in copy.glob("*.html"):
        page.write_bytes(page.read_bytes().replace(b"<head>", b"<head>" + TAG))
    return copy


def watching(app):
    async def serve(scope, receive, send):
        async def send_with_tag(message):
            if message["type"] == "http.response.start":
                del MutableHeaders(scope=message)["content-length"]
            else:
                message["body"] = message["body"].replace(b"<head>", b"<head>" + TAG)
            await send(message)

        if scope.get("path") == "/watch.js":
            await Response(WATCH, media_type="text/javascript")(scope, receive, send)
        elif scope["type"] == "http" and Headers(scope=scope).get("sec-fetch-dest") == "document":
            del MutableHeaders(scope=scope)["accept-encoding"]
            await app(scope, receive, send_with_tag)
        else:
            await app(scope, receive, send)

    return serve


if __name__ == "__main__":
    create_app = server.create_app
    server.create_app = lambda config: watching(create_app(config))
    main()
