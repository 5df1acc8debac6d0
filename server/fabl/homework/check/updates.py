"""Compares a rule's table with ours before each choice of a move, and explains the first difference."""

from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np

from fabl.homework.check.telling import failure_at, next_move, run_at, wrong_update
from fabl.homework.check.usual.naming import Observed, mistakes_in, occasion_of
from fabl.homework.check.usual.parts import Family
from fabl.homework.check.verdict import SKIPPED, Finding
from fabl.homework.check.walks import WORLDS, Step, Walk, walk_through
from fabl.homework.messages import Code, Entry, Fault, FileSummary, Replay, Replayed, Runner
from fabl.learning.learner import Learner
from fabl.learning.state import ActionValues
from fabl.settings import Value

# As a share of the largest value, or of 1. Sums in another order, even of 32-bit floats, stay well within it.
TOLERANCE = 1e-6
_SECOND_MISTAKE = " The values also show a second mistake: they are those that you get "


@dataclass(frozen=True)
class UpdateCheck:
    code: Code
    summary: FileSummary
    runner: Runner
    learner: Learner
    options: tuple[tuple[str, Value], ...]
    usual: Family

    @property
    def walks(self) -> list[Walk]:
        return [walk_through(world, self.learner, self.options) for world in WORLDS]

    def run(self) -> tuple[Finding | None, str]:
        """Also gives what the rule printed."""
        walks = self.walks
        done: Replayed | Fault = self.runner.ask(Replay(self.code, [walk.script() for walk in walks]))
        if isinstance(done, Fault):
            return self._lost(done), done.printed
        for walk, tables in zip(walks, done.tables, strict=False):
            if (turn := _first_wrong_turn(walk, tables)) is not None:
                return self._explained(walk, [walk.tables[0], *tables], turn, done), done.printed
        if done.fault:
            walk, turn = walks[len(done.tables) - 1], len(done.tables[-1])
            run = run_at(walk, self.learner, self.summary, turn, walk.steps[turn].s)
            return failure_at(walk, turn, done.fault, self.summary, run), done.printed
        # A rule that tampers with its runner must not pass by giving no answer.
        if [len(tables) for tables in done.tables] != [len(walk.steps) for walk in walks]:
            return self._lost(Fault(self.code.file, None, SKIPPED)), done.printed
        return None, done.printed

    def _lost(self, fault: Fault) -> Finding:
        """The runner cannot say at which step this was."""
        return Finding(
            {"kind": "failure", "situation": "It was led along a walk."}, fault.text_without_file, line=fault.line
        )

    def _explained(self, walk: Walk, tables: list[ActionValues], turn: int, done: Replayed) -> Finding:
        state, action = _plainest_entry(walk, tables, turn)
        ours = walk_through(walk.world, self.learner, self.options, state).updates[turn]
        again = self.runner.ask(Replay(self.code, [walk.script(turn + 1)], Entry(turn, state, action)))
        theirs = again.assignments if isinstance(again, Replayed) else []
        difference = wrong_update(walk, turn, (state, action), tables[turn + 1], ours, theirs)
        difference["situation"] += next_move(walk, turn, self.learner, self.summary)
        by_world = {
            other.world: _observed(other, [other.tables[0], *after])
            for other, after in zip(self.walks, done.tables, strict=False)
        }
        here, everywhere = by_world[walk.world], [*chain(*by_world.values())]
        if mistakes := mistakes_in(self.usual, here[turn], here, everywhere):
            first, *second = (mistake.hint for mistake in mistakes)
            hint = _SECOND_MISTAKE.join([f"This is what you would get {first}", *second])
        else:
            ours_changed, theirs_changed = _changed(walk.tables, turn), _changed(tables, turn)
            hint = self._plain_hint(walk.steps[turn], ours_changed, theirs_changed, (state, action), bool(theirs))
            if occasion := occasion_of(self.usual, everywhere, self.summary.asks_for("a2")):
                hint = f"In this check, it goes wrong only {occasion}. {hint}"
        if self.learner.rule.needs_next_action and not self.summary.asks_for("a2"):
            hint += " Add a2 to the parameters of step: only the lab knows the next move, also at a cut-off."
        name = "+".join(mistake.name for mistake in mistakes) or None
        return Finding(
            difference,
            hint,
            name,
            theirs[-1].line if theirs else None,
            run_at(walk, self.learner, self.summary, turn, state, action),
        )

    def _plain_hint(
        self, step: Step, ours: np.ndarray, theirs: np.ndarray, entry: tuple[int, int], assigned: bool
    ) -> str:
        """`ours` and `theirs` say which values changed. An entry can be `assigned` the value that it had."""
        label, at_each_step = self.learner.label, self.learner.timing == "step"
        if not theirs.any() and not assigned:
            when = "after each step, in step" if at_each_step else "at the end of an episode, in end_episode"
            return f"Your rule changes no value here. {label} assigns to Q {when}."
        if not ours.any() and not at_each_step and not step.episode:
            return f"Your rule changes a value in the middle of an episode. {label} waits for its end."
        for name in (setting.name for setting in self.learner.settings if setting.name in ("alpha", "gamma")):
            if not self.summary.asks_for(name):
                return f"Your rule does not ask for {name}. Make it a parameter, as the check tries several values."
        if not ours[entry]:
            return f"Your rule changes a value that {label} leaves as it is."
        if not theirs[entry] and not assigned:
            return f"Your rule leaves out a value that {label} changes."
        return "Compare the two sums, term by term."


def _differs(ours: ActionValues, theirs: ActionValues) -> np.ndarray:
    """For a table, or a stack of them."""
    ours, theirs = np.nan_to_num(ours, neginf=0.0), np.nan_to_num(theirs, neginf=0.0)
    scale = np.abs(ours).max(axis=(-2, -1), keepdims=True, initial=1.0)
    differs: np.ndarray = np.abs(ours - theirs) > TOLERANCE * scale
    return differs


def _changed(tables: list[ActionValues], turn: int) -> np.ndarray:
    return _differs(tables[turn], tables[turn + 1])


def _first_wrong_turn(walk: Walk, tables: list[ActionValues]) -> int | None:
    if not tables:
        return None
    wrong = _differs(np.array(walk.tables[1 : len(tables) + 1]), np.array(tables)).any(axis=(1, 2))
    return int(wrong.argmax()) if wrong.any() else None


def _plainest_entry(walk: Walk, tables: list[ActionValues], turn: int) -> tuple[int, int]:
    """Of the wrong values: one whose move was made once, and as late as possible, has the shortest sums."""
    step = walk.steps[turn]
    moves = [(s, a) for s, a, _ in reversed(step.episode)] or [(step.s, step.a)]
    wrong = [(int(s), int(a)) for s, a in np.argwhere(_differs(walk.tables[turn + 1], tables[turn + 1]))]
    return min(wrong, key=lambda entry: (0, moves.count(entry), moves.index(entry)) if entry in moves else (1, *entry))


def _observed(walk: Walk, tables: list[ActionValues]) -> list[Observed]:
    alpha, gamma = float(walk.settings["alpha"]), float(walk.settings["gamma"])
    changes = pairwise(table.tolist() for table in tables)
    return [Observed(step, alpha, gamma, *change) for step, change in zip(walk.steps, changes, strict=False)]
