"""Says in plain words how a pane is doing, points at the cells concerned, and offers a remedy."""

from typing import Literal, NotRequired, TypedDict

import numpy as np

import fabl.learning.memory as slot
from fabl.lab.race import Race
from fabl.lab.truth import rewards_only_the_goal
from fabl.learning.agent import Agent
from fabl.learning.route import LOOPS, Route
from fabl.learning.settings import Setting, Settings
from fabl.maze.model import GOAL, HOLE, Maze
from fabl.maze.paths import shortest_path
from fabl.maze.table import CUT_OFF, GOES_ON

# Episodes for which a state of affairs must last before it is worth a word.
_LOOPING, _LUCKLESS, _CONVERGED, _SETTLED = 5, 20, 20, 50
_MOST_CELLS = 400

Kind = Literal[
    "failed", "unreachable", "trapped", "cut-off", "never-found", "loops", "not-shortest", "converged", "stable"
]


class Remedy(TypedDict):
    label: str
    action: Literal["edit", "forget", "tune", "learner", "seed", "truth", "reset"]
    settings: NotRequired[Settings]
    learner: NotRequired[str]


class Diagnosis(TypedDict):
    kind: Kind
    title: str
    text: str
    cells: list[int]
    remedies: list[Remedy]


_EDIT: Remedy = {"label": "Edit the maze", "action": "edit"}
_FORGET: Remedy = {"label": "Forget what it learnt", "action": "forget"}


class Doctor:
    """Made for one maze, so that what it looks up in the maze is looked up once."""

    def __init__(self, maze: Maze) -> None:
        self._goals = np.flatnonzero(maze.where(GOAL))[:_MOST_CELLS].tolist()
        self._holes = np.flatnonzero(maze.where(HOLE))[:_MOST_CELLS].tolist()
        self._on_path = frozenset(shortest_path(maze) or ())
        self._shortest_is_best = rewards_only_the_goal(maze)

    def examine(self, race: Race, pane: int, route: Route) -> Diagnosis | None:
        agent = race.agents[pane]
        if pane in race.own.agents and (fault := race.own.agents[pane].fault):
            title = f"Stopped at step {fault.step:,}" if fault.step else "It could not be loaded"
            text = fault.text.removeprefix(f"{agent.learner.label}: ").replace(
                f"{agent.learner.label}, line", "Line", 1
            )
            return _found("failed", title, text, [], {"label": "Reset with the saved file", "action": "reset"})
        if race.shortest is None:
            text = "The start is cut off from every goal, so no episode can succeed."
            return _found("unreachable", "The goal cannot be reached", text, self._goals, _EDIT)
        if not agent.learner.walks:
            return None
        if route.fault and (trap := self._trapped(race, pane, route)):
            return trap
        if agent.count(slot.LAST_ENDING) == CUT_OFF and route.fault:
            return self._cut_off(agent)
        if agent.count(slot.GOALS) == 0 and agent.episodes >= _LUCKLESS:
            return self._never_found(agent)
        lasted, last_route = agent.episodes - agent.count(slot.ROUTE_SINCE), agent.count(slot.LAST_ROUTE)
        if route.fault == "loops" and last_route == LOOPS and lasted >= _LOOPING:
            return _looping(agent, route)
        if not self._shortest_is_best:
            return _stable(last_route, lasted) if route.steps == last_route and lasted >= _SETTLED else None
        if route.steps == last_route == race.shortest and lasted >= _CONVERGED:
            text = f"Its route has been a shortest one for {lasted:,} episodes. One run proves little, though."
            return _found("converged", "It has converged", text, [], {"label": "Try another seed", "action": "seed"})
        if route.steps == last_route and last_route > race.shortest and lasted >= _SETTLED:
            return self._not_shortest(agent, route, race.shortest, lasted)
        return None

    def _trapped(self, race: Race, pane: int, route: Route) -> Diagnosis | None:
        agent, edited_at = race.agents[pane], race.stage.edited_at[pane]
        had_route_at = int(race.curves[pane].marks[1, 1])
        if edited_at is None or not 0 < had_route_at <= edited_at or len(route.states) < 2:
            return None
        lost_for = agent.steps - max(edited_at, agent.count(slot.LAST_GOAL_STEP))
        if lost_for < 100 + 10 * len(self._on_path):
            return None
        outlook = (
            "Each step wears the old values down, so it may yet get out."
            if agent.learner.timing == "step"
            else "It learns only when an episode ends, so nothing tells it that they are wrong."
        )
        text = f"Its old values still lead it to a dead end: no goal for {lost_for:,} steps. {outlook}"
        cells = route.states[-2:].tolist()
        return _found("trapped", "The edit has trapped it", text, cells, _FORGET, *_more_exploration(agent, 0.5))

    def _cut_off(self, agent: Agent) -> Diagnosis:
        limit, cut = agent.params.max_steps, agent.episodes - agent.count(slot.GOALS) - agent.count(slot.FALLS)
        text = (
            f"{cut:,} of {agent.episodes:,} episodes hit the limit of {limit:,} steps. Such an episode is no success."
        )
        raised = min(10 * limit, int(_setting(agent, "max_steps").most))
        remedy = _tune(f"Raise the limit to {raised:,}", max_steps=raised) if raised > limit else _FORGET
        lost_at = [] if agent.count(slot.ENDING) == GOES_ON else [agent.count(slot.STATE)]
        return _found("cut-off", "Episodes are being cut off", text, lost_at or self._goals, remedy)

    def _never_found(self, agent: Agent) -> Diagnosis:
        text = (
            f"Goal reached 0 times: {agent.count(slot.FALLS):,} of {agent.episodes:,} episodes ended in a hole. "
            "Until a reward is found every move looks alike, and a random walk seldom gets that far."
        )
        hopeful = agent.learner.timing == "step" and agent.settings.get("initial_value") == 0
        remedy = _tune("Start with optimistic values", initial_value=1.0) if hopeful else _EDIT
        return _found("never-found", "The goal was never found", text, self._holes or self._goals, remedy)

    def _not_shortest(self, agent: Agent, route: Route, shortest: int, lasted: int) -> Diagnosis:
        text = f"Its route has been {route.steps} steps for {lasted:,} episodes; the shortest is {shortest}. "
        remedies = _more_exploration(agent, 0.3) or [{"label": "Try another seed", "action": "seed"}]
        if agent.learner.values == "confidence":
            text += "It trusts any route that worked, and hardly asks how long it was."
            remedies = [{"label": "Try FABL shortest", "action": "learner", "learner": "fabl-shortest"}]
        else:
            text += "It seldom strays far enough to find the better way."
        missed = list(self._on_path.difference(route.states.tolist()))[:_MOST_CELLS]
        return _found("not-shortest", "Stable, but not the shortest", text, missed, *remedies)


