"""Starts Chromium: the one named by $CHROMIUM, else one on the PATH, else Playwright's own."""

import os
import shutil

# No name resolves, so a page that needed the network would fail here too.
_OFFLINE = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
# While a debugger listens, as Playwright does, V8 would parse functions a second time to find their lines.
_PARSE_ONCE = "--js-flags=--no-enable-lazy-source-positions"
ARGUMENTS = [_OFFLINE, _PARSE_ONCE, "--disable-quic", "--disable-gpu"]


def installed():
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


def launch(playwright):
    return playwright.chromium.launch(executable_path=installed(), args=ARGUMENTS)
