"""A site computes what a server does, bit for bit. `SAME_EFFORT` makes the probe's runs so many times longer."""

import json
import os
from pathlib import Path

import pytest

from browser import chromium
from browser.site import probe
from browser.site.ends import End
from fabl.chance import MAX_SEED
from fabl.lab.links import decode_link
from fabl.maze.generators import Blueprint, generate
from lab import stored

EFFORT = int(os.environ.get("SAME_EFFORT", "1"))


@pytest.fixture(scope="module")
def context(playwright):
    """As in a visitor's browser, WebAssembly is optimised while it runs."""
    with chromium.launch(playwright) as browser, browser.new_context() as context:
        context.on("console", lambda message: print(message.text))  # Python's errors in the worker
        yield context


@pytest.fixture(scope="module")
def worker(context, site):
    return End.of_site(context.new_page(), site, {"web/routes/probe.py": Path(probe.__file__).read_bytes()})


@pytest.fixture(scope="module")
def ends(context, fabl_serve, worker):
    return End.of_server(context.new_page(), fabl_serve), worker


def same(ends, address, body, part=lambda reply: reply):
    for end in ends:
        end.ask(address, body)
    first, *others = [part(end.reply()) for end in ends]
    assert all(other == first for other in others), address
    return first


def result(ends, address, body):
    """A job's. The lines before it tell its progress."""
    return same(ends, address, body, lambda reply: json.loads(reply.splitlines()[-1], object_hook=rough_axes))["value"]


def rough_axes(part):
    """A logarithmic axis has its ends from the C library's log10, whose last bit is not the same everywhere."""
    is_logarithmic = part.get("type") == "log" and part.get("range")
    return part | {"range": [round(end, 12) for end in part["range"]]} if is_logarithmic else part


def shown(ends, link):
    """The frame that both ends send for a link, with the values of all its cells."""
    run = json.loads(same(ends, "api/links/read", {"fragment": link}))
    opening = {"type": "open", **{key: run[key] for key in ("recipe", "moment", "furthest")}}
    look = {"type": "look", "layers": ["wedges", "truth"], "numbered": {"rows": [0, 99], "cols": [0, 99]}}
    ours, theirs = (end.last_frame("ws/race", opening, look) for end in ends)
    assert (ours["refusals"], ours["race"]["moment"]) == ([], run["moment"])
    assert theirs == ours
    return ours


def test_every_kernel_gives_the_same_bits(worker):
    worker.ask(f"api/probe/digests?effort={EFFORT}")
    here, there = probe.digests(EFFORT), json.loads(worker.reply())
    assert list(there) == list(here)
    assert [name for name in here if there[name] != here[name]] == []
    assert json.loads(worker.post("api/probe/uncalled")) == []


def test_only_a_servers_own_modules_cannot_be_imported(worker):
    compiler = (f"runtime.compiling.{name}" for name in ("cache", "child", "native", "service"))
    server = (f"web.{name}" for name in ("addresses", "app", "library.owner", "server"))
    lacking = json.loads(worker.post("api/probe/unimportable"))
    assert set(lacking) <= {f"fabl.{name}" for name in ("__main__", *compiler, *server)}


def test_a_link_from_either_end_opens_on_the_other_at_the_same_values(ends):
    # Its discount and its step limit are left for the end to choose.
    maze = generate(Blueprint(rows=61, cols=61)).model_dump()
    panes = [{"learner": name} for name in ("q-learning", "monte-carlo", "fabl", "dyna-q")]
    run = {"recipe": {"maze": maze, "panes": panes, "seed": MAX_SEED}, "moment": [300_000] * 4, "caption": "Café ε"}
    made = [json.loads(end.post("api/links", run))["fragment"] for end in ends]
    for link in {*made, stored.WALKED_LINK, stored.SCALED_LINK}:
        shown(ends, link)
    race = shown(ends, stored.EVENTFUL_LINK)
    found = zip(race["race"]["panes"], race["planes"], strict=True)
    assert [(pane["episodes"], planes["numbers"][1]) for pane, planes in found] == stored.EVENTFUL_VALUES
    # The two may deflate a link in different ways.
    assert decode_link(made[0]) == decode_link(made[1])


def test_files_and_lessons_are_the_same(ends):
    run = json.loads(same(ends, "api/links/read", {"fragment": stored.EVENTFUL_LINK}))
    same(ends, "api/runs/file", run)
    for table in ("q", "curves"):
        assert result(ends, f"api/runs/{table}", run).startswith("maze,pane,learner")
    for link in (stored.LESSON_LINK, "lesson=cliff"):
        same(ends, "api/lessons/read", {"fragment": link})


def test_experiments_and_their_exports_are_the_same(ends):
    shared = {"trials": 6, "episodes": 40, "average": "mean", "seed": MAX_SEED - 20}
    sweep = {"learner": {"learner": "sarsa"}, "axes": [{"setting": "alpha"}], "score": "return"}
    for plan in (
        {"kind": "survey", "sizes": [7], "loops": [0.25]},
        {"kind": "sweep", "maze": probe.ICE.model_dump(), **sweep},
        {"kind": "compare", "maze": probe.ICE.model_dump()},
    ):
        report = result(ends, "api/experiments", {"plan": shared | plan})
    for name in ("compare.json", "compare-trials.csv", "compare.html"):
        same(ends, "api/experiments/export", {"report": report, "name": name})


@pytest.mark.parametrize("size", [4, 6])
def test_an_agent_from_either_end_plays_the_same_on_both(ends, size):
    turns = set()
    for end in ends:
        agent = result([end], "api/othello/train", {"settings": {"size": size}, "moves": 5000})["file"]
        turns.add(same(ends, "api/othello/turn", {"agent": agent, "moves": [], "you": "white"}))
    assert len(turns) == 1


def test_an_engine_refuses_memory_past_2_gib_where_its_replies_would_be_wrong(worker):
    with pytest.raises(AssertionError, match="There is not enough memory for this"):
        worker.post("api/probe/hold?mebibytes=2048")
    assert json.loads(worker.post("api/probe/hold?mebibytes=3")) == 3 * 2**20
