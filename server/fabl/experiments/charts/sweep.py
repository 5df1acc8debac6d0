"""A sweep as a curve, or as a heatmap."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from fabl.experiments.cells import estimate_cell
from fabl.experiments.charts import figures
from fabl.experiments.contestants import Contestant, value_in_words
from fabl.experiments.plans import ERROR_SCORES, Sweep, setting_of
from fabl.experiments.report import Chart
from fabl.experiments.scores import scoring_of
from fabl.experiments.statistics import Estimate, has_interval
from fabl.experiments.wording import number, plural

# One hue from pale to mid, so that the same dark ink reads on every tile in both themes.
_RAMP = [[0, "#f3f6fd"], [1, "#6f9bf0"]]
_TILE_INK = "#141a29"


def sweep_chart(plan: Sweep, contestant: Contestant, title: str, scores: Sequence[Estimate], best: int | None) -> Chart:
    """`scores` are in the order of `plan.points()`. `best` is None where there is none."""
    label = scoring_of(plan).label
    swept = [setting_of(contestant.learner, axis.setting) for axis in plan.axes]
    axes = [figures.axis(setting.label, "category", showgrid=False) for setting in swept]
    ticks = [[figures.text(value_in_words(value)) for value in axis.values] for axis in plan.axes]
    caption = f"{label}: the {plan.average} of {plural(scores[0].trials, 'trial')}"
    marked = best is not None
    if len(axes) == 1:
        figure = figures.figure(f"{label}. {title}", *_curve(plan, contestant, ticks[0], scores, best, axes[0]))
        figure["layout"].update(showlegend=False, hovermode="closest")
        caption += ", and its 95% interval" * has_interval(scores[0].trials, plan.average)
        caption += "." + " The chosen point has a ring." * marked
        return Chart(name="sweep", caption=caption, figure=figure)
    column, row = divmod(best or 0, len(ticks[1]))
    frame = {"type": "rect", "x0": column - 0.5, "x1": column + 0.5, "y0": row - 0.5, "y1": row + 0.5}
    shapes = [{**frame, "line": {"color": figures.colour("ink"), "width": 3}}] * marked
    figure = figures.figure(
        f"{label}. {title}", [_tiles(plan, ticks, scores)], *axes, shapes=shapes, hovermode="closest"
    )
    caption += "." + " Bluer is better, and the chosen point has a frame." * marked
    return Chart(name="sweep", caption=caption, figure=figure)


def _curve(
    plan: Sweep, contestant: Contestant, x: list[str], scores: Sequence[Estimate], best: int | None, axis: figures.Part
) -> tuple[list[figures.Part], figures.Part, figures.Part]:
    hover = {"text": [_hover_text(plan, score) for score in scores], "hovertemplate": "%{text}<extra></extra>"}
    traces = figures.estimates(contestant.label, x, scores, contestant.tint, contestant.dash, **hover)
    ring = {
        "type": "scatter",
        "mode": "markers",
        "x": [] if best is None else [x[best]],
        "y": [] if best is None else figures.numbers([scores[best].value]),
        "hoverinfo": "skip",
        "marker": {"symbol": "circle-open", "size": 18, "color": figures.colour("ink"), "line": {"width": 2}},
    }
    counted = [f"{tick}<br>{s.failed} failed" if s.failed else tick for tick, s in zip(x, scores, strict=True)]
    axis.update(categoryarray=x, tickvals=x, ticktext=counted, range=[-0.4, len(x) - 0.6])
    scoring, drawn = scoring_of(plan), [(score.value, score.low, score.high) for score in scores]
    if plan.score in ERROR_SCORES:
        y = figures.error_axis(scoring.label, drawn)
    else:
        y = figures.axis(scoring.label) if scoring.sign < 0 else figures.log_axis(scoring.label, drawn)
    return [*traces, ring], axis, y


def _tiles(plan: Sweep, ticks: list[list[str]], scores: Sequence[Estimate]) -> figures.Part:
    scoring, values = scoring_of(plan), np.array([score.value for score in scores])
    # By rank, since one bad corner would wash out every other difference.
    distinct, rank = np.unique(scoring.sign * values, return_inverse=True)
    shade = np.where(np.isfinite(values), 1 - rank / max(1, len(distinct) - 1), 0)

    def laid_out(items: Sequence[object]) -> list[Sequence[object]]:
        return [items[row :: len(ticks[1])] for row in range(len(ticks[1]))]

    # The longest text sets the size of all.
    write = partial(number, longest=1e7)
    texts = [
        estimate_cell(score, scoring.failure, write).text + (f"<br>{score.failed} failed" if score.failed else "")
        for score in scores
    ]
    return {
        "type": "heatmap",
        "x": ticks[0],
        "y": ticks[1],
        "z": laid_out(figures.numbers(shade)),
        "zmin": 0,
        "zmax": 1,
        "colorscale": _RAMP,
        "showscale": False,
        "xgap": 3,
        "ygap": 3,
        "text": laid_out(texts),
        "texttemplate": "%{text}",
        "textfont": {"color": _TILE_INK},
        "hovertext": laid_out([_hover_text(plan, score) for score in scores]),
        "hovertemplate": "%{hovertext}<extra></extra>",
    }


def _hover_text(plan: Sweep, score: Estimate) -> str:
    cell = estimate_cell(score, scoring_of(plan).failure)
    return f"{cell.text} ({cell.detail})" if cell.detail else cell.text
