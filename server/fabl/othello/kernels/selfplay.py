"""Q-learning by self-play with BackTrack, as a machine that goes from one event to the next.

BackTrack is from T. Ueno and S. Matsuda, "Efficient Reinforcement Learning with BackTrack".
Its parts are inlined because a call copies every array of a `Run` and a `Store`, which costs more than a move.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fabl.chance import draw
from fabl.othello.kernels import entry_point
from fabl.othello.kernels.bits import happens, pick, without_lowest
from fabl.othello.kernels.history import History, remember
from fabl.othello.kernels.rules import Records, outcome, play
from fabl.othello.kernels.scoring import walk_lines
from fabl.othello.kernels.store import Store, best_value, learn, least_tried, near_best, rate
from fabl.runtime.compiling import inlined

RESTART, MOVE, EXPLORE, FLAG, END, DROP, RETURN = range(7)
NOT_YET = -1

_COUNTERS = (
    "event",  # the last one
    "squares",  # those that it flagged or dropped, or left on its flag
    "flag",  # the flag that it concerns
    "steps",  # events so far
    "draws",
    "depth",
    "moves",
    "games",
    "returns",
    "retraced",  # the moves that the ways from the start to those flags would have cost
    "returns_since_restart",
    "first_flag",
    "end_flag",
    "changed",  # whether best moves that matter have changed since White's lines were last walked
    "won_at",
    "retraced_at_win",
)
STATE = np.dtype([(name, np.int64) for name in _COUNTERS], align=True)

# The move taken from a node of the line, and the best value among the node's other moves.
CHOICE = np.dtype([("rival", np.float64), ("square", np.int64), ("explored", np.bool_)], align=True)


class SelfPlayRule(NamedTuple):
    key: int
    alpha: float
    alpha_halved_at: float
    gamma: float
    epsilon: float
    trace: float
    margin: float
    limit: int
    oldest_first: bool
    recheck: bool
    backward: bool
    watches_for_win: bool


class Flags(NamedTuple):
    """A flag keeps its own way from the start, because with the oldest first it need not lie on the current line."""

    nodes: Records
    remaining: NDArray[np.int64]
    depth: NDArray[np.int64]
    squares: NDArray[np.int8]
    """[flag, depth]"""
    explored: NDArray[np.bool_]
    """[flag, depth]"""


class Run(NamedTuple):
    state: Records
    line: Records
    choices: Records
    flags: Flags
    history: History
    spare_nodes: Records
    spare_chances: NDArray[np.float64]


@inlined
def _draw(run: Run, rule: SelfPlayRule) -> int:
    state = run.state[0]
    state["draws"] += 1
    return draw(rule.key, state["draws"])


@inlined
def _choose(run: Run, store: Store, depth: int, square: int, explored: bool) -> None:
    """Notes the move to take from the node that was just rated."""
    choice = run.choices[depth]
    choice["square"], choice["explored"] = square, explored
    choice["rival"] = best_value(store.values, run.line[depth]["legal"] & ~(1 << square))


@inlined
def _break_tie(store: Store, rule: SelfPlayRule, moves: int, random: int) -> int:
    return pick(least_tried(store.tries, moves) if rule.backward else moves, random)


@inlined
def _decide(run: Run, store: Store, rule: SelfPlayRule) -> bool:
    """Chooses ε-greedily. Returns whether the choice raised a flag."""
    state, flags = run.state[0], run.flags
    depth, random = state["depth"], _draw(run, rule)
    node, explores = run.line[depth], happens(rule.epsilon, random)
    rate(store, node)
    if explores:
        square = pick(node["legal"], random)
    else:
        square = _break_tie(store, rule, near_best(store.values, node["legal"], 0.0), random)
    _choose(run, store, depth, square, explores)

    flag = state["end_flag"]
    if explores or state["returns_since_restart"] >= rule.limit or flag == len(flags.nodes):
        return False
    others = near_best(store.values, node["legal"], rule.margin) & ~(1 << square)
    if not others:
        return False
    flags.nodes[flag], flags.remaining[flag], flags.depth[flag] = node, others, depth
    for earlier in range(depth):
        flags.squares[flag, earlier] = run.choices[earlier]["square"]
        flags.explored[flag, earlier] = run.choices[earlier]["explored"]
    state["end_flag"], state["squares"] = flag + 1, others
    return True


@inlined
def _may_decide_win(run: Run, depth: int) -> bool:
    """While White fails, only the positions of the line that the last walk found to fail can alter that.

    Black's count too: the table knows a position by the mover's discs, whichever colour they have.
    """
    node, failing = run.line[depth], run.spare_nodes[depth + 1]
    on_failing_line = node["mine"] == failing["mine"] and node["theirs"] == failing["theirs"]
    return bool(without_lowest(node["legal"]) and (on_failing_line or run.state[0]["won_at"] != NOT_YET))


@inlined
def _update(run: Run, store: Store, rule: SelfPlayRule, depth: int, target: float) -> float:
    """Learns the move from a node of the line, and returns its new value."""
    state, node = run.state[0], run.line[depth]
    alpha = rule.alpha / (1 + state["moves"] / rule.alpha_halved_at)
    square = run.choices[depth]["square"]
    before, after = learn(store, node, square, target, alpha)
    if rule.watches_for_win and after != before and not state["changed"] and _may_decide_win(run, depth):
        rate(store, node)
        best_now = near_best(store.values, node["legal"], 0.0)
        store.values[square] = before
        state["changed"] = near_best(store.values, node["legal"], 0.0) != best_now
    return after


@inlined
def _target(run: Run, rule: SelfPlayRule, depth: int, next_value: float) -> float:
    """For the move from `depth`: the result, or γ × the next node's value, negated unless the other side passes."""
    node, following = run.line[depth], run.line[depth + 1]
    if not following["legal"]:
        return float(outcome(following, node["black"]))
    return rule.gamma * (next_value if following["black"] == node["black"] else -next_value)


