"""The step loop's speed: against other loops, for every learner, and as mazes grow."""

import importlib.util
from collections.abc import Callable
from functools import partial
from itertools import pairwise, product

from fabl.bench import baselines
from fabl.bench.figure import Figure, Figures, best_rates, seconds_of
from fabl.learning.agent import Agent, new_agent
from fabl.learning.catalogue import LEARNERS, PAPER_LEARNERS
from fabl.learning.defaults import resolve
from fabl.maze.bundled import load_maze
from fabl.maze.generators import Blueprint, generate
from fabl.maze.model import Maze
from fabl.maze.table import table_of
from fabl.notebook.training import train
from fabl.race.recipe import DEFAULT_EPISODES
from fabl.race.running import run_episodes

_RATE = "steps a second"
_SEEDS = range(1, 11)
# A learner that only predicts never gets faster to the goal, so its 1,000 episodes would take far more.
_MOST_STEPS = 2_000_000
_GYMNASIUM_STEPS = 30_000
# Each has ten times the cells of the one before.
_SIDES = (15, 49, 157, 497)
_GROWTH_STEPS = 5_000_000


def agents_for(maze: Maze, name: str) -> Callable[[int], Agent]:
    """Makes a compiled agent, on its defaults, for a seed."""
    make = partial(new_agent, table_of(maze), LEARNERS[name], resolve(LEARNERS[name], maze, {}))
    make(0).compile()
    return make


def loop() -> Figures:
    """Q-learning on paper-single, in whole trials of 1,000 episodes."""
    maze = load_maze("paper-single")
    make = agents_for(maze, "q-learning")
    table, settings = make(1).table, make(1).settings
    loops: dict[str, Callable[[], int]] = {
        "FABL Lab": partial(_trials, make),
        "plain Python": lambda: sum(baselines.plain_python(table, settings, DEFAULT_EPISODES, 1)),
    }
    if importlib.util.find_spec("gymnasium"):
        loops["Gymnasium and NumPy"] = partial(baselines.with_gymnasium, maze, settings, _GYMNASIUM_STEPS)
    if in_c := baselines.c_loop():
        loops["C"] = lambda: sum(int(in_c(make(seed), DEFAULT_EPISODES)["steps"].sum()) for seed in _SEEDS)
    rates = best_rates(loops, rounds=5)
    for name, rate in rates.items():
        times = rates["FABL Lab"] / rate
        remark = f"ours is {times:,.{0 if times > 10 else 2}f}× that" if name != "FABL Lab" else ""
        if name == "FABL Lab" and "Gymnasium and NumPy" not in rates:
            remark = "install Gymnasium to compare with it too"
        yield Figure(f"Q-learning, {name}", rate, _RATE, remark)


def learners() -> Figures:
    """Every learner, on paper-single. A planner's step checks one cell, and it runs until it has settled."""
    for name in LEARNERS:
        make = agents_for(load_maze("paper-single"), name)
        rate = best_rates({name: partial(_trials, make)}, rounds=3)[name]
        agent = _trial(make(1))
        yield Figure(name, rate, _RATE, f"{agent.updates / agent.steps:.2g} updates a step")


def growth() -> Figures:
    """The paper's learners, for the same steps on generated mazes of growing size."""
    mazes = [generate(Blueprint(rows=side, cols=side, loops=0.1)) for side in _SIDES]
    for name in PAPER_LEARNERS:
        loops = {str(maze.size): partial(_steps, agents_for(maze, name)) for maze in mazes}
        times = [1e9 / rate for rate in best_rates(loops, rounds=3).values()]
        sizes = ", ".join(f"{time:.0f} ns at {maze.size:,}" for time, maze in zip(times, mazes, strict=True))
        worst = max(later / earlier for earlier, later in pairwise(times))
        yield Figure(f"{name}, ten times the cells cost at most", worst, "× a step", sizes)


def paper() -> Figures:
    """The paper's whole experiment, on one core."""
    mazes = [load_maze(name) for name in ("paper-single", "paper-multi")]

    def experiment() -> None:
        for maze, name, seed in product(mazes, PAPER_LEARNERS, _SEEDS):
            train(maze, name, seed=seed)

    yield Figure("2 mazes × 3 learners × 10 trials", min(seconds_of(experiment) for _ in range(3)), "s", "one core")


def _trials(make: Callable[[int], Agent]) -> int:
    return sum(_trial(make(seed)).steps for seed in _SEEDS)


def _trial(agent: Agent) -> Agent:
    run_episodes(agent, DEFAULT_EPISODES, _MOST_STEPS, until_settled=True)
    return agent


def _steps(make: Callable[[int], Agent]) -> int:
    (agent := make(1)).run(_GROWTH_STEPS)
    return agent.steps
