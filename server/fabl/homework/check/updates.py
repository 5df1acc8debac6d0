"""Compares a rule's table with ours before each choice of a move, and explains the first difference."""

from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from fabl.homework.check.forms import RightForm, observed, right_forms
from fabl.homework.check.tasks import Task
from fabl.homework.check.telling import failure_at, next_move, run_at, wrong_update
from fabl.homework.check.usual.naming import mistakes_in, occasion_of
from fabl.homework.check.usual.parts import Family, Observed, Usual
from fabl.homework.check.verdict import SKIPPED, Finding
from fabl.homework.check.walks import Walk
from fabl.homework.kinds import BORROWED_SETTINGS, ONLY_Q
from fabl.homework.messages import Code, Entry, Fault, FileSummary, Replay, Replayed, Runner
from fabl.learning.learner import Learner
from fabl.learning.state import ActionValues
from fabl.learning.values import EVERY_ACTION
from fabl.wording import listed

# As a share of the largest value, or of 1. Sums in another order, even of 32-bit floats, stay well within it.
TOLERANCE = 1e-6
_MUST_ASK = ("alpha", "gamma", *BORROWED_SETTINGS)
_SECOND_MISTAKE = " The values also show a second mistake: they are those that you get "


class _Departure(NamedTuple):
    """Where a rule first differs from one right form. The later, and the fewer values, the more alike they are."""

    world: int
    turn: int
    right_values: int


@dataclass(frozen=True)
class UpdateCheck:
    code: Code
    summary: FileSummary
    runner: Runner
    task: Task
    learner: Learner
    usual: Family

    def run(self) -> tuple[Finding | None, str, str]:
        """Also gives the words for the form that passed, if it is not ours, and what the rule printed."""
        walks = self.task.walks
        done: Replayed | Fault = self.runner.ask(Replay(self.code, [walk.script() for walk in walks]))
        if isinstance(done, Fault):
            return self._lost(done), "", done.printed
        departures = {}
        for form in right_forms(self.task):
            if not (departure := _departure_from(form, done)):
                return self._unfinished(form, done), form.words, done.printed
            departures[form] = departure
        return self._explained(departures, done), "", done.printed

    def _unfinished(self, form: RightForm, done: Replayed) -> Finding | None:
        """For a rule whose values were right as far as it got."""
        walks = self.task.walks
        if done.fault:
            walk, turn = walks[len(done.tables) - 1], len(done.tables[-1])
            run = run_at(walk, self.learner, self.summary, turn, walk.steps[turn].s, alone=bool(form.words))
            return failure_at(walk, turn, done.fault, self.summary, run)
        # A rule that tampers with its runner must not pass by giving no answer.
        if [len(tables) for tables in done.tables] != [len(walk.steps) for walk in walks]:
            return self._lost(Fault(self.code.file, None, SKIPPED))
        return None

    def _lost(self, fault: Fault) -> Finding:
        """The runner cannot say at which step this was."""
        return Finding(
            {"kind": "failure", "situation": "It was led along a walk."}, fault.text_without_file, line=fault.line
        )

    def _explained(self, departures: dict[RightForm, _Departure], done: Replayed) -> Finding:
        by_world = [
            observed(walk, [walk.tables[0], *after]) for walk, after in zip(self.task.walks, done.tables, strict=False)
        ]
        everywhere = [*chain(*by_world)]
        form, mistakes = _nearest_form(departures, by_world)
        world, turn, _ = departures[form]
        walk = form.walk(world)
        tables = [walk.tables[0], *done.tables[world]]
        state, action = _plainest_entry(walk, tables, turn)
        again = self.runner.ask(Replay(self.code, [walk.script(turn + 1)], Entry(turn, state, action)))
        theirs = again.assignments if isinstance(again, Replayed) else []
        ours = form.walk(world, state).updates[turn]
        difference = wrong_update(walk, turn, (state, action), tables[turn + 1], ours, theirs)
        difference["situation"] += next_move(walk, turn, self.learner, self.summary)
        if form.words:
            difference["situation"] += f" It is compared with another right form, the one {form.words}."
        if mistakes:
            first, *second = (mistake.hint for mistake in mistakes)
            hint = _SECOND_MISTAKE.join([f"This is what you would get {first}", *second])
        else:
            ours_changed, theirs_changed = _changed(walk.tables, turn), _changed(tables, turn)
            hint = self._plain_hint(walk, turn, ours_changed, theirs_changed, (state, action), bool(theirs))
            if occasion := occasion_of(form.usual, everywhere, self.summary.asks_for("a2")):
                hint = f"In this check, it goes wrong only {occasion}. {hint}"
        if self.learner.rule.needs_next_action and not self.summary.asks_for("a2"):
            hint += " Add a2 to the parameters of step: only the lab knows the next move, also at a cut-off."
        name = "+".join(mistake.name for mistake in mistakes) or None
        return Finding(
            difference,
            hint,
            name,
            theirs[-1].line if theirs else None,
            run_at(walk, self.learner, self.summary, turn, state, action, alone=bool(form.words)),
        )

    def _plain_hint(
        self, walk: Walk, turn: int, ours: np.ndarray, theirs: np.ndarray, entry: tuple[int, int], assigned: bool
    ) -> str:
        """`ours` and `theirs` say which values changed. An entry can be `assigned` the value that it had."""
        label, at_each_step = self.learner.label, self.learner.timing == "step"
        varied = {setting.name for setting in self.learner.settings} & walk.world.settings.keys()
        missing = [name for name in _MUST_ASK if name in varied and not self.summary.asks_for(name)]
        # With another n, it waits for another number of steps.
        if not theirs.any() and not assigned and not ("n" in missing and self.summary.asks_for("a2")):
            when = "after each step, in step" if at_each_step else "at the end of an episode, in end_episode"
            return f"Your rule changes no value here. {label} assigns to {listed(walk.table_names)} {when}."
        if not ours.any() and not at_each_step and not walk.steps[turn].episode:
            return f"Your rule changes a value in the middle of an episode. {label} waits for its end."
        if missing:
            return f"Your rule does not ask for {missing[0]}. Make it a parameter, as the check tries several values."
        if not ours[entry]:
            return f"Your rule changes a value that {label} leaves as it is."
        if not theirs[entry] and not assigned:
            return f"Your rule leaves out a value that {label} changes. {self.usual.if_left_out}".rstrip()
        return "Compare the two sums, term by term."


