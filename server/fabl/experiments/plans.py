"""What each kind of experiment asks for. A completed plan decides every number of its report."""

import itertools
import math
from typing import Annotated, ClassVar, Literal, NamedTuple, Self

from pydantic import ConfigDict, Field

from fabl.chance import MAX_SEED
from fabl.errors import InputError, Model
from fabl.learning.agent import MAX_STEPS
from fabl.learning.catalogue import LEARNERS, PAPER_LEARNERS, Catalogue
from fabl.learning.learner import Learner
from fabl.learning.prediction.predictor import POLICY, task_of
from fabl.learning.settings import GAMMA
from fabl.maze.generators import Blueprint
from fabl.maze.model import Maze
from fabl.race.recipe import DEFAULT_EPISODES, Pane, completed_panes
from fabl.settings import Setting, Value
from fabl.wording import Name, Named, shown

MAX_LEARNERS = 8
MAX_VALUES = 20
# Past this, a random walk may not reach the goal within an agent's life.
MAX_SURVEY_SIDE = 151
_DEFAULT_BUDGET = 10**7

Average = Literal["median", "mean"]
Score = Literal[
    "final-policy", "final-route", "steps-to-route", "steps-per-goal", "return", "final-error", "mean-error"
]
ERROR_SCORES: tuple[Score, ...] = ("final-error", "mean-error")
Trials = Annotated[int, Field(ge=1)]
Learners = Annotated[tuple[Pane, ...], Field(min_length=1, max_length=MAX_LEARNERS)]

_PAPER_PANES = tuple(Pane(learner=name) for name in PAPER_LEARNERS)


class Limits(NamedTuple):
    """How much may be asked for. The page and the command line each have their own."""

    trials: int
    trials_in_all: int
    episodes: int
    episodes_in_all: int


class _Plan(Model):
    trials: Trials = 30
    seed: int = Field(default=1, ge=0, le=MAX_SEED)
    """Trial k, from 0, uses seed + k."""

    @property
    def seeds(self) -> range:
        return range(self.seed, self.seed + self.trials)

    @property
    def last_seed(self) -> int:
        return self.seeds[-1]


