"""Says in plain words how a pane is doing, points at the cells concerned, and offers a remedy."""

from functools import cache
from typing import NamedTuple

import numpy as np

from fabl.lab.views.findings import (
    CODE,
    EDIT,
    FORGET,
    MOST_CELLS,
    RESET,
    SEED,
    TRUTH,
    Diagnosis,
    Remedy,
    found,
    higher_step_limit,
    restart_with_alpha,
    setting_of,
    try_learner,
    tune,
)
from fabl.lab.views.prediction import examine_predictor
from fabl.learning.agent import Agent
from fabl.learning.defaults import resolve
from fabl.learning.learner import Learner
from fabl.learning.log import Progress
from fabl.learning.planning import dyna_q_plus
from fabl.learning.prediction.predictor import Predictor
from fabl.learning.route import LOOPS, Route
from fabl.learning.temporal_difference import tile_q
from fabl.learning.values import DIVERGED, ILLEGAL
from fabl.maze.model import GOAL, HOLE
from fabl.maze.paths import shortest_path
from fabl.maze.policy import Score
from fabl.maze.table import CUT_OFF, GOES_ON
from fabl.race.external import Fault
from fabl.race.judge import Judge
from fabl.race.numbers import formatter_for, percent
from fabl.race.race import Race
from fabl.race.recipe import OWN_RULE

# For how many episodes each of these must last before it is reported.
_LOOPING, _NO_GOAL, _SHORTEST, _SETTLED = 5, 20, 20, 50
# A policy has collapsed when it goes round a loop with this chance.
_CERTAIN = 0.999

_OUTLOOKS = {
    "step": "It learns at each step, so this may still change.",
    "backward": "Its values change only when an episode ends.",
    "at-once": "Its values change only at a goal.",
}


class _Case(NamedTuple):
    """What is known of one pane at this moment."""

    agent: Agent
    progress: Progress
    route: Route
    score: Score | None
    drives: bool
    """Whether it picks its own moves."""
    aimless: bool
    episodes: int
    """Those since it last forgot."""

    @property
    def stable_for(self) -> int:
        """For how many episodes its route has had the same length, or the same fault."""
        return min(self.episodes, self.progress.episodes - self.progress.route_since)


