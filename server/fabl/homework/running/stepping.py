"""Takes the steps of a request: the one step loop, uncompiled, with a student's hooks as its rule."""

import copy
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from fabl.homework.kinds import RULES, State
from fabl.homework.messages import Request, Result
from fabl.homework.running.hooks import Loaded
from fabl.homework.running.q_table import QTable, assigning_frame
from fabl.homework.running.v_table import VTable
from fabl.learning import trajectory
from fabl.learning.log import AT, EPISODE, Log, decayed, steps_taken
from fabl.learning.loop import Task, python_loop
from fabl.learning.route import route_scratch
from fabl.learning.rule import EpisodeEnd, Rule, Transition, no_choice
from fabl.learning.values import EVERY_ACTION, set_state_value, set_value
from fabl.maze.table import Table
from fabl.runtime.compiling import unsigned

OnStep = Callable[[int, int], None]
"""Is told the number of the step that begins, and how many steps its episode has had."""


def do(program: Loaded, request: Request, table: Table, steps: int, seconds: float, on_step: OnStep) -> Result:
    """Leaves `request` as it is, so that it can be done again. The caller fills in the variables and the prints."""
    agent, log = copy.deepcopy((request.state, request.log))
    if keeps_episode := "episode" in program.hooks.parameters.get("end_episode", ()):
        log, _ = trajectory.with_room(log)  # for more steps than a request has
    program.resume(request.variables, log.random_key)
    values = {"cols": table.cols, **request.settings, **_logged_tables(program, table, agent, log)}
    rule = _rule(program, request, values, keeps_episode)
    # A rule that chooses its own moves also does its own exploring.
    how = request.behaviour if rule.choose is no_choice else request.behaviour._replace(epsilon=0.0)
    loop = python_loop(rule, False)
    episodes, moves, scratch = np.empty(request.episodes, EPISODE), request.moves.copy(), route_scratch(table)
    first_step, first_episode = steps_taken(log), log.counts.item(AT.episodes)
    taken = finished = 0
    began, out_of_time = time.perf_counter(), False
    # One step at a time, because any step may be the one that turns slow.
    while taken < steps and finished < request.episodes and not out_of_time:
        on_step(first_step + taken + 1, trajectory.length(log))
        loop(table, agent, log, how, Task(1, episodes[finished:], moves[taken:], request.scripted, *scratch))
        if steps_taken(log) == first_step + taken:  # a scripted move ran into a wall
            break
        taken, finished = taken + 1, log.counts.item(AT.episodes) - first_episode
        out_of_time = taken < steps and time.perf_counter() - began > seconds
    spent = time.perf_counter() - began
    return Result(
        agent, trajectory.trimmed(log), b"", taken, episodes[:finished], moves[:taken], out_of_time, spent, ""
    )


def _logged_tables(program: Loaded, table: Table, agent: Any, log: Log) -> dict[str, QTable | VTable]:
    q = getattr(agent, RULES[program.hooks.tables].policy)
    other_lines = len(set(program.formula_of_line.values()))

    def store(state: int, action: int, value: float) -> None:
        formula = program.formula_of_line.get(assigning_frame().f_lineno, other_lines) if state == log.watched else 0
        if action == EVERY_ACTION:
            set_state_value(log, agent.v, state, value, (value - agent.v.item(state),), formula)
        else:
            set_value(log, q, state, action, value, (value - q.item(state, action),), formula)

    return {
        name: VTable(agent.v, table.legal != 0, store) if name == "V" else QTable(q, store, name)
        for name in program.hooks.tables
    }


def _rule(program: Loaded, request: Request, values: dict[str, Any], keeps_episode: bool) -> Rule[State]:
    hooks = program.hooks
    on_begin, on_choice, on_step, on_end = map(hooks.caller, ("begin_episode", "choose_action", "step", "end_episode"))

    def call(hook: Callable[[dict[str, Any]], Any], log: Log, **news: object) -> Any:
        values.update(news, epsilon=decayed(log, request.behaviour.epsilon))
        return hook(values)

    def begin(agent: State, log: Log) -> None:
        call(on_begin, log)

    def choose(agent: State, log: Log, state: int, legal: int) -> int:
        return unsigned(1 << call(on_choice, log, s=int(state)))

    def step(agent: State, log: Log, step: Transition) -> None:
        s, a, s2, a2 = int(step.state), int(step.action), int(step.next_state), int(step.next_action)
        call(on_step, log, s=s, a=a, r=float(step.reward), s2=s2, a2=a2, done=bool(step.terminal))

    def end(agent: State, log: Log, end: EpisodeEnd) -> None:
        backwards = [trajectory.pop(log) for _ in range(trajectory.length(log))]
        episode = [(int(state), int(action), float(reward)) for state, action, reward in reversed(backwards)]
        call(on_end, log, episode=episode, reached_goal=bool(end.reached_goal), done=bool(end.terminal))

    return replace(
        RULES[hooks.tables],
        begin=begin,
        choose=choose if "choose_action" in hooks.parameters and not request.scripted else no_choice,
        step=step,
        end=end,
        needs_next_action="a2" in hooks.parameters.get("step", ()),
        needs_trajectory=keeps_episode,
    )
