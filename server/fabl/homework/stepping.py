"""Takes the steps of a request: the one step loop, uncompiled, with a file's hooks as its rule."""

import copy
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from fabl.homework.messages import OnlyQ, Request, Result
from fabl.homework.program import Program
from fabl.homework.q_table import QTable
from fabl.learning import trajectory
from fabl.learning.log import AT, EPISODE, Log, decayed, steps_taken
from fabl.learning.loop import Task, python_loop
from fabl.learning.route import route_scratch
from fabl.learning.rule import EpisodeEnd, Rule, Transition
from fabl.maze.table import Table


def do(
    program: Program, request: Request, table: Table, steps: int, seconds: float, on_step: Callable[[Log], None]
) -> Result:
    """Leaves `request` as it is, so that it can be done again. The caller fills in the variables and the prints."""
    agent, log = OnlyQ(request.q.copy()), copy.deepcopy(request.log)
    if keeps_episode := "episode" in program.parameters.get("end_episode", ()):
        log, _ = trajectory.with_room(log)  # for more steps than a request has
    program.enter()
    program.variables.load(request.variables, log.random_key)
    loop = python_loop(_rule(program, request, QTable(agent.q, log, program.formula_of_line), keeps_episode), False)
    episodes, moves, scratch = np.empty(request.episodes, EPISODE), request.moves.copy(), route_scratch(table)
    first_step, first_episode = steps_taken(log), log.counts.item(AT.episodes)
    taken = finished = 0
    began, out_of_time = time.perf_counter(), False
    # One step at a time, because any step may be the one that turns slow.
    while taken < steps and finished < request.episodes and not out_of_time:
        on_step(log)
        loop(
            table,
            agent,
            log,
            request.behaviour,
            Task(1, episodes[finished:], moves[taken:], request.scripted, *scratch),
        )
        if steps_taken(log) == first_step + taken:  # a scripted move ran into a wall
            break
        taken, finished = taken + 1, log.counts.item(AT.episodes) - first_episode
        out_of_time = taken < steps and time.perf_counter() - began > seconds
    spent = time.perf_counter() - began
    return Result(
        agent.q, trajectory.trimmed(log), b"", taken, episodes[:finished], moves[:taken], out_of_time, spent, ""
    )


def _rule(program: Program, request: Request, q: QTable, keeps_episode: bool) -> Rule[OnlyQ]:
    on_begin, on_step, on_end = map(program.hook, ("begin_episode", "step", "end_episode"))
    values: dict[str, Any] = {**request.settings, "Q": q}

    def call(hook: Callable[[dict[str, Any]], None], log: Log, **news: object) -> None:
        values.update(news, epsilon=decayed(log, request.behaviour.epsilon))
        hook(values)

    def begin(agent: OnlyQ, log: Log) -> None:
        call(on_begin, log)

    def step(agent: OnlyQ, log: Log, step: Transition) -> None:
        s, a, s2, a2 = int(step.state), int(step.action), int(step.next_state), int(step.next_action)
        call(on_step, log, s=s, a=a, r=float(step.reward), s2=s2, a2=a2, done=bool(step.terminal))

    def end(agent: OnlyQ, log: Log, end: EpisodeEnd) -> None:
        backwards = [trajectory.pop(log) for _ in range(trajectory.length(log))]
        episode = [(int(state), int(action), float(reward)) for state, action, reward in reversed(backwards)]
        call(on_end, log, episode=episode, reached_goal=bool(end.reached_goal), done=bool(end.terminal))

    waits = "a2" in program.parameters.get("step", ())
    return Rule(OnlyQ, begin=begin, step=step, end=end, needs_next_action=waits, needs_trajectory=keeps_episode)