class Diagnoser:
    """Made for one maze, so that what it looks up in the maze is looked up once."""

    def __init__(self, judge: Judge) -> None:
        self._judge = judge
        self._goals = np.flatnonzero(judge.maze.where(GOAL))[:MOST_CELLS].tolist()
        self._holes = np.flatnonzero(judge.maze.where(HOLE))[:MOST_CELLS].tolist()
        self._on_path = frozenset(shortest_path(judge.maze) or ())

        @cache
        def fitted_alpha(learner: Learner) -> float:
            return float(resolve(learner, judge.maze, {})["alpha"])

        self._fitted_alpha = fitted_alpha

    def examine(
        self, race: Race, pane: int, progress: Progress, route: Route, score: Score | None, aimless: bool
    ) -> Diagnosis | None:
        agent, forgot = race.agents[pane], race.forgot[pane]
        if pane in race.external.agents and (fault := race.external.agents[pane].fault):
            return _stopped(fault, CODE if agent.learner.name == OWN_RULE else RESET)
        episodes = progress.episodes - (forgot.episodes if forgot else 0)
        if divergence := _diverged(agent):
            return divergence
        if isinstance(agent, Predictor):
            return examine_predictor(agent, race.setup, episodes)
        endless = self._judge.endless
        if endless and agent.learner.timing == "at-once":
            text = "Its values change only when an episode ends at a goal, and this task has no end."
            return found("no-end", "It cannot learn here", text, [], try_learner("Sarsa", "sarsa"))
        if race.shortest is None and not endless:
            text = "There is no path from the start to a goal, so no episode can succeed."
            return found("unreachable", "The goal cannot be reached", text, self._goals, EDIT)
        case = _Case(agent, progress, route, score, race.setup.driver in ("own", pane), aimless, episodes)
        if score and episodes and self._judge.is_optimal(score):
            return self._optimal(agent, score)
        if agent.learner.walks and not endless and (trouble := self._trouble(race, pane, case)):
            return trouble
        if self._judge.by_route and race.shortest:
            return self._of_route(case, race.shortest)
        mature = episodes >= _SETTLED if agent.learner.walks else agent.settled
        return self._short_of_optimal(case, score) if score and mature else None

    def _trouble(self, race: Race, pane: int, case: _Case) -> Diagnosis | None:
        agent, progress, route = case.agent, case.progress, case.route
        # Where moves slip, a good policy may have no route.
        lost = bool(route.fault) and not self._judge.slips
        if lost and case.drives and (collapse := self._collapsed(case)):
            return collapse
        if lost and case.drives and (trap := self._trapped(race, pane, case)):
            return trap
        slow = case.score.steps > agent.behaviour.max_steps if case.score else bool(route.fault)
        if progress.last_ending == CUT_OFF and case.episodes and (lost or slow):
            return self._cut_off(agent, progress)
        if progress.goals == 0 and progress.episodes >= _NO_GOAL:
            return self._never_found(case)
        # Where its chances are judged, a loop of its likeliest moves decides nothing.
        if case.score and agent.learner.rule.has_preferences:
            return None
        if lost and route.fault == "loops" and progress.last_route == LOOPS and case.stable_for >= _LOOPING:
            return _looping(case)
        return None

    def _collapsed(self, case: _Case) -> Diagnosis | None:
        agent, loop = case.agent, _loop_of(case.route) if case.route.fault == "loops" else []
        chances = agent.chances(np.array(loop, np.uint32))
        if not loop or chances is None or chances.max(axis=1).prod() < _CERTAIN:
            return None
        text = "It is almost certain to repeat the same moves in the marked cells, so it hardly ever tries another."
        lower = min(float(agent.settings["alpha"]) / 10, self._fitted_alpha(agent.learner))
        return found("collapsed", "Its policy has collapsed", text, loop[:MOST_CELLS], restart_with_alpha(agent, lower))

    def _trapped(self, race: Race, pane: int, case: _Case) -> Diagnosis | None:
        agent, progress, route, edited_at = case.agent, case.progress, case.route, race.setup.edited_at[pane]
        first_route = race.curves[pane].first("route")
        if edited_at is None or first_route is None or first_route.step > edited_at or len(route.states) < 2:
            return None
        lost_for = progress.steps - max(edited_at, progress.last_goal_step)
        if lost_for < 100 + 10 * len(self._on_path):
            return None
        text = f"Its best moves lead to the marked cells, and it has not reached a goal for {lost_for:,} steps. "
        text += _OUTLOOKS[agent.learner.timing]
        cells = route.states[-2:].tolist()
        return found("trapped", "It is trapped since the edit", text, cells, FORGET, *_more_exploration(agent, 0.5))

    def _cut_off(self, agent: Agent, progress: Progress) -> Diagnosis:
        limit, cut = agent.behaviour.max_steps, progress.episodes - progress.goals - progress.falls
        which = f"{cut:,} of {progress.episodes:,} episodes" if progress.episodes > 1 else "The first episode"
        text = f"{which} hit the step limit, which is now {limit:,}. "
        if limit < int(agent.settings["max_steps"]):
            text, remedies = text + "A shared walk has the lowest limit of all the panes.", []
        else:
            text += "Such an episode does not count as a success."
            remedies = higher_step_limit(agent) or [FORGET]
        lost_at = [] if progress.ending == GOES_ON else [progress.state]
        return found("cut-off", "Episodes are being cut off", text, lost_at or self._goals, *remedies)

    def _never_found(self, case: _Case) -> Diagnosis:
        agent, progress = case.agent, case.progress
        text = f"Goal reached 0 times: {progress.falls:,} of {progress.episodes:,} episodes ended in a hole."
        blind = case.drives and case.aimless
        if blind:
            text += " Until a reward is found every move looks alike, and a random walk rarely gets that far."
        hopeful = blind and agent.learner.timing == "step" and "initial_value" in agent.settings
        remedy = tune("Start with optimistic values", initial_value=1.0) if hopeful else EDIT
        return found("never-found", "The goal was never found", text, self._holes or self._goals, remedy)

    def _of_route(self, case: _Case, shortest: int) -> Diagnosis | None:
        agent, steps, stable_for = case.agent, case.route.steps, case.stable_for
        if not agent.learner.walks:
            if not agent.settled or steps != shortest:
                return None
            text = f"Its values have stopped changing. Its route has {steps} steps, and none is shorter."
            return found("shortest", "Its route is a shortest one", text, [])
        if steps != case.progress.last_route or stable_for < (_SHORTEST if steps == shortest else _SETTLED):
            return None
        text = f"Its route has been {steps} steps for {stable_for:,} episodes"
        if steps == shortest:
            text += ", and none is shorter. Its values, and its arrows off the route, may still be wrong."
            return found("shortest", "Its route is a shortest one", text, [], TRUTH, SEED)
        text += f"; the shortest is {shortest}."
        remedies = (_more_exploration(agent, 0.3) if case.drives else []) or [SEED]
        if agent.learner.values == "confidence":
            text += " It keeps any route that worked, even a long one."
            remedies = [try_learner("FABL shortest", "fabl-shortest")]
        elif agent.settings.get("gamma") == 1:
            text += " At γ 1 a long route is worth as much as a short one."
            remedies = [tune("Lower γ to 0.95", gamma=0.95)]
        elif cause := _own_cause(agent):
            text, remedies = f"{text} {cause[0]}", [cause[1]]
        else:
            guides = "preferences" if agent.learner.rule.has_preferences else "values"
            text += f" Its {guides} still favour the longer way."
        missed = list(self._on_path.difference(case.route.states.tolist()))[:MOST_CELLS]
        return found("not-shortest", "Stable, but not the shortest", text, missed, *remedies)

    def _optimal(self, agent: Agent, score: Score) -> Diagnosis:
        value = formatter_for([])(score.value)
        text = self._outcome(agent, score)
        text += f" No policy has a higher return than its {value}, at γ {self._judge.gamma:g}."
        text += f" Arrows that are not on its {'way' if self._judge.endless else 'route'} may still be wrong."
        return found("optimal", "Its policy is optimal", text, [], TRUTH)

    def _short_of_optimal(self, case: _Case, score: Score) -> Diagnosis | None:
        judge, agent, best = self._judge, case.agent, self._judge.best
        if best is None:
            return None
        write = formatter_for([score.value, best])
        text = self._outcome(agent, score)
        text += f" At γ {judge.gamma:g} its return is {write(score.value)}, and the best is {write(best)}."
        own = float(agent.settings.get("gamma", judge.gamma))
        if own != judge.gamma and (at_own := judge.rescore(score, own)) and judge.is_optimal(at_own, own):
            gamma = setting_of(agent, "gamma")
            allowed = gamma.least <= judge.gamma <= gamma.most
            remedies = [tune(f"Set γ to {judge.gamma:g}", gamma=judge.gamma)] if allowed else []
            return found("optimal-at-own-gamma", f"Its policy is optimal at its own γ of {own:g}", text, [], *remedies)
        prefers = agent.learner.rule.has_preferences
        cells = judge.mistakes((prefers and judge.greedy_score(agent)) or score)[:MOST_CELLS].tolist()
        if cells:
            text += f" In the marked cells {'it favours' if prefers else 'it can pick'} a worse move."
        elif prefers:
            text += " Its likeliest moves would earn the best, but it still picks others too."
        if cause := _own_cause(agent):
            text += f" {cause[0]}"
        elif judge.maze.noise and agent.learner.walks:
            text += " Noisy rewards can make a worse move look better by luck."
        return found("not-optimal", "Its policy is not optimal", text, cells, TRUTH)

    def _outcome(self, agent: Agent, score: Score) -> str:
        prefers = agent.learner.rule.has_preferences
        if self._judge.endless:
            how = "its chances from the start" if prefers else "its best moves from the start, with no exploring"
            return f"It is judged by {how}."
        how = "With its chances" if prefers else "With no exploring"
        if not score.success:
            return f"{how}, it never reaches a goal."
        return f"{how}, it reaches a goal in {percent(score.success)} of episodes."


