"""Puts one step of a check into words and sums, and into a race that shows it."""

import re
from collections.abc import Sequence

from fabl.homework.check.verdict import Finding, WrongUpdate
from fabl.homework.check.walks import SEED, Update, Walk
from fabl.homework.kinds import ONLY_Q
from fabl.homework.learners import settings_of
from fabl.homework.messages import Assignment, Fault, FileSummary
from fabl.homework.running.sums import term
from fabl.lab.commands import Why
from fabl.lab.saved import SavedRun, View
from fabl.learning.learner import Learner
from fabl.learning.state import ActionValues
from fabl.learning.values import EVERY_ACTION
from fabl.maze.model import MOVE_NAMES, MOVES, Maze
from fabl.race.recipe import OWN_RULE, Change, Drive, Pane, Recipe
from fabl.race.recipe import Walk as ByHand
from fabl.wording import figure

# Round a negative number that begins a sum or a bracket.
_NEEDLESS_BRACKETS, _FIGURE = re.compile(r"(?<![^(])\((−[^ ()]+)\)(?! \*\*)"), r"\1"
_ERRORS_OF_NO_MOVES = ("ValueError", "ZeroDivisionError", "IndexError")
_NO_MOVES = "This step ends the episode, so Q.actions(s2) is empty. Ask for done. When it is true, s2 is worth 0."
_MOST_SUMS = 4
_STEPS_A_SECOND = 4
_SYMBOLS = {"alpha": "α", "value_alpha": "β", "gamma": "γ", "n": "n", "tilings": "tilings", "tile_size": "tile size"}


def wrong_update(
    walk: Walk,
    turn: int,
    entry: tuple[int, int],
    table: ActionValues,
    ours: Sequence[Update],
    theirs: Sequence[Assignment],
) -> WrongUpdate:
    (state, action), maze = entry, walk.world.maze
    old, expected, got = (values.item(entry) for values in (walk.tables[turn], walk.tables[turn + 1], table))
    ours = [update for update in ours if update.numbers["action"] == action]
    digits = next(digits for digits in range(6, 18) if figure(expected, digits) != figure(got, digits))
    our_sums = [(_numbers_in(update), update.numbers["new"]) for update in ours]
    return WrongUpdate(
        kind="update",
        situation=situation(walk, turn),
        world=maze.name,
        settings=walk.world.settings,
        step=turn + 1,
        state=state,
        action=action,
        entry=_entry(walk, state, action),
        old=old,
        expected=expected,
        got=got,
        expected_formula="; ".join(dict.fromkeys(update.formula.symbols for update in ours)),
        expected_sum=_sums(our_sums, expected, digits),
        got_formula="; ".join(dict.fromkeys(assignment.code for assignment in theirs)),
        got_sum=_sums([(assignment.numbers, assignment.value) for assignment in theirs], got, digits),
    )


def failure_at(walk: Walk, turn: int, fault: Fault, rule: FileSummary, run: SavedRun) -> Finding:
    hint = fault.text_without_file
    if (
        walk.steps[turn].done
        and rule.tables == ONLY_Q
        and rule.asks_for("s2")
        and fault.cause.startswith(_ERRORS_OF_NO_MOVES)
    ):
        hint = f"{hint.removesuffix('.')}. {_NO_MOVES}"
    return Finding({"kind": "failure", "situation": situation(walk, turn)}, hint, line=fault.line, run=run)


def situation(walk: Walk, turn: int) -> str:
    step, maze, settings = walk.steps[turn], walk.world.maze, walk.world.settings
    rates = ", ".join(
        f"{symbol} {figure(float(settings[name]))}" for name, symbol in _SYMBOLS.items() if name in settings
    )
    if "epsilon" in settings:
        rates += f", ε {figure(step.epsilon, 3)}"
    ending = ""
    if step.episode:
        how = "reaches the goal" if step.reached_goal else "ends in a hole" if step.done else "is cut off"
        ending = f" The episode {how} after {len(step.episode)} steps."
    return (
        f"{maze.name}, with {rates}. At step {turn + 1} the agent moves {MOVE_NAMES[step.a]} from "
        f"{_cell(maze, step.s)}: s = {step.s}, a = {step.a}, r = {figure(step.r)}, s2 = {step.s2}.{ending}"
    )


def run_at(
    walk: Walk,
    learner: Learner,
    rule: FileSummary,
    turn: int,
    state: int,
    action: int | None = None,
    alone: bool = False,
) -> SavedRun:
    """Our learner leads, and the student's rule follows, or makes the same moves `alone`. Its code is still missing."""
    ours = {setting.name: walk.settings[setting.name] for setting in learner.settings}
    known = settings_of(rule)
    theirs = {name: value for name, value in walk.settings.items() if name in known}
    panes = tuple(
        Pane(learner=name, settings=settings, chosen=tuple(walk.world.settings))
        for name, settings in ((learner.name, ours), (OWN_RULE, theirs))
    )
    changes: tuple[Change, ...] = (Drive(at=(0, 0), driver=0),)
    if alone:
        moves = "".join(MOVES[step.a] for step in walk.steps)
        panes, changes = panes[1:], (Drive(at=(0,), driver="hand"), ByHand(at=(0,), moves=moves))
    steps = turn + 1 + _learns_late(walk, turn, learner, rule)
    recipe = Recipe(maze=walk.world.maze, panes=panes, seed=SEED, changes=changes)
    why = None if action is None else Why(pane=len(panes) - 1, action=action)
    view = View(fill="wedges", cell=state, why=why, speed=_STEPS_A_SECOND)
    return SavedRun(recipe=recipe, moment=(steps,) * len(panes), view=view)


def next_move(walk: Walk, turn: int, learner: Learner, rule: FileSummary) -> str:
    """What to add to the situation, where the link stands one step further on."""
    if not _learns_late(walk, turn, learner, rule):
        return ""
    return (
        f" The next move is a2 = {walk.steps[turn].a2}. The update waits for it, so a race shows it at step {turn + 2}."
    )


def _learns_late(walk: Walk, turn: int, learner: Learner, rule: FileSummary) -> bool:
    return (learner.rule.needs_next_action or rule.asks_for("a2")) and not walk.steps[turn].episode


def _entry(walk: Walk, state: int, action: int) -> str:
    cell = _cell(walk.world.maze, state)
    if action == EVERY_ACTION:
        return f"V[{state}] ({cell})"
    return f"{walk.table_names[0]}[{state}, {action}] ({cell}, {MOVE_NAMES[action]})"


def _cell(maze: Maze, state: int) -> str:
    return f"row {state // maze.cols + 1}, column {state % maze.cols + 1}"


def _numbers_in(update: Update) -> str:
    """In the brackets of a student's sum, so that the two can be read side by side."""
    text = update.formula.numbers.format_map({name: term(value) for name, value in update.numbers.items()})
    return text.replace(" [ ", " × (").replace(" ]", ")").replace(" ^ ", " ** ")


def _sums(sums: list[tuple[str, float]], result: float, digits: int) -> str:
    if not sums:
        return f"It stays at {figure(result, digits)}."
    lines = [
        f"{_NEEDLESS_BRACKETS.sub(_FIGURE, numbers)} = {figure(value, digits)}"
        if numbers not in ("", term(value))
        else figure(value, digits)
        for numbers, value in sums
    ]
    if len(lines) > _MOST_SUMS:
        lines[_MOST_SUMS - 1 : -1] = [f"{len(lines) - _MOST_SUMS} more"]
    return "; then ".join(lines)
