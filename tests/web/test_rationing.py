"""Who gets how much of a crowded server. The loads are set, and nothing is timed."""

import asyncio
from types import SimpleNamespace

import pytest

from fabl.runtime.scheduler import Scheduler
from fabl.web.stream import Stream


class Session:
    has_news = may_block = False

    def __init__(self, busy):
        self.busy, self.slices = busy, []

    def submit(self, command):
        pass

    def work(self, seconds):
        self.slices.append(seconds)


@pytest.mark.parametrize(
    ("crowd", "own_load", "busy", "texts", "rationed"),
    [
        (0.9, 0.5, True, [], True),
        (0.0, 0.5, True, [], False),
        (0.9, 0.0, True, [], False),
        (0.9, 0.5, False, [], False),
        (0.9, 0.5, True, ["pause"], False),
    ],
)
def test_only_a_greedy_page_on_a_crowded_server_is_rationed_and_never_its_commands(
    crowd, own_load, busy, texts, rationed
):
    scheduler, session = Scheduler(most_pages=1), Session(busy)
    stream = Stream(SimpleNamespace(app=SimpleNamespace(state=SimpleNamespace(scheduler=scheduler))), session, str)
    scheduler.short_load, stream._load = (SimpleNamespace(share=share, add=float) for share in (crowd, own_load))

    async def take_turns():
        await stream._turn(texts)
        stream._load.share = 0  # what rationing brings about must not lift it
        await stream._turn(texts)
        scheduler.short_load.share = 0
        await stream._turn(texts)

    asyncio.run(take_turns())
    scheduler.close()
    assert [seconds == 0 for seconds in session.slices] == [rationed, rationed, False]
