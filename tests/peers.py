"""A client of the race's socket that is not our page."""

import contextlib
import json

from websockets.sync.client import connect

from sessions import recipe_of


class Peer:
    def __init__(self, link):
        self.link, self.last_id = link, 0

    def post(self, kind, **fields):
        self.last_id += 1
        self.link.send(json.dumps({"type": kind, "id": self.last_id, **fields}))

    def hear(self, acknowledge=True, timeout=90):
        while isinstance(message := self.link.recv(timeout), str):
            if json.loads(message)["type"] != "compiling":
                return json.loads(message)
        frame = json.loads(message[4 : 4 + int.from_bytes(message[:4], "little")])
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