@inlined
def _move(run: Run, store: Store, rule: SelfPlayRule) -> int:
    state = run.state[0]
    depth = state["depth"]
    choice, following = run.choices[depth], run.line[depth + 1]
    play(run.line[depth], choice["square"], following)
    state["depth"] += 1
    state["moves"] += 1
    if not rule.backward:
        rate(store, following)
        _update(run, store, rule, depth, _target(run, rule, depth, best_value(store.values, following["legal"])))
    return EXPLORE if choice["explored"] else MOVE


@inlined
def _end_game(run: Run, store: Store, rule: SelfPlayRule) -> int:
    state = run.state[0]
    remember(run.history, state["games"], run.line, run.choices, state["depth"])
    state["games"] += 1
    if rule.backward:
        # Watkins's Q(λ), from the end: a return is carried back only through moves that were greedy.
        value = 0.0
        for depth in range(state["depth"] - 1, -1, -1):
            choice, target = run.choices[depth], _target(run, rule, depth, value)
            value = max(choice["rival"], _update(run, store, rule, depth, target))
            if not choice["explored"]:
                value += rule.trace * (target - value)
    if rule.watches_for_win and state["changed"]:
        state["changed"] = False
        if walk_lines(store, run.spare_nodes, run.spare_chances, True) > 0:
            state["won_at"] = NOT_YET
        elif state["won_at"] == NOT_YET:
            state["won_at"], state["retraced_at_win"] = state["moves"], state["retraced"]
    return END


@inlined
def _take_from_flag(run: Run, rule: SelfPlayRule, flag: int, squares: int) -> None:
    state = run.state[0]
    run.flags.remaining[flag] &= ~squares
    if not run.flags.remaining[flag]:
        if rule.oldest_first:
            state["first_flag"] += 1
        else:
            state["end_flag"] -= 1


@inlined
def _go_back(run: Run, store: Store, rule: SelfPlayRule) -> int:
    """After a game: restarts, or drops moves from the next flag, or returns to it and chooses one that is left."""
    state, flags = run.state[0], run.flags
    if state["first_flag"] == state["end_flag"] or state["returns_since_restart"] >= rule.limit:
        state["depth"] = state["first_flag"] = state["end_flag"] = state["returns_since_restart"] = 0
        return RESTART

    flag = state["flag"] = state["first_flag"] if rule.oldest_first else state["end_flag"] - 1
    node, depth = flags.nodes[flag], flags.depth[flag]
    if rule.recheck:
        rate(store, node)
        state["squares"] = flags.remaining[flag] & ~near_best(store.values, node["legal"], rule.margin)
        if state["squares"]:
            _take_from_flag(run, rule, flag, state["squares"])
            return DROP

    shared = 0
    while shared < depth and run.choices[shared]["square"] == flags.squares[flag, shared]:
        shared += 1
    for earlier in range(shared, depth):
        square = int(np.int64(flags.squares[flag, earlier]))
        rate(store, run.line[earlier])
        _choose(run, store, earlier, square, flags.explored[flag, earlier])
        play(run.line[earlier], square, run.line[earlier + 1])

    rate(store, node)
    square = _break_tie(store, rule, flags.remaining[flag], _draw(run, rule))
    _choose(run, store, depth, square, False)
    _take_from_flag(run, rule, flag, 1 << square)
    state["depth"], state["squares"] = depth, flags.remaining[flag]
    state["returns"] += 1
    state["returns_since_restart"] += 1
    state["retraced"] += depth
    return RETURN


@entry_point
def advance(run: Run, store: Store, rule: SelfPlayRule, until_moves: int, until_steps: int) -> None:
    """Goes on until so many events, or until so many moves are made and any game that they finish is learnt."""
    state = run.state[0]
    while state["steps"] < until_steps:
        last = state["event"]
        if last in (MOVE, EXPLORE) and not run.line[state["depth"]]["legal"]:
            state["event"] = _end_game(run, store, rule)
        elif state["moves"] >= until_moves:
            return
        elif last in (END, DROP):
            state["event"] = _go_back(run, store, rule)
        elif last not in (FLAG, RETURN) and _decide(run, store, rule):
            state["event"] = FLAG
        else:
            state["event"] = _move(run, store, rule)
        state["steps"] += 1
