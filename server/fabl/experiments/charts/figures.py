"""The look of every Plotly figure. Figures are plain dicts, since importing Plotly's classes takes too long.

A figure is in the light theme, and `layout.meta.dark` maps each of its colours to the dark one.
"""

import html
import importlib.util
import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from textwrap import wrap
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fabl import palette
from fabl.experiments.statistics import Estimate

Figure = dict[str, Any]
Part = dict[str, Any]
"""A trace, an axis or a shape, in Plotly's terms."""

_LINE_WIDTH = 2.4
_BAND_OPACITY = 0.14
_TITLE_LINE_LENGTH = 80
# Below the plot, Plotly makes room for any number of rows. Above the plot, they would run into the title.
_LEGEND_PLACE = {"orientation": "h", "x": 0, "yref": "container", "y": 0, "yanchor": "bottom"}


def plotly_script() -> Path:
    package = importlib.util.find_spec("plotly")
    assert package is not None
    return Path(package.origin or "").parent / "package_data" / "plotly.min.js"


def colour(tint: str) -> str:
    """The light form of a colour in the palette, such as "ink" or "learner-2"."""
    return palette.colours()[tint][0]


def dash(index: int) -> str:
    """One of the palette's dashes, as Plotly writes it."""
    lengths = palette.dashes()[index % len(palette.dashes())]
    return ",".join(f"{length * _LINE_WIDTH:g}px" for length in lengths) or "solid"


def text(words: str) -> str:
    """Plotly reads tags in any text."""
    return html.escape(words, quote=False)


def numbers(values: ArrayLike) -> list[Any]:
    """For JSON: six digits each, and None, which Plotly draws as a gap, for what is not finite."""
    array = np.asarray(values, np.float64)
    finite = np.isfinite(array)
    array = np.where(finite, array, 0.0)
    scale = 10.0 ** np.clip(5 - np.floor(np.log10(np.abs(array) + 1e-300)), 0, 22)
    listed: list[Any] = np.where(finite, np.round(array * scale) / scale, np.array(None)).tolist()
    return listed


def line(label: str, x: Sequence[Any], y: ArrayLike, tint: str, dash_index: int = 2, **more: Any) -> Part:
    return {
        "type": "scatter",
        "mode": "lines",
        "name": text(label),
        "legendgroup": label,
        "x": list(x),
        "y": numbers(y),
        "line": {"color": colour(tint), "width": _LINE_WIDTH, "dash": dash(dash_index)},
        "hovertemplate": "%{y:,.4~r}",
        **more,
    }


def band(label: str, x: Sequence[Any], low: ArrayLike, high: ArrayLike, tint: str) -> Part:
    """The area from `low` to `high`, wherever both are finite. It hides with the line of the same label."""
    lows, highs = numbers(low), numbers(high)
    drawn = np.isfinite(low) & np.isfinite(high)
    outline_x: list[Any] = []
    outline_y: list[Any] = []
    for first, last in np.flatnonzero(np.diff(drawn, prepend=False, append=False)).reshape(-1, 2):
        outline_x += [*x[first:last], *x[first:last][::-1], None]
        outline_y += [*lows[first:last], *highs[first:last][::-1], None]
    return {
        "type": "scatter",
        "mode": "none",
        "legendgroup": label,
        "showlegend": False,
        "hoverinfo": "skip",
        "x": outline_x,
        "y": outline_y,
        "fill": "toself",
        "fillcolor": colour(tint),
        "opacity": _BAND_OPACITY,
    }


def estimates(label: str, x: Sequence[Any], found: Sequence[Estimate], tint: str, dash: int, **more: Any) -> list[Part]:
    """The averages as marks on a line, over a band of their intervals."""
    values, lows, highs = zip(*((row.value, row.low, row.high) for row in found), strict=True)
    return [band(label, x, lows, highs, tint), line(label, x, values, tint, dash, mode="lines+markers", **more)]


