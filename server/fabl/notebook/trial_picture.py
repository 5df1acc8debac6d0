"""A trial in a notebook: its values, best moves and route in the maze, beside its learning curve."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from fabl.experiments.plans import task_in_words
from fabl.experiments.wording import name_of, number, plural
from fabl.learning.catalogue import LEARNERS
from fabl.learning.prediction.predictor import task_of
from fabl.learning.values import ILLEGAL
from fabl.maze.picture import (
    CELL_FOR_NUMBERS,
    CELL_FOR_SIGNS,
    MazePicture,
    arrow,
    card,
    colour,
    paragraph,
    side_by_side,
    signed,
    stroke,
    svg,
    text_at,
)
from fabl.maze.table import table_of
from fabl.race.judge import Judge
from fabl.race.numbers import percent
from fabl.race.trials import Trial, why_no_error

if TYPE_CHECKING:
    from fabl.notebook.training import Making

_SHADES = 12
# Values that differ by more than this factor would nearly all get one colour on a linear scale.
_WIDEST_LINEAR = 100
_MOST_POINTS = 150
_LEAST_CHANCE = 0.03
_LEFT, _RIGHT, _TOP, _BOTTOM = 52, 320, 28, 190


def trial_html(trial: Trial, making: "Making") -> str:
    maze, table = trial.maze, table_of(trial.maze)
    judge, picture = Judge(maze, table), MazePicture(maze)
    walks = making.learner not in LEARNERS or LEARNERS[making.learner].walks
    learnt, values = _values(trial)
    cells = np.flatnonzero((table.legal != 0) & learnt)
    values = values[cells]
    scale = _shade(picture, cells, values, "Best value" if trial.v is None else "Value") if len(cells) else ""

    marks, keys, route = [], [picture.key()], making.route
    if route.steps and judge.shows_routes:
        marks.append(_route(picture, route.states))
        keys.append("pink: route")
    if picture.cell >= CELL_FOR_SIGNS:
        if trial.chances is None:
            marks += [*_numbers(picture, cells, values), _best_moves(picture, making.policy, cells)]
        else:
            marks += [*_numbers(picture, cells, values), _chances(picture, trial.chances)]
        keys.append("arrows: best moves" if trial.chances is None else "arrows: the longer, the more likely the move")

    who = f"Your rule ({making.label})" if making.source else making.label
    title = f"{who} in {name_of(maze)}, after {plural(len(trial.steps), 'episode' if walks else 'sweep')}"
    return card(
        paragraph(title, bold=True),
        paragraph(_outcome(trial, making, judge)),
        side_by_side(
            picture.draw(title, marks, in_corners=True) + scale,
            _curve(trial, walks, judge.by_route) if len(trial.steps) > 1 else "",
        ),
        paragraph(
            " · ".join([*keys, "white: nothing learnt" if trial.v is None else "white: still the starting value"]),
            "faint",
        ),
    )


def _values(trial: Trial) -> tuple[NDArray[np.bool_], NDArray[np.float64]]:
    """For each cell, whether a value has left the starting one, and its best value."""
    initial, held = float(trial.settings.get("initial_value", 0)), trial.q if trial.v is None else trial.v
    assert held is not None
    values = np.nan_to_num(held.reshape(trial.maze.size, -1), nan=ILLEGAL)
    return ((values != initial) & (values != ILLEGAL)).any(axis=1), values.max(axis=1)


def _outcome(trial: Trial, making: "Making", judge: Judge) -> str:
    route, settings = making.route.steps, trial.settings
    if trial.error is not None:
        if making.error is None:
            return why_no_error(float(settings["gamma"]))
        task = task_in_words(*task_of(settings))
        return f"It predicts {task}. Its root mean square error is {signed(making.error)}."
    if trial.policy_return is not None:
        value = "−∞" if trial.policy_return == -math.inf else signed(trial.policy_return)
        if trial.success is None:
            return f"Its greedy policy's return is {value}, at γ {judge.gamma:g}."
        chance = f"Its greedy policy reaches a goal with a chance of {percent(trial.success)}."
        return f"{chance} Its return is {value}, at γ {judge.gamma:g}."
    if not judge.shows_routes:
        return ""
    return f"Its greedy route takes {plural(route, 'step')}." if route else "It has no greedy route to a goal yet."


def _shade(picture: MazePicture, cells: NDArray[np.intp], values: NDArray[np.float64], name: str) -> str:
    """Colours the cells by their values, and returns the scale."""
    positive = values[values > 0]
    log = bool(values.min() >= 0 and len(positive) and positive.max() > _WIDEST_LINEAR * positive.min())
    low, high = (positive if log else values).min(), values.max()
    places = np.log(np.maximum(values, low)) if log else values
    shades = np.rint((places - places.min()) / (np.ptp(places) or 1) * (_SHADES - 1))
    first, last = (list(bytes.fromhex(end[1:])) for end in (colour("good-wash"), colour("learner-10", pale=True)))
    paints = ["#" + rgb.astype(np.uint8).tobytes().hex() for rgb in np.linspace(first, last, _SHADES)]
    for shade, paint in enumerate(paints):
        picture.fill(cells[shades == shade], paint)
    title = f"{name} of a cell" + " (log scale)" * log
    boxes = [f'<rect x="{16 * at}" y="18" width="16" height="10" fill="{paint}"/>' for at, paint in enumerate(paints)]
    labels = [
        text_at(0, 7, title, 12, "faint", "start"),
        text_at(0, 38, "≤ " * bool(values.min() < low) + signed(low), 12, "faint", "start"),
        text_at(16 * _SHADES, 38, signed(high), 12, "faint", "end"),
    ]
    return svg(16 * _SHADES, 46, title, boxes + labels)


def _route(picture: MazePicture, states: NDArray[np.uint32]) -> str:
    if picture.cell < CELL_FOR_SIGNS:
        picture.fill(states, colour("learner-2"))
        return ""
    path = "M" + " ".join("{:g},{:g}".format(*picture.centre(state)) for state in states.tolist())
    return stroke(path, "learner-2", 0.1 * picture.cell + 4, pale=True)


def _numbers(picture: MazePicture, cells: NDArray[np.intp], values: NDArray[np.float64]) -> Iterator[str]:
    size = picture.cell
    ringed = {end for cell, (exit, _) in picture.maze.portals for end in (cell, exit)}
    halo = f'<g stroke="{colour("card")}" stroke-width="3" stroke-linejoin="round" paint-order="stroke">'
    for cell, value in zip(cells.tolist(), values.tolist(), strict=True) if size >= CELL_FOR_NUMBERS else ():
        x, y = picture.centre(cell)
        text = text_at(x, y + size / 2 - 7, signed(value), min(12, size / 4))
        yield f"{halo}{text}</g>" if cell in ringed else text


def _best_moves(picture: MazePicture, policy: NDArray[np.float64], cells: NDArray[np.intp]) -> str:
    size, numbered, arrows = picture.cell, picture.cell >= CELL_FOR_NUMBERS, []
    for cell in cells.tolist():
        (x, y), best = picture.centre(cell), np.flatnonzero(policy[cell] == policy[cell].max())
        # Where all moves are equally good, none is the best.
        if len(best) < max(2, (policy[cell] != ILLEGAL).sum()):
            arrows += [arrow(x, y, move, size * (0.15 if numbered else 0.27), len(best) > 1) for move in best.tolist()]
    return stroke("".join(arrows), "ink", 1.5 if numbered else 1.1)


def _chances(picture: MazePicture, chances: NDArray[np.float64]) -> str:
    """By the root of its chance, so that a quarter can still be seen."""
    numbered, by_cell = picture.cell >= CELL_FOR_NUMBERS, np.nan_to_num(chances.reshape(-1, 4))
    reach = picture.cell * (0.23 if numbered else 0.38)
    arrows = []
    for cell, move in np.argwhere(by_cell >= _LEAST_CHANCE).tolist():
        (x, y), length = picture.centre(cell), reach * math.sqrt(by_cell[cell, move])
        arrows.append(arrow(x, y - 5 * numbered, move, length, outwards=True))
    return stroke("".join(arrows), "ink", 1.2 if numbered else 1)


def _curve(trial: Trial, walks: bool, by_route: bool) -> str:
    """Episodes lie on a log axis, so later points are means of more of them."""
    unit, count, of_steps = "episode" if walks else "sweep", len(trial.steps), by_route and trial.error is None
    if trial.error is not None:
        title, series = f"Error after each {unit}", np.array(trial.error, float)
    else:
        title = "Steps in each episode" if of_steps else "Return of each episode"
        series = np.array(trial.steps if of_steps else trial.returns, float)
    if np.isnan(series).any() or not (walks or trial.error):
        return ""
    lasts = np.unique(np.geomspace(1, count, _MOST_POINTS).round().astype(int))
    firsts = np.append(0, lasts[:-1])
    means = np.add.reduceat(series, firsts) / (lasts - firsts)
    if of_steps:
        powers = range(math.floor(math.log10(means.min())), math.floor(math.log10(means.max())) + 2)
        ticks, heights = {float(power): number(10**power) for power in powers}, np.log10(means)
    else:
        least = 0 if trial.error else means.min()
        ticks, heights = {tick: number(tick) for tick in _round_ticks(least, means.max())}, means

    def x_of(episode: float) -> float:
        return float(np.interp(math.log(episode), (0, math.log(count)), (_LEFT, _RIGHT)))

    def y_of(height: float) -> float:
        return float(np.interp(height, (min(ticks), max(ticks)), (_BOTTOM, _TOP)))

    marks = [text_at(_LEFT, 7, title, 12, "ink", "start")]
    for height, label in ticks.items():
        marks.append(stroke(f"M{_LEFT},{y_of(height):.1f}H{_RIGHT}", "line", 1))
        marks.append(text_at(_LEFT - 6, y_of(height), label, 11, "faint", "end"))
    episodes = [10**power for power in range(0, 7, 1 + (count > 10_000)) if x_of(10**power) < x_of(count) - 45]
    marks += [text_at(x_of(episode), _BOTTOM + 12, number(episode), 11, "faint") for episode in (*episodes, count)]
    axis = f"{unit.title()} (log scale" + "; later points are means" * (len(lasts) < count) + ")"
    marks.append(text_at((_LEFT + _RIGHT) / 2, _BOTTOM + 30, axis, 12, "faint"))
    points = " ".join(f"{x_of(last):.1f},{y_of(height):.1f}" for last, height in zip(lasts, heights, strict=True))
    marks.append(stroke(f"M{points}", "accent", 2))
    return svg(_RIGHT + 28, _BOTTOM + 40, title, marks)


def _round_ticks(low: float, high: float) -> list[float]:
    span = high - low if not math.isclose(low, high) else abs(high) or 1
    unit = 10.0 ** math.floor(math.log10(span / 2))
    gap = next(unit * factor for factor in (1, 2, 5, 10) if span <= 4 * unit * factor)
    first = math.floor(low / gap)
    return [gap * tick for tick in range(first, max(first + 1, math.ceil(high / gap)) + 1)]
