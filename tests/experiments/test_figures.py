import math

import pytest
from plotly.graph_objects import Figure

from fabl import load_maze
from fabl.experiments.charts import figures
from fabl.experiments.plans import Compare, Paper, Survey, Sweep
from fabl.experiments.running import run_experiment

SMALL = {"maze": load_maze("loops"), "trials": 6, "episodes": 10}


@pytest.mark.parametrize(
    "plan",
    [
        Compare(**SMALL),
        Paper(trials=2),
        Sweep(**SMALL, learner={"learner": "fabl"}, axes=[{"setting": "alpha"}]),
        Sweep(**SMALL, learner={"learner": "fabl"}, axes=[{"setting": "alpha"}, {"setting": "backtrack"}]),
        Survey(sizes=[7], trials=2, episodes=10),
    ],
    ids=lambda plan: plan.kind,
)
def test_plotly_accepts_every_figure(plan):
    """Figures are plain dicts, and Plotly's script would pass over a misspelt key in silence."""
    for chart in run_experiment(plan).charts:
        assert len(Figure(chart.figure).data) == len(chart.figure["data"]) > 0


def test_a_band_breaks_where_an_edge_is_missing():
    band = figures.band("a", [1, 2, 3, 4], [0, 1, 2, 3], [5, 6, math.inf, 8], "ink")
    assert (band["x"], band["y"]) == ([1, 2, 2, 1, None, 4, 4, None], [0, 1, 6, 5, None, 3, 8, None])


def test_an_axis_is_logarithmic_only_across_a_decade():
    assert figures.log_axis("", [48, 80, math.inf])["type"] == "linear"
    assert {"100", "1k", "1M"} <= set(figures.log_axis("", [48, 2e6])["ticktext"])
