"""What a race costs on the network."""

import json
import random
import re
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from websockets.extensions.permessage_deflate import PerMessageDeflate
from websockets.frames import BINARY, Frame
from websockets.sync.client import connect

import fabl
from fabl.lab.commands import COMMAND
from fabl.lab.session import Session
from fabl.web import limits
from fabl.web.wire import PIECE_BYTES, HeaderReader, Packer, pieces_of
from peers import Peer, peer_of
from servers import Server
from sessions import PAPER_THREE, recipe_of

FRAMES_A_SECOND, SOCKET_HEADER_BYTES = 70, 4
LARGE_MAZE = "/".join(["S" + "." * 299, *["." * 300] * 298, "." * 299 + "G"])


@pytest.fixture(scope="module")
def server():
    with Server() as running:
        yield running


@pytest.fixture(scope="module")
def window_bits(server):
    """How far back the server's compression looks, when it gets a browser's offer."""
    with connect(server.socket_url(), open_timeout=90) as link:
        return link.protocol.extensions[0].remote_max_window_bits


@pytest.mark.parametrize("layers", [[], ["wedges", "truth"], ["visits", "workings"]])
@pytest.mark.parametrize("step", [0, 30_000])
def test_a_page_on_paper_multi_takes_at_most_25_kb_a_second(step, layers, window_bits):
    clock, packer = SimpleNamespace(now=0.0), Packer()
    deflate = PerMessageDeflate(False, False, window_bits, window_bits, {"memLevel": 5})
    session = Session(lambda: clock.now)
    recipe = {"maze": fabl.load_maze("paper-multi").model_dump(), "panes": [{"learner": name} for name in PAPER_THREE]}
    commands = {"look": {"layers": layers}, "open": {"recipe": recipe, "moment": [step] * 3}, "play": {}}
    for number, (kind, fields) in enumerate(commands.items(), 1):
        session.submit(COMMAND.validate_json(json.dumps({"type": kind, "id": number, **fields})))
    sizes = []
    for _ in range(1 + 3 * FRAMES_A_SECOND):
        session.work(1)
        header, planes = session.frame()
        sizes.append(SOCKET_HEADER_BYTES + len(deflate.encode(Frame(BINARY, packer.pack(header, planes))).data))
        clock.now += 1 / FRAMES_A_SECOND
    assert header["race"]["time"] > step + 700
    assert sum(sizes[1:]) / 3 <= 25_000


@pytest.mark.parametrize("size", [PIECE_BYTES - 1, PIECE_BYTES, PIECE_BYTES + 1, 3 * PIECE_BYTES])
def test_a_frame_of_any_length_is_put_together_from_its_pieces(size):
    header = {"text": "x" * (size - len(Packer().pack({"text": ""})))}
    frame, reader = Packer().pack(header), HeaderReader()
    *early, last = map(reader.read, pieces_of(frame))
    assert (len(frame), early, last["text"]) == (size, [None] * (size // PIECE_BYTES), header["text"])


def test_a_large_frame_comes_in_pieces_and_leaves_the_stream_readable(server):
    with connect(server.socket_url(), max_size=PIECE_BYTES, open_timeout=90) as link:
        peer = Peer(link)
        assert peer.ask("open", recipe=recipe_of(LARGE_MAZE))["race"]["moment"] == [0, 0, 0]
        assert peer.ask("step")["race"]["moment"] == [1, 1, 1]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells a process's peak of memory")
def test_compressed_commands_cannot_fill_the_memory():
    def peak_bytes():
        return 1024 * int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[1])

    with Server() as server, peer_of(server) as bystander, connect(server.socket_url(), close_timeout=0) as link:
        # A buffer of the usual size grows with a sender's traffic.
        for _ in range(20):
            link.send(random.randbytes(2**18))
            link.recv(90)
        deflate = PerMessageDeflate(False, True, 12, 12)
        largest = Frame(BINARY, b" " * limits.MAX_MESSAGE_BYTES).serialize(mask=True, extensions=[deflate])
        before = peak_bytes()
        link.socket.sendall(30 * largest)
        link.recv(90)
        assert peak_bytes() - before < 16 * limits.MAX_MESSAGE_BYTES
        assert bystander.ask("step")["race"]["moment"] == [1, 1, 1]


@pytest.mark.parametrize("offer", ["deflate", None])
def test_the_server_compresses_for_those_who_offer_it_and_serves_the_others_too(server, offer):
    with connect(server.socket_url(), compression=offer, open_timeout=90) as link:
        assert ("permessage-deflate" in link.response.headers.get("Sec-WebSocket-Extensions", "")) == bool(offer)
        assert Peer(link).ask("open", recipe=recipe_of("S#G"))["race"]["moment"] == [0, 0, 0]
