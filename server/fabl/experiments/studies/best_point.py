"""Which point of a sweep is the best, and how sure that is."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from fabl.experiments.cells import paired_cell
from fabl.experiments.contestants import setting_in_words
from fabl.experiments.plans import Sweep, setting_of
from fabl.experiments.runner import TrialResult
from fabl.experiments.scores import scoring_of
from fabl.experiments.statistics import Estimate, Paired, added_in_order, is_worse, judged_together, paired
from fabl.experiments.wording import number, plural
from fabl.learning.learner import Learner
from fabl.race.judge import about_equal
from fabl.settings import Settings
from fabl.wording import listed


@dataclass(frozen=True)
class Tried:
    stage: str
    point: Settings
    outcomes: list[TrialResult]
    score: Estimate


def point_in_words(learner: Learner, point: Settings) -> str:
    return ", ".join(setting_in_words(setting_of(learner, name), value) for name, value in point.items())


class BestPoint:
    """`checks` are the chosen point and the present one on fresh seeds, once those have run."""

    def __init__(self, plan: Sweep, learner: Learner, grid: Sequence[Tried]) -> None:
        self._plan, self._learner, self._scoring = plan, learner, scoring_of(plan)
        self._more_is_better = self._scoring.sign < 0
        # While any point is not known, no other can be called the best.
        self.chosen = next((t for t in grid if math.isnan(t.score.value)), None) or min(grid, key=self._rank)
        others = [tried for tried in grid if tried is not self.chosen]
        pairs = judged_together({at: self._pair(self.chosen, tried) for at, tried in enumerate(others)})
        self._rivals = list(zip(others, pairs.values(), strict=True))
        self._all_tie = bool(others) and all(
            about_equal(tried.score.value, self.chosen.score.value) and pair.verdict not in ("ahead", "behind")
            for tried, pair in self._rivals
        )
        self.exists = math.isfinite(self.chosen.score.value) and not self._all_tie

    def plain(self, checks: Sequence[Tried]) -> dict[str, object] | None:
        if not (checks and math.isfinite(self.chosen.score.value)):
            return None
        tied, fresh = [tried.point for tried, pair in self._rivals if pair.ties == pair.trials], self._pair(*checks)
        return {"settings": self.chosen.point, "tied": tied, **fresh.plain(), "confirmed": fresh.verdict == "ahead"}

    def headline(self, checks: Sequence[Tried]) -> str:
        score = self.chosen.score.value
        if math.isnan(score):
            return "Some policies reach too many cells for their return to be computed. Choose another score."
        if math.isinf(score):
            return "Too many trials failed at every point, so there is no best."
        if self._all_tie:
            always = all(pair.ties == pair.trials for _, pair in self._rivals)
            how = "in every trial" if always else f"at a {self._plan.average} of {number(score)}"
            return f"All points tie {how}, so this sweep shows no best."
        if self.chosen.point == self._plan.present:
            return f"{self._standing()} The learner has these settings already."
        return f"{self._standing()} {self._on_fresh_seeds(*checks)}" if checks else self._standing()

    def _standing(self) -> str:
        words, average = self._named([self.chosen]), self._plan.average
        if not self._rivals:
            return f"Only one point was tried: {words}."
        if (pair := self._rivals[0][1]).verdict == "too few trials to tell":
            return (
                f"Too few trials to tell which point is best. It takes at least {pair.trials_needed}. So far: {words}."
            )
        doubts = [
            f"{doubt} {self._named(points)}."
            for verdict, doubt in (
                ("level", "It ties in every trial with"),
                ("not clear", "It is not clearly ahead of"),
                ("behind", "Trial by trial, it is behind"),
            )
            if (points := [tried for tried, pair in self._rivals if pair.verdict == verdict])
        ]
        if better := [t for t, _ in self._rivals if is_worse(self.chosen.score, t.score, self._more_is_better)]:
            doubts.append(f"It failed less often, but the {average} favours {self._named(better)}.")
        return " ".join([f"No clear best. Chosen: {words}.", *doubts]) if doubts else f"Best: {words}."

    def _on_fresh_seeds(self, chosen: Tried, present: Tried) -> str:
        pair = self._pair(chosen, present)
        verdict = paired_cell(pair, chosen.score, present.score, self._plan.average, self._more_is_better).detail
        tally = f"won {number(pair.wins)}, tied {number(pair.ties)}, lost {number(pair.losses)}"
        return f"Against the current settings, on {plural(self._plan.trials, 'new seed')}: {verdict} ({tally})."

    def _rank(self, tried: Tried) -> tuple[float, ...]:
        """The fewest failures, then the best average. Ties go to the better sum, then to the present settings."""
        sign, total = self._scoring.sign, added_in_order(filter(math.isfinite, map(self._scoring.of, tried.outcomes)))
        return tried.score.failed, sign * tried.score.value, sign * total, tried.point != self._plan.present

    def _pair(self, ours: Tried, theirs: Tried) -> Paired:
        return paired(
            map(self._scoring.of, ours.outcomes), map(self._scoring.of, theirs.outcomes), self._more_is_better
        )

    def _named(self, points: Sequence[Tried]) -> str:
        if len(points) * len(self._plan.axes) > 3:
            return f"{len(points)} other points"
        return listed(point_in_words(self._learner, tried.point) for tried in points)
