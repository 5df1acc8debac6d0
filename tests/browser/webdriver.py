"""Drives the Firefox and the WebKit that are installed, by the W3C's protocols. Playwright drives only its own builds.

Both classes can `visit`, `evaluate`, `perform` input, `resize` and take a `screenshot`.
"""

import base64
import itertools
import json
import os
import re
import socket
import time
import urllib.error
import urllib.request
from contextlib import ExitStack, suppress

import psutil
from websockets.sync.client import connect

PATIENCE_SECONDS = 90


def wait_for(condition, what):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := condition()):
        assert time.monotonic() < deadline, f"Waited in vain for {what}"
        time.sleep(0.05)
    return found


class _Browser(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder, self.log = folder, folder / "log"

    def _start(self, *command, **env):
        with self.log.open("ab") as log:
            env = {**os.environ, "HOME": str(self.folder), **env}
            process = psutil.Popen(command, stdout=log, stderr=log, env=env)
        self.callback(_end, process)

    def _logged(self, pattern):
        return wait_for(lambda: re.search(pattern, self.log.read_text(), re.MULTILINE), f"{pattern} in {self.log}")[1]


def _end(process):
    family = [*process.children(recursive=True), process]
    for member in family:
        with suppress(psutil.NoSuchProcess):
            member.terminate()
    process.wait()


class Firefox(_Browser):
    PROGRAMS = ("firefox-esr",)
    # No name resolves, so neither Firefox nor a page can use the network.
    _PREFERENCES = (
        ("network.dns.disabled", True),
        ("network.trr.mode", 5),
        ("network.captive-portal-service.enabled", False),
        ("network.connectivity-service.enabled", False),
        ("dom.push.connection.enabled", False),
        ("app.normandy.enabled", False),
        ("datareporting.policy.dataSubmissionEnabled", False),
    )

    def start(self):
        lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in self._PREFERENCES]
        (self.folder / "user.js").write_text("".join(lines))
        self._start(self.PROGRAMS[0], "--headless", "--profile", self.folder, "--remote-debugging-port=0")
        address = self._logged(r"BiDi listening on (ws://\S+)\n")
        self._socket = self.enter_context(connect(f"{address}/session", max_size=None, proxy=None, ping_interval=None))
        self._ids = itertools.count()
        self.version = self._send("session.new", capabilities={})["capabilities"]["browserVersion"]
        self._tab = self._send("browsingContext.create", type="tab")["context"]

    def _send(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        message = json.loads(self._socket.recv(PATIENCE_SECONDS))
        assert "error" not in message, message
        return message["result"]

    def visit(self, url):
        self._send("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def evaluate(self, expression):
        script = f"(async () => JSON.stringify((await ({expression})) ?? null))()"
        reply = self._send("script.evaluate", expression=script, target={"context": self._tab}, awaitPromise=True)
        assert reply["type"] == "success", reply["exceptionDetails"]["text"]
        return json.loads(reply["result"]["value"])

    def perform(self, source):
        self._send("input.performActions", context=self._tab, actions=[source])

    def resize(self, width, height):
        self._send("browsingContext.setViewport", context=self._tab, viewport={"width": width, "height": height})

    def screenshot(self):
        return base64.b64decode(self._send("browsingContext.captureScreenshot", context=self._tab)["data"])


class WebKit(_Browser):
    """WebKitGTK: Safari's engine, in a window on a virtual screen. It asks the network for nothing by itself."""

    PROGRAMS = ("WebKitWebDriver", "Xvfb")

    def start(self):
        self._start("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1600x1000x24")
        display = self._logged(r"^(\d+)\n")
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        # Painting with an emulated GPU, and optimising a site's WebAssembly, would be a third of its work.
        thrift = {"WEBKIT_SKIA_ENABLE_CPU_RENDERING": "1", "JSC_useOMGJIT": "0"}
        env = {"DISPLAY": f":{display}", "NO_AT_BRIDGE": "1", **thrift}
        self._start("WebKitWebDriver", f"--port={port}", **env)
        self._address = f"http://127.0.0.1:{port}"
        self._http = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        wait_for(self._listens, "WebKitWebDriver")
        session = self._send("session", {"capabilities": {}})
        self._address += f"/session/{session['sessionId']}"
        self.version = session["capabilities"]["browserVersion"]

    def _listens(self):
        with suppress(urllib.error.URLError):
            return self._send("status")

    def _send(self, path, body=None):
        data = None if body is None else json.dumps(body).encode()
        try:
            with self._http.open(f"{self._address}/{path}", data, PATIENCE_SECONDS) as reply:
                return json.load(reply)["value"]
        except urllib.error.HTTPError as error:
            raise AssertionError(error.read()) from None

    def visit(self, url):
        self._send("url", {"url": url})

    def evaluate(self, expression):
        return self._send("execute/sync", {"script": f"return (async () => ({expression}))()", "args": []})

    def perform(self, source):
        self._send("actions", {"actions": [source]})

    def resize(self, width, height):
        toolbar = self.evaluate("outerHeight - innerHeight")
        self._send("window/rect", {"width": width, "height": height + toolbar})

    def screenshot(self):
        return base64.b64decode(self._send("screenshot"))
