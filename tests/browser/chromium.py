"""Starts Chromium: the one named by $CHROMIUM, else one on the PATH, else Playwright's own."""

import os
import shutil


def installed():
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


def launch(playwright):
    return playwright.chromium.launch(**_options())


def launch_profile(playwright, folder, **context):
    """With caches on disk, as a person's browser has."""
    return playwright.chromium.launch_persistent_context(folder, **_options(), **context)


def _options():
    # No name resolves, so a page that needed the network would fail here too.
    offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
    return {"executable_path": installed(), "args": [offline, "--disable-quic", "--disable-gpu"]}
