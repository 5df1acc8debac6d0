"""Every trial of a comparison as one mark."""

import math

from fabl.lab import figures
from fabl.lab.experiments.entrants import Entrant
from fabl.lab.experiments.report import Chart, number, plural
from fabl.lab.experiments.runner import Outcome, World

SYMBOLS = {
    "circle": "●",
    "square": "■",
    "diamond": "◆",
    "triangle-up": "▲",
    "triangle-down": "▼",
    "star": "★",
    "cross": "✚",
    "circle-open": "○",
}
"""Plotly's name for each learner's mark, and its likeness in a legend."""


def trials_chart(maze: str, world: World, entrants: list[Entrant], outcomes: list[list[Outcome]]) -> Chart:
    """Speed against quality. Trials with no route at the end stand on a line above the rest."""
    everything = [trial for group in outcomes for trial in group]
    lengths = [trial.final_route for trial in everything if math.isfinite(trial.final_route)]
    failed = len(lengths) < len(everything)
    lengths.append(world.shortest or 1)
    least, most = int(min(lengths)), int(max(lengths))
    margin = max(most - least, 4) / 6
    no_route = most + 1.5 * margin
    stride = next(mark * 10**power for power in range(7) for mark in (1, 2, 5) if mark * 10**power >= margin)
    ticks = [tick for tick in range(least - least % stride, most + 1, stride) if tick >= least]
    traces: list[figures.Part] = []
    first = 0
    for entrant, group, symbol in zip(entrants, outcomes, SYMBOLS, strict=False):
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": figures.text(entrant.label),
                "x": [min(trial.steps_to_route, trial.steps) for trial in group],
                "y": [min(trial.final_route, no_route) for trial in group],
                "customdata": list(range(first, first + len(group))),
                "text": [figures.text(trial_in_words(entrant, trial)).replace(": ", "<br>") for trial in group],
                "hovertemplate": "%{text}<extra></extra>",
                "marker": {"color": figures.colour(entrant.tint), "symbol": symbol, "size": 9, "opacity": 0.7},
            }
        )
        first += len(group)
    shapes = [figures.level(f"shortest path {world.shortest}", world.shortest)] if world.shortest else []
    figure = figures.figure(
        f"Every trial on “{maze}”",
        traces,
        figures.log_axis("Steps to a route", [x for trace in traces for x in trace["x"]]),
        figures.axis(
            "Route at the end",
            range=[least - margin, no_route + margin / 2 if failed else most + margin],
            tickvals=ticks + [no_route] * failed,
            ticktext=[*map(number, ticks), *["none"] * failed],
        ),
        shapes=shapes,
        hovermode="closest",
        showlegend=True,
    )
    return Chart(name="trials", caption="Each mark is one trial.", figure=figure)


def trial_in_words(entrant: Entrant, trial: Outcome) -> str:
    first = "never a route"
    if math.isfinite(trial.steps_to_route):
        first = f"a route after {plural(trial.steps_to_route, 'step')}"
    last = f"{number(trial.final_route)} long at the end" if math.isfinite(trial.final_route) else "none at the end"
    ending = f", {last}" if math.isfinite(min(trial.steps_to_route, trial.final_route)) else ""
    return f"{entrant.label}, seed {trial.seed}: {first}{ending}{', stopped' if trial.stopped else ''}"