def level(label: str, y: float, side: str = "top", padding: int = 3) -> Part:
    """A labelled line across the figure, such as the shortest path. It is a shape: pass it in `shapes`.

    The label's `side` is `padding` pixels from the line.
    """
    return {
        "type": "line",
        "xref": "paper",
        "x0": 0,
        "x1": 1,
        "y0": y,
        "y1": y,
        "layer": "below",
        "line": {"color": colour("faint"), "width": 1},
        "label": {
            "text": text(label),
            "textposition": "start",
            "yanchor": side,
            "padding": padding,
            "font": {"color": colour("faint")},
        },
    }


def axis(title: str, kind: str = "linear", **more: Any) -> Part:
    """`kind` is "linear", "log" or "category"."""
    return {
        "type": kind,
        "title": {"text": text(title), "standoff": 8, "font": {"color": colour("faint")}},
        "automargin": True,
        "fixedrange": True,
        "gridcolor": colour("line"),
        "linecolor": colour("edge"),
        "tickfont": {"color": colour("faint")},
        "zeroline": False,
        "showline": True,
        **({"minorloglabels": "complete"} if kind == "log" else {}),
        **more,
    }


def log_axis(title: str, values: ArrayLike, margin: float = 0.1) -> Part:
    """Fitted to the finite `values`, with `margin` of their span to spare. Within a decade, it is linear."""
    array = np.asarray(values, np.float64)
    array = array[np.isfinite(array) & (array > 0)]
    least, most = (float(array.min()), float(array.max())) if len(array) else (1.0, 1.0)
    if most < 10 * least:
        spare = margin * (most - least) if most > least else max(1.0, least / 10)
        return axis(title, range=[least - spare, most + spare / 3])
    low, high = math.log10(least), math.log10(most)
    spare = margin * (high - low)
    marks = (1,) if high - low > 2.6 else (1, 3) if high - low > 1.5 else (1, 2, 5)
    ticks = [mark * 10.0**power for power in range(math.floor(low) - 1, math.ceil(high) + 1) for mark in marks]
    shown = [low - spare - 1e-6, high + spare / 3 + 1e-6]
    return axis(title, "log", range=shown, tickvals=ticks, ticktext=list(map(_brief, ticks)), tickangle=0)


def error_axis(title: str, values: ArrayLike) -> Part:
    """From 0. Where some errors run away or vanish, it is logarithmic, or they would flatten the others."""
    array = np.asarray(values, np.float64)
    array = array[np.isfinite(array) & (array > 0)]
    if len(array) and array.max() > 100 * np.quantile(array, 0.25):
        return axis(title, "log", exponentformat="power")
    return axis(title, rangemode="tozero" if len(array) else "nonnegative")


def figure(title: str, traces: Iterable[Part], x: Part, y: Part, **layout: Any) -> Figure:
    """A page shows `title` in a caption of its own; a saved picture carries it."""
    return {
        "data": list(traces),
        "layout": {
            "title": {"text": "<br>".join(map(text, wrap(title, _TITLE_LINE_LENGTH))), "x": 0.01, "xanchor": "left"},
            "meta": {"title": title, "dark": _dark_colours()},
            "font": {"family": "system-ui, 'Segoe UI', Roboto, sans-serif", "size": 13, "color": colour("ink")},
            "paper_bgcolor": colour("card"),
            "plot_bgcolor": colour("card"),
            "margin": {"l": 8, "r": 14, "t": 56, "b": 8},
            "legend": {**_LEGEND_PLACE, "itemwidth": 36, "tracegroupgap": 0},
            "hovermode": "x unified",
            "hoverlabel": {"bgcolor": colour("card"), "bordercolor": colour("edge"), "font": {"color": colour("ink")}},
            "dragmode": False,
            "xaxis": x,
            "yaxis": y,
            **layout,
        },
    }


def _brief(value: float) -> str:
    unit, letter = next((pair for pair in ((1e9, "B"), (1e6, "M"), (1e3, "k")) if value >= pair[0]), (1, ""))
    return f"{value / unit:g}{letter}"


def _dark_colours() -> dict[str, str]:
    # Where two names share a light colour, the first decides.
    return {light: dark for light, dark in reversed(palette.colours().values()) if light != dark}
