"""Starts Chromium: the one named by $CHROMIUM, else one on the PATH, else Playwright's own."""

import os
import shutil

# No name resolves, so a page that needed the network would fail here too.
_OFFLINE = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
# While a debugger listens, as Playwright does, V8 would parse functions a second time to find their lines.
_PARSE_ONCE = "--js-flags=--no-enable-lazy-source-positions"
# Optimising Python's WebAssembly is half the work of an engine's start, and a short test never wins that back.
_UNOPTIMISED = f"{_PARSE_ONCE} --no-wasm-dynamic-tiering --no-wasm-tier-up"
ARGUMENTS = [_OFFLINE, _PARSE_ONCE, "--disable-quic", "--disable-gpu"]


def installed():
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


def launch(playwright, optimise_wasm=True):
    # Of two --js-flags, the last one counts.
    arguments = ARGUMENTS if optimise_wasm else [*ARGUMENTS, _UNOPTIMISED]
    return playwright.chromium.launch(executable_path=installed(), args=arguments)
