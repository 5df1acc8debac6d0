"""What each bundled lesson says, as tests of the panes at the end of a step.

test_lessons.py checks them on the lesson's own run and over many seeds, and the browser checks some on the page.
"""

from collections.abc import Callable
from math import isclose
from typing import NamedTuple


class Claim(NamedTuple):
    step: int
    says: str
    holds: Callable[..., bool]
    """Takes each pane's facts."""
    share: float = 0.8
    """The least share of seeds for which it must hold."""

    @property
    def is_about_other_runs(self):
        return self.says.startswith("in other runs")


ALWAYS, NINE_IN_TEN, USUALLY, ABOUT_HALF = 1, 0.85, 0.55, 0.35

CLAIMS = {
    "delayed-reward": [
        Claim(2, "one walk of thousands of steps", lambda q, mc, f: 2000 <= q.steps == mc.steps == f.steps),
        Claim(4, "Q-learning learns in one cell", lambda q, mc, f: q.cells_learnt == 1, ALWAYS),
        Claim(4, "Monte Carlo learns in some", lambda q, mc, f: 1 < mc.cells_learnt < mc.cells_visited),
        Claim(4, "FABL learns in all", lambda q, mc, f: f.cells_learnt == f.cells_visited and f.route == 80, ALWAYS),
        Claim(5, "only Q-learning lacks a route", lambda q, mc, f: mc.route and not q.route and q.cells_learnt < 20),
    ],
    "values": [
        Claim(2, "less than 10, as in the book", lambda a: round(a.value, 1) == 8.8, ALWAYS),
        Claim(3, "more than 5, as in the book", lambda a: round(a.value, 1) == 5.3, ALWAYS),
        Claim(5, "10 at every fifth step", lambda a, b: a.value < 10 and isclose(b.value, 10 / (1 - 0.9**5)), ALWAYS),
    ],
    "exploration": [
        Claim(2, "only optimism earns 10", lambda a, b, c: (a.mean_return, b.mean_return, c.mean_return) == (1, 1, 10)),
        Claim(3, "the optimist saw every cell", lambda a, b, c: c.cells_visited == 49, ALWAYS),
    ],
    "policy-evaluation": [
        Claim(2, "22 moves, and no error", lambda a: isclose(a.value, -22) and a.error < 1e-6, ALWAYS),
        Claim(3, "one move ahead", lambda a: a.value == -1, ALWAYS),
        Claim(4, "far to go", lambda a: (round(a.value, 1), round(a.exact_value)) == (-2.4, -14), ALWAYS),
    ],
    "value-and-policy-iteration": [
        Claim(2, "only value iteration has finished", lambda v, p: v.episodes < p.episodes == 20, ALWAYS),
        Claim(2, "the random policy is worth far less", lambda v, p: 10 * p.value < v.value, ALWAYS),
        Claim(3, "far more sweeps", lambda v, p: p.episodes > 10 * v.episodes, ALWAYS),
        Claim(3, "the same end", lambda v, p: isclose(v.value, p.value) and v.route == p.route == 14, ALWAYS),
        Claim(5, "rough values do", lambda v, p: isclose(v.value, p.value) and p.route == 14 > p.episodes / 2, ALWAYS),
    ],
    "monte-carlo-gets-stuck": [
        Claim(2, "α 1 walks far more", lambda a, b: b.steps > 5 * a.steps),
        Claim(3, "both have a route", lambda a, b: a.route == b.route == 4, ALWAYS),
        Claim(4, "α 1 loses its route", lambda a, b: (a.route, b.route) == (4, None), ALWAYS),
    ],
    "random-walk": [
        Claim(2, "one value against three", lambda td, mc: (td.cells_learnt, mc.cells_learnt) == (1, 3), ALWAYS),
        Claim(4, "the same walks", lambda td, mc: (td.steps, td.goals) == (mc.steps, mc.goals), ALWAYS),
        Claim(4, "TD is closer", lambda td, mc: td.error < mc.error, NINE_IN_TEN),
        Claim(5, "neither error reaches 0", lambda td, mc: min(td.error, mc.error) > 0.01),
    ],
    "windy": [
        Claim(2, "about 20 steps, and more than the book's 17", lambda s: 17 < s.mean_steps < 25),
        Claim(3, "the value includes exploring", lambda s: s.value < -16, ALWAYS),
        Claim(4, "it keeps one route, and knows its cost", lambda s: s.mean_steps == s.route == round(-s.value)),
        Claim(4, "in other runs it is often longer", lambda s: s.route > 15, ABOUT_HALF),
    ],
    "cliff": [
        Claim(2, "Sarsa loses less", lambda q, s: s.mean_return > q.mean_return),
        Claim(2, "Sarsa keeps off the edge", lambda q, s: (s.route or 0) > 13, USUALLY),
        Claim(3, "Q-learning has the best route", lambda q, s: q.route == 13, ALWAYS),
    ],
    "noisy-rewards": [
        Claim(2, "Q-learning goes left more often", lambda q, d: q.success < d.success, USUALLY),
        Claim(2, "its best guess is too high", lambda q, d: q.value > -0.1, USUALLY),
        Claim(3, "it is fooled for longer", lambda q, d: q.success < d.success, USUALLY),
        Claim(4, "the bias fades", lambda q, d: min(q.success, d.success) >= 90),
    ],
    "one-cell-an-episode": [
        Claim(2, "about 11 episodes", lambda q: 9 <= q.episodes_to_route <= 13, ALWAYS),
        Claim(3, "one cell has learnt", lambda q: q.cells_learnt == 1, ALWAYS),
        Claim(4, "two cells have learnt", lambda q: q.cells_learnt == 2, ALWAYS),
    ],
    "n-steps": [
        Claim(2, "one cell against ten", lambda s, n: (s.cells_learnt, n.cells_learnt) == (1, 10), ALWAYS),
        Claim(4, "under half the episodes", lambda s, n: 2 * n.episodes_to_route < s.episodes_to_route),
    ],
    "planning": [
        Claim(2, "two or three episodes", lambda q, a, b: b.episodes_to_route in (2, 3)),
        Claim(2, "planning spreads values", lambda q, a, b: b.cells_learnt > 5 * q.cells_learnt),
        Claim(3, "Q-learning needs about 25", lambda q, a, b: a.episodes_to_route < 18 <= q.episodes_to_route <= 32),
        Claim(3, "planning costs updates", lambda q, a, b: b.updates > 5 * q.updates),
    ],
    "changing-mazes": [
        Claim(2, "both learn the way", lambda d, plus: min(d.total_reward, plus.total_reward) > 10),
        Claim(3, "Dyna-Q+ has more reward", lambda d, plus: plus.total_reward > d.total_reward),
        Claim(3, "Dyna-Q+ finds the new gap", lambda d, plus: plus.total_reward > 120, ALWAYS),
        Claim(3, "in other runs Dyna-Q often finds it", lambda d, plus: d.route, ABOUT_HALF),
        Claim(3, "Dyna-Q often does not", lambda d, plus: not d.route, ABOUT_HALF),
        Claim(4, "both learn the long way", lambda d, plus: d.route in (16, 18) and 16 <= plus.mean_steps < 25),
        Claim(5, "only Dyna-Q+ finds the shortcut", lambda d, plus: plus.mean_steps < 16 <= d.mean_steps, ALWAYS),
    ],
    "tiles": [
        Claim(2, "under half the episodes", lambda q, t: 2 * t.episodes_to_route < q.episodes_to_route, ALWAYS),
        Claim(3, "value leaks through the wall", lambda q, t: q.value == 0 < t.value, ALWAYS),
        Claim(5, "tiles walk further", lambda q, t: t.steps > q.steps, ALWAYS),
    ],
    "policy-gradients": [
        Claim(2, "REINFORCE walks less", lambda r, ac: r.steps < ac.steps, ALWAYS),
        Claim(2, "actor-critic has a route sooner", lambda r, ac: ac.episodes_to_route < r.episodes_to_route),
        Claim(4, "actor-critic's episodes are shorter", lambda r, ac: ac.mean_steps < r.mean_steps),
        Claim(5, "both are nearly sure", lambda r, ac: 95 < r.chance_up < 100 and 95 < ac.chance_up < 100, ALWAYS),
        Claim(5, "both have a short route", lambda r, ac: r.route in (14, 16) and ac.route == 14, ALWAYS),
    ],
    "final-actions": [
        Claim(3, "the detours are gone", lambda f: (f.steps, f.route) == (14, 6), ALWAYS),
        Claim(5, "one walk gives the shortest route", lambda f: f.episodes == 1 and f.steps > f.route == 38, ALWAYS),
    ],
    "fabl-misses-the-shortest": [
        Claim(2, "FABL takes the long way", lambda mc, f: (mc.route, f.route) == (14, 26), ALWAYS),
        Claim(4, "Q-learning's route is shorter", lambda q, f: q.route < f.route),
        Claim(4, "FABL is far quicker", lambda q, f: f.episodes_to_route == 1 and q.episodes_to_route > 20, ALWAYS),
    ],
    "monte-carlo-becomes-fabl": [
        Claim(2, "γ 0.95 turns back", lambda a, b, f: (a.route, b.route, f.route) == (None, 4, 4), ALWAYS),
        Claim(4, "γ 0.5 has FABL's route", lambda a, b, f: b.route == f.route > 0 and not a.route),
        Claim(5, "γ 0.5 walks as FABL does", lambda a, b, f: b.steps == f.steps != a.steps),
        Claim(7, "only FABL has a route", lambda mc, f: f.route == 80 and not mc.route),
        Claim(7, "the reward underflows", lambda mc, f: mc.steps > 2000 and mc.cells_learnt < mc.cells_visited),
        Claim(8, "it needs a few episodes", lambda mc, f: f.episodes_to_route == 1 < mc.episodes_to_route <= 5),
    ],
    "fabl-shortest": [
        Claim(2, "done before the others' first goal", lambda f, d, s: s.route == 48 and f.goals == d.goals == 0),
        Claim(2, "about 1,000 steps", lambda f, d, s: 400 < s.steps_to_shortest < 2000),
        Claim(4, "only it has the shortest route", lambda f, d, s: s.route == 48 < min(f.route, d.route)),
    ],
    "fabl-and-traces": [
        Claim(2, "traces and FABL have the route", lambda q, s, f: s.route == f.route == 38 and not q.route),
        Claim(3, "traces cost more updates", lambda q, s, f: s.updates > 5 * f.updates),
    ],
    "where-fabl-fails": [
        Claim(2, "Q-learning arrives more often", lambda q, f: q.chance > 2 * f.chance),
        Claim(4, "only FABL pays", lambda q, f: (q.route, f.route) == (18, 2) and f.mean_return < 0 < q.mean_return),
    ],
    "backtrack": [
        Claim(2, "it has jumped once", lambda b: b.episodes == 2, ALWAYS),
        Claim(3, "branches are shorter", lambda b: b.goals == 6 and b.steps < 6 * b.steps_to_goal),
        Claim(5, "BackTrack is first", lambda q, b: b.steps_to_route and not q.route, ALWAYS),
        Claim(6, "under a quarter of the steps", lambda q, b: 4 * b.steps_to_route < q.steps_to_route),
        Claim(7, "first again", lambda q, b: b.steps_to_route < q.steps_to_route, ALWAYS),
        Claim(7, "usually a longer route", lambda q, b: b.route > q.route, USUALLY),
    ],
}
