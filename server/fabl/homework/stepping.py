"""Does a request: the one step loop, uncompiled, with a file's hooks as its rule."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np

import fabl.learning.memory as slot
from fabl.homework.messages import Done, Request
from fabl.homework.program import Program
from fabl.homework.q_table import QTable
from fabl.learning.loop import Errand, python_loop
from fabl.learning.memory import EPISODE, Memory, Params
from fabl.learning.route import route_scratch
from fabl.learning.rule import Rule, Step
from fabl.maze.table import CUT_OFF, REACHED_GOAL, Table

# An entry of the tape is a state, and five bits of action.
_STATE_SHIFT = 5


def do(
    program: Program, request: Request, table: Table, steps: int, seconds: float, on_step: Callable[[Memory], None]
) -> Done:
    """Leaves `request` as it is, so that it can be done again. The caller fills in the variables and the prints."""
    m = Memory._make(array.copy() for array in request.memory)
    if "episode" in program.parameters.get("end_episode", ()):
        room = np.empty(steps + 1, m.tape.dtype)
        m = m._replace(tape=np.concatenate([m.tape, room]), rewards=np.concatenate([m.rewards, np.empty(len(room))]))
    program.enter()
    program.variables.load(request.variables, request.params.planning_key)
    loop = python_loop(_rule(program, request, m), plain=False)
    episodes, moves, scratch = np.empty(request.episodes, EPISODE), request.moves.copy(), route_scratch(table)
    first_step, first_episode = m.counts.item(slot.STEPS), m.counts.item(slot.EPISODES)
    taken = finished = 0
    began, out_of_time = time.perf_counter(), False
    # One step at a time, because any step may be the one that turns slow.
    while taken < steps and finished < request.episodes and not out_of_time:
        on_step(m)
        loop(table, m, request.params, Errand(1, episodes[finished:], moves[taken:], request.scripted, *scratch))
        if m.counts.item(slot.STEPS) == first_step + taken:  # a scripted move ran into a wall
            break
        taken, finished = taken + 1, m.counts.item(slot.EPISODES) - first_episode
        out_of_time = taken < steps and time.perf_counter() - began > seconds
    spent, used = time.perf_counter() - began, m.counts[slot.TAPE_USED]
    m = m._replace(tape=m.tape[:used], rewards=m.rewards[:used])
    return Done(m, b"", taken, episodes[:finished], moves[:taken], out_of_time, spent, "")


def _rule(program: Program, request: Request, memory: Memory) -> Rule:
    on_begin, on_step, on_end = map(program.hook, ("begin_episode", "step", "end_episode"))
    keeps_episode = "episode" in program.parameters.get("end_episode", ())
    values: dict[str, Any] = {**request.settings, "Q": QTable(memory, request.params, program.formula_of_line)}

    def call(hook: Callable[[dict[str, Any]], None]) -> None:
        values["epsilon"] = request.params.epsilon * memory.amounts.item(slot.EPSILON_LEFT)
        hook(values)

    def begin(m: Memory, p: Params) -> None:
        call(on_begin)

    def step(m: Memory, p: Params, step: Step) -> None:
        state, action, reward = int(step.state), int(step.action), float(step.reward)
        if keeps_episode:
            used = m.counts.item(slot.TAPE_USED)
            m.tape[used], m.rewards[used] = state << _STATE_SHIFT | action, reward
            m.counts[slot.TAPE_USED] = m.counts[slot.REWARDS_USED] = used + 1
        values.update(
            s=state, a=action, r=reward, s2=int(step.next_state), a2=int(step.next_action), done=bool(step.terminal)
        )
        call(on_step)

    def end(m: Memory, p: Params, ending: int, reward: float) -> None:
        taken = m.tape[: m.counts[slot.TAPE_USED]]
        states, actions = np.divmod(taken, 1 << _STATE_SHIFT)
        episode = list(zip(states.tolist(), actions.tolist(), m.rewards[: len(taken)].tolist(), strict=True))
        values.update(episode=episode, reached_goal=ending == REACHED_GOAL, done=ending != CUT_OFF)
        call(on_end)

    return Rule(begin=begin, step=step, end=end, waits="a2" in program.parameters.get("step", ()))
