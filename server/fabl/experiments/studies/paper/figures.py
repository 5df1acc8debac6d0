"""The paper's two figures, drawn in the stand-ins, and each learner's result in every maze."""

from collections.abc import Mapping

from fabl.experiments.charts import figures
from fabl.experiments.charts.curves import BANDS, MEASURES, add_to_sheet, curve_figure, curves_of
from fabl.experiments.charts.trials import SYMBOLS
from fabl.experiments.contestants import Contestant
from fabl.experiments.plans import Average, Paper
from fabl.experiments.report import Chart, Option, Sheet
from fabl.experiments.studies.paper.claims import PAPER_ROUTES, episodes_to_route, final_route
from fabl.experiments.studies.paper.family import MULTI, SHORTEST, SINGLE
from fabl.experiments.studies.paper.trials import Trials

Contestants = Mapping[str, list[Contestant]]
"""By kind of maze."""

_TITLES = {MULTI: "Several routes, as in figure 4", SINGLE: "One route, as in figure 5"}
# The paper plots means. A route has no mean while any trial lacks one.
_AVERAGES: dict[str, Average] = {"steps": "mean", "route": "median"}
_BY_MAZE = {
    MULTI: (final_route, "Final route", "Several routes: means; lines are the paper's."),
    SINGLE: (episodes_to_route, "Episodes", "One route: mean episodes to a route."),
}

SHOW = Option(
    name="measure",
    label="Show",
    choices={**{measure: MEASURES[measure] for measure in _AVERAGES}, "mazes": "Maze by maze"},
    first="steps",
)


def curve_charts(plan: Paper, contestants: Contestants, trials: Trials) -> tuple[list[Chart], Sheet]:
    charts: list[Chart] = []
    sheet: Sheet = {}
    for measure, average in _AVERAGES.items():
        for kind, title in _TITLES.items():
            groups = [[trial.sampled for trial in trials[kind][0][c.pane.learner]] for c in contestants[kind]]
            curves = curves_of(contestants[kind], groups, "episodes", plan.episodes, average)[measure]
            figure = curve_figure(f"{MEASURES[measure]}. {title}", curves, measure, "episodes", SHORTEST[kind])
            caption = f"{title}: {average} and {BANDS[average]}."
            charts.append(Chart(name=f"{kind}-{measure}", caption=caption, figure=figure, view={"measure": measure}))
            add_to_sheet(sheet, curves, maze=kind, measure=measure, against="episodes", average=average)
    return charts, sheet


def maze_chart(kind: str, contestants: Contestants, trials: Trials) -> Chart:
    measure, label, caption = _BY_MAZE[kind]
    names = ["S", *map(str, range(1, len(trials[kind])))]
    traces, levels, drawn = [], [], []
    for contestant, symbol in zip(contestants[kind], SYMBOLS, strict=False):
        name, colour = contestant.pane.learner, figures.colour(contestant.tint)
        means = [measure(maze, name).value for maze in trials[kind]]
        marker = {"color": colour, "symbol": symbol, "size": 9, "opacity": 0.8}
        traces.append(figures.line(contestant.label, names, means, contestant.tint, mode="markers", marker=marker))
        drawn += means
        if kind == MULTI:
            line = {"color": colour, "width": 1.5, "dash": figures.dash(contestant.dash)}
            levels.append({**figures.level("", PAPER_ROUTES[name]), "line": line})
            drawn.append(PAPER_ROUTES[name])
    x, y = figures.axis("Maze; S is the stand-in", "category", tickangle=0), figures.log_axis(label, drawn, 0.16)
    figure = figures.figure(f"{label}, maze by maze. {caption}", traces, x, y, shapes=levels)
    return Chart(name=f"{kind}-mazes", caption=caption, figure=figure, view={"measure": "mazes"})
