"""Only those who need a kernel wait for it, and only they are told so."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from fastapi.testclient import TestClient

from fabl.lab.othello.play import Training, train
from fabl.othello.game import Game
from fabl.othello.settings import Settings
from fabl.runtime.job import Job, Stopped
from fabl.runtime.pool import WorkerPool
from fabl.web.app import create_app
from fabl.web.wire import HeaderReader
from runtime.withholding import until
from sessions import recipe_of


class Page:
    def __init__(self, socket):
        self.socket, self.last_id = socket, 0

    def post(self, kind, **fields):
        self.last_id += 1
        self.socket.send_json({"type": kind, "id": self.last_id, **fields})

    def hear(self):
        message = self.socket.receive()
        if not (data := message.get("bytes")):
            return json.loads(message["text"])
        self.socket.send_text("ack")
        return HeaderReader().read(data)

    def ask(self, kind, **fields):
        """A notice of compiling has no `answered`, and so fails here."""
        self.post(kind, **fields)
        while (frame := self.hear())["answered"] < self.last_id:
            pass
        return frame


@pytest.fixture
def client():
    """All its pages share one event loop, as in a server, and nothing is warmed up."""
    app = create_app()
    app.router.lifespan_context = type(app)().router.lifespan_context
    with TestClient(app, base_url="http://localhost") as client:
        yield client


def test_thirty_pages_wait_for_othello_while_a_race_plays_and_pauses(withheld, client):
    agent = train(Training(settings=Settings.of(4), moves=100), Job())["file"]
    withheld.begin()
    with ExitStack() as stack, ThreadPoolExecutor(10) as requests:
        stack.callback(withheld.release)

        def page(path):
            return Page(stack.enter_context(client.websocket_connect(f"ws://localhost/ws/{path}")))

        turn = {"agent": agent, "moves": [], "you": "white"}
        turns = [requests.submit(client.post, "/api/othello/turn", json=turn) for _ in range(10)]
        try:
            waiting = [page("othello") for _ in range(30)]
            for other in waiting:
                other.post("open", settings=Settings.of(4).model_dump(), seed=0)
            assert [other.hear() for other in waiting] == [{"type": "compiling"}] * 30

            racing = page("race")
            racing.ask("open", recipe=recipe_of("S.../..../...G"))
            racing.ask("play")
            until(lambda: racing.hear()["race"]["time"] > 50)
            assert not racing.ask("pause")["playing"]
            assert not any(turn.done() for turn in turns)
        finally:
            withheld.release()
        assert [until(lambda other=other: other.hear().get("scene"))["step"] for other in waiting] == [0] * 30
        assert [len(turn.result().json()[-1]["moves"]) for turn in turns] == [1] * 10


def test_a_job_that_waits_gives_up_its_turn_and_can_be_stopped(withheld):
    withheld.begin()
    pool = WorkerPool(1)
    waiting, other = Job(pool=pool), Job(pool=pool)
    with ThreadPoolExecutor() as threads:
        job = threads.submit(lambda: list(waiting.map(Game.start(4).play, ["b1"])))
        try:
            until(lambda: waiting.compiling)
            assert (list(other.map(abs, [-1])), other.compiling) == ([1], False)
        finally:
            waiting.stop()
        with pytest.raises(Stopped):
            job.result()
    assert (list(other.map(abs, [-2])), waiting.compiling) == ([2], False)
