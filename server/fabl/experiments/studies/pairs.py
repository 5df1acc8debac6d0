"""Who wins a comparison: every pair of learners, trial by trial, as a headline, a table and JSON."""

import math
from collections.abc import Callable, Sequence
from itertools import combinations
from typing import NamedTuple

from fabl.experiments.cells import HEADINGS, TALLY, paired_cell
from fabl.experiments.contestants import Contestant
from fabl.experiments.plans import Average
from fabl.experiments.report import Cell, ResultTable
from fabl.experiments.runner import TrialResult
from fabl.experiments.statistics import Paired, estimate, is_worse, judged_together, paired
from fabl.experiments.wording import number
from fabl.race.judge import Judge
from fabl.wording import listed

_MOST_NAMED = 3


class _Measure(NamedTuple):
    name: str
    label: str
    prize: str
    never: str
    """What to say if every trial failed."""
    more_is_better: bool = False


def _measures(judge: Judge, contestants: Sequence[Contestant]) -> list[_Measure]:
    stopped = "Every trial was stopped early."
    if any(contestant.learner.predicts for contestant in contestants):
        return [
            _Measure("final_error", "Error at the end", "Lowest error at the end", stopped),
            _Measure("mean_error", "Error while learning", "Lowest error while learning", stopped),
        ]
    if judge.by_route:
        return [
            _Measure("steps_to_route", "Steps to a route", "Soonest to a route", "No trial found a route."),
            _Measure("final_route", "Route at the end", "Shortest at the end", "No trial had a route at the end."),
        ]
    by_chances = any(contestant.learner.rule.has_preferences for contestant in contestants)
    how = f"of the last policy, {'' if by_chances else 'with no exploring and '}at γ {judge.gamma:g}"
    never = "In every trial, the last policy may never reach an end."
    measures = [_Measure("policy_return", f"Return {how}", f"Highest return {how}", never, more_is_better=True)]
    # In these worlds most learners end with the best policy, and differ in what they earn on the way to it.
    if contestants and (judge.endless or judge.maze.noise) and _earn_alike(judge, contestants):
        measures.append(_Measure("mean_return", "Return while learning", "Most reward while learning", stopped, True))
    return measures


def _earn_alike(judge: Judge, contestants: Sequence[Contestant]) -> bool:
    """Whether their episodes' returns can be compared. In a task with no end, those grow with the step limit."""
    limits = {contestant.pane.settings.get("max_steps") for contestant in contestants if judge.endless}
    return len(limits) <= 1 and all(c.learner.walks and not c.backtracks for c in contestants)


class Pairs:
    """All pairs and measures are judged together, since each is a chance to name a winner by luck."""

    def __init__(
        self,
        judge: Judge,
        labels: Sequence[str],
        outcomes: Sequence[Sequence[TrialResult]],
        average: Average,
        contestants: Sequence[Contestant] = (),
    ) -> None:
        """Without `contestants`, the maze alone decides the measures."""
        self._labels, self._average, self._measures = labels, average, _measures(judge, contestants)
        values = {
            (measure, label): [getattr(trial, measure.name) for trial in group]
            for measure in self._measures
            for label, group in zip(labels, outcomes, strict=True)
        }
        self._found = {key: estimate(group, average) for key, group in values.items()}
        self._pairs = judged_together(
            {
                (m, first, second): paired(values[m, first], values[m, second], m.more_is_better)
                for m in self._measures
                for first, second in combinations(labels, 2)
            }
        )
        self.known = not any(math.isnan(found.value) for found in self._found.values())
        if not self.known:
            self._pairs = {}

    def plain(self) -> list[dict[str, float | str]]:
        return [
            {"first": first, "second": second, "measure": measure.name, **pair.plain()}
            for (measure, first, second), pair in self._pairs.items()
        ]

    def tables(self) -> list[ResultTable]:
        """One, or none if there is no pair."""
        head = [Cell(text="Pair", detail=TALLY), *(HEADINGS[measure.name] for measure in self._measures)]
        rows = [
            [Cell(text=first, detail=f"against {second}"), *(self._cell(m, first, second) for m in self._measures)]
            for first, second in combinations(self._labels, 2)
            if self.known
        ]
        return [ResultTable(title="Each pair, on the same seeds", head=head, rows=rows)] if rows else []

    def headline(self, write: Callable[[float], str] = number) -> str:
        """`write` is for the averages of a learner that has no rival."""
        if not self.known:
            return "No winner is known: some policies reach too many cells for their return to be computed."
        sentences: list[str] = []
        for measure in self._measures:
            found = [self._found[measure, label] for label in self._labels]
            if all(row.failed == row.trials for row in found):
                return " ".join([*sentences, measure.never])
            if not self._pairs:
                failed = f"none, as {found[0].failed} of {found[0].trials} trials failed"
                value = write(found[0].value) if math.isfinite(found[0].value) else failed
                sentences.append(f"{self._average.title()} {measure.label.lower()}: {value}.")
            elif (pair := next(iter(self._pairs.values()))).verdict == "too few trials to tell":
                return f"Too few trials to tell who is ahead. It takes at least {pair.trials_needed}."
            else:
                sentences.append(f"{measure.prize}: {self._winner(measure)}.")
        return " ".join(sentences)

    def _winner(self, measure: _Measure) -> str:
        def beaten_by(label: str) -> list[str]:
            others = [other for other in self._labels if other != label]
            return [other for other in others if self._pair(measure, label, other).verdict == "ahead"]

        leader = max(self._labels, key=lambda label: len(beaten_by(label)))
        beaten = beaten_by(leader)
        top = [label for label in self._labels if label not in beaten]
        if any(self._pair(measure, *two).verdict != "level" for two in combinations(top, 2)):
            return f"not clear between {listed(top)}" if beaten and len(top) <= _MOST_NAMED else "no clear winner"
        if not beaten:
            return "a tie in every trial"
        winners = listed(top) + ", which tie in every trial" * (len(top) > 1)
        if math.isinf((found := self._found[measure, leader]).value):
            return f"{winners}, though {found.failed} of its {found.trials} trials failed"
        if better := [label for label in beaten if self._has_worse_average(measure, leader, label)]:
            return f"{winners}, though the {self._average} favours {listed(better)}"
        return winners

    def _cell(self, measure: _Measure, first: str, second: str) -> Cell:
        ours, theirs = self._found[measure, first], self._found[measure, second]
        return paired_cell(self._pairs[measure, first, second], ours, theirs, self._average, measure.more_is_better)

    def _pair(self, measure: _Measure, first: str, second: str) -> Paired:
        return self._pairs.get((measure, first, second)) or self._pairs[measure, second, first].swapped()

    def _has_worse_average(self, measure: _Measure, label: str, other: str) -> bool:
        return is_worse(self._found[measure, label], self._found[measure, other], measure.more_is_better)
