"""A real server in a process of its own, and clients that reach it on loopback as pages do."""

import gzip
import http.client
import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any

import psutil
from websockets.sync.client import ClientConnection, connect

from fabl.web.channel import ACKNOWLEDGEMENT, PONG
from fabl.web.wire import HeaderReader

PATIENCE_SECONDS = 300


@dataclass(frozen=True)
class Server:
    port: int
    process_id: int

    def processor_seconds(self) -> float:
        """What it and its workers have used so far."""
        process = psutil.Process(self.process_id)
        return sum(sum(part.cpu_times()[:2]) for part in (process, *process.children()))

    def megabytes(self) -> float:
        """What it and its workers hold now."""
        process = psutil.Process(self.process_id)
        return sum(part.memory_info().rss for part in (process, *process.children())) / 1e6

    def fetch(self, path: str, body: object = None) -> bytes:
        headers = {"Accept-Encoding": "gzip", "Content-Type": "application/json"}
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, PATIENCE_SECONDS)) as link:
            method, text = ("GET", None) if body is None else ("POST", json.dumps(body))
            link.request(method, path, text, headers)
            response = link.getresponse()
            data = response.read()
        data = gzip.decompress(data) if response.getheader("Content-Encoding") else data
        if response.status != http.client.OK:
            raise RuntimeError(f"{path} answered {response.status}: {data[:200]!r}")
        return data

    @contextmanager
    def page(self, path: str) -> Iterator["Page"]:
        address = f"ws://127.0.0.1:{self.port}{path}"
        with connect(address, proxy=None, max_size=None, open_timeout=PATIENCE_SECONDS) as link:
            yield Page(link)


class Page:
    def __init__(self, link: ClientConnection) -> None:
        self._link, self._last_id, self._reader = link, 0, HeaderReader()
        self.told_of_compiling = False

    def ask(self, kind: str, **fields: object) -> Any:
        """Returns the frame that answers the command."""
        self._last_id += 1
        self._link.send(json.dumps({"type": kind, "id": self._last_id, **fields}))
        while (frame := self.hear())["answered"] < self._last_id:
            pass
        return frame

    def hear(self) -> Any:
        while True:
            if isinstance(message := self._link.recv(PATIENCE_SECONDS), bytes):
                if frame := self._reader.read(message):
                    self._link.send(ACKNOWLEDGEMENT)
                    return frame
            elif message != PONG:
                if json.loads(message)["type"] != "compiling":
                    raise RuntimeError(message)
                self.told_of_compiling = True


@contextmanager
def running_server(workers: int, **environment: str) -> Iterator[Server]:
    command = [sys.executable, "-m", "fabl", "serve", "--no-browser", "--port", "0", "--workers", str(workers)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | environment) as process:
        assert process.stdout is not None
        try:
            yield Server(int(re.findall(rb":(\d+)/", process.stdout.readline())[0]), process.pid)
        finally:
            process.terminate()
