"""A comparison is fair only if the other loops do the same work."""

import shutil
import statistics
from concurrent.futures import ThreadPoolExecutor

import pytest

import fabl
from fabl.bench import baselines
from fabl.bench.engine import agents_for


@pytest.mark.skipif(not shutil.which("cc"), reason="there is no C compiler")
def test_the_c_loop_ends_with_our_values_and_records_bit_for_bit():
    make = agents_for(fabl.load_maze("paper-multi"), "q-learning")
    ours, theirs = make(3), make(3)
    assert baselines.c_loop()(theirs, 200).tolist() == ours.run(episodes=200).tolist()
    assert theirs.values().tobytes() == ours.values().tobytes()
    for name in ("visits", "final_action", "last_visit", "trail"):
        assert getattr(theirs.log, name).tobytes() == getattr(ours.log, name).tobytes()


def test_the_plain_python_loop_learns_the_route():
    agent = agents_for(fabl.load_maze("one-route"), "q-learning")(1)
    lengths = baselines.plain_python(agent.table, agent.settings, 300, seed=1)
    assert statistics.fmean(lengths[-100:]) == pytest.approx(agent.run(episodes=300)["steps"][-100:].mean(), rel=0.05)


def test_the_load_test_reports_every_client(cli):
    with ThreadPoolExecutor() as apart:  # Playwright may hold this thread's event loop
        outcome = apart.submit(cli, "bench", "load", "--clients", 3, "--workers", 1, "--seconds", 2, "--json").result()
    figures = outcome.json["load"]
    values = {figure["name"]: figure["value"] for figure in figures}
    assert values["clients"] == 3
    assert values["frames, slowest client"] > 0
    assert 0 < values["traffic at most, the default speed"] <= 25
    assert values["server's memory, peak"] > 0