def _stable(steps: int, lasted: int) -> Diagnosis:
    text = f"It has been {steps} steps for {lasted:,} episodes. In this world the shortest route need not be the best."
    return _found("stable", "Its route is stable", text, [], {"label": "Show the best route", "action": "truth"})


def _looping(agent: Agent, route: Route) -> Diagnosis:
    states = route.states.tolist()
    text = "Following its best actions leads in a circle, and only a random move gets it out."
    remedies = _more_exploration(agent, 0.3) or [_FORGET]
    alpha = next((setting for setting in agent.learner.settings if setting.name == "alpha"), None)
    if agent.learner.timing == "backward" and alpha and agent.params.alpha > float(alpha.default):
        text += " At a high α, one unlucky episode overwrites what the good ones taught."
        remedies = [_tune(f"Lower α to {alpha.default}", alpha=float(alpha.default))]
    return _found("loops", "The policy loops", text, states[states.index(states[-1]) : -1][:_MOST_CELLS], *remedies)


def _more_exploration(agent: Agent, epsilon: float) -> list[Remedy]:
    wanted = agent.settings.get("exploration") == "epsilon-greedy" and agent.params.epsilon < epsilon
    return [_tune(f"Raise ε to {epsilon}", epsilon=epsilon)] if wanted else []


def _setting(agent: Agent, name: str) -> Setting:
    return next(setting for setting in agent.learner.settings if setting.name == name)


def _tune(label: str, **settings: float) -> Remedy:
    return {"label": label, "action": "tune", "settings": dict(settings)}


def _found(kind: Kind, title: str, text: str, cells: list[int], *remedies: Remedy) -> Diagnosis:
    return {"kind": kind, "title": title, "text": text, "cells": cells, "remedies": list(remedies)}
