"""What a race costs on the network."""

import json
from types import SimpleNamespace

import pytest
from websockets.exceptions import PayloadTooBig
from websockets.extensions.permessage_deflate import PerMessageDeflate
from websockets.frames import BINARY, TEXT, Frame
from websockets.sync.client import connect

import fabl
from fabl.lab.commands import COMMAND
from fabl.lab.session import Session
from fabl.runtime import rates
from fabl.web import limits
from fabl.web.deflate import Deflate
from fabl.web.wire import Packer
from peers import Peer
from servers import Server
from sessions import PAPER_THREE, recipe_of

FRAMES_A_SECOND, SOCKET_HEADER_BYTES = 70, 4


def both_ends():
    """The server's extension, as Chromium's offer sets it up, and the browser's."""
    answer, server = Deflate().process_request_params([("client_max_window_bits", None)], [])
    bits = [int(dict(answer)[f"{end}_max_window_bits"]) for end in ("server", "client")]
    return server, PerMessageDeflate(False, False, *bits)


@pytest.mark.parametrize("layers", [[], ["wedges", "truth"], ["visits", "workings"]])
@pytest.mark.parametrize("step", [0, 30_000])
def test_a_page_on_paper_multi_takes_at_most_25_kb_a_second(step, layers):
    clock, packer, (server, _) = SimpleNamespace(now=0.0), Packer(), both_ends()
    session = Session(lambda: clock.now)
    recipe = {"maze": fabl.load_maze("paper-multi").model_dump(), "panes": [{"learner": name} for name in PAPER_THREE]}
    commands = {"look": {"layers": layers}, "open": {"recipe": recipe, "moment": [step] * 3}, "play": {}}
    for number, (kind, fields) in enumerate(commands.items(), 1):
        session.submit(COMMAND.validate_json(json.dumps({"type": kind, "id": number, **fields})))
    sizes = []
    for _ in range(1 + 3 * FRAMES_A_SECOND):
        session.work(1)
        header, planes = session.frame()
        sizes.append(SOCKET_HEADER_BYTES + len(server.encode(Frame(BINARY, packer.pack(header, planes))).data))
        clock.now += 1 / FRAMES_A_SECOND
    assert header["race"]["time"] > step + 700
    assert sum(sizes[1:]) / 3 <= 25_000


def test_a_message_too_large_to_compress_leaves_the_stream_readable():
    server, browser = both_ends()
    messages = [b"maze" * 100, b"wall" * 10**6, b"maze" * 100]
    sent = [server.encode(Frame(BINARY, message)) for message in messages]
    assert [frame.rsv1 for frame in sent] == [True, False, True]
    assert [browser.decode(frame).data for frame in sent] == messages


def test_compressed_commands_cannot_fill_the_memory(monkeypatch):
    monkeypatch.setattr(rates, "time", SimpleNamespace(monotonic=lambda: 0.0))
    server, browser = both_ends()
    largest = Frame(TEXT, b" " * limits.MAX_MESSAGE_BYTES)
    for _ in range(4):
        assert server.decode(browser.encode(largest)) == largest
    with pytest.raises(PayloadTooBig):
        server.decode(browser.encode(largest))


def test_the_server_compresses_for_those_who_offer_it_and_serves_the_others_too():
    with Server() as server:
        for offer in ("deflate", None):
            with connect(server.socket_url(), compression=offer, open_timeout=90) as link:
                agreed = link.response.headers.get("Sec-WebSocket-Extensions", "")
                assert ("server_max_window_bits=14" in agreed) == bool(offer)
                assert Peer(link).ask("open", recipe=recipe_of("S#G"))["race"]["moment"] == [0, 0, 0]
