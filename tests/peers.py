"""A client of the race's socket that is not our page."""

import contextlib
import json

from websockets.sync.client import connect

from fabl.web.wire import HeaderReader
from sessions import recipe_of


class Peer:
    def __init__(self, link):
        self.link, self.last_id, self._reader = link, 0, HeaderReader()

    def post(self, kind, **fields):
        self.last_id += 1
        self.link.send(json.dumps({"type": kind, "id": self.last_id, **fields}))

    def hear(self, acknowledge=True, timeout=90):
        frame = None
        while frame is None:
            if isinstance(message := self.link.recv(timeout), bytes):
                frame = self._reader.read(message)
            elif message != "pong" and json.loads(message)["type"] != "compiling":
                return json.loads(message)
        if acknowledge:
            self.link.send("ack")
        return frame

    def ask(self, kind, **fields):
        self.post(kind, **fields)
        while (frame := self.hear())["answered"] < self.last_id:
            pass
        return frame


@contextlib.contextmanager
def peer_of(server, maze="S#G", **more):
    with connect(server.socket_url(), max_size=None, open_timeout=90) as link:
        peer = Peer(link)
        peer.ask("open", recipe=recipe_of(maze, **more))
        yield peer