def _diverged(agent: Agent) -> Diagnosis | None:
    if not agent.learner.workings:  # only traces and tiles can overshoot
        return None
    values = agent.values()
    if not np.any(np.abs(values) > DIVERGED, where=values != ILLEGAL):
        return None
    text = "Its updates overshoot, so its values have grown far beyond any true value. The lab stops them at ±1e30."
    remedy = restart_with_alpha(agent, float(agent.settings["alpha"]) / 10)
    return found("diverged", "Its values have diverged", text, [], remedy)


def _loop_of(route: Route) -> list[int]:
    states: list[int] = route.states.tolist()
    return states[states.index(states[-1]) : -1]


def _own_cause(agent: Agent) -> tuple[str, Remedy] | None:
    """What can keep some learners from the best route, however much they explore."""
    if agent.learner is dyna_q_plus.LEARNER and agent.settings["bonus"]:
        return "Its bonus draws it to moves that it has not tried lately.", tune("Turn the bonus off", bonus=0.0)
    if agent.learner is tile_q.LEARNER and int(agent.settings["tile_size"]) > 1:
        return "Cells in one tile share their values, even through a wall.", tune("Use tiles of one cell", tile_size=1)
    return None


def _looping(case: _Case) -> Diagnosis:
    agent, cells = case.agent, _loop_of(case.route)[:MOST_CELLS]
    if agent.learner.rule.has_preferences:
        text = "They lead in a circle, so it has no route. It still picks other moves too, and can get out that way."
        return found("loops", "Its likeliest moves loop", text, cells)
    text = f"Following its best moves leads in a circle. {_OUTLOOKS[agent.learner.timing]}"
    remedies = (_more_exploration(agent, 0.3) if case.drives else []) or [FORGET]
    alpha = next((setting for setting in agent.learner.settings if setting.name == "alpha"), None)
    if agent.learner.timing == "backward" and alpha and float(agent.settings["alpha"]) > float(alpha.default):
        text += " At a high α, one unlucky episode overwrites what the good ones taught."
        remedies = [tune(f"Lower α to {alpha.default}", alpha=float(alpha.default))]
    elif cause := _own_cause(agent):
        text, remedies = f"{text} {cause[0]}", [cause[1]]
    return found("loops", "The policy loops", text, cells, *remedies)


def _stopped(fault: Fault, remedy: Remedy) -> Diagnosis:
    if fault.waiting:
        return found("waiting", "Its code is not running", fault.text_without_file, [], remedy)
    title = f"Stopped at step {fault.step:,}" if fault.step else "It could not be loaded"
    return {**found("failed", title, fault.text_without_file, [], remedy), "line": fault.line}


def _more_exploration(agent: Agent, epsilon: float) -> list[Remedy]:
    wanted = agent.settings.get("exploration") == "epsilon-greedy" and agent.behaviour.epsilon < epsilon
    return [tune(f"Raise ε to {epsilon}", epsilon=epsilon)] if wanted else []