def _nearest_form(
    departures: dict[RightForm, _Departure], by_world: list[list[Observed]]
) -> tuple[RightForm, tuple[Usual, ...]]:
    """Of the forms that the rule follows furthest, one in which its mistakes have names, if there is any."""
    forms, everywhere = sorted(departures, key=departures.__getitem__, reverse=True), [*chain(*by_world)]
    world, turn, _ = departures[forms[0]]
    for form in (form for form in forms if departures[form][:2] == (world, turn)):
        if mistakes := mistakes_in(form.usual, by_world[world][turn], by_world[world], everywhere):
            return form, mistakes
    return forms[0], ()


def _differs(ours: ActionValues, theirs: ActionValues) -> np.ndarray:
    """For a table, or a stack of them."""
    ours, theirs = np.nan_to_num(ours, neginf=0.0), np.nan_to_num(theirs, neginf=0.0)
    scale = np.abs(ours).max(axis=(-2, -1), keepdims=True, initial=1.0)
    differs: np.ndarray = np.abs(ours - theirs) > TOLERANCE * scale
    return differs


def _changed(tables: list[ActionValues], turn: int) -> np.ndarray:
    return _differs(tables[turn], tables[turn + 1])


def _departure_from(form: RightForm, done: Replayed) -> _Departure | None:
    for world, tables in enumerate(done.tables[: len(form.task.worlds)]):
        if tables:
            wrong = _differs(np.array(form.walk(world).tables[1 : len(tables) + 1]), np.array(tables))
            if wrong.any():
                turn = int(wrong.any(axis=(1, 2)).argmax())
                return _Departure(world, turn, int((~wrong[turn]).sum()))
    return None


def _plainest_entry(walk: Walk, tables: list[ActionValues], turn: int) -> tuple[int, int]:
    """Of the wrong values: one that was updated once, and as late as possible, has the shortest sums.

    A wrong V comes before an H, since it shows how the error δ was worked out.
    """
    step, differs = walk.steps[turn], _differs(walk.tables[turn + 1], tables[turn + 1])
    moves = [(s, a) for s, a, _ in reversed(step.episode)] or [(step.s, step.a)]
    v_column = differs.shape[1] - 1 if "V" in walk.table_names else None
    wrong = [(int(s), EVERY_ACTION if a == v_column else int(a)) for s, a in np.argwhere(differs)]

    def rank(entry: tuple[int, int]) -> tuple[int, ...]:
        by_move = walk.table_names == ONLY_Q
        times = [time for time, move in enumerate(moves) if (move == entry if by_move else move[0] == entry[0])]
        return (0, entry[1] != EVERY_ACTION, len(times), times[0], entry not in moves) if times else (1, *entry)

    return min(wrong, key=rank)