class Paper(_Plan):
    kind: Literal["paper"] = "paper"
    trials: int = Field(default=30, ge=2)
    tuning: Literal["stored", "again", "none"] = "stored"
    """Whether the learners get the stored result of tuning, are tuned again, or keep their defaults."""
    episodes: ClassVar[int] = 1000
    budget: ClassVar[int] = _DEFAULT_BUDGET
    least_trials: ClassVar[int] = 10
    """As in the paper. With fewer, no claim is judged."""
    family_mazes: ClassVar[int] = 10
    tuning_mazes: ClassVar[int] = 8
    tuning_points: ClassVar[int] = 36

    @property
    def family_trials(self) -> int:
        """In each generated maze. `trials` are run in each stand-in."""
        return max(self.least_trials, self.trials // 3) if self.trials >= self.least_trials else 0

    @property
    def trials_in_all(self) -> int:
        tuning = self.tuning_mazes * self.tuning_points if self.tuning == "again" else 0
        return 2 * len(PAPER_LEARNERS) * (tuning + self.trials + self.family_mazes * self.family_trials)

    def completed(self, catalogue: Catalogue = LEARNERS) -> Self:
        return self


class OpenPlan(_Plan):
    episodes: int = Field(default=DEFAULT_EPISODES, ge=1)
    budget: int = Field(default=_DEFAULT_BUDGET, ge=1, le=MAX_STEPS, title="Step budget")
    """A trial that has taken this many steps is stopped, and counted as such."""
    average: Average = "median"


class Compare(OpenPlan):
    model_config = ConfigDict(title="comparison")

    kind: Literal["compare"] = "compare"
    maze: Maze
    learners: Learners = _PAPER_PANES

    @property
    def trials_in_all(self) -> int:
        return len(self.learners) * self.trials

    def completed(self, catalogue: Catalogue = LEARNERS) -> Self:
        self.maze.require_ends()
        panes = completed_panes(self.learners, self.maze, catalogue)
        _require_one_task(panes, catalogue)
        return self.model_copy(update={"learners": panes})


class Axis(Model):
    model_config = ConfigDict(title="sweep")

    setting: str
    values: tuple[Value, ...] = Field(default=(), max_length=MAX_VALUES)
    """Empty for the usual ones."""


class Sweep(OpenPlan):
    kind: Literal["sweep"] = "sweep"
    trials: Trials = 20
    maze: Maze
    learner: Pane
    axes: tuple[Axis, ...] = Field(min_length=1, max_length=2, title="Settings to vary")
    score: Score = "final-policy"

    @property
    def present(self) -> dict[str, Value]:
        """What the swept settings are without the sweep."""
        return {axis.setting: self.learner.settings[axis.setting] for axis in self.axes}

    @property
    def fresh_seeds(self) -> range:
        return range(self.seeds.stop, self.seeds.stop + self.trials)

    @property
    def trials_in_all(self) -> int:
        return (math.prod(len(axis.values) for axis in self.axes) + 2) * self.trials

    @property
    def last_seed(self) -> int:
        return self.fresh_seeds[-1]

    def points(self) -> list[dict[str, Value]]:
        names = [axis.setting for axis in self.axes]
        return [dict(zip(names, values, strict=True)) for values in itertools.product(*(a.values for a in self.axes))]

    def completed(self, catalogue: Catalogue = LEARNERS) -> "Sweep":
        self.maze.require_ends()
        learner = catalogue.named(self.learner.learner)
        swept = [setting_of(learner, axis.setting) for axis in self.axes]
        _require_distinct(Name("vary", "Vary"), [setting.name for setting in swept])
        for setting in swept:
            if not can_vary(learner, setting):
                raise InputError(setting, " changes the values to predict, so the errors could not be compared.")
        axes = [_completed_axis(axis, setting) for axis, setting in zip(self.axes, swept, strict=True)]
        settings, present = dict(self.learner.settings), self.learner.completed(self.maze, catalogue).settings
        # A margin, say, does nothing until BackTrack is on.
        for setting in swept:
            if setting.needs and setting.needs[0] not in (other.name for other in swept):
                name, value = setting.needs
                if present.get(name, value) != value and settings.setdefault(name, value) != value:
                    needed = setting_of(learner, name)
                    raise InputError(setting, " changes nothing unless ", needed, f" is {spelt(value)}.")
        pane = self.learner.model_copy(update={"settings": settings}).completed(self.maze, catalogue)
        plan = Sweep(**{**dict(self), "learner": pane, "axes": axes, "score": self._score_for(learner)})
        if self.score in ("steps-per-goal", "return"):
            if any({**pane.settings, **point}.get("backtrack") for point in plan.points()):
                raise InputError(
                    "BackTrack's episodes do not all begin at the start, so score it on routes, not episodes."
                )
            if not learner.walks:
                raise InputError("This learner never walks, so score its last policy or route, not its episodes.")
        return plan

    def _score_for(self, learner: Learner) -> Score:
        if learner.predicts and self.score == "final-policy":
            return "final-error"
        if learner.predicts and self.score not in ERROR_SCORES:
            raise InputError(f"{learner.label} only predicts a policy's values, so score it on its error.")
        if not learner.predicts and self.score in ERROR_SCORES:
            raise InputError(f"{learner.label} does not predict a given policy, so it has no error to score.")
        if self.maze.rules.endless and self.score in ("final-route", "steps-to-route", "steps-per-goal"):
            raise InputError(
                "A task with no end has no route to a goal, so score the policy at the end, or the return."
            )
        return self.score


class Survey(OpenPlan):
    """Trial k runs every learner in the maze that seed + k generates."""

    kind: Literal["survey"] = "survey"
    trials: Trials = 20
    learners: Learners = _PAPER_PANES
    generator: str = "wilson"
    sizes: tuple[Annotated[int, Field(ge=5, le=MAX_SURVEY_SIDE)], ...] = Field(
        default=(11, 21, 31), min_length=1, max_length=MAX_VALUES
    )
    loops: tuple[Annotated[float, Field(ge=0, le=1)], ...] = Field(
        default=(0.0, 0.1, 0.25, 0.5, 1.0), min_length=1, max_length=MAX_VALUES
    )

    @property
    def trials_in_all(self) -> int:
        return len(self.sizes) * len(self.loops) * len(self.learners) * self.trials

    def completed(self, catalogue: Catalogue = LEARNERS) -> Self:
        Blueprint(generator=self.generator)
        _require_distinct(Name("sizes", "Sizes"), list(self.sizes))
        _require_distinct(Name("loops", "Loops"), list(self.loops))
        for learner in (catalogue.named(pane.learner) for pane in self.learners):
            if learner.predicts:
                raise InputError(f"A survey measures routes, and {learner.label} only predicts a policy's values.")
        learners = tuple(_completed_for_any_maze(pane, catalogue) for pane in self.learners)
        order = {"sizes": tuple(sorted(self.sizes)), "loops": tuple(sorted(self.loops))}
        return self.model_copy(update={"learners": learners, **order})


Plan = Annotated[Compare | Paper | Sweep | Survey, Field(discriminator="kind")]


def require_within(limits: Limits, plan: Plan) -> None:
    """For a completed plan, before it runs."""
    for what, asked, most in (
        ("trials in all", plan.trials_in_all, limits.trials_in_all),
        ("trials of each learner", plan.trials, limits.trials),
        ("episodes a trial", plan.episodes, limits.episodes),
        ("episodes in all", plan.trials_in_all * plan.episodes, limits.episodes_in_all),
    ):
        if asked > most:
            raise InputError(f"An experiment can have at most {most:,} {what}, but this has {shown(asked)}.")
    if plan.last_seed > MAX_SEED:
        raise InputError(f"The last trial would need seed {plan.last_seed:,}, and seeds end at {MAX_SEED:,}.")


# The α that suits a policy gradient depends on the size of the returns.
_WIDE_ALPHAS = (1e-6, 1e-5, 1e-4, 0.001, 0.01, 0.1, 0.3, 1.0)
_USUAL: dict[str, tuple[Value, ...]] = {
    "alpha": (0.01, 0.03, 0.1, 0.3, 0.5, 1.0),
    "gamma": (0.5, 0.7, 0.9, 0.95, 0.99),
    "epsilon": (0.01, 0.05, 0.1, 0.2, 0.3, 0.5),
    "epsilon_decay": (0.9, 0.99, 0.999, 1.0),
    "initial_value": (0.0, 0.01, 0.1, 1.0, 10.0),
    "lambda": (0.0, 0.3, 0.6, 0.9, 0.99),
    "n": (1, 2, 4, 8, 16, 32),
    "tilings": (1, 2, 4, 8),
    "tile_size": (1, 2, 3, 5, 8),
    "bonus": (0.0, 0.0001, 0.001, 0.01),
    "value_alpha": (0.01, 0.03, 0.1, 0.3, 1.0),
    "max_steps": (100, 1000, 10_000, 100_000, 1_000_000),
    "backtrack_margin": (0.0, 0.01, 0.1, 0.5),
}


def setting_of(learner: Learner, name: str) -> Setting:
    known = {setting.name: setting for setting in learner.settings}
    if name not in known:
        raise InputError(f"{learner.label} has no setting {shown(name)}. It has {', '.join(known)}.")
    return known[name]


def can_vary(learner: Learner, setting: Setting) -> bool:
    return not (learner.predicts and setting.name in (POLICY.name, GAMMA.name))


def usual_values(setting: Setting) -> tuple[Value, ...]:
    """What a sweep tries when it is given no values."""
    if setting.kind in ("switch", "choice"):
        return setting.choices or (False, True)
    least, most = setting.least, setting.most
    if setting.name == "alpha" and least < _WIDE_ALPHAS[0]:
        return _WIDE_ALPHAS
    if setting.name in _USUAL:
        return tuple(value for value in _USUAL[setting.name] if least <= float(value) <= most)
    if setting.kind == "integer":
        return tuple(value for value in (0, 1, 4, 16, 64, 256) if least <= value <= most)
    shares = (0, 0.25, 0.5, 0.75, 1)
    by_ratio = setting.logarithmic and least > 0
    spread = [least * (most / least) ** at if by_ratio else least + at * (most - least) for at in shares]
    return tuple(min(most, max(least, float(f"{value:.2g}"))) for value in spread)


def spelt(value: Value) -> str:
    """As one types it on the command line."""
    return str(value).lower() if isinstance(value, bool) else str(value).removesuffix(".0")


def _completed_axis(axis: Axis, setting: Setting) -> Axis:
    values = [setting.checked(value) for value in axis.values or usual_values(setting)]
    _require_distinct(setting, values)
    return Axis(setting=axis.setting, values=tuple(values if setting.kind == "choice" else sorted(values)))


def _completed_for_any_maze(pane: Pane, catalogue: Catalogue) -> Pane:
    """All but the defaults that each maze fits for itself."""
    maze, fit = Maze(grid=("SG",)), catalogue.named(pane.learner).fit
    completed = pane.completed(maze, catalogue)
    fitted = {"gamma", "max_steps", *(fit(maze, completed.settings, 1) if fit else ())} - set(pane.settings)
    settings = {name: value for name, value in completed.settings.items() if name not in fitted}
    return completed.model_copy(update={"settings": settings})


def _require_one_task(panes: tuple[Pane, ...], catalogue: Catalogue) -> None:
    """An error can be compared only with another error against the same exact values."""
    learners = [catalogue[pane.learner] for pane in panes]
    predictor, other = (next((row for row in learners if row.predicts == kind), None) for kind in (True, False))
    if predictor and other:
        raise InputError(
            f"{predictor.label} predicts a given policy, and {other.label} looks for a better one, so they have no "
            "measure in common. Choose only learners that predict, or only others."
        )
    if predictor and len(tasks := list(dict.fromkeys(task_of(pane.settings) for pane in panes))) > 1:
        first, second = (task_in_words(*task) for task in tasks[:2])
        raise InputError(
            f"One learner predicts {first}, and another {second}, so their errors cannot be compared. "
            "Give all the same policy and γ."
        )


def task_in_words(policy: str, gamma: float) -> str:
    return f"the {policy} policy at γ {spelt(gamma)}"


def _require_distinct(what: Named, values: list[Value]) -> None:
    for value in values:
        if values.count(value) > 1:
            advice = "" if isinstance(value, str) else " A comma separates values, so write decimals with a point."
            raise InputError("The list for ", what, f" holds {spelt(value)} twice.{advice}")


def panes_of(plan: Plan) -> tuple[Pane, ...]:
    return _PAPER_PANES if isinstance(plan, Paper) else (plan.learner,) if isinstance(plan, Sweep) else plan.learners
